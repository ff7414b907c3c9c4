"""Coordinates of points of the starting curve, from pairings with a fixed basis and logarithms."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from isoproof.compression import lines, points, rational_bases
from isoproof.compression.duals import dual2_point
from isoproof.compression.logarithm import Logarithm
from isoproof.compression.points import Torsion, Triple
from isoproof.curves import affine, xonly
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import XZ
from isoproof.fields.fp2 import Element
from isoproof.pairings.curve import Curve
from isoproof.pairings.cyclotomic import final_exponentiation
from isoproof.pairings.pairing import tate
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError

DEFAULT_WINDOW = 5
LARGEST_WINDOW = 10


class Matrix(NamedTuple):
    """Two points as combinations of two others: aR + bS and cR + dS."""

    a: int
    b: int
    c: int
    d: int

    @property
    def determinant(self) -> int:
        """ad − bc."""
        return self.a * self.d - self.b * self.c

    def adjugate(self) -> "Matrix":
        """Return the inverse times the determinant."""
        return Matrix(self.d, -self.b, -self.c, self.a)

    def times(self, other: "Matrix") -> "Matrix":
        """Return the product with another matrix on the right."""
        (a, b, c, d), (e, f, g, h) = self, other
        return Matrix(a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h)

    def scaled(self, factor: int, modulus: int) -> "Matrix":
        """Return the multiple by a factor, reduced."""
        return Matrix(*(entry * factor % modulus for entry in self))


def unsupported(params: ParameterSet) -> str | None:
    """Return why a parameter set has no key compression, or None."""
    if params.sidh is None:
        return "key compression needs SIDH"
    if [basis.prime for basis in params.sidh] != [2, 3]:
        return "key compression needs SIDH with isogenies of degree 2^a and 3^b"
    return None


def require_compression(params: ParameterSet, window: int | None = None) -> None:
    """Refuse a set that has no key compression, and a window out of range."""
    if reason := unsupported(params):
        raise InputError(f"{params.name}: {reason}")
    if window is not None and not 1 <= window <= LARGEST_WINDOW:
        raise InputError(f"the logarithms' window is from 1 to {LARGEST_WINDOW} bits")


def digit_width(prime: int, window: int) -> int:
    """Return the most places in base `prime`, at least 1, that fit into `window` bits."""
    return max([1, *(w for w in range(1, window + 1) if prime**w <= 2**window)])


class PrecomputedBasis:
    """A fixed basis (P, Q) of one torsion, with tables for pairing with it and for logarithms.

    With SIKE's field and curve it is a nearly rational basis, with tables of lines; that of the
    3-power torsion lies on y² = x³ + x, one 2-isogeny away. Otherwise it is the public basis, and
    the pairings are generic.
    """

    def __init__(self, params: ParameterSet, prime: int, window: int) -> None:
        require_compression(params, window)
        assert params.sidh is not None
        public, self.field = params.sidh[prime - 2], params.field
        self.torsion = Torsion(self.field, params.sign, prime, public.exponent)
        self._public = public.triple

        find = rational_bases.two_power_basis if prime == 2 else rational_bases.three_power_basis
        rational = (
            find(params, public.exponent) if rational_bases.has_sike_setting(params) else None
        )
        self.on_e0 = prime == 3 and rational is not None
        self.a = self.field(0) if self.on_e0 else params.A
        self.two_power_lines: list[lines.TwoPowerLines] = []
        self.three_power_lines: lines.ThreePowerLines | None = None
        if rational is None:
            p = points.lift(self.field, self.a, public.P[0])
            xq, difference = map(xonly.point, public.triple[1:])
            self.basis = p, points.lift_second(p, xq, difference, self.a)
        else:
            self.basis = rational
            if prime == 2:
                self.two_power_lines = [
                    lines.TwoPowerLines(self.field, self.a, point, public.exponent)
                    for point in rational
                ]
            else:
                self.three_power_lines = lines.ThreePowerLines(
                    self.field, rational[0], public.exponent
                )

        base = self.pairings(self.basis[1])[0]
        width = digit_width(prime, window)
        self.logarithm = Logarithm(self.field, base, prime, public.exponent, width)

    def receive(self, p: XZ[Element]) -> XZ[Element]:
        """Return a point of the starting curve, moved to the curve of this basis."""
        return dual2_point(p, xonly.point(self.field.element(0, 1))) if self.on_e0 else p

    def pairings(self, point: Affine[Element]) -> list[Element]:
        """Return the reduced Tate pairings of P and of Q with any point of the curve."""
        field, order = self.field, self.torsion.order
        if self.three_power_lines:
            values = self.three_power_lines.miller(point)
        elif self.two_power_lines:
            values = [table.miller(point) for table in self.two_power_lines]
        else:
            curve = Curve(field, self.a, field(1))
            return [tate(curve, order, first, point) for first in self.basis]
        # A line vanishes only at a multiple of its point, where the pairing is 1.
        return final_exponentiation(field, order, [f if f != 0 else field(1) for f in values])

    def coordinates(self, point: Affine[Element]) -> tuple[int, int]:
        """Return (m, n) such that the point's part in this torsion is [m]P + [n]Q."""
        with_p, with_q = self.pairings(point)
        return -self.logarithm(with_q) % self.torsion.order, self.logarithm(with_p)

    def matrix(self, triple: Triple, r: Affine[Element] | None = None) -> Matrix:
        """Return the coordinates of R and S on this curve. R's sign is free unless given."""
        r = r or points.lift(self.field, self.a, triple[0].x / triple[0].z)
        s = points.lift_second(r, triple[1], triple[2], self.a)
        return Matrix(*self.coordinates(r), *self.coordinates(s))

    @functools.cached_property
    def public_matrix(self) -> Matrix:
        """The coordinates of the parameter set's basis, up to a common factor."""
        p, q, difference = (self.receive(xonly.point(x)) for x in self._public)
        return self.matrix((p, q, difference))

    @functools.cached_property
    def order_three_tangents(self) -> Sequence[lines.AffineTangent[Element]]:
        """The tangents at the points of order 3 under Q, P, P + Q and P − Q."""
        p, q = (affine.multiply(self.torsion.order // 3, point, self.a) for point in self.basis)
        assert p and q
        sums = (affine.chord_sum(p, other, self.a) for other in (q, affine.negated(q)))
        return [lines.tangent(t, self.a) for t in (q, p, *sums)]

    def is_independent(self, point: Affine[Element], m: int, n: int) -> bool:
        """Return whether a point and [m]P + [n]Q generate the 3-power torsion."""
        line = self.order_three_tangents[1 + m * n % 3 if m % 3 else 0]
        value = lines.tangent_value(point, line)
        return bool(value != 0 and final_exponentiation(self.field, 3, [value])[0] != 1)


_CACHE: dict[tuple[int, int, int], tuple[ParameterSet, PrecomputedBasis]] = {}


def precomputed_basis(
    params: ParameterSet, prime: int, window: int | None = None
) -> PrecomputedBasis:
    """Return the precomputed basis of a parameter set's torsion, which is computed once."""
    key = id(params), int(prime), int(DEFAULT_WINDOW if window is None else window)
    if key not in _CACHE:
        # Holding `params` keeps its id unique.
        _CACHE[key] = params, PrecomputedBasis(params, *key[1:])
    return _CACHE[key][1]
