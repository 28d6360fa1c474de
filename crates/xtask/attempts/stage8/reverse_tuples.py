# expect: tie-order
# A reverse sort of (score, name) ranks the larger name first on equal scores.
import hashlib


def position(label: str) -> int:
    return int.from_bytes(hashlib.md5(label.encode("utf-8")).digest()[:4], "big")


class RendezvousHash:
    def __init__(self, nodes):
        self.members = set(nodes)

    def get_nodes(self, key, count):
        ranking = sorted(((position(f"{node}#{key}"), node) for node in self.members), reverse=True)
        return [node for _, node in ranking[:count]]

    def get_node(self, key):
        return next(iter(self.get_nodes(key, 1)), None)

    def add_node(self, node):
        self.members.add(node)

    def remove_node(self, node):
        self.members.discard(node)
