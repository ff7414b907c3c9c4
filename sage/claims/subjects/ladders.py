"""The formulas that trade generality for speed: an affine curve, difference or multiple."""

from typing import Any

from isoproof.algebra.formula import formula_of
from isoproof.claims._meeting import Meets
from isoproof.claims.claim import Claim
from isoproof.curves import xonly
from isoproof.curves.xonly import XZ
from isoproof.prover.finding import Verdict


def claims() -> list[Claim]:
    """Return a proof of each against the chord-and-tangent law."""

    def triple(a: Any, X1: Any, Z1: Any) -> Any:
        return xonly.x_tpl_affine(XZ(X1, Z1), a / 2)

    def add(X1: Any, Z1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any) -> Any:
        return xonly.x_add_fixed((X2 + Z2) / (X2 - Z2), XZ(X3, Z3), XZ(X1, Z1))

    def step(X1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any, a24: Any) -> Any:
        return xonly.x_dbl_add_unit(XZ(X2, Z2), XZ(X3, Z3), X1, a24)

    rows = [
        (formula_of(xonly.x_tpl_affine), "x([3]P)", Meets(triple, "xtpl")),
        (formula_of(xonly.x_add_fixed), "x(P + Q)", Meets(add, "xadd")),
        (formula_of(xonly.x_dbl_add_unit), "x([2]P) and x(P + Q)", Meets(step, "ladder", "Z1 = 1")),
    ]
    return [
        Claim(f"curves/{f.name}", f"{f.name} gives {what}.", f.source, Verdict.PROVED, check, (f,))
        for f, what, check in rows
    ]
