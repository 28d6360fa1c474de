"""Stage 9: bounded. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    digest = hashlib.md5(label.encode()).digest()
    raise NotImplementedError(f"read the first four bytes as a big-endian number: {digest.hex()}")


class BoundedHash:
    """Consistent hashing with bounded loads."""

    def __init__(self, nodes: list[str], percent: int) -> None:
        """No node's load may exceed `percent` per cent of the mean, rounded up."""
        raise NotImplementedError("build the ring")

    def acquire(self, key: str) -> str | None:
        """Assigns a request and returns its node, or None if there are no members."""
        raise NotImplementedError("walk clockwise to a node below the capacity")

    def release(self, node: str) -> None:
        """Decrements the load of `node`, unless it is idle or not a member."""
        raise NotImplementedError("decrement the node's load")

    def load(self, node: str) -> int:
        """Returns the load of `node`, or 0 if it is not a member."""
        raise NotImplementedError("look up the node's load")

    def add_node(self, node: str) -> None:
        """Adds `node`. Does nothing if it is already a member."""
        raise NotImplementedError("add the node")

    def remove_node(self, node: str) -> None:
        """Removes `node`. Does nothing if it is not a member."""
        raise NotImplementedError("remove the node")
