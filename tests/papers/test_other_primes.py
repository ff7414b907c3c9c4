"""SIDH on the primes of Costello and Hisil's Section 6: the C library against its vectors."""

import json

import pytest

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("prime", "degrees"),
    [
        ("2^9*19^2-1", (2, 19)),
        pytest.param("4*3^4*5^3-1", (3, 5), marks=slow),
        pytest.param("2^391*19^88-1", (2, 19), marks=slow),
        pytest.param("4*3^137*5^94-1", (3, 5), marks=slow),
    ],
)
def test_the_library_passes_the_vectors_of_an_exchange(built, prime, degrees):
    folder = built(prime)
    bases = json.loads((folder / "params.json").read_text())["bases"]
    for basis, name, degree in zip(bases, ("alice", "bob"), degrees, strict=False):
        assert basis["name"] == name and int(basis["order"], 16) % degree**2 == 0
    run = json.loads((folder / "conformance.json").read_text())["conformance"]
    passed = {operation["name"]: operation["passed"] for operation in run["operations"]}
    assert run["failed"] == run["skipped"] == 0
    assert passed["sidh_keygen"] > 0 and passed["sidh_shared"] > 0
