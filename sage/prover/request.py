"""A user's formula with its options: read it, and bind it to a SPEC."""

import inspect
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

from isoproof.algebra.formula import flatten
from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import Kind
from isoproof.prover import binding, matching
from isoproof.prover.binding import BoundFormula
from isoproof.prover.comparison import SameAs
from isoproof.prover.outputs import UnboundError, with_returns_named
from isoproof.prover.spec import Spec
from isoproof.readers import languages
from isoproof.readers.listing import Reading, Statement, evaluate, listing_of, lone_name, names
from isoproof.readers.operations import read_operations
from isoproof.readers.options import Options, Source, name_of
from isoproof.readers.text import read_equations
from isoproof.readers.tokens import member_path
from isoproof.support.errors import InputError

Written: TypeAlias = Source | Sequence[Path] | Callable[..., Any] | Program
Equations: TypeAlias = str | Sequence[str] | Mapping[str, object]


class Request:
    """A formula, with the options of `isoproof prove` that say how to read it.

    A `Path` is a file, and a `str` is the text of one. A function's parameters are named as the
    inputs are, and it returns the outputs in the SPEC's order, or by name in a dictionary.
    `command` is what the user typed, to which a suggested binding is added.
    """

    def __init__(
        self,
        formula: Written,
        *,
        bind: Equations = (),
        assume: Equations = (),
        op: Equations = (),
        functions: str | Sequence[str] = (),
        output: str | None = None,
        include: Path | str | Sequence[Path | str] = (),
        define: Equations = (),
        alias: Equations = (),
        command: str = "",
    ) -> None:
        self.formula, self.command = formula, command
        self.sources: list[Source] = []
        self.name: str = getattr(formula, "__name__", "the program")
        if isinstance(formula, Path | str | Sequence):
            self.sources = (
                [formula] if isinstance(formula, Path | str) else list(map(Path, formula))
            )
            if not self.sources:
                raise InputError("give at least one file")
            first, *others = map(name_of, self.sources)
            rest = others if len(others) < 2 else [f"{len(others)} other files"]
            self.name = " and ".join([first, *rest])
        elif op or functions or output or include or define or alias:
            raise InputError(f"options that say how to read a file do not apply to {self.name}")
        if output not in (None, "first", "last"):
            raise InputError(f"--output is first or last, not {output!r}")
        verbatim = not self.sources or languages.keeps_underscores(self.sources)
        self.binds = [s for text in _texts(bind) for s in read_equations(text, "--bind", verbatim)]
        self.assumed = [s for t in _texts(assume) for s in read_equations(t, "--assume", verbatim)]
        self.aliased_calls = {text: _aliases(text) for text in _texts(alias)}
        folders = [include] if isinstance(include, str | os.PathLike) else include
        self.options = Options(
            functions=_texts(functions),
            operations=read_operations(_texts(op)),
            output_first=None if output is None else output == "first",
            integers=_integers(self.assumed),
            include=list(map(Path, folders)),
            define=_texts(define),
        )

    def bound_to(self, spec: Spec) -> BoundFormula:
        """Return the formula under a SPEC, with the paths of each aliased call after its own."""
        formula = self._bound_call(spec, self.options)
        for text, aliases in self.aliased_calls.items():
            aliased = self._bound_call(spec, replace(self.options, aliases=aliases))
            if aliased.parts != formula.parts:
                raise InputError(f"{self.name}: with --alias {text} it has other outputs")
            paths = (replace(path, call=f"when called with {text}") for path in aliased.paths)
            formula = replace(formula, paths=(*formula.paths, *paths))
        return formula

    def as_written(self) -> Program:
        """Return the dearest path, with no SPEC. Of two readings, the one with fewer inputs."""
        readings = languages.read(self.sources, self.options)
        reading = with_returns_named(min(readings, key=lambda paths: len(paths[0].free())))
        for listing in reading:
            for name, place in listing.free().items():
                if name in listing.uninitialised or "#" in name:
                    raise place.error(f"{name.partition('#')[0]} is read before it has a value")
        programs = [binding.as_written(listing, lambda _: Kind.FP2) for listing in reading]
        if not any(listing.assigned() for listing in reading):
            raise reading[0].end.error("it computes nothing")
        return binding.dearest(programs)

    def _bound_call(self, spec: Spec, options: Options) -> BoundFormula:
        """Return one call under a SPEC. Of two readings, just one may make sense."""
        readings, found, errors = self._readings(spec, options), {}, []
        for reading in readings:
            if isinstance(spec, SameAs) and any(listing.conjugates() for listing in reading):
                spec.conjugates = True
            try:
                formula = binding.bind(reading, spec, self.binds, self.assumed)
                found[tuple(path.steps for path in formula.paths)] = formula
            except InputError as error:
                errors.append((len(reading[0].free()), error, reading))
        if len(found) > 1:
            raise InputError(
                f"{self.name}: say where calls put their result: --output first or last"
            )
        if found:
            return found.popitem()[1]
        errors.sort(key=lambda entry: entry[0])
        for _, fault, reading in errors:
            if isinstance(fault, UnboundError):
                self._suggest(fault, reading, spec)
        raise InputError(str(errors[0][1]))

    def _suggest(self, fault: UnboundError, reading: Reading, spec: Spec) -> None:
        """Raise an error that gives a binding under which the formula passes its trials, if any."""
        if suggested := matching.search(reading, spec, self.binds, self.assumed):
            option = f"{self.command} --bind {shlex.quote(suggested)}"
            usage = f"run: {option}" if self.command else f"add bind={suggested!r}"
            cause = str(fault).rpartition("; ")[0]
            raise InputError(
                f"{cause}; a binding was found that passes trials; to prove it, {usage}"
            )

    def _readings(self, spec: Spec, options: Options) -> list[Reading]:
        if isinstance(self.formula, Program):
            return [(listing_of(self.formula, self.name),)]
        if callable(self.formula):
            return [(listing_of(recorded(self.formula, self.name, spec), self.name),)]
        starts, _ = binding.split_bindings(self.binds, spec)
        bound = [item.value for bind in starts for item in names(*bind.left)]
        return languages.read(self.sources, replace(options, bound=bound))


def _texts(equations: Equations) -> list[str]:
    if isinstance(equations, Mapping):
        return [f"{name}={value}" for name, value in equations.items()]
    return [equations] if isinstance(equations, str) else list(equations)


def _aliases(text: str) -> list[tuple[str, str]]:
    """Return the pairs of an option such as "R=P, Q=P"."""
    pairs = [
        [member_path(name.strip(" &")) for name in pair.split("=")] for pair in text.split(",")
    ]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise InputError(f"--alias {text!r}: write OUTPUT=INPUT, with the names of two parameters")
    return [(output, given) for output, given in pairs]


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
    wanted = [name for part in spec.parts for name in part.names]
    if count > len(wanted):
        raise InputError(
            f"the function returns {count} values, and {spec.name} has {', '.join(wanted)}"
        )
    return wanted[:count]
