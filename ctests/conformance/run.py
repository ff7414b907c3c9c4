"""Drive an adapter through vector files, from the lowest layer."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from isoproof.ctests.conformance.files import Vector, VectorFile, load
from isoproof.ctests.conformance.judge import difference
from isoproof.ctests.conformance.process import HANG, MALFORMED_ANSWER, Adapter, AdapterError
from isoproof.ctests.conformance.protocol import PROTOCOL, MalformedError, shorten
from isoproof.ctests.conformance.report import Failure, Outcome, Report
from isoproof.ctests.conformance.selection import select, split
from isoproof.support.errors import InputError

TIMEOUT = 30.0
_PARAMS = re.compile("ok (1) ([0-9a-f]+) (-?[0-9a-f]+) (-?[0-9a-f]+) (polynomial|normal)")


def run_vectors(
    vectors: Path | Sequence[VectorFile],
    command: Sequence[str],
    *,
    only: Collection[str] = (),
    require: Collection[str] = (),
    exclude_flags: Collection[str] = (),
    timeout: float = TIMEOUT,
    progress: Callable[[int, str], None] = lambda done, name: None,
) -> Report:
    """Run a file or folder of vectors against the adapter that `command` starts.

    `only` and `require` hold operations, layers or patterns; no test of a required operation may
    be skipped. `timeout` is the seconds allowed for each answer. A hang ends the run; after any
    other protocol error, a new adapter takes the next operation.
    """
    if not timeout > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
    files = load(vectors) if isinstance(vectors, Path) else list(vectors)
    excluded = _known_flags(files, exclude_flags)
    if only:
        wanted = select([file.signature for file in files], only)
        files = [file for file in files if file.signature.name in wanted]
    required = frozenset(select([file.signature for file in files], require))
    report = Report(tuple(map(str, command)), [], required)
    waiting = []
    for file in files:
        tests = [test for test in file.tests if excluded.isdisjoint(test.flags)]
        name, layer, total = file.signature.name, file.signature.layer, len(file.tests)
        report.outcomes.append(Outcome(name, layer, total, total - len(tests)))
        waiting.append((file, tests, report.outcomes[-1]))

    while waiting:
        with Adapter(report.command, timeout) as adapter:
            try:
                confirm_field(adapter.ask("params"), files)
            except AdapterError as error:
                report.protocol_error = Failure(
                    "params", error.kind, str(error), "params", None, adapter.stderr
                )
                break
            protocol_error = None
            while waiting and not protocol_error:
                progress(len(files) - len(waiting), waiting[0][0].signature.name)
                protocol_error = _run_file(adapter, *waiting.pop(0), report.exchanges)
            if protocol_error == HANG:
                break
            if not protocol_error:
                _finish(adapter, report)
    return report


def _known_flags(files: Sequence[VectorFile], options: Collection[str]) -> set[str]:
    known = {flag.lower(): flag for file in files for flag in sorted(file.notes)}
    for flag in split(options):
        if flag.lower() not in known:
            names = shorten(", ".join(sorted(known.values())), 2000)
            raise InputError(f"no test has the flag '{shorten(flag)}'; the flags are {names}")
    return {known[flag.lower()] for flag in split(options)}


def confirm_field(answer: str, files: Sequence[VectorFile]) -> None:
    """Refuse an adapter which says that it is for another prime or field."""
    if answer in ("unsupported", "reject"):
        return
    words = answer.lower().split()
    if words[:1] == ["ok"] and words[1:2] not in ([], [str(PROTOCOL)]) and words[1].isdigit():
        raise InputError(f"the adapter speaks protocol {shorten(words[1])}, not {PROTOCOL}")
    if not (match := _PARAMS.fullmatch(" ".join(words))):
        raise AdapterError(
            MALFORMED_ANSWER,
            f"'{shorten(answer)}' is neither `unsupported` nor `ok 1 p c0 c1 basis`",
        )
    field, p = files[0].field, int(match[2], 16)
    if p != field.p:
        raise InputError(
            f"the vectors are for the prime {_brief(field.p)}, and the adapter for {_brief(p)}"
        )
    stays_in_fp = all(file.signature.name.startswith("fp_") for file in files)
    given = field._replace(c0=int(match[3], 16) % p, c1=int(match[4], 16) % p, basis=match[5])
    if given != field and not stays_in_fp:
        raise InputError(
            f"the vectors are for the field with {field.describe()}, and the adapter for "
            f"{given.describe()}; write vectors with another --field"
        )


def _brief(n: int) -> str:
    return f"{shorten(hex(n), 18)} ({n.bit_length()} bits)"


def _run_file(
    adapter: Adapter,
    file: VectorFile,
    tests: Sequence[Vector],
    outcome: Outcome,
    exchanges: list[tuple[str, str]],
) -> str | None:
    """Run tests until the adapter breaks the protocol; return the kind of error, if it does."""
    signature = file.signature
    for test in tests:
        request, answer, protocol_error = signature.request(test.arguments), None, None
        try:
            answer = adapter.ask(request)
            exchanges.append((request, answer))
            fault = None if answer == "unsupported" else judge(file, test, answer)
            if fault and not outcome.failures:
                adapter.require_silence()
        except AdapterError as error:
            fault, protocol_error = (error.kind, str(error)), error.kind
        if fault:
            expected = signature.answer(test.results)
            outcome.failures.append(
                Failure(
                    signature.name,
                    *fault,
                    request,
                    answer,
                    adapter.stderr,
                    signature.layer,
                    test.id,
                    test.comment,
                    {flag: file.notes[flag] for flag in test.flags},
                    f"{expected} (or reject)" if test.result == "acceptable" else expected,
                )
            )
            if protocol_error:
                return protocol_error
        elif answer == "unsupported":
            outcome.skipped += 1
        else:
            outcome.passed += 1
            outcome.refused += answer == "reject" and test.result == "acceptable"
    return None


def judge(file: VectorFile, test: Vector, answer: str) -> tuple[str, str] | None:
    """Return the kind of fault in an answer and its reason, or None if the answer is right."""
    if answer == "reject":
        return ("rejected", "it rejected a valid input") if test.result == "valid" else None
    first, *words = answer.split() or [""]
    if first != "ok":
        raise AdapterError(
            MALFORMED_ANSWER, f"'{shorten(answer)}' is not `ok …`, `reject` or `unsupported`"
        )
    if test.results is None:
        return "accepted", "it accepted an input that must be rejected"
    try:
        given = file.signature.read_results(words, file.field.p)
    except MalformedError as error:
        return "wrong", str(error)
    reason = difference(file.field, file.signature, test.results, given)
    return ("wrong", reason) if reason else None


def _finish(adapter: Adapter, report: Report) -> None:
    try:
        adapter.finish()
    except AdapterError as error:
        last = report.exchanges[-1][0] if report.exchanges else "params"
        report.protocol_error = Failure(
            "the end", error.kind, str(error), last, None, adapter.stderr
        )
