"""Stage 9: bounded. The rules are in README.md."""

from __future__ import annotations

import hashlib
from bisect import bisect_left

VIRTUAL_NODES = 150


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


def create_points(node: str, count: int) -> list[tuple[int, str]]:
    """Returns the first `count` virtual nodes of `node`: (position, name)."""
    return [(position(f"{node}#{i}"), node) for i in range(count)]


class BoundedHash:
    """Consistent hashing with bounded loads.

    A request spills over from a node that is at capacity to the next one
    clockwise. With v virtual nodes in total, memory is O(v).
    """

    def __init__(self, nodes: list[str], percent: int) -> None:
        """Builds an idle ring in O(v log v). `percent` must be at least 100."""
        # The capacity, as a percentage of the mean load.
        self.percent = percent
        # The number of in-flight requests of each member, and their sum.
        self.loads = dict.fromkeys(nodes, 0)
        self.total_load = 0
        # Sorted by position and then by name, which resolves hash collisions.
        self.points = sorted(
            point
            for node in self.loads
            for point in create_points(node, VIRTUAL_NODES)
        )

    def acquire(self, key: str) -> str | None:
        """Assigns a request to the first node from `key` below capacity.

        Returns that node, or None if there are no members. O(log v) plus the
        walk past full nodes, which visits v points at worst.
        """
        if not self.loads:
            return None
        capacity = self._compute_capacity()
        # Binary search. The empty name sorts first, so an exact hit is found.
        index = bisect_left(self.points, (position(key), ""))
        # The capacities add up to more than `total_load`, so this terminates.
        while True:
            _, node = self.points[index % len(self.points)]
            if self.loads[node] < capacity:
                self.loads[node] += 1
                self.total_load += 1
                return node
            index += 1

    def release(self, node: str) -> None:
        """Completes a request on `node`, unless it is idle or unknown. O(1)."""
        if self.load(node) > 0:
            self.loads[node] -= 1
            self.total_load -= 1

    def load(self, node: str) -> int:
        """Returns the in-flight requests of `node`, or 0 if unknown. O(1)."""
        return self.loads.get(node, 0)

    def add_node(self, node: str) -> None:
        """Adds `node` with load 0. A member keeps its load. O(v log v)."""
        if node not in self.loads:
            self.loads[node] = 0
            self.points += create_points(node, VIRTUAL_NODES)
            self.points.sort()

    def remove_node(self, node: str) -> None:
        """Removes `node` and its load if it is a member. O(v)."""
        self.total_load -= self.loads.pop(node, 0)
        self.points = [point for point in self.points if point[1] != node]

    def _compute_capacity(self) -> int:
        """Returns `percent` of the mean load with one more request."""
        numerator = self.percent * (self.total_load + 1)
        denominator = 100 * len(self.loads)
        # Ceiling division in integers, so there is no rounding error.
        return (numerator + denominator - 1) // denominator
