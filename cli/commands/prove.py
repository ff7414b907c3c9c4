"""`isoproof prove`: check the built-in claims."""

from typing import Annotated

import typer

from isoproof.cli.common import Json, Timeout, print_json, progress
from isoproof.verify import runner
from isoproof.verify.claim import Claim

# Up to this many claims are shown with all their evidence.
_FEW = 4


def command(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATTERN]...", help="Claims: a name, a subject or a shell pattern."
        ),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Name the claims; check none.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Include the slow claims, which run only on request.")
    ] = False,
    quiet: Annotated[
        bool, typer.Option("--quiet", help="Print only failures and the summary.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Print the evidence of every claim.")
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", metavar="N", min=1, help="Claims at a time [default: one a core]."),
    ] = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> int:
    """Check the built-in claims."""
    claims = runner.select(patterns or (), everything or listing)
    if listing:
        _list(claims, as_json)
        return 0
    outcomes = []
    with progress("proving", len(claims)) as report:
        for outcome in runner.run(claims, jobs, timeout):
            outcomes.append(outcome)
            report(len(outcomes), outcome.claim.name)
            if not as_json and not (quiet and outcome.ok):
                _show(outcome, verbose or len(claims) <= _FEW)
    if as_json:
        print_json({"claims": [outcome.as_json() for outcome in outcomes]})
    else:
        print(runner.summary(outcomes))
    return runner.status(outcomes)


def _list(claims: list[Claim], as_json: bool) -> None:
    if as_json:
        print_json({"claims": [runner.describe(claim) for claim in claims]})
        return
    for claim in claims:
        request = " (on request)" if claim.on_request else ""
        print(f"{claim.expect:<11} {claim.name}{request}: {claim.statement}")


def _show(outcome: runner.Outcome, in_full: bool) -> None:
    claim, finding = outcome.claim, outcome.finding
    if outcome.status == 1:
        found = "its check broke" if outcome.error else f"found {finding.verdict}"
        print(f"{'FAILED':<11} {claim.name} (expected {claim.expect}, {found})")
    else:
        print(f"{finding.verdict:<11} {claim.name}", flush=True)
    if in_full or not outcome.ok:
        rows = [("statement", claim.statement), ("source", claim.source), *finding.rows()]
        if claim.correction:
            rows.append(("correction", claim.correction))
        for label, text in rows:
            print(f"  {label + ':':<16}{text}")
