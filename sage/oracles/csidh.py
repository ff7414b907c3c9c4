"""CSIDH by the book: PARI's point counts, orders and Vélu isogenies over a prime field."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from isoproof.algebra import cas


class PrimeCurve:
    """The curve y² = x³ + ax² + x over F_p, p ≡ 3 mod 4, or with `twist` −y² = x³ + ax² + x."""

    def __init__(self, p: int, a: int, twist: bool = False) -> None:
        self.p, self.a, self._sign = int(p), int(a), -1 if twist else 1
        self._model = cas.pari.ellinit([0, self._sign * self.a, 0, 1, 0], self.p)

    def _point(self, point: tuple[int, int] | None) -> Any:
        if point is None:
            return cas.pari([0])
        return cas.pari([self._sign * point[0], point[1]]).Mod(self.p)

    def _plain(self, point: Any) -> tuple[int, int] | None:
        if len(point) == 1:
            return None
        return int((self._sign * point[0]).lift()), int(point[1].lift())

    def cardinality(self) -> int:
        """Return the number of points, by counting them: for small p."""
        return int(self._model.ellcard())

    def lift(self, x: int) -> tuple[int, int] | None:
        """Return the point of abscissa x with even y, or None if there is none."""
        square = self._sign * x * (x * x + self.a * x + 1) % self.p
        y = int(cas.pari.Mod(square, self.p) ** ((self.p + 1) // 4))
        return (x % self.p, self.p - y if y % 2 else y) if y * y % self.p == square else None

    def add(
        self, first: tuple[int, int] | None, second: tuple[int, int] | None
    ) -> tuple[int, int] | None:
        """Return the sum of two points."""
        return self._plain(self._model.elladd(self._point(first), self._point(second)))

    def mul(self, k: int, point: tuple[int, int] | None) -> tuple[int, int] | None:
        """Return a multiple of a point."""
        return self._plain(self._model.ellmul(self._point(point), int(k)))

    def order(self, point: tuple[int, int] | None, multiple: int) -> int | None:
        """Return the order of a point if it divides a smooth number, and otherwise None."""
        if self.mul(multiple, point) is not None:
            return None
        return int(self._model.ellorder(self._point(point), int(multiple)))

    def point_of_order(self, primes: Sequence[int]) -> tuple[int, int]:
        """Return a point whose order is the product of odd primes of p + 1, the cardinality."""
        total, missing = None, math.prod(primes)
        for x in itertools.count(1):
            part = self.mul((self.p + 1) // missing, self.lift(x))
            total, missing = self.add(total, part), missing // (self.order(part, missing) or 1)
            if missing == 1 and total:
                return total
        raise AssertionError

    def isogeny(self, generator: tuple[int, int]) -> int:
        """Return the coefficient of the codomain, for a kernel of odd order and p ≡ 3 mod 8.

        Vélu's codomain has one point of order 2. Moved to (0, 0), it leaves y² = x³ + cx² + s²x,
        which is the Montgomery curve c / s for the one root s that is a square.
        """
        _, a2, _, a4, a6 = self._model.ellisogeny(self._point(generator), 1)
        (root,) = cas.pari.Pol([1, a2, a4, a6]).polrootsmod()
        s = (3 * root**2 + 2 * a2 * root + a4) ** ((self.p + 1) // 4)
        return int((self._sign * (3 * root + a2) / s).lift())


def class_group_action(p: int, primes: Sequence[int], exponents: Sequence[int], a: int) -> int:
    """Return the CSIDH action on a supersingular curve, one isogeny at a time."""
    for prime, exponent in zip(primes, exponents, strict=True):
        for _ in range(abs(exponent)):
            curve = PrimeCurve(p, a, twist=exponent < 0)
            a = curve.isogeny(curve.point_of_order([prime]))
    return a
