"""Miller loops whose first argument is fixed, from tables of lines (Naehrig and Renes).

The loops step from T to −[2]T or −[3]T. The tangent at T has the divisor 2(T) + (−[2]T) − 3(O), and
one parabola has 3(T) + (−[3]T) − 4(O), so no vertical line is needed. In return each step inverts
the running value, which for an order dividing p + 1 is conjugation, and an even number of steps
ends with the inverse. Factors in F_p or i·F_p vanish in the final exponentiation.
"""

from typing import Generic, NamedTuple

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Base, Kind, Pair, R, conj
from isoproof.curves import affine
from isoproof.curves.affine import Affine
from isoproof.fields.fp2 import Element, Fp2
from isoproof.fields.gaussian import gaussian_product
from isoproof.support.sources import NAEHRIG_RENES


class AffineTangent(NamedTuple, Generic[R]):
    """The function y − slope·x − intercept."""

    slope: R
    intercept: R


class RationalTangent(NamedTuple):
    """A tangent with its coefficients in F_p."""

    slope: Base
    intercept: Base


class Parabola(NamedTuple):
    """The function x² + a·x + b + c·y, with its coefficients in F_p."""

    a: Base
    b: Base
    c: Base


def tangent(t: Affine[R], a: R) -> AffineTangent[R]:
    """Return the tangent at a point whose order is not 2."""
    slope = (t.x * (3 * t.x + 2 * a) + 1) / (2 * t.y)
    return AffineTangent(slope, t.y - slope * t.x)


def parabola(t: Affine[R], a: R) -> tuple[R, R, R]:
    """Return the parabola that meets the curve thrice at T, where [2]T and [3]T are not O.

    It is the tangent at T, times the chord through T and [2]T, over the vertical at [2]T.
    """
    first = tangent(t, a).slope
    x2 = first**2 - a - 2 * t.x
    y2 = first * (t.x - x2) - t.y
    second = (y2 - t.y) / (x2 - t.x)
    linear = x2 + a + first * second
    return linear, x2 * (x2 + a - first * second) + 1 + (first - second) * y2, -(first + second)


@formula(NAEHRIG_RENES)
def tangent_value(p: Affine[R], line: AffineTangent[R]) -> R:
    """Return the value of a tangent at a point."""
    return p.y - line.slope * p.x - line.intercept


@formula(NAEHRIG_RENES)
def table_doubling(f: R, p: Affine[R], line: RationalTangent) -> R:
    """Return conj(f)² times the value of a tangent at a point."""
    value: R = conj(f) ** 2 * (p.y - p.x * line.slope - line.intercept)
    return value


@formula(NAEHRIG_RENES, over=Kind.FP)
def table_tripling(
    f: Pair[R], g: Pair[R], xx: Pair[R], x: Pair[R], y: Pair[R], line: Parabola
) -> tuple[Pair[R], Pair[R]]:
    """Return conj(f)³ times a parabola's value at (x, y), and conj(g)³ times that at (−x, −iy).

    These are the steps for P and for ψ(P), which share all four products of the parabola.
    """
    real = xx.c0 + line.b
    ax, cy = Pair(line.a * x.c0, line.a * x.c1), Pair(line.c * y.c0, line.c * y.c1)
    at_p = Pair(real + ax.c0 + cy.c0, xx.c1 + ax.c1 + cy.c1)
    at_image = Pair(real - ax.c0 + cy.c1, xx.c1 - ax.c1 - cy.c0)
    return gaussian_product(_conjugate_cube(f), at_p), gaussian_product(
        _conjugate_cube(g), at_image
    )


def _conjugate_cube(z: Pair[R]) -> Pair[R]:
    cc, dd = z.c0**2, z.c1**2
    return Pair(z.c0 * (cc - 3 * dd), z.c1 * (dd - 3 * cc))


class TwoPowerLines:
    """The lines of a point of order 2^exponent whose double has its x-coordinate in F_p.

    If the double's y-coordinate is in i·F_p, the later lines are those of the twist over F_p, and
    are evaluated at (x, −iy).
    """

    def __init__(self, field: Fp2, a: Element, point: Affine[Element], exponent: int) -> None:
        self.field = field
        self.first = tangent(point, a)
        t = _step(a, point, 2)
        self.twisted = field.coordinates(t.y)[0] == 0 and t.y != 0
        part = int(self.twisted)
        self.middle: list[RationalTangent] = []
        for _ in range(exponent - 2):
            self.middle.append(RationalTangent(*(field.pair(c)[part] for c in tangent(t, a))))
            t = _step(a, t, 2)
        self.last = t.x  # of order 2, so that its tangent is vertical

    def miller(self, p: Affine[Element]) -> Element:
        """Return the Miller function's value at p, up to a factor that does not count; or 0."""
        f = tangent_value(p, self.first)
        y = p.y * self.field.element(0, -1) if self.twisted else p.y
        for line in self.middle:
            f = table_doubling(f, Affine(p.x, y), line)
        f = conj(f) ** 2 * (p.x - self.last)
        return f if len(self.middle) % 2 else conj(f)


class ThreePowerLines:
    """The parabolas of a point P of order 3^exponent over F_p, on y² = x³ + x."""

    def __init__(self, field: Fp2, point: Affine[Element], exponent: int) -> None:
        self.field, t = field, Affine(*(field.pair(c).c0 for c in point))
        a = field.base(0)
        self.parabolas: list[Parabola] = []
        for _ in range(exponent - 1):
            self.parabolas.append(Parabola(*parabola(t, a)))
            t = _step(a, t, 3)
        # At order 3 the tangent takes the parabola's place.
        self.last = AffineTangent(*map(field, tangent(t, a)))

    def miller(self, p: Affine[Element]) -> list[Element]:
        """Return the values at p of the Miller functions of P and ψ(P), as `TwoPowerLines` does."""
        field = self.field
        f = g = field.pair(field(1))
        xx, x, y = (field.pair(c) for c in (p.x**2, p.x, p.y))
        for line in self.parabolas:
            f, g = table_tripling(f, g, xx, x, y, line)
        values = [
            conj(field.element(*running)) ** 3 * tangent_value(at, self.last)
            for running, at in ((f, p), (g, Affine(-p.x, p.y * field.element(0, -1))))
        ]
        return [conj(value) if len(self.parabolas) % 2 else value for value in values]


def _step(a: Element, t: Affine[Element], prime: int) -> Affine[Element]:
    """Return −[prime]T."""
    multiple = affine.multiply(prime, t, a)
    assert multiple is not None
    return affine.negated(multiple)
