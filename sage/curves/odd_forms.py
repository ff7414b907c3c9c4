"""Other ways to an odd isogeny and its codomain, after Costello and Hisil.

All give the isogeny of `isogenies.odd_isogeny_point` and `odd_isogeny_curve`. A kernel is the
x-coordinates xᵢ = x([i]K) for i = 1, …, d, where K has order exactly 2d + 1; nothing checks that
order.
"""

import itertools
from collections.abc import Sequence

from isoproof.algebra.formula import UpToScale, formula
from isoproof.algebra.ring import R, constant
from isoproof.curves import isogenies
from isoproof.curves.ladders import ladder
from isoproof.curves.xonly import XZ, CurveA24, CurveAC, CurvePM, x_add, x_dbl
from isoproof.support.sources import COSTELLO_HISIL


def affine_image(x: R, y: R, kernel: Sequence[R]) -> tuple[R, R]:
    """Return (φ(x), y·φ′(x)) for a point outside the kernel (Theorem 1).

    The image of a point of By² = x³ + Ax² + x lies on the codomain with B′ = B·Πxᵢ².
    """
    ratio, slope = constant(1, x), constant(0, x)  # Π(x·xᵢ − 1) / (x − xᵢ), and its derivative
    for t in kernel:
        inverse = 1 / (x - t)
        factor = (x * t - 1) * inverse
        ratio, slope = ratio * factor, slope * factor + ratio * (t - factor) * inverse
    return x * ratio**2, y * ratio * (ratio + 2 * x * slope)


def curve_from_kernel(e: CurveAC[R], kernel: Sequence[XZ[R]]) -> CurveAC[R]:
    """Return the codomain A′ = (A + 6σ)π², where σ = Σ(1/xᵢ − xᵢ) and π = Πxᵢ (Equation 5)."""
    (x, z), *rest = kernel
    sigma, both = (z - x) * (z + x), x * z  # σ = sigma / both
    for k in rest:
        own = k.x * k.z
        sigma = sigma * own + (k.z - k.x) * (k.z + k.x) * both
        x, z, both = x * k.x, z * k.z, both * own
    return CurveAC((e.a * both + 6 * (e.c * sigma)) * x, e.c * z**2 * z)


@formula(f"{COSTELLO_HISIL}, Equation 10")
def curve_from_alpha(alpha: XZ[R]) -> UpToScale[CurveAC[R]]:
    """Return the curve with a point of order 2 at α ≠ 0: A = −(α + 1/α)."""
    s, t = (alpha.x + alpha.z) ** 2, (alpha.x - alpha.z) ** 2
    return CurveAC(2 * (s + t), t - s)


@formula(f"{COSTELLO_HISIL}, Section 4 (a_from_alpha)")
def a24_from_alpha(alpha: XZ[R]) -> UpToScale[CurveA24[R]]:
    """Return the curve with a point of order 2 at α ≠ 0, in the form for doubling."""
    s, t = (alpha.x + alpha.z) ** 2, (alpha.x - alpha.z) ** 2
    return CurveA24(t, t - s)


@formula(f"{COSTELLO_HISIL}, Remark 5")
def curve_from_points(p: XZ[R], q: XZ[R], diff: XZ[R]) -> UpToScale[CurvePM[R]]:
    """Return the curve with these x(P), x(Q) and x(P − Q), none of them 0 or ∞ (Equation 11)."""
    xx, zz = q.x * diff.x, q.z * diff.z
    total = xx + zz
    mixed = (q.x + q.z) * (diff.x + diff.z) - total
    square, scale = (p.x * mixed - p.z * total) ** 2, 4 * (xx * zz)
    return CurvePM(square - scale * (p.x - p.z) ** 2, square - scale * (p.x + p.z) ** 2)


def simultaneous_images(
    degree: int, generator: XZ[R], e: CurveA24[R], points: Sequence[XZ[R]]
) -> list[XZ[R]]:
    """Return the images of some points, from one list of the kernel (Algorithm 4)."""
    kernel = [isogenies.sum_diff(k) for k in isogenies.odd_kernel(degree, generator, e)]
    return [isogenies.odd_isogeny_point(p, kernel) for p in points]


def low_storage_images(
    degree: int, generator: XZ[R], e: CurveA24[R], points: Sequence[XZ[R]]
) -> list[XZ[R]]:
    """Return what `simultaneous_images` does, holding three kernel points at a time (Remark 6)."""
    given = [isogenies.sum_diff(p) for p in points]
    k = isogenies.sum_diff(generator)
    products = [isogenies.criss_cross(k, p) for p in given]
    previous = current = generator
    for i in range(1, degree // 2):
        following = x_add(current, generator, previous) if i > 1 else x_dbl(generator, e)
        previous, current, k = current, following, isogenies.sum_diff(following)
        products = [isogenies.odd_image_step(r, k, p) for r, p in zip(products, given, strict=True)]
    return [isogenies.odd_image_finish(p, r) for p, r in zip(points, products, strict=True)]


def chain_by_two_torsion(
    generator: XZ[R], degree: int, exponent: int, alpha: XZ[R], points: Sequence[XZ[R]] = ()
) -> tuple[XZ[R], list[XZ[R]]]:
    """Return the images of α and of `points` under an isogeny of degree^exponent (Algorithm 5).

    A point of order 2 at α ≠ 0 stands for each curve, so that no codomain formula is needed.
    """
    images = list(points)
    for remaining in reversed(range(exponent)):
        e = a24_from_alpha(alpha)
        leaf = ladder(degree**remaining, generator, e)
        generator, alpha, *images = simultaneous_images(
            degree, leaf, e, [generator, alpha, *images]
        )
    return alpha, images


def kernel_polynomial(kernel: Sequence[XZ[R]]) -> list[R]:
    """Return the coefficients of Π(Zᵢ·x − Xᵢ), the constant one first."""
    first, *rest = kernel
    h = [-first.x, first.z]
    for k in rest:
        middle = [low * k.z - high * k.x for low, high in itertools.pairwise(h)]
        h = [-(h[0] * k.x), *middle, h[-1] * k.z]
    return h


def kohel_point(p: XZ[R], h: Sequence[R]) -> XZ[R]:
    """Return the image x·(xᵈ·h(1/x) / h(x))², from any multiple h of the kernel polynomial.

    The kernel's points need not be rational: it is enough that h is.
    """
    reverse, direct, power = h[0] * p.x + h[1] * p.z, h[-1] * p.x + h[-2] * p.z, p.z
    for i in range(2, len(h)):
        power = power * p.z
        reverse, direct = reverse * p.x + h[i] * power, direct * p.x + h[-1 - i] * power
    return isogenies.odd_image_finish(p, XZ(reverse, direct))


def kohel_curve(e: CurveAC[R], h: Sequence[R]) -> CurveAC[R]:
    """Return the codomain of `kohel_point`, from the two lowest and two highest coefficients."""
    sigma = h[-2] * h[0] - h[1] * h[-1]  # σ·h₀·h_d
    return CurveAC((e.a * (h[0] * h[-1]) + 6 * (e.c * sigma)) * h[0], e.c * h[-1] ** 2 * h[-1])
