"""The options that say how to read a formula's file, which `prove` and `cost` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Order(StrEnum):
    """Which argument of a call gets its result."""

    FIRST = "first"
    LAST = "last"


Assume = Annotated[
    list[str] | None,
    typer.Option(
        "--assume",
        metavar="EQUATION",
        help="Restrict the inputs, or give an integer: 'Z1=1', 'n=2'.",
    ),
]
Function = Annotated[
    list[str] | None,
    typer.Option(
        "--function",
        metavar="NAME",
        help="A function of FILE, or a LaTeX algorithm's label; repeat it to run several in turn.",
    ),
]
Op = Annotated[
    list[str] | None,
    typer.Option("--op", metavar="NAME=OP", help="What a field function does: 'my_diff=sub'."),
]
Output = Annotated[
    Order | None, typer.Option("--output", help="Which argument of a call gets its result.")
]
Include = Annotated[
    list[Path] | None, typer.Option("-I", metavar="DIR", help="Look for C headers here too.")
]
Define = Annotated[
    list[str] | None, typer.Option("-D", metavar="NAME[=VALUE]", help="Define a C macro.")
]


def options(
    assume: Assume, functions: Function, op: Op, output: Output, include: Include, define: Define
) -> dict[str, Any]:
    """Return those that were given, as the prover takes them."""
    given = {
        "assume": assume,
        "functions": functions,
        "op": op,
        "output": output,
        "include": include,
        "define": define,
    }
    return {name: value for name, value in given.items() if value}
