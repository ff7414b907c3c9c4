"""x-only arithmetic and isogenies, against the chord-and-tangent law and Vélu's formulas."""

import functools
from collections.abc import Callable
from typing import Any

from isoproof.algebra.symbolic import factors
from isoproof.claims.checks import Satisfies
from isoproof.claims.claim import Claim, Topic
from isoproof.curves import isogenies, xonly
from isoproof.curves.xonly import XZ, CurveA24, CurveAC, CurvePM
from isoproof.oracles.velu import Velu
from isoproof.prover.finding import Finding
from isoproof.prover.identities import all_of, identity
from isoproof.prover.spec import spec_named
from isoproof.support.sources import MONTGOMERY, RENES

_CURVES = Topic("curves")


def _gives(function: Any, what: str, check: Satisfies) -> Claim:
    return _CURVES.proved(function.__name__, f"{function.__name__} gives {what}.", check, function)


def claims() -> list[Claim]:
    """Return a proof of each formula, and the controls."""
    return [*_arithmetic(), *_isogenies(), *_controls()]


def _arithmetic() -> list[Claim]:
    def step(X1: Any, Z1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any, A24plus: Any, C24: Any) -> Any:
        return xonly.x_dbl_add(XZ(X2, Z2), XZ(X3, Z3), XZ(X1, Z1), CurveA24(A24plus, C24))

    def affine_step(X1: Any, Z1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any, a24: Any) -> Any:
        return xonly.x_dbl_add_affine(XZ(X2, Z2), XZ(X3, Z3), XZ(X1, Z1), a24)

    def add(X1: Any, Z1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any) -> Any:
        return xonly.x_add(XZ(X2, Z2), XZ(X3, Z3), XZ(X1, Z1))

    def double(X1: Any, Z1: Any, A24plus: Any, C24: Any) -> Any:
        return xonly.x_dbl(XZ(X1, Z1), CurveA24(A24plus, C24))

    def triple(X1: Any, Z1: Any, A24plus: Any, A24minus: Any) -> Any:
        return xonly.x_tpl(XZ(X1, Z1), CurvePM(A24plus, A24minus))

    def affine_triple(a: Any, X1: Any, Z1: Any) -> Any:
        return xonly.x_tpl_affine(XZ(X1, Z1), a / 2)

    def fixed_add(X1: Any, Z1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any) -> Any:
        return xonly.x_add_fixed((X2 + Z2) / (X2 - Z2), XZ(X3, Z3), XZ(X1, Z1))

    def unit_step(X1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any, a24: Any) -> Any:
        return xonly.x_dbl_add_unit(XZ(X2, Z2), XZ(X3, Z3), X1, a24)

    affine_double = Satisfies(lambda X1, Z1, a24: xonly.x_dbl_affine(XZ(X1, Z1), a24), "xdbl")
    invariant = Satisfies(lambda A, C: xonly.j_ratio(CurveAC(A, C)), "j")
    coefficient = Satisfies(
        lambda X1, X2, X3: xonly.curve_from_triple(X2, X3, X1),
        "curve-of-points",
        "Z1 = 1, Z2 = 1, Z3 = 1",
    )
    return [
        _gives(xonly.x_dbl, "x([2]P)", Satisfies(double, "xdbl")),
        _gives(xonly.x_dbl_affine, "x([2]P)", affine_double),
        _gives(xonly.x_add, "x(P + Q) from x(P − Q)", Satisfies(add, "xadd")),
        _gives(xonly.x_dbl_add, "x([2]P) and x(P + Q)", Satisfies(step, "ladder")),
        _gives(xonly.x_dbl_add_affine, "x([2]P) and x(P + Q)", Satisfies(affine_step, "ladder")),
        _gives(xonly.x_tpl, "x([3]P)", Satisfies(triple, "xtpl")),
        _gives(xonly.x_tpl_affine, "x([3]P)", Satisfies(affine_triple, "xtpl")),
        _gives(xonly.x_add_fixed, "x(P + Q)", Satisfies(fixed_add, "xadd")),
        _gives(
            xonly.x_dbl_add_unit, "x([2]P) and x(P + Q)", Satisfies(unit_step, "ladder", "Z1 = 1")
        ),
        _gives(xonly.j_ratio, "the j-invariant", invariant),
        _gives(xonly.curve_from_triple, "the curve of x(P), x(Q) and x(P − Q)", coefficient),
        _CURVES.proved(
            "forms",
            "(A : C), (A + 2C : 4C) and (A + 2C : A − 2C) convert to one another.",
            _conversions,
            xonly.a24_from_ac,
            xonly.ac_from_a24,
            xonly.pm_from_ac,
            xonly.ac_from_pm,
        ),
    ]


def _conversions() -> Finding:
    conversions = (
        lambda a, c: (xonly.a24_from_ac(CurveAC(a, c)), (a + 2 * c, 4 * c)),
        lambda a, c: (xonly.pm_from_ac(CurveAC(a, c)), (a + 2 * c, a - 2 * c)),
        lambda a, c: (xonly.ac_from_a24(CurveA24(a + 2 * c, 4 * c)), (a, c)),
        lambda a, c: (xonly.ac_from_pm(CurvePM(a + 2 * c, a - 2 * c)), (a, c)),
    )
    return all_of(identity(sides, projective=True) for sides in conversions)


def _isogenies() -> list[Claim]:
    def small(degree: int, curve: Any, point: Any, convert: Any) -> Claim:
        def both(XK: Any, ZK: Any, X1: Any, Z1: Any) -> Any:
            codomain, kernel = curve(XZ(XK, ZK))
            return point(XZ(X1, Z1), kernel), convert(codomain)

        statement = f"{curve.__name__} and {point.__name__} give Vélu's isogeny of degree {degree}."
        return _CURVES.proved(
            f"isogeny/{degree}", statement, Satisfies(both, f"isogeny:{degree}"), curve, point
        )

    def odd(degree: int) -> Claim:
        def both(XK: Any, ZK: Any, X1: Any, Z1: Any, A24plus: Any, A24minus: Any, C24: Any) -> Any:
            multiples = isogenies.odd_kernel(degree, XZ(XK, ZK), CurveA24(A24plus, C24))
            kernel = [isogenies.sum_diff(multiple) for multiple in multiples]
            codomain = isogenies.odd_isogeny_curve(CurvePM(A24plus, A24minus), kernel)
            return isogenies.odd_isogeny_point(XZ(X1, Z1), kernel), xonly.ac_from_pm(codomain)

        return _CURVES.proved(
            f"isogeny/{degree}",
            f"odd_kernel, odd_isogeny_point and odd_isogeny_curve give Vélu's of degree {degree}.",
            Satisfies(both, f"isogeny:{degree}"),
            isogenies.odd_image_step,
            isogenies.odd_image_finish,
            isogenies.odd_curve_finish,
            isogenies.sum_diff,
            isogenies.criss_cross,
        )

    models = Topic("curves", RENES).proved(
        "isogeny/models",
        "The map X ↦ (X − r) / s of the SPEC isogeny:L takes Vélu's codomain to Montgomery form, "
        "for L = 2, 3, 4, 5 and for the kernels that hold (0, 0).",
        lambda: all_of(map(_model, ("2", "3", "4", "5", "2:0", "4:1", "4:-1"))),
    )
    return [
        small(2, isogenies.isogeny2_curve, isogenies.isogeny2_point, xonly.ac_from_a24),
        small(3, isogenies.isogeny3_curve, isogenies.isogeny3_point, xonly.ac_from_pm),
        small(4, isogenies.isogeny4_curve, isogenies.isogeny4_point, xonly.ac_from_a24),
        odd(5),
        odd(7),
        models,
    ]


def _model(argument: str) -> Finding:
    """Vélu's cubic g has g(r) = 0 and g′(r) = s²."""
    spec: Any = spec_named(f"isogeny:{argument}")

    def named(function: Callable[..., Any], *values: Any) -> Any:
        return function(dict(zip(spec.variables, values, strict=True)))

    def sides(v: Any) -> tuple[Any, Any]:
        velu = Velu(v["a"], spec.degree, spec.given(v)["XK"] / v["ZK"])
        (r, s), (a4, a6) = spec.isomorphism(velu, v), velu.codomain()
        return (((r + v["a"]) * r + a4) * r + a6, (3 * r + 2 * v["a"]) * r + a4), (0, s**2)

    def relation(v: Any) -> Any:
        found = factors(spec.relations(v)[0].numerator)
        (equation,) = (f for f, _ in found if f.degree(v[solved].numerator))
        return v[solved].symbols(equation)

    solved = {"2:0": "s", "4:1": "t", "4:-1": "t"}.get(argument, "a")
    finding = identity(
        functools.partial(named, sides),
        {solved: functools.partial(named, relation)},
        functools.partial(named, lambda v: [v["a"] ** 2 - 4, v["ZK"]]),
        variables=spec.variables,
    )
    # What was divided by says that K has exactly its order, on a non-singular curve.
    return Finding(finding.verdict, finding.method, counterexample=finding.counterexample)


def _controls() -> list[Claim]:
    double = "X3 = (X1^2 - Z1^2)^2, Z3 = 4*X1*Z1*(X1^2 + a*X1*Z1 + Z1^2)"
    controls = {
        "sign": ("doubling, with one sign changed.", double.replace("+ a", "- a"), "xdbl"),
        "zero": ("(0 : 0) is a double.", "X3 = X1 - X1, Z3 = Z1 - Z1", "xdbl"),
        "characteristic": (
            "doubling with 435 for 4, which is right modulo 431 alone.",
            double.replace("4*", "435*"),
            "xdbl",
        ),
        "identity": (
            "the identity, which lands on a Montgomery curve, is a 3-isogeny.",
            "X3 = X1, Z3 = Z1, A3 = a",
            "isogeny:3",
        ),
    }
    topic = Topic("curves", MONTGOMERY)
    return [
        topic.control(f"control-{name}", words, Satisfies(text, spec))
        for name, (words, text, spec) in controls.items()
    ]
