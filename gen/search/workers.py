"""Where chunks run: in processes on this machine, or on the workers of a dask scheduler."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from isoproof.params.expression import shorten
from isoproof.support.errors import InputError

_CONNECT_SECONDS = 5


class Workers(NamedTuple):
    """An executor, and the number of chunks that it can run at once just now."""

    executor: Executor
    capacity: Callable[[], int]


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    """Yield a pool of forked processes, which end with this one even if it is killed."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _follow_parent)
    try:
        yield Workers(pool, lambda: jobs)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Yield the workers of a scheduler, which gives the chunks of a lost worker to another."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs dask.distributed: pip install distributed") from None
    logging.disable()  # dask's threads log, with tracebacks, the errors that we report in a line
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = shorten(str(error).partition("\n")[0], 120)
        raise InputError(f"cannot reach a dask scheduler at {address!r}: {cause}") from None
    with client:
        yield Workers(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
