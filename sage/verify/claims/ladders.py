"""The formulas that trade generality for speed: an affine curve, difference or multiple."""

from collections.abc import Callable
from typing import Any

from isoproof.algebra.formula import formula_of
from isoproof.curves import xonly
from isoproof.curves.xonly import XZ
from isoproof.oracles.group_law import Montgomery
from isoproof.verify.claim import Claim, Finding, Verdict
from isoproof.verify.identities import identity


def claims() -> list[Claim]:
    """Return a proof of each against the chord-and-tangent law."""

    def claim(function: Callable[..., Any], gives: str, check: Callable[[], Finding]) -> Claim:
        formula = formula_of(function)
        name, statement = f"curves/{formula.name}", f"{formula.name} gives {gives}."
        return Claim(name, statement, formula.source, Verdict.PROVED, check, (formula,))

    return [
        claim(xonly.x_tpl_affine, "x([3]P)", lambda: identity(_tripling)),
        claim(xonly.x_add_fixed, "x(P + Q)", lambda: _on_two_points(_fixed_sum)),
        claim(xonly.x_dbl_add_unit, "x([2]P) and x(P + Q)", lambda: _on_two_points(_ladder_step)),
    ]


def _through(a: Any, x: Any) -> tuple[Any, Any]:
    """Return the curve or twist that has the point (x, 1), and that point."""
    return Montgomery(a, x * (x * (x + a) + 1)), (x, x**0)


def _tripling(a: Any, x: Any, z: Any) -> tuple[Any, Any]:
    curve, p = _through(a, x)
    got = xonly.x_tpl_affine(XZ(x * z, z), a / 2)
    return got.x / got.z, curve.mul(3, p)[0]


def _on_two_points(sides: Callable[..., tuple[Any, Any]]) -> Finding:
    """Check `sides(curve, P, Q, z1, z2)` for generic points and generic scalings."""

    def generic(a: Any, x1: Any, x2: Any, y2: Any, z1: Any, z2: Any) -> tuple[Any, Any]:
        curve, p = _through(a, x1)
        return sides(curve, p, (x2, y2), z1, z2)

    def on_curve(a: Any, x1: Any, x2: Any, y2: Any) -> Any:
        return x1 * (x1 * (x1 + a) + 1) * y2**2 - x2 * (x2 * (x2 + a) + 1)

    return identity(generic, {"y2": on_curve})


def _fixed_sum(curve: Any, p: Any, q: Any, z1: Any, z2: Any) -> tuple[Any, Any]:
    ratio, difference = (p[0] + 1) / (p[0] - 1), curve.sub(p, q)[0]
    got = xonly.x_add_fixed(ratio, XZ(q[0] * z1, z1), XZ(difference * z2, z2))
    return got.x / got.z, curve.add(p, q)[0]


def _ladder_step(curve: Any, p: Any, q: Any, z1: Any, z2: Any) -> tuple[Any, Any]:
    pairs = XZ(p[0] * z1, z1), XZ(q[0] * z2, z2)
    got = xonly.x_dbl_add_unit(*pairs, curve.sub(p, q)[0], (curve.a + 2) / 4)
    return [r.x / r.z for r in got], [curve.add(p, p)[0], curve.add(p, q)[0]]
