"""Stage 3: vnodes. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    digest = hashlib.md5(label.encode()).digest()
    raise NotImplementedError(f"read the first four bytes as a big-endian number: {digest.hex()}")


class ConsistentHash:
    """A consistent hash ring with virtual nodes, each of which is a point on the ring."""

    def __init__(self, nodes: list[str], virtual_nodes: int = 150) -> None:
        """Virtual nodes are labelled `node#0`, `node#1`, etc. A duplicate name counts once."""
        raise NotImplementedError("build the ring")

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None if the ring is empty. O(log v) for v points."""
        raise NotImplementedError("find the node of the first point at or after the key")

    def add_node(self, node: str) -> None:
        """Adds `node`. Does nothing if it is already a member."""
        raise NotImplementedError("add the node")

    def remove_node(self, node: str) -> None:
        """Removes `node`. Does nothing if it is not a member."""
        raise NotImplementedError("remove the node")
