"""Isogenies whose kernel contains (0, 0), on which those of `isogenies` are silently wrong."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from isoproof.algebra.formula import UpToScale, formula
from isoproof.algebra.ring import R
from isoproof.curves import xonly
from isoproof.curves.chain import Walker4, isogeny_chain
from isoproof.curves.xonly import XZ, CurveA24, CurveAC
from isoproof.support.errors import InputError
from isoproof.support.sources import RENES


class OriginKernel2(NamedTuple, Generic[R]):
    """What the isogeny with kernel (0, 0) keeps of another point α = (X : Z) of order 2."""

    x: R
    z: R
    gap: R  # X² − Z²


@formula(RENES)
def origin2_curve(alpha: XZ[R]) -> tuple[UpToScale[CurveA24[R]], OriginKernel2[R]]:
    """Return the codomain A′ = 2(α² + 1) / (α² − 1) of the kernel (0, 0), with no square root."""
    xx = alpha.x**2
    gap = xx - alpha.z**2
    return CurveA24(xx, gap), OriginKernel2(alpha.x, alpha.z, gap)


@formula(RENES)
def origin2_point(p: XZ[R], k: OriginKernel2[R]) -> UpToScale[XZ[R]]:
    """Return the image (x − α)(αx − 1) / ((α² − 1)x) under the isogeny with kernel (0, 0)."""
    return XZ((p.x * k.z - p.z * k.x) * (p.x * k.x - p.z * k.z), k.gap * (p.x * p.z))


@formula(RENES)
def origin4_curve(e: CurveA24[R]) -> UpToScale[CurveA24[R]]:
    """Return the codomain A′ = −2(A + 6) / (A − 2) of the kernel with a generator at x = 1."""
    return CurveA24(e.c24, e.c24 - e.a24)


@formula(RENES)
def origin4_point(p: XZ[R], e: CurveA24[R]) -> UpToScale[XZ[R]]:
    """Return the image (x + 1)²(x² + Ax + 1) / ((A − 2)x(x − 1)²), for a generator at x = 1."""
    s, t = (p.x + p.z) ** 2, (p.x - p.z) ** 2
    four_xz = s - t
    scaled = e.a24 * four_xz
    return XZ(s * (e.c24 * t + scaled), t * (scaled - e.c24 * four_xz))


def two_power_isogeny(
    e: CurveAC[R], generator: XZ[R], exponent: int, points: Sequence[XZ[R]] = ()
) -> tuple[CurveAC[R], list[XZ[R]]]:
    """Return what `isogeny_chain` does for degree 2^exponent, for a generator above (0, 0) too.

    It branches on the kernel. The kernel (0, 0) itself needs more data: see `origin2_curve`.
    """
    if exponent == 1 and not generator.x:
        raise InputError("the kernel (0, 0) needs another point of order 2: use origin2_curve")
    if exponent >= 2:
        leaf = Walker4(e).double(generator, exponent - 2)
        if leaf.x == -leaf.z:  # x ↦ −x and A ↦ −A move the generator to x = 1
            e = CurveAC(-e.a, e.c)
            generator, *points = (XZ(-p.x, p.z) for p in (generator, *points))
        if leaf.x in (leaf.z, -leaf.z):
            # The dual's kernel contains (0, 0) of the codomain, so that no later kernel does.
            first = xonly.a24_from_ac(e)
            generator, *points = (origin4_point(p, first) for p in (generator, *points))
            e, exponent = xonly.ac_from_a24(origin4_curve(first)), exponent - 2
    return isogeny_chain(e, generator, 2, exponent, points)
