"""Where chunks run: in processes on this machine, or on the workers of a dask scheduler."""

import logging
import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from isoproof.params.expression import shorten
from isoproof.support.children import fork, receive_result, send_result
from isoproof.support.errors import InputError, IsoproofError

_CONNECT_SECONDS = 5


class Workers(NamedTuple):
    """A place where tasks run."""

    submit: Callable[[Callable[[], Any]], Future[Any]]
    capacity: Callable[[], int]  # how many tasks it can run at once, just now
    passing_errors: tuple[type[Exception], ...] = ()  # after which a task is submitted again


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    """Yield forked processes. Unlike Python's own pool, they can be killed in mid-task."""
    idle: queue.SimpleQueue[tuple[BaseProcess, Connection]] = queue.SimpleQueue()

    def run(task: Callable[[], Any]) -> Any:
        process, pipe = idle.get()
        with suppress(OSError):  # it has died, and `receive_result` will say how
            pipe.send(task)
        result = receive_result(process, pipe)
        idle.put((process, pipe))
        if isinstance(result, IsoproofError):
            raise result
        return result

    with ThreadPoolExecutor(jobs) as threads, ExitStack() as cleanup:
        for _ in range(jobs):
            process, pipe = fork(_serve)
            cleanup.callback(process.kill)
            idle.put((process, pipe))
        yield Workers(lambda task: threads.submit(run, task), lambda: jobs)


def _serve(pipe: Connection) -> None:
    while True:
        send_result(pipe.recv(), pipe)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Yield the workers of a scheduler, which gives the chunks of a lost worker to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs dask.distributed: pip install distributed") from None
    logging.disable()  # dask's threads log, with tracebacks, the errors that we report in a line
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = shorten(str(error).partition("\n")[0], 120)
        raise InputError(f"cannot reach a dask scheduler at {address!r}: {cause}") from None
    with client:
        # The scheduler gives up on a task that has lost a few workers. No chunk is to blame.
        submit = client.get_executor(pure=False).submit
        yield Workers(submit, lambda: sum(client.nthreads().values()), (KilledWorker,))
