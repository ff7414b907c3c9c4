"""Zanon et al.'s Miller loops of order 2^e and 3^e, on y² = x³ + ax + b.

Their steps drop a factor in Z. What makes that right is an invariant: the Miller function at
R = (X : Y : Z) is ±f·Z. The last step cancels that Z, so the loops end on f_{n,P}(Q) itself.
Each second argument also keeps h = Z²·x_Q − X from one step to the next.
"""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Kind, Pair, R, constant
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import Ratio
from isoproof.fields.fp2 import Element, Fp2
from isoproof.fields.gaussian import GAUSSIAN, gaussian_cube
from isoproof.pairings.jacobian import double_xy
from isoproof.pairings.miller import accumulate
from isoproof.support.sources import ZANON


class Extended(NamedTuple, Generic[R]):
    """Jacobian coordinates with t = Z² and u = aZ⁴."""

    x: R
    y: R
    z: R
    t: R
    u: R


class ZanonLine(NamedTuple, Generic[R]):
    """The tangent m·h + w − l·y, and the new point's vertical t·x_Q − x."""

    m: R
    w: R
    l: R  # noqa: E741 (the paper's name)
    t: R
    x: R


class Parabola(NamedTuple, Generic[R]):
    """With d = w − l·y: the tangent, the chord g·h + two_f·d, and the vertical two_w·h + f."""

    tangent: ZanonLine[R]
    g: R
    f: R
    two_f: R
    two_w: R


@formula(f"{ZANON}, Section 5.1")
def zanon_dbl(v: Extended[R]) -> tuple[Extended[R], ZanonLine[R]]:
    """Return [2]V and its lines."""
    d = double_xy(v.x, v.y, v.u)
    z = (v.y + v.z) ** 2 - d.yy - v.t
    t = z**2
    new = Extended(d.x, d.y, z, t, 2 * d.eight_yyyy * v.u)
    return new, ZanonLine(d.slope, d.two_yy, z * v.t, t, d.x)


def _dbl_value(f: R, h: R, line: ZanonLine[R], tx: R, ly: R) -> Ratio[R]:
    return Ratio(f**2 * (line.m * h + line.w - ly), tx - line.x)


@formula(f"{ZANON}, Section 5.1")
def zanon_dbl_value(f: R, h: R, line: ZanonLine[R], q: Affine[R]) -> Ratio[R]:
    """Return f after a doubling. The denominator is the next h."""
    return _dbl_value(f, h, line, line.t * q.x, line.l * q.y)


@formula(f"{ZANON}, Section 5.2")
def zanon_tpl(v: Extended[R]) -> tuple[Extended[R], Parabola[R]]:
    """Return [3]V and its lines."""
    xx, yy = v.x**2, v.y**2
    yyyy = yy**2
    m = 3 * xx + v.u
    mm = m**2
    f = 6 * ((v.x + yy) ** 2 - xx - yyyy) - mm
    ff, w, s = f**2, 2 * yy, 16 * yyyy
    g = (m + f) ** 2 - mm - ff - s
    two_w, two_f, four_g, rest, h = 2 * w, 2 * f, 4 * g, s - g, 2 * ff
    hh = h**2
    x = (v.x + h) ** 2 - xx - hh - two_w * four_g
    y = 2 * v.y * (four_g * rest - two_f * h)
    z = (v.z + f) ** 2 - v.t - ff
    t = z**2
    tangent = ZanonLine(m, w, ((v.y + v.z) ** 2 - yy - v.t) * v.t, t, x)
    return Extended(x, y, z, t, 4 * hh * v.u), Parabola(tangent, rest, f, two_f, two_w)


@formula(f"{ZANON}, Section 5.2")
def zanon_tpl_value(cube: R, h: R, lines: Parabola[R], q: Affine[R]) -> tuple[Ratio[R], R]:
    """Return f after a tripling, from the cube of the f before it; and the next h."""
    line = lines.tangent
    d = line.w - line.l * q.y
    new_h = line.t * q.x - line.x
    above = (line.m * h + d) * (lines.g * h + lines.two_f * d)
    return Ratio(cube * above, (lines.two_w * h + lines.f) * new_h), new_h


@formula(f"{ZANON}, Appendix B")
def zanon_last_tpl_value(cube: R, h: R, line: ZanonLine[R], y: R, q: Affine[R]) -> Ratio[R]:
    """Return f_{n,P}(Q) from the cube of f at V = (X : y : Z), which has order 3.

    The paper drops the denominator, which is right only if τ(P, P)^(n/3) = 1.
    """
    return Ratio(cube * (line.l * q.y - line.m * h - line.w), 2 * y)


@formula(f"{ZANON}, Section 5.1.1", Kind.FP)
def entangled_products(
    tc: Pair[R], ly: Pair[R], r: R, two_rr: R
) -> tuple[Pair[R], Pair[R], Pair[R]]:
    """Return (2 − t²)·tc, (2t² − 1)·tc and t·ly in F_p(i), for t = (1 + i)r.

    On the Weierstrass model an entangled basis is (c(2 − t²), y) and (c(2t² − 1), t·y).
    """
    u, v = two_rr * tc.c1, two_rr * tc.c0  # t²·tc = −u + v·i
    d0, d1 = tc.c0 + u, tc.c1 - v
    second = Pair(-(u + d0), v - d1)
    return Pair(tc.c0 + d0, tc.c1 + d1), second, Pair(r * (ly.c0 - ly.c1), r * (ly.c0 + ly.c1))


# The products t·x_Q and l·y_Q of a doubling, for every second argument.
Products = Callable[[ZanonLine[Element]], Sequence[tuple[Element, Element]]]


def entangled(gaussian: Fp2, c: Element, y: Element, r: int) -> Products:
    """Return the products for the entangled basis of `entangled_products`."""
    scale, two_rr = gaussian.base(r), gaussian.base(2 * r * r)

    def products(line: ZanonLine[Element]) -> list[tuple[Element, Element]]:
        ly = line.l * y
        pairs = entangled_products(gaussian.pair(line.t * c), gaussian.pair(ly), scale, two_rr)
        first, second, second_y = (gaussian.element(*pair) for pair in pairs)
        return [(first, ly), (second, second_y)]

    return products


def doubling_loop(
    e: int,
    p: Affine[Element],
    qs: Sequence[Affine[Element]],
    a: Element,
    conjugate: bool,
    products: Products | None = None,
) -> list[Ratio[Element]] | None:
    """Return each f_{2^e,P}(Q), or None unless P has order 2^e (Algorithm A.1)."""
    one = constant(1, a)
    v, fs, hs = Extended(*p, one, one, a), [Ratio(one, one)] * len(qs), [q.x - p.x for q in qs]
    for _ in range(e - 1):
        v, line = zanon_dbl(v)
        if products:
            scaled = zip(fs, hs, products(line), strict=True)
            values = [_dbl_value(f.num, h, line, *both) for f, h, both in scaled]
        else:
            values = [
                zanon_dbl_value(f.num, h, line, q) for f, h, q in zip(fs, hs, qs, strict=True)
            ]
        fs = [accumulate(f, 2, new, conjugate) for f, new in zip(fs, values, strict=True)]
        hs = [new.den for new in values]
    if v.y or not v.z:
        return None
    return [Ratio(f.num**2 * h, f.den**2) for f, h in zip(fs, hs, strict=True)]


def cube(field: Fp2, f: Element) -> Element:
    """Return f³."""
    return field.element(*gaussian_cube(field.pair(f))) if field.extension == GAUSSIAN else f**3


def tripling_loop(
    field: Fp2,
    e: int,
    p: Affine[Element],
    qs: Sequence[Affine[Element]],
    a: Element,
    conjugate: bool,
) -> list[Ratio[Element]] | None:
    """Return each f_{3^e,P}(Q), or None unless P has order 3^e (Algorithm A.2)."""
    one = constant(1, a)
    v, fs, hs = Extended(*p, one, one, a), [Ratio(one, one)] * len(qs), [q.x - p.x for q in qs]
    for _ in range(e - 1):
        v, lines = zanon_tpl(v)
        for j, q in enumerate(qs):
            new, hs[j] = zanon_tpl_value(cube(field, fs[j].num), hs[j], lines, q)
            fs[j] = accumulate(fs[j], 3, new, conjugate)
    end, lines = zanon_tpl(v)
    if end.z or not v.z:
        return None
    return [
        accumulate(
            f, 3, zanon_last_tpl_value(cube(field, f.num), h, lines.tangent, v.y, q), conjugate
        )
        for f, h, q in zip(fs, hs, qs, strict=True)
    ]
