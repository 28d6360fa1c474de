# expect: hang replica-count
# The walk never terminates when count exceeds the number of members.
import bisect
import hashlib


def position(label: str) -> int:
    return int.from_bytes(hashlib.md5(label.encode("utf-8")).digest()[:4], "big")


class ConsistentHash:
    def __init__(self, nodes: list[str], virtual_nodes: int = 150):
        self.virtual_nodes = virtual_nodes
        self.members = set()
        self.ring = []
        for node in nodes:
            self.add_node(node)

    def add_node(self, node: str) -> None:
        if node in self.members:
            return
        self.members.add(node)
        for i in range(self.virtual_nodes):
            self.ring.append((position(f"{node}#{i}"), node))
        self.ring.sort()

    def remove_node(self, node: str) -> None:
        self.members.discard(node)
        self.ring = [point for point in self.ring if point[1] != node]

    def get_node(self, key: str) -> str | None:
        if not self.ring:
            return None
        index = bisect.bisect_left(self.ring, (position(key), ""))
        return self.ring[index % len(self.ring)][1]

    def get_nodes(self, key: str, count: int) -> list[str]:
        if not self.ring:
            return []
        index = bisect.bisect_left(self.ring, (position(key), ""))
        replicas = []
        while len(replicas) < count:
            index %= len(self.ring)
            if self.ring[index][1] not in replicas:
                replicas.append(self.ring[index][1])
            index += 1
        return replicas
