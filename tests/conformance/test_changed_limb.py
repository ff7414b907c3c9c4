"""One changed limb in a generated header fails conformance."""

import re
import shutil

import pytest

from isoproof.ctests.conformance.run import run_vectors
from isoproof.ctests.toolchain import Toolchain


@pytest.mark.parametrize("constant", ["ISO_FP2_ONE", "ISO_DELTA"])
def test_a_changed_limb_fails(library, root, tmp_path, constant):
    vectors, folder = root / "vectors" / "p434", tmp_path / "library"
    shutil.copytree(library("p434", only=("field",)), folder)
    assert run_vectors(vectors, [folder / "adapter"], only=["fp2"]).ok
    header = folder / "src" / "field_kernels.h"
    text, count = re.subn(
        rf"(#define {constant} \{{+)(0x\w+)",
        lambda match: f"{match[1]}{int(match[2], 16) ^ 1:#x}",
        header.read_text(),
    )
    assert count == 1
    header.write_text(text)
    Toolchain(cflags="-O0").make(folder)
    report = run_vectors(vectors, [folder / "adapter"], only=["fp2"])
    assert report.failed > 0 and "the lowest failing layer is fp2" in report.summary()
