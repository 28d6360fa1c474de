"""Stage 7: migration. The rules are in README.md."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass


def position(label: str) -> int:
    """The first four bytes of the MD5 of `label`, read big-endian."""
    digest = hashlib.md5(label.encode()).digest()
    raise NotImplementedError(f"read the first four bytes as a big-endian number: {digest.hex()}")


@dataclass
class Move:
    """The positions from `start` to `end`, inclusive, which change owner."""

    start: int
    end: int
    source: str
    target: str


class ConsistentHash:
    """A ring on which each node has many points."""

    def __init__(self, nodes: list[str], virtual_nodes: int = 150) -> None:
        """Each node has the points `node#0`, `node#1` and so on. A repeated name counts once."""
        raise NotImplementedError("build the ring")

    def get_node(self, key: str) -> str | None:
        """The owner of `key`, or None if the ring has no points. O(log v) for v points."""
        raise NotImplementedError("find the node of the first point at or after the key")

    def add_node(self, node: str) -> None:
        """Makes `node` a member. Does nothing if it already is one."""
        raise NotImplementedError("add the node")

    def remove_node(self, node: str) -> None:
        """Removes `node`. Does nothing if it is not a member."""
        raise NotImplementedError("remove the node")

    def migration(self, after: ConsistentHash) -> list[Move]:
        """The ranges whose owner in `after` is not their owner here, in rising order."""
        raise NotImplementedError("list the ranges that change owner")

    def ownership(self) -> dict[str, int]:
        """The number of positions that each member owns."""
        raise NotImplementedError("count each member's positions")
