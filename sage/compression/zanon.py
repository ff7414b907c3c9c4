"""The compressor of Zanon et al. It works on the key's curve, and needs no secret.

Reverse basis decomposition finds the new basis in terms of the key's points: so the fifth pairing
is a constant, the logarithms have a fixed base, and the new basis keeps its cofactor.
"""

from collections.abc import Sequence

from isoproof.compression import entangled, points, three_torsion
from isoproof.compression.keys import CompressedKey
from isoproof.compression.points import Torsion
from isoproof.compression.precomputed_basis import Matrix, PrecomputedBasis
from isoproof.curves import xonly
from isoproof.curves.affine import Affine
from isoproof.fields.fp2 import Element
from isoproof.pairings.curve import Curve
from isoproof.pairings.pairing import Method, tate_shared
from isoproof.support.errors import InputError


def new_basis(torsion: Torsion, a: Element) -> tuple[Affine[Element], Affine[Element], bytes]:
    """Return R, S and their hint: the entangled basis, or the naive one of order 3^e."""
    if torsion.prime == 2:
        return entangled.entangled_points(torsion.field, a)
    (first, second, difference), hint = three_torsion.naive_basis(torsion, a)
    r = points.lift(torsion.field, a, first.x)
    return r, points.lift_second(r, second, difference, a), hint


def four_pairings(
    torsion: Torsion,
    a: Element,
    key_points: Sequence[Affine[Element]],
    basis: Sequence[Affine[Element]],
) -> list[Element]:
    """Return τ(P′, R), τ(P′, S), τ(Q′, R) and τ(Q′, S)."""
    curve = Curve(torsion.field, a, torsion.field(1))
    return [
        value
        for first in key_points
        for value in tate_shared(curve, torsion.order, first, list(basis), method=Method.ZANON)
    ]


def compress(fixed: PrecomputedBasis, public_key: Sequence[Element]) -> CompressedKey:
    """Return the compressed form of x(P′), x(Q′) and x(P′ − Q′), a basis of that torsion."""
    torsion, field = fixed.torsion, fixed.field
    xp, xq, difference = map(field, public_key)
    if xp * xq * difference == 0:
        raise InputError("the key has the x-coordinate 0")
    e = xonly.curve_from_triple(xp, xq, difference)
    a = e.a / e.c
    points.require_two_torsion(field, a)
    p = points.lift(field, a, xp)
    if p.y == 0:
        raise InputError("the key's first point has order 2")
    q = points.lift_second(p, xonly.point(xq), xonly.point(difference), a)

    r, s, hint = new_basis(torsion, a)
    # The table's base stands in for τ(P′, Q′): that changes the matrix by a common unit only.
    pr, ps, qr, qs = map(fixed.logarithm, four_pairings(torsion, a, (p, q), (r, s)))
    matrix = Matrix(-qr, pr, -qs, ps).adjugate().scaled(1, torsion.order)
    if matrix.determinant % torsion.prime == 0:
        raise InputError("the key's points are not a basis of the torsion")
    if torsion.prime == 2 and matrix.c * matrix.d % 2 == 0:
        raise InputError("the key's second point does not lie above (0, 0)")
    return CompressedKey(a, hint, matrix)
