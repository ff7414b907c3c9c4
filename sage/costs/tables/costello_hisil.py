"""The operation counts behind Costello and Hisil's algorithms and tables."""

from collections.abc import Iterator
from typing import Any

from isoproof.algebra.formula import formula_of
from isoproof.costs import odd_isogenies as odd
from isoproof.costs.algorithms import ladder_cost
from isoproof.costs.table import CostTable, Row, Settings, formula_table
from isoproof.costs.units import expand, parse_weights, weigh
from isoproof.curves import isogenies, multiples, odd_forms, xonly
from isoproof.support.sources import COSTELLO_HISIL

# The paper's Remark 6 measures M ≈ 20a; S = 0.8M is the usual figure.
USUAL_WEIGHTS = parse_weights("M=1, S=0.8, a=0.05, h=0.05")

_FORMULAS = (
    ("xTPL", xonly.x_tpl, "7M + 5S + 10a"),
    ("xTPL, with 9M", multiples.x_tpl_9m, "9M + 2S + 16a"),
    ("3_iso_point", isogenies.isogeny3_point, "4M + 2S + 4a"),
    ("3_iso_curve", isogenies.isogeny3_curve, "2M + 3S + 14a"),
    ("4_iso_point", isogenies.isogeny4_point, "6M + 2S + 6a"),
    ("4_iso_curve", isogenies.isogeny4_curve, "4S + 4a"),
    ("×5", multiples.x_mul5, "11M + 6S + 14a"),
    ("×7", multiples.x_mul7, "14M + 9S + 18a"),
    ("CrissCross", isogenies.criss_cross, "2M + 2a"),
    ("Equation 10", odd_forms.curve_from_alpha, "2S + 5a"),
    ("a_from_alpha", odd_forms.a24_from_alpha, "2S + 3a"),
    ("Equation 11", odd_forms.curve_from_points, "8M + 5S + 11a"),
)


def tables() -> list[CostTable]:
    """Return the tables. The paper's Tables 1 and 2 are timings; these are their counts."""
    return [
        CostTable(
            "costello-hisil/table-1",
            "Algorithm 4: an isogeny of degree ℓ = 2d + 1 at n points",
            f"{COSTELLO_HISIL}, Algorithm 4 and Table 1",
            _simultaneous,
            (
                "The published cost holds for d ≥ 2 only, and leaves out the 2d additions of line "
                "2. The low-storage form of Remark 6 costs the same.",
            ),
        ),
        CostTable(
            "costello-hisil/table-2",
            "x([ℓ]P) by the ladder and by dedicated formulas",
            f"{COSTELLO_HISIL}, Table 2",
            _multiples,
            ("The ladder takes one step for each bit of ℓ, on a projective curve.",),
        ),
        formula_table(
            "costello-hisil/table-3",
            "Straight-line formulas",
            f"{COSTELLO_HISIL}, Table 3, Section 4 and Appendix A",
            _FORMULAS,
            (
                "Table 3 charges each xTPL one more addition, for the K1 that Appendix A caches. "
                "Our curves are (A + 2C : 4C) and (A + 2C : A − 2C), which saves a difference in "
                "both codomains. The paper counts a product by 4 as one addition, and a division "
                "by 4 as two. It has no program for Equation 11; the one counted is ours.",
            ),
        ),
        CostTable(
            "costello-hisil/velu",
            "An image by Theorem 1, by its kernel-polynomial form and by Vélu's sum",
            f"{COSTELLO_HISIL}, Section 3 and Algorithm 3",
            _images,
            (
                "All are projective, in the kernel's points and the curve too, and start from the "
                "output of Algorithm 2. Vélu's image lies on a Weierstrass curve, and the way back "
                "to Montgomery form is not counted. The programs other than Theorem 1's are ours.",
            ),
        ),
        CostTable(
            "costello-hisil/codomain",
            "Four ways to the codomain of an isogeny of degree ℓ = 2d + 1",
            f"{COSTELLO_HISIL}, Equations 5, 10 and 11, and Remark 5",
            _codomains,
            (
                "The three points must be at hand already. The Edwards form is Meyer and Reith's. "
                "Ranks are by the weights given, or else by M = 1, S = 0.8 and a = h = 0.05.",
            ),
        ),
    ]


def _simultaneous(_: Settings) -> Iterator[Row]:
    for d in range(1, 8):
        for n in (1, 2, 5, 8):
            stated = odd.stated_images_cost(d, n) if d > 1 else None
            yield Row({"ℓ": 2 * d + 1, "n": n}, odd.images_cost(d, n), stated)


def _multiples(_: Settings) -> Iterator[Row]:
    dedicated: dict[int, Any] = {2: xonly.x_dbl, 3: xonly.x_tpl}
    dedicated |= {5: multiples.x_mul5, 7: multiples.x_mul7}
    for k in (2, *range(3, 18, 2)):
        if k > 2:
            yield Row({"ℓ": k, "method": "ladder"}, ladder_cost(k))
        if k in dedicated:
            item = formula_of(dedicated[k])
            yield Row({"ℓ": k, "method": item.name}, item.program.cost)


def _images(_: Settings) -> Iterator[Row]:
    for degree in (3, 5, 7, 19, 587):
        for form, (once, each) in odd.image_forms(degree // 2).items():
            stated = odd.stated_image_cost(degree // 2) if form == "Theorem 1" else None
            yield Row({"ℓ": degree, "form": form, "part": "set-up"}, once)
            yield Row({"ℓ": degree, "form": form, "part": "each image"}, each, stated)


def _codomains(settings: Settings) -> Iterator[Row]:
    field = settings.field if settings.weights else None
    for d in (1, 2, 3, 4, 5, 9, 50):
        costs = odd.codomain_forms(d)
        totals = {
            form: weigh(expand(cost, field) if field else cost, settings.weights or USUAL_WEIGHTS)
            for form, cost in costs.items()
        }
        for form, cost in costs.items():
            rank = 1 + sum(total < totals[form] for total in totals.values())
            yield Row({"ℓ": 2 * d + 1, "form": form}, cost, extra={"rank": rank})
