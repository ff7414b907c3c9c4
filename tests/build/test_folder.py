"""The folder that `build` writes, used as a C programmer would."""

import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from isoproof.ctests.conformance.run import run_vectors
from isoproof.ctests.toolchain import Toolchain
from isoproof.fields.extension import EXTENSIONS
from isoproof.gen import build as build_module
from isoproof.gen.c.targets import write_library
from isoproof.params.generate import make_parameters
from isoproof.support.errors import IsoproofError
from isoproof.support.folders import OutputFolder

MINUS = ("2^4*3^3-1", "--prefix", "minus")
PLUS = ("2^4*3^3+1", "--prefix", "plus_", "--cflags=-O0 -Werror")
P434 = 2**216 * 3**137 - 1

# Prints 1/2 modulo each of the two primes.
PROGRAM = """
#include <stdio.h>
#include "minus.h"
#include "plus.h"
#define HALF(P) { P##_fp a; uint8_t b[2]; P##_fp_set_small(&a, 2); P##_fp_inv(&a, &a); \\
                  P##_fp_encode(b, &a); printf("%d\\n", b[0] + 256 * b[1]); }
int main(void) { HALF(minus) HALF(plus) return MINUS_FP_BITS != PLUS_FP_BITS; }
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def operations(folder):
    run = json.loads((folder / "conformance.json").read_text())["conformance"]
    assert run["failed"] == run["skipped"] == 0
    return {operation["name"]: operation["passed"] for operation in run["operations"]}


@pytest.mark.parametrize(
    ("arguments", "prefix", "field"),
    [
        (MINUS, "minus_", "OEF_x2+1"),
        pytest.param(["p441+"], "p441plus_", "EFN_x2-x-1", marks=pytest.mark.slow),
    ],
)
def test_a_folder_has_passed_an_exchange_and_keeps_to_its_prefix(built, arguments, prefix, field):
    folder = built(*arguments)
    assert operations(folder)["sidh_shared"] > 0
    assert json.loads((folder / "params.json").read_text())["field"]["name"] == field
    symbols = run("nm", "-g", "--defined-only", folder / "libisoproof.a")
    names = re.findall(r"^\w+ \w (\S+)$", symbols, re.M)
    assert f"{prefix}fp2_mul" in names
    assert [name for name in names if not name.startswith((prefix, "__"))] == []


def test_p441_plus_passes_its_committed_vectors(library, root):
    """`make` builds it, and so runs the vectors of the other layers."""
    report = run_vectors(root / "vectors" / "p441+", [library("p441+") / "adapter"], require=["*"])
    assert report.ok and not report.skipped, report.text()


@pytest.mark.slow
@pytest.mark.parametrize("field", [e.name for e in EXTENSIONS if e.applies(P434)])
def test_p434_passes_over_each_of_its_fields(built, field):
    assert operations(built("p434", "--field", field))["sidh_shared"] > 0


def test_the_folder_builds_and_tests_alone(built, tmp_path):
    folder = shutil.copytree(built(*MINUS), tmp_path / "a copy")
    run("make", "clean", cwd=folder)
    printed = run("make", "test", "CFLAGS=-O0", cwd=folder)
    assert f"{sum(operations(folder).values())} passed, 0 failed" in printed
    answers = folder / "replay" / "answers.txt"
    answers.write_text(answers.read_text().replace("ok 1\n", "ok 0\n", 1))
    assert subprocess.run(["make", "test"], cwd=folder, capture_output=True).returncode != 0


def test_two_sets_link_into_one_program_through_pkg_config(built, tmp_path, tool):
    path = os.pathsep.join(str(built(*options)) for options in (MINUS, PLUS))
    query = [tool("pkg-config"), "--cflags", "--libs", "isoproof-minus", "isoproof-plus"]
    flags = shlex.split(run(*query, env=os.environ | {"PKG_CONFIG_PATH": path}))
    (tmp_path / "main.c").write_text(PROGRAM)
    run("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "main.c", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out").split() == ["216", "217"]


def test_two_sets_drop_into_a_cmake_project(built, tmp_path, tool):
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.16)
        project(user C)
        add_subdirectory("{built(*MINUS)}" minus)
        add_subdirectory("{built(*PLUS)}" plus)
        add_executable(user main.c)
        target_link_libraries(user PRIVATE isoproof::minus isoproof::plus)"""
    )
    run(tool("cmake"), "-DCMAKE_BUILD_TYPE=Debug", "-B", "out", cwd=tmp_path)
    run("cmake", "--build", "out", cwd=tmp_path)
    assert run(tmp_path / "out" / "user").split() == ["216", "217"]


def test_a_library_that_fails_is_not_written(tmp_path, monkeypatch):
    def faulty(folder, *arguments, **options):
        library = write_library(folder, *arguments, **options)
        source = folder / "tools" / "adapter" / "main.c"
        source.write_text(source.read_text().replace("put_fp(r, &a->c1)", "put_fp(r, &a->c0)"))
        return library

    monkeypatch.setattr(build_module, "write_library", faulty)
    folder = OutputFolder(tmp_path / "out", "build")
    with pytest.raises(IsoproofError, match=r"fails its vectors(?s:.*)fp2_"):
        build_module.build(make_parameters("103"), folder, Toolchain(cflags="-O0"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2^216*3^137+1"], "not prime|composite"),
        (["p435"], "p435"),
        (["p441+", "--field", "OEF_x2+1"], "3 mod 4"),
        (["431", "--prefix", "a */ b"], "prefix"),
        (["431", "--target", "z80"], "z80"),
        (["431", "--cc", "no-such-compiler"], "no-such-compiler"),
        (["431", "--runner", "false"], "runner"),
        (["431", "-o", "/dev/null/out"], "cannot write"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(isoproof, tmp_path, arguments, cause):
    done = isoproof("build", "-o", tmp_path / "out", *arguments, status=2)
    assert re.search(cause, done.stderr)
    assert list(tmp_path.iterdir()) == []


def test_the_time_limit_leaves_nothing(isoproof, tmp_path):
    isoproof("build", "p751", "-o", tmp_path / "out", "--timeout", "0.5", status=3)
    assert list(tmp_path.iterdir()) == []
