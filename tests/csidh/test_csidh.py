"""CSIDH in the Sage model and in C, against PARI's point counts, orders and Vélu isogenies."""

import functools
import itertools

import pytest

from isoproof.algebra import cas
from isoproof.ctests.conformance.run import run_vectors
from isoproof.gen.vectors.generate import vector_files
from isoproof.oracles.csidh import PrimeCurve, class_group_action, pairing_exponent
from isoproof.pairings.steps import Coordinates
from isoproof.params.generate import make_parameters
from isoproof.protocols.csidh import Csidh
from isoproof.protocols.csidh_curve import CsidhCurve, Setting
from isoproof.protocols.csidh_validation import doliskani_test, pairing_test, point_order_test
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

slow = pytest.mark.slow
TOYS = [419, pytest.param(78539, marks=slow)]


def parameters(p):
    return make_parameters(p, torsion="plus")


def c_library(library, prime, field=None):
    """Return a library with CSIDH. Other tests build the whole one at 419, under that spelling."""
    if (prime, field) == (419, None):
        return library("4*3*5*7-1")
    return library(prime, field, only=("csidh",))


@functools.cache
def supersingular(p):
    """Return for each non-singular A whether counting points finds p + 1."""
    return {a: PrimeCurve(p, a).cardinality() == p + 1 for a in range(p) if a not in (2, p - 2)}


def keys(p):
    return [a for a, valid in supersingular(p).items() if valid]


def orders(p, a, first, second):
    r = (p + 1) // 4
    return PrimeCurve(p, a).order(first, r), PrimeCurve(p, a, twist=True).order(second, r)


@pytest.mark.parametrize("p", [11, 19, 43, 59, 83, 131, 139, 659, *TOYS])
def test_validation_and_generation_for_every_curve(p):
    csidh = Csidh(parameters(p))
    for a, valid in supersingular(p).items():
        assert csidh.validate(a) == point_order_test(CsidhCurve(csidh.setting, a)) == valid, a
        if valid:
            assert orders(p, a, *csidh.generate_basis(a)) == ((p + 1) // 4,) * 2, a
        elif p < 500:
            with pytest.raises(InputError, match="not supersingular"):
                csidh.generate_basis(a)


def test_jacobian_coordinates_and_doliskani():
    setting = Setting(parameters(419), Coordinates.JACOBIAN)
    u, accepted = setting.gaussian.element(3, 4), 0
    for a, valid in supersingular(419).items():
        curve = CsidhCurve(setting, a)
        assert pairing_test(curve) == valid
        accepted += doliskani_test(curve, u)
        assert doliskani_test(curve, u) or not valid
    assert accepted == len(keys(419))


@pytest.fixture(scope="module")
def csidh():
    return Csidh(make_parameters("csidh-512"))


def test_the_published_first_neighbour(csidh):
    """The curve one step from A = 0 by (3, π − 1), as CSIDH's implementations know it."""
    assert csidh.action([1] + [0] * 73) == int(
        "53baa451f759835a01933c76bc58c0c203a9b6b02f7f086b30c3469a8452750a"
        "aeca8a4f7c26bff43876f4510f405f4d2a006635d89a42d327d9a2e8c00bf340",
        16,
    )


def test_a_key_exchange_at_real_size(csidh):
    stream = Stream("csidh exchange")
    alice, bob = ([stream.below(3) - 1 for _ in csidh.primes] for _ in range(2))
    public = csidh.action(alice)
    assert public == class_group_action(csidh.p, csidh.primes, alice, 0)
    assert csidh.action(bob, public) == csidh.action(alice, csidh.action(bob))
    assert csidh.action([-e for e in alice]) == csidh.p - public
    assert csidh.validate(public) and csidh.validate(0) and not csidh.validate(public + 1)


def test_bases_at_real_size(csidh):
    a, r = csidh.action([0, -1] + [0] * 72), csidh.setting.r
    p, q = csidh.generate_basis(a)
    assert orders(csidh.p, a, p, q) == (r, r)
    twist, exponent = PrimeCurve(csidh.p, a, twist=True), csidh.basis_exponent(a, p, q)
    assert exponent == pairing_exponent(csidh.p, a, p, q)
    assert csidh.verify_basis(a, p, q) and csidh.verify_basis(a, p, q, exponent)
    assert csidh.verify_basis(a, p, twist.mul(pow(exponent, -1, r), q), 1)
    assert not csidh.verify_basis(a, p, q, 2 * exponent)
    for k in (3, 15, 587):
        assert not csidh.verify_basis(a, p, twist.mul(k, q))
        assert not csidh.verify_basis(a, p, twist.mul(k, q), k * exponent)
    for even in ((0, 0), twist.lift(1)):
        assert not csidh.verify_basis(a, p, twist.add(q, even))


@slow
def test_no_valid_key_is_rejected(csidh):
    """A test with one attempt rejects about 2% of these."""
    a = 0
    for _ in range(200):
        a = class_group_action(csidh.p, [3], [1], a)
        assert csidh.validate(a)


def test_bad_input_is_refused():
    csidh = Csidh(parameters(419))
    p, q = csidh.generate_basis(cas.ZZ(158))
    for call, cause in [
        (lambda: csidh.validate(2), "singular"),
        (lambda: csidh.validate(417), "singular"),
        (lambda: csidh.validate(419), "below p"),
        (lambda: csidh.validate(-1), "at least 0"),
        (lambda: csidh.validate("158"), "an integer"),
        (lambda: csidh.action([1, 0]), "3 exponents"),
        (lambda: csidh.action([1, 0, 0.5]), "integer"),
        (lambda: csidh.action([1, 0, 0], 157), "not supersingular"),
        (lambda: csidh.verify_basis(158, q, q), "not on the curve"),
        (lambda: csidh.verify_basis(158, p, p), "not on the twist"),
        (lambda: csidh.verify_basis(158, p, q[0]), "a point is a pair"),
        (lambda: csidh.basis_exponent(158, p, None), "not a basis"),
        (lambda: Csidh(make_parameters("2^4*3^3-1")), "has no CSIDH"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


@pytest.mark.parametrize("p", [*TOYS, pytest.param(11, marks=slow)])
def test_every_curve_in_c(p, library, ask):
    folder, model = c_library(library, p), Csidh(parameters(p))
    verdicts = [
        f"ok {supersingular(p)[a]:d}" if a in supersingular(p) else "reject" for a in range(p)
    ]
    assert ask(folder, *(f"csidh_validate {a:x}" for a in range(p))) == verdicts
    for a, answer in enumerate(ask(folder, *(f"csidh_basis {a:x}" for a in range(p)))):
        if supersingular(p).get(a):
            px, py, qx, qy = (int(word, 16) for word in answer.split()[1:])
            assert orders(p, a, (px, py), (qx, qy)) == ((p + 1) // 4,) * 2
            assert ((px, py), (qx, qy)) == model.generate_basis(a)
        else:
            assert answer == "reject"


def test_every_point_of_a_basis_in_c(library, ask):
    requests, expected = [], []
    for a in keys(419)[:4]:
        curves = PrimeCurve(419, a), PrimeCurve(419, a, twist=True)
        basis = [curve.point_of_order((3, 5, 7)) for curve in curves]
        for side, x in itertools.product((0, 1), range(419)):
            if point := curves[side].lift(x):
                numbers = (a, *basis[0], *point) if side else (a, *point, *basis[1])
                requests.append("csidh_verify_basis " + " ".join(f"{n:x}" for n in numbers))
                expected.append("ok 1" if curves[side].order(point, 105) == 105 else "reject")
    assert ask(c_library(library, 419), *requests) == expected


@pytest.mark.parametrize(
    ("prime", "field"),
    [
        (419, None),
        pytest.param(419, "AOPF_x2+x+1", marks=slow),
        pytest.param(78539, None, marks=slow),
        pytest.param("csidh-512", None, marks=slow),
    ],
)
def test_the_vectors_pass(prime, field, library, tmp_path):
    only = ["csidh", "fp_xdbl", "fp_xadd", "fp_ladder", "fp_isogeny"]
    (tmp_path / "schemas").mkdir()
    for name, text in vector_files(make_parameters(prime, field), only=only).items():
        (tmp_path / name).write_text(text)
    report = run_vectors(tmp_path, [c_library(library, prime, field) / "adapter"])
    assert report.ok and report.passed > 150 and not report.skipped, report.text()
