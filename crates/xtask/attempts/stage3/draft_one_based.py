# expect: point-count no-wrap
# Draft: point indexes start at 1, and a key past the last point raises IndexError.
from __future__ import annotations

import bisect
import hashlib
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter


def position(label: str) -> int:
    return int.from_bytes(hashlib.md5(label.encode("utf-8")).digest()[:4], "big")


@dataclass(frozen=True, slots=True)
class Point:
    position: int
    node: str


@dataclass
class ConsistentHash:
    nodes: list[str]
    virtual_nodes: int = 150

    def __post_init__(self):
        self.nodes = list(dict.fromkeys(self.nodes))

    @cached_property
    def points(self) -> list[Point]:
        return sorted(
            (Point(position(f"{node}#{i}"), node) for node in self.nodes for i in range(1, self.virtual_nodes + 1)),
            key=attrgetter("position", "node"),
        )

    def add_node(self, node: str) -> None:
        if node not in self.nodes:
            self.nodes.append(node)
            self.__dict__.pop("points", None)

    def remove_node(self, node: str) -> None:
        if node in self.nodes:
            self.nodes.remove(node)
            self.__dict__.pop("points", None)

    def get_node(self, key: str) -> str | None:
        if not self.points:
            return None
        index = bisect.bisect_left(self.points, position(key), key=attrgetter("position"))
        return self.points[index].node
