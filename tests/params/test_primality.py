import dataclasses
import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.params.primality import Certificate, EcppStep, certify, certify_quickly, fault
from isoproof.params.smooth import factor_smooth

ROUGH = 2**255 - 19


def test_small_numbers_are_certified_exactly_when_prime():
    for n in range(5, 4000, 2):
        certificate = certify_quickly(n)
        assert (certificate is not None) == cas.ZZ(n).is_prime()
        assert certificate is None or (certificate.status, fault(n, certificate)) == (
            "proved",
            None,
        )


@pytest.mark.parametrize("sign", [1, -1])
def test_no_certificate_of_a_composite_is_accepted(sign):
    """All witnesses and sets of factors, for small composites and for pseudoprimes."""
    composites = [n for n in range(9, 130, 2) if not cas.ZZ(n).is_prime()]
    for n in [*composites, 323, 341, 377, 561, 1105, 1729]:
        primes = list(factor_smooth(n + sign).powers)
        for size, witness in itertools.product(range(len(primes) + 1), range(n)):
            for factors in itertools.combinations(primes, size):
                assert fault(n, Certificate(f"N{sign:+}", witness, factors))


@pytest.mark.parametrize(
    ("p", "method"),
    [
        (2**216 * 3**137 - 1, "N+1"),
        (2**216 * 3**137 * 139 + 1, "N-1"),
        (ROUGH, "ECPP"),
        (2**1100 + 2191, "probable"),
    ],
)
def test_methods(p, method):
    certificate = certify(p)
    assert (certificate.method, fault(p, certificate)) == (method, None)
    assert fault(p + 2, certificate)


def test_a_word_sized_prime_with_rough_neighbours_is_still_proved():
    primes = (int(cas.next_prime(2**63 + 1000 * k)) for k in range(100))
    p = next(p for p in primes if certify(p).method == "Miller-Rabin")
    assert fault(p, certify(p)) is None
    # A strong pseudoprime to the first nine prime bases.
    assert fault(3825123056546413051, certify(p))


def test_a_listed_factor_must_be_prime_and_count_once():
    assert fault(433, Certificate("N-1", 5, (2, 3))) is None
    assert "not a prime" in fault(433, Certificate("N-1", 5, (6,)))
    assert "twice" in fault(433, Certificate("N-1", 5, (2, 2)))
    assert "too little" in fault(433, Certificate("N-1", 5, (2,)))


def test_ecpp_is_reproducible_and_pari_accepts_it():
    steps = certify(ROUGH).steps
    cas.pari.setrand(99)
    assert certify(ROUGH).steps == steps
    assert cas.pari([[*step[:4], list(step[4:])] for step in steps]).primecertisvalid()


@pytest.mark.parametrize("field", EcppStep._fields)
def test_a_changed_ecpp_step_is_refused(field):
    certificate = certify(ROUGH)
    first, *rest = certificate.steps
    changed = first._replace(**{field: getattr(first, field) + 1})
    assert "step 0" in fault(ROUGH, dataclasses.replace(certificate, steps=(changed, *rest)))


def test_ecpp_must_reach_a_small_prime_in_large_steps():
    assert "last step" in fault(ROUGH, Certificate("ECPP", steps=certify(ROUGH).steps[:-1]))
    # Modulo 35, (0, 1) has order 3 on y² = x³ + 1; only the size of 3 gives it away.
    assert "too small" in fault(35, Certificate("ECPP", steps=(EcppStep(35, 0, 12, 0, 0, 1),)))


@given(st.integers(1, 2**80))
def test_smooth_parts_agree_with_sage(n):
    factors = dict(cas.ZZ(n).factor())
    factored = factor_smooth(n)
    assert factored.powers == {q: e for q, e in factors.items() if q < 2**16}
    assert factored.rough == math.prod(q**e for q, e in factors.items() if q > 2**16)
