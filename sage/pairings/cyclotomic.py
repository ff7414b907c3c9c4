"""The group of elements of norm 1 in F_p²: final exponentiation, Lucas sequences and orders."""

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import TypeVar

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Base, Kind, Pair, R, conj, constant
from isoproof.curves.ladders import montgomery_ladder
from isoproof.curves.xonly import Ratio
from isoproof.fields.fp2 import Element, Fp2
from isoproof.fields.gaussian import GAUSSIAN
from isoproof.fields.integers import naf, strip
from isoproof.support.errors import InputError
from isoproof.support.sources import CAI, ZANON

T = TypeVar("T")


@formula(f"{ZANON}, Section 6", Kind.FP)
def gaussian_cyclotomic_square(z: Pair[R]) -> Pair[R]:
    """Return z², for z of norm 1 in F_p(i)."""
    return Pair(2 * z.c0**2 - 1, (z.c0 + z.c1) ** 2 - 1)


@formula(f"{ZANON}, Section 6")
def cyclotomic_square_by_trace(z: R, trace: Base) -> R:
    """Return z², for z of norm 1 in any quadratic extension."""
    square: R = z * trace - 1
    return square


@formula(f"{ZANON}, Section 6")
def cyclotomic_cube_by_trace(z: R, trace: Base) -> R:
    """Return z³, for z of norm 1 in any quadratic extension."""
    cube: R = z * (trace**2 - 1) - trace
    return cube


@formula(f"{CAI}, Section 4.1", Kind.FP)
def cyclotomic_trace(f: Pair[R]) -> Ratio[R]:
    """Return the trace of f^(p−1), for f in F_p(i)."""
    real, imaginary = f.c0**2, f.c1**2
    return Ratio(2 * (real - imaginary), real + imaginary)


@formula(f"{CAI}, Section 4.1", Kind.FP)
def lucas_step(u: R, v: R, trace: R) -> tuple[R, R]:
    """Return the traces of z^(2j) and z^(j+k) from those of z^j, z^k and z^(j−k) = z^(±1)."""
    return u**2 - 2, u * v - trace


def lucas(trace: R, k: int) -> R:
    """Return the trace of z^k, from the trace of z, which has norm 1."""
    if abs(k) == 1:
        return trace
    return montgomery_ladder(abs(k), constant(2, trace), trace, lucas_step, trace)[0]


def inverses(values: Sequence[R]) -> list[R]:
    """Return the inverses of non-zero values, with one inversion (Montgomery's trick)."""
    if not values:
        return []
    partial = list(itertools.accumulate(values, operator.mul))
    inverse, found = 1 / partial[-1], []
    for value, before in zip(values[:0:-1], partial[-2::-1], strict=True):
        found.append(inverse * before)
        inverse *= value
    return [inverse, *reversed(found)]


def _squared(field: Fp2, z: Element, times: int = 1) -> Element:
    if field.extension == GAUSSIAN:
        pair = field.pair(z)
        for _ in range(times):
            pair = gaussian_cyclotomic_square(pair)
        return field.element(*pair)
    for _ in range(times):
        z = cyclotomic_square_by_trace(z, field.extension.trace(field.pair(z)))
    return z


def cyclotomic_power(field: Fp2, z: Element, k: int) -> Element:
    """Return z^k for z of norm 1: squarings and cubings for k's 2s and 3s, a NAF for the rest."""
    if k <= 0:
        return cyclotomic_power(field, conj(z), -k) if k else field(1)
    odd, twos = strip(2, int(k))
    rest, threes = strip(3, odd)
    power, factors, pending = z, {1: z, -1: conj(z)}, 0
    for digit in naf(rest)[1:]:
        pending += 1
        if digit:
            power, pending = _squared(field, power, pending) * factors[digit], 0
    for _ in range(threes):
        power = cyclotomic_cube_by_trace(power, field.extension.trace(field.pair(power)))
    return _squared(field, power, twos)


def final_exponentiation(
    field: Fp2, n: int, values: Sequence[Element], denominators: Sequence[Element] | None = None
) -> list[Element]:
    """Return (value / denominator)^((p² − 1) / n) for each, with at most one inversion in all."""
    p, n = field.p, int(n)
    if n < 1 or (p * p - 1) % n:
        raise InputError(f"the order {n} does not divide p² − 1")
    if not all(values) or not all(denominators or ()):
        raise InputError("0 has no final exponentiation")
    if (p + 1) % n:
        if denominators is not None:
            values = [f * g for f, g in zip(values, inverses(denominators), strict=True)]
        if (p - 1) % n:
            return [f ** ((p * p - 1) // n) for f in values]
        return [field(field.norm(f) ** ((p - 1) // n)) for f in values]
    if denominators is not None:
        values = [f * conj(g) for f, g in zip(values, denominators, strict=True)]
    scales = inverses([field.norm(f) for f in values])
    units = [conj(f) ** 2 * scale for f, scale in zip(values, scales, strict=True)]
    return [cyclotomic_power(field, z, (p + 1) // n) for z in units]


def components(
    element: T, primes: Sequence[int], power: Callable[[T, int], T], trivial: Callable[[T], bool]
) -> Iterator[tuple[int, T]]:
    """Yield (ℓ, element^(N/ℓ)) for the primes at which that is not trivial; N is their product.

    If the element's order divides N, these are the primes of its order. They come by divide and
    conquer, from the last, and no work is done for those that are not asked for.
    """
    if not primes or trivial(element):
        return
    if len(primes) == 1:
        yield primes[0], element
        return
    low, high = primes[: len(primes) // 2], primes[len(primes) // 2 :]
    yield from components(power(element, prod(low)), high, power, trivial)
    yield from components(power(element, prod(high)), low, power, trivial)


def order_primes(trace: Element, primes: Sequence[int]) -> Iterator[int]:
    """Yield the primes of the order of an element of norm 1, which divides their product."""
    return (prime for prime, _ in components(trace, primes, lucas, lambda t: bool(t == 2)))
