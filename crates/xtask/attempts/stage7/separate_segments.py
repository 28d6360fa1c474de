# expect: unmerged
# Adjacent moves with equal source and target are not merged.
import bisect
import hashlib
from collections import namedtuple

Move = namedtuple("Move", "start end source target")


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

    def find_owner(self, value):
        return self.ring[bisect.bisect_left(self.ring, (value,)) % len(self.ring)][1]

    def list_segments(self, after):
        ends = sorted({value for value, _ in self.ring + after.ring} | {2**32 - 1})
        return [
            Move(previous + 1, end, self.find_owner(end), after.find_owner(end))
            for previous, end in zip([-1] + ends, ends)
        ]

    def migration(self, after):
        if not (self.ring and after.ring):
            return []
        return [move for move in self.list_segments(after) if move.source != move.target]

    def ownership(self):
        counts = {node: 0 for node in self.members}
        if self.ring:
            for segment in self.list_segments(self):
                counts[segment.source] += segment.end - segment.start + 1
        return counts
