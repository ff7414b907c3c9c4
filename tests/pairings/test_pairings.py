"""Every loop of the Sage model, against PARI."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.claims._fast_loops import all_arguments, tate_cases, weil_cases
from isoproof.claims._miller import toy
from isoproof.curves.affine import Affine
from isoproof.fields.extension import EXTENSIONS
from isoproof.fields.fp2 import Fp2
from isoproof.fields.gaussian import GAUSSIAN
from isoproof.fields.integers import naf
from isoproof.oracles.csidh import PrimeCurve
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import PariCurve
from isoproof.pairings import cyclotomic, miller, pairing
from isoproof.pairings.curve import Curve, CurveAB, weierstrass_coefficient, weierstrass_point
from isoproof.pairings.cyclotomic import final_exponentiation
from isoproof.pairings.pairing import Method, tate, tate_entangled, tate_shared, weil
from isoproof.pairings.steps import Coordinates, schedule
from isoproof.params.generate import make_parameters
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

slow = pytest.mark.slow


def random_point(field, curve, stream):
    while True:
        x = field.random(stream)
        if y := field.sqrt(curve.y_squared(x)):
            return x, y


@pytest.mark.parametrize(
    ("arguments", "points"),
    [
        pytest.param((7, (0, 0)), 64, marks=slow),
        ((7, (0, 0), (2, 1)), 36),
        pytest.param((7, (1, 1)), 40, marks=slow),
    ],
)
def test_all_pairings_of_a_toy_curve(arguments, points):
    curve = toy(*arguments)
    assert len(curve.orders) == points
    given = all_arguments(curve)
    for shown, got, expected in itertools.chain(tate_cases(given), weil_cases(given)):
        assert got == expected, shown


@pytest.mark.parametrize("prime", ["2^4*3^3-1", "2^4*3^3+1"])
def test_all_multiples_of_a_basis(prime):
    """These loops have several steps, and meet every point at which a line vanishes."""
    params = make_parameters(prime)
    curve, group = Curve(params.field, params.A, params.B), Montgomery(params.A, params.B)
    oracle = PariCurve(group)
    for basis in params.bases:
        n = basis.order
        seconds = [group.mul(k, basis.P) for k in range(n)] + [basis.Q, basis.difference]
        for first, method in itertools.product(seconds[:4], Method):
            expected = [oracle.tate(n, first, q) for q in seconds]
            assert tate_shared(curve, n, first, seconds, method) == expected
        for q, method in itertools.product(seconds, Method):
            assert weil(curve, n, basis.P, q, method) == oracle.weil(n, basis.P, q)


@pytest.mark.parametrize("extension", EXTENSIONS, ids=lambda extension: extension.name)
def test_random_curves_over_each_field(extension):
    p = next(p for p in (53, 71, 107, 109, 127, 163, 181, 191) if extension.applies(p))
    field, stream = Fp2(p, extension), Stream("curves", extension.name)
    for _ in range(12):
        a, b = field.random(stream), field.random(stream)
        if not b or a**2 == 4:
            continue
        curve, oracle = Curve(field, a, b), PariCurve(Montgomery(a, b))
        first, q = (random_point(field, oracle.curve, stream) for _ in range(2))
        order = oracle.order(first)
        n, both = math.gcd(order, p * p - 1), math.lcm(order, oracle.order(q))
        small = oracle.mul(order // n, first)
        for method in Method:
            for second in (q, small):
                assert tate(curve, n, small, second, method) == oracle.tate(n, small, second)
            if both % p:
                assert weil(curve, both, first, q, method) == oracle.weil(both, first, q)


@pytest.mark.parametrize("name", ["p434", "p441+", "p751", "sqisign3-i", "csidh-512"])
def test_samples_at_real_size(name):
    params, stream = make_parameters(name), Stream("pairings", name)
    field, oracle = params.field, PariCurve(Montgomery(params.A, params.B))
    curve = Curve(field, params.A, params.B)
    points = [random_point(field, oracle.curve, stream) for _ in range(2)]
    cases = [(params.exponent, *points)]
    if params.csidh_primes:
        cases.append((params.exponent // 4, *(oracle.mul(4, point) for point in points)))
    else:
        cases += [
            (b.order, oracle.mul(6 * stream.below(b.order) + 1, b.P), b.Q) for b in params.bases[:2]
        ]
    for n, p, q in cases:
        expected = oracle.tate(n, p, points[1]), oracle.weil(n, p, q)
        for method in Method:
            fallback = n.bit_length() <= 8 or n == cases[0][0]
            got = (
                tate(curve, n, p, points[1], method, fallback),
                weil(curve, n, p, q, method, fallback),
            )
            assert got == expected, (n, method)


@pytest.mark.parametrize("coordinates", Coordinates)
@pytest.mark.parametrize(
    ("prime", "orders"), [(107, (3, 9, 27)), (139, (5, 7, 35)), ("csidh-512", None)]
)
def test_embedding_degree_two(prime, orders, coordinates):
    """All points of the toy curves y² = x³ + x; a sample at real size."""
    p = prime if orders else make_parameters(prime).p
    field, sides = Fp2(p, GAUSSIAN), (PrimeCurve(p, 0), PrimeCurve(p, 0, twist=True))
    oracle, model = (
        PariCurve(Montgomery(field(0), field(1))),
        CurveAB(field.base(0), field.base(1)),
    )
    firsts, seconds = (
        [q for x in range(1, p if orders else 8) if (q := side.lift(x))] for side in sides
    )
    closed = 0
    for n in orders or [(p + 1) // 4]:
        for first in {sides[0].mul((p + 1) // n, point) for point in firsts} - {None}:
            start = weierstrass_point(Affine(*map(field.base, first)), model)
            loop = miller.miller_lines(n, start, weierstrass_coefficient(model), coordinates)
            assert loop.reaches_infinity or (
                loop.reaches_infinity is None and sides[0].order(first, n) < n
            )
            for x, y in seconds[: 54 if orders else 1] if loop.reaches_infinity else ():
                q = weierstrass_point(Affine(field.base(x), field.base(y)), model)
                value = miller.evaluate_twisted(loop, q, field)
                expected = oracle.tate(n, tuple(map(field, first)), (field(x), field.element(0, y)))
                assert final_exponentiation(field, n, [value]) == [expected]
                closed += 1
    assert closed


@pytest.mark.parametrize("name", ["2^4*3^3-1", "p434"])
def test_entangled_bases(name):
    params = make_parameters(name)
    field, oracle, basis = (
        params.field,
        PariCurve(Montgomery(params.A, params.B)),
        params.bases[0],
    )
    curve, found = Curve(field, params.A), 0
    for r in range(1, 9):
        t = field.element(r, r)
        x = -params.A / (1 + t**2)
        if y := field.sqrt(oracle.curve.y_squared(x)):
            found += 1
            expected = [oracle.tate(basis.order, basis.P, q) for q in ((x, y), (t**2 * x, t * y))]
            assert tate_entangled(curve, basis.exponent, basis.P, (x, y), r) == expected
    assert found
    with pytest.raises(InputError, match="not entangled"):
        tate_entangled(curve, basis.exponent, basis.P, basis.Q, 1)


@pytest.fixture(scope="module")
def example():
    field = Fp2(431, GAUSSIAN)
    z = field.element
    return Curve(field, 6), (z(364, 40), z(126, 299)), (z(199, 221), z(201, 152))


@pytest.mark.parametrize("method", Method)
def test_a_value_to_check_by_hand(example, method):
    curve, p, q = example
    assert tate(curve, cas.ZZ(27), p, q, method) == curve.field.element(304, 326)
    assert tate(curve, 27, p, Montgomery(curve.field(6), curve.field(1)).add(p, p), method) == 1


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("function", [tate, weil])
def test_bad_arguments_are_refused(example, function, method):
    curve, p, q = example
    off = (p[0], p[1] + 1)
    for n, first, second, cause in [
        (27, off, q, "not on the curve"),
        (27, p, off, "not on the curve"),
        (27, None, off, "not on the curve"),
        (27, p, p[0], "a point is a pair"),
        (9, p, q, "does not divide"),
        (9, p, None, "does not divide"),
        (16, p, q, "does not divide"),
        (1, p, p, "does not divide"),
        (0, p, q, "positive"),
        (-27, p, q, "positive"),
        (27 * 431, p, q, "positive"),
        (27.0, p, q, "integer"),
    ]:
        with pytest.raises(InputError, match=cause):
            function(curve, n, first, second, method)


def test_the_weil_pairing_checks_both_orders(example):
    curve, p, _ = example
    with pytest.raises(InputError, match="does not divide"):
        weil(curve, 27, p, (0, 0))


@pytest.mark.parametrize(("a", "b"), [(2, 1), (-2, 1), (429, 1), (6, 0)])
def test_singular_curves_are_refused(example, a, b):
    with pytest.raises(InputError, match="singular"):
        Curve(example[0].field, a, b)


def test_a_method_may_be_named(example):
    assert pairing.tate(example[0], 27, *example[1:], "zanon") == tate(example[0], 27, *example[1:])
    with pytest.raises(InputError, match="cubical, miller"):
        tate(example[0], 27, *example[1:], "fast")


@given(st.integers(1, 2**80))
def test_a_schedule_reaches_its_multiple(n):
    digits, multiple = naf(n), 1
    assert sum(digit << i for i, digit in enumerate(reversed(digits))) == n
    assert not any(a and b for a, b in itertools.pairwise(digits))
    for step in schedule(n):
        multiple = step.power * multiple + step.addend
    assert multiple == n


@given(
    st.sampled_from([e for e in EXTENSIONS if e.applies(419)]),
    st.integers(-(6**9), 6**9),
    st.data(),
)
def test_the_group_of_norm_one(extension, k, data):
    field = Fp2(419, extension)
    f = field.element(data.draw(st.integers(1, 418)), data.draw(st.integers(0, 418)))
    z, n = f**418, int(data.draw(st.sampled_from(cas.divisors(419**2 - 1))))

    def trace(element):
        return extension.trace(field.pair(element))

    assert cyclotomic.cyclotomic_power(field, z, k) == z**k
    assert cyclotomic.lucas(trace(z), k) == trace(z**k)
    assert (
        math.prod(cyclotomic.order_primes(trace(z**4), (3, 5, 7))) == (z**4).multiplicative_order()
    )
    power = (419**2 - 1) // n
    assert final_exponentiation(field, n, [f, z], [z, f**2]) == [
        (f / z) ** power,
        (z / f**2) ** power,
    ]
