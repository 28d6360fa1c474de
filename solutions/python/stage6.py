"""Stage 6: concurrent. The rules are in README.md."""

from __future__ import annotations

import hashlib
import threading
from bisect import bisect_left

DEFAULT_VIRTUAL_NODES = 100


def position(label: str) -> int:
    """Returns the 160-bit SHA-1 of `label`, read big-endian."""
    return int.from_bytes(hashlib.sha1(label.encode()).digest(), "big")


def create_points(node: str, count: int) -> list[tuple[int, str]]:
    """Returns the first `count` virtual nodes of `node`: (position, name)."""
    return [(position(f"{node}#{i}"), node) for i in range(count)]


class ConsistentHashRing:
    """A linearizable consistent hash ring, updated by copy-on-write.

    With v virtual nodes in total, a lookup is O(log v) and takes no lock. Each
    snapshot that is still in use takes O(v) memory.
    """

    def __init__(self, virtual_nodes: int = DEFAULT_VIRTUAL_NODES) -> None:
        """Builds an empty ring. Raises ValueError if `virtual_nodes` < 1."""
        if virtual_nodes < 1:
            raise ValueError(f"virtual_nodes is {virtual_nodes}, less than 1")
        self.virtual_nodes = virtual_nodes
        # Serializes writers, which could otherwise lose each other's updates.
        self.writer_lock = threading.Lock()
        self.members: set[str] = set()
        # A sorted snapshot. Writers replace it, and never modify it in place.
        self.points: list[tuple[int, str]] = []

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None on an empty ring. O(log v)."""
        points = self.points  # Read once: a writer may replace it at any time.
        if not points:
            return None
        # Binary search for the first point strictly after the key.
        index = bisect_left(points, (position(key) + 1, ""))
        # Past the last point, wrap around to the first.
        _, node = points[index % len(points)]
        return node

    def add_node(self, node: str) -> None:
        """Atomically adds `node` unless it is a member. O(v log v)."""
        with self.writer_lock:
            if node not in self.members:
                self.members.add(node)
                added = create_points(node, self.virtual_nodes)
                # This assignment is the linearization point.
                self.points = sorted(self.points + added)

    def remove_node(self, node: str) -> None:
        """Atomically removes `node` if it is a member. O(v)."""
        with self.writer_lock:
            self.members.discard(node)
            self.points = [point for point in self.points if point[1] != node]
