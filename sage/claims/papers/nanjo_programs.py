"""The formulas and programs that Nanjo et al. print: Section 2.4 and Appendices A and B.

Their Equations 6, 8 and 10 are Costello and Hisil's formulas, and have those claims.
"""

from dataclasses import replace

from isoproof.claims.checks import Printed
from isoproof.claims.claim import Claim, Topic
from isoproof.claims.papers.costello_hisil_programs import CURVE_3, POINT, POINT_4_FORMULA
from isoproof.costs.tables._nanjo_published import TABLE_2
from isoproof.support.sources import NANJO

_PAPER = Topic("nanjo", NANJO)

_DOUBLE = Printed(
    "xdbl",
    "U = C24*(X + Z)^2*(X - Z)^2, V = 4*X*Z*(C24*(X + Z)^2 + 4*A24*X*Z)",
    f"{POINT}, A24=A-2*C",
)
_SUM = Printed(
    "xadd",
    """X5 = Z1*((X3 - Z3)*(X2 + Z2) + (X3 + Z3)*(X2 - Z2))^2
    Z5 = X1*((X3 - Z3)*(X2 + Z2) - (X3 + Z3)*(X2 - Z2))^2""",
)
_POINT_3 = Printed("isogeny:3", "U = X*(XK*X - ZK*Z)^2, V = Z*(ZK*X - XK*Z)^2", POINT)
_CURVE_3_STAR = replace(
    CURVE_3.with_steps(("R5 = R5*R4, V = R5 - U", "V = R5*R4")),
    bind="U=A3-2*C3, V=A3+2*C3",
    cost="2M + 3S + 13a",
)

_NORMAL_START = "t1 = a0 - a1, t2 = b0 - b1, t1 = t1*t2, t2 = a0*b0, t3 = a1*b1"
# Appendix B: each field's product and square.
_FIELDS = {
    "OEF_x2+1": (
        "t1 = a0*b0, t2 = a1*b1, t3 = a0 + a1, t4 = b0 + b1, u0 = t1 - t2, u1 = t3*t4, "
        "u1 = u1 - t1, u1 = u1 - t2",
        "t1 = a0 + a1, t2 = a0 - a1, v1 = a0*a1, v1 = v1 + v1, v0 = t1*t2",
    ),
    "OEF_x2-5": (
        "t1 = a0 + a1, t2 = b0 + b1, t1 = t1*t2, t2 = a0*b0, t3 = a1*b1, t2 = t2 + t3, "
        "u1 = t1 - t2, t3 = 4*t3, u0 = t2 + t3",
        "t1 = a0 + a1, t2 = 4*a1, t2 = t2 + a1, t2 = a0 + t2, t1 = t1*t2, t2 = a0*a1, "
        "v1 = t2 + t2, t3 = 4*v1, t3 = t3 - v1, v0 = t1 - t3",
    ),
    "AOPF_x2+x+1": (
        f"{_NORMAL_START}, u0 = t1 - t2, u1 = t1 - t3",
        "t1 = a0 + a0, t1 = a1 - t1, t2 = a1 + a1, t2 = a0 - t2, v0 = t1*a1, v1 = t2*a0",
    ),
    "EFN_x2-x+1": (
        f"{_NORMAL_START}, u0 = t2 - t1, u1 = t3 - t1",
        "t1 = a0 + a0, t1 = t1 - a1, t2 = a1 + a1, t2 = t2 - a0, v0 = t1*a1, v1 = t2*a0",
    ),
    "EFN_x2-x-1": (
        f"{_NORMAL_START}, u0 = t1 + t2, u1 = t1 + t3",
        "t1 = a0 - a1, t1 = t1^2, t2 = a0^2, t3 = a1^2, v0 = t1 + t2, v1 = t1 + t3",
    ),
}


def claims() -> list[Claim]:
    """Return a claim for each formula and program, and for those that fail."""
    at = _PAPER.at
    unsquared = POINT_4_FORMULA.with_steps(("(ZK*X - XK*Z)^2", "(ZK*X - XK*Z)"))
    signs = CURVE_3.with_steps(("K2 = XK + ZK", "K2 = XK - ZK"), ("R4 = K1 + K2", "R4 = K1 - K2"))
    return [
        _DOUBLE.claim(_PAPER.at("Equation 5"), "equation-5", "xDBL, with its last bracket closed,"),
        _SUM.claim(_PAPER.at("Equation 7"), "equation-7", "xADD"),
        at("Section 2.4 and Table 1").fails(
            "xdbladd",
            "the second result of xDBLADD is x(Q − P), not x(Q + P).",
            Printed("xadd", "X5 = X1, Z5 = Z1").check,
            correction="equation-7",
        ),
        _POINT_3.claim(_PAPER.at("Equation 9"), "equation-9", "The formula of 3_iso_point"),
        POINT_4_FORMULA.claim(
            _PAPER.at("Equation 11"), "equation-11", "4_iso_point, with its last factor squared,"
        ),
        at("Equation 11").fails("equation-11", "the last factor is not squared.", unsquared.check),
        CURVE_3.claim(
            _PAPER.at("Equation 18"),
            "equation-18",
            "3_iso_curve, with K2 = X3 + Z3 and R4 = K1 + K2,",
        ),
        at("Equation 18").fails("equation-18", "K2 = X3 − Z3 and R4 = K1 − K2.", signs.check),
        _CURVE_3_STAR.claim(
            _PAPER.at("Appendix A"),
            "3-iso-curve-star",
            "3_iso_curve*, which gives (A24 : A24 + C24),",
        ),
        *_appendix_b(),
    ]


def _appendix_b() -> list[Claim]:
    programs = {
        f"appendix-b/{field}/{operation}": Printed(f"fp2-{operation}:{field}", text, cost=cost)
        for field, texts in _FIELDS.items()
        for operation, text, cost in zip(("mul", "sqr"), texts, TABLE_2[field], strict=True)
    }
    dear, repeated = "appendix-b/OEF_x2-5/sqr", "appendix-b/EFN_x2-x-1/sqr"
    failing = [
        _PAPER.at("Appendix B and Table 2").fails(
            dear,
            "this square for x² − 5 has the 4 additions of Table 2. (Ours has, by a halving.)",
            programs[dear].check,
        ),
        _PAPER.at("Appendix B and Table 2").fails(
            repeated,
            "the square for x² − x − 1, whose last step is repeated, has 3 additions.",
            programs[repeated].with_steps(("v1 = t1 + t3", "v1 = t1 + t3, v1 = t1 + t3")).check,
        ),
    ]
    programs[dear] = replace(programs[dear], cost="2m + 6a_p + 2h_p")
    return [
        p.claim(_PAPER.at("Appendix B"), n, "The program") for n, p in programs.items()
    ] + failing
