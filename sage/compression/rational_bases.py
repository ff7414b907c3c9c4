"""Bases that are nearly defined over F_p, on which pairings are cheap (Naehrig and Renes).

They are compressed SIKE's public bases, and exist for other primes with SIKE's field and curve.
"""

import itertools
from collections.abc import Iterator

from isoproof.fields.fp2 import Element
from isoproof.oracles.group_law import Point
from isoproof.pairings.curve import Affine
from isoproof.params.bases import Group
from isoproof.params.parameter_set import ParameterSet

Basis = tuple[Affine[Element], Affine[Element]]

# The sign of [2]Q in compressed SIKE, by the exponent of 2. No rule gives it: it is read off the
# constants of Microsoft's PQCrypto-SIDH. For other primes either sign will do.
SIKE_SIGNS = {216: 1, 250: -1, 305: -1, 372: -1}


def has_sike_setting(params: ParameterSet) -> bool:
    """Return whether the curve is y² = x³ + 6x² + x over F_p(i)."""
    return params.field.extension.name == "OEF_x2+1" and params.sign == 1 and params.A == 6


def ternary_basis(params: ParameterSet, exponent: int) -> Basis | None:
    """Return P over F_p and Q = ψ(P) = (−x, iy), a basis of the 3-power torsion of y² = x³ + x."""
    field = params.field
    group = Group(field, field(0), field(1), 1)
    for point in _multiples(group, True, group.exponent // 3**exponent):
        if point and group.mul(point, 3 ** (exponent - 1)):
            return Affine(*point), Affine(-point[0], field.element(0, 1) * point[1])
    return None


def binary_basis(params: ParameterSet, exponent: int) -> Basis | None:
    """Return a basis of the 2-power torsion of y² = x³ + 6x² + x, with Q above (0, 0).

    [2]Q is defined over F_p, and [2]P has its abscissa in F_p and its ordinate in i·F_p.
    """
    field = params.field
    group = Group(field, field(6), field(1), 1)
    sign = SIKE_SIGNS[exponent] if params.is_sike else 1
    halves = []
    for rational, factor in ((False, 1), (True, sign)):
        multiples = _multiples(group, rational, factor * (group.exponent >> exponent))
        double = next((m for m in multiples if group.mul(m, 2 ** (exponent - 2))), None)
        if exponent < 3 or double is None:
            return None
        halves.append(_half(group, Affine(*double)))
    p, q = halves
    return None if group.basis_fault(p, q, 2, exponent) else (p, q)


def _multiples(group: Group, rational: bool, factor: int) -> Iterator[Point]:
    """Yield multiples of the points at x = 1, 2, … whose ordinate is in F_p, or else is not."""
    field = group.field
    for x in map(field, range(1, min(field.p, 1000))):
        if field.base.is_square(field.coordinates(group.curve.y_squared(x))[0]) == rational:
            yield group.mul(group.lift(x), factor)


def _half(group: Group, point: Affine[Element]) -> Affine[Element]:
    """Return the half of a point of E_6 whose abscissa has the least imaginary part."""
    field = group.field
    root_two = field.sqrt(field(8))
    assert root_two is not None
    roots = [field.sqrt(point.x - e) for e in (0, root_two - 3, -root_two - 3)]
    a, b, c = (root or field(0) for root in roots)
    signs = itertools.product((1, -1), repeat=2)
    abscissae = [point.x + s * a * b + t * a * c + s * t * b * c for s, t in signs]
    half = group.lift(min(abscissae, key=lambda x: field.coordinates(x)[::-1]))
    assert half is not None
    return Affine(*half) if group.mul(half, 2) == tuple(point) else Affine(half[0], -half[1])
