"""The proof at a cusp refutes what is false, however late its series differ from 0."""

import functools

import pytest

from isoproof.algebra import cas
from isoproof.claims.claim import all_claims
from isoproof.claims.papers import _cusp as cusp
from isoproof.claims.papers import costello_hisil_theorem as theorem
from isoproof.curves import isogenies
from isoproof.prover.finding import Verdict
from isoproof.support.errors import IsoproofError


def verdict(degree):
    (claim,) = (c for c in all_claims() if c.name == f"costello-hisil/theorem-1/{degree}")
    return claim.check().verdict


@pytest.mark.parametrize("degree", [3, 5, 7, 9])
def test_a_wrong_codomain_has_a_counterexample_that_sage_confirms(degree):
    finding = cusp.prove_for_kernels(degree, [functools.partial(theorem.lands_on_codomain, less=1)])
    assert finding.verdict is Verdict.REFUTED
    p, a, t = (int(finding.counterexample[name]) for name in ("p", "a", "kernel x"))
    curve = cas.EllipticCurve(cas.GF(cas.ZZ(p) ** 2, "z"), [0, a, 0, 1, 0])
    assert curve.lift_x(curve.base_field()(t)).order() == degree


@pytest.mark.parametrize("degree", [3, 5, 9])
@pytest.mark.parametrize(
    "zero",
    [
        lambda a, h, x: (a + 2) ** 40,
        lambda a, h, x: cusp.horner(h, 1) ** 25,
        lambda a, h, x: x * (x - 1) * (x + 1) * (x - 2) * (x + 2) * h[0],
    ],
    ids=["power of a + 2", "power of h(1)", "zero at small x"],
)
def test_what_only_nearly_vanishes_is_not_proved(degree, zero):
    finding = cusp.prove_for_kernels(degree, [lambda a, h, x: (zero(a, h, x), 0 * a)])
    assert finding.verdict is Verdict.REFUTED


@pytest.mark.parametrize("degree", [3, 5, 7, 9, 15])
def test_the_counts_behind_the_bound(degree):
    primes = cas.ZZ(degree).prime_divisors()
    subgroups = degree * cas.prod(1 + 1 / p for p in primes)
    assert cusp._subgroups(degree) == subgroups
    assert cusp._growth(degree) == subgroups * (degree // 2) / 4


def test_a_series_that_is_no_torsion_point_is_not_trusted(monkeypatch):
    true = cusp._theta_x
    monkeypatch.setattr(cusp, "_theta_x", lambda n, i, terms: true(n + 2, i, terms))
    with pytest.raises(IsoproofError, match="premise"):
        verdict(5)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("x_add", lambda true: lambda p, q, diff: true(p, q, q)),
        ("x_dbl", lambda true: lambda p, e: true(p, e._replace(a24=e.a24 - e.c24))),
        (
            "odd_image_step",
            lambda true: lambda product, k, p: true(product, p, k._replace(plus=k.minus)),
        ),
        ("odd_image_finish", lambda true: lambda p, product: true(p._replace(x=-p.x), product)),
        ("odd_curve_finish", lambda true: lambda e, k: true(e, k._make(k[::-1]))),
    ],
)
def test_a_fault_in_a_function_that_runs_refutes_the_theorem(monkeypatch, name, wrong):
    all_claims()
    faulty = wrong(getattr(isogenies, name))
    faulty.__name__ = name
    monkeypatch.setattr(isogenies, name, faulty)
    assert verdict(9) is Verdict.REFUTED


@pytest.mark.slow
@pytest.mark.parametrize("degree", [15, 17, 19, 21, "sampled-all"])
def test_the_degrees_that_are_checked_on_request(degree):
    assert verdict(degree) is (Verdict.SAMPLED if degree == "sampled-all" else Verdict.PROVED)
