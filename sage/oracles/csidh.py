"""CSIDH by the book: PARI's point counts, orders and Vélu isogenies over a prime field."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from isoproof.algebra import cas

# (x, y) in [0, p), or None for the point at infinity.
PrimePoint: TypeAlias = tuple[int, int] | None


class PrimeCurve:
    """The curve y² = x³ + ax² + x over F_p, p ≡ 3 mod 4, or with `twist` −y² = x³ + ax² + x."""

    def __init__(self, p: int, a: int, twist: bool = False) -> None:
        self.p, self.a, self._sign = int(p), int(a), -1 if twist else 1
        self._model = cas.pari.ellinit([0, self._sign * self.a, 0, 1, 0], self.p)

    def _point(self, point: PrimePoint) -> Any:
        if point is None:
            return cas.pari([0])
        return cas.pari([self._sign * point[0], point[1]]).Mod(self.p)

    def _plain(self, point: Any) -> PrimePoint:
        if len(point) == 1:
            return None
        return int((self._sign * point[0]).lift()), int(point[1].lift())

    def cardinality(self) -> int:
        """Return the number of points, by counting them: for small p."""
        return int(self._model.ellcard())

    def lift(self, x: int) -> PrimePoint:
        """Return the point of abscissa x with even y, or None if there is none."""
        square = self._sign * x * (x * x + self.a * x + 1) % self.p
        y = int(cas.pari.Mod(square, self.p) ** ((self.p + 1) // 4))
        return (x % self.p, self.p - y if y % 2 else y) if y * y % self.p == square else None

    def add(self, first: PrimePoint, second: PrimePoint) -> PrimePoint:
        """Return the sum of two points."""
        return self._plain(self._model.elladd(self._point(first), self._point(second)))

    def mul(self, k: int, point: PrimePoint) -> PrimePoint:
        """Return a multiple of a point."""
        return self._plain(self._model.ellmul(self._point(point), int(k)))

    def order(self, point: PrimePoint, multiple: int) -> int | None:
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

    def is_killed_by(self, k: int) -> bool:
        """Return whether k kills the points with the first few abscissae; False is a proof."""
        return all(self.mul(k, self.lift(x)) is None for x in range(min(self.p, 40)))

    def isogeny(self, generator: tuple[int, int], point: PrimePoint) -> tuple[int, int | None]:
        """Return the codomain's coefficient, and the abscissa of an image, for an odd degree.

        Vélu's formulas give the codomain and the image, X = Σ x(P + K) − Σ x(K). The image of
        (0, 0) is then moved to (0, 0), which leaves y² = x³ + cx² + s²x: the Montgomery curve
        c / s, for the one root s that is a square.
        """
        kernel, first = [cas.pari([0])], self._point(generator)
        while len(following := self._model.elladd(kernel[-1], first)) > 1:
            kernel.append(following)

        def image(start: Any) -> Any:
            translates = [self._model.elladd(start, k) for k in kernel]
            if any(len(translate) == 1 for translate in translates):
                return None
            return sum(t[0] for t in translates) - sum(k[0] for k in kernel[1:])

        a2 = self._sign * self.a
        a4 = 1 - 5 * sum(3 * k[0] ** 2 + 2 * a2 * k[0] + 1 for k in kernel[1:])
        origin, x = image(self._point((0, 0))), image(self._point(point))
        s = self._sign * (3 * origin**2 + 2 * a2 * origin + a4) ** ((self.p + 1) // 4)
        return int(((3 * origin + a2) / s).lift()), None if x is None else int(
            ((x - origin) / s).lift()
        )


def class_group_action(p: int, primes: Sequence[int], exponents: Sequence[int], a: int) -> int:
    """Return the CSIDH action on a supersingular curve, one isogeny at a time."""
    for prime, exponent in zip(primes, exponents, strict=True):
        for _ in range(abs(exponent)):
            curve = PrimeCurve(p, a, twist=exponent < 0)
            a = curve.isogeny(curve.point_of_order([prime]), None)[0]
    return a


def pairing_exponent(p: int, a: int, first: tuple[int, int], second: tuple[int, int]) -> int:
    """Return λ with τ_r(P, (x, y·i)) = z^λ, for r = (p + 1) / 4 and a basis P, Q = (x, y).

    z = ((k + i) / (k − i))⁴, for the least k > 0 that gives it order r.
    """
    r, i = (p + 1) // 4, cas.pari.ffgen(cas.pari.Pol([1, 0, 1]).Mod(p))
    powers = (((k + i) / (k - i)) ** 4 for k in itertools.count(1))
    z = next(power for power in powers if power.fforder(r) == r)
    model = cas.pari.ellinit([0, a, 0, 1, 0], i)
    points = [[c * i**0 for c in first], [second[0] * i**0, second[1] * i]]
    return int((model.elltatepairing(*points, r) ** (4 * (p - 1))).fflog(z, r))
