import json
from itertools import permutations

import pytest

from isoproof.algebra import cas
from isoproof.api import InputError, parameters

TOYS = [("2^4*3^3-1", None), ("2^4*3^3+1", None), ("2^4*3^3-1", "minus")]


@pytest.mark.parametrize(("prime", "torsion"), TOYS)
def test_the_objects_are_sages_own(prime, torsion):
    params = parameters(prime, torsion=torsion)
    document = json.loads(params.to_json())
    assert params.curve.cardinality() == int(document["curve"]["order"], 16)
    for basis in document["bases"]:
        p, q = params.bases[basis["name"]]
        order = cas.ZZ(int(basis["order"], 16))
        assert p.weil_pairing(q, order).multiplicative_order() == order
        xy = [tuple(int(c, 16) for c in basis["P"][axis]) for axis in "xy"]
        assert params.point(xy) == p
        assert [params.coordinates(c) for c in params.xy(p)] == xy
    assert params.xy(params.curve(0)) is None


@pytest.mark.parametrize(("prime", "torsion"), TOYS)
def test_isogenies_and_pairings_are_sages(prime, torsion):
    params = parameters(prime, torsion=torsion)
    for p, q in params.bases.values():
        order = p.order()
        assert params.weil(p, q, order) == p.weil_pairing(q, order)
        assert params.tate(p, q, order) == p.tate_pairing(q, order, 1, q=params.p**2)
        if p[0] != 0:
            a, (at_kernel, at_q, at_sum) = params.isogeny(p, [p, q, p + q])
            expected = params.curve.isogeny(p).codomain().j_invariant()
            assert 256 * (a**2 - 3) ** 3 / (a**2 - 4) == expected
            assert at_kernel is None and at_q == at_sum is not None


@pytest.mark.parametrize("twisted", [False, True])
@pytest.mark.parametrize("field", [None, "AOPF_x2+x+1"])
def test_a_users_curve_over_a_users_field(field, twisted):
    theirs = cas.GF((431, 2), "z", modulus=[7, 430, 1])
    d = theirs.gen() if twisted else theirs(1)
    assert d.is_square() != twisted
    curve = cas.EllipticCurve(theirs, [-11 * d**2, 14 * d**3]).change_weierstrass_model(2, 3, 4, 5)
    params = parameters(curve, field)
    assert params.curve.cardinality() == curve.cardinality() == (430 if twisted else 432) ** 2
    p, q = curve.gens()
    assert params.point(p + q) == params.point(p) + params.point(q)
    assert params.weil(p, q, p.order()) == params.element(p.weil_pairing(q, p.order()))


def test_a_curve_over_the_prime_field_keeps_its_coefficient():
    curve = cas.EllipticCurve(cas.GF(419), [0, 158, 0, 1, 0])
    params = parameters(curve)
    assert params.A == 158
    assert params.xy(curve.gens()[0]) == tuple(params.field(int(c)) for c in curve.gens()[0].xy())


def test_sage_integers_and_files_are_sources(tmp_path):
    params = parameters(cas.ZZ(431))
    (tmp_path / "set.json").write_text(params.to_json())
    assert parameters(tmp_path / "set.json").bases == params.bases
    assert params.element(cas.QQ((1, 2))) * 2 == 1


def test_bad_input_names_its_cause():
    params = parameters(431)
    (p2, q2), (p3, _) = params.bases["alice"], params.bases["bob"]
    gaussian = cas.GF((431, 2), "i", modulus=[1, 0, 1])
    for cause, call in {
        "ordinary": lambda: parameters(cas.EllipticCurve(cas.GF(431), [1, 1])),
        "neither": lambda: parameters(
            cas.EllipticCurve(gaussian, [gaussian.primitive_element(), 0])
        ),
        "not in F_p": lambda: params.element(cas.GF(433)(1)),
        "is not in F_p": lambda: params.element(1.5),
        "denominator": lambda: params.element(cas.QQ((1, 431))),
        "not on": lambda: params.point((1, 1)),
        "not isomorphic": lambda: params.point(cas.EllipticCurve(cas.GF(431), [1, 0])(0, 0)),
        r"above \(0, 0\)": lambda: params.isogeny(q2),
        "one small prime": lambda: params.isogeny(p2 + p3),
    }.items():
        with pytest.raises(InputError, match=cause):
            call()


@pytest.mark.parametrize("compressed", [False, True])
def test_an_exchange_reaches_the_curve_that_sage_does(compressed):
    params = parameters("2^4*3^3+1")
    (p2, q2), (p3, q3) = params.bases["alice"], params.bases["bob"]
    expected = params.curve.isogeny([p2 + 5 * q2, p3 + 7 * q3]).codomain().j_invariant()
    for (party, secret), other in permutations([("alice", cas.ZZ(5)), ("bob", 7)]):
        key = params.sidh_public_key(*other, compressed=compressed)
        assert params.sidh_shared(party, secret, key, compressed=compressed) == expected
        with pytest.raises(InputError):
            params.sidh_shared(party, secret, key[1:], compressed=compressed)


def test_csidh_keys_are_supersingular():
    params = parameters(419)
    key = params.csidh_action([1, cas.ZZ(-2), 0])
    assert key != 0 and params.csidh_action([-1, 2, 0], key) == 0
    for a in (key, 1):
        points = cas.EllipticCurve(cas.GF(419), [0, a, 0, 1, 0]).cardinality()
        assert params.csidh_validate(a) == (points == 420) == (a == key)
    with pytest.raises(InputError, match="SIDH needs"):
        params.sidh_public_key("alice", 1)


def quotient(base, *modulus):
    return base["x"].quotient(base["x"](list(modulus)), f"t{len(modulus)}")


@pytest.mark.parametrize(
    "make",
    [
        lambda k: quotient(k, 1, 0, 1),
        lambda k: quotient(k, 21, -3, 3),
        lambda k: quotient(quotient(k, -5, 1), 1, 0, 1),
        lambda k: quotient(top := k.extension(2, "z"), -top.gen(), 1),
        lambda k: k.extension(2, "z").over(k),
    ],
    ids=["quotient", "not monic", "tower 2 over 1", "tower 1 over 2", "over"],
)
def test_a_field_that_is_not_made_by_gf(make):
    theirs, params = make(cas.GF(431)), parameters(431)
    g = theirs.gen()
    u, v = params.element(3 * g + 2), params.element(g + 7)
    assert (params.element((3 * g + 2) * (g + 7)), u - 3 * v) == (u * v, -19)
    assert u**431 != u
    curve = cas.EllipticCurve(theirs, [0, 6, 0, 1, 0])
    assert parameters(curve).A == 6
    assert params.xy(curve(0, 0)) == (0, 0)


def test_a_ring_that_is_no_such_field_is_refused():
    square, params = cas.GF((431, 2), "z"), parameters(431)
    quartic = quotient(square, -square.multiplicative_generator(), 0, 1)
    for ring in (quartic, quotient(cas.GF(431), -1, 0, 1)):
        with pytest.raises(InputError, match="is not in F_p or F_p²"):
            params.element(ring.gen())
    with pytest.raises(InputError, match="is not in F_p or F_p²"):
        parameters(cas.EllipticCurve(quartic, [1, 0]))
    with pytest.raises(InputError, match="over Rational Field"):
        parameters(cas.EllipticCurve([1, 0]))
