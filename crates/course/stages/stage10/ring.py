"""Stage 10: ketama. The rules are in README.md."""

from __future__ import annotations

import hashlib


def position(label: str) -> int:
    """Returns the first four bytes of the MD5 of `label`, read little-endian."""
    digest = hashlib.md5(label.encode()).digest()
    raise NotImplementedError(
        f"read the first four bytes as a little-endian number: {digest.hex()}"
    )


class Ketama:
    """A ring that places keys as twemproxy does."""

    def __init__(self, servers: list[tuple[str, int]]) -> None:
        """Builds a ring of `servers`, which are pairs of name and weight."""
        raise NotImplementedError("build the ring")

    def get_node(self, key: str) -> str | None:
        """Returns the owner of `key`, or None if the ring is empty."""
        raise NotImplementedError("find the node of the first point at or after the key")
