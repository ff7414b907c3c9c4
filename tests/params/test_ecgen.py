import json
import shutil

import pytest

from isoproof.algebra import cas
from isoproof.params.ecgen import read_curve, run_ecgen, to_ecgen
from isoproof.params.generate import make_parameters
from isoproof.support.errors import InputError
from isoproof.support.reading import read_json

ORDINARY = {"field": {"p": "0x1af"}, "a": "0x1", "b": "0x2"}


def written(prime):
    return json.loads(to_ecgen(make_parameters(prime)))


def test_written_generators_span_the_group():
    for p in cas.prime_range(5, 200):
        for model in {make_parameters(p).prime_model, (p - 1, 0)} if p % 4 == 3 else [None]:
            params = make_parameters(p, model=model)
            (entry,) = document = json.loads(to_ecgen(params))
            assert read_curve(document, "file")[:2] == (p, params.prime_model)
            curve = cas.EllipticCurve(cas.GF(p), [int(entry[key], 16) for key in "ab"])
            span = {curve(0)}
            for subgroup in entry["subgroups"]:
                point = curve(int(subgroup["x"], 16), int(subgroup["y"], 16))
                span = {q + k * point for q in span for k in range(int(subgroup["order"], 16))}
            assert len(span) == p + 1


@pytest.mark.parametrize("prime", ["p441+", "2^255-19", "p434"])
def test_round_trip(prime):
    params = make_parameters(prime)
    again = make_parameters(prime, model=read_curve(written(prime), "file").model)
    assert (again.prime_model, again.sign) == (params.prime_model, params.sign)
    assert again.A**2 == params.A**2


@pytest.mark.parametrize("name", ["p434", "p441plus", "p1873-metadata"])
def test_ecgens_own_files(shared, name):
    theirs = read_json(shared / "data" / "ecgen" / f"{name}.json")
    curve = read_curve(theirs, name)
    (ours,) = json.loads(to_ecgen(make_parameters(curve.p, model=curve.model)))
    assert all(ours[key] == theirs[0][key] for key in ("field", "a", "b", "order"))
    if name != "p434":  # there ecgen takes y² = x³ − x, and we take SIKE's curve
        assert make_parameters(curve.p).prime_model == curve.model


def test_ecgens_ordinary_curves_are_refused(shared):
    with pytest.raises(InputError, match="curve 1: the curve is ordinary"):
        read_curve(read_json(shared / "data" / "ecgen" / "two-ordinary-curves.json"), "file")


def test_the_first_supersingular_curve_is_taken():
    curves = [ORDINARY, *written(433), *written(431)]
    assert read_curve(curves, "file") == (433, make_parameters(433).prime_model, 2, 3)
    assert read_curve(curves, "file", 431).number == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (ORDINARY, "ordinary"),
        ({"a": "0x0", "b": "0x0"}, "singular"),
        ({"a": "0x1b1"}, "below p"),
        ({"a": 11}, "a must be a string"),
        ({"field": {"p": "0x1b3"}}, "not prime"),
        ({"field": {"m": "0x7", "e1": "0x1"}}, "must be a prime field"),
        ({"order": "0x1b0"}, "order is wrong"),
        ({"x": "0x0", "y": "0x0"}, "not on the curve"),
        ({"cofactor": "0x2"}, "times the cofactor"),
        ({"cofactor": "0x2", "order": "0xd9"}, "stated order"),
    ],
)
def test_refusals(change, cause):
    (entry,) = written(433)
    (entry["subgroups"][0] if {"x", "cofactor"} & set(change) else entry).update(change)
    with pytest.raises(InputError, match=cause):
        read_curve([entry], "file")


def test_a_curve_with_j_outside_the_prime_field_has_no_ecgen_form():
    with pytest.raises(InputError, match="not in F_p"):
        to_ecgen(make_parameters(431, curve="423+329*i"))


def test_the_command_reads_and_writes(isoproof, tmp_path):
    file = tmp_path / "curve.json"
    file.write_text(to_ecgen(make_parameters(431, model=(430, 0))))
    assert isoproof("params", "--from-ecgen", file, "--format", "ecgen").stdout == file.read_text()
    assert "--from-ecgen" in isoproof("params", file, status=2).stderr


def test_a_missing_ecgen_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="on PATH"):
        run_ecgen(431)


@pytest.mark.skipif(not shutil.which("ecgen"), reason="ecgen is not on PATH")
@pytest.mark.parametrize("prime", ["1873", "p434", "p441+"])
def test_a_real_ecgen(isoproof, prime):
    document = json.loads(isoproof("params", prime, "--curve-from", "ecgen").stdout)
    p = int(document["p"], 16)
    a, b = (int(document["curve"]["prime_field_model"][key], 16) for key in "ab")
    curve = cas.EllipticCurve(cas.GF(p, proof=False), [a, b])
    assert ((p + 1) * curve.random_point()).is_zero()
    assert (a, b) == ((p - 1, 0) if prime == "p434" else make_parameters(prime).prime_model)
