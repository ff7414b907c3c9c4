"""The commands together in one folder, and what they refuse before they compute."""

import shutil

import pytest

TOY = "2^4*3^3-1"


def content(folder):
    return {f: f.read_bytes() for f in folder.rglob("*") if f.is_file() and f.name[0] != "."}


def test_commands_share_a_folder(isoproof, built, tmp_path):
    folder = shutil.copytree(built(TOY, "--prefix", "minus"), tmp_path / "d")
    (folder / "notes.txt").write_text("mine")
    check = ["check", folder / "fp_mul.json", "--junit"]
    for command, status in (
        (["vectors", folder, "-o", folder, "--only", "fp_mul"], 0),
        (["vectors", folder, "-o", folder, "--only", "fp_sub"], 0),
        (["vectors", 11, "-o", folder], 2),
        (["vectors", 11, "-o", folder / "vectors", "--only", "fp_mul"], 2),
        (["build", 11, "-o", folder], 2),
        (["report", folder, "-o", folder, "--only", "curves/x_dbl"], 0),
        ([*check, folder / "params.json", "--", folder / "adapter"], 2),
        ([*check, folder / "junit.xml", "--", folder / "adapter"], 0),
    ):
        before = content(folder)
        isoproof(*command, status=status)
        after = content(folder)
        assert before.items() < after.items() if status == 0 else before == after, command


def test_a_command_says_what_it_replaces(isoproof, tmp_path):
    assert isoproof("vectors", 11, "-o", tmp_path, "--only", "fp_mul").stderr == ""
    remark = isoproof("vectors", 19, "-o", tmp_path, "--only", "fp_mul").stderr
    assert remark == f"{tmp_path}: replaced what an earlier `vectors` wrote: fp_mul.json\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build 2^4253-1 -o out", "4096 bits, not 4253"),
        ("bench 2^4253-1", "4096 bits, not 4253"),
        ("kat 2^4253-1", "SIKE exists only"),
        ("build 2^3217-1 -o out --prefix 9", "prefix"),
        ("build 2^3217-1 -o loop", "cannot write loop: Too many levels"),
        ("vectors 2^4253-1 -o loop/out", "cannot write loop/out: Too many levels"),
        ("vectors 2^4253-1 -o out --radix 4096", "from 8 to 128"),
        ("vectors 2^4253-1 -o out --only fp_nothing", "fp_nothing"),
        ("headers 2^4253-1 --word 7", "16, 32 or 64"),
        ("report -o loop", "cannot write loop"),
        ("bench --experiment fields --plot loop", "cannot write loop"),
    ],
)
def test_a_refusal_comes_before_the_work(isoproof, tmp_path, line, cause):
    """Any work on these would reach the time limit, and give status 3."""
    (tmp_path / "loop").symlink_to("loop")
    assert cause in isoproof(*line.split(), "--timeout", 0.001, cwd=tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["loop"]
