"""Reading vector files: every harmless change reads the same, and every harmful one is named."""

import json
import re
import shutil

import pytest

from isoproof.ctests.conformance.files import load
from isoproof.support.errors import InputError


@pytest.fixture
def toy(root):
    return root / "vectors" / "toy-433"


def upper_hex(text):
    return re.sub('"(0x)?[0-9a-f]+"(?!:)', lambda match: match[0].upper(), text)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
        lambda text: json.dumps(json.loads(text), ensure_ascii=False).encode(),
        lambda text: upper_hex(text).encode(),
    ],
)
@pytest.mark.parametrize("name", ["fp2_decode.json", "isogeny.json"])
def test_other_ways_of_saving_read_the_same(toy, tmp_path, save, name):
    (tmp_path / name).write_bytes(save((toy / name).read_text()))
    (clean,), (saved,) = load(toy / name), load(tmp_path)
    assert (saved.field, saved.signature, saved.tests) == (
        clean.field,
        clean.signature,
        clean.tests,
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "has format 2"),
        ('"format": 1', '"format": true', "format must be an integer"),
        ('"numberOfTests": ', '"numberOfTests": 9', "but it holds"),
        ('"tcId":2,', '"tcId":1,', "the same tcId"),
        ('"p": "0x1b1"', '"p": "433"', "'433' is not a number such as"),
        ('"p": "0x1b1"', '"p": "0x0"', "p must be a prime"),
        ('"modulus": [-1, -1]', '"modulus": [-1, 0]', "no normal basis"),
        ('"a":"0x1"', '"a":"0x1b1"', r"tcId \d+: a: 1b1 is not reduced"),
        ('"a":"0x1",', "", r"tcId \d+: a is missing"),
        ('"result":"valid"', '"result":"fine"', "result must be one of"),
        ('"flags":["Boundary"', '"flags":["Other"', "'Other' is not explained"),
        ('"b:fp"', '"b:float"', "'b:float' in arguments"),
        ('"b:fp"', f'"{"b" * 5000}:fp"', "'b{60}…' in arguments"),
        ('"layer": "fp"', '"layer": "a b"', "not the name of a layer"),
        ('"match": "exact"', '"match": "isomorphism"', "needs a curve"),
        ('"testGroups"', '"groups"', "testGroups is missing"),
        ("]\n}", "", "not valid JSON"),
    ],
)
def test_damage_is_named(toy, tmp_path, old, new, message):
    text = (toy / "fp_add.json").read_text()
    assert old in text
    (tmp_path / "fp_add.json").write_text(text.replace(old, new, 1))
    with pytest.raises(InputError, match=f"fp_add.json.*{message}"):
        load(tmp_path)


@pytest.mark.parametrize(
    ("name", "result", "zeros"), [("xdbl", "R", "XZ"), ("isogeny", "codomain", "C")]
)
def test_expected_results_that_are_no_answer_are_refused(toy, tmp_path, name, result, zeros):
    document = json.loads((toy / f"{name}.json").read_text())
    document["testGroups"][0]["tests"][0][result] |= {key: ["0x0", "0x0"] for key in zeros}
    (tmp_path / "file.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="tcId 1: its own results are no right answer"):
        load(tmp_path)


def test_a_folder_has_one_field_and_may_hold_other_files(toy, tmp_path):
    shutil.copy(toy / "fp_add.json", tmp_path)
    (tmp_path / "report.json").write_text('{"ok": true}')
    (tmp_path / "._fp_add.json").write_bytes(b"\0\5\26\7")
    assert [file.signature.name for file in load(tmp_path)] == ["fp_add"]
    shutil.copy(toy.parent / "toy-431" / "fp_sub.json", tmp_path)
    with pytest.raises(InputError, match="different primes"):
        load(tmp_path)


def test_a_layer_of_the_users_own_comes_last(toy, tmp_path):
    text = (toy / "fp_add.json").read_text()
    (tmp_path / "a.json").write_text(text.replace('"layer": "fp"', '"layer": "dimension2"'))
    shutil.copy(toy / "xdbl.json", tmp_path)
    assert [file.signature.layer for file in load(tmp_path)] == ["xonly", "dimension2"]


@pytest.mark.parametrize(
    ("sizes", "limit"), [([64_000_001], "64,000,000"), ([50_000_000] * 3, "128,000,000")]
)
def test_vectors_past_the_limit_are_refused_unparsed(tmp_path, sizes, limit):
    for number, size in enumerate(sizes):
        with (tmp_path / f"{number}.json").open("wb") as file:
            file.truncate(size)
    with pytest.raises(InputError, match=limit):
        load(tmp_path)
