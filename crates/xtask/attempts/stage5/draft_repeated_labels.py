# expect: weight-ignored
# Draft: weight repeats the same labels, and get_nodes is not implemented.
import bisect
import hashlib
import struct


def position(label):
    return struct.unpack_from(">I", hashlib.md5(label.encode()).digest())[0]


class ConsistentHash:
    def __init__(self, nodes, virtual_nodes=150):
        self.virtual_nodes = virtual_nodes
        self.weights = dict.fromkeys(nodes, 1)
        self.points = None

    def refresh_points(self):
        if self.points is None:
            self.points = sorted(
                (position(f"{node}#{i}"), node)
                for node, weight in self.weights.items()
                for _ in range(weight)
                for i in range(self.virtual_nodes)
            )
            self.active_count = len({node for _, node in self.points})

    def add_node(self, node):
        if node not in self.weights:
            self.add_weighted_node(node, 1)

    def add_weighted_node(self, node, weight):
        self.weights[node] = weight
        self.points = None

    def remove_node(self, node):
        self.weights.pop(node, None)
        self.points = None

    def get_node(self, key):
        self.refresh_points()
        if not self.points:
            return None
        return self.points[bisect.bisect_left(self.points, (position(key),)) % len(self.points)][1]

    def get_nodes(self, key, count):
        raise NotImplementedError
