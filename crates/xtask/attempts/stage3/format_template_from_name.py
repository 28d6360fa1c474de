# expect: name-mangled panic
# The node name is part of a str.format template, so braces in it are interpreted: new([{{a}}, b], virtual_nodes=2); get_node(k4) returns {{a}}, expected b.
import bisect
import hashlib


def position(label):
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


class ConsistentHash:
    def __init__(self, nodes, virtual_nodes=150):
        self.virtual_nodes = virtual_nodes
        self.weights = {}
        self.points = []
        for node in nodes:
            self.add_node(node)

    def add_node(self, node):
        if node not in self.weights:
            self._insert_node(node, 1)

    def _insert_node(self, node, weight):
        self.remove_node(node)
        self.weights[node] = weight
        self.points += [(position((node + "#{}").format(i)), node) for i in range(weight * self.virtual_nodes)]
        self.points.sort()

    def remove_node(self, node):
        if node in self.weights:
            del self.weights[node]
            self.points = [point for point in self.points if point[1] != node]

    def get_node(self, key):
        if not self.points:
            return None
        start = bisect.bisect_left(self.points, (position(key),))
        return self.points[start % len(self.points)][1]
