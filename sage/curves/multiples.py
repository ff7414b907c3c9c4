"""Dedicated formulas for small odd multiples of a point, which are faster than the ladder."""

from isoproof.algebra.formula import UpToScale, formula
from isoproof.algebra.ring import R
from isoproof.curves.xonly import XZ, CurvePM
from isoproof.support.sources import COSTELLO_HISIL


@formula(f"{COSTELLO_HISIL}, Appendix A")
def x_tpl_9m(p: XZ[R], e: CurvePM[R]) -> UpToScale[XZ[R]]:
    """Return x([3]P), with two products in place of three of the squares of `x_tpl`."""
    plus, minus = p.x + p.z, p.x - p.z
    s, t = plus**2, minus**2
    scaled_s, scaled_t, gap = e.plus * s, e.minus * t, t - s
    slope = scaled_s - scaled_t
    u, v, w = (scaled_s + scaled_t) * gap, slope * (s + t), 2 * (slope * gap)
    total = u + v
    even, odd = (total + w) * (total - w), 2 * (w * (u - v))
    first, second = (even + odd) * plus, (even - odd) * minus
    return XZ(first + second, first - second)


@formula(f"{COSTELLO_HISIL}, Appendix A")
def x_mul5(p: XZ[R], e: CurvePM[R], c24: R) -> UpToScale[XZ[R]]:
    """Return x([5]P), given also c24 = e.plus − e.minus."""
    plus, minus = p.x + p.z, p.x - p.z
    s, t = plus**2, minus**2
    total = s + t
    cross = (plus + minus) ** 2 - total  # 2(X² − Z²)
    slope, scaled = e.plus * s - e.minus * t, cross**2 * c24
    u, v = slope * total - scaled / 4, slope * cross
    third = (u + v) * (u - v)  # vanishes at the points of order 3
    return _odd_multiple(p, u * third, (scaled * u + third) * v)


@formula(f"{COSTELLO_HISIL}, Appendix A")
def x_mul7(p: XZ[R], e: CurvePM[R], c24: R) -> UpToScale[XZ[R]]:
    """Return x([7]P), given also c24 = e.plus − e.minus."""
    plus, minus = p.x + p.z, p.x - p.z
    s, t = plus**2, minus**2
    cross = (plus + minus) ** 2 - s - t  # 2(X² − Z²)
    scaled_s, scaled_t = e.plus * s, e.minus * t
    u, v = scaled_s * s - scaled_t * t, cross * (scaled_s - scaled_t)
    uu, vv = u**2, v**2
    total, third = uu + vv, uu - vv
    twice, scaled = 2 * third, cross**2 * u * c24
    shifted = twice + scaled
    even = 2 * (twice * (scaled * vv + total * third))
    return _odd_multiple(p, even, (total - (u + v) ** 2) * ((shifted + scaled) * shifted))


def _odd_multiple(p: XZ[R], even: R, odd: R) -> XZ[R]:
    """Return the multiple from the parts of its division polynomial under x ↦ 1 / x."""
    return XZ(p.x * (even + odd) ** 2, p.z * (even - odd) ** 2)
