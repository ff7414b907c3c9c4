"""`isoproof prove`: check the built-in claims, or prove or refute a formula of one's own."""

import os
import textwrap
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from isoproof.claims import runner
from isoproof.claims.claim import Claim
from isoproof.cli.common import Json, note, print_json, progress
from isoproof.prover.spec import Spec, families
from isoproof.support.errors import InputError

if TYPE_CHECKING:
    from isoproof.prover.formulas import Judgement

# Up to this many claims are shown with all their evidence.
_FEW = 4
_SECONDS_FOR_A_FILE = 60


class _Order(StrEnum):
    FIRST = "first"
    LAST = "last"


class _Language(StrEnum):
    C = "c"


def _option(flag: str, metavar: str | None, text: str, **more: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, **more)


def command(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATTERN... | FILE]",
            help="Claims, by name, subject or shell pattern; with --as or --equals, a file.",
        ),
    ] = None,
    spec: Annotated[
        str | None, _option("--as", "SPEC", "What FILE must compute: a SPEC or a built-in formula.")
    ] = None,
    equals: Annotated[
        Path | None, _option("--equals", "FILE", "Compare FILE with this second formula file.")
    ] = None,
    bind: Annotated[
        list[str] | None,
        _option("--bind", "NAME=MEANING", "What a name of FILE is: 'P->x=X1', 'A24=A+2*C'."),
    ] = None,
    assume: Annotated[
        list[str] | None, _option("--assume", "EQUATION", "Restrict the inputs: 'Z1=1'.")
    ] = None,
    function: Annotated[
        list[str] | None,
        _option(
            "--function", "NAME", "The function of a C file; repeat it to run several in turn."
        ),
    ] = None,
    op: Annotated[
        list[str] | None, _option("--op", "NAME=OP", "What a C function does: 'my_diff=sub'.")
    ] = None,
    output: Annotated[
        _Order | None, _option("--output", None, "Which argument of a C call gets its result.")
    ] = None,
    emit: Annotated[_Language | None, _option("--emit", None, "Print FILE as C if proved.")] = None,
    list_specs: Annotated[
        bool, _option("--list-specs", None, "Show the SPECs, or those named, with examples.")
    ] = False,
    listing: Annotated[bool, _option("--list", None, "Name the claims; check none.")] = False,
    everything: Annotated[
        bool, _option("--all", None, "Include the slow claims, which run only on request.")
    ] = False,
    quiet: Annotated[bool, _option("--quiet", None, "Print only failures and a summary.")] = False,
    verbose: Annotated[bool, _option("--verbose", None, "Print every claim's evidence.")] = False,
    jobs: Annotated[
        int | None, _option("--jobs", "N", "Claims at a time; by default one a core.", min=1)
    ] = None,
    timeout: Annotated[
        float | None,
        _option(
            "--timeout",
            "SECONDS",
            f"For each claim (no limit by default) or for FILE ({_SECONDS_FOR_A_FILE}); status 3.",
            min=0.001,
        ),
    ] = None,
    as_json: Json = False,
) -> int:
    """Check the built-in claims, or prove or refute a formula file.

    `isoproof prove FILE --as SPEC` reads assignments, text from a paper or straight-line C. It
    prints a proof's cost, excluded characteristics and exceptional inputs, or a counterexample.
    """
    patterns = patterns or []
    if list_specs:
        _list_specs(patterns, as_json)
        return 0
    if spec is None and equals is None:
        if bind or assume or function or op or output or emit or any(map(_is_file, patterns)):
            raise InputError("say what the formula file must compute: --as SPEC or --equals FILE")
        claims = runner.select(patterns, everything or listing)
        if listing:
            _list(claims, as_json)
            return 0
        return _check(claims, jobs, timeout, as_json, quiet, verbose)
    if len(patterns) != 1 or listing or everything:
        raise InputError("--as and --equals take one formula file, and neither --list nor --all")
    if emit and as_json:
        raise InputError("--emit and --json both write to standard output; choose one")
    from isoproof.prover.formulas import judge

    with progress("proving") as report:
        report(0, patterns[0])
        judgement = judge(
            Path(patterns[0]),
            spec,
            equals=equals,
            bind=bind or (),
            assume=assume or (),
            op=op or (),
            functions=function or (),
            output=output,
            timeout=timeout or _SECONDS_FOR_A_FILE,
        )
    if as_json:
        print_json({"claims": [judgement.as_json()]})
    else:
        text = str(judgement)
        (note if emit else print)(text.partition("\n")[0] if quiet and judgement else text)
    if emit and judgement:
        print(_as_c(judgement), end="")
    return judgement.status


def _is_file(pattern: str) -> bool:
    """Return whether an argument was meant as a file: it is one, and names no claims."""
    try:
        runner.select([pattern])
    except InputError:
        return os.path.isfile(pattern)  # noqa: PTH113 (which, unlike Path's, never raises)
    return False


def _as_c(judgement: "Judgement") -> str:
    from isoproof.gen.c.printer import print_standalone

    lines = (
        f" * {line}".replace("*/", "* /").replace("/*", "/ *")
        for line in str(judgement).splitlines()
    )
    code = print_standalone(judgement.program, Path(judgement.name).stem)
    return "\n".join(["/*", *lines, " */", code])


def _list_specs(names: list[str], as_json: bool) -> None:
    from isoproof.prover.formulas import target_named

    specs = [(name, target_named(name)) for name in names]
    entries = [
        _entry(*pair) for pair in specs or ((f.usage, f.build(f.sample)) for f in families())
    ]
    if as_json:
        print_json({"specs": entries})
        return
    for entry in entries:
        print(entry["usage"] + (f", such as {entry['name']}" * (entry["name"] != entry["usage"])))
        for label in ("computes", "inputs", "outputs", "valid"):
            text = ", ".join(entry[label]) if label.endswith("puts") else entry[label]
            head = f"  {label + ':':<10}"
            print(textwrap.fill(text, 100, initial_indent=head, subsequent_indent=" " * len(head)))
        for i, line in enumerate(entry["example"].splitlines()):
            print(f"  {'' if i else 'example:':<10}{line}")
        print()


def _entry(usage: str, spec: Spec) -> dict[str, Any]:
    return {
        "usage": usage,
        "name": spec.name,
        "computes": spec.summary,
        "inputs": list(spec.inputs),
        "outputs": [name for result in spec.results for name in result.names],
        "valid": spec.domain,
        "example": spec.example,
    }


def _check(
    claims: list[Claim],
    jobs: int | None,
    timeout: float | None,
    as_json: bool,
    quiet: bool,
    verbose: bool,
) -> int:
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
