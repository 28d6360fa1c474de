# expect: wrap-arc
# migration omits the positions after the last point.
import hashlib
from bisect import bisect_left
from dataclasses import dataclass


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


@dataclass
class Move:
    start: int
    end: int
    source: str
    target: str


class ConsistentHash:
    def __init__(self, nodes, virtual_nodes=150):
        self._point_count = virtual_nodes
        self._nodes = set(nodes)
        self._rebuild_ring()

    def _rebuild_ring(self):
        points = sorted(
            (position("%s#%d" % (node, i)), node)
            for node in self._nodes
            for i in range(self._point_count)
        )
        self._hashes = [value for value, _ in points]
        self._owners = [node for _, node in points]

    def get_node(self, key):
        if not self._hashes:
            return None
        index = bisect_left(self._hashes, position(key))
        if index == len(self._hashes):
            index = 0
        return self._owners[index]

    def add_node(self, node):
        if node not in self._nodes:
            self._nodes.add(node)
            self._rebuild_ring()

    def remove_node(self, node):
        if node in self._nodes:
            self._nodes.remove(node)
            self._rebuild_ring()

    def _find_owner(self, value):
        return self._owners[bisect_left(self._hashes, value) % len(self._hashes)]

    def migration(self, after):
        if not self._hashes or not after._hashes:
            return []
        moves, start = [], 0
        for end in sorted({*self._hashes, *after._hashes}):
            source, target = self._find_owner(end), after._find_owner(end)
            if source != target:
                if moves and (moves[-1].end + 1, moves[-1].source, moves[-1].target) == (start, source, target):
                    moves[-1].end = end
                else:
                    moves.append(Move(start, end, source, target))
            start = end + 1
        return moves

    def ownership(self):
        counts = dict.fromkeys(sorted(self._nodes), 0)
        if self._hashes:
            previous = self._hashes[-1] - 2**32
            for value, node in zip(self._hashes, self._owners):
                counts[node] += value - previous
                previous = value
        return counts
