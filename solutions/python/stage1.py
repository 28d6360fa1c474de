"""Stage 1: modulo. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


class ModuloHash:
    """Assigns a key to the member at index `position(key) % n`, for n nodes.

    A lookup is O(1), but changing n remaps almost every key. Memory is O(n).
    """

    def __init__(self, nodes: list[str]) -> None:
        """Starts with `nodes`, in O(n log n). A duplicate name counts once."""
        # In lexicographic order, so that every client agrees on the indices.
        self.members = sorted(set(nodes))

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None with no members. O(1)."""
        if not self.members:
            return None
        return self.members[position(key) % len(self.members)]

    def add_node(self, node: str) -> None:
        """Adds `node` unless it is a member. O(n log n), for the sort."""
        self.members = sorted({*self.members, node})

    def remove_node(self, node: str) -> None:
        """Removes `node` if it is a member. O(n)."""
        self.members = [member for member in self.members if member != node]
