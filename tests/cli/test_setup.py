"""scripts/setup, with small programs in place of conda, Python and pip."""

import shutil
import subprocess
import sys

import pytest

# A Python of the version $VERSION, whose pip ends with the status $PIP.
PYTHON = """#!/bin/sh
case "$*" in
    *version_info*) exec "$REAL" -c "import sys; sys.version_info = ($VERSION, 0); $2" ;;
    "-m venv"*) mkdir -p .venv/bin && cp "$0" .venv/bin/python ;;
    "-m pip"*) exit "$PIP" ;;
esac
"""
# It takes only what all of conda 23, conda 26, mamba and micromamba take.
CONDA = """#!/bin/sh
[ "$1" = create ] && echo "$*" >conda-arguments && python3 -m venv .venv
"""


@pytest.fixture
def setup(root, tmp_path):
    for name in ("scripts/setup", "environment.yml", "pyproject.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(root / name, tmp_path / name)
    for name, text in (("path/python3", PYTHON), ("mini conda/bin/conda", CONDA)):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    for name in ("cat", "cksum", "cp", "dirname", "mkdir", "rm", "sed", "touch"):
        (tmp_path / "path" / name).symlink_to(shutil.which(name))

    def run(**variables):
        usual = {"PATH": tmp_path / "path", "REAL": sys.executable, "VERSION": "3, 12", "PIP": "0"}
        script = tmp_path / "scripts/setup"
        return subprocess.run(script, env=usual | variables, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("conda", ["mini conda", "mini conda/bin/conda"])
def test_conda_is_a_program_or_its_folder(setup, tmp_path, conda):
    assert setup(CONDA=tmp_path / conda).returncode == 0
    arguments = (tmp_path / "conda-arguments").read_text()
    assert arguments.endswith(
        "--override-channels --channel conda-forge sagelib=10.9 python=3.12 pip\n"
    )
    assert (tmp_path / ".venv/route").read_text() == "conda\n"


def test_a_folder_in_conda_does_not_ask_for_another_route(setup, tmp_path):
    assert setup(CONDA="").returncode == 0
    assert setup(CONDA=tmp_path / "mini conda").returncode == 0
    assert (tmp_path / ".venv/route").read_text() == "wheels\n"
    assert "another Sage" in setup(CONDA=tmp_path / "mini conda/bin/conda").stderr


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"VERSION": "3, 15"}, "need Python 3.11 to 3.14"),
        ({"VERSION": "3, 10"}, "need Python 3.11 to 3.14"),
        ({"CONDA": "absent"}, "CONDA=absent is not a program"),
        ({"PIP": "1"}, ""),
    ],
)
def test_a_failure_leaves_nothing_in_the_way_of_a_retry(setup, tmp_path, fault, message):
    failed = setup(**fault)
    assert failed.returncode and message in failed.stderr
    assert not (tmp_path / ".venv").exists()
    assert setup(VERSION="3, 14").returncode == 0


def test_a_venv_that_worked_or_is_the_users_survives_a_failure(setup, tmp_path):
    assert setup().returncode == 0
    (tmp_path / "pyproject.toml").write_text("changed")
    assert setup(PIP="1").returncode == 1
    for name in ("route", "installed"):
        (tmp_path / ".venv" / name).unlink()
    assert setup(PIP="1").returncode == 1
    assert (tmp_path / ".venv/bin/python").exists()


def test_sage_finds_singular_beside_the_python_under_a_venv(tmp_path):
    """Older releases of Sage look for it on PATH as they load."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/Singular").touch(0o755)
    (tmp_path / "sage").mkdir()
    (tmp_path / "sage/__init__.py").touch()
    (tmp_path / "sage/all.py").write_text("import shutil; print(shutil.which('Singular'))")
    program = """import os, sys
from isoproof.algebra import cas
sys.base_prefix, os.environ["PATH"] = sys.argv[1], "/absent"
cas.load()"""
    command = [sys.executable, "-c", program, tmp_path]
    printed = subprocess.check_output(command, cwd=tmp_path, env={}, text=True)
    assert printed == f"{tmp_path}/bin/Singular\n"
