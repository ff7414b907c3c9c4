"""The compressor of Naehrig and Renes. It pulls the new basis back along the secret isogeny.

On the starting curve one argument of every pairing is fixed, and no point is pushed forward. The
results are the coordinates of φ(P) and φ(Q) for the precomputed basis (P, Q).
"""

from isoproof.compression import entangled, points, three_torsion
from isoproof.compression.duals import DualChain
from isoproof.compression.keys import CompressedKey
from isoproof.compression.precomputed_basis import Matrix, PrecomputedBasis
from isoproof.curves import xonly
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import XZ
from isoproof.fields.fp2 import Element, Fp2
from isoproof.support.errors import InputError


def compress(fixed: PrecomputedBasis, chain: DualChain) -> CompressedKey:
    """Return the key of an isogeny from the starting curve, whose degree is prime to the torsion.

    For the 2-power torsion, φ(P) = [deg φ]([a]R + [b]S) exactly, and likewise φ(Q). For the 3-power
    torsion this holds up to a common unit.
    """
    return _two_power(fixed, chain) if fixed.torsion.prime == 2 else _three_power(fixed, chain)


def residue_root(field: Fp2, z: Element) -> Element:
    """Return the square root of z by which SIKE's ciphertexts choose their sign.

    If the roots are squares, its first coordinate is a square; if not, its second is not.
    """
    root = field.sqrt(z)
    if root is None:
        raise InputError("a point lies on the twist, not on the curve")
    c, d = field.pair(root)
    chosen = field.base.is_square(c) if field.is_square(root) else not field.base.is_square(d)
    return root if chosen else -root


def _two_power(fixed: PrecomputedBasis, chain: DualChain) -> CompressedKey:
    field, order = fixed.field, fixed.torsion.order
    (first, second, difference), hint = entangled.entangled_basis(field, chain.codomain)
    # The root depends on the pair (X, Z), not only on X / Z, so R must start as (x : 1).
    r = chain.pull_back(xonly.point(first.x / first.z))
    inverse = 1 / r.z
    lifted = Affine(r.x * inverse, residue_root(field, points.y_squared(r, fixed.a)) * inverse**2)
    matrix = fixed.matrix((r, chain.pull_back(second), chain.pull_back(difference)), lifted)
    inverted = matrix.adjugate().scaled(pow(matrix.determinant, -1, order), order)
    return CompressedKey(chain.codomain, hint, inverted)


def _three_power(fixed: PrecomputedBasis, chain: DualChain) -> CompressedKey:
    field, a = fixed.field, chain.codomain

    def pull_back(p: XZ[Element]) -> XZ[Element]:
        return fixed.receive(chain.pull_back(p))

    # An isogeny of degree prime to 3 keeps the tests for a basis, which pairings answer here.
    images = ((c, pull_back(xonly.point(c.x))) for c in three_torsion.candidates(field, a))
    lifted = ((c, points.lift(field, fixed.a, p.x / p.z)) for c, p in images if p.z != 0)
    located = ((c, point, fixed.coordinates(point)) for c, point in lifted)
    first, r, (m, n) = next(found for found in located if found[2][0] % 3 or found[2][1] % 3)
    second, s = next((c, point) for c, point in lifted if fixed.is_independent(point, m, n))

    triple, hint = three_torsion.basis_of(field, a, first, second)
    s = points.lift_second(r, xonly.point(s.x), pull_back(triple[2]), fixed.a)
    matrix = Matrix(m, n, *fixed.coordinates(s)).adjugate()
    return CompressedKey(a, hint, matrix.scaled(1, fixed.torsion.order))
