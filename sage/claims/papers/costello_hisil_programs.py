"""The formulas and programs of Costello and Hisil's Appendix A, and our functions for them.

The paper's curve is (A24 : C24) = (a − 2 : 4), and K1 = A24 + C24 in the multiples. Below, U and V
are the coordinates of a result.
"""

from collections.abc import Callable
from typing import Any

from isoproof.claims.checks import Printed, Satisfies
from isoproof.claims.claim import Claim, Topic
from isoproof.curves import multiples
from isoproof.curves.xonly import XZ, CurvePM
from isoproof.support.sources import COSTELLO_HISIL

_PAPER = Topic("costello-hisil", COSTELLO_HISIL)

POINT = "X=X1, Z=Z1, U=X3, V=Z3"
_MULTIPLE = f"{POINT}, A24=A-2*C, K1=A+2*C"
CODOMAIN = "U=A3-2*C3, V=4*C3"

CURVE_3 = Printed(
    "isogeny:3",
    """K1 = XK - ZK, R1 = K1^2, K2 = XK + ZK, R2 = K2^2, R3 = R2 + R1, R4 = K1 + K2, R4 = R4^2
    R4 = R4 - R3, R3 = R4 + R2, R4 = R4 + R1, R5 = R1 + R4, R5 = 2*R5, R5 = R5 + R2, U = R5*R3
    R5 = R2 + R3, R5 = 2*R5, R5 = R5 + R1, R5 = R5*R4, V = R5 - U""",
    CODOMAIN,
    "2M + 3S + 14a",
)
POINT_4_FORMULA = Printed(
    "isogeny:4",
    """U = X*(2*XK*ZK*Z - (XK^2 + ZK^2)*X)*(XK*X - ZK*Z)^2
    V = Z*(2*XK*ZK*X - (XK^2 + ZK^2)*Z)*(ZK*X - XK*Z)^2""",
    POINT,
)
_TRIPLE_9M = Printed(
    "xtpl",
    """R1 = X - Z, R2 = R1^2, R3 = X + Z, R4 = R3^2, R5 = R4 + R2, R6 = R2 - R4, R7 = R4*K1
    R8 = R2*A24, R4 = R8 + R7, R2 = R7 - R8, R4 = R4*R6, R5 = R2*R5, R2 = R2*R6, R2 = 2*R2
    R6 = R4 + R5, R5 = R4 - R5, R4 = R6 + R2, R6 = R6 - R2, R4 = R4*R6, R6 = R2*R5, R6 = 2*R6
    R5 = R4 - R6, R4 = R4 + R6, R2 = R4*R3, R1 = R1*R5, U = R2 + R1, V = R2 - R1""",
    _MULTIPLE,
    "9M + 2S + 16a",
)
_TIMES_5 = Printed(
    "xmul:5",
    """R1 = X - Z, R2 = R1^2, R3 = X + Z, R4 = R3^2, R5 = R4 + R2, R1 = R1 + R3, R1 = R1^2
    R3 = R1 - R5, R2 = R2*A24, R4 = K1*R4, R4 = R4 - R2, R5 = R4*R5, R2 = R3^2, R1 = R2*C24
    R2 = R1/4, R2 = R5 - R2, R5 = R4*R3, R3 = R2 + R5, R4 = R2 - R5, R3 = R3*R4, R4 = R2*R3
    R1 = R1*R2, R1 = R1 + R3, R3 = R1*R5, R2 = R4 + R3, R2 = R2^2, U = R2*X, R1 = R4 - R3
    R1 = R1^2, V = R1*Z""",
    _MULTIPLE,
    "11M + 6S + 12a + 2h",
)

# By the name of its claim: what it is, and the text.
_PROGRAMS = {
    "3-iso-curve/formula": (
        "The formula of 3_iso_curve",
        Printed("isogeny:3", "U = (XK + ZK)*(ZK - 3*XK)^3, V = 16*XK*ZK^3", CODOMAIN),
    ),
    "3-iso-curve/program": ("The program of 3_iso_curve", CURVE_3),
    "4-iso-curve/formula": (
        "The formula of 4_iso_curve",
        Printed("isogeny:4", "U = XK^4 - ZK^4, V = ZK^4", CODOMAIN),
    ),
    "4-iso-curve/program": (
        "The program of 4_iso_curve, whose product by 4 the paper counts as an addition,",
        Printed(
            "isogeny:4",
            "K1 = ZK^2, R1 = XK^2, R1 = R1^2, V = K1^2, U = R1 - V, K1 = 4*K1\n"
            "K2 = XK - ZK, K3 = XK + ZK",
            CODOMAIN,
            "4S + 3a + h",
        ),
    ),
    "4-iso-point/formula": ("The formula of 4_iso_point", POINT_4_FORMULA),
    "4-iso-point/program": (
        "The program of 4_iso_point",
        Printed(
            "isogeny:4",
            """R2 = X + Z, R3 = R2*K2, R4 = X - Z, R1 = R4*K3, R2 = R4*R2, R4 = R1 + R3, R4 = R4^2
            R3 = R1 - R3, R3 = R3^2, R2 = K1*R2, R1 = R4 + R2, R2 = R3 - R2
            U = R4*R1, V = R3*R2""",
            f"{POINT}, K1=4*ZK^2, K2=XK-ZK, K3=XK+ZK",
            "6M + 2S + 6a",
        ),
    ),
    "xtpl/formula": (
        "The formula of xTPL",
        Printed(
            "xtpl",
            """U = X*(16*A24*X*Z^3 - C24*(X - 3*Z)*(X + Z)^3)^2
            V = Z*(16*A24*X^3*Z + C24*(3*X - Z)*(X + Z)^3)^2""",
            f"{POINT}, A24=A-2*C",
        ),
    ),
    "xtpl/first-program": ("The first program of xTPL, with R7 = R4·K1,", _TRIPLE_9M),
    "xtpl/second-program": (
        "The second program of xTPL",
        Printed(
            "xtpl",
            """R1 = X - Z, R3 = R1^2, R2 = X + Z, R4 = R2^2, R5 = R2 + R1, R1 = R2 - R1, R2 = R5^2
            R2 = R2 - R4, R2 = R2 - R3, R6 = R4*K1, R4 = R6*R4, R7 = R3*A24, R3 = R3*R7
            R4 = R3 - R4, R3 = R6 - R7, R2 = R3*R2, R3 = R4 + R2, R3 = R3^2, U = R3*R5
            R2 = R4 - R2, R2 = R2^2, V = R2*R1""",
            _MULTIPLE,
            "7M + 5S + 10a",
        ),
    ),
    "times-5": (
        "The program for [5]P, with R2 = R3² as step 13, whose halvings the paper counts as "
        "additions,",
        _TIMES_5,
    ),
    "times-7": (
        "The program for [7]P",
        Printed(
            "xmul:7",
            """R1 = X - Z, R3 = R1^2, R2 = X + Z, R4 = R2^2, R1 = R1 + R2, R1 = R1^2, R1 = R1 - R4
            R2 = R1 - R3, R1 = K1*R4, R4 = R1*R4, R5 = R3*A24, R1 = R1 - R5, R3 = R3*R5
            R3 = R4 - R3, R4 = R2*R1, R1 = R3^2, R5 = R4^2, R4 = R3 + R4, R4 = R4^2, R2 = R2^2
            R2 = R2*R3, R3 = R1 - R5, R1 = R1 + R5, R4 = R1 - R4, R1 = R1*R3, R3 = 2*R3
            R2 = R2*C24, R5 = R2*R5, R5 = R5 + R1, R1 = R3 + R2, R3 = R3*R5, R2 = R1 + R2
            R2 = R2*R1, R1 = 2*R3, R2 = R4*R2, R3 = R1 + R2, R3 = R3^2, U = X*R3, R3 = R1 - R2
            R3 = R3^2, V = Z*R3""",
            _MULTIPLE,
            "14M + 9S + 18a",
        ),
    ),
}


def claims() -> list[Claim]:
    """Return a claim for each formula, program and function, and for those that fail."""
    place = "Appendix A"
    functions: list[tuple[Any, int]] = [(multiples.x_tpl_9m, 3), (multiples.x_mul5, 5)]
    functions.append((multiples.x_mul7, 7))
    return [
        *(text.claim(_PAPER.at(place), name, what) for name, (what, text) in _PROGRAMS.items()),
        _PAPER.at(place).fails(
            "xtpl/first-program",
            "step 7 is R7 = R4·C1, where C1 is not defined. This reads it as C24.",
            _TRIPLE_9M.with_steps(("R7 = R4*K1", "R7 = R4*C24")).check,
        ),
        _PAPER.at(place).fails(
            "times-5",
            "step 13 of the program for [5]P is R2 = R2².",
            _TIMES_5.with_steps(("R2 = R3^2", "R2 = R2^2")).check,
        ),
        *(
            _PAPER.at(place).proved(
                function.__name__,
                f"{function.__name__} computes x([{k}]P).",
                _multiple(function, k),
                function,
            )
            for function, k in functions
        ),
    ]


def _multiple(function: Callable[..., Any], k: int) -> Satisfies:
    def bound(X1: Any, Z1: Any, A24plus: Any, A24minus: Any, C24: Any) -> Any:
        p, e = XZ(X1, Z1), CurvePM(A24plus, A24minus)
        return function(p, e) if k == 3 else function(p, e, C24)

    return Satisfies(bound, f"xmul:{k}")
