"""Child processes, which end with their parent however that ends.

Work that needs a time limit runs in a fork that can be killed: `alarm` does not interrupt Singular.
"""

import ctypes
import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from isoproof.support.errors import InternalError, IsoproofError, TimeLimitError, internal_error

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1  # of Linux's prctl: the signal that a process gets when its parent ends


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
                process, pipe = fork(functools.partial(send_result, task))
                running[pipe] = (index, process, time.monotonic() + (seconds or float("inf")))
            ready = wait(list(running), timeout=0.05)
            for pipe, (_, process, deadline) in list(running.items()):
                if pipe in ready:
                    result = receive_result(process, pipe)
                    yield reap(pipe), result
                elif time.monotonic() > deadline and not pipe.poll():
                    yield reap(pipe), TimeLimitError(f"no answer within {seconds:g} s")
    finally:
        for pipe in list(running):
            reap(pipe)


def fork(work: Callable[[Connection], None]) -> tuple[BaseProcess, Connection]:
    """Start a fork that calls `work` with one end of a pipe; return it and the other end."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def start() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
        _follow_parent()
        work(theirs)

    process = context.Process(target=start)
    process.start()
    theirs.close()
    return process, ours


def send_result(task: Callable[[], Any], pipe: Connection) -> None:
    """In a fork, run a task, and send its result or its error to the parent."""
    try:
        pipe.send(task())
    except IsoproofError as error:
        pipe.send(error)
    except Exception as error:
        pipe.send(internal_error(error))


def receive_result(process: BaseProcess, pipe: Connection) -> Any:
    """Return what a fork gave to `send_result`, or an `InternalError` if it died first."""
    try:
        return pipe.recv()
    except (EOFError, OSError):
        process.join(1)
        hint = " (out of memory?)" if process.exitcode == -signal.SIGKILL else ""
        return InternalError(f"a child process died: it {ending(process.exitcode)}{hint}")


def ending(status: int | None) -> str:
    """Say how a process ended, from its status as Python reports it; None if it still runs."""
    if status is None:
        return "closed its output"
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    if sys.platform == "linux":  # the kernel acts even while Singular holds Python's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() != parent.pid:  # it has ended already
            os._exit(1)
    else:
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def watchdog(script: str, *arguments: str) -> Iterator[Callable[[str], None]]:
    """Run a shell script if this process dies inside the block; yield `tell(line)`.

    The script has the arguments as $1, …, and the last line that it was told as $told. Its shell
    waits for the end of a pipe, which the kernel closes even after SIGKILL. It has a session of its
    own, so that a signal to our whole process group does not reach it.
    """
    waiting = f"told=; while read -r line; do told=$line; done; {script}"
    with subprocess.Popen(
        ["/bin/sh", "-c", waiting, "isoproof-watchdog", *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:

        def tell(line: str) -> None:
            assert shell.stdin is not None
            shell.stdin.write(f"{line}\n".encode())

        try:
            yield tell
        finally:
            shell.kill()


@contextmanager
def started(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """Start a program as `Popen` does. It, and all that it starts, end with the block."""
    # The child tells the watchdog its own number, since we may be killed as soon as it exists.
    with (
        watchdog('[ -z "$told" ] || kill -s KILL -- "-$told"') as tell,
        subprocess.Popen(
            command, start_new_session=True, preexec_fn=lambda: tell(str(os.getpid())), **options
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def run_program(
    command: Sequence[str], stdin: str = "", timeout: float | None = None, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Run a program to its end through `started`, and return its status and its two outputs."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with started(command, errors="replace", **pipes, **options) as process:
        printed, remarks = process.communicate(stdin, timeout)
    return subprocess.CompletedProcess(command, process.returncode, printed, remarks)
