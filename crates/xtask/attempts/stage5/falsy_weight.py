# expect: reweight drained-node
# add_node treats weight 0 as absent and resets a drained member to weight 1.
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
                for i in range(weight * self.virtual_nodes)
            )
            self.active_count = len({node for _, node in self.points})

    def add_node(self, node):
        if not self.weights.get(node):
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
        self.refresh_points()
        limit = min(count, self.active_count)
        replicas, seen = [], set()
        index = bisect.bisect_left(self.points, (position(key),))
        while len(replicas) < limit:
            node = self.points[index % len(self.points)][1]
            if node not in seen:
                seen.add(node)
                replicas.append(node)
            index += 1
        return replicas
