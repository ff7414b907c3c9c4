"""CSIDH: Cai, Lin and Zhao's Section 4, and the action and validation that the library has."""

import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from isoproof.algebra.ring import Pair
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.costs import pairings as counted
from isoproof.curves.affine import Affine, recover_y
from isoproof.curves.xonly import XZ
from isoproof.fields.gaussian import gaussian_product, gaussian_square
from isoproof.fields.integers import last_digit
from isoproof.oracles.csidh import PrimeCurve, PrimePoint, class_group_action
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import PariCurve
from isoproof.pairings.cyclotomic import cyclotomic_trace, order_primes
from isoproof.params.generate import make_parameters
from isoproof.protocols.csidh import Csidh
from isoproof.protocols.csidh_curve import CsidhCurve, Setting
from isoproof.protocols.csidh_validation import point_order_test
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import identity
from isoproof.support.sources import CAI

_PAPER = Topic("cai-lin-zhao", CAI)
_OURS = Topic("csidh", CAI)
_TOY, _R = 419, 105


def claims() -> list[Claim]:
    """Return the claims."""
    return [*_paper_claims(), *_own_claims()]


def _exhaustive(
    what: str, cases: Callable[..., Iterator[Case]], *options: Any
) -> Callable[[], Finding]:
    return lambda: agree(Verdict.EXHAUSTIVE, what, cases(*options))


def _paper_claims() -> list[Claim]:
    at = _PAPER.at
    pairs = "all multiples of one basis at p = 419, up to units"
    points = "all points of y² = x³ + x over F_419"
    keys = "every key at p = 419"
    return [
        at("Section 4.1").exhaustive(
            "full-order",
            "τ_r(P, Q) generates μ_r if and only if P and Q have order r; ζ₀ generates μ_r.",
            _exhaustive(pairs, _pairing_orders, _R),
        ),
        at("Section 4.1").fails(
            "full-order",
            "τ_r(P, Q) is a power ζ₀^λ of a generator of μ_(p+1), with λ a unit.",
            _exhaustive(pairs, _pairing_orders, _TOY + 1),
        ),
        at("Section 4.2").exhaustive(
            "probability",
            "ℓ divides the order of a random point with probability 1 − 1/ℓ.",
            _exhaustive(points, _probabilities, lambda prime: 1 - Fraction(1, prime)),
        ),
        at("Section 4.2").fails(
            "probability",
            "ℓ divides the order of a random point with probability 1/ℓ.",
            _exhaustive(points, _probabilities, lambda prime: Fraction(1, prime)),
        ),
        at("Equation 7").exhaustive(
            "equation-7",
            "[N]P′ = O gives [N − 1]P′ = −P′ for a last digit 1, and [N + 1]P′ = P′ for −1.",
            _exhaustive(points, _last_points, -1),
        ),
        at("Equation 7").fails(
            "equation-7",
            "[N − 1]P′ = P′ for a last digit 1, and [N + 1]P′ = −P′ for −1.",
            _exhaustive(points, _last_points, 1),
        ),
        at("Section 4.2").control(
            "point-check/control",
            "the order of the pairing decides supersingularity without Equation 7.",
            _exhaustive("every A at p = 419", _without_point_check),
        ),
        at("Section 4.2").proved(
            "okeya-sakurai",
            "Okeya and Sakurai's formula, as printed and in projective form, recovers y.",
            lambda: identity(
                _recovery,
                {
                    "y1": lambda a, x1, y1: y1**2 - x1 * (x1 * (x1 + a) + 1),
                    "y2": lambda a, x2, y2: y2**2 - x2 * (x2 * (x2 + a) + 1),
                },
            ),
            recover_y,
        ),
        at("Algorithm 5").exhaustive(
            "algorithm-5",
            "With I_P and I_Q taken within I_v, it returns two points of order r.",
            _exhaustive(keys, _generated_bases),
        ),
        at("Algorithm 5, line 7").fails(
            "algorithm-5",
            "with I_P all the j for which ℓ_j does not divide ord(P_v), lines 8 to 15 leave P "
            "with order r.",
            _exhaustive(pairs, _printed_generation),
        ),
        at("Section 4.4").sampled(
            "speed-up",
            "At csidh-512 one pairing, with the paper's N, costs 15.3% less than Doliskani's test, "
            "to within one point. It proves nothing for 2.45% of the points.",
            _speed_up,
        ),
    ]


def _own_claims() -> list[Claim]:
    at = _OURS.at
    return [
        at("Section 4").proved(
            "gaussian",
            "These are the product and the square of F_p(i), and the trace of conj(f) / f.",
            lambda: identity(_gaussian, {"i": lambda i: i**2 + 1}),
            gaussian_product,
            gaussian_square,
            cyclotomic_trace,
        ),
        at("Section 4.1").proved(
            "halving",
            "If x = x([2]H), then x² + Ax + 1 = w² and (h − 1)² / h = 2(x − 1 + w); with −w the "
            "product of the two is −4x(A + 2). So a root and a Legendre symbol test for order r.",
            lambda: identity(_halving),
        ),
        *(
            _OURS.at("Section 4.2").exhaustive(
                f"validation/{p}",
                "The test by pairings and the test by point orders agree with point counting.",
                _exhaustive(f"every A at p = {p}, against PARI", validations, p),
                on_request=p > _TOY,
            )
            for p in (_TOY, 78539)
        ),
        at("Section 4.1").exhaustive(
            "basis-verification",
            "Verification accepts just the points of order r, with and without λ.",
            _exhaustive("one key at p = 419, every P with one Q and conversely", _verifications),
        ),
        at("Section 4").exhaustive(
            "action",
            "The action is the chain of Vélu's isogenies, on the curve for a positive exponent.",
            _exhaustive("every key at p = 419, each prime and sign", _actions),
        ),
    ]


def _toy() -> Csidh:
    return Csidh(make_parameters(_TOY))


def _cardinalities(p: int) -> Iterator[tuple[int, int]]:
    return ((a, PrimeCurve(p, a).cardinality()) for a in range(p) if a not in (2, p - 2))


def _keys() -> list[int]:
    return [a for a, count in _cardinalities(_TOY) if count == _TOY + 1]


def _points(curve: PrimeCurve) -> list[PrimePoint]:
    lifted = [point for x in range(curve.p) if (point := curve.lift(x))]
    return [None, *dict.fromkeys([*lifted, *((x, -y % curve.p) for x, y in lifted)])]


def _multiples() -> Iterator[tuple[tuple[int, int], tuple[int, int], int, int]]:
    """Yield [j]P and [k]Q for a basis of y² = x³ + x, and j and k, the proper divisors of r."""
    curves = PrimeCurve(_TOY, 0), PrimeCurve(_TOY, 0, twist=True)
    basis = [curve.point_of_order((3, 5, 7)) for curve in curves]
    for j, k in itertools.product((1, 3, 5, 7, 15, 21, 35), repeat=2):
        p, q = curves[0].mul(j, basis[0]), curves[1].mul(k, basis[1])
        assert p and q
        yield p, q, j, k


def _pairing_orders(wanted: int) -> Iterator[Case]:
    field = _toy().setting.gaussian
    oracle = PariCurve(Montgomery(field(0), field(1)))
    for p, q, j, k in _multiples():
        value = oracle.tate(_R, (field(p[0]), field(p[1])), (field(q[0]), field.element(0, q[1])))
        order = int(value.multiplicative_order())
        if j == k == 1 or order == wanted:
            yield {"p": _TOY, "A": 0, "P": p, "Q": q}, (wanted, 1, 1), (order, j, k)
        else:
            yield {"p": _TOY, "A": 0, "P": p, "Q": q}, order, _R // math.lcm(j, k)


def _probabilities(stated: Callable[[int], Fraction]) -> Iterator[Case]:
    curve = PrimeCurve(_TOY, 0)
    orders = [curve.order(point) for point in _points(curve)]
    for prime in (3, 5, 7):
        share = Fraction(sum(order % prime == 0 for order in orders), len(orders))
        yield {"p": _TOY, "A": 0, "ℓ": prime}, stated(prime), share


def _last_points(sign: int) -> Iterator[Case]:
    curve = PrimeCurve(_TOY, 0)
    for n, point in itertools.product((21, 35), _points(curve)):
        multiple, digit = curve.mul((_TOY + 1) // n, point), last_digit(n)
        at = {"p": _TOY, "A": 0, "N": n, "P′": multiple}
        yield at, curve.mul(sign * digit, multiple), curve.mul(n - digit, multiple)


def _without_point_check() -> Iterator[Case]:
    setting = _toy().setting
    for a, count in _cardinalities(_TOY):
        curve = CsidhCurve(setting, a)
        p, q = next(curve.elligator())
        multiple = curve.multiply(4, p)
        if multiple and (loop := curve.miller_lines(_R, multiple)).reaches_infinity is not None:
            found = list(order_primes(curve.pairing_trace(loop, _R, q), setting.primes))
            if math.prod(found) ** 2 > 16 * _TOY:
                yield {"p": _TOY, "A": a}, f"{_TOY + 1} points", f"{count} points"


def _recovery(a: Any, x1: Any, y1: Any, x2: Any, y2: Any, z: Any, w: Any) -> tuple[Any, Any]:
    total = Montgomery(a, a * 0 + 1).add((x1, y1), (x2, y2))
    assert total
    printed = (x1 * x2 + 1) * (x2 + x1 + 2 * a) - 2 * a - (x2 - x1) ** 2 * total[0]
    found = recover_y(Affine(x1, y1), XZ(x2 * z, z), XZ(total[0] * w, w), a)
    return (printed / (2 * y1), found.x / found.z, found.y / found.z), (y2, x2, y2)


def _generated_bases() -> Iterator[Case]:
    csidh = _toy()
    for a in _keys():
        p, q = csidh.generate_basis(a)
        orders = PrimeCurve(_TOY, a).order(p, _R), PrimeCurve(_TOY, a, twist=True).order(q, _R)
        yield {"p": _TOY, "A": a, "P": p, "Q": q}, orders, (_R, _R)


def _printed_generation() -> Iterator[Case]:
    """Run lines 5 to 15 on P = [3]G, with a Q of order r and each point as the next P′."""
    curve = PrimeCurve(_TOY, 0)
    p = curve.mul(3, curve.point_of_order((3, 5, 7)))
    # I_v = {3} and P_v = O, so I_P holds every prime, and line 10 leaves P′ as it is.
    for candidate in _points(curve):
        if curve.order(candidate, _R) == _R:
            at = {"p": _TOY, "A": 0, "P": p, "P′": candidate}
            yield at, f"order {_R}", f"order {curve.order(curve.add(p, candidate), _R)}"


def _speed_up() -> Finding:
    params, keys = make_parameters("csidh-512"), counted.csidh_keys("csidh-512", 2)
    baseline = counted.in_m(counted.csidh_cost(params, keys[:1], counted.seeded_doliskani))
    ours = counted.in_m(counted.csidh_cost(params, keys, counted.one_pairing_attempt, spare=1), 2)
    saved = 100 - 100 * ours / baseline
    retries = 100 * counted.retry_probability(Setting(params, spare=1))
    figures = (
        f"{float(ours):.0f}m against {float(baseline):.0f}m, which is {float(saved):.1f}% less"
    )
    cases: list[Case] = [
        ({"counted": figures}, abs(saved - Fraction("15.3")) <= 1, True),
        ({}, "2.45", f"{float(retries):.2f}"),
    ]
    return agree(Verdict.SAMPLED, f"counted runs on two keys: {figures}", cases)


def _gaussian(a: Any, b: Any, c: Any, d: Any, i: Any) -> tuple[Any, Any]:
    product = gaussian_product(Pair(a, b), Pair(c, d))
    square, trace = (
        gaussian_square(Pair(a, b)),
        cyclotomic_trace(Pair(a, b)),
    )
    f, mirrored = a + b * i, a - b * i
    got = product.c0 + product.c1 * i, square.c0 + square.c1 * i, trace.num / trace.den
    return got, (f * (c + d * i), f**2, f / mirrored + mirrored / f)


def _halving(a: Any, h: Any) -> tuple[Any, Any]:
    x = (h**2 - 1) ** 2 / (4 * h * (h**2 + a * h + 1))
    w = (h - 1) ** 2 / (2 * h) - (x - 1)
    return (w**2, 4 * (x - 1 + w) * (x - 1 - w)), (x**2 + a * x + 1, -4 * x * (a + 2))


def validations(p: int) -> Iterator[Case]:
    """Yield both tests' verdicts on every curve of a small prime, and the one of point counting."""
    csidh = Csidh(make_parameters(p))
    for a, count in _cardinalities(p):
        verdicts = {csidh.validate(a), point_order_test(CsidhCurve(csidh.setting, a))}
        yield {"p": p, "A": a}, verdicts, {count == p + 1}


def _verifications() -> Iterator[Case]:
    csidh, a = _toy(), _keys()[1]
    curves = PrimeCurve(_TOY, a), PrimeCurve(_TOY, a, twist=True)
    basis = [curve.point_of_order(csidh.primes) for curve in curves]
    exponent = csidh.basis_exponent(a, *basis)
    for side, curve in enumerate(curves):
        for point in _points(curve):
            p, q = (basis[0], point) if side else (point, basis[1])
            got = csidh.verify_basis(a, p, q), csidh.verify_basis(a, p, q, exponent)
            same = point is not None and point[0] == basis[side][0]
            yield {"p": _TOY, "A": a, "P": p, "Q": q}, got, (curve.order(point, _R) == _R, same)


def _actions() -> Iterator[Case]:
    csidh = _toy()
    for a, index, sign in itertools.product(_keys(), range(3), (1, -1)):
        key = [sign if i == index else 0 for i in range(3)]
        expected = class_group_action(_TOY, csidh.primes, key, a)
        yield {"p": _TOY, "A": a, "exponents": key}, csidh.action(key, a), expected
