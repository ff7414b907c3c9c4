"""`isoproof kat`."""

from typing import Annotated

import typer

from isoproof.cli.common import Cc, Cflags, Runner, Target, Timeout, progress
from isoproof.cli.signals import time_limit
from isoproof.support.errors import InputError


def command(
    name: Annotated[str, typer.Argument(metavar="SET", help="p434, p503, p610 or p751.")],
    compressed: Annotated[
        bool, typer.Option("--compressed", help="The variant with compressed keys.")
    ] = False,
    model: Annotated[bool, typer.Option("--model", help="Compute in Sage, not in C.")] = False,
    count: Annotated[
        int, typer.Option(metavar="N", min=1, max=100_000, help="The number of records.")
    ] = 100,
    target: Target = None,
    cc: Cc = "cc",
    cflags: Cflags = "-O2",
    runner: Runner = "",
    timeout: Timeout = None,
) -> None:
    """Print SIKE's known-answer file in NIST's format. SIKE is broken; this is a yardstick."""
    from isoproof.ctests.toolchain import Toolchain
    from isoproof.gen.kat import known_answers
    from isoproof.params.files import load, stated_prime
    from isoproof.params.presets import is_sike_prime

    if model and (target or runner):
        raise InputError("--model runs no C, so it takes no --target or --runner")
    if not is_sike_prime(stated_prime(name)):
        raise InputError("SIKE exists only for p434, p503, p610 and p751")
    with time_limit(timeout), progress("kat", count) as report:
        toolchain = None if model else Toolchain(cc, cflags, runner)
        text = known_answers(load(name), count, compressed, toolchain, target, report)
    print(text, end="")
