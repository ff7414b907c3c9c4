import importlib.util
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from isoproof import api
from isoproof.algebra import cas

ROOT = Path(__file__).resolve().parents[2]


def doubling(a, X1, Z1):
    return (X1**2 - Z1**2) ** 2, cas.ZZ(4) * X1 * Z1 * (X1**2 + a * X1 * Z1 + Z1**2)


def test_a_function_is_proved():
    result = api.prove(doubling, "xdbl", timeout=cas.ZZ(60))
    assert result and result.verdict == "proved" and 2 in result.characteristics
    assert str(result).startswith("proved")


def test_a_text_is_refuted_with_a_counterexample():
    result = api.prove("X3 = (X^2 - 1)^2; Z3 = X", "xdbl", bind={"X": "X1"}, assume="Z1=1")
    assert not result and result.verdict == "refuted"
    assert result.counterexample["got"] != result.counterexample["expected"]


def test_the_reference_page_lists_the_public_names():
    page = (ROOT / "docs/reference/python.md").read_text()
    result, params = api.prove(doubling, "xdbl"), api.parameters(431)
    public = [*api.__all__, *(n for n in dir(result) + dir(params) if not n.startswith("_"))]
    assert [name for name in public if not re.search(rf"`{name}\b", page)] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/sage/*.sage")), ids=lambda s: s.name)
def test_a_sage_script_runs(script, tmp_path, warm_path):
    if cas.load().__name__ != "sage.all" or not importlib.util.find_spec("sage.cli"):
        pytest.skip("this Sage cannot run .sage files")
    command = [shutil.which("sage", path=warm_path), shutil.copy(script, tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0 and done.stdout and "Traceback" not in done.stderr, done.stderr
