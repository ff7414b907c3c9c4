"""A curve y² = x³ + Ax² + x over a CSIDH prime p = 4r − 1, its twist, and their pairing.

A point of the twist is written (x, y) for the point (x, y·i) of the curve over F_p(i).
"""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple

from isoproof.algebra.counting import Tally
from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Kind, Pair, R, constant, half
from isoproof.curves.ladders import ladder
from isoproof.curves.xonly import XZ, CurveA24, Ratio, x_dbl_add_unit
from isoproof.fields import interleaved
from isoproof.fields.fp2 import Element, Fp2
from isoproof.pairings import miller
from isoproof.pairings.complete import affine_sum
from isoproof.pairings.curve import (
    Affine,
    CurveAB,
    Point,
    coordinates,
    curve_residual,
    weierstrass_coefficient,
    weierstrass_point,
    whole,
)
from isoproof.pairings.cyclotomic import GAUSSIAN, components, lucas
from isoproof.pairings.steps import Coordinates, naf
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError
from isoproof.support.sources import CAI


class XYZ(NamedTuple, Generic[R]):
    """The point (x/z, y/z)."""

    x: R
    y: R
    z: R


@formula(f"{CAI}, Section 4.2 (Okeya and Sakurai)", Kind.FP)
def recover_y(p: Affine[R], q: XZ[R], total: XZ[R], a: R) -> XYZ[R]:
    """Return Q from P, x(Q) and total = x(P + Q), on y² = x³ + ax² + x. None of the three is O."""
    scaled, shift = p.x * q.z, 2 * (a * q.z)
    first = (q.x + scaled + shift) * (p.x * q.x + q.z) - shift * q.z
    scale = 2 * (p.y * q.z * total.z)
    return XYZ(scale * q.x, first * total.z - (q.x - scaled) ** 2 * total.x, scale * q.z)


@formula(f"{CAI}, Section 4", Kind.FP)
def gaussian_product(a: Pair[R], b: Pair[R]) -> Pair[R]:
    """Return a·b in F_p(i), whichever extension a library has."""
    product: Pair[R] = interleaved.polynomial_product(-1)(a, b)
    return product


@formula(f"{CAI}, Section 4", Kind.FP)
def gaussian_square(a: Pair[R]) -> Pair[R]:
    """Return a² in F_p(i), whichever extension a library has."""
    square: Pair[R] = interleaved.polynomial_square(-1)(a)
    return square


@formula(f"{CAI}, Section 4.1", Kind.FP)
def cyclotomic_trace(f: Pair[R]) -> Ratio[R]:
    """Return the trace of f^(p−1), for f in F_p(i)."""
    real, imaginary = f.c0**2, f.c1**2
    return Ratio(2 * (real - imaginary), real + imaginary)


class Setting:
    """A CSIDH prime, and how to compute modulo it.

    The pairing that validates a key still decides if its order lacks any `spare` primes. With 1
    that order is Cai, Lin and Zhao's at csidh-512; 2 costs least there, once retries are counted.
    """

    def __init__(
        self,
        params: ParameterSet,
        coordinates: Coordinates = Coordinates.MODIFIED,
        tally: Tally | None = None,
        spare: int = 2,
    ) -> None:
        if not params.csidh_primes:
            raise InputError(f"{params.name} has no CSIDH: {params.left_out['csidh']}")
        self.p, self.primes, self.coordinates = params.p, params.csidh_primes, coordinates
        self.r, self._spare = (self.p + 1) // 4, spare
        gaussian = Fp2(self.p, GAUSSIAN)
        self.gaussian = gaussian.counting(tally) if tally else gaussian
        self.field = self.gaussian.base

    @functools.cached_property
    def test_primes(self) -> tuple[int, ...]:
        """The primes of the order N of that pairing: the largest, and as few as will do."""
        first, needed = len(self.primes), self.primes[: len(self.primes) - self._spare]
        while first and 4 * math.prod(needed[first:]) ** 2 <= self.p:
            first -= 1
        return self.primes[first:]

    @functools.cached_property
    def test_length(self) -> int:
        """The multiple c·N with the cheapest Miller loop, for odd c prime to N (Remark 3).

        A digit costs about as much as an addition.
        """
        n = math.prod(self.test_primes)
        multiples = (c * n for c in range(1, 128, 2) if math.gcd(c, n) == 1)
        return min(multiples, key=lambda length: sum(1 + abs(digit) for digit in naf(length)))

    def residue(self, value: Element | int, name: str) -> Element:
        """Return an integer in [0, p), or an element of F_p, as an element of `field`."""
        number = whole(value, name)
        if not 0 <= number < self.p:
            raise InputError(f"{name} must be at least 0, and below p")
        return self.field(number)


def affine_ladder(k: int, x: R, a24: R) -> tuple[XZ[R], XZ[R]]:
    """Return x([k]P) and x([k + 1]P) for k ≥ 0, from x = x(P) ≠ 0 and a24 = (A + 2) / 4."""
    low, high = XZ(constant(1, x), constant(0, x)), XZ(x, constant(1, x))
    for bit in bin(k)[2:]:
        if bit == "1":
            high, low = x_dbl_add_unit(high, low, x, a24)
        else:
            low, high = x_dbl_add_unit(low, high, x, a24)
    return low, high


def mirror(q: Affine[Element] | None) -> Affine[Element] | None:
    """Map the twist of the curve A to the curve −A, or back."""
    return q and Affine(-q.x, q.y)


class CsidhCurve:
    """An elliptic curve over F_p, supersingular or not."""

    def __init__(self, setting: Setting, a: Element | int) -> None:
        self.setting, self.a = setting, setting.residue(a, "the coefficient A")
        if self.a in (2, -2):
            raise InputError("the curve is singular: A = ±2")
        self._one = setting.field(1)
        self.a24 = half(half(self.a + 2))

    @functools.cached_property
    def mirrored(self) -> "CsidhCurve":
        """The curve −A, on which `mirror` puts the points of the twist."""
        return CsidhCurve(self.setting, int(-self.a))

    def cubic(self, x: Element) -> Element:
        """Return x³ + Ax² + x."""
        return ((x + self.a) * x + 1) * x

    def checked(self, p: Point, twisted: bool = False) -> Affine[Element] | None:
        """Return a point of the curve or of its twist; refuse one that is not on it."""
        if p is None:
            return None
        point = Affine(*(self.setting.residue(c, "a coordinate") for c in coordinates(p)))
        if curve_residual(point, CurveAB(self.a, -self._one if twisted else self._one)):
            raise InputError(f"a point is not on the {'twist' if twisted else 'curve'}")
        return point

    def elligator(self) -> Iterator[tuple[Affine[Element], Affine[Element]]]:
        """Yield a point of the curve and one of the twist, with one root, for u = 2, 3, …

        The abscissae are x = A / (u² − 1) and −u²x, or ±u if A = 0. No point has y = 0.
        """
        p, field = self.setting.p, self.setting.field
        for u in range(2, (p + 1) // 2):
            x = self.a / field(u * u - 1) if self.a else field(u)
            cubic = self.cubic(x)
            if cubic:
                y = cubic ** ((p + 1) // 4)
                first, second = Affine(x, y), Affine(-x - self.a, u * y if self.a else y)
                yield (first, second) if y**2 == cubic else (second, first)

    def multiply(self, k: int, p: Affine[Element] | None) -> Affine[Element] | None:
        """Return [k]P for k ≥ 0, by a ladder and Okeya and Sakurai's recovery of y."""
        if p is None or not p.y:
            return p if k % 2 else None
        low, high = affine_ladder(k, p.x, self.a24)
        if not low.z or not high.z:
            return Affine(p.x, -p.y) if low.z else None
        x, y, z = recover_y(p, low, high, self.a)
        inverse = 1 / z
        return Affine(x * inverse, y * inverse)

    def add_coprime(
        self, p: Affine[Element] | None, q: Affine[Element] | None
    ) -> Affine[Element] | None:
        """Return P + Q, for points whose orders are coprime."""
        if p is None or q is None:
            return p or q
        return affine_sum(p, q.x + self.a, (p.y - q.y) / (p.x - q.x))

    def x_multiple(self, p: XZ[Element], k: int) -> XZ[Element]:
        """Return x([k]P), on the curve or the twist."""
        return ladder(k, p, CurveA24(self.a24, self._one))

    def components(
        self, p: XZ[Element], primes: Sequence[int]
    ) -> Iterator[tuple[int, XZ[Element]]]:
        """Yield (ℓ, x([N/ℓ]P)) where that is not O; N is the product of the primes."""
        return components(p, primes, self.x_multiple, lambda point: not point.z)

    def walk(self, length: int, p: Affine[Element]) -> miller.Walk:
        """Return the lines of f_{length,P}, for an odd length above 1."""
        model = CurveAB(self.a, self._one)
        start, a = weierstrass_point(p, model), weierstrass_coefficient(model)
        return miller.walk(length, start, a, self.setting.coordinates)

    def pairing_trace(self, walked: miller.Walk, n: int, q: Affine[Element]) -> Element:
        """Return the trace of τ_n(P, Q)^c, from a walk of length c·n that closes; y_Q ≠ 0."""
        ratio = cyclotomic_trace(self.setting.gaussian.pair(self.miller_value(walked, q)))
        return lucas(ratio.num / ratio.den, (self.setting.p + 1) // n)

    def miller_value(self, walked: miller.Walk, q: Affine[Element]) -> Element:
        """Return the function of a walk at a point of the twist, up to a factor in F_p."""
        image = weierstrass_point(q, CurveAB(self.a, self._one))
        return miller.evaluate_twisted(walked, image, self.setting.gaussian)
