"""Stage 8: rendezvous. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


def compute_rank(node: str, key: str) -> tuple[int, str]:
    """Returns a sort key: highest score first, ties in lexicographic order."""
    return -position(f"{node}#{key}"), node


class RendezvousHash:
    """Rendezvous hashing, also called highest random weight (HRW) hashing.

    With n nodes, a lookup is O(n) and memory is O(n). There is no ring.
    """

    def __init__(self, nodes: list[str]) -> None:
        """Starts with `nodes`, in O(n). A duplicate name counts once."""
        self.members = set(nodes)

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None with no members. O(n)."""
        if not self.members:
            return None
        return min(self.members, key=lambda node: compute_rank(node, key))

    def get_nodes(self, key: str, count: int) -> list[str]:
        """Returns the `count` highest-ranked nodes for `key`. O(n log n)."""
        ranking = sorted(self.members, key=lambda node: compute_rank(node, key))
        return ranking[:count]

    def add_node(self, node: str) -> None:
        """Adds `node` unless it is a member. O(1) on average."""
        self.members.add(node)

    def remove_node(self, node: str) -> None:
        """Removes `node` if it is a member. O(1) on average."""
        self.members.discard(node)
