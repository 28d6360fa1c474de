# expect: fail
# The default argument members=set() is shared by every instance.
import hashlib
import heapq


def position(label: str) -> int:
    return int.from_bytes(hashlib.md5(label.encode("utf-8")).digest()[:4], "big")


class RendezvousHash:
    def __init__(self, nodes, members=set()):
        self.members = members
        self.members.update(nodes)

    def get_nodes(self, key, count):
        return heapq.nsmallest(count, self.members, key=lambda node: (-position(f"{node}#{key}"), node))

    def get_node(self, key):
        return next(iter(self.get_nodes(key, 1)), None)

    def add_node(self, node):
        self.members.add(node)

    def remove_node(self, node):
        self.members.discard(node)
