"""The `isoproof` program: its commands, and the way from an error to one line and a status."""

import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

from isoproof.cli.common import note
from isoproof.support.discovery import plugins
from isoproof.support.errors import IsoproofError

_INTERRUPTED = 128 + signal.SIGINT


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"isoproof {version('isoproof')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Proved formulas, checked parameters, test vectors and tuned C for isogeny-based cryptography.

    Exit status: 0 holds, 1 refuted or failed, 2 bad input, 3 undecided within --timeout.
    """


def application() -> typer.Typer:
    """Return the program, with the function `command` of each module of `commands`."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_root)
    for command in plugins("isoproof.cli.commands", "command"):
        app.command(command.__module__.rpartition(".")[2])(command)
    return app


def main() -> NoReturn:
    """Run the program. A command returns its exit status, or None for 0."""
    sys.set_int_max_str_digits(20_000)  # the largest primes have more than Python's 4,300
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = application()(sys.argv[1:] or ["--help"], "isoproof", standalone_mode=False)
        sys.stdout.flush()
    except IsoproofError as error:
        note(f"isoproof: {error}")
        status = error.status
    except typer.TyperException as error:
        note(f"isoproof: {error.format_message()}")
        status = 2
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 128 + signal.SIGPIPE
    except OSError as error:
        note(f"isoproof: {error.strerror}" + (f": {error.filename}" if error.filename else ""))
        status = 2
    if status == _INTERRUPTED:
        note("isoproof: interrupted")
    sys.exit(status or 0)
