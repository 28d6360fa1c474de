# expect: crash
# find_index recurses with middle instead of middle + 1 and raises RecursionError.
from hashlib import md5


def hash_label(label):
    return md5(label.encode()).digest()[:4]


def find_index(points, target, low, high):
    if low >= high:
        return low
    middle = (low + high) // 2
    if points[middle][0] < target:
        return find_index(points, target, middle, high)
    return find_index(points, target, low, middle)


class ConsistentHash:
    __slots__ = ("points", "point_count")

    def __init__(self, nodes=(), virtual_nodes=150):
        self.point_count = virtual_nodes
        self.points = sorted(point for node in set(nodes) for point in self.create_points(node))

    def __len__(self):
        return len(self.points)

    def create_points(self, node):
        return [(hash_label(f"{node}#{i}"), node) for i in range(self.point_count)]

    def add_node(self, node):
        self.remove_node(node)
        self.points = sorted(self.points + self.create_points(node))

    def remove_node(self, node):
        self.points = [point for point in self.points if point[1] != node]

    def get_node(self, key):
        if not self:
            return None
        return self.points[find_index(self.points, hash_label(key), 0, len(self)) % len(self)][1]
