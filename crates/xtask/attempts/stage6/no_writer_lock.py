# expect: lost-update
# Copy-on-write with no lock: concurrent writers overwrite each other.
import bisect
import hashlib


def position(label):
    return int(hashlib.sha1(label.encode()).hexdigest(), 16)


class ConsistentHashRing:
    def __init__(self, virtual_nodes=100):
        if virtual_nodes < 1:
            raise ValueError(f"virtual_nodes must be at least 1, got {virtual_nodes}")
        self.virtual_nodes = virtual_nodes
        self.snapshot = ()

    def add_node(self, node):
        points = set(self.snapshot)
        points.update((position(f"{node}#{i}"), node) for i in range(self.virtual_nodes))
        self.snapshot = tuple(sorted(points))

    def remove_node(self, node):
        self.snapshot = tuple(point for point in self.snapshot if point[1] != node)

    def get_node(self, key):
        points = self.snapshot
        if not points:
            return None
        index = bisect.bisect_right(points, position(key), key=lambda point: point[0])
        return points[index % len(points)][1]
