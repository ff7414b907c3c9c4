import subprocess

import pytest

CASES = {
    "fp_add 1ae 2": "ok 1",
    "  fp_add\t001AE   02\r": "ok 1",
    "fp_add 1af 0": "reject",
    "fp_add 10000 0": "reject",
    "fp_add 1": "reject",
    "fp_add 1 2 3": "reject",
    "fp_add 0x1 2": "reject",
    "fp_add -1 2": "reject",
    "fp_add 1 2\0 3": "reject",
    f"fp_add {'f' * 5000} 1": "reject",
    f"fp_add {'0' * 300_000} 1": "reject",
    "fp_decode :ae01": "ok 1ae",
    "fp_decode :ae0": "reject",
    "fp_decode ae01": "reject",
    "fp_decode :zz01": "reject",
    "fp_addition 1 2": "unsupported",
    "": "unsupported",
}


@pytest.fixture
def folder(library):
    return library("2^4*3^3-1")


def test_each_line_gets_one_answer(folder, ask):
    assert ask(folder, *CASES) == list(CASES.values())


def test_the_last_line_needs_no_end(folder):
    done = subprocess.run([folder / "adapter"], input=b"fp_mul 2 3", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"ok 6\n")
