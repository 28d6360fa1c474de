# expect: join-order
# add_node appends without sorting again.
import hashlib


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


class ModuloHash:
    def __init__(self, nodes):
        self.nodes = sorted(set(nodes))

    def get_node(self, key):
        if not self.nodes:
            return None
        return self.nodes[position(key) % len(self.nodes)]

    def add_node(self, node):
        if node not in self.nodes:
            self.nodes.append(node)

    def remove_node(self, node):
        if node in self.nodes:
            self.nodes.remove(node)


if __name__ == "__main__":
    print(ModuloHash(["a", "b", "c"]).get_node("k0"))
