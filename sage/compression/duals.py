"""Duals of the isogenies of degree 2, 3 and 4, and of their chains (Naehrig and Renes).

Each dual lands on the very model that its step left, so that the two compose to multiplication by
the degree. Below, t = Xk / Zk is the x-coordinate of the step's kernel.
"""

from typing import Any, Generic, NamedTuple

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import R, sum_of_products
from isoproof.curves.chain import ChainStep, isogeny_chain
from isoproof.curves.isogenies import SumDiff, isogeny3_point, sum_diff
from isoproof.curves.strategy import Strategy
from isoproof.curves.xonly import XZ, CurveAC
from isoproof.support.sources import NAEHRIG_RENES


class Dual4(NamedTuple, Generic[R]):
    """What the dual of a 4-isogeny needs of its kernel: Xk², Zk² and −2·Xk·Zk·(Xk² + Zk²)."""

    xx: R
    zz: R
    scale: R


@formula(NAEHRIG_RENES)
def dual2_point(p: XZ[R], k: XZ[R]) -> XZ[R]:
    """Return (x + 1)² / 4tx, the image under the dual of the 2-isogeny with the kernel k."""
    s = (p.x + p.z) ** 2
    return XZ(k.z * s, k.x * (s - (p.x - p.z) ** 2))


@formula(NAEHRIG_RENES)
def dual3_kernel(k: XZ[R]) -> SumDiff[R]:
    """Return −1 / 3t. The 3-isogeny with that kernel is the dual of the one with the kernel k."""
    thrice = 3 * k.x
    return SumDiff(k.z - thrice, k.z + thrice)


@formula(NAEHRIG_RENES)
def dual4_kernel(k: XZ[R]) -> Dual4[R]:
    """Return what `dual4_point` needs for the dual of the 4-isogeny with the kernel k."""
    xx, zz = k.x**2, k.z**2
    total = xx + zz
    return Dual4(xx, zz, (total - (k.x + k.z) ** 2) * total)


@formula(NAEHRIG_RENES)
def dual4_point(p: XZ[R], k: Dual4[R]) -> XZ[R]:
    """Return −((x − 1)² − 4t²x)² / (8t(t² + 1)·x(x − 1)²), the image under a 4-isogeny's dual."""
    d = (p.x - p.z) ** 2
    four_xz = (p.x + p.z) ** 2 - d
    return XZ(sum_of_products((1, k.zz, d), (-1, k.xx, four_xz)) ** 2, k.scale * (four_xz * d))


class DualChain:
    """An isogeny of degree 2^e or 3^e, which remembers its steps so as to undo them.

    A 3-chain given `outside`, a point of order 3 outside its kernel, uses that point's images as
    the duals' kernels. The x-coordinates are those of `dual3_kernel`, but SIKE's ciphertexts depend
    on these very representatives.
    """

    def __init__(
        self,
        e: CurveAC[Any],
        generator: XZ[Any],
        prime: int,
        exponent: int,
        outside: XZ[Any] | None = None,
        strategy: Strategy | None = None,
    ) -> None:
        self._steps: list[tuple[Any, Any]] = []
        carried = [] if outside is None else [outside]
        codomain, _ = isogeny_chain(e, generator, prime, exponent, carried, strategy, self._record)
        self.codomain = codomain.a / codomain.c

    def _record(self, step: ChainStep) -> None:
        if step.degree == 2:
            self._steps.append((dual2_point, step.generator))
        elif step.degree == 4:
            self._steps.append((dual4_point, dual4_kernel(step.generator)))
        else:
            dual = sum_diff(step.images[0]) if step.images else dual3_kernel(step.generator)
            self._steps.append((isogeny3_point, dual))

    def pull_back(self, p: XZ[Any]) -> XZ[Any]:
        """Return the image of a point of the codomain under the dual isogeny."""
        for image, kernel in reversed(self._steps):
            p = image(p, kernel)
        return p
