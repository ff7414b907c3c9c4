"""Write output whole or not at all, and never over a file that isoproof did not write."""

import hashlib
import json
import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from isoproof.support.errors import InputError
from isoproof.support.reading import read_json, read_text

# In an output folder: the SHA-256 of each file written there, so that a later run knows its own.
MANIFEST = ".isoproof-manifest"


def write_file(path: Path, text: str, ours: Callable[[str], bool] = lambda _: False) -> None:
    """Write one file. It replaces only an equal one, or one whose text `ours` accepts."""
    with _explained(path):
        if path.exists():
            if not path.is_file():
                raise InputError(f"cannot write {path}: it is not a regular file")
            try:
                old = read_text(path)
            except InputError:
                raise _foreign(path) from None
            if old and old != text and not ours(old):
                raise _foreign(path)
        with _scratch(path.resolve()) as scratch:
            with (scratch / "file").open("wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            (scratch / "file").replace(path.resolve())


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """Write text files, by relative path, as the content of an output folder."""
    with staged_folder(folder) as stage:
        put_files(stage, files)


def put_files(root: Path, files: Mapping[str, str]) -> None:
    """Write text files under a scratch folder, as UTF-8 with LF line ends."""
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


@contextmanager
def staged_folder(folder: Path, products: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty scratch folder, whose files move to `folder` if the block succeeds.

    Files of an earlier run are replaced or removed; all others stay. If one of the others, or an
    edited file of an earlier run, is in the way, nothing is written. `products` names files that
    the user may rebuild, whose content therefore says nothing about who wrote them.
    """
    with _explained(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"cannot write {folder}: it is not a folder")
        earlier = _manifest(folder)
        with _scratch(folder.resolve() / MANIFEST) as scratch:
            stage = scratch / "stage"
            stage.mkdir()
            yield stage
            _publish(stage, folder, earlier, products)


def _publish(
    stage: Path, folder: Path, earlier: Mapping[str, str | None], products: Collection[str]
) -> None:
    names = sorted(f.relative_to(stage).as_posix() for f in stage.rglob("*") if f.is_file())
    digests = {name: None if name in products else _digest(stage / name) for name in names}

    def is_ours(name: str) -> bool:
        path = folder / name
        if name not in earlier or path.is_symlink() or not path.is_file():
            return False
        return earlier[name] in (None, _digest(path))

    for name in names:
        path = folder / name
        for parent in Path(name).parents:
            if os.path.lexists(folder / parent) and not (folder / parent).is_dir():
                raise _foreign(folder / parent)
        equal = path.is_file() and _digest(path) == _digest(stage / name)
        if os.path.lexists(path) and not equal and not is_ours(name):
            raise _foreign(path)
    outdated = [name for name in earlier if name not in digests and is_ours(name)]
    put_files(stage, {MANIFEST: json.dumps({"format": 1, "files": digests}, indent=1) + "\n"})
    with _uninterrupted():
        if not folder.exists():
            folder.resolve().parent.mkdir(parents=True, exist_ok=True)
            stage.rename(folder.resolve())
            return
        for name in outdated:
            (folder / name).unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # not empty
                    (folder / parent).rmdir()
        for name in [*names, MANIFEST]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).replace(folder / name)


def _manifest(folder: Path) -> dict[str, str | None]:
    if not (folder / MANIFEST).exists():
        return {}
    manifest = read_json(folder / MANIFEST)
    files = manifest.get("files") if isinstance(manifest, dict) else None
    if not isinstance(files, dict) or any(Path(n).anchor or ".." in Path(n).parts for n in files):
        raise InputError(f"{folder / MANIFEST} is damaged; choose another folder")
    return files


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _foreign(path: Path) -> InputError:
    return InputError(
        f"{path} exists, and is not as isoproof wrote it; move it or choose another place"
    )


@contextmanager
def _scratch(target: Path) -> Iterator[Path]:
    """Yield a temporary folder from which a rename reaches `target`."""
    home = next(parent for parent in target.parents if parent.exists())
    scratch = Path(tempfile.mkdtemp(prefix=".isoproof-", dir=home))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
