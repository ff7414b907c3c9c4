"""Talk to an adapter, one request at a time, whatever it does in return."""

import os
import selectors
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Self

from isoproof.ctests.conformance.protocol import shorten
from isoproof.support.children import ending, started
from isoproof.support.errors import InputError

_LONGEST_ANSWER = 1 << 20
_KEPT_STDERR = 4000
_GRACE = 2.0  # seconds that an adapter has for ending, once its input or output is closed
_SILENCE = 0.25  # seconds

# The kinds of protocol error, with the values that reports give them.
CRASH = "crash"
HANG = "hang"
EXTRA_OUTPUT = "flood"
MALFORMED_ANSWER = "rubbish"


class AdapterError(Exception):
    """The adapter broke the protocol, in one of the four ways above."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


class Adapter:
    """A running adapter. Leaving its `with` block ends it and all that it started."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        if not command:
            raise InputError("name the adapter's command after --")
        pipe = subprocess.PIPE
        self._cleanup = ExitStack()
        try:
            self._process = self._cleanup.enter_context(
                started(command, stdin=pipe, stdout=pipe, stderr=pipe)
            )
        except OSError as error:
            local = isinstance(error, FileNotFoundError) and os.access(command[0], os.X_OK)
            hint = f"; try ./{command[0]}" if local and "/" not in command[0] else ""
            raise InputError(f"cannot run {command[0]}: {error.strerror}{hint}") from None
        pipes = self._process.stdin, self._process.stdout, self._process.stderr
        self._pipes = [pipe for pipe in pipes if pipe]
        self._in, self._out, self._err = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._in, False)
        self._selector = selectors.DefaultSelector()
        for descriptor in (self._out, self._err):
            self._selector.register(descriptor, selectors.EVENT_READ)
        self._timeout = timeout
        self._output = self._errors = self._unsent = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()
        self._selector.close()

    @property
    def stderr(self) -> str:
        """The end of what it wrote on standard error since the last request."""
        return self._errors.decode(errors="replace").strip()

    def ask(self, request: str) -> str:
        """Return the answer to a request, without its line end."""
        self._errors, self._unsent = b"", request.encode() + b"\n"
        deadline = time.monotonic() + self._timeout
        self._send()
        while b"\n" not in self._output or self._unsent:
            if len(self._output) > _LONGEST_ANSWER:
                raise AdapterError(EXTRA_OUTPUT, f"it printed over {_LONGEST_ANSWER:,} bytes")
            if not self._is_open(self._out):
                raise AdapterError(CRASH, f"it {self._ending()} without answering")
            if not self._pump(deadline):
                raise AdapterError(
                    HANG,
                    f"no answer within {self._timeout:g} s; an adapter must end each answer with "
                    "a newline and flush it, and a slow one needs a longer --timeout",
                )
        line, _, self._output = self._output.partition(b"\n")
        answer = line.decode("utf-8-sig", errors="replace").strip()
        if self._output.strip():
            extra = self._output.decode(errors="replace").strip()
            raise AdapterError(
                EXTRA_OUTPUT,
                f"it printed more than one line: '{shorten(answer)}', then '{shorten(extra)}'; "
                "send remarks to standard error",
            )
        self._output = b""
        return answer

    def require_silence(self) -> None:
        """Wait a moment for more output. If some comes, answers are out of step with requests."""
        deadline = time.monotonic() + _SILENCE
        while not self._output and self._is_open(self._out) and self._pump(deadline):
            pass
        if self._output.strip():
            raise AdapterError(
                EXTRA_OUTPUT,
                "it printed more lines than there were requests, at this request or just before; "
                "send remarks to standard error",
            )

    def finish(self) -> None:
        """Close its input. It may linger, but must neither print more nor end with an error."""
        self._pipes[0].close()
        deadline = time.monotonic() + _GRACE
        while self._is_open(self._out) and len(self._output) <= _LONGEST_ANSWER:
            if not self._pump(deadline):
                break
        if extra := self._output.decode(errors="replace").strip():
            raise AdapterError(EXTRA_OUTPUT, f"it printed '{shorten(extra)}' after its last answer")
        if not self._is_open(self._out):
            how = self._ending()
            if self._process.returncode:
                raise AdapterError(CRASH, f"it {how} after its last answer")

    def _is_open(self, descriptor: int) -> bool:
        return descriptor in self._selector.get_map()

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._in, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # its output, or the end of it, will tell
            self._unsent = b""
        if self._unsent and not self._is_open(self._in):
            self._selector.register(self._in, selectors.EVENT_WRITE)
        elif not self._unsent and self._is_open(self._in):
            self._selector.unregister(self._in)

    def _pump(self, deadline: float) -> bool:
        """Move the bytes that are ready, waiting for some; return whether there is time left."""
        remaining = deadline - time.monotonic()
        if remaining <= 0:
            return False
        for key, _ in self._selector.select(min(remaining, 60)):
            if key.fd == self._in:
                self._send()
            elif not (data := os.read(key.fd, 1 << 16)):
                self._selector.unregister(key.fd)
            elif key.fd == self._out:
                self._output += data
            else:
                self._errors = (self._errors + data)[-_KEPT_STDERR:]
        return True

    def _ending(self) -> str:
        """Wait a little for it to end, and say how it did."""
        deadline = time.monotonic() + _GRACE
        while self._is_open(self._err) and self._pump(deadline):
            pass
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE)
        return ending(self._process.returncode)
