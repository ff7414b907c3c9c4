"""Vélu's x-map for an odd kernel, in projective form: what Theorem 1's cost is compared with.

The domain is y² = x³ + Ax² + x. The codomain is in Weierstrass form, and is left there.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from isoproof.algebra.ring import R
from isoproof.curves.xonly import XZ, CurveAC


class VeluTerm(NamedTuple, Generic[R]):
    """A kernel point K, which adds (slope·x + offset) / (C·Zk·(Zk·x − Xk)²) to an image."""

    k: XZ[R]
    slope: R
    offset: R


def velu_term(k: XZ[R], e: CurveAC[R]) -> VeluTerm[R]:
    """Return the term 2f′(t) / (x − t) + 4f(t) / (x − t)² of the kernel point at t."""
    xx, zz = e.c * k.x**2, e.c * k.z**2
    derivative = 2 * (xx + e.a * (k.x * k.z)) + xx + zz
    return VeluTerm(k, 2 * (derivative * k.z), 2 * (k.x * (zz - xx)))


def velu_point(p: XZ[R], terms: Sequence[VeluTerm[R]], e: CurveAC[R]) -> XZ[R]:
    """Return x plus the terms at x."""
    (top, bottom), *rest = (
        (slope * p.x + offset * p.z, k.z * (p.x * k.z - p.z * k.x) ** 2)
        for k, slope, offset in terms
    )
    for numerator, denominator in rest:
        top, bottom = top * denominator + numerator * bottom, bottom * denominator
    bottom = bottom * e.c
    return XZ(p.x * bottom + p.z**2 * top, p.z * bottom)
