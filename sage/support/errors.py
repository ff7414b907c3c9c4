"""The errors that reach a user as one line and an exit status."""

import traceback
from pathlib import Path


class IsoproofError(Exception):
    """Work that was asked for correctly, and failed."""

    status = 1


class InputError(IsoproofError, ValueError):
    """An argument, a file or the set-up is unusable; the message names the cause."""

    status = 2


class TimeLimitError(IsoproofError):
    """The time ran out before there was an answer."""

    status = 3


class InternalError(IsoproofError):
    """isoproof itself broke, or ran out of memory. This says nothing about the user's input."""

    status = 4


def internal_error(error: BaseException) -> InternalError:
    """Return the one-line form of an exception that nothing expected."""
    if isinstance(error, MemoryError):
        return InternalError("out of memory")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{frame.name} ({Path(frame.filename).name}, line {frame.lineno})"
    cause = " ".join(str(error).split())
    return InternalError(f"internal error in {place}: {type(error).__name__}: {cause:.300}")
