"""Run work in child processes that can be killed: Sage's `alarm` does not interrupt Singular."""

import multiprocessing
import os
import signal
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from isoproof.support.errors import IsoproofError, TimeLimitError

T = TypeVar("T")


def cores() -> int:
    """Return the number of cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def run_limited(task: Callable[[], T], seconds: float | None) -> T:
    """Return the result of `task`, or raise its error, or `TimeLimitError` after `seconds`."""
    ((_, result),) = run_each([task], 1, seconds)
    if isinstance(result, IsoproofError):
        raise result
    return result


def run_each(
    tasks: Sequence[Callable[[], T]], jobs: int, seconds: float | None = None
) -> Iterator[tuple[int, T | IsoproofError]]:
    """Run each task in a fork, `jobs` at a time; yield its index and result as it ends.

    A task that raises, dies or outlasts `seconds` yields an error in place of a result. Results
    must be picklable; tasks need not be. Load Sage first, or every child loads it again.
    """
    context = multiprocessing.get_context("fork")
    waiting = deque(enumerate(tasks))
    running: dict[Any, tuple[int, BaseProcess, float]] = {}

    def reap(pipe: Connection) -> int:
        index, process, _ = running.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        return index

    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                index, task = waiting.popleft()
                reader, writer = context.Pipe(duplex=False)
                process = context.Process(target=_serve, args=(task, writer))
                process.start()
                writer.close()
                running[reader] = (index, process, time.monotonic() + (seconds or float("inf")))
            ready = wait(list(running), timeout=0.05)
            for pipe, (_, _, deadline) in list(running.items()):
                if pipe in ready:
                    try:
                        result = pipe.recv()
                    except EOFError:
                        result = IsoproofError("the child process died (out of memory?)")
                    yield reap(pipe), result
                elif time.monotonic() > deadline and not pipe.poll():
                    yield reap(pipe), TimeLimitError(f"no answer within {seconds:g} s")
    finally:
        for pipe in list(running):
            reap(pipe)


def _serve(task: Callable[[], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        pipe.send(task())
    except IsoproofError as error:
        pipe.send(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        pipe.send(IsoproofError(f"internal error in {place.name}: {error!r}"))
