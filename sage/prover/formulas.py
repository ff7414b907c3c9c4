"""Prove or refute one formula: a file, a text, a Python function or a program."""

import dataclasses
import inspect
import itertools
import pickle
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

from isoproof.algebra import cas
from isoproof.algebra.counting import Cost
from isoproof.algebra.formula import flatten
from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder
from isoproof.prover import comparison, outputs
from isoproof.prover.builtin import RENAMED, all_formulas
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.prover import findings
from isoproof.prover.spec import Spec, spec_named
from isoproof.prover.subject import Subject, link
from isoproof.readers import languages
from isoproof.readers.listing import (
    MAX_BYTES,
    Listing,
    Statement,
    evaluate,
    listing_of,
    lone_name,
    names,
)
from isoproof.readers.operations import read_operations
from isoproof.readers.options import Options, name_of
from isoproof.readers.text import read_equations, read_text
from isoproof.support import reading
from isoproof.support.children import run_limited
from isoproof.support.errors import InputError, TimeLimitError

Written: TypeAlias = Path | str | Callable[..., Any] | Program
Equations: TypeAlias = str | Sequence[str] | Mapping[str, object]


@dataclass(frozen=True)
class Judgement:
    """What was found of a formula. It is true if the formula is proved."""

    name: str
    spec: str
    finding: Finding
    program: Program  # as it was written: without what was assumed, bound or converted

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
        rows = [("cost", str(self.cost)), *self.finding.rows()]
        if self and not self.finding.exceptional:
            rows.insert(len(rows) - len(self.finding.notes), ("exceptional", "none"))
        lines = (f"  {label + ':':<16}{text}" for label, text in rows)
        return "\n".join([f"{self.verdict}: {self.name} as {self.spec}", *lines])


def judge(
    formula: Written,
    spec: str | Spec | None = None,
    *,
    equals: Path | str | None = None,
    bind: Equations = (),
    assume: Equations = (),
    op: Equations = (),
    functions: Sequence[str] = (),
    output: str | None = None,
    timeout: float | None = None,
) -> Judgement:
    """Prove or refute a formula as a SPEC or a built-in formula, or as what another text computes.

    A `Path` is a file, and a `str` is the text of one. A function's parameters are named as the
    inputs are, and it returns the outputs in the SPEC's order, or by name in a dictionary. The
    rest are the options of `isoproof prove`. With a `timeout`, a child process does the work.
    """
    if (spec is None) == (equals is None):
        raise InputError("give either a SPEC (--as) or a formula to compare with (--equals)")
    seconds = None if timeout is None else float(timeout)

    def stages() -> Iterator[Judgement]:
        reader = _Reader(formula, _texts(bind), _texts(assume), _texts(op), functions, output)
        if equals is not None:
            subject, target = reader.beside(read_text(*_text_of(equals, "the other text")))
        else:
            target = spec if isinstance(spec, Spec) else target_named(str(spec))
            subject = reader.subject(target)
        late = Finding(Verdict.UNDECIDED, f"neither proved nor refuted within {seconds or 0:g} s")
        for finding in itertools.chain([late], findings(subject, target)):
            yield Judgement(reader.name, target.name, finding, subject.body)

    if seconds is not None:
        return _last_in_time(stages(), seconds)
    *_, judgement = stages()
    return judgement


def satisfies(formula: Written, spec: str | Spec, **options: Any) -> Finding:
    """Return the finding of `judge`: the check of a claim."""
    return judge(formula, spec, **options).finding


def target_named(name: str) -> Spec:
    """Return a SPEC, or else the SPEC of the built-in formula with this name."""
    try:
        return spec_named(name)
    except InputError:
        formula = all_formulas().get(RENAMED.get(name, name))
        if formula is None:
            raise
    return comparison.like_builtin(formula)


def _last_in_time(stages: Iterator[Judgement], seconds: float) -> Judgement:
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
        last: Judgement | None = None
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                last = pickle.load(reached)
    if last is None:
        raise TimeLimitError(f"the formula could not be read within {seconds:g} s")
    return last


def _texts(equations: Equations) -> list[str]:
    if isinstance(equations, Mapping):
        return [f"{name}={value}" for name, value in equations.items()]
    return [equations] if isinstance(equations, str) else list(equations)


def _text_of(written: Path | str, name: str) -> tuple[str, str]:
    """Return the text of a formula, and its name."""
    if isinstance(written, Path):
        return reading.read_text(written, MAX_BYTES), str(written)
    if len(written) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES:,} bytes")
    return written.replace("\r\n", "\n").replace("\r", "\n"), name


class _Reader:
    """A formula, with the options that say how to read it."""

    def __init__(
        self,
        formula: Written,
        bind: Sequence[str],
        assume: Sequence[str],
        op: Sequence[str],
        functions: Sequence[str],
        output: str | None,
    ) -> None:
        self.formula = formula
        self.name: str = getattr(formula, "__name__", "the program")
        if isinstance(formula, Path | str):
            self.name = name_of(formula)
        elif op or functions or output:
            raise InputError(f"--op, --function and --output are for C, and {self.name} is not C")
        if output not in (None, "first", "last"):
            raise InputError(f"--output is first or last, not {output!r}")
        verbatim = not isinstance(formula, Path | str) or languages.keeps_underscores([formula])
        self.binds = [s for text in bind for s in read_equations(text, "--bind", verbatim)]
        self.assumed = [s for text in assume for s in read_equations(text, "--assume", verbatim)]
        self.operations, self.functions = read_operations(op), functions
        self.first = None if output is None else output == "first"

    def subject(self, spec: Spec) -> Subject:
        """Return the formula under a SPEC. Of C, just one order of arguments may make sense."""
        linked, errors = {}, []
        for listing in self._listings(spec):
            if isinstance(spec, comparison.SameAs) and listing.conjugates():
                spec.conjugates = True
            try:
                subject = link(listing, spec, self.binds, self.assumed)
                linked[subject.program] = subject
            except InputError as error:
                errors.append((len(listing.free()), str(error)))
        if not linked:
            raise InputError(min(errors, key=lambda error: error[0])[1])
        if len(linked) > 1:
            raise InputError(
                f"{self.name}: say where calls put their result: --output first or last"
            )
        return linked.popitem()[1]

    def beside(self, other: Listing) -> tuple[Subject, Spec]:
        """Return the formula and the SPEC that another one makes; what either assumes holds."""
        spec = comparison.interface_of(other)
        spec.conjugates = bool(other.conjugates())
        subject, reference = self.subject(spec), link(other, spec)
        if reference.parameters:
            raise other.end.error(f"define {reference.parameters[0]} as `assume NAME = VALUE`")
        spec.reference = reference.program
        return replace(
            subject,
            assumptions={**reference.assumptions, **subject.assumptions},
            requirements={**reference.requirements, **subject.requirements},
        ), spec

    def _listings(self, spec: Spec) -> list[Listing]:
        if isinstance(self.formula, Program):
            return [listing_of(self.formula, self.name)]
        if callable(self.formula):
            return [listing_of(recorded(self.formula, self.name, spec), self.name)]
        inputs = (bind for bind in self.binds if not outputs.is_output(bind, spec))
        bound = [item.value for bind in inputs for item in names(*bind.left)]
        options = Options(
            self.functions, self.operations, self.first, _integers(self.assumed), bound
        )
        return [listing for (listing,) in languages.read([self.formula], options)]


def _integers(assumptions: Sequence[Statement]) -> dict[str, int]:
    """Return the names that are assumed to be integers, which C's control flow may then use."""
    found = {}
    for assumption in assumptions:
        name, (value,) = lone_name(assumption.left[0]), assumption.right
        if name is not None and not any(names(value)):
            number = evaluate(value, lambda _: Fraction(0))
            if isinstance(number, Fraction) and number.denominator == 1:
                found[name] = int(number)
    return found


def recorded(function: Callable[..., Any], name: str, spec: Spec) -> Program:
    """Return the program of a function, with the SPEC's names for its results."""
    recorder = Recorder()
    parameters = inspect.signature(function).parameters.values()
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    wanted = [p for p in parameters if p.default is p.empty and p.kind not in variadic]
    values = {p.name: recorder.input(p.name, spec.kind) for p in wanted}
    if not values:
        raise InputError(f"{name} must take its inputs by name, such as {', '.join(spec.inputs)}")
    positional = [values[p.name] for p in wanted if p.kind is not p.KEYWORD_ONLY]
    try:
        returned = function(*positional, **dict(list(values.items())[len(positional) :]))
        if not isinstance(returned, Mapping):
            returned = dict(
                zip(_output_names(spec, len(flatten(returned))), flatten(returned), strict=True)
            )
        like = next(iter(values.values()))
        return recorder.program({key: like.lift(value) for key, value in returned.items()})
    except (TypeError, AttributeError) as error:
        allowed = "+, -, *, / and ** on its arguments and on integers"
        raise InputError(f"{name} may only use and return {allowed}: {error}") from error


def _output_names(spec: Spec, count: int) -> list[str]:
    """Return the first outputs of a SPEC; which of them may be left out is checked later."""
    wanted = [name for result in spec.results for name in result.names]
    if count > len(wanted):
        raise InputError(
            f"the function returns {count} values, and {spec.name} has {', '.join(wanted)}"
        )
    return wanted[:count]


def cost_of_file(path: Path) -> Cost:
    """Return the cost of a formula file as it is written, with its values in F_p²."""
    if languages.keeps_underscores([path]):
        raise InputError(f"{path} is C, which `isoproof prove FILE --as SPEC` counts")
    listing = read_text(*_text_of(path, ""))
    return link(listing, comparison.interface_of(listing)).body.cost
