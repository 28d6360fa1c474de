# expect: load-accounting
# remove_node leaves the removed load in total.
import bisect
import hashlib


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


class BoundedHash:
    def __init__(self, nodes, percent):
        self.percent = percent
        self.loads = {}
        self.total = 0
        self.points = []
        for node in nodes:
            self.add_node(node)

    def add_node(self, node):
        if node in self.loads:
            return
        self.loads[node] = 0
        self.points += [(position(f"{node}#{i}"), node) for i in range(150)]
        self.points.sort()

    def remove_node(self, node):
        self.loads.pop(node, None)
        self.points = [point for point in self.points if point[1] != node]

    def acquire(self, key):
        if not self.loads:
            return None
        capacity = -(-self.percent * (self.total + 1) // (100 * len(self.loads)))
        start = bisect.bisect_left(self.points, (position(key),))
        for index in range(start, start + len(self.points)):
            node = self.points[index % len(self.points)][1]
            if self.loads[node] < capacity:
                self.loads[node] += 1
                self.total += 1
                return node

    def release(self, node):
        if self.load(node) > 0:
            self.loads[node] -= 1
            self.total -= 1

    def load(self, node):
        return self.loads.get(node, 0)
