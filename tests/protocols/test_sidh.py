import itertools

import pytest

from isoproof.algebra import cas
from isoproof.oracles.group_law import Montgomery
from isoproof.params.generate import make_parameters
from isoproof.protocols.sidh import Sidh, decode_triple, encode_triple
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

TOY = "2^4*3^3-1"


def words(field, *elements):
    return " ".join(f"{c:x}" for z in elements for c in field.coordinates(z))


@pytest.mark.parametrize("prime", [TOY, "2^4*3^3+1", "2^5*3^3-1", "37", "4*3^3*5^2-1"])
def test_all_pairs_of_secrets_agree(prime):
    sidh = Sidh(make_parameters(prime))
    alice, bob = sidh.alice, sidh.bob
    keys = {p: [p.public_key(k) for k in range(p.basis.order)] for p in (alice, bob)}
    for party, other in ((alice, bob), (bob, alice)):
        assert len(set(keys[party])) > 1
        for key in keys[party]:
            other.validate(key)
    for (a, key_a), (b, key_b) in itertools.product(enumerate(keys[alice]), enumerate(keys[bob])):
        assert alice.shared(a, key_b, validate=False) == bob.shared(b, key_a, validate=False)


def test_a_secret_may_be_any_integer():
    bob = Sidh(make_parameters(TOY)).bob
    assert bob.public_key(cas.ZZ(5)) == bob.public_key(5 - 27) == bob.public_key(5 + 27)


def keys_of_the_torsion(params, basis, count):
    """Yield triples of points of the whole group, and whether they are acceptable to a party."""
    curve, stream, n = Montgomery(params.A, params.B), Stream("keys", basis.name), basis.order
    other = next(b for b in params.sidh if b != basis)
    for index in range(count):
        a, b, c, d = (stream.below(n) for _ in range(4))
        p = curve.add(curve.mul(a, basis.P), curve.mul(b, basis.Q))
        q = curve.add(curve.mul(c, basis.P), curve.mul(d, basis.Q))
        pure = index % 5 > 1
        if not pure:
            p, q = (curve.add(p, other.P), q) if index % 5 else (p, curve.add(q, other.P))
        if p and q and curve.sub(p, q):
            independent = (a * d - b * c) % basis.prime != 0
            triple = p[0], q[0], curve.sub(p, q)[0]
            yield triple, pure and independent and (basis.prime > 2 or c % 2 == 0)


@pytest.mark.parametrize(
    ("prime", "only"), [(TOY, ()), ("2^4*3^3+1", ()), ("2^45*5^19*29-1", ("sidh",))]
)
def test_model_and_c_accept_exactly_the_bases(library, ask, prime, only):
    params = make_parameters(prime)
    sidh = Sidh(params)
    for side, party in enumerate((sidh.alice, sidh.bob)):
        requests, expected = [], []
        for key, acceptable in keys_of_the_torsion(params, party.basis, 60):
            requests.append(f"sidh_shared {side} 5 {words(params.field, *key)}")
            if acceptable:
                expected.append(f"ok {words(params.field, party.shared(5, key))}")
            else:
                expected.append("reject")
                with pytest.raises(InputError):
                    party.shared(5, key)
        assert 2 < expected.count("reject") < len(expected) - 2
        assert ask(library(prime, only=only), *requests) == expected


def test_c_follows_the_model_at_full_size(library, ask):
    params = make_parameters("p441+")
    sidh, field = Sidh(params), params.field
    a, b = sidh.alice.basis.order - 1, Stream("secret").below(sidh.bob.basis.order)
    key_a, key_b = sidh.alice.public_key(a), sidh.bob.public_key(b)
    shared = words(field, sidh.alice.shared(a, key_b))
    answers = ask(
        library("p441+"),
        f"sidh_keygen 0 {a:x}",
        f"sidh_keygen 1 {b:x}",
        f"sidh_shared 0 {a:x} {words(field, *key_b)}",
        f"sidh_shared 1 {b:x} {words(field, *key_a)}",
    )
    expected = [words(field, *key_a), words(field, *key_b), shared, shared]
    assert answers == [f"ok {text}" for text in expected]


def test_refusals_name_their_cause():
    params = make_parameters(TOY)
    curve, field, sidh = Montgomery(params.A, params.B), params.field, Sidh(params)
    two, three = params.sidh

    def key(p, q):
        return p[0], q[0], curve.sub(p, q)[0]

    for party, triple, cause in [
        (sidh.bob, key(three.P, curve.mul(2, three.P)), "dependent"),
        (sidh.bob, key(three.P, curve.mul(3, three.Q)), r"order 3\^3"),
        (sidh.alice, key(two.Q, two.P), r"above \(0, 0\)"),
        (sidh.bob, (field(1), field(0), field(2)), "is 0"),
        (sidh.bob, (field(1), field(1), field(1)), "singular"),
    ]:
        with pytest.raises(InputError, match=cause):
            party.validate(triple)


def test_encoding():
    params = make_parameters(TOY)
    triple = params.sidh[0].triple
    data = encode_triple(params.field, triple)
    assert decode_triple(params.field, data) == triple
    for bad, cause in ((data[:-1], "12 bytes, not 11"), (data[:-2] + b"\xaf\x01", "below p")):
        with pytest.raises(InputError, match=cause):
            decode_triple(params.field, bad)


def test_a_prime_without_sidh_is_refused():
    with pytest.raises(InputError, match="has no SIDH"):
        Sidh(make_parameters("419"))
