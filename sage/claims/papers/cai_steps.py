"""Cai, Lin and Zhao's Equations 1 to 6, their printed steps, and the counts of Tables 1 to 3."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from isoproof.algebra.counting import Cost
from isoproof.claims._miller import Generic, generically, textbook
from isoproof.claims.checks import Case, agree, counts_agree
from isoproof.claims.claim import Claim, Topic
from isoproof.costs.pairings import products, step_cost
from isoproof.costs.tables import pairings as tables
from isoproof.costs.units import UNITS, parse_counts
from isoproof.curves.affine import Affine
from isoproof.pairings.steps import ADVANCES, Coordinates, Step, advance
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.formulas import JudgedFormula, judge
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import CAI

_PAPER = Topic("cai-lin-zhao", CAI)

# The point [i·m + j]P, as (i, j). A line is given by two of its points, and a vertical by one.
Multiple = tuple[int, int]
Line = tuple[Multiple, ...]
_M, _2M, _3M, _P = (1, 0), (2, 0), (3, 0), (0, 1)
_NEG_M, _NEG_2M, _NEG_P = (-1, 0), (-2, 0), (0, -1)
_MERGED = Step.QDL, Step.DBLADD

# By equation: the step, and the lines above and below the bar.
_EQUATIONS: dict[int, tuple[Step, Sequence[Line], Sequence[Line]]] = {
    2: (Step.TPL, [(_M, _M), (_M, _2M)], [(_2M,), (_3M,)]),
    3: (Step.TPL, [(_M, _M), (_M,)], [(_NEG_M, _NEG_2M)]),
    4: (Step.QDL, [(_M, _M), (_M, _M)], [(_NEG_2M, _NEG_2M)]),
    5: (Step.DBLADD, [(_M, _M), (_P,)], [(_NEG_2M, _NEG_P)]),
    6: (Step.DBLSUB, [(_M, _M)], [(_NEG_2M, _P)]),
}

# The printed programs, with their temporaries in lower case. {0} is doubled into {1}.
_DOUBLING = """\
xx = X{0}^2, t1 = 2*Y{0}^2, t2 = t1^2, t3 = (X{0} + t1)^2 - xx - t2, t4 = 2*t2
l{1} = 3*xx + T{0}, X{1} = l{1}^2 - 2*t3, Y{1} = l{1}*(t3 - X{1}) - t4
Z{1} = 2*Y{0}*Z{0}, T{1} = 2*t4*T{0}
"""
_TRIPLING = """\
xx = X1^2, yy = Y1^2, zz = Z1^2, y4 = yy^2, t0 = zz^2, t1 = a*t0, m = t1 + 3*xx, mm = m^2
t2 = 6*((X1 + yy)^2 - xx - y4), e = t2 - mm, ee = e^2, t = 16*y4
t3 = (m + e)^2 - ee - mm, u = t3 - t, t4 = 4*yy*u, X3 = 4*(X1*ee - t4)
t5 = t - u, t6 = e*ee, t7 = u*t5, Y3 = 8*Y1*(t7 - t6), Z3 = (Z1 + e)^2 - zz - ee
u = u - t3/2, t1 = zz*xQ - X1, t2 = e*t1, t3 = m*t1, t4 = Y1*zz, t5 = t4*Z1, t6 = yQ*t5
t7 = t2*(t3 - 2*t6 + 2*yy), t8 = e*(t6 + yy), t1 = u*t1 - 2*t8, t2 = zz*t1
f = f^3*t7*conj(t2)"""
_QUADRUPLING = """\
zz = Z2^2, t0 = Z2*zz, f = f^2, t1 = zz*xQ - X2, t2 = yQ*t0 + Y2, t3 = t1*l2 - t2
f = f*t3, f = f^2, f = f*Y2, t1 = t1*l3, t3 = 2*t2*Y2, t1 = (t1 + t3)*t0
f = f*{0}(t1)"""
_DOUBLING_LINE = """\
zz = Z3^2, t1 = zz*Z3, t2 = zz*xQ - X3, t3 = t2*Z3, t2 = t2*l3, t2 = t2 - Y3 - t1*yQ
t2 = t2*conj(t3), f = f^2, f = f*t2"""
_ADDITION = """\
zz = Z2^2, t1 = zz*xP - X2, t2 = t1^2, t3 = 4*t2, t4 = t1*t3, t0 = zz*Z2
t5 = {0}t0*yP - Y2, t6 = 2*t5, t7 = t3*X2, X3 = t6^2 - t4 - 2*t7
Y3 = t6*(t7 - X3) - 2*Y2*t4, Z3 = (Z2 + t1)^2 - zz - t2, T3 = a*Z3^4
t2 = zz*xQ - X2, t3 = yQ*t0 + Y2, t4 = l2*t2 - t3, t3 = t1*t3, t5 = t5*t2, t5 = t3 + t5
t1 = t1*t4{1}, t1 = t1*conj(t5), f = f^2, f = f*t1"""
_FIRST = _DOUBLING.format(1, 2)
_TWICE = _FIRST + _DOUBLING.format(2, 3)

# By algorithm: the SPEC, the program, its constant and its cost.
_PROGRAMS = {
    2: ("miller-tpl", _TRIPLING, "1", "19M + 11S"),
    3: ("miller-qdl:modified", _TWICE + _QUADRUPLING.format("conj"), "1/2", "16M + 13S"),
    6: ("miller-dbl:modified", _DOUBLING.format(1, 3) + _DOUBLING_LINE, "-1", "10M + 7S"),
    7: (
        "miller-dbladd:modified",
        _FIRST + _ADDITION.format("", ", t1 = t1*(xQ - xP)"),
        "-1",
        "20M + 12S",
    ),
    8: ("miller-dblsub:modified", _FIRST + _ADDITION.format("-", ""), "-1", "19M + 12S"),
}


def claims() -> list[Claim]:
    """Return the claims about single steps."""
    return [*_equation_claims(), *_program_claims(), *_table_claims()]


def _equation_claims() -> Iterator[Claim]:
    yield _PAPER.at("Equation 1").proved(
        "equation-1",
        "(x, y) ↦ (x + A/3, y) takes the Montgomery curve to y² = x³ + ax + b, with a = 1 − A²/3 "
        "and b = 2A³/27 − A/3.",
        lambda: identity(_isomorphism),
    )
    for number, (step, above, below) in _EQUATIONS.items():
        addend = {0: "", 1: " + 1", -1: " − 1"}[step.addend]
        yield _PAPER.at(f"Equation {number}").proved(
            f"equation-{number}/divisor",
            f"The lines have the divisor of f_({step.power}m{addend}) / f_m^{step.power}.",
            functools.partial(_same_divisor, step, above, below),
        )
        if number > 2:
            sign = "−1 times " if number == 4 else ""
            yield _PAPER.at(f"Equation {number}").proved(
                f"equation-{number}/function",
                f"The form with λ₁ and λ₂ is {sign}the product of Miller's monic lines.",
                functools.partial(_second_form, number),
            )
    yield _PAPER.at("Algorithms 3, 7 and 8").proved(
        "first-tangent",
        "In either coordinates, QDL and DBLADD return as their first line the tangent of DBL.",
        lambda: identity(_first_tangents),
        *(ADVANCES[kind][step] for kind in Coordinates for step in _MERGED),
    )
    yield _PAPER.at("proof of Proposition 2").fails(
        "proposition-2",
        "f_(2m−1) / f_m² has the divisor of ℓ_{m,m} / ℓ_{−2m,−1}.",
        lambda: _same_divisor(Step.DBLSUB, [(_M, _M)], [(_NEG_2M, _NEG_P)]),
        "equation-6/divisor",
    )


def _first_tangents(x: Any, y: Any, z: Any, xP: Any, yP: Any, a: Any) -> tuple[Any, Any]:
    starts, p = [kind.lift(Affine(x, y), z, a) for kind in Coordinates], Affine(xP, yP)
    got = [advance(step, r, p, a)[1].first for r in starts for step in _MERGED]
    return got, [advance(Step.DBL, r, p, a)[1] for r in starts for _ in _MERGED]


def _isomorphism(a: Any, x: Any) -> tuple[Any, Any]:
    u = x + a / 3
    return u**3 + (1 - a**2 / 3) * u + 2 * a**3 / 27 - a / 3, x**3 + a * x**2 + x


def _same_divisor(step: Step, above: Sequence[Line], below: Sequence[Line]) -> Finding:
    """Compare divisors as formal sums of the points [i·m + j]P, and so for every m at once."""
    got: Counter[Multiple] = Counter()
    for sign, lines in ((1, above), (-1, below)):
        for line in lines:
            third = -sum(i for i, _ in line), -sum(j for _, j in line)
            for point in (*line, third):
                got[point] += sign
                got[0, 0] -= sign
    # div f_k = k(P) − ([k]P) − (k − 1)(O), and the terms in m cancel.
    expected = Counter({_M: step.power, (0, 0): 1 - step.power - step.addend})
    expected[_P] += step.addend
    expected[step.value] -= 1

    def text(divisor: Counter[Multiple]) -> str:
        return " ".join(f"{n:+}([{i}m{j:+}]P)" for (i, j), n in sorted(divisor.items()) if n)

    method = "equality of divisors, as formal sums of multiples of P"
    return agree(Verdict.PROVED, method, [({"m": "any"}, text(got), text(expected))])


def _second_form(number: int) -> Finding:
    step = _EQUATIONS[number][0]

    def sides(g: Generic) -> tuple[Any, Any]:
        double = g.curve.add(g.r, g.r)
        assert double
        mirror = double[0], -double[1]
        other = {3: (g.r.x, -g.r.y), 4: mirror, 5: (g.p.x, -g.p.y), 6: g.p}[number]
        first, second = (
            g.curve.line(*points).slope * (g.q.x - double[0]) - (g.q.y + double[1])
            for points in ((g.r, g.r), (mirror, other))
        )
        factor = {3: g.q.x - g.r.x, 4: -first, 5: g.q.x - g.p.x, 6: 1}[number]
        return first * factor / second, textbook(g, *step.value)[1]

    return generically(sides, addend=bool(step.addend))


@functools.cache
def _judged(number: int) -> JudgedFormula:
    spec, text, _, _ = _PROGRAMS[number]
    return judge(text, spec)


def _program(number: int) -> Finding:
    _, _, constant, cost = _PROGRAMS[number]
    finding = _judged(number).finding
    stated = f"the function is {constant} times the product of monic lines"
    found = next((note for note in finding.notes if note.startswith("the function is")), None)
    return all_of(
        [
            finding,
            agree(Verdict.PROVED, finding.method, [({}, stated, found)]),
            counts_agree([({}, cost, products(_judged(number).cost))]),
        ]
    )


def _program_claims() -> Iterator[Claim]:
    for number, (spec, _, constant, cost) in _PROGRAMS.items():
        amended = "With line 33 conjugated, it" if number == 3 else "It"
        yield _PAPER.at(f"Algorithm {number}").proved(
            f"algorithm-{number}",
            f"{amended} satisfies {spec} with the constant {constant}, at a cost of {cost}.",
            functools.partial(_program, number),
        )
    yield _PAPER.at("Algorithm 3, line 33").fails(
        "algorithm-3",
        "the quadrupling ends with f ← f·T₁.",
        lambda: judge(_TWICE + _QUADRUPLING.format(""), "miller-qdl:modified").finding,
    )
    for number, cost in ((7, "20M + 11S"), (8, "19M + 11S")):
        yield _PAPER.at(f"Algorithm {number}").fails(
            f"algorithm-{number}",
            f"the step costs {cost}.",
            functools.partial(_costs, number, cost),
        )


def _costs(number: int, stated: str) -> Finding:
    return counts_agree([({}, stated, products(_judged(number).cost))])


def _entries(table: int) -> Iterator[tuple[dict[str, object], str, Cost]]:
    for index, coordinates in enumerate(Coordinates):
        at: dict[str, object] = {"coordinates": coordinates.value}
        if table == 1:
            for (part, step), figures in tables.TABLE_1.items():
                cost = tables.table_1_cost(part, step, coordinates)
                yield at | {part: step.name}, figures[index], cost
        elif table == 2:
            for step, figures in tables.TABLE_2.items():
                yield (
                    at | {"step": step.name},
                    figures[index],
                    tables.table_2_cost(step, coordinates),
                )
        else:
            for step, figures in tables.TABLE_3.items():
                cost = products(step_cost(step, coordinates, 2))
                yield at | {"step": step.name}, figures[index], cost


def _amended_table_3() -> Finding:
    return counts_agree(
        (at, figure.replace("16m + 11s", "17m + 11s").replace("6m + 9s", "6m + 8s"), cost)
        for at, figure, cost in _entries(3)
    )


def _table_claims() -> Iterator[Claim]:
    for table, rows in ((1, "All rows"), (2, "The Jacobian and modified Jacobian rows")):
        yield _PAPER.at(f"Table {table}").proved(
            f"counts-{table}",
            f"{rows} are the counts of the proved steps.",
            functools.partial(lambda number: counts_agree(_entries(number)), table),
        )
    yield _PAPER.at("Table 3").proved(
        "counts-3",
        "The proved steps have the table's counts, except that the modified DBLADD and DBLSUB take "
        "17m for its 16m, and the Jacobian DBL 8s for its 9s.",
        _amended_table_3,
    )
    yield _PAPER.at("Tables 2 and 3").fails(
        "counts-3",
        "with M = 3m and S = 2m, the two tables give the same costs for DBL.",
        _doubling_in_both_tables,
    )


def _doubling_in_both_tables() -> Finding:
    figures = zip(Coordinates, tables.TABLE_3[Step.DBL], tables.TABLE_2[Step.DBL], strict=True)

    def cases() -> Iterator[Case]:
        for coordinates, in_table_3, in_table_2 in figures:
            n = {name: parse_counts(in_table_3)[UNITS[name]] for name in "MSms"}
            expanded = f"{3 * n['M'] + 2 * n['S'] + n['m']}m + {n['s']}s"
            yield {"coordinates": coordinates.value, "Table 3": in_table_3}, expanded, in_table_2

    return agree(Verdict.ARITHMETIC, "the paper's own figures", cases())
