"""`build` for primes and sets that nobody tuned it for."""

import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.ctests.toolchain import Toolchain
from isoproof.gen.build import _patience
from isoproof.params.files import to_json
from isoproof.params.generate import make_parameters
from isoproof.params.presets import PRESETS
from isoproof.support.seeded import Stream


def seeded_prime(bits, shape, seed):
    """Return a prime of that size: any, or one next to a multiple of a large 2^a or 2^a·3^b."""
    stream = Stream("any prime", bits, shape, seed)
    while True:
        a = 1 if shape == "any" else 2 + stream.below(bits // 3)
        smooth = 2**a * (3 ** max(2, a * 5 // 8) if shape == "sidh" else 1)
        near = 2 ** (bits - 1) + stream.below(2 ** (bits - 1))
        p = near // smooth * smooth + stream.choice([-1, 1])
        if p.bit_length() == bits and cas.ZZ(p).is_pseudoprime():
            return p


def passed_operations(folder):
    """Return the operations that the library of a built folder has answered rightly."""
    conformance = json.loads((folder / "conformance.json").read_text())["conformance"]
    assert conformance["ok"] and conformance["passed"] > 100
    requests = (folder / "replay" / "requests.txt").read_text().splitlines()
    answers = (folder / "replay" / "answers.txt").read_text().splitlines()
    pairs = zip(requests, answers, strict=True)
    return {request.split()[0] for request, answer in pairs if answer.startswith("ok")}


def assert_builds(built, prime):
    operations = passed_operations(built(str(prime)))
    assert {"fp_mul", "fp2_sqrt"} <= operations
    assert ("sidh_shared" in operations) == bool(make_parameters(prime).sidh)


SHAPES = st.sampled_from(["any", "even", "sidh"])


@pytest.mark.parametrize(("bits", "shape"), [(8, "any"), (128, "sidh")])
def test_a_seeded_prime_builds(built, bits, shape):
    assert_builds(built, seeded_prime(bits, shape, 0))


@pytest.mark.slow
@settings(max_examples=6, phases=[Phase.generate])  # shrinking would take many builds
@given(bits=st.integers(8, 600), shape=SHAPES, seed=st.integers(0, 1000))
def test_random_primes_build(built, bits, shape, seed):
    assert_builds(built, seeded_prime(bits, shape, seed))


@pytest.mark.slow
@pytest.mark.parametrize("prime", [*PRESETS, "5", "2^64-189"])
def test_named_primes_build(built, prime):
    assert_builds(built, prime)


@pytest.mark.slow
def test_a_balanced_prime_with_no_cofactor_passes_an_exchange(built):
    assert "sidh_shared" in passed_operations(built("2^268*3^168+1"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prime", "choices"),
    [
        ("431", {"torsion": "minus"}),
        ("431", {"curve": "423+329*i"}),
        ("419", {"curve": 6, "field": "OEF_x2+3"}),
        ("2^4*3^3+1", {"torsion": "plus"}),
    ],
)
def test_a_users_choices_build(built, tmp_path, prime, choices):
    file = tmp_path / "set.json"
    file.write_text(json.dumps(to_json(make_parameters(prime, **choices))))
    assert json.loads((built(file) / "params.json").read_text()) == json.loads(file.read_text())


@pytest.mark.slow
def test_a_users_own_model_and_torsions_build(built, tmp_path):
    """B is a square other than 1, and the only basis spans part of a torsion."""
    params = make_parameters("2^4*3^3-1")
    field, bob = params.field, params.sidh[1]
    curve = cas.EllipticCurve(field.sage, [0, 6, 0, 1, 0])

    def element(z):
        return [hex(c) for c in field.coordinates(z)]

    def tripled(point):
        x, y = (3 * curve(point)).xy()
        return {"x": element(x), "y": element(y / 2)}

    document = {key: to_json(params)[key] for key in ("format", "name", "p", "field")}
    document["curve"] = {"A": element(6), "B": element(4), "order": hex(432**2)}
    document["bases"] = [{"name": "mine", "order": "0x9", "P": tripled(bob.P), "Q": tripled(bob.Q)}]
    (tmp_path / "set.json").write_text(json.dumps(document))
    assert "sidh_shared" not in passed_operations(built(tmp_path / "set.json"))


def test_a_long_prime_or_an_emulator_gets_more_time_for_each_answer():
    native, emulated = Toolchain(), Toolchain(runner="qemu-aarch64")
    assert [_patience(p, native) for p in (431, 2**511 + 1, 2**2047 + 1)] == [30, 30, 30 * 64]
    assert _patience(431, emulated) == 600
