"""Stage 8: rendezvous. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    digest = hashlib.md5(label.encode()).digest()
    raise NotImplementedError(f"read the first four bytes as a big-endian number: {digest.hex()}")


class RendezvousHash:
    """Assigns each key to the member with the highest score."""

    def __init__(self, nodes: list[str]) -> None:
        """Starts with `nodes` as the members. A duplicate name counts once."""
        raise NotImplementedError("store the members")

    def get_node(self, key: str) -> str | None:
        """Returns the highest-scoring node for `key`, or None if there are no members."""
        raise NotImplementedError("find the highest score")

    def get_nodes(self, key: str, count: int) -> list[str]:
        """Returns the `count` highest-scoring nodes for `key`, in descending order of score."""
        raise NotImplementedError("rank the nodes by score")

    def add_node(self, node: str) -> None:
        """Adds `node`. Does nothing if it is already a member."""
        raise NotImplementedError("add the node")

    def remove_node(self, node: str) -> None:
        """Removes `node`. Does nothing if it is not a member."""
        raise NotImplementedError("remove the node")
