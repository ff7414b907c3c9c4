"""Prove or refute one formula: files, a text, a Python function or a program."""

import dataclasses
import itertools
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.counting import Cost
from isoproof.algebra.program import Program
from isoproof.prover import comparison
from isoproof.prover.binding import BoundFormula, bind
from isoproof.prover.builtin import RENAMED, all_formulas
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.prover import findings
from isoproof.prover.request import Request, Written
from isoproof.prover.spec import Spec, spec_named
from isoproof.readers.options import name_of, text_of
from isoproof.readers.text import read_text
from isoproof.support.children import run_limited
from isoproof.support.errors import InputError, TimeLimitError


@dataclass(frozen=True)
class JudgedFormula:
    """A formula, and what was found of it. It is true if the formula is proved."""

    name: str
    spec: str
    finding: Finding
    program: Program  # its dearest path as it was written: without what was assumed or bound
    straight_line: bool = True  # whether that is its only path

    @property
    def verdict(self) -> Verdict:
        """Proved, refuted or undecided."""
        return self.finding.verdict

    @property
    def cost(self) -> Cost:
        """The operations of the formula."""
        return self.program.cost

    @property
    def status(self) -> int:
        """The exit status of the command."""
        return {Verdict.PROVED: 0, Verdict.REFUTED: 1}.get(self.verdict, 3)

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def as_json(self) -> dict[str, Any]:
        """Return the entry of `prove --json`."""
        head = {"name": self.name, "verdict": self.verdict, "ok": bool(self), "spec": self.spec}
        return head | {"cost": str(self.cost)} | dataclasses.asdict(self.finding)

    def __str__(self) -> str:
        notes = tuple(note for note in self.finding.notes if note not in self.finding.caveats)
        exceptional = self.finding.exceptional or (("none",) if self else ())
        shown = replace(self.finding, notes=notes, exceptional=exceptional)
        rows = [("cost", str(self.cost)), *shown.rows()]
        head = ", ".join([f"{self.verdict}: {self.name} as {self.spec}", *self.finding.caveats])
        return "\n".join([head, *(f"  {label + ':':<16}{text}" for label, text in rows)])


def judge(
    formula: Written,
    spec: str | Spec | None = None,
    *,
    equals: Path | str | None = None,
    strict: bool = False,
    timeout: float | None = None,
    hints: bool = True,
    **options: Any,
) -> JudgedFormula:
    """Prove or refute a formula as a SPEC or a built-in formula, or as what another text computes.

    The `options` are those of `Request`. With a `timeout`, a child process does the work.
    With `hints`, a refutation is followed by the search for a convention under which it holds.
    """
    if (spec is None) == (equals is None):
        raise InputError("give either a SPEC (--as) or a formula to compare with (--equals)")
    seconds = None if timeout is None else float(timeout)

    def stages() -> Iterator[JudgedFormula]:
        request = Request(formula, **options)
        if equals is not None:
            bound, target = _beside(request, equals)
        else:
            target = spec if isinstance(spec, Spec) else target_named(str(spec))
            bound = request.bound_to(target)
        if strict and bound.unchecked:
            raise InputError(
                f"{request.name}: no part of {target.name} judges {', '.join(bound.unchecked)}; "
                "bind each to an output, or leave out --strict"
            )
        late = f"neither proved nor refuted within {seconds or 0:g} s"
        first = Finding(Verdict.UNDECIDED, late, unchecked=bound.unchecked)
        straight_line = len([path for path in bound.paths if not path.call]) == 1
        for finding in itertools.chain([first], findings(bound, target, hints)):
            yield JudgedFormula(request.name, target.name, finding, bound.body, straight_line)

    if seconds is not None:
        return _last_in_time(stages(), seconds)
    *_, judged = stages()
    return judged


def satisfies(formula: Written, spec: str | Spec, **options: Any) -> Finding:
    """Return the finding of `judge`: the check of a claim."""
    return judge(formula, spec, hints=False, **options).finding


def target_named(name: str) -> Spec:
    """Return a SPEC, or else the SPEC of the built-in formula with this name."""
    try:
        return spec_named(name)
    except InputError:
        formula = all_formulas().get(RENAMED.get(name, name))
        if formula is None:
            raise
    return comparison.like_builtin(formula)


def _beside(request: Request, equals: Path | str) -> tuple[BoundFormula, Spec]:
    """Return the formula and the SPEC that another one makes; what either assumes holds."""
    name = name_of(equals) if isinstance(equals, Path) else "the other text"
    other = read_text(text_of(equals), name)
    other = replace(other, statements=tuple(s for s in other.statements if s.keyword != "return"))
    spec = comparison.interface_of(other)
    spec.conjugates = bool(other.conjugates())
    formula = request.bound_to(spec)
    (reference,) = bind((other,), spec).paths
    if reference.parameters:
        raise other.end.error(f"define {reference.parameters[0]} as `assume NAME = VALUE`")
    spec.reference = reference.run
    return formula.assuming(*reference.conditions), spec


def _last_in_time(stages: Iterator[JudgedFormula], seconds: float) -> JudgedFormula:
    """Return the last stage that a child process reaches before it is killed."""
    cas.load()
    with tempfile.TemporaryFile() as reached:

        def work() -> None:
            for stage in stages:
                reached.write(pickle.dumps(stage))
                reached.flush()

        with suppress(TimeLimitError):
            run_limited(work, seconds)
        reached.seek(0)
        last: JudgedFormula | None = None
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                last = pickle.load(reached)
    if last is None:
        raise TimeLimitError(f"the formula could not be read within {seconds:g} s")
    return last
