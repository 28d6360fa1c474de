"""Stage 2: ring. The rules are in README.md."""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from typing import Any


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


def successor(items: list[Any], target: Any) -> int | None:
    """Returns the index of the first of `items` at or after `target`.

    `items` is sorted. The result is 0 if every item is smaller, and None if
    there are no items. A binary search, so it makes O(log n) comparisons.
    """
    if not items:
        return None
    index = bisect_left(items, target)
    # Past the last item, wrap around to the first.
    return index if index < len(items) else 0


def create_point(node: str) -> tuple[int, str]:
    """Returns the point of `node`: (position, name)."""
    return position(f"{node}#0"), node


class ConsistentHash:
    """A consistent hash ring with one point per node.

    With n nodes, a lookup is O(log n) and memory is O(n).
    """

    def __init__(self, nodes: list[str]) -> None:
        """Builds a ring, in O(n log n). A duplicate name counts once."""
        # Sorted by position and then by name, which resolves hash collisions.
        self.points = sorted({create_point(node) for node in nodes})

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None on an empty ring. O(log n)."""
        # The empty name sorts first, so a key exactly on a point finds it.
        index = successor(self.points, (position(key), ""))
        if index is None:
            return None
        _, node = self.points[index]
        return node

    def add_node(self, node: str) -> None:
        """Adds `node` unless it is a member. O(n log n), for the sort."""
        self.points = sorted({*self.points, create_point(node)})

    def remove_node(self, node: str) -> None:
        """Removes `node` if it is a member. O(n)."""
        # By name: another node may have a point at the same position.
        self.points = [point for point in self.points if point[1] != node]
