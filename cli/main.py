"""The `isoproof` program: its commands, and the way from an error to one line and a status."""

import os
import signal
import sys
import warnings
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperArgument, TyperCommand

from isoproof.cli.common import note
from isoproof.support.discovery import plugins
from isoproof.support.errors import IsoproofError

_INTERRUPTED = 128 + signal.SIGINT


class _Command(TyperCommand):
    """A command whose help shows each argument by its own name, without Python's types."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        names = (p.metavar if p.required else f"[{p.metavar}]" for p in self._arguments())
        return ["[OPTIONS]", *map(str, names)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(p.metavar, p.help or "") for p in self._arguments()]
        options = [p.get_help_record(ctx) for p in self.get_params(ctx) if p.opts[0][0] == "-"]
        for title, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl([row for row in rows if row])

    def _arguments(self) -> list[TyperArgument]:
        return [p for p in self.params if isinstance(p, TyperArgument)]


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
        summary = (command.__doc__ or "").partition("\n")[0]
        app.command(command.__module__.rpartition(".")[2], cls=_Command, short_help=summary)(
            command
        )
    return app


def main() -> NoReturn:
    """Run the program. A command returns its exit status, or None for 0."""
    sys.set_int_max_str_digits(20_000)  # the largest primes have more than Python's 4,300
    warnings.filterwarnings("ignore", "cypari2 leaked")  # by any interrupt inside PARI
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
        place = f": {error.filename}" if error.filename else ""
        note(f"isoproof: {error.strerror or error}{place}")
        status = 2
    if status == _INTERRUPTED:
        note("isoproof: interrupted")
    sys.exit(status or 0)
