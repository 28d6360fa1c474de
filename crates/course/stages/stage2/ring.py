"""Stage 2: ring. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    digest = hashlib.md5(label.encode()).digest()
    raise NotImplementedError(f"read the first four bytes as a big-endian number: {digest.hex()}")


def successor(items: list[int], target: int) -> int | None:
    """Returns the index of the first of the sorted `items` at or after `target`, wrapping to 0."""
    raise NotImplementedError("do a binary search, with wrap-around")


class ConsistentHash:
    """A consistent hash ring with one point per node."""

    def __init__(self, nodes: list[str]) -> None:
        """Each node has one point, at `node#0`. A duplicate name counts once."""
        raise NotImplementedError("build the ring")

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None if the ring is empty."""
        raise NotImplementedError("find the node of the first point at or after the key")

    def add_node(self, node: str) -> None:
        """Adds `node`. Does nothing if it is already a member."""
        raise NotImplementedError("add the node")

    def remove_node(self, node: str) -> None:
        """Removes `node`. Does nothing if it is not a member."""
        raise NotImplementedError("remove the node")
