"""Stage 7: migration. The rules are in README.md."""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from dataclasses import dataclass

DEFAULT_VIRTUAL_NODES = 150
RING_SIZE = 2**32


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read big-endian."""
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


def create_points(node: str, count: int) -> list[tuple[int, str]]:
    """Returns the first `count` virtual nodes of `node`: (position, name)."""
    return [(position(f"{node}#{i}"), node) for i in range(count)]


@dataclass
class Move:
    """The positions from `start` to `end`, inclusive, which change owner."""

    start: int
    end: int
    source: str
    target: str


def append_move(moves: list[Move], move: Move) -> None:
    """Appends `move`, or merges it into an adjacent one with its owners."""
    if (
        moves
        and moves[-1].end + 1 == move.start
        and (moves[-1].source, moves[-1].target) == (move.source, move.target)
    ):
        moves[-1].end = move.end
    else:
        moves.append(move)


class ConsistentHash:
    """A consistent hash ring with virtual nodes, which can plan a migration.

    With v virtual nodes in total, a lookup is O(log v) and memory is O(v).
    """

    def __init__(
        self, nodes: list[str], virtual_nodes: int = DEFAULT_VIRTUAL_NODES
    ) -> None:
        """Builds a ring with `virtual_nodes` per node, in O(v log v)."""
        self.virtual_nodes = virtual_nodes
        self.members = set(nodes)
        # Sorted by position and then by name, which resolves hash collisions.
        self.points = sorted(
            point
            for node in self.members
            for point in create_points(node, virtual_nodes)
        )

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None on an empty ring. O(log v)."""
        if not self.points:
            return None
        _, node = self.points[self._find_successor(position(key))]
        return node

    def add_node(self, node: str) -> None:
        """Adds `node` unless it is a member. O(v log v), for the sort."""
        if node not in self.members:
            self.members.add(node)
            self.points += create_points(node, self.virtual_nodes)
            self.points.sort()

    def remove_node(self, node: str) -> None:
        """Removes `node` if it is a member. O(v)."""
        self.members.discard(node)
        # By name: another node may have a point at the same position.
        self.points = [point for point in self.points if point[1] != node]

    def migration(self, after: ConsistentHash) -> list[Move]:
        """Returns the ranges that have another owner in `after`, ascending.

        O(v log v), where v counts the virtual nodes of both rings.
        """
        if not self.points or not after.points:
            return []
        # Split the ring at every point of both rings, and at the wrap-around.
        # Each segment then has one old owner and one new owner.
        ends = {end for end, _ in self.points + after.points} | {RING_SIZE - 1}
        moves: list[Move] = []
        start = 0
        for end in sorted(ends):
            _, source = self.points[self._find_successor(end)]
            _, target = after.points[after._find_successor(end)]
            if source != target:
                append_move(moves, Move(start, end, source, target))
            start = end + 1
        return moves

    def ownership(self) -> dict[str, int]:
        """Returns the number of positions that each member owns. O(v)."""
        counts = dict.fromkeys(self.members, 0)
        if not self.points:
            return counts
        # A point owns the arc from its predecessor. For the first point, that
        # is the last point, one lap earlier.
        previous = self.points[-1][0] - RING_SIZE
        for current, node in self.points:
            counts[node] += current - previous
            previous = current
        return counts

    def _find_successor(self, target: int) -> int:
        """Returns the index of the first point at or after `target`."""
        # Binary search. The empty name sorts first, so an exact hit is found.
        index = bisect_left(self.points, (target, ""))
        # Past the last point, wrap around to the first.
        return index if index < len(self.points) else 0
