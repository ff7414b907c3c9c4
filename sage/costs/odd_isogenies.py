"""The costs of the parts of an odd isogeny of degree 2d + 1, in each of its forms."""

from collections.abc import Callable
from typing import Any

from isoproof.algebra.counting import Cost
from isoproof.algebra.formula import formula_of
from isoproof.costs.algorithms import count
from isoproof.curves import isogenies, odd_forms, velu
from isoproof.curves.isogenies import SumDiff
from isoproof.curves.xonly import XZ, CurveA24, CurveAC, CurvePM

Fresh = Callable[[], Any]


def _points(v: Fresh, n: int) -> list[XZ[Any]]:
    return [XZ(v(), v()) for _ in range(n)]


def _kernel(v: Fresh, d: int) -> list[SumDiff[Any]]:
    return [SumDiff(v(), v()) for _ in range(d)]


def kernel_cost(d: int) -> Cost:
    """Return the cost of Algorithm 2."""
    return count(lambda v: isogenies.odd_kernel(2 * d + 1, XZ(v(), v()), CurveA24(v(), v())))


def image_cost(d: int) -> Cost:
    """Return the cost of Algorithm 3."""
    return count(lambda v: isogenies.odd_isogeny_point(XZ(v(), v()), _kernel(v, d)))


def images_cost(d: int, n: int, form: Callable[..., Any] = odd_forms.simultaneous_images) -> Cost:
    """Return the cost of Algorithm 4 for n points, or of another form with its signature."""
    return count(lambda v: form(2 * d + 1, XZ(v(), v()), CurveA24(v(), v()), _points(v, n)))


def image_forms(d: int) -> dict[str, tuple[Cost, Cost]]:
    """Return the costs, once the kernel's points are known, of a set-up and of each image."""

    def velu_image(v: Fresh) -> None:
        terms = [velu.VeluTerm(k, v(), v()) for k in _points(v, d)]
        velu.velu_point(XZ(v(), v()), terms, CurveAC(v(), v()))

    return {
        "Theorem 1": (d * formula_of(isogenies.sum_diff).program.cost, image_cost(d)),
        "kernel polynomial": (
            count(lambda v: odd_forms.kernel_polynomial(_points(v, d))),
            count(lambda v: odd_forms.kohel_point(XZ(v(), v()), [v() for _ in range(d + 1)])),
        ),
        "Vélu": (
            count(lambda v: [velu.velu_term(k, CurveAC(v(), v())) for k in _points(v, d)]),
            count(velu_image),
        ),
    }


def codomain_forms(d: int) -> dict[str, Cost]:
    """Return the cost of each way to the codomain, once the kernel is known."""
    return {
        "Equation 5": count(
            lambda v: odd_forms.curve_from_kernel(CurveAC(v(), v()), _points(v, d))
        ),
        "2-torsion": image_cost(d) + formula_of(odd_forms.a24_from_alpha).program.cost,
        "three points": formula_of(odd_forms.curve_from_points).program.cost,
        "Edwards": count(lambda v: isogenies.odd_isogeny_curve(CurvePM(v(), v()), _kernel(v, d))),
    }


def stated_kernel_cost(d: int) -> str:
    """Return the published cost of Algorithm 2, for d ≥ 2."""
    return f"{4 * (d - 1)}M + {2 * (d - 1)}S + {2 * (3 * d - 4)}a"


def stated_image_cost(d: int) -> str:
    """Return the published cost of Algorithm 3."""
    return f"{4 * d}M + 2S + {2 * (d + 1)}a"


def stated_images_cost(d: int, n: int, more_additions: int = 0) -> str:
    """Return the published cost of Algorithm 4, for d ≥ 2."""
    additions = 2 * ((d + 1) * n + 3 * d - 4) + more_additions
    return f"{4 * (d * (n + 1) - 1)}M + {2 * (n + d - 1)}S + {additions}a"
