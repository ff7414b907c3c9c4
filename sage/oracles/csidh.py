"""CSIDH by the book: PARI's point counts and orders, and Vélu's isogenies, over a prime field."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from isoproof.algebra import cas
from isoproof.oracles import velu
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import PariCurve

# (x, y) in [0, p), or None for the point at infinity.
PrimePoint: TypeAlias = tuple[int, int] | None


class PrimeCurve(PariCurve):
    """y² = x³ + ax² + x over F_p, p ≡ 3 mod 4, or its `twist` with −y². Points are integers."""

    def __init__(self, p: int, a: int, twist: bool = False) -> None:
        self.p, field = int(p), cas.GF(cas.ZZ(p), proof=False)
        super().__init__(Montgomery(field(a), field(-1 if twist else 1)))

    def _from_pari(self, p: Any) -> PrimePoint:
        return _integers(super()._from_pari(p))

    def lift(self, x: int) -> PrimePoint:
        """Return the point at x with an even y, or None if there is none."""
        return _integers(super().lift(self._field(x)))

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
        """Return whether k kills the points at x = 0 to 39; False is a proof."""
        return all(self.mul(k, self.lift(x)) is None for x in range(min(self.p, 40)))

    def isogeny(
        self, degree: int, generator: tuple[int, int], point: PrimePoint = None
    ) -> tuple[int, int | None]:
        """Return the codomain's coefficient and the x-coordinate of an image, for an odd degree.

        Of the models A and −A, the one isomorphic to the quotient over F_p is that in which x = 1
        goes to 1, as in `velu.isogeny`: that point has order 4, so y² keeps its Legendre symbol.
        """
        xs = [point and self._field(point[0])]
        a, (x,) = velu.isogeny(self.curve.a, self._field(generator[0]), degree, 1, xs)
        return int(a), None if x is None else int(x)


def _integers(point: Any) -> PrimePoint:
    return None if point is None else (int(point[0]), int(point[1]))


def class_group_action(p: int, primes: Sequence[int], exponents: Sequence[int], a: int) -> int:
    """Return the CSIDH action on a supersingular curve, one isogeny at a time."""
    for prime, exponent in zip(primes, exponents, strict=True):
        for _ in range(abs(exponent)):
            curve = PrimeCurve(p, a, twist=exponent < 0)
            a = curve.isogeny(prime, curve.point_of_order([prime]))[0]
    return a


def pairing_exponent(p: int, a: int, first: tuple[int, int], second: tuple[int, int]) -> int:
    """Return λ with τ_r(P, (x, y·i)) = z^λ, for r = (p + 1) / 4 and a basis P, Q = (x, y).

    z = ((k + i) / (k − i))⁴, for the least k > 0 that gives it order r.
    """
    field = cas.pari_field(p, cas.GF(cas.ZZ(p), proof=False)["x"]([1, 0, 1]))
    r, i = (p + 1) // 4, field.gen()
    powers = (cas.pari((k + i) / (k - i)) ** 4 for k in itertools.count(1))
    z = next(power for power in powers if power.fforder(r) == r)
    pairing = PariCurve(Montgomery(field(a), field(1))).tate(r, first, (second[0], second[1] * i))
    return int(cas.pari(pairing).fflog(z, r))
