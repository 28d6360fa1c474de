# expect: counter-clockwise
# successor returns the last element before a target that is absent.
import bisect
import hashlib


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


def successor(items, target):
    if not items:
        return None
    index = bisect.bisect_left(items, target)
    if index < len(items) and items[index] == target:
        return index
    return (index - 1) % len(items)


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
