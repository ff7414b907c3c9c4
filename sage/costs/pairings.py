"""Counted runs of Miller steps, pairings, and CSIDH's uses of them."""

import functools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from isoproof.algebra.counting import Cost, Tally, Unit
from isoproof.algebra.ring import Kind, conj
from isoproof.costs.units import expand, parse_weights, weigh
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import Ratio
from isoproof.fields.fp2 import Fp2
from isoproof.fields.gaussian import GAUSSIAN
from isoproof.oracles.group_law import Montgomery
from isoproof.pairings import jacobian, miller, steps
from isoproof.pairings.curve import Curve
from isoproof.pairings.cyclotomic import final_exponentiation
from isoproof.pairings.pairing import Method, tate_entangled, tate_shared
from isoproof.pairings.steps import Coordinates, Step
from isoproof.params.generate import make_parameters
from isoproof.params.parameter_set import ParameterSet
from isoproof.protocols.csidh import Csidh
from isoproof.protocols.csidh_curve import CsidhCurve, Setting
from isoproof.protocols.csidh_validation import doliskani_test, pairing_attempt
from isoproof.support.seeded import Stream

# Cai, Lin and Zhao's estimates.
WEIGHTS = parse_weights("M=3, S=2, m=1, s=0.8, i=30, I=33.6")

# The counts of a step do not depend on the prime.
_STEP_PRIME = "2^4*3^3-1"


def products(cost: Cost) -> Cost:
    """Return the products and squares of a cost, without its sums."""
    return Cost({key: n for key, n in cost.items() if key[1] in (Unit.MUL, Unit.SQR)})


def in_m(cost: Cost, runs: int = 1) -> Fraction:
    """Return a cost in products of F_p, by Cai, Lin and Zhao's weights."""
    return weigh(cost, WEIGHTS) / runs


def _counted(work: Callable[[Fp2], object]) -> Cost:
    tally = Tally()
    work(Fp2(431, GAUSSIAN).counting(tally))
    return tally.cost


def _point(coordinates: Coordinates, value: Any) -> Any:
    kind = jacobian.Jacobian if coordinates is Coordinates.JACOBIAN else jacobian.Modified
    return kind(*(value(k) for k in range(4)))


def step_cost(step: Step, coordinates: Coordinates, degree: int) -> Cost:
    """Return the cost of a whole step: the point, the lines, and f with a conjugate."""

    def work(field: Fp2) -> None:
        value = field if degree == 1 else field.base
        p, q = Affine(value(5), value(6)), Affine(value(7), value(8))
        _, found = steps.advance(step, _point(coordinates, value), p, value(9))
        if degree == 1:
            start = Ratio(field(2), field(1))
            miller.accumulate(start, step.power, steps.value(step, start.num, found, p, q), True)
        else:
            above, below = steps.twisted_value(
                step, field(2), found, q, lambda z: field.element(*z)
            )
            _ = below is None or above * conj(below)

    return _counted(work)


def point_cost(step: Step, coordinates: Coordinates) -> Cost:
    """Return the cost in F_p² of a step's doublings and addition, without any line."""

    def double(field: Fp2) -> object:
        r = _point(coordinates, field)
        if coordinates is Coordinates.JACOBIAN:
            return jacobian.double_jacobian(r, field(9))
        return jacobian.double_modified(r)

    def add(field: Fp2) -> object:
        p = Affine(field(5), field(6))
        return steps.advance(Step.ADD, _point(coordinates, field), p, field(9))

    return step.power // 2 * _counted(double) + abs(step.addend) * _counted(add)


def pairing_cost(params: ParameterSet, work: Callable[[Curve], object]) -> Cost:
    """Return the cost of some work on a set's curve."""
    tally = Tally()
    work(Curve(params.field.counting(tally), params.A, params.B))
    return tally.cost


def zanon_step_cost(prime: int, count: int, entangled: bool = False) -> Cost:
    """Return, in F_p, what one more step adds to `count` pairings by Algorithm A.1 or A.2.

    A shift counts as a sum, and a conjugation as nothing, as in the paper.
    """
    params = make_parameters(_STEP_PRIME)
    field, curve = params.field, Montgomery(params.A, params.B)
    basis = next(basis for basis in params.bases if basis.prime == prime)
    for r in range(1, params.p):
        x = -params.A / (1 + field.element(r, r) ** 2)
        if y := field.sqrt(curve.y_squared(x)):
            break
    seconds = [(x, y), (-x - params.A, field.element(r, r) * y)][:count]

    def loop(e: int) -> Cost:
        p, n = curve.mul(prime ** (basis.exponent - e), basis.P), prime**e
        if entangled:
            total = pairing_cost(params, lambda c: tate_entangled(c, e, p, seconds[0], r))
        else:
            total = pairing_cost(params, lambda c: tate_shared(c, n, p, seconds, Method.ZANON))
        reduction = _counted(lambda f: final_exponentiation(f, n, [f(2)] * count))
        return total - reduction

    step = loop(basis.exponent) - loop(basis.exponent - 1)
    in_fp = expand(Cost({key: n for key, n in step.items() if key[1] is not Unit.CONJ}), GAUSSIAN)
    shifts = in_fp.of(Unit.SHIFT)
    return in_fp + Cost({(Kind.FP, Unit.ADD): shifts, (Kind.FP, Unit.SHIFT): -shifts})


@functools.lru_cache(4)
def csidh_keys(params_name: str, count: int) -> list[int]:
    """Return valid keys other than 0: the first steps of a walk by the least prime."""
    csidh, keys = Csidh(make_parameters(params_name)), [0]
    for _ in range(count):
        keys.append(csidh.action([1] + [0] * (len(csidh.primes) - 1), keys[-1]))
    return keys[1:]


def csidh_cost(
    params: ParameterSet, keys: Sequence[int], work: Callable[[CsidhCurve], object], **options: Any
) -> Cost:
    """Return the total cost of some work on each key, with the options of `Setting`."""
    tally = Tally()
    setting = Setting(params, tally=tally, **options)
    for key in keys:
        work(CsidhCurve(setting, key))
    return tally.cost


def one_pairing_attempt(curve: CsidhCurve) -> bool | None:
    """Try to validate a key with Elligator's first points."""
    return pairing_attempt(curve, *next(curve.elligator()), set())


def seeded_doliskani(curve: CsidhCurve) -> bool:
    """Run Doliskani's test at a seeded point."""
    return doliskani_test(curve, curve.setting.gaussian.random(Stream("doliskani", int(curve.a))))


def retry_probability(setting: Setting) -> Fraction:
    """Return how often one pairing of uniform points proves nothing about a valid key."""
    n = math.prod(setting.test_primes)

    def succeeds(primes: Sequence[int], lost: int) -> Fraction:
        if 4 * (n // lost) ** 2 <= setting.p:
            return Fraction(0)
        if not primes:
            return Fraction(1)
        kept = Fraction(primes[0] - 1, primes[0]) ** 2
        return kept * succeeds(primes[1:], lost) + (1 - kept) * succeeds(
            primes[1:], lost * primes[0]
        )

    return 1 - succeeds(setting.test_primes, 1)
