"""Nanjo et al. on whole isogenies: Equation 3, the strategies, and Tables 1 and 4 to 6."""

from collections.abc import Iterator
from fractions import Fraction

from isoproof.algebra.counting import Cost, Unit
from isoproof.algebra.formula import formula_of
from isoproof.claims.checks import Case, agree, counts_agree
from isoproof.claims.claim import Claim, Topic
from isoproof.costs.exchange import exchange_stages
from isoproof.costs.tables._nanjo_published import TABLES_5_AND_6, Calls
from isoproof.costs.tables.nanjo import TABLE_1, calls, complexity, strategy_counts
from isoproof.curves import xonly
from isoproof.curves.chain import Walker3
from isoproof.fields.extension import extension_named
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.sage_isogeny import Quotient
from isoproof.params.generate import make_parameters
from isoproof.protocols.sidh import j_invariant
from isoproof.prover.finding import Finding, Verdict
from isoproof.support.sources import NANJO

_PAPER = Topic("nanjo", NANJO)


def claims() -> list[Claim]:
    """Return the claims of Sections 2.2 and 4."""
    at = _PAPER.at
    return [
        at("Equation 3").exhaustive(
            "equation-3",
            "The steps with kernels ⟨[l^(e−i−1)]Rᵢ⟩ and Rᵢ₊₁ = φᵢ(Rᵢ) make up Sage's isogeny with "
            "kernel ⟨R⟩, for each R = P + [k]Q of order 27 over F_431².",
            lambda: _chain(pushed=True),
        ),
        at("Equation 3").fails("equation-3", "Rᵢ₊₁ = φᵢ(R).", lambda: _chain(pushed=False)),
        at("Table 1").proved(
            "table-1/counts",
            "Our formulas have the table's products, squares and shifts, and its additions where "
            "these are legible: for all but xDBLADD and 4_iso_curve.",
            lambda: counts_agree(_table_1()),
        ),
        at("Section 4.1").proved(
            "strategy-counts",
            "By the weights of Table 4, and for each of the six primes and fields, the optimal "
            "strategy has 666 xDBL and 405 evaluations for 4^108, and 407 xTPL and 597 for 3^137.",
            lambda: _strategies((4, 108, 666, 405), (3, 137, 407, 597)),
        ),
        at("Section 4.1").fails(
            "strategy-counts",
            "the 407 xTPL and 597 evaluations belong to the chain of 108 steps.",
            lambda: _strategies((3, 108, 407, 597)),
        ),
        at("Tables 5 and 6").proved(
            "tables-5-6/counts",
            "In rows (a) to (d), a counted exchange has exactly the published squares, shifts and "
            "reductions. Alice's chains have 1 product more and 203 additions fewer, and Bob's the "
            "same products and 13 additions more.",
            lambda: agree(Verdict.PROVED, "exact count of a run that never branches", _counts()),
        ),
        at("Tables 4, 5 and 6").arithmetic(
            "tables-5-6/complexity",
            "Each published complexity is the sum of the published calls by the weights of Table "
            "4.",
            lambda: agree(Verdict.ARITHMETIC, "weighted sums of the published figures", _sums()),
        ),
        at("Section 4.2").arithmetic(
            "gains",
            "In the published complexities, x² − x − 1 saves 1 to 2% over x² + 1 at p434−, and "
            "4 to 5% over x² − 5 at p441+.",
            lambda: agree(Verdict.ARITHMETIC, "quotients of the published figures", _gains()),
        ),
    ]


def _chain(pushed: bool) -> Finding:
    params = make_parameters(431)
    curve, basis = Montgomery(params.A, params.B), params.bases[1]
    start = Quotient.trivial(curve, [basis.P, basis.Q])

    p, q = start.points

    def cases() -> Iterator[Case]:
        for k in range(basis.order):
            x, _ = curve.add(basis.P, curve.mul(k, basis.Q)) or basis.P
            walker, first = Walker3(xonly.curve(params.A)), xonly.point(x)
            current = first
            for remaining in reversed(range(basis.exponent)):
                leaf = walker.multiply(current, remaining)
                (current,) = walker.step(leaf, [current if pushed else first])
            expected = start.modulo(p, q, k, basis.order).curve.j_invariant()
            inputs = {"p": 431, "w^2": -1, "a": params.A, "x(R)": x, "compared": "j"}
            yield inputs, j_invariant(walker.curve()), expected

    return agree(Verdict.EXHAUSTIVE, "chains of three steps, against Sage's isogeny", cases())


def _strategies(*stated: tuple[int, int, int, int]) -> Finding:
    cases = (
        (
            {"prime": prime, "field": field, "degree": f"{degree}^{steps}"},
            tuple(counts),
            strategy_counts(prime, field, degree, steps)[1:],
        )
        for prime, field in TABLES_5_AND_6
        for degree, steps, *counts in stated
    )
    return agree(Verdict.PROVED, "dynamic programming with exact weights", cases)


def _table_1() -> Iterator[tuple[dict[str, object], str, Cost]]:
    for name, function, figure in TABLE_1:
        cost = formula_of(function).program.cost
        legible = {key: n for key, n in cost.items() if key[1] is not Unit.ADD or "a" in figure}
        yield {"operation": name}, figure, Cost(legible)


def _counts() -> Iterator[Case]:
    """Rows (e) and (f) are means over random keys, which no count can equal."""

    def columns(counts: Calls) -> list[int | Fraction]:
        return [counts.mul, counts.sqr, counts.add + counts.long_add, counts.shift, counts.mod]

    alice, bob = [1, 0, -203, 0, 0], [0, 0, 13, 0, 0]
    for (prime, field), rows in TABLES_5_AND_6.items():
        chains = zip(exchange_stages(prime), rows, (alice, bob, alice, bob), strict=False)
        for stage, (theirs, _), stated in chains:
            ours = calls(stage.cost, extension_named(field))
            excess = [int(a - b) for a, b in zip(columns(ours), columns(theirs), strict=True)]
            yield {"prime": prime, "field": field, "stage": stage.name}, stated, excess


def _sums() -> Iterator[Case]:
    for (prime, field), rows in TABLES_5_AND_6.items():
        for letter, (counts, total) in zip("abcdef", rows, strict=True):
            inputs = {"prime": prime, "field": field, "row": letter}
            yield inputs, Fraction(total), complexity(counts, prime)


def _gains() -> Iterator[Case]:
    for prime, other, percent in (("p434", "OEF_x2+1", 1), ("p441+", "OEF_x2-5", 4)):
        rows = zip(TABLES_5_AND_6[prime, "EFN_x2-x-1"], TABLES_5_AND_6[prime, other], strict=True)
        for letter, ((_, less), (_, more)) in zip("abcdef", rows, strict=True):
            saved = 100 * (1 - Fraction(less) / Fraction(more))
            yield {"prime": prime, "row": letter}, percent, int(saved)
