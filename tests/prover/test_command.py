"""`isoproof prove`."""

import json
import re
import shlex

import pytest

from isoproof.prover.formulas import judge


@pytest.fixture
def examples(root):
    return root / "examples/formulas"


def test_each_example_runs_as_its_comment_says(isoproof, examples):
    for path in examples.iterdir():
        text = path.read_text().replace("\\\n *", "")
        arguments = shlex.split(re.search(r"isoproof (prove .*)", text)[1])
        refuted = "other" in path.name
        done = isoproof(*arguments, cwd=examples, status=int(refuted))
        assert done.stdout.startswith("refuted" if refuted else "proved")


def test_json(isoproof, examples):
    done = isoproof("prove", examples / "xadd.txt", "--as", "xadd", "--assume", "Z1=1", "--json")
    (entry,) = json.loads(done.stdout)["claims"]
    assert (entry["verdict"], entry["ok"], entry["cost"]) == ("proved", True, "4M + 2S + 6a")
    assert entry["exceptional"] == ["it gives (0 : 0) when the difference is (0, 0)"]
    claims = json.loads(isoproof("prove", "curves/x_dbl", "*/control-sign", "--json").stdout)
    found = {c["name"]: (c["verdict"], c["ok"]) for c in claims["claims"]}
    assert found["curves/x_dbl"] == ("proved", True)
    assert found["curves/control-sign"] == ("refuted", True)


def test_lists_and_summaries(isoproof):
    assert "proved      curves/x_dbl: x_dbl gives" in isoproof("prove", "--list").stdout
    assert isoproof("prove", "fields/EFN*", "--quiet").stdout == "2 claims hold: 2 proved\n"
    specs = json.loads(isoproof("prove", "--list-specs", "--json").stdout)["specs"]
    assert all(spec["example"] and spec["inputs"] for spec in specs)
    assert "p.x, p.z, e.a24, e.c24" in isoproof("prove", "--list-specs", "x_dbl").stdout


def test_undecided_has_status_3(isoproof, examples):
    done = isoproof("prove", "curves/isogeny/7", "--timeout", 0.05, status=3)
    assert "1 undecided" in done.stdout
    bind = "X=X1, Z=Z1, X'=X3, Z'=Z3"
    arguments = (examples / "isogeny5.tex", "--as", "isogeny:499", "--bind", bind, "--timeout", 1)
    isoproof("prove", *arguments, status=3)


def test_emitted_c_is_proved_again(isoproof, examples):
    done = isoproof("prove", examples / "xadd.txt", "--as", "xadd", "--emit", "c")
    assert done.stderr.startswith("proved") and "the difference is O or (0, 0)" in done.stdout
    again = judge(done.stdout, "xadd")
    assert again and str(again.cost) == "4M + 2S + 6a"
    wrong = ("prove", examples / "xdbl-other-a24.txt", "--as", "xdbl", "--emit", "c")
    assert isoproof(*wrong, status=1).stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("xadd.txt", "--as SPEC"),
        ("no/such/claim", "no claim matches"),
        ("absent --as xadd", "cannot read absent"),
        (". --as xadd", "cannot read"),
        ("--as xadd", "one formula file"),
        ("xadd.txt --as xdbl", r"xadd.txt, line 3, column 6: undefined name X2"),
        ("xadd.txt --as xad", "did you mean xadd"),
        ("xadd.txt --as xadd --equals xadd.txt", "either"),
        ("xadd.txt --as xadd --function f", "is read as text"),
        ("xadd.txt --as xadd --emit c --json", "choose one"),
        ("isogeny4.c --as xadd --function f", "no function f; it defines four_curve, four_image"),
        ("isogeny4.c --as xadd --op f=root", "one of add, sub"),
    ],
)
def test_bad_input(isoproof, examples, arguments, message):
    assert message in isoproof("prove", *arguments.split(), cwd=examples, status=2).stderr
