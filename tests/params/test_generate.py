import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.curves import models
from isoproof.fields.extension import EXTENSIONS
from isoproof.oracles.group_law import Montgomery
from isoproof.params.generate import cheapest_extension, make_parameters
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream


def assert_sound(params):
    """Check a set with the textbook group law, and with no pairing."""
    curve, field = Montgomery(params.A, params.B), params.field
    stream = Stream("sound")
    for _ in range(3):
        x = field.random(stream)
        if (y := field.sqrt(curve.y_squared(x))) is not None:
            assert curve.mul(params.exponent, (x, y)) is None
    for basis in params.bases:
        assert curve.contains(basis.P) and curve.contains(basis.Q)
        assert curve.add(basis.difference, basis.Q) == basis.P
        assert (params.exponent // basis.order) % basis.prime
        p, q = (curve.mul(basis.order // basis.prime, point) for point in (basis.P, basis.Q))
        assert p and q and curve.mul(basis.prime, p) is curve.mul(basis.prime, q) is None
        if basis.prime == 2:
            assert q == (0, 0)
        multiple = p
        for _ in range(min(basis.prime // 2, 300)):
            assert multiple[0] != q[0]
            multiple = curve.add(multiple, p)


@pytest.mark.parametrize("torsion", ["plus", "minus"])
def test_every_small_prime_has_both_curves(torsion):
    for p in cas.prime_range(5, 300):
        params = make_parameters(p, torsion=torsion)
        order = (p + 1 if torsion == "plus" else p - 1) ** 2
        assert cas.pari(Montgomery(params.A, params.B).sage).ellcard() == order
        assert cas.prod(basis.order for basis in params.bases) ** 2 == order
        assert_sound(params)


@settings(max_examples=12)
@given(st.integers(8, 200), st.integers(0, 1000), st.sampled_from([None, "plus", "minus"]))
def test_random_primes(bits, seed, torsion):
    p = cas.next_prime(2 ** (bits - 1) + Stream(seed).below(2 ** (bits - 1)), proof=False)
    params = make_parameters(p, torsion=torsion)
    assert params.certificate.status == "proved"
    assert_sound(params)


@pytest.mark.parametrize("preset", ["p434", "sqisign2-i", "sqisign3-i", "poke-128", "csidh-512"])
def test_presets(preset):
    params = make_parameters(preset)
    assert params.certificate.method == "N+1"
    assert_sound(params)


@pytest.mark.parametrize(
    ("preset", "digests"),
    [
        ("p434", ["cff3a099e159473a", "e91af6f7e0b1b7c6"]),
        ("p503", ["1f4705ee2b6da791", "e6acf4dd47b54227"]),
        ("p610", ["9de8a476ae7a7d26", "55bb29d7919e6827"]),
        ("p751", ["00214e11b6dedc84", "8287225e56c31bfc"]),
    ],
)
def test_sikes_bases_are_those_of_its_reference(preset, digests):
    params = make_parameters(preset)
    triples = (b"".join(map(params.field.encode, basis.triple)) for basis in params.sidh)
    assert [hashlib.sha256(triple).hexdigest()[:16] for triple in triples] == digests
    assert params.is_sike


def test_p441_has_the_curve_of_nanjos_appendix_c():
    params = make_parameters("p441+")
    printed = (
        "00627426 b720ddfa 4e7970c2 25f07717 f583111e 9cba318c 9bba7fcd "
        "d4e49249 24924924 92492492 49249249 24924924 92492492"
    )
    assert f"{params.prime_model[0]:0112x}".startswith(printed.replace(" ", ""))
    assert models.weierstrass_j(*map(params.field, params.prime_model)) == -3375
    assert Montgomery(params.A, params.B).sage.j_invariant() == -3375
    assert (params.field.extension.name, params.sign, params.B) == ("EFN_x2-x-1", -1, 1)
    assert_sound(params)


@pytest.mark.parametrize(
    ("prime", "sidh", "csidh"),
    [
        ("2^4*3^3-1", (16, 27), ()),
        ("2^4*3^3+1", (16, 27), ()),
        ("4*3^4*5^3-1", (81, 125), ()),
        ("2^391*19^88-1", (2**391, 19**88), ()),
        ("419", None, (3, 5, 7)),
        ("78539", None, (3, 5, 7, 11, 17)),
        ("poke-128", None, ()),
        ("sqisign2-v", None, ()),
    ],
)
def test_supported_schemes(prime, sidh, csidh):
    params = make_parameters(prime)
    assert (params.sidh and tuple(basis.order for basis in params.sidh)) == sidh
    assert params.csidh_primes == csidh
    supported = {"sike": False, "sidh": sidh, "csidh": csidh}
    missing = {scheme for scheme in supported if not supported[scheme]}
    assert set(params.left_out) == missing


def test_sike_needs_its_own_field_curve_and_bases():
    assert make_parameters("2^216*3^137-1").is_sike
    for choice in ({"field": "AOPF_x2+x+1"}, {"curve": 0}, {"basis_rule": "seeded"}):
        params = make_parameters("p434", **choice)
        assert params.sidh and not params.is_sike


def test_a_prime_with_none_of_the_eleven_fields():
    p = 1201  # 1 modulo 240, so −1, 2, 3 and 5 are squares; so is 7
    assert not any(extension.applies(p) for extension in EXTENSIONS)
    assert cheapest_extension(p).name == "OEF_x2-11"
    assert_sound(make_parameters(p))


def test_a_users_curve_in_each_spelling():
    field = make_parameters(431).field
    a = field.element(423, 329)
    for spelling in (
        "423+329*i",
        "329i - 8",
        "p-8 + 0x149 w",
        "423,329",
        "[423, -102]",
        (423, 329),
    ):
        params = make_parameters(431, curve=spelling)
        assert a == params.A
    assert cas.pari(Montgomery(a, params.B).sage).ellcard() == 432**2
    assert_sound(params)


@pytest.mark.parametrize("rule", ["sike", "sqisign2"])
def test_a_schemes_rule_serves_other_primes(rule):
    for prime in ("2^4*3^3-1", "2^8*3^5-1", "419"):
        assert_sound(make_parameters(prime, basis_rule=rule))


@pytest.mark.parametrize(
    ("prime", "choices", "cause"),
    [
        (431, {"curve": 2}, "singular"),
        (431, {"curve": 1}, "ordinary"),
        (431, {"curve": "i*i"}, "write the curve"),
        (431, {"field": "OEF_x2-2"}, "not a field"),
        (431, {"torsion": "both"}, "plus or minus"),
        (431, {"basis_rule": "mine"}, "unknown basis rule"),
        (431, {"basis_rule": "sike", "torsion": "minus"}, "rule sike needs"),
        (431, {"basis_rule": "sqisign2", "curve": 6}, "A = 0"),
        (433, {"basis_rule": "sike"}, "3 mod 4"),
        (127, {"basis_rule": "sike"}, "3 to divide"),
    ],
)
def test_refusals(prime, choices, cause):
    with pytest.raises(InputError, match=cause):
        make_parameters(prime, **choices)


def test_a_set_says_when_the_other_torsion_has_sidh():
    assert "--torsion plus" in make_parameters("2^5*19^2-1").left_out["sidh"]
    assert make_parameters("2^5*19^2-1", torsion="plus").sidh
    assert "--torsion" not in make_parameters("103").left_out["sidh"]
