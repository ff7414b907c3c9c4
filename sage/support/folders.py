"""Output folders, which several commands, several runs and the user's own files may share.

A run writes into a scratch folder, whose files move into place at its end, while other runs wait.
The folder's manifest records which command wrote each file, and the file's SHA-256. A run replaces
or removes only files that the same command wrote and that nobody has edited since.
"""

import hashlib
import json
import os
import signal
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from isoproof.support.errors import InputError
from isoproof.support.reading import read_json
from isoproof.support.writing import (
    foreign,
    locked,
    put_files,
    real_path,
    scratch_folder,
    writing_to,
)

MANIFEST = ".isoproof-manifest"
_NAMES_SHOWN = 5


class _Record(NamedTuple):
    """What one command has written into a folder."""

    field: str | None
    digests: dict[str, str | None]  # by relative path; None if the content may be anything


def field_label(p: int, extension: str) -> str:
    """Return the manifest's name for a prime and the name of its quadratic extension."""
    return f"{p:#x} {extension}"


@dataclass(frozen=True)
class OutputFolder:
    """A folder, as one run of one command writes it. `tell` hears what the run replaces."""

    path: Path
    command: str
    tell: Callable[[str], None] = lambda remark: None

    def require_writable(self) -> None:
        """Refuse, before any work is done, a place that cannot hold a folder."""
        with writing_to(self.path), scratch_folder(self._home()):
            _read_manifest(self.path)

    @contextmanager
    def staged(
        self, field: str | None = None, *, partial: bool = False, products: Collection[str] = ()
    ) -> Iterator[Path]:
        """Yield an empty scratch folder, whose files move into the folder if the block succeeds.

        `field` is the `field_label` of the files, if they are for one prime; a folder never holds
        two. A run replaces the command's earlier output as a whole, unless it is `partial`: then
        it adds to it. `products` names files that the user may rebuild, whose content therefore
        says nothing about who wrote them.
        """
        with writing_to(self.path), scratch_folder(self._home()) as scratch:
            self._require_one_field(_read_manifest(self.path), field, partial=False)
            stage = scratch / "stage"
            stage.mkdir()
            try:
                yield stage
            except OSError as error:
                if error.filename and Path(error.filename).is_relative_to(stage):
                    with writing_to(self.path / Path(error.filename).relative_to(stage)):
                        raise
                raise
            staged = sorted(file for file in stage.rglob("*") if file.is_file())
            digests = {file.relative_to(stage).as_posix(): _digest(file) for file in staged}
            real_path(self.path).mkdir(parents=True, exist_ok=True)
            with locked(self.path):
                remarks = self._publish(stage, digests, field, partial, products)
        for remark in remarks:
            self.tell(remark)

    def _home(self) -> Path:
        """Return the nearest folder that exists: from there, a rename reaches ours."""
        path = real_path(self.path)
        return next(folder for folder in (path, *path.parents) if folder.exists())

    def _require_one_field(
        self, records: Mapping[str, _Record], field: str | None, partial: bool
    ) -> None:
        for command, record in records.items():
            stays = command != self.command or partial
            present = any((self.path / name).exists() for name in record.digests)
            if stays and present and field and record.field not in (None, field):
                raise InputError(
                    f"{self.path} holds what `{command}` wrote for another prime or field; "
                    "choose another folder"
                )

    def _publish(
        self,
        stage: Path,
        digests: Mapping[str, str],
        field: str | None,
        partial: bool,
        products: Collection[str],
    ) -> list[str]:
        """Move the staged files into the folder, or none of them; return what to tell the user."""
        folder, records = self.path, _read_manifest(self.path)
        earlier = records.pop(self.command, _Record(field, {}))
        ours = {name: d for name, d in earlier.digests.items() if _is_intact(folder / name, d)}
        others = {name: digest for name, digest in ours.items() if name not in digests}
        self._require_one_field(
            {**records, self.command: _Record(earlier.field, others)}, field, partial
        )
        kept, removed = (others, {}) if partial else ({}, others)
        # An equal file that is not ours is left where it is, and remains its writer's.
        written = [name for name in digests if name in ours or self._is_free(name, digests[name])]
        replaced = [n for n in written if n in ours and _digest(folder / n) != digests[n]]

        def record(files: Mapping[str, str | None], label: str | None) -> None:
            everything = {**records, self.command: _Record(label, dict(files))}
            put_files(stage, {MANIFEST: _manifest_text(everything)})
            (stage / MANIFEST).replace(folder / MANIFEST)

        with _uninterrupted():
            # If SIGKILL stops the moves, this first record lets the next run finish them.
            record(ours | dict.fromkeys(written), earlier.field)
            for name in removed:
                (folder / name).unlink()
                for parent in Path(name).parents[:-1]:
                    with suppress(OSError):  # not empty
                        (folder / parent).rmdir()
            for name in written:
                with writing_to(folder / name):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (stage / name).replace(folder / name)
            record(kept | {n: None if n in products else digests[n] for n in written}, field)
        return [
            f"{folder}: {verb} what an earlier `{self.command}` wrote: {_listed(list(names))}"
            for verb, names in (("replaced", replaced), ("removed", removed))
            if names
        ]

    def _is_free(self, name: str, digest: str) -> bool:
        """Return True if nothing has this name, and False if an equal file has; else refuse."""
        for parent in Path(name).parents:
            if os.path.lexists(self.path / parent) and not (self.path / parent).is_dir():
                raise foreign(self.path / parent)
        path = self.path / name
        if not os.path.lexists(path):
            return True
        if path.is_file() and _digest(path) == digest:
            return False
        raise foreign(path)


def _is_intact(path: Path, digest: str | None) -> bool:
    return path.is_file() and not path.is_symlink() and digest in (None, _digest(path))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:_NAMES_SHOWN])
    return f"{shown} and {len(names) - _NAMES_SHOWN} more" if names[_NAMES_SHOWN:] else shown


def _manifest_text(records: Mapping[str, _Record]) -> str:
    commands = {name: {"field": r.field, "files": r.digests} for name, r in records.items()}
    return json.dumps({"format": 2, "commands": commands}, indent=1, sort_keys=True) + "\n"


def _read_manifest(folder: Path) -> dict[str, _Record]:
    """Return the record of each command that has written into a folder."""
    if not (folder / MANIFEST).exists():
        return {}
    manifest = read_json(folder / MANIFEST)
    with suppress(AttributeError, KeyError, TypeError):
        commands = manifest.get("commands") or _from_format_1(folder, manifest["files"])
        records = {name: _Record(c["field"], {**c["files"]}) for name, c in commands.items()}
        paths = [Path(name) for record in records.values() for name in record.digests]
        if not any(path.anchor or ".." in path.parts for path in paths):
            return records
    raise InputError(f"{folder / MANIFEST} is damaged; choose another folder")


def _from_format_1(folder: Path, files: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 lists the files of one run. Their names tell its command, and a vector its field."""
    if "index.html" in files:
        return {"report": {"field": None, "files": files}}
    command, field = "build" if "conformance.json" in files else "vectors", None
    for name in files:
        if field is None and name.endswith(".json"):
            with suppress(ValueError, KeyError, TypeError):  # gone, edited or no vector file
                parameters = read_json(folder / name)["parameters"]
                field = field_label(int(parameters["p"], 16), parameters["field"]["name"])
    return {command: {"field": field, "files": files}}


@contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
