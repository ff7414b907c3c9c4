"""Bases that are nearly defined over F_p, on which pairings are cheap (Naehrig and Renes).

They are compressed SIKE's public bases, and exist for other primes with SIKE's field and curve.
"""

import itertools
from collections.abc import Iterator

from isoproof.compression import points
from isoproof.curves import affine
from isoproof.curves.affine import Affine
from isoproof.fields.fp2 import Element, Fp2
from isoproof.params.parameter_set import ParameterSet

Basis = tuple[Affine[Element], Affine[Element]]

# The sign of [2]Q in compressed SIKE, by the exponent of 2. No rule gives it: it is read off the
# constants of Microsoft's PQCrypto-SIDH. For other primes either sign will do.
SIKE_SIGNS = {216: 1, 250: -1, 305: -1, 372: -1}


def has_sike_setting(params: ParameterSet) -> bool:
    """Return whether the curve is y² = x³ + 6x² + x over F_p(i)."""
    return params.field.extension.name == "OEF_x2+1" and params.sign == 1 and params.A == 6


def three_power_basis(params: ParameterSet, exponent: int) -> Basis | None:
    """Return P over F_p and Q = ψ(P) = (−x, iy), a basis of the 3-power torsion of y² = x³ + x."""
    field, a = params.field, params.field(0)
    for point in _multiples(field, a, True, (field.p + 1) // 3**exponent):
        if point and affine.multiply(3 ** (exponent - 1), point, a):
            return point, Affine(-point.x, field.element(0, 1) * point.y)
    return None


def two_power_basis(params: ParameterSet, exponent: int) -> Basis | None:
    """Return a basis of the 2-power torsion of y² = x³ + 6x² + x, with Q above (0, 0).

    [2]Q is defined over F_p, and [2]P has its x-coordinate in F_p and its y-coordinate in i·F_p.
    """
    if exponent < 3:
        return None
    field, a, halves = params.field, params.A, []
    for rational in (False, True):
        multiples = _multiples(field, a, rational, (field.p + 1) >> exponent)
        double = next((m for m in multiples if affine.multiply(2 ** (exponent - 2), m, a)), None)
        if double is None:
            return None
        halves.append(_half(field, a, double))
    p, q = halves
    if params.is_sike and SIKE_SIGNS[exponent] < 0:
        q = affine.negated(q)
    under_p, under_q = (affine.multiply(2 ** (exponent - 1), point, a) for point in (p, q))
    return (p, q) if under_p and under_q and under_p.x != 0 and under_q.x == 0 else None


def _multiples(
    field: Fp2, a: Element, rational: bool, factor: int
) -> Iterator[Affine[Element] | None]:
    """Yield multiples of the points at x = 1, 2, … whose y-coordinate is in F_p, or else is not."""
    for x in map(field, range(1, min(field.p, 1000))):
        point = points.lift(field, a, x)
        if (field.coordinates(point.y)[1] == 0) == rational:
            yield affine.multiply(factor, point, a)


def _half(field: Fp2, a: Element, point: Affine[Element]) -> Affine[Element]:
    """Return the half of a point of E_6 whose x-coordinate has the least imaginary part."""
    root_two = field.sqrt(field(8))
    assert root_two is not None
    roots = [field.sqrt(point.x - e) for e in (0, root_two - 3, -root_two - 3)]
    u, v, w = (root or field(0) for root in roots)
    signs = itertools.product((1, -1), repeat=2)
    xs = [point.x + s * u * v + t * u * w + s * t * v * w for s, t in signs]
    half = points.lift(field, a, min(xs, key=lambda x: field.coordinates(x)[::-1]))
    return half if affine.multiply(2, half, a) == point else affine.negated(half)
