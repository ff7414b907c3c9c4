"""Counted runs of the basis searches and logarithms of key compression, in products of F_p."""

import statistics
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from isoproof.algebra.counting import Cost, Tally, Unit
from isoproof.algebra.ring import Kind, half
from isoproof.compression import baselines, entangled, points, ternary, zanon
from isoproof.compression.frames import unsupported
from isoproof.compression.logarithm import Logarithm, edge_costs
from isoproof.compression.points import Torsion
from isoproof.curves.strategy import Weight, optimal_strategy
from isoproof.fields.fp2 import Element, Fp2
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream
from isoproof.verify.costs import units

# Zanon et al.'s: a square is 0.8 products, an inversion 100, and a sum nothing.
_WEIGHTS = units.parse_weights("m=1, s=0.8, i=100")


class Mean(NamedTuple):
    """The mean of some runs, with its standard error."""

    value: float
    error: float

    def __truediv__(self, other: "Mean") -> "Mean":
        ratio = self.value / other.value
        relative = (self.error / self.value) ** 2 + (other.error / other.value) ** 2
        return Mean(ratio, ratio * relative**0.5)


def mean(values: list[Fraction]) -> Mean:
    """Return the mean of two or more values."""
    return Mean(float(statistics.mean(values)), statistics.stdev(values) / len(values) ** 0.5)


def counted(field: Fp2, run: Callable[[Fp2], object]) -> Cost:
    """Return the cost in F_p of what `run` does with a counting field."""
    tally = Tally()
    run(field.counting(tally))
    return units.expand(tally.cost, field.extension)


def products(cost: Cost, field: Fp2) -> Fraction:
    """Return a cost in F_p as a number of products.

    As in the paper, a quadratic character is an exponentiation, and a root in F_p² is two of them
    and an inversion.
    """
    exponentiation = counted(field, lambda f: entangled.quarter_power(f, f.base(2)))
    character = units.weigh(exponentiation, _WEIGHTS)
    extra = {(Kind.FP, Unit.CHARACTER): character, (Kind.FP2, Unit.ROOT): 2 * character + 100}
    return units.weigh(cost, {**_WEIGHTS, **extra})


def walked_curves(params: ParameterSet) -> Iterator[Element]:
    """Yield the coefficients along a seeded walk of 2-isogenies from the starting curve."""
    stream, a = Stream("walked curves", params.p), params.A
    while True:
        for _ in range(4):
            root = params.field.sqrt(a**2 - 4) * stream.choice((1, -1))  # type: ignore[operator]
            a = 2 - 4 * half(root - a) ** 2
        yield a


def _hinted_ternary(torsion: Torsion, a: Element, hint: bytes, multiple: int) -> None:
    """Rebuild a basis with its ordinates, and multiply both points, as Section 4.1 counts."""
    triple = ternary.ternary_from_hint(torsion.field, a, hint)
    points.lift(torsion.field, a, triple[0].x)
    for point in triple[:2]:
        points.multiply(multiple, point, a)


def basis_costs(params: ParameterSet, runs: int) -> dict[str, list[Cost]]:
    """Return the cost of each basis search on the same seeded curves."""
    if reason := unsupported(params):
        raise InputError(f"{params.name}: {reason}")
    if params.field.extension.name != "OEF_x2+1":
        raise InputError("the paper's costs are those of the field OEF_x2+1")
    assert params.sidh
    field, (m, n) = params.field, (basis.exponent for basis in params.sidh)
    two, three = (lambda f: Torsion(f, 1, 2, m)), (lambda f: Torsion(f, 1, 3, n))
    costs: dict[str, list[Cost]] = {}
    for _, a in zip(range(runs), walked_curves(params), strict=False):
        even, odd = entangled.entangled_basis(field, a), ternary.naive_basis(three(field), a)
        searches: dict[str, Callable[[Fp2, Element, bytes, bytes], object]] = {
            "plain": lambda f, a, *_: baselines.plain_binary_basis(two(f), a),
            "entangled": lambda f, a, *_: entangled.entangled_points(f, a),
            "entangled, from the hint": lambda f, a, h, _: entangled.entangled_points(f, a, h),
            "3-descent": lambda f, a, *_: baselines.descent_basis(three(f), a),
            "naive": lambda f, a, *_: zanon.new_basis(three(f), a),
            "naive, from the hint, tested": lambda f, a, _, h: _hinted_ternary(
                three(f), a, h, (f.p + 1) // 3
            ),
            "naive, from the hint": lambda f, a, _, h: _hinted_ternary(
                three(f), a, h, three(f).cofactor
            ),
        }
        for name, search in searches.items():
            tally = Tally()
            counting = field.counting(tally)
            search(counting, counting(a), even.hint, odd.hint)
            costs.setdefault(name, []).append(units.expand(tally.cost, field.extension))
    # The printed Algorithm 4.1 lacks the one character by which a wrong class is noticed.
    test = units.expand(Cost({(Kind.FP2, Unit.CHARACTER): 1}), field.extension)
    costs["entangled, from the hint, untested"] = [
        c - test for c in costs["entangled, from the hint"]
    ]
    return costs


def strategy_cost(leaves: int, left: Weight, right: Weight) -> Fraction:
    """Return the cost of the optimal strategy."""
    lefts, rights = optimal_strategy(leaves, left, right).counts()
    return Fraction(lefts * left + rights * right)


def model_cost(prime: int, exponent: int, window: int) -> Fraction:
    """Return the cost of a logarithm by the model of Section 6.1, in which a digit 0 is free."""
    return strategy_cost(-(-exponent // window), *edge_costs(prime, window))


def counted_logarithms(
    field: Fp2, prime: int, exponent: int, window: int, runs: int, **options: Any
) -> tuple[list[Cost], int]:
    """Return the costs of some seeded logarithms, and the entries of their table."""
    stream, order = Stream("counted logarithms", field.p, prime), prime**exponent
    while (g := field.random(stream) ** ((field.p**2 - 1) // order)) ** (order // prime) == 1:
        pass
    tally, costs = Tally(), []
    counting = field.counting(tally)
    logarithm = Logarithm(counting, g, prime, exponent, window, **options)
    for k in (stream.below(order) for _ in range(runs)):
        before = tally.cost
        if logarithm(counting(g**k)) != k:
            raise AssertionError("a counted logarithm is wrong")
        costs.append(units.expand(tally.cost - before, field.extension))
    return costs, logarithm.entries()
