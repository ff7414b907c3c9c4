"""The tables of Nanjo et al., from our programs and beside their figures."""

import functools
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from isoproof.algebra.counting import Cost, Unit, cost_of
from isoproof.algebra.formula import formula_of
from isoproof.algebra.program import Program
from isoproof.algebra.ring import Kind, Op
from isoproof.costs.exchange import exchange_stages
from isoproof.costs.table import CostTable, Row, Settings, formula_table
from isoproof.costs.tables import _nanjo_published as published
from isoproof.costs.tables._nanjo_published import Calls, Condition
from isoproof.costs.units import expand, number
from isoproof.curves import isogenies, xonly
from isoproof.curves.strategy import optimal_strategy
from isoproof.fields.extension import EXTENSIONS, Extension, extension_named
from isoproof.support.sources import NANJO

TABLE_1 = (
    ("xDBL", xonly.x_dbl, "4M + 2S + 4a"),
    ("xTPL", xonly.x_tpl, "7M + 5S + 10a"),
    ("xDBLADD", xonly.x_dbl_add_affine, "7M + 4S"),
    ("3_iso_curve*", isogenies.isogeny3_curve, "2M + 3S + 13a"),
    ("3_iso_point", isogenies.isogeny3_point, "4M + 2S + 4a"),
    ("4_iso_curve", isogenies.isogeny4_curve, "4S + h"),
    ("4_iso_point", isogenies.isogeny4_point, "6M + 2S + 6a"),
)

_EXCHANGE_NOTES = (
    "Our chain converts its first and last curve, 12a_p in all. Our 4_iso_curve saves one addition "
    "in F_p², which is 216a_p for Alice. The rest of the residual is not explained. Rows (e) and "
    "(f) are means over all keys here, and over 1,000 keys in the paper.",
    "Each product or square in F_p² has two reductions. The complexity has the weights of Table 4, "
    "with every sum of unreduced products as a long addition. Copies are not arithmetic, so they "
    "are taken out of the published complexity.",
)


def tables() -> list[CostTable]:
    """Return Lemma 1, the strategies, and Tables 1, 2, 3, 5 and 6."""
    table_2 = [
        (extension.name, extension.formulas[operation], figure)
        for extension in EXTENSIONS
        for operation, figure in zip(("mul", "sqr"), published.TABLE_2[extension.name], strict=True)
    ]
    return [
        formula_table(
            "nanjo/table-1",
            "Projective operations of SIDH",
            f"{NANJO}, Table 1",
            TABLE_1,
            (
                "The additions of xDBLADD and 4_iso_curve are illegible in our text, and are left "
                "out. Tables 5 and 6 suggest 8a and 3a.",
            ),
        ),
        formula_table(
            "nanjo/table-2",
            "Products and squares in each quadratic extension",
            f"{NANJO}, Table 2",
            table_2,
            ("We count a doubling as an addition. For x² + 3 the paper counts one as a shift.",),
        ),
        CostTable(
            "nanjo/table-3",
            "The primes for which each extension is a field",
            f"{NANJO}, Lemma 1 and Table 3",
            _applicability,
            (
                "Derived from the discriminant D. The signs are those of p = 2^a·3^b·f ± 1 with "
                "b ≥ 1 and f odd. The paper's table is for a ≥ 3.",
            ),
        ),
        CostTable(
            "nanjo/strategies",
            "Optimal strategies for the degrees 4^108 and 3^137",
            f"{NANJO}, Section 4.1",
            _strategies,
            ("The ratio is that of a multiplication to an evaluation, by the weights of Table 4.",),
        ),
        *(
            CostTable(
                f"nanjo/table-{n}",
                f"The stages of SIDH for {prime}, in F_p",
                f"{NANJO}, Table {n}",
                functools.partial(_exchange, prime),
                _EXCHANGE_NOTES,
            )
            for n, prime in ((5, "p434"), (6, "p441+"))
        ),
    ]


def calls(cost: Cost, extension: Extension, runs: int = 1) -> Calls:
    """Return the calls to a big-integer library for a cost in F_p², with no copies."""
    products, squares = cost.of(Unit.MUL), cost.of(Unit.SQR)
    long = products * _long_additions(extension.formulas["mul"].program)
    long += squares * _long_additions(extension.formulas["sqr"].program)
    base = functools.partial(expand(cost, extension).of, kind=Kind.FP)
    totals = base(Unit.MUL), base(Unit.SQR), base(Unit.ADD) - long, long, base(Unit.SHIFT)
    return Calls(*(Fraction(n, runs) for n in (*totals, 2 * (products + squares), 0)))


def complexity(counts: Calls, prime: str) -> Fraction:
    """Return the sum with the weights of Table 4."""
    return Fraction(sum(n * w for n, w in zip(counts, published.TABLE_4[prime], strict=True)))


def strategy_counts(prime: str, field: str, degree: int, steps: int) -> tuple[Fraction, int, int]:
    """Return the ratio, and the calls of xDBL or xTPL and of the isogeny, for degree 4 or 3."""
    times = 2 if degree == 4 else 1
    functions: list[Any] = [xonly.x_dbl, isogenies.isogeny4_point]
    if degree == 3:
        functions = [xonly.x_tpl, isogenies.isogeny3_point]
    multiply, evaluate = (
        complexity(calls(formula_of(f).program.cost, extension_named(field)), prime)
        for f in functions
    )
    multiplications, evaluations = optimal_strategy(steps, times * multiply, evaluate).counts()
    return times * multiply / evaluate, times * multiplications, evaluations


def _long_additions(program: Program) -> int:
    """Return how many of a field program's additions come after a product."""
    unreduced: set[int] = set()
    for node, step in enumerate(program.steps, len(program.inputs)):
        if step.op in (Op.MUL, Op.SQR) or unreduced.intersection(step.args):
            unreduced.add(node)
    steps = tuple(program.steps[node - len(program.inputs)] for node in unreduced)
    return sum(cost_of(s.op, (Kind.FP,) * len(s.args), s.constants).of(Unit.ADD) for s in steps)


def _words(condition: Condition) -> str:
    modulus, residues = condition
    if modulus == 1:
        return "always" if residues else "never"
    return f"{', '.join(map(str, residues))} mod {modulus}"


def _applicability(_: Settings) -> Iterator[Row]:
    for extension in EXTENSIONS:
        name = extension.name
        ours = {"p": extension.condition()}
        theirs = {"p": published.LEMMA_1[name]}
        for sign, label in ((-1, "− 1"), (1, "+ 1")):
            ours[f"{label}, a ≥ 3"] = extension.condition(sign, 24)
            theirs[f"{label}, a ≥ 3"] = published.TABLE_3[sign][name]
            ours[f"{label}, a = 2"] = extension.condition(sign + 12, 24)
        differences = [f"{key}: {_words(c)}" for key, c in theirs.items() if c != ours[key]]
        cells = {key: _words(condition) for key, condition in ours.items()}
        extra = {"published otherwise": "; ".join(differences)}
        yield Row({"field": name, "D": extension.discriminant, **cells}, extra=extra)


def _strategies(_: Settings) -> Iterator[Row]:
    for prime, field in published.TABLES_5_AND_6:
        for degree, steps, figure in ((4, 108, "666, 405"), (3, 137, "407, 597")):
            ratio, *counts = strategy_counts(prime, field, degree, steps)
            labels = {"prime": prime, "field": field, "degree": f"{degree}^{steps}"}
            cells = dict(zip(("xDBL or xTPL", "evaluations"), counts, strict=True))
            yield Row({**labels, "ratio": number(ratio), **cells}, extra={"published": figure})


def _exchange(prime: str, _: Settings) -> Iterator[Row]:
    for (owner, field), rows in published.TABLES_5_AND_6.items():
        if owner != prime:
            continue
        extension = extension_named(field)
        for letter, stage, (theirs, _sum) in zip(
            "abcdef", exchange_stages(prime), rows, strict=True
        ):
            ours = calls(stage.cost, extension, stage.runs)
            additions = theirs.add + theirs.long_add
            yield Row(
                {"field": field, "stage": f"({letter}) {stage.name}"},
                expand(stage.cost, extension),
                f"{theirs.mul}m + {theirs.sqr}s + {additions}a_p + {theirs.shift}h_p",
                {
                    "reductions": number(ours.mod, 2),
                    "published reductions": number(theirs.mod),
                    "complexity": round(complexity(ours, prime)),
                    "published complexity": round(complexity(theirs._replace(copy=0), prime)),
                },
                stage.runs,
            )
