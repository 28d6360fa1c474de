# expect: hash-width empty-ring
# Draft: position is all 128 bits, and get_node divides by zero with no members.
import hashlib


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest(), 16)


class ModuloHash:
    def __init__(self, nodes):
        self.nodes = sorted(set(nodes))

    def get_node(self, key):
        return self.nodes[position(key) % len(self.nodes)]

    def add_node(self, node):
        self.nodes = sorted({*self.nodes, node})

    def remove_node(self, node):
        if node in self.nodes:
            self.nodes.remove(node)


if __name__ == "__main__":
    print(ModuloHash(["a", "b", "c"]).get_node("k0"))
