"""Bases of the 3^e-torsion, from Elligator 2 candidates (Zanon et al., Section 4).

A hint is three bytes: the counters of R and of S, and their twist bits. Counter c gives the
x-coordinate x = −A / (1 + U·r²), or −x − A with the twist bit set. As in SIKE's format, r = c up to
`REPEATED` and c − 1 after it. At A = 0 Elligator gives only x = 0, so counter c names the c-th of
the plain x-coordinates instead, without a twist bit.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from isoproof.compression import points
from isoproof.compression.points import HintedBasis, Torsion, Triple
from isoproof.curves import xonly
from isoproof.fields.fp2 import Element, Fp2
from isoproof.support.errors import InputError

REPEATED = 20
LAST_FIRST = 127  # the top bit of the first counter's byte belongs to the key
LAST = 255
NO_BASIS = "the curve has no basis of its 3-power torsion over F_p²"


class Candidate(NamedTuple):
    """An x-coordinate of the curve, with what names it."""

    counter: int
    twist: int
    x: Element


@functools.cache
def non_square_offset(field: Fp2) -> int:
    """Return the least k ≥ 2 for which U = k + w is not a square."""
    field = Fp2(field.p, field.extension)  # a constant, for which a counted run does not pay
    return next(k for k in itertools.count(2) if not field.is_square(k + points.generator(field)))


def candidate(field: Fp2, a: Element, counter: int) -> Candidate:
    """Return the candidate with a counter from 1 on."""
    if a == 0:
        xs = itertools.islice(points.plain_xs(field, a), counter - 1, None)
        return Candidate(counter, 0, next(xs, a))
    r = counter - (counter > REPEATED)
    u = non_square_offset(field) + field.sage.gen()
    x = -a * field(1 / (1 + u * r**2))  # a table's entry, for which a counted run does not pay
    if field.is_square(x * (x * (x + a) + 1)):
        return Candidate(counter, 0, x)
    return Candidate(counter, 1, -x - a)


def candidates(field: Fp2, a: Element) -> Iterator[Candidate]:
    """Yield the candidates that a hint can name, and then refuse the curve."""
    yield from (candidate(field, a, counter) for counter in range(1, LAST + 1))
    raise InputError(NO_BASIS)


def basis_of(field: Fp2, a: Element, r: Candidate, s: Candidate) -> HintedBasis:
    """Return two candidates as a basis with its hint."""
    if r.counter > LAST_FIRST:
        raise InputError(NO_BASIS)
    hint = bytes([r.counter, s.counter, r.twist + 2 * s.twist])
    return HintedBasis(points.triple_of(field, a, r.x, s.x), hint)


def naive_basis(torsion: Torsion, a: Element) -> HintedBasis:
    """Return the first two candidates whose multiples of order 3 are independent."""
    field = torsion.field
    to_order_three = torsion.cofactor * torsion.order // 3
    multiples = (
        (c, points.multiply(to_order_three, xonly.point(c.x), a)) for c in candidates(field, a)
    )
    usable = ((c, low) for c, low in multiples if low.z != 0)
    r, under_r = next(usable)
    s = next(c for c, low in usable if not points.same_x(low, under_r))
    return basis_of(field, a, r, s)


def basis_from_hint(field: Fp2, a: Element, hint: bytes) -> Triple:
    """Return the points that a hint names (shared Elligator, Section 4.1).

    The counters' order and the twist bits are checked; that the points are a basis is not.
    """
    first, second, _ = hint
    if 1 <= first <= LAST_FIRST and first < second:
        basis = basis_of(field, a, candidate(field, a, first), candidate(field, a, second))
        if basis.hint == hint:
            return basis.triple
    raise InputError("the hint does not name two points of the curve")
