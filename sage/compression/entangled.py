"""Entangled bases of the 2^e-torsion (Zanon et al., Sections 3 and 4.2).

For t = (1 + w)·r with a small integer r, the x-coordinates x(R) = −A / (1 + t²) and x(S) = t²·x(R)
are on the curve together. If they are non-squares, R and S generate E / 2E (Theorem 1), and R − S
lies above (0, 0).

A hint is two bytes: the class, which is 1 if A is a square, and the index of r. The first `LISTED`
indices name the least r that make x(R) a non-square in that class; each later one adds 1 to r. The
index `ESCAPE` says that no r served, as at A = 0, or where Re(A²) = 2 with w = i: the basis then
comes from a search through the plain x-coordinates.
"""

import functools
from collections.abc import Iterator

from isoproof.algebra.counting import plain
from isoproof.algebra.formula import formula
from isoproof.algebra.ring import R, half
from isoproof.compression import points
from isoproof.compression.points import HintedBasis, Triple
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import XZ
from isoproof.fields.extension import Extension
from isoproof.fields.fp2 import Element, Fp2
from isoproof.support.errors import InputError
from isoproof.support.sources import ZANON

LISTED = 17
ESCAPE = 255
WRONG_HINT = "the hint does not give a basis of the curve's 2-power torsion"


@formula(f"{ZANON}, Theorem 1")
def entangled_triple(a: R, t: R) -> tuple[XZ[R], XZ[R], XZ[R]]:
    """Return x(R), x(S) and x(R − S) for x(R) = −A / (1 + t²) and S = (t²·x(R), t·y(R)).

    The first coordinate of x(R − S) is (1 + t²)²·(x² + Ax + 1) at x = x(R).
    """
    tt = t**2
    d, scaled = tt + 1, a * tt
    return XZ(-a, d), XZ(-scaled, d), XZ(d**2 - a * scaled, a * d * (2 * t - d))


@functools.cache
def listed(field: Fp2, square: bool) -> tuple[int, ...]:
    """Return the r of the first indices in one class; 0, which never serves, fills any gap."""
    field = Fp2(field.p, field.extension)  # a table, for which a counted run does not pay
    u = (1 + points.generator(field)) ** 2
    sums = ((r, 1 + u * r**2) for r in range(1, 256))
    found = [r for r, d in sums if d != 0 and field.is_square(d) != square]
    return tuple([*found, *[0] * LISTED][:LISTED])


def parameter(field: Fp2, square: bool, index: int) -> Element:
    """Return the t that an index names."""
    table = listed(field, square)
    r = table[index] if index < LISTED else table[-1] + index - (LISTED - 1)
    return field((1 + field.sage.gen()) * r)


def candidates(field: Fp2, a: Element, square: bool) -> Iterator[tuple[int, Element]]:
    """Yield each index, with its t, for which x(R) is a non-square."""
    for index in range(ESCAPE if a != 0 else 0):
        t = parameter(field, square, index)
        if index < LISTED or not field.is_square(a * (1 + t**2)):
            yield index, t


def entangled_basis(field: Fp2, a: Element) -> HintedBasis:
    """Return the basis of a curve with full 4-torsion: Algorithm 3.1 without its square root."""
    square = field.is_square(a)
    for index, t in candidates(field, a, square):
        triple = entangled_triple(a, t)
        if not field.is_square(triple[2].x):
            return HintedBasis(triple, bytes([square, index]))
    return HintedBasis(_searched(field, a), bytes([square, ESCAPE]))


def entangled_from_hint(field: Fp2, a: Element, hint: bytes) -> Triple:
    """Return the basis that a hint names, and refuse a hint that names none (Algorithm 4.1)."""
    square, index = hint
    if index == ESCAPE:
        basis = entangled_basis(field, a)
        if basis.hint == hint:
            return basis.triple
    elif square == field.is_square(a):
        r, s, difference = entangled_triple(a, parameter(field, bool(square), index))
        if not (field.is_square(r.x * r.z) or field.is_square(difference.x)):
            return r, s, difference
    raise InputError(WRONG_HINT)


def _searched(field: Fp2, a: Element) -> Triple:
    """Return the first two non-square x-coordinates whose points differ modulo 2E, by 2-descent."""
    root = field.sqrt(a**2 - 4)
    if root:
        order_two = half(root - a)
        first: tuple[Element, bool] | None = None
        for x in points.plain_xs(field, a):
            if not field.is_square(x):
                square = field.is_square(x - order_two)
                first = first or (x, square)
                if square != first[1]:
                    return points.triple_of(field, a, first[0], x)
    raise InputError("the curve lacks full 2-torsion over F_p²")


def entangled_points(
    field: Fp2, a: Element, hint: bytes | None = None
) -> tuple[Affine[Element], Affine[Element], bytes]:
    """Return R, S and their hint: Algorithm 3.1, or Algorithm 4.1 if the hint is given.

    The test that a candidate is on the curve is the first half of the square root.
    """
    square = field.is_square(a) if hint is None else hint[0] == 1
    tries = candidates(field, a, square)
    if hint is not None:
        t = parameter(field, square, hint[1])
        # A wrong class gives two points of the curve that are no basis, unless this is tested.
        wrong = hint[0] != field.is_square(a) or (
            hint[1] >= LISTED and field.is_square(a * (1 + t**2))
        )
        tries = iter([] if wrong or hint[1] == ESCAPE or a == 0 else [(hint[1], t)])
    for index, t in tries:
        # 1 / (1 + t²) is in the algorithms' table, so a counted run does not pay for it.
        x = -a * field(1 / (1 + plain(t) ** 2))
        if t != 0 and (y := square_root(field, x * (x * (x + a) + 1))) is not None:
            return Affine(x, y), Affine(-x - a, t * y), bytes([square, index])
    escape = bytes([square, ESCAPE])
    if hint not in (None, escape):
        raise InputError(WRONG_HINT)
    first, second, difference = entangled_from_hint(field, a, escape)
    r = points.lift(field, a, first.x / first.z)
    return r, points.lift_second(r, second, difference, a), escape


def square_root(field: Fp2, z: Element) -> Element | None:
    """Return a root of z, or None: lines 7 to 10 of Algorithm 3.1, in a field F_p(i)."""
    if field.extension != Extension(1, 0):
        return field.sqrt(z)
    c, d = field.pair(z)
    norm = c**2 + d**2
    s = quarter_power(field, norm)
    if s**2 != norm:
        return None
    real = half(c + s) if c + s != 0 else c  # otherwise the root is imaginary, and α would be 0
    alpha = quarter_power(field, real)
    beta = d / (2 * alpha) if alpha != 0 else d
    return field.element(alpha, beta) if alpha**2 == real else field.element(-beta, -alpha)


def quarter_power(field: Fp2, x: Element) -> Element:
    """Return x^((p + 1) / 4) in F_p, by squarings and cubings as far as they go."""
    rest = (field.p + 1) // 4
    for prime in (2, 3):
        while rest % prime == 0:
            x, rest = x**prime, rest // prime
    return x**rest
