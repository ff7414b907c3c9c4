"""Whether a curve over a CSIDH prime is supersingular.

A Montgomery curve has a multiple of 4 points, within 2√p of p + 1. If it also has points of orders
whose product d divides p + 1, with 4d > 2√p, it has p + 1 points. If some point is not killed by a
multiple of p + 1, it has not. The two exact tests here answer only with one of these proofs.
"""

import itertools
import math
from collections.abc import Iterable

from isoproof.algebra.ring import conj
from isoproof.curves.affine import Affine
from isoproof.curves.ladders import affine_ladder
from isoproof.curves.xonly import point
from isoproof.fields.fp2 import Element
from isoproof.pairings.cyclotomic import order_primes
from isoproof.protocols.csidh_curve import CsidhCurve

PAIRING_ATTEMPTS = 3


def proves_supersingular(known: set[int], found: Iterable[int], p: int) -> bool:
    """Add primes that divide the number of points to `known`, until there are enough of them."""
    for prime in found:
        known.add(prime)
        if 4 * math.prod(known) ** 2 > p:
            return True
    return False


def pairing_attempt(
    curve: CsidhCurve, p: Affine[Element], q: Affine[Element], known: set[int]
) -> bool | None:
    """Return what one pairing proves (Cai, Lin and Zhao, Section 4.2), or None if nothing."""
    setting = curve.setting
    n = math.prod(setting.test_primes)
    multiple = curve.multiply((setting.p + 1) // n, p)
    if multiple is None:
        return None
    loop = curve.miller_lines(setting.test_length, multiple)
    if not loop.reaches_infinity:
        return loop.reaches_infinity
    found = order_primes(curve.pairing_trace(loop, n, q), setting.test_primes)
    return proves_supersingular(known, found, setting.p) or None


def pairing_test(curve: CsidhCurve) -> bool:
    """Return whether the curve is supersingular, by pairings and then if need be by points."""
    known: set[int] = set()
    for p, q in itertools.islice(curve.elligator(), PAIRING_ATTEMPTS):
        if (verdict := pairing_attempt(curve, p, q, known)) is not None:
            return verdict
    return point_order_test(curve)


def point_order_test(curve: CsidhCurve) -> bool:
    """Return whether the curve is supersingular, by the orders of x = 2, 3, … on it or its twist.

    These have p + 1 ∓ t points, so a prime of p + 1 divides both numbers or neither. The search
    ends: unless t = 0, one of the two groups has an exponent that does not divide p + 1.
    """
    setting, known = curve.setting, set[int]()
    for x in itertools.count(2):
        found = curve.components(curve.x_multiple(point(setting.field(x)), 4), setting.primes)
        for prime, component in itertools.islice(found, 1):
            if curve.x_multiple(component, prime).z:
                return False
            primes = itertools.chain([prime], (other for other, _ in found))
            if proves_supersingular(known, primes, setting.p):
                return True
    raise AssertionError


def doliskani_test(curve: CsidhCurve, u: Element) -> bool:
    """Return whether ψ_p(u)² = 1 and x([p]P) = u, for a point of x-coordinate u ≠ 0 in F_p(i).

    That holds on every supersingular curve, and on another only for a few u: the test is one-sided
    Monte Carlo, and serves as the baseline of costs. This is the form of Banegas, Gilchrist and
    Smith. A ladder of k steps gives Z = ψ_p(u)²·(4u)^(p(2^k − p)).
    """
    p = curve.setting.p
    x, z = affine_ladder(p, u, curve.a24)[0]
    return bool(x == u * z and 4 * x == conj(4 * u) ** (1 << p.bit_length()))
