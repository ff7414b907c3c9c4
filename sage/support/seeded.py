"""Reproducible "random" values, the same on every machine and under every Sage."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Stream:
    """Values derived from SHAKE256 of a label and a counter.

    >>> Stream("example", 1).below(1000) == Stream("example", 1).below(1000)
    True
    """

    def __init__(self, *label: object) -> None:
        self._label = "/".join(map(str, label)).encode()
        self._draws = 0

    def bytes(self, length: int) -> bytes:
        """Return the next `length` bytes."""
        self._draws += 1
        return hashlib.shake_256(self._draws.to_bytes(8, "little") + self._label).digest(length)

    def below(self, bound: int) -> int:
        """Return an integer in [0, bound), with a bias below 2^-128."""
        bound = int(bound)
        return int.from_bytes(self.bytes(bound.bit_length() // 8 + 17), "little") % bound

    def choice(self, items: Sequence[T]) -> T:
        """Return one of `items`."""
        return items[self.below(len(items))]
