"""Cai, Lin and Zhao's Theorem 1, and their loops for embedding degree 1: Algorithms 1 and 4."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.ring import conj
from isoproof.claims._miller import Toy, toy
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.curves.affine import Affine
from isoproof.fields.fp2 import Fp2
from isoproof.fields.gaussian import GAUSSIAN
from isoproof.fields.integers import naf
from isoproof.oracles.group_law import Point
from isoproof.oracles.weierstrass import Weierstrass
from isoproof.pairings import miller
from isoproof.pairings.cyclotomic import final_exponentiation
from isoproof.pairings.steps import STEP_OF_DIGIT, Step
from isoproof.prover.finding import Finding, Verdict
from isoproof.support.sources import CAI

_PAPER = Topic("cai-lin-zhao", CAI)

# A loop's unreduced value from the curve, the order, P and Q; None where it divides by zero.
Loop = Callable[[Weierstrass, int, Affine[Any], Affine[Any]], Any]


def claims() -> list[Claim]:
    """Return the claims of Sections 2 and 3 about whole pairings."""
    at = _PAPER.at
    statement = "on a supersingular curve over F_p², p ≡ 3 mod 4, τ_N(P, P) = 1 if N divides p + 1"
    return [
        at("Algorithm 1").exhaustive(
            "algorithm-1",
            "With a division by v_P(Q) at each digit −1, the loop gives τ_r(P, Q).",
            lambda: _against_pari(_algorithm_1),
        ),
        at("Algorithm 1").fails(
            "algorithm-1",
            "a digit −1 multiplies f by ℓ_{T,−P} / v_{T−P} alone, even if x_Q − x_P is not in F_p.",
            lambda: _against_pari(functools.partial(_algorithm_1, vertical=False)),
        ),
        at("Theorem 1").exhaustive(
            "theorem-1",
            "If the curve has (p + 1)² points, then τ_N(P, P) = 1 for every N that divides p + 1.",
            lambda: _self_pairings(lambda p, n, count: count == (p + 1) ** 2),
        ),
        at("Theorem 1").fails(
            "theorem-1/odd",
            f"{statement} and is odd.",
            lambda: _self_pairings(lambda p, n, count: n % 2 == 1),
            "theorem-1",
        ),
        at("Theorem 1").fails(
            "theorem-1/even",
            f"{statement} and is a power of 2.",
            lambda: _self_pairings(lambda p, n, count: n.bit_count() == 1),
            "theorem-1",
        ),
        at("Remark 1").exhaustive(
            "remark-1",
            "If r divides p + 1, the final exponentiation takes a conjugate to the inverse.",
            lambda: _conjugates(1),
        ),
        at("Remark 1").control(
            "remark-1/control", "that is also so if r divides p − 1.", lambda: _conjugates(-1)
        ),
        at("Algorithm 4").exhaustive(
            "algorithm-4",
            "The loop gives τ_r(P, Q), with the exponent (p² − 1) / r, each test one digit lower, "
            "and the last doubling of an even r left to line 20.",
            lambda: _against_pari(_algorithm_4),
        ),
        at("Algorithm 4").fails(
            "algorithm-4",
            "at the counter i the loop tests the digit r_i, and it runs down to 0, even with the "
            "exponent (p² − 1) / r.",
            lambda: _against_pari(_printed_algorithm_4),
        ),
        at("Remark 3").exhaustive(
            "remark-3",
            "A loop of length c·r with the exponent (p² − 1) / r gives τ_r(P, Q)^c.",
            lambda: agree(
                Verdict.EXHAUSTIVE,
                "c = 5 and 7, r = 12 and Q of order 4, on y² = x³ + x over F_11²",
                _longer_loops(),
            ),
        ),
    ]


def _independent(curve: Toy) -> Iterator[tuple[int, Affine[Any], Affine[Any]]]:
    """Yield each order n, one generator P of each subgroup of that order, and each Q outside it."""
    for n in curve.tate_orders():
        seen: set[Any] = set()
        for p in curve.of_order(n):
            if p not in seen:
                multiples = {curve.oracle.curve.mul(k, p) for k in range(n)}
                seen |= multiples
                yield from ((n, p, Affine(*q)) for q in curve.orders if q and q not in multiples)


def _against_pari(loop: Loop) -> Finding:
    def cases() -> Iterator[Case]:
        curve = toy(11, (0, 0))
        model, exponent = Weierstrass(curve.curve.weierstrass_a), curve.curve.field.p**2 - 1
        for n, p, q in _independent(curve):
            if n in (3, 6, 12) and curve.orders[q] == 12:
                value = loop(model, n, curve.curve.weierstrass(p), curve.curve.weierstrass(q))
                yield curve.shown(n, p, q), value ** (exponent // n), curve.oracle.tate(n, p, q)

    method = "every subgroup of order 3, 6 or 12 of y² = x³ + x over F_11², and every Q of order 12"
    return agree(Verdict.EXHAUSTIVE, f"{method} outside it, against PARI", cases())


def _run(e: Weierstrass, steps: Iterable[Step], p: Affine[Any], q: Affine[Any]) -> tuple[Any, Any]:
    """Return the point and the value after some textbook steps."""
    t: Point = p
    f = 1
    for step in steps:
        found = e.miller_step(t, *step.value, p)
        above, below = found.at(*q)
        t, f = found.point, f**step.power * above / below
    return t, f


def _algorithm_1(
    e: Weierstrass, n: int, p: Affine[Any], q: Affine[Any], vertical: bool = True
) -> Any:
    digits = naf(n)[1:]
    f = _run(e, (STEP_OF_DIGIT[digit] for digit in digits), p, q)[1]
    left_out = sum(1 << place for place, digit in enumerate(reversed(digits)) if digit < 0)
    return f if vertical else f * (q.x - p.x) ** left_out


def _algorithm_4(e: Weierstrass, n: int, p: Affine[Any], q: Affine[Any]) -> Any:
    return miller.evaluate(miller.miller_lines(n, p, e.a), q, conjugate=True).num


def _printed_algorithm_4(e: Weierstrass, n: int, p: Affine[Any], q: Affine[Any]) -> Any:
    r, steps = naf(n)[::-1], []
    i = len(r) - 1
    while i:
        if i != 1 and r[i]:
            steps.append(STEP_OF_DIGIT[r[i]])
        else:
            steps.append(Step.QDL if i != 2 and r[i] == r[i - 1] == 0 else Step.DBL)
        i = max(0, i - steps[-1].power // 2)
    t, f = _run(e, steps, p, q)
    if r[0] == 0:
        return f**2 * (q.x - t[0] if t else 1)
    return f * (q.x - p.x) if r[0] == 1 else f


def _longer_loops() -> Iterator[Case]:
    curve = toy(11, (0, 0))
    for (n, p, q), c in itertools.product(_independent(curve), (5, 7)):
        if n == 12 and curve.orders[q] == 4:
            loop = miller.miller_lines(c * n, curve.curve.weierstrass(p), curve.curve.weierstrass_a)
            if loop.reaches_infinity:
                value = miller.evaluate(loop, curve.curve.weierstrass(q), conjugate=True).num
                (got,) = final_exponentiation(curve.curve.field, n, [value])
                yield curve.shown(n, p, q) | {"c": c}, got, curve.oracle.tate(n, p, q) ** c


def _conjugates(sign: int) -> Finding:
    def cases() -> Iterator[Case]:
        for p in (7, 11):
            field = toy(p, (0, 0)).curve.field.sage
            for r, f in itertools.product(cas.divisors(p + sign), filter(None, field)):
                yield {"p": p, "r": r, "f": f}, (f * conj(f)) ** ((p * p - 1) // r), 1

    return agree(Verdict.EXHAUSTIVE, "all of F_7² and F_11², and all r", cases())


def _self_pairings(applies: Callable[[int, int, int], bool]) -> Finding:
    """Try each supersingular curve: the twists of j = 1728 and, for p = 11, those of j = 0."""

    def cases() -> Iterator[Case]:
        for p in (7, 11):
            field = Fp2(p, GAUSSIAN)
            g = next(
                z
                for k in range(p)
                if (z := field.element(k, 1)).multiplicative_order() == p * p - 1
            )
            twists = [(g**k, 0 * g) for k in range(4)]
            if p == 11:
                twists += [(0 * g, g**k) for k in range(6)]
            for a, b in twists:
                model = cas.pari.ellinit([a, b], field.sage.gen())
                points = [[x, y] for x in field.sage for y in model.ellordinate(x)]
                for n, point in itertools.product(map(int, cas.divisors(p + 1)[1:]), points):
                    if applies(p, n, len(points) + 1) and n % int(model.ellorder(point)) == 0:
                        value = field(model.elltatepairing(point, point, n)) ** ((p * p - 1) // n)
                        at = {"p": p, "w²": -1, "a": a, "b": b, "points": len(points) + 1, "N": n}
                        yield at | {"P": tuple(map(field, point))}, 1, value

    method = "all supersingular y² = x³ + ax + b over F_7² and F_11², by PARI"
    return agree(Verdict.EXHAUSTIVE, method, cases())
