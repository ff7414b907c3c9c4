"""The curve that a pairing is asked for, and its short Weierstrass model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeAlias

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import R
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import XZ
from isoproof.fields.fp2 import Element, Fp2
from isoproof.support.errors import InputError
from isoproof.support.sources import CAI, MONTGOMERY

# (x, y), or None for the point at infinity.
Point: TypeAlias = tuple[Element, Element] | None


class CurveAB(NamedTuple, Generic[R]):
    """The curve b·y² = x³ + a·x² + x."""

    a: R
    b: R


@formula(MONTGOMERY)
def curve_residual(p: Affine[R], e: CurveAB[R]) -> R:
    """Return x³ + Ax² + x − By², which is 0 on the curve."""
    return ((p.x + e.a) * p.x + 1) * p.x - e.b * p.y**2


@formula(f"{CAI}, Equation 1")
def weierstrass_coefficient(e: CurveAB[R]) -> R:
    """Return a, for the model v² = u³ + au + b of `weierstrass_point`."""
    return 27 * (e.b**2 * (3 - e.a**2))


@formula(f"{CAI}, Equation 1")
def weierstrass_point(p: Affine[R], e: CurveAB[R]) -> Affine[R]:
    """Return (B(x + A/3), B²y), scaled by (3², 3³) to avoid the division.

    Scaling a model multiplies f_{n,P} by an n-th power, which no pairing sees.
    """
    scale = 3 * e.b
    return Affine(scale * (3 * p.x + e.a), 3 * (scale**2 * p.y))


@formula(MONTGOMERY)
def x_difference(p: Affine[R], q: Affine[R], e: CurveAB[R]) -> XZ[R]:
    """Return x(P − Q), or (0 : 0) if P = −Q."""
    z = (p.x - q.x) ** 2
    return XZ(e.b * (p.y + q.y) ** 2 - (e.a + p.x + q.x) * z, z)


def coordinates(p: object) -> tuple[Element, Element]:
    """Return x and y of what was given as a point other than O."""
    if not isinstance(p, tuple | list) or len(p) != 2:
        raise InputError("a point is a pair (x, y), or None for O")
    return p[0], p[1]


@dataclass(frozen=True)
class Curve:
    """Any elliptic curve By² = x³ + Ax² + x over F_p², p > 3, supersingular or not."""

    field: Fp2
    A: Element
    B: Element = 1

    def __post_init__(self) -> None:
        if self.field.p <= 3:
            raise InputError("pairings need a characteristic above 3")
        a, b = self.coefficients
        if not b or a in (2, -2):
            raise InputError("the curve is singular: B(A² − 4) = 0")

    @cached_property
    def coefficients(self) -> CurveAB[Element]:
        """A and B, as elements of `field`."""
        return CurveAB(self._element(self.A), self._element(self.B))

    @cached_property
    def weierstrass_a(self) -> Element:
        """The coefficient a of the short Weierstrass model."""
        return weierstrass_coefficient(self.coefficients)

    def checked(self, p: Point) -> Affine[Element] | None:
        """Return a point with its coordinates in `field`; refuse one that is off the curve."""
        if p is None:
            return None
        point = Affine(*map(self._element, coordinates(p)))
        if curve_residual(point, self.coefficients):
            raise InputError("a point is not on the curve")
        return point

    def _element(self, value: Element) -> Element:
        try:
            return self.field(value)
        except (TypeError, ValueError, ZeroDivisionError):
            raise InputError(f"{value!r:.40} is not an element of the curve's field") from None

    def weierstrass(self, p: Affine[Element]) -> Affine[Element]:
        """Return a point on the short Weierstrass model."""
        return weierstrass_point(p, self.coefficients)
