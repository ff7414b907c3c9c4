"""The earlier basis searches of Costello et al., as Zanon et al. describe and cost them.

Nothing compresses with these: they are what the cost ratios of the faster searches refer to. Each
returns a basis of the torsion itself, with y-coordinates.
"""

from collections.abc import Iterator

from isoproof.algebra.ring import half
from isoproof.compression import entangled, lines, points, three_torsion
from isoproof.compression.points import Torsion
from isoproof.curves import xonly
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import XZ
from isoproof.fields.fp2 import Element, Fp2
from isoproof.pairings.cyclotomic import final_exponentiation
from isoproof.support.errors import InputError

Basis = tuple[Affine[Element], Affine[Element]]
# A point of full order, and its multiple of prime order.
_Found = tuple[XZ[Element], XZ[Element]]


def plain_two_power_basis(torsion: Torsion, a: Element) -> Basis:
    """Return a basis of the 2-power torsion, by trying non-square x-coordinates and multiplying.

    The doublings and triplings are those for a projective curve, as in the costs of Section 3.
    """
    field = torsion.field
    even, odd = xonly.a24_from_ac(xonly.curve(a)), xonly.pm_from_ac(xonly.curve(a))

    def found() -> Iterator[_Found]:
        uncounted = Fp2(field.p, field.extension)
        for x in points.plain_elements(uncounted):
            point, cofactor = xonly.point(field(x)), torsion.cofactor
            if uncounted.is_square(x) or not field.is_square(points.y_squared(point, a)):
                continue
            while cofactor % 3 == 0:
                point, cofactor = xonly.x_tpl(point, odd), cofactor // 3
            low = point = points.multiply(cofactor, point, a)
            for _ in range(torsion.exponent - 1):
                low = xonly.x_dbl(low, even)
            yield point, low

    return _independent(field, a, found())


def descent_basis(torsion: Torsion, a: Element) -> Basis:
    """Return a basis of the 3-power torsion by 3-descent (Schaefer and Stoll).

    The first candidate gives a point T of order 3. The tangent at T is a cube at every point of 3E,
    so later candidates at which it is none have full order.
    """
    field, candidates = torsion.field, three_torsion.candidates(torsion.field, a)

    def cleared(x: Element) -> XZ[Element]:
        return points.multiply(torsion.cofactor, xonly.point(x), a)

    def found() -> Iterator[_Found]:
        low = first = next(p for c in candidates if (p := cleared(c.x)).z != 0)
        half_a, height = half(a), 1
        while (tripled := xonly.x_tpl_affine(low, half_a)).z != 0:
            low, height = tripled, height + 1
            if height > torsion.exponent:
                raise InputError(three_torsion.NO_BASIS)
        if height == torsion.exponent:
            yield first, low
        tangent = lines.tangent(_lift(field, a, low), a)
        for candidate in candidates:
            value = lines.tangent_value(_lift(field, a, xonly.point(candidate.x)), tangent)
            if value != 0 and final_exponentiation(field, 3, [value])[0] != 1:
                point = cleared(candidate.x)
                yield point, points.multiply(torsion.order // 3, point, a)

    return _independent(field, a, found())


def _independent(field: Fp2, a: Element, found: Iterator[_Found]) -> Basis:
    for first, under_first in found:
        for second, low in found:
            if not points.same_x(low, under_first):
                return _lift(field, a, first), _lift(field, a, second)
    raise InputError("the curve has no basis of this torsion over F_p²")


def _lift(field: Fp2, a: Element, p: XZ[Element]) -> Affine[Element]:
    x = p.x / p.z if p.z != 1 else p.x
    return Affine(x, entangled.square_root(field, x * (x * (x + a) + 1)))
