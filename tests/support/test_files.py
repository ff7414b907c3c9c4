import codecs

import pytest

from isoproof.support.errors import InputError
from isoproof.support.reading import decode, parse_json, read_text
from isoproof.support.writing import put_files, require_writable, scratch_folder, write_file


def content(folder):
    files = (f for f in folder.rglob("*") if f.is_file())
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


def test_one_file_replaces_only_its_own_kind(tmp_path):
    path = tmp_path / "f"
    write_file(path, "ours 1")
    write_file(path, "ours 2", ours=lambda old: old.startswith("ours"))
    with pytest.raises(InputError, match="exists"):
        write_file(path, "other")
    with pytest.raises(InputError, match="cannot write"):
        write_file(path / "below", "text")
    assert content(tmp_path) == {"f": "ours 2"}


def test_a_place_that_cannot_be_written_is_refused_beforehand(tmp_path):
    put_files(tmp_path, {"mine": "text"})
    (tmp_path / "loop").symlink_to("loop")
    for name, cause in (("mine", "exists"), ("loop", "symbolic links"), ("no/f", "No such file")):
        with pytest.raises(InputError, match=cause):
            require_writable(tmp_path / name, lambda old: False)


def test_scratch_that_nobody_holds_is_removed_and_no_other(tmp_path):
    put_files(tmp_path, {".isoproof-scratch-dead/.in-use": "", ".isoproof-scratch-mine/f": "mine"})
    with scratch_folder(tmp_path) as first, scratch_folder(tmp_path) as second:
        assert set(tmp_path.iterdir()) == {first, second, tmp_path / ".isoproof-scratch-mine"}
    assert content(tmp_path) == {".isoproof-scratch-mine/f": "mine"}
