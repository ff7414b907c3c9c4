"""The errors that reach a user as one line and an exit status."""


class IsoproofError(Exception):
    """Work that was asked for correctly, and failed."""

    status = 1


class InputError(IsoproofError, ValueError):
    """An argument, a file or the set-up is unusable; the message names the cause."""

    status = 2


class TimeLimitError(IsoproofError):
    """The time ran out before there was an answer."""

    status = 3
