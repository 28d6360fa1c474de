from __future__ import annotations

import hashlib
from bisect import bisect_left


def position(label: str) -> int:
    return int.from_bytes(hashlib.md5(label.encode()).digest()[:4], "big")


class ConsistentHash:
    def __init__(self, nodes: list[str], virtual_nodes: int = 150) -> None:
        self.virtual_nodes = virtual_nodes
        self.weights: dict[str, int] = {}
        # Sorted by position, then by name.
        self.points: list[tuple[int, str]] = []
        for node in nodes:
            self.add_node(node)

    def get_node(self, key: str) -> str | None:
        if not self.points:
            return None
        index = bisect_left(self.points, (position(key), ""))
        return self.points[index % len(self.points)][1]

    def add_node(self, node: str) -> None:
        if node not in self.weights:
            self.add_weighted_node(node, 1)

    def add_weighted_node(self, node: str, weight: int) -> None:
        self.remove_node(node)
        self.weights[node] = weight
        self.points += [(position(f"{node}#{i}"), node) for i in range(weight * self.virtual_nodes)]
        self.points.sort()

    def remove_node(self, node: str) -> None:
        if self.weights.pop(node, 0):
            self.points = [point for point in self.points if point[1] != node]

    def get_nodes(self, key: str, count: int) -> list[str]:
        count = min(count, sum(weight > 0 for weight in self.weights.values()))
        start = bisect_left(self.points, (position(key), ""))
        chosen: dict[str, None] = {}  # A dict keeps the order of insertion.
        for index in range(start, start + len(self.points)):
            if len(chosen) == count:
                break
            chosen[self.points[index % len(self.points)][1]] = None
        return list(chosen)
