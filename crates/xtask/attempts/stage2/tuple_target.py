# expect: pass
# successor over tuples with a one-element tuple as target; unguarded demo block.
import hashlib
import struct
from bisect import bisect_left


def position(label):
    return struct.unpack_from(">I", hashlib.md5(label.encode()).digest())[0]


def successor(items, target):
    return bisect_left(items, target) % len(items) if items else None


class ConsistentHash:
    def __init__(self, nodes):
        self.points = ()
        for node in nodes:
            self.add_node(node)

    def add_node(self, node):
        self.points = tuple(sorted({*self.points, (position(f"{node}#0"), node)}))

    def remove_node(self, node):
        self.points = tuple(point for point in self.points if point[1] != node)

    def get_node(self, key):
        match successor(self.points, (position(key),)):
            case None:
                return None
            case index:
                return self.points[index][1]


ring = ConsistentHash(["a", "b", "c"])
for key in ("k7", "k2", "k3"):
    print(key, "->", ring.get_node(key))
