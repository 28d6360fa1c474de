# expect: load-accounting
# load indexes a defaultdict whose length is n, so a query for an unknown node lowers the capacity: new([a, b, c], percent=125); load(z); acquire(hot) x3 returns a, expected b.
import collections
import bisect
import hashlib


def position(label):
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


class BoundedHash:
    def __init__(self, nodes, percent):
        self.percent = percent
        self.loads = collections.defaultdict(int)
        self.members = set()
        self.points = []
        for node in nodes:
            self.add_node(node)

    def add_node(self, node):
        if node not in self.members:
            self.members.add(node)
            self.loads[node] = 0
            self.points = sorted(self.points + [(position(f"{node}#{i}"), node) for i in range(150)])

    def remove_node(self, node):
        self.members.discard(node)
        self.loads.pop(node, None)
        self.points = [point for point in self.points if point[1] != node]

    def load(self, node):
        return self.loads[node]

    def release(self, node):
        if self.loads.get(node):
            self.loads[node] -= 1

    def acquire(self, key):
        if not self.points:
            return None
        capacity = -(-self.percent * (sum(self.loads.values()) + 1) // (100 * len(self.loads)))
        start = bisect.bisect_left(self.points, (position(key),))
        for index in range(start - len(self.points), start):
            node = self.points[index][1]
            if self.loads[node] < capacity:
                self.loads[node] += 1
                return node
