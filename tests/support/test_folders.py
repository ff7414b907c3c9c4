import hashlib
import itertools
import json
import threading
from pathlib import Path

import pytest

from isoproof.support.errors import InputError
from isoproof.support.folders import MANIFEST, OutputFolder, field_label
from isoproof.support.writing import locked, put_files

ELEVEN, SEVEN = field_label(11, "OEF_x2+1"), field_label(7, "OEF_x2+1")


def content(folder):
    files = (f for f in folder.rglob("*") if f.is_file() and f.name != MANIFEST)
    return {f.relative_to(folder).as_posix(): f.read_text() for f in files}


def write(folder, files, command="build", field=None, **options):
    """Return what the run tells the user."""
    remarks = []
    with OutputFolder(folder, command, remarks.append).staged(field, **options) as stage:
        put_files(stage, files)
    return [remark.removeprefix(f"{folder}: ") for remark in remarks]


def test_a_second_run_replaces_its_own_files_and_keeps_the_users(tmp_path):
    folder = tmp_path / "new" / "out"
    assert write(folder, {"a": "1", "same": "1", "old/b": "2", "edited": "3"}) == []
    put_files(folder, {"notes": "mine", "edited": "by hand"})
    assert write(folder, {"a": "4", "same": "1"}) == [
        "replaced what an earlier `build` wrote: a",
        "removed what an earlier `build` wrote: old/b",
    ]
    assert content(folder) == {"a": "4", "same": "1", "notes": "mine", "edited": "by hand"}
    assert not (folder / "old").exists()


@pytest.mark.parametrize(("first", "second"), [*itertools.permutations(["build", "report"])])
def test_a_command_keeps_the_files_of_another(tmp_path, first, second):
    write(tmp_path, {"a": "1", "both": "2"}, first)
    write(tmp_path, {"b": "3", "both": "2"}, second)
    write(tmp_path, {"c": "4"}, second)
    with pytest.raises(InputError, match="a exists"):
        write(tmp_path, {"a": "5"}, second)
    assert content(tmp_path) == {"a": "1", "both": "2", "c": "4"}
    write(tmp_path, {"a": "6"}, first)
    assert content(tmp_path) == {"a": "6", "c": "4"}


def test_a_folder_inside_another_never_takes_over_its_files(tmp_path):
    write(tmp_path, {"vectors/a": "1"})
    write(tmp_path / "vectors", {"a": "1"}, "vectors")
    write(tmp_path / "vectors", {"b": "2"}, "vectors")
    assert content(tmp_path) == {"vectors/a": "1", "vectors/b": "2"}


def test_partial_runs_add_up_and_a_folder_has_one_field(tmp_path):
    for name in "ab":
        assert write(tmp_path, {name: "1"}, "vectors", ELEVEN, partial=True) == []
    for command, partial in (("vectors", True), ("build", False)):
        with pytest.raises(InputError, match="`vectors` wrote for another prime"):
            write(tmp_path, {"c": "2"}, command, SEVEN, partial=partial)
    assert content(tmp_path) == {"a": "1", "b": "1"}
    write(tmp_path, {"a": "2"}, "vectors", SEVEN)
    assert content(tmp_path) == {"a": "2"}


@pytest.mark.parametrize(
    ("command", "name"),
    [("build", "conformance.json"), ("vectors", "fp_mul.json"), ("report", "index.html")],
)
def test_a_manifest_of_format_1_keeps_its_command_and_its_field(tmp_path, root, command, name):
    files = {name: "{}", "fp_add.json": (root / "vectors/toy-431/fp_add.json").read_text()}
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    put_files(tmp_path, {**files, MANIFEST: json.dumps({"format": 1, "files": digests})})
    write(tmp_path, {"x": "1"}, "other", field_label(431, "OEF_x2+1"))
    assert content(tmp_path) == {**files, "x": "1"}
    if command != "report":
        with pytest.raises(InputError, match=f"`{command}` wrote for another prime"):
            write(tmp_path, {"x": "2"}, "other", SEVEN)
    write(tmp_path, {name: "new"}, command)
    assert content(tmp_path) == {name: "new", "x": "1"}


def test_runs_that_overlap_take_effect_one_after_the_other(tmp_path):
    folder = tmp_path / "out"
    with OutputFolder(folder, "build").staged(ELEVEN) as stage:
        put_files(stage, {"a": "11", "p11.h": "11"})
        write(folder, {"a": "7", "p7.h": "7"}, field=SEVEN)
    assert content(folder) == {"a": "11", "p11.h": "11"}
    with locked(folder):
        waiting = threading.Thread(target=write, args=(folder, {"a": "later"}))
        waiting.start()
        waiting.join(0.2)
        assert (folder / "a").read_text() == "11"
    waiting.join()
    assert content(folder) == {"a": "later"}


def test_the_next_run_finishes_moves_that_were_cut_short(tmp_path, monkeypatch):
    write(tmp_path, {"a": "1", "b": "1"})
    move = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda old, new: 1 // (new.name != "b") and move(old, new))
        write(tmp_path, {"a": "2", "a2": "2", "b": "2"})
    write(tmp_path, {"a": "3", "b": "3"})
    assert content(tmp_path) == {"a": "3", "b": "3"}


@pytest.mark.parametrize("theirs", ["a", "z", "sub"])
def test_a_users_file_in_the_way_stops_everything(tmp_path, theirs):
    write(tmp_path, {"a": "1", "b": "2"})
    (tmp_path / theirs).write_text("mine")
    before = content(tmp_path)
    with pytest.raises(InputError, match=f"{theirs} exists"):
        write(tmp_path, {"a": "3", "b": "4", "z": "5", "sub/file": "6"})
    assert content(tmp_path) == before


def test_a_product_may_have_been_rebuilt(tmp_path):
    for text in ("first", "second"):
        write(tmp_path, {"program": text}, products=["program"])
        assert content(tmp_path) == {"program": text}
        put_files(tmp_path, {"program": "rebuilt"})


def test_an_interrupted_run_leaves_nothing(tmp_path):
    folder = OutputFolder(tmp_path / "a" / "b", "build")
    with pytest.raises(KeyboardInterrupt), folder.staged() as stage:
        put_files(stage, {"half": "done"})
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "manifest",
    [
        {"files": {"../precious": None}},
        {"commands": {"build": {"field": None, "files": {"../precious": None}}}},
        {"commands": {"build": {"field": None, "files": ["a"]}}},
        {"commands": 1},
        [],
    ],
)
def test_a_damaged_manifest_is_refused(tmp_path, manifest):
    put_files(tmp_path, {"precious": "1", f"out/{MANIFEST}": json.dumps(manifest)})
    with pytest.raises(InputError, match="damaged"):
        write(tmp_path / "out", {"a": "1"})
    assert (tmp_path / "precious").exists()
