"""Stands in for the candidate's module. It forwards each call to the ring server."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterable
from typing import Any

_lock = threading.Lock()


def _call(request: dict[str, Any]) -> Any:
    with _lock:
        os.write(1, f"\n{json.dumps(request)}\n".encode())
        line = b""
        while not line.endswith(b"\n"):
            line += os.read(0, 65536) or b'{"Err": "the ring server exited"}\n'
    response = json.loads(line)
    if "Err" in response:
        raise RuntimeError(response["Err"])
    return response["Ok"]


class _RemoteRing:
    _index: int

    def get_node(self, key: str) -> str | None:
        owner: str | None = _call({"Get": [self._index, key]})
        return owner

    def add_node(self, node: str) -> None:
        _call({"Add": [self._index, node]})

    def remove_node(self, node: str) -> None:
        _call({"Remove": [self._index, node]})


class ConsistentHash(_RemoteRing):
    def __init__(self, nodes: Iterable[str], virtual_nodes: int | None = None) -> None:
        self._index = _call({"New": [3, list(nodes), virtual_nodes]})


class ConsistentHashRing(_RemoteRing):
    def __init__(self, virtual_nodes: int | None = None) -> None:
        if virtual_nodes is not None and virtual_nodes < 1:
            raise ValueError("virtual_nodes must be at least 1")
        self._index = _call({"New": [6, [], virtual_nodes]})
