"""`isoproof report`."""

from pathlib import Path
from typing import Annotated

import typer

from isoproof.cli.common import Output, Timeout, note, progress


def command(
    output: Output,
    built: Annotated[
        list[Path] | None,
        typer.Argument(metavar="BUILT…", help="Folders that `build` wrote, to show as well."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Show only these claims, their formulas and their subjects' tables. May repeat.",
        ),
    ] = None,
    timeout: Timeout = None,
) -> int:
    """Check the claims, and write the catalogue as static pages."""
    from isoproof.claims import runner
    from isoproof.gen.report.content import gather
    from isoproof.gen.report.site import site_files
    from isoproof.support.folders import OutputFolder
    from isoproof.support.writing import put_files

    with OutputFolder(output, "report", note).staged() as stage, progress("report", 100) as report:
        content = gather(only or (), built or (), timeout, report)
        put_files(stage, site_files(content))
    print(f"{output / 'index.html'}: {runner.summary(content.outcomes)}")
    return runner.status(content.outcomes)
