"""Write files whole or not at all, and never over a file that isoproof did not write."""

import fcntl
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from isoproof.support.children import watchdog
from isoproof.support.errors import InputError
from isoproof.support.reading import read_text

_SCRATCH = ".isoproof-scratch-"
_IN_USE = ".in-use"  # in a scratch folder: a file that its owner keeps locked
# The second attempt is for a compiler that was still writing there.
_REMOVE = 'rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }'


def write_file(path: Path, text: str, ours: Callable[[str], bool] = lambda _: False) -> None:
    """Write one file. It replaces only an equal one, or one whose text `ours` accepts."""
    with writing_to(path):
        target = real_path(path)
        with scratch_folder(target.parent) as scratch:
            with (scratch / "file").open("wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            with locked(target.parent):
                _require_replaceable(path, lambda old: old == text or ours(old))
                (scratch / "file").replace(target)


def require_writable(path: Path, ours: Callable[[str], bool]) -> None:
    """Refuse, before any work is done, a path that `write_file` would refuse afterwards."""
    with writing_to(path):
        _require_replaceable(path, ours)
        with scratch_folder(real_path(path).parent):
            pass


def _require_replaceable(path: Path, ours: Callable[[str], bool]) -> None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"cannot write {path}: it is not a regular file")
    except FileNotFoundError:
        return
    try:
        old = read_text(path)
    except InputError:
        raise foreign(path) from None
    if old and not ours(old):
        raise foreign(path)


def put_files(root: Path, files: Mapping[str, str]) -> None:
    """Write text files under a scratch folder, as UTF-8 with LF line ends."""
    for name, text in files.items():
        try:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        except OSError as error:  # that of a full disk does not name the file
            raise OSError(error.errno, error.strerror, str(root / name)) from None


@contextmanager
def scratch_folder(home: Path | None = None) -> Iterator[Path]:
    """Yield a new folder in `home` or in the temporary folder, which goes even if we are killed.

    A power cut does leave it there, and the next scratch folder in the same place removes it.
    """
    home = home or Path(tempfile.gettempdir())
    for marker in list(home.glob(f"{_SCRATCH}*/{_IN_USE}")):
        with suppress(OSError), marker.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(marker.parent)
    scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=home)).absolute()
    with watchdog(_REMOVE, str(scratch)):
        try:
            # The marker gets its name only once it is locked, so no other run can find it free.
            with (scratch / "marker").open("wb") as file:
                with suppress(OSError):  # some network file systems have no locks
                    fcntl.flock(file, fcntl.LOCK_EX)
                    (scratch / "marker").rename(scratch / _IN_USE)
                yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other run is changing a folder, and keep the others waiting for the block."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def real_path(path: Path) -> Path:
    """Return a path without its symbolic links. It need not exist, but a loop is an `OSError`."""
    with suppress(FileNotFoundError):
        path.stat()
    return Path(os.path.realpath(path))


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's errors in the block into one that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def foreign(path: Path) -> InputError:
    """Return the error for a file that is in the way."""
    return InputError(
        f"{path} exists, and is not as this command wrote it; move it or choose another place"
    )
