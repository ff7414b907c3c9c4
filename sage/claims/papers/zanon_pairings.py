"""Zanon et al.'s Section 5 and Appendices A and B: pairings of order 2^e and 3^e."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from isoproof.algebra.ring import Pair, conj
from isoproof.claims import _fast_loops as loops
from isoproof.claims._miller import Generic, generically, textbook, toy
from isoproof.claims.checks import Case, agree, counts_agree
from isoproof.claims.claim import Claim, Topic
from isoproof.costs.pairings import products, zanon_step_cost
from isoproof.curves.affine import Affine
from isoproof.fields.gaussian import gaussian_cube
from isoproof.pairings import zanon
from isoproof.pairings.cyclotomic import final_exponentiation
from isoproof.pairings.pairing import Method, tate_entangled
from isoproof.pairings.zanon import Extended
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import ZANON

_PAPER = Topic("zanon-pairings", ZANON)


def claims() -> list[Claim]:
    """Return the claims."""
    at = _PAPER.at
    return [
        at("Section 5.1").proved(
            "doubling",
            "The step gives [2]V, and (M·h + W − L·y) / h′ · Z′/Z² = −ℓ_{V,V} / v_{2V}.",
            lambda: generically(_doubling),
            zanon.zanon_dbl,
            zanon.zanon_dbl_value,
        ),
        at("Section 5.2").proved(
            "tripling",
            "The step gives [3]V, and with W′h + F as a denominator its function times Z′/Z³ is "
            "ℓ_{V,V}·ℓ_{V,2V} / (v_{2V}·v_{3V}).",
            lambda: all_of([generically(_tripling), identity(_cube)]),
            zanon.zanon_tpl,
            zanon.zanon_tpl_value,
            gaussian_cube,
        ),
        at("Section 5.2").fails(
            "tripling",
            "g̃₃ has W′h + F as a factor, not conjugated.",
            lambda: generically(functools.partial(_tripling, as_factor=True)),
        ),
        at("Appendix B").proved(
            "dropped-factors",
            "By the steps' identities the Miller function at (X : Y : Z) is ±f·Z throughout. The "
            "last step cancels Z: it is f²·h for order 2, and −f³(M·h + d) / 2Y for order 3.",
            lambda: all_of(
                [generically(_last_doubling, order=2), generically(_last_tripling, order=3)]
            ),
            zanon.zanon_last_tpl_value,
        ),
        at("Appendix B").fails(
            "last-factor",
            "the last tripling step contributes the cube of (M·h + d)·conj(L).",
            lambda: generically(functools.partial(_last_tripling, cubed=True), order=3),
            "dropped-factors",
        ),
        at("Appendix B").exhaustive(
            "dropped-y",
            "On a curve with (p + 1)² points, the last Y may be left out too.",
            lambda: _dropped_y("y² = x³ + x over F_11² and F_23²", [(11, 0, 0), (23, 0, 0)]),
        ),
        at("Appendix B").fails(
            "dropped-y",
            "the last Y may be left out by virtue of the tripling formulas, and so on any curve.",
            lambda: _dropped_y("curves over F_11²", [(11, c0, 1) for c0 in range(11)]),
        ),
        at("Algorithms 5.1, 5.2, A.1 and A.2").exhaustive(
            "algorithms",
            f"Each loop gives τ(P, Q) itself: {loops.GENERAL_POSITION}.",
            _loops,
        ),
        at("Algorithm A.1").fails(
            "algorithms",
            "the loop returns the pairing for every Q, multiples of P included.",
            lambda: agree(Verdict.EXHAUSTIVE, "y² = x³ + x over F_11²", _dependent()),
        ),
        at("Section 5.1.1").proved(
            "entangled",
            "On an entangled basis, the products with the second point follow from the first's.",
            lambda: identity(_entangled, {"i": lambda i: i**2 + 1}),
            zanon.entangled_products,
        ),
        at("Section 5.1.1").exhaustive(
            "entangled/loop",
            "With these products, Algorithm A.1 gives both pairings of order 8. It needs no "
            "fallback if P has that order and neither point is a multiple of P.",
            lambda: agree(
                Verdict.EXHAUSTIVE,
                "every r and P on y² = x³ + 6x² + x over F_7²",
                _entangled_loops(),
            ),
        ),
        at("Section 5.1 and Table 1").proved(
            "counts-1",
            "A doubling step costs 40m + 102a for one pairing, 57m + 136a for two, and 55m for two "
            "on an entangled basis.",
            lambda: counts_agree(
                [
                    ({"pairings": 1}, "40m + 102a_p", zanon_step_cost(2, 1)),
                    ({"pairings": 2}, "57m + 136a_p", zanon_step_cost(2, 2)),
                    ({"pairings": "entangled"}, "55m", products(zanon_step_cost(2, 2, True))),
                ]
            ),
        ),
        at("Section 5.2 and Table 2").proved(
            "counts-2",
            "A tripling step costs 74m + 2s for one pairing, and 106m + 4s for two.",
            lambda: _tripling_counts("74m + 2s", "106m + 4s"),
        ),
        at("Section 5.2 and Table 2").fails(
            "counts-2",
            "a tripling step costs 72m + 2s for one pairing, and 104m + 2s for two.",
            lambda: _tripling_counts("72m + 2s", "104m + 2s"),
        ),
    ]


def _lift(point: Any, z: Any, a: Any) -> Extended[Any]:
    return Extended(point[0] * z**2, point[1] * z**3, z, z**2, a * z**4)


def _h(v: Extended[Any], q: Affine[Any]) -> Any:
    return v.t * q.x - v.x


def _doubling(g: Generic) -> tuple[Any, Any]:
    v, (target, factor) = _lift(g.r, g.z, g.curve.a), textbook(g, 2)
    new, line = zanon.zanon_dbl(v)
    value = zanon.zanon_dbl_value(g.f, _h(v, g.q), line, g.q)
    expected = _lift(target, new.z, g.curve.a), _h(new, g.q), -((g.f * g.z) ** 2) * factor
    return (new, value.den, value.num / value.den * new.z), expected


def _tripling(g: Generic, as_factor: bool = False) -> tuple[Any, Any]:
    v, (target, factor) = _lift(g.r, g.z, g.curve.a), textbook(g, 3)
    new, lines = zanon.zanon_tpl(v)
    value, h = zanon.zanon_tpl_value(g.f**3, _h(v, g.q), lines, g.q)
    got = value.num / value.den * new.z
    if as_factor:
        return got * (value.den / h) ** 2, (g.f * g.z) ** 3 * factor
    return (new, h, got), (_lift(target, new.z, g.curve.a), _h(new, g.q), (g.f * g.z) ** 3 * factor)


def _cube(a: Any, b: Any) -> tuple[Any, Any]:
    return gaussian_cube(Pair(a, b)), (a**3 - 3 * a * b**2, 3 * a**2 * b - b**3)


def _last_doubling(g: Generic) -> tuple[Any, Any]:
    return g.f**2 * _h(_lift(g.r, g.z, g.curve.a), g.q), (g.f * g.z) ** 2 * textbook(g, 2)[1]


def _last_tripling(g: Generic, cubed: bool = False) -> tuple[Any, Any]:
    v = _lift(g.r, g.z, g.curve.a)
    line = zanon.zanon_tpl(v)[1].tangent
    value = zanon.zanon_last_tpl_value(g.f**3, _h(v, g.q), line, v.y, g.q)
    extra = (value.num / (g.f**3 * line.l)) ** 2 if cubed else 1
    return value.num / value.den * extra, (g.f * g.z) ** 3 * textbook(g, 3)[1]


def _dropped_y(where: str, curves: Sequence[tuple[int, int, int]]) -> Finding:
    """The factor 1 / 2Y of the last step, for order 3, must have the final exponentiation 1."""

    def cases() -> Iterator[Case]:
        for prime, c0, c1 in curves:
            curve = toy(prime, (c0, c1))
            for p in curve.of_order(3):
                y = curve.curve.weierstrass(p).y
                (factor,) = final_exponentiation(curve.curve.field, 3, [conj(2 * y)])
                yield curve.shown(3, p, None) | {"Q": "any"}, 1, factor

    return agree(Verdict.EXHAUSTIVE, f"all points of order 3 on {where}", cases())


def _loops() -> Finding:
    curve = toy(11, (0, 0))
    small = [at for at in loops.all_arguments(curve) if at.n in (3, 4) and at.p]
    parts = {
        loops.LONGER: loops.longer_loops(),
        "all P of order 4 and 3, and all Q, on y² = x³ + x over F_11²": small,
    }
    return all_of(
        agree(Verdict.EXHAUSTIVE, where, loops.tate_cases(given, [Method.ZANON]))
        for where, given in parts.items()
    )


def _dependent() -> Iterator[Case]:
    curve = toy(11, (0, 0))
    for p in curve.of_order(4):
        image = curve.curve.weierstrass(p)
        for value in zanon.doubling_loop(2, image, [image], curve.curve.weierstrass_a, True) or ():
            yield curve.shown(4, p, p), value.num ** (120 // 4), curve.oracle.tate(4, p, p)


def _entangled(a: Any, b: Any, c: Any, d: Any, r: Any, i: Any) -> tuple[Any, Any]:
    t, found = (1 + i) * r, zanon.entangled_products(Pair(a, b), Pair(c, d), r, 2 * r**2)
    tc, ly = a + b * i, c + d * i
    return [z.c0 + z.c1 * i for z in found], [(2 - t**2) * tc, (2 * t**2 - 1) * tc, t * ly]


def _entangled_loops() -> Iterator[Case]:
    curve = toy(7, (6, 0))
    field, a = curve.curve.field, curve.curve.A
    for r in range(1, 7):
        t = field.element(r, r)
        x = -a / (1 + t**2)
        if y := field.sqrt(curve.oracle.curve.y_squared(x)):
            basis = (x, y), (t**2 * x, t * y)
            for p in curve.torsion(8):
                multiples = {curve.oracle.mul(k, p) for k in range(8)}
                general = len(multiples) == 8 and multiples.isdisjoint(basis)
                got = loops.answer(tate_entangled, curve.curve, 3, p, basis[0], r, alone=general)
                yield curve.shown(8, p, basis[0]), got, [curve.oracle.tate(8, p, q) for q in basis]


def _tripling_counts(*stated: str) -> Finding:
    return counts_agree(
        ({"pairings": count}, cost, products(zanon_step_cost(3, count)))
        for count, cost in enumerate(stated, 1)
    )
