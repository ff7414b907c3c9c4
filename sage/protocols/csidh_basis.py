"""Bases of the r-torsion, r = (p + 1) / 4: P on the curve over F_p, and Q on its twist."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from isoproof.algebra import cas
from isoproof.algebra.counting import plain
from isoproof.curves.affine import Affine
from isoproof.curves.ladders import affine_ladder
from isoproof.curves.xonly import point
from isoproof.fields.fp2 import Element, Fp2
from isoproof.fields.gaussian import GAUSSIAN
from isoproof.pairings.cyclotomic import final_exponentiation, lucas, order_primes
from isoproof.protocols.csidh_curve import CsidhCurve, Setting, mirror
from isoproof.protocols.csidh_validation import pairing_test, proves_supersingular
from isoproof.support.errors import InputError, IsoproofError

T = TypeVar("T")


@functools.lru_cache(maxsize=8)
def _generator(p: int, primes: tuple[int, ...]) -> tuple[Element, int]:
    field = Fp2(p, GAUSSIAN)
    for k in itertools.count(2):
        zeta = (field.element(k, 1) / field.element(k, -1)) ** 4
        trace = GAUSSIAN.trace(field.pair(zeta))
        if len(list(order_primes(trace, primes))) == len(primes):
            return zeta, int(trace)
    raise AssertionError


def generator_trace(setting: Setting) -> int:
    """Return the trace of ζ₀ = ((k + i) / (k − i))⁴, for the least k that gives it order r."""
    return _generator(setting.p, setting.primes)[1]


def pairing_is_primitive(
    curve: CsidhCurve, p: Affine[Element], q: Affine[Element], exponent: int | None = None
) -> bool:
    """Return whether [r]P = O and τ_r(P, Q) has order r: Cai, Lin and Zhao's Section 4.1.

    With an exponent λ prime to r, the pairing must be ζ₀^(±λ), and no order is computed.
    """
    setting = curve.setting
    loop = curve.miller_lines(setting.r, p)
    if not loop.reaches_infinity or not q.y:
        return False
    trace = curve.pairing_trace(loop, setting.r, q)
    if exponent is None:
        return len(list(order_primes(trace, setting.primes))) == len(setting.primes)
    expected = lucas(setting.field(generator_trace(setting)), exponent)
    return math.gcd(exponent, setting.r) == 1 and bool(trace == expected)


def has_odd_order(curve: CsidhCurve, x: Element) -> bool:
    """Return whether the point of x-coordinate x ≠ 0 on a supersingular curve is a multiple of 4.

    The group is cyclic, and a point is a double if and only if its x-coordinate is a square. A half
    has an x-coordinate h with (h − 1)² / h = 2(x − 1 ± w), w² = x² + Ax + 1. The two values
    multiply to −4x(A + 2), which is a square, and 2 is none.
    """
    field = curve.setting.field
    w = field.sqrt((x + curve.a) * x + 1)
    return w is not None and not field.is_square(x - 1 + w)


def is_basis(
    curve: CsidhCurve,
    p: Affine[Element] | None,
    q: Affine[Element] | None,
    exponent: int | None = None,
) -> bool:
    """Return whether the curve is supersingular, and P and Q both have order exactly r.

    The pairing does not see the part of Q of order 2 or 4, so that is tested apart. Points of order
    r prove the curve supersingular, since 4r = p + 1.
    """
    if p is None or q is None or not pairing_is_primitive(curve, p, q, exponent):
        return False
    return has_odd_order(curve.mirrored, -q.x)


def basis_exponent(curve: CsidhCurve, p: Affine[Element], q: Affine[Element]) -> int:
    """Return λ with τ_r(P, Q) = ζ₀^λ, for a basis."""
    setting = curve.setting
    value = curve.miller_value(curve.miller_lines(setting.r, p), q)
    (pairing,) = final_exponentiation(setting.gaussian, setting.r, [value])
    zeta = _generator(setting.p, setting.primes)[0]
    return int(cas.pari.fflog(plain(pairing), zeta, setting.r))


def generate_basis(curve: CsidhCurve) -> tuple[Affine[Element], Affine[Element]]:
    """Return a basis of a supersingular curve's r-torsion, by Algorithm 5.

    Its sets I_P and I_Q are taken within I_v, without which a later addition may cancel a prime.
    """
    setting, pairs = curve.setting, curve.elligator()
    first = next(pairs, None)
    if first is None:
        raise InputError("the curve is not supersingular")
    p, q = curve.multiply(4, first[0]), curve.mirrored.multiply(4, mirror(first[1]))
    # Q stays on the mirrored curve. Its pairing is the fourth power of this one, of equal order.
    loop = p and curve.miller_lines(setting.r, p)
    paired, present = False, list[int]()
    if loop and loop.reaches_infinity:
        trace = curve.pairing_trace(loop, setting.r, first[1])
        paired, present = True, list(order_primes(trace, setting.primes))
    if not proves_supersingular(set(), present, setting.p) and not pairing_test(curve):
        raise InputError("the curve is not supersingular")

    doubtful = [prime for prime in setting.primes if prime not in present]
    p_v = curve.multiply(math.prod(present), p) if doubtful else None
    missing_p = _missing(curve, p_v, doubtful)
    # What the pairing lacks and P has, Q lacks: only the other primes need a look at Q.
    unknown = missing_p if paired else doubtful
    missing_q = [prime for prime in doubtful if prime not in unknown]
    if unknown:
        missing_q += _missing(curve.mirrored, q, unknown, setting.r // math.prod(unknown))

    spare = []  # the points of the twist that come with those of the curve
    while missing_p:
        candidate, twisted = _next(pairs)
        spare.append(twisted)
        patch = curve.multiply((setting.p + 1) // math.prod(missing_p), candidate)
        missing_p = _missing(curve, patch, missing_p)
        p, p_v = curve.add_coprime(p, patch), curve.add_coprime(p_v, patch)
    if missing_q:
        p_q = curve.multiply(math.prod(doubtful) // math.prod(missing_q), p_v)
        assert p_q is not None
        candidates = itertools.chain(spare, (twisted for _, twisted in pairs))
        q = curve.mirrored.add_coprime(q, _patch(curve, p_q, sorted(missing_q), candidates))
    assert p is not None and q is not None
    return p, Affine(-q.x, q.y)


def _missing(
    curve: CsidhCurve, p: Affine[Element] | None, primes: Sequence[int], cofactor: int = 1
) -> list[int]:
    """Return the primes that the order of [cofactor]P lacks; it divides their product."""
    if p is None:
        return list(primes)
    multiple = point(p.x) if cofactor == 1 else affine_ladder(cofactor, p.x, curve.a24)[0]
    present = dict(curve.components(multiple, primes))
    return [prime for prime in primes if prime not in present]


def _patch(
    curve: CsidhCurve,
    p: Affine[Element],
    primes: Sequence[int],
    candidates: Iterator[Affine[Element]],
) -> Affine[Element] | None:
    """Return a point of the mirrored curve with the order of P. P's lines are computed once."""
    order = math.prod(primes)
    loop = curve.miller_lines(order, p)
    while True:
        q = _next(candidates)
        if len(list(order_primes(curve.pairing_trace(loop, order, q), primes))) == len(primes):
            return curve.mirrored.multiply((curve.setting.p + 1) // order, mirror(q))


def _next(candidates: Iterator[T]) -> T:
    for candidate in candidates:
        return candidate
    raise IsoproofError("Elligator's points do not generate the torsion of this curve")
