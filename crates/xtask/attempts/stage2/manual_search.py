# expect: pass
# Hand-written lower bound over parallel lists.
import hashlib


def position(label: str) -> int:
    return int.from_bytes(hashlib.md5(label.encode("utf-8")).digest()[:4], "big")


def successor(items, target):
    if len(items) == 0:
        return None
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < target:
            low = middle + 1
        else:
            high = middle
    return low % len(items)


class ConsistentHash:
    def __init__(self, nodes):
        self._members = set(nodes)
        self._rebuild_ring()

    def _rebuild_ring(self):
        points = sorted((position(node + "#0"), node) for node in self._members)
        self._positions = [point[0] for point in points]
        self._owners = [point[1] for point in points]

    def get_node(self, key):
        index = successor(self._positions, position(key))
        return None if index is None else self._owners[index]

    def add_node(self, node):
        self._members.add(node)
        self._rebuild_ring()

    def remove_node(self, node):
        self._members.discard(node)
        self._rebuild_ring()
