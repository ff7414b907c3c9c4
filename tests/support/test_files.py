import codecs

import pytest

from isoproof.support.errors import InputError
from isoproof.support.reading import decode, parse_json, read_text
from isoproof.support.writing import MANIFEST, put_files, staged_folder, write_file, write_folder


def content(folder):
    files = (f for f in folder.rglob("*") if f.is_file() and f.name != MANIFEST)
    return {f.relative_to(folder).as_posix(): f.read_text() for f in files}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, end):
    assert decode(f"x = y²{end}z{end}".encode(encoding), "f") == "x = y²\nz\n"


def test_unreadable_text_names_its_line(tmp_path):
    with pytest.raises(InputError, match="f, line 2"):
        decode(codecs.BOM_UTF8 + b"abcd\nefgh\xff", "f")
    (tmp_path / "f").write_text("12345")
    with pytest.raises(InputError, match="larger than"):
        read_text(tmp_path / "f", limit=4)
    with pytest.raises(InputError, match="Is a directory"):
        read_text(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1,\n"b"', "line 2, column 4"),
        ('{"a": 1, "a": 2}', "twice"),
        ("[" * 100_000, "nested"),
        ("1" * 100_000, "digits"),
    ],
    ids=["truncated", "repeated", "deep", "long"],
)
def test_bad_json_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_json(text, "f")


def test_a_second_run_replaces_its_own_files_and_keeps_the_users(tmp_path):
    folder = tmp_path / "new" / "out"
    write_folder(folder, {"a": "1", "old/b": "2", "edited": "3"})
    put_files(folder, {"notes": "mine", "edited": "by hand"})
    write_folder(folder, {"a": "4", "c/d": "5"})
    assert content(folder) == {"a": "4", "c/d": "5", "notes": "mine", "edited": "by hand"}
    assert not (folder / "old").exists()


@pytest.mark.parametrize("theirs", ["a", "z", "sub"])
def test_a_users_file_in_the_way_stops_everything(tmp_path, theirs):
    write_folder(tmp_path, {"a": "1", "b": "2"})
    (tmp_path / theirs).write_text("mine")
    before = content(tmp_path)
    with pytest.raises(InputError, match=f"{theirs} exists"):
        write_folder(tmp_path, {"a": "3", "b": "4", "z": "5", "sub/file": "6"})
    assert content(tmp_path) == before


def test_a_product_may_have_been_rebuilt(tmp_path):
    for text in ("first", "second"):
        with staged_folder(tmp_path, products=["program"]) as stage:
            put_files(stage, {"program": text})
        assert content(tmp_path) == {"program": text}
        put_files(tmp_path, {"program": "rebuilt"})


def test_an_interrupted_run_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), staged_folder(tmp_path / "a" / "b") as stage:
        put_files(stage, {"half": "done"})
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_a_manifest_cannot_name_files_outside_its_folder(tmp_path):
    put_files(tmp_path, {"precious": "1", f"out/{MANIFEST}": '{"files": {"../precious": null}}'})
    with pytest.raises(InputError, match="damaged"):
        write_folder(tmp_path / "out", {"a": "1"})
    assert (tmp_path / "precious").exists()


def test_one_file_replaces_only_its_own_kind(tmp_path):
    path = tmp_path / "f"
    write_file(path, "ours 1")
    write_file(path, "ours 2", ours=lambda old: old.startswith("ours"))
    with pytest.raises(InputError, match="exists"):
        write_file(path, "other")
    with pytest.raises(InputError, match="cannot write"):
        write_file(path / "below", "text")
    assert content(tmp_path) == {"f": "ours 2"}
