"""`isoproof check`: run vectors against any implementation."""

from pathlib import Path
from typing import Annotated

import typer

from isoproof.cli.common import Json, print_json, progress
from isoproof.ctests.conformance.report import JUNIT_NAME
from isoproof.ctests.conformance.run import TIMEOUT, run_vectors
from isoproof.support.writing import require_writable, write_file


def command(
    vectors: Annotated[
        Path, typer.Argument(metavar="VECTORS", help="A vector file, or a folder of them.")
    ],
    adapter: Annotated[
        list[str],
        typer.Argument(metavar="-- COMMAND…", help="The adapter to start, with its arguments."),
    ],
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Run only these operations, layers or patterns: fp_mul,xonly,'fp2_*'.",
        ),
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Fail if a test of these operations, layers or patterns is skipped.",
        ),
    ] = None,
    exclude_flag: Annotated[
        list[str] | None,
        typer.Option(metavar="FLAGS", help="Leave out the tests that have one of these flags."),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", min=0.001, help="Count an answer that takes longer as a hang."
        ),
    ] = TIMEOUT,
    as_json: Json = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the result as JUnit XML.")
    ] = None,
) -> int:
    """Run vectors against any implementation, and name the lowest layer that fails.

    COMMAND reads one request a line and prints one answer a line: `ok` and the results, `reject`,
    or `unsupported` for a skip. The run fails if nothing was checked. It needs no Sage.
    """
    if junit:
        require_writable(junit, _is_ours)
    with progress("checking") as show:
        report = run_vectors(
            vectors,
            adapter,
            only=only or (),
            require=require or (),
            exclude_flags=exclude_flag or (),
            timeout=timeout,
            progress=show,
        )
    try:
        if junit:
            write_file(junit, report.to_junit(), _is_ours)
    finally:  # so that neither a full disk nor a closed pipe loses both forms of the result
        if as_json:
            print_json(report.to_json())
        else:
            print(report.text())
    return 0 if report.ok else 1


def _is_ours(junit: str) -> bool:
    return f'<testsuites name="{JUNIT_NAME}"' in junit
