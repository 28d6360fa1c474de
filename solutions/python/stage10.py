"""Stage 10: ketama. The rules are in README.md."""

from __future__ import annotations

import hashlib
import struct
from bisect import bisect_left

# The nominal number of virtual nodes for a server of average weight.
POINTS_PER_SERVER = 160
# An MD5 digest is four 32-bit words, and each is a position.
POINTS_PER_DIGEST = 4


def hash_to_words(label: str) -> tuple[int, ...]:
    """Returns the MD5 of `label` as four little-endian words."""
    return struct.unpack("<4I", hashlib.md5(label.encode()).digest())


def position(label: str) -> int:
    """Returns the first little-endian word of the MD5 of `label`."""
    return hash_to_words(label)[0]


def round_to_float32(value: float) -> float:
    """Returns the 32-bit float that is nearest to `value`."""
    return float(struct.unpack("f", struct.pack("f", value))[0])


def count_digests(weight: int, total_weight: int, server_count: int) -> int:
    """Returns the number of digests for a server of `weight`.

    These are twemproxy's 32-bit operations, in its order. Exact arithmetic
    would give each of 25 equal servers 40 digests, where the proxy computes 39.
    """
    share = round_to_float32(weight / total_weight)
    points = round_to_float32(share * POINTS_PER_SERVER)
    digests = round_to_float32(points / POINTS_PER_DIGEST)
    return int(round_to_float32(digests * server_count))


class Ketama:
    """The ring of twemproxy with `distribution: ketama` and `hash: md5`.

    With n servers there are about v = 160n virtual nodes. A lookup is O(log v),
    and memory is O(v).
    """

    def __init__(self, servers: list[tuple[str, int]]) -> None:
        """Builds a ring of (name, weight) pairs, in O(v log v)."""
        total_weight = sum(weight for _, weight in servers)
        self.points = sorted(
            (word, name)
            for name, weight in servers
            for i in range(count_digests(weight, total_weight, len(servers)))
            for word in hash_to_words(f"{name}-{i}")
        )

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None on an empty ring. O(log v)."""
        if not self.points:
            return None
        _, node = self.points[self._find_successor(position(key))]
        return node

    def _find_successor(self, target: int) -> int:
        """Returns the index of the first point at or after `target`."""
        # Binary search. The empty name sorts first, so an exact hit is found.
        index = bisect_left(self.points, (target, ""))
        # Past the last point, wrap around to the first.
        return index if index < len(self.points) else 0
