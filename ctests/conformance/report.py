"""What a run found: as text, as JSON and as JUnit XML."""

import shlex
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from isoproof.ctests.conformance.protocol import LAYERS, shorten

JUNIT_NAME = "isoproof check"
_COUNTS = ("passed", "failed", "skipped", "excluded", "unrun", "refused")


@dataclass(frozen=True)
class Failure:
    """One request that went wrong.

    `kind` is "wrong", "rejected" or "accepted" for an answer, or that of an `AdapterError` for a
    protocol error. Only a test has an `id`.
    """

    operation: str
    kind: str
    reason: str
    request: str
    answer: str | None = None
    stderr: str = ""
    layer: str | None = None
    id: int | None = None
    comment: str = ""
    notes: dict[str, str] = field(default_factory=dict)  # of the test's flags
    expected: str | None = None

    @property
    def title(self) -> str:
        """The test and what went wrong, on one line."""
        test = "" if self.id is None else f", tcId {self.id} ({shorten(self.comment, 200)})"
        return f"{self.operation}{test}: {self.reason}"


@dataclass
class Outcome:
    """The counts of one file. `unrun` tests came after a protocol error."""

    operation: str
    layer: str
    total: int
    excluded: int
    passed: int = 0
    skipped: int = 0
    refused: int = 0  # of the passed ones: exceptional inputs that were rejected
    failures: list[Failure] = field(default_factory=list)

    @property
    def failed(self) -> int:
        """The number of tests that failed."""
        return len(self.failures)

    @property
    def unrun(self) -> int:
        """The number of tests that were never sent."""
        return self.total - self.excluded - self.passed - self.skipped - self.failed

    def smallest(self) -> Failure | None:
        """Return the failure with the shortest request."""
        return min(self.failures, key=lambda failure: len(failure.request), default=None)


@dataclass
class Report:
    """The outcomes of a run, from the lowest layer."""

    command: tuple[str, ...]
    outcomes: list[Outcome]
    required: frozenset[str] = frozenset()
    protocol_error: Failure | None = None  # outside any test: at `params`, or at the end
    exchanges: list[tuple[str, str]] = field(default_factory=list)  # each request and its answer

    @property
    def passed(self) -> int:
        """The number of tests that passed."""
        return sum(outcome.passed for outcome in self.outcomes)

    @property
    def failed(self) -> int:
        """The number of tests that failed."""
        return sum(outcome.failed for outcome in self.outcomes)

    @property
    def skipped(self) -> int:
        """The number of tests that the adapter answered with `unsupported`."""
        return sum(outcome.skipped for outcome in self.outcomes)

    @property
    def ok(self) -> bool:
        """Whether something was checked, nothing failed and every required test ran."""
        return self.problem() is None

    def first_failure(self) -> Failure | None:
        """Return the smallest failure of the lowest operation that has one."""
        return next(filter(None, map(Outcome.smallest, self.outcomes)), self.protocol_error)

    def problem(self) -> str | None:
        """Return why the run failed, on one line."""
        if failure := self.first_failure():
            if failure.layer is None:
                return f"the adapter broke the protocol at {failure.title}"
            return f"the lowest failing layer is {failure.layer}: {failure.title}"
        if unmet := [outcome.operation for outcome in self.outcomes if self._is_unmet(outcome)]:
            return f"required, but skipped in whole or in part: {', '.join(unmet)}"
        if all(outcome.passed == outcome.refused for outcome in self.outcomes):
            return "nothing was checked: every test was skipped, excluded or refused"
        return None

    def _is_unmet(self, outcome: Outcome) -> bool:
        return outcome.operation in self.required and bool(outcome.skipped or not outcome.passed)

    def replay(self, failure: Failure) -> str:
        """Return a shell line that sends the failing request again."""
        return f"echo {shlex.quote(failure.request)} | {shlex.join(self.command)}"

    def summary(self) -> str:
        """Return the counts and the first failure, on one line."""
        counts = f"{self.passed} passed, {self.failed} failed, {self.skipped} skipped"
        return f"{counts}; {problem}" if (problem := self.problem()) else counts

    def text(self) -> str:
        """Return the counts of each operation, the first failure in full, and the verdict."""
        shown = ["passed", "failed", "skipped"]
        for column in ("excluded", "unrun"):
            if any(getattr(outcome, column) for outcome in self.outcomes):
                shown.append(column)
        rows = [["layer", "operation", *shown]]
        for outcome in self.outcomes:
            counts = [getattr(outcome, column) for column in shown]
            rows.append([outcome.layer, outcome.operation, *counts])
        width = max(len(row[1]) for row in rows)
        lines = [
            f"{layer:<12}{name:<{width}}" + "".join(f"{count:>9}" for count in counts)
            for layer, name, *counts in rows
        ]
        if failure := self.first_failure():
            lines += ["", self._details(failure)]
        return "\n".join([*lines, "", f"{'PASS' if self.ok else 'FAIL'}: {self.summary()}"])

    def _details(self, failure: Failure) -> str:
        lines = []
        if failure.layer:
            title = f" ({LAYERS[failure.layer]})" if failure.layer in LAYERS else ""
            lines.append(f"Lowest failing layer: {failure.layer}{title}")
            lines.append(f"Smallest failing case: {failure.title}")
        else:
            lines.append(f"Protocol error at {failure.title}")
        for flag, note in failure.notes.items():
            explained = shorten(f"{flag}: {note}", 2000)
            lines += textwrap.wrap(explained, 100, initial_indent="  ", subsequent_indent="    ")
        lines.append(f"  request   {failure.request}")
        if failure.expected is not None:
            lines.append(f"  expected  {failure.expected}")
        if failure.answer is not None:
            lines.append(
                f"  got       {shorten(failure.answer, 200 + len(failure.expected or ''))}"
            )
        lines += [f"  stderr    {shorten(line, 200)}" for line in failure.stderr.splitlines()[-20:]]
        lines.append(f"  replay    {self.replay(failure)}")
        flags = Counter(
            flag
            for outcome in self.outcomes
            if outcome.operation == failure.operation
            for other in outcome.failures
            for flag in other.notes
        )
        if flags:
            counts = ", ".join(f"{shorten(flag)} {count}" for flag, count in flags.most_common())
            lines.append(f"Failures of {failure.operation} by flag: {counts}")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        """Return the report as a JSON value."""
        first = self.first_failure()
        return {
            "ok": self.ok,
            "passed": self.passed,
            "failed": self.failed,
            "skipped": self.skipped,
            "problem": self.problem(),
            "failure": first and self._failure_json(first),
            "operations": [
                {
                    "name": outcome.operation,
                    "layer": outcome.layer,
                    **{column: getattr(outcome, column) for column in _COUNTS},
                    "failedIds": [failure.id for failure in outcome.failures],
                    "failure": (smallest := outcome.smallest()) and self._failure_json(smallest),
                }
                for outcome in self.outcomes
            ],
        }

    def _failure_json(self, failure: Failure) -> dict[str, Any]:
        return {
            "layer": failure.layer,
            "operation": failure.operation,
            "tcId": failure.id,
            "comment": failure.comment,
            "kind": failure.kind,
            "reason": failure.reason,
            "flags": failure.notes,
            "request": failure.request,
            "expected": failure.expected,
            "answer": failure.answer,
            "stderr": failure.stderr,
            "replay": self.replay(failure),
        }

    def to_junit(self) -> str:
        """Return JUnit XML, with a test case for each operation and one for the whole run."""
        root = ElementTree.Element("testsuites", name=JUNIT_NAME)
        suite = ElementTree.SubElement(root, "testsuite", name=JUNIT_NAME)

        def add(layer: str, name: str, verdict: str | None, message: str, text: str = "") -> None:
            case = ElementTree.SubElement(suite, "testcase", classname=layer, name=name)
            if verdict:
                ElementTree.SubElement(case, verdict, message=message).text = text

        for outcome in self.outcomes:
            place = outcome.layer, outcome.operation
            if failure := outcome.smallest():
                add(*place, "failure", failure.title, self._details(failure))
            elif self._is_unmet(outcome):
                add(*place, "failure", "required, but skipped in whole or in part")
            else:
                add(*place, None if outcome.passed else "skipped", "no test ran")
        add("run", "verdict", None if self.ok else "failure", self.summary())
        for element in (root, suite):
            element.set("tests", str(len(suite)))
            element.set("failures", str(len(suite.findall("*/failure"))))
            element.set("skipped", str(len(suite.findall("*/skipped"))))
        ElementTree.indent(root)
        document: bytes = ElementTree.tostring(root, "us-ascii", xml_declaration=True)
        return document.decode() + "\n"
