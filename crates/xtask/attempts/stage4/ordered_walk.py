# expect: pass
# A bounded clockwise walk with a dict as an ordered set.
import hashlib
from bisect import bisect_left


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


class ConsistentHash:
    def __init__(self, nodes, virtual_nodes=150):
        self._point_count = virtual_nodes
        self._nodes = set(nodes)
        self._rebuild_ring()

    def _rebuild_ring(self):
        points = sorted(
            (position("%s#%d" % (node, i)), node)
            for node in self._nodes
            for i in range(self._point_count)
        )
        self._hashes = [value for value, _ in points]
        self._owners = [node for _, node in points]

    def get_node(self, key):
        if not self._hashes:
            return None
        index = bisect_left(self._hashes, position(key))
        if index == len(self._hashes):
            index = 0
        return self._owners[index]

    def add_node(self, node):
        if node not in self._nodes:
            self._nodes.add(node)
            self._rebuild_ring()

    def remove_node(self, node):
        if node in self._nodes:
            self._nodes.remove(node)
            self._rebuild_ring()

    def get_nodes(self, key, count):
        count = min(count, len(self._nodes))
        start = bisect_left(self._hashes, position(key))
        found = {}
        for offset in range(len(self._owners)):
            if len(found) == count:
                break
            found[self._owners[(start + offset) % len(self._owners)]] = None
        return list(found)
