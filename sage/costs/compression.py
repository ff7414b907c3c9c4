"""Counted runs of the basis searches and logarithms of key compression, in products of F_p."""

import functools
import itertools
import statistics
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from isoproof.algebra.counting import Cost, Tally, Unit
from isoproof.algebra.ring import Kind
from isoproof.compression import baselines, entangled, points, three_torsion, zanon
from isoproof.compression.logarithm import Logarithm, edge_costs
from isoproof.compression.points import Torsion
from isoproof.compression.precomputed_basis import require_compression
from isoproof.costs import units
from isoproof.curves.strategy import Weight, optimal_strategy
from isoproof.fields.fp2 import Element, Fp2
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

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


@functools.cache
def _exponentiation(field: Fp2) -> Fraction:
    tally = Tally()
    entangled.quarter_power(field, field.base.counting(tally)(2))
    return units.weigh(tally.cost, _WEIGHTS)


def products(cost: Cost, field: Fp2) -> Fraction:
    """Return a cost in F_p as a number of products.

    As in the paper, a Legendre symbol is an exponentiation, and a root in F_p² is two of them
    and an inversion.
    """
    legendre = _exponentiation(field)
    extra = {(Kind.FP, Unit.LEGENDRE): legendre, (Kind.FP2, Unit.ROOT): 2 * legendre + 100}
    return units.weigh(cost, {**_WEIGHTS, **extra})


def walked_curves(params: ParameterSet) -> Iterator[Element]:
    """Yield the coefficients along a seeded walk of 2-isogenies from the starting curve."""
    stream, a = Stream("walked curves", params.p), params.A
    while True:
        for _ in range(4):
            root = params.field.sqrt(a**2 - 4)
            assert root is not None
            a = 2 - (stream.choice((root, -root)) - a) ** 2
        yield a


def _naive_from_hint(torsion: Torsion, a: Element, hint: bytes, multiple: int) -> None:
    """Rebuild a basis with its y-coordinates, and multiply both points, as Section 4.1 counts."""
    triple = three_torsion.basis_from_hint(torsion.field, a, hint)
    points.lift(torsion.field, a, triple[0].x)
    for point in triple[:2]:
        points.multiply(multiple, point, a)


def _searches(two: Torsion, three: Torsion, a: Element) -> Iterator[str]:
    """Run each search on one curve, and yield its name when it is done."""
    baselines.plain_two_power_basis(two, a)
    yield "plain"
    hint = entangled.entangled_points(two.field, a)[2]
    yield "entangled"
    entangled.entangled_points(two.field, a, hint)
    yield "entangled, from the hint"
    baselines.descent_basis(three, a)
    yield "3-descent"
    hint = zanon.new_basis(three, a)[2]
    yield "naive"
    _naive_from_hint(three, a, hint, three.cofactor * three.order // 3)
    yield "naive, from the hint, tested"
    _naive_from_hint(three, a, hint, three.cofactor)
    yield "naive, from the hint"


def basis_costs(params: ParameterSet, runs: int) -> dict[str, list[Cost]]:
    """Return the cost of each basis search on the same seeded curves."""
    require_compression(params)
    if params.field.extension.name != "OEF_x2+1":
        raise InputError("the paper's costs are those of the field OEF_x2+1")
    assert params.sidh
    tally, before = Tally(), Cost()
    field = params.field.counting(tally)
    two, three = (Torsion(field, params.sign, b.prime, b.exponent) for b in params.sidh)
    costs: dict[str, list[Cost]] = {}
    for a in itertools.islice(walked_curves(params), runs):
        for name in _searches(two, three, field(a)):
            costs.setdefault(name, []).append(units.expand(tally.cost - before, field.extension))
            before = tally.cost
    # The printed Algorithm 4.1 lacks the one Legendre symbol by which a wrong class is noticed.
    test = units.expand(Cost({(Kind.FP2, Unit.LEGENDRE): 1}), field.extension)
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
