"""Stage 6: concurrent. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the 160-bit SHA-1 of `label`, read big-endian."""
    digest = hashlib.sha1(label.encode()).digest()
    raise NotImplementedError(f"read the digest as a big-endian number: {digest.hex()}")


class ConsistentHashRing:
    """A thread-safe ring: each method is atomic."""

    def __init__(self, virtual_nodes: int = 100) -> None:
        """Builds an empty ring. Raises ValueError if `virtual_nodes` is less than 1."""
        raise NotImplementedError("build the ring")

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None if there are no members. O(log v) for v points."""
        raise NotImplementedError("find the node of the first point strictly after the key")

    def add_node(self, node: str) -> None:
        """Adds `node`. Does nothing if it is already a member."""
        raise NotImplementedError("add the node")

    def remove_node(self, node: str) -> None:
        """Removes `node`. Does nothing if it is not a member."""
        raise NotImplementedError("remove the node")
