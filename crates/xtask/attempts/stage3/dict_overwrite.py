# expect: tie-lost tie-order
# A dict keyed by position: the later of two equal points overwrites the earlier one.
import bisect
import hashlib


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


class ConsistentHash:
    def __init__(self, nodes, virtual_nodes=150):
        self.virtual_nodes = virtual_nodes
        self.ring = {}
        self.keys = []
        for node in nodes:
            self.add_node(node)

    def add_node(self, node):
        self.ring.update((position(f"{node}#{i}"), node) for i in range(self.virtual_nodes))
        self.keys = sorted(self.ring)

    def remove_node(self, node):
        self.ring = {value: owner for value, owner in self.ring.items() if owner != node}
        self.keys = sorted(self.ring)

    def get_node(self, key):
        if not self.keys:
            return None
        return self.ring[self.keys[bisect.bisect_left(self.keys, position(key)) % len(self.keys)]]
