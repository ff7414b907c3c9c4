"""Find a binding under which a formula passes its trials, by trying the candidates at one point.

This only saves typing. What it finds is shown to the user as a command, and never gives a verdict.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder
from isoproof.prover import binding, outputs
from isoproof.prover.binding import Binder, BoundFormula, BoundPath
from isoproof.prover.prover import Case
from isoproof.prover.spec import Counts, Part, Spec, Values
from isoproof.prover.trials import right_values
from isoproof.readers.listing import Operand, Place, Reading, Statement, evaluate, lift
from isoproof.support.errors import InputError, TimeLimitError

_MAX_UNKNOWN = 12
_MAX_WORK = 3_000_000  # field operations, about 10 s
_MAX_RESULTS = 12  # names that are tried as outputs; the last ones, if there are more


class _Lenient(Binder):
    """A binder that takes each unknown name as a new input."""

    unknown: tuple[str, ...] = ()

    def unbound(self, name: str, place: Place) -> Operand:
        self.unknown += (name,)
        return self.recorder.input(f"?{name}", self.spec.kind)


def search(
    reading: Reading, spec: Spec, binds: Sequence[Statement], assumptions: Sequence[Statement]
) -> str | None:
    """Return the bindings to add, as the text of one `--bind`; None if none is found."""
    with suppress(InputError, TimeLimitError, ZeroDivisionError):
        for pairs in _Search(reading, spec, binds, assumptions).candidates():
            added = outputs.bindings(*zip(*pairs, strict=True))
            with suppress(InputError):
                case = Case(binding.bind(reading, spec, [*binds, *added], assumptions), spec)
                main = case.trials[0]
                if not all(
                    main.fails(variant, main.domain.path.run) for variant in spec.variants()
                ):
                    return ", ".join(f"{name}={meaning}" for name, meaning in pairs)
    return None


class _Search:
    """The generic path of a formula at one valid input, with its unknown names still open."""

    def __init__(
        self,
        reading: Reading,
        spec: Spec,
        binds: Sequence[Statement],
        assumptions: Sequence[Statement],
    ) -> None:
        self.spec, self.work = spec, 0
        reading = outputs.with_returns_named(reading)
        generic = min(reading, key=lambda path: sum(s.keyword == "zero" for s in path.statements))
        starts, ends = binding.split_bindings(binds, spec)
        binder = _Lenient(generic, spec, starts, assumptions)
        self.unknown = list(binder.unknown)
        results = outputs.Results((generic,), spec, ends)
        self.stated = set(results.stated)
        # A result under the SPEC's own name may well be read again, as X3 is for Y3.
        own = outputs.output_names(spec)
        likely = [n for n in results.assigned if n in results.unread or n in own or n[0] in "XYZ"]
        open_ = binder.assigned.keys() - results.taken
        self.results = [name for name in likely if name in open_][-_MAX_RESULTS:]
        self.groups = _input_groups(spec)
        texts = tuple({text: None for group in self.groups for form in group for text in form})
        standard = {n: binder.standard(n) for n in (*spec.inputs, *spec.constants)}
        read = _program_of(texts, tuple(standard)).run(standard)
        known = {n: binder.initial[n] for n in generic.free() if n not in self.unknown}
        self.program = binder.program({name: binder.assigned[name] for name in self.results})
        conditions = tuple(c for c in binder.conditions() if c.keyword == "assume")
        parameters = (*binder.parameters, *(f"?{name}" for name in self.unknown))
        path = BoundPath(lambda _: (), parameters, conditions)
        trials = Case(BoundFormula((path,), (0,)), spec).trials
        if not trials or not trials[0].large or len(self.unknown) > _MAX_UNKNOWN:
            raise InputError("there is no point to try")
        point = trials[0].large[0]
        self.inputs = trials[0].domain.inputs(point)
        self.rights = [right for v in spec.variants() if (right := right_values(v, point))]
        self.meanings = binder.program(read).run(self.inputs)
        self.known = list(binder.program(known).run(self.inputs).values())
        self.zero = 0 * next(iter(self.inputs.values()))

    def candidates(self) -> Iterator[list[tuple[str, str]]]:
        """Yield bindings, as names and meanings, that give right values at the point."""
        for strictness in (2, 1, 0):
            partial = []
            for assignment in self._assignments(strictness):
                if self.work > _MAX_WORK:
                    break
                found = self._outputs(assignment)
                pairs = [*assignment.items(), *(pair for part in found.values() for pair in part)]
                missing = [part for i, part in enumerate(self.spec.parts) if i not in found]
                if pairs and not missing:
                    yield pairs
                elif pairs and found and all(part.optional for part in missing):
                    partial.append(pairs)
            yield from partial[:5]

    def _assignments(self, strictness: int) -> Iterator[dict[str, str]]:
        """Yield meanings for the unknown names: one form, or none, of each group of inputs."""
        shapes = []
        for forms in itertools.product(*self.groups):
            open_ = ([t for t in form if self.meanings[t] not in self.known] for form in forms)
            shape = tuple(tuple(form) for form in open_ if form)
            if sum(map(len, shape)) == len(self.unknown):
                shapes.append(shape)
        for shape in dict.fromkeys(shapes):
            yield from self._placed(shape, self.unknown, strictness)

    def _placed(
        self, shape: Sequence[Sequence[str]], free: Sequence[str], strictness: int
    ) -> Iterator[dict[str, str]]:
        if not shape:
            yield {}
            return
        for chosen in itertools.permutations(free, len(shape[0])):
            self.work += 1
            if self.work <= _MAX_WORK and _plausibility(chosen, shape[0]) >= strictness:
                rest = [name for name in free if name not in chosen]
                for others in self._placed(shape[1:], rest, strictness):
                    yield dict(zip(chosen, shape[0], strict=True)) | others

    def _outputs(self, assignment: Mapping[str, str]) -> dict[int, list[tuple[str, str]]]:
        """Return, for each part that some results give, the bindings that it needs."""
        self.work += len(self.program.steps)
        given = {f"?{name}": self.meanings[text] for name, text in assignment.items()}
        try:
            values = self.program.run(self.inputs | given)
        except ZeroDivisionError:
            return {}
        best: dict[int, list[tuple[str, str]]] = {}
        for right in self.rights:
            found: dict[int, list[tuple[str, str]]] = {}
            for i, part in enumerate(self.spec.parts):
                if self.stated.intersection(part.names):
                    found[i] = []
                elif (pairs := self._part(part, right[i], values)) is not None:
                    found[i] = [(name, meaning) for name, meaning in pairs if name != meaning]
            best = max(best, found, key=len)
        return best

    def _part(
        self, part: Part, right: Sequence[Any], values: Values
    ) -> list[tuple[str, str]] | None:
        """Return results that are a part in one of its forms, each with its meaning."""
        forms = [part.names, *(f.meanings for f in part.forms if f.counts is not Counts.ALWAYS)]
        forms += [part.names[:-1]] if part.affine else []
        expected = {n: self.zero + v for n, v in zip(part.names, right, strict=True)}
        by_value = {value: name for name, value in values.items()}
        for form in dict.fromkeys(forms):
            short = len(form) < len(part.names)
            if part.weights and not short:
                # A coordinate of weight 1 fixes the scale, and with it all the others.
                index = part.weights.index(1)
                unit = _in_form(form, expected)[index]
                scales = [value / unit for value in by_value if value and unit]
            else:
                scales = [1 / expected[part.names[-1]] if short else 1]
            for scale in scales:
                self.work += 10
                powers = [scale ** part.weight(i) if part.weights else 1 for i in range(len(right))]
                scaled = {n: v * k for (n, v), k in zip(expected.items(), powers, strict=True)}
                wanted = _in_form(form, scaled)
                if all(value in by_value for value in wanted):
                    return [
                        (by_value[value], text) for value, text in zip(wanted, form, strict=True)
                    ]
        return None


def _in_form(form: tuple[str, ...], values: Values) -> list[Any]:
    """Return the values of a form's meanings, which are linear in a part's names."""
    if all(text in values for text in form):
        return [values[text] for text in form]
    return list(_program_of(form, tuple(values)).run(values).values())


@functools.cache
def _program_of(form: tuple[str, ...], inputs: tuple[str, ...]) -> Program:
    recorder = Recorder()
    given = {name: recorder.input(name) for name in inputs}
    meanings = (statement.right[0] for statement in outputs.bindings(form, form))
    values = (evaluate(meaning, lambda item: given[item.value]) for meaning in meanings)
    like = given[inputs[0]]
    return recorder.program({text: lift(v, like) for text, v in zip(form, values, strict=True)})


def _input_groups(spec: Spec) -> list[list[tuple[str, ...]]]:
    """Return the groups of inputs, each with the ways in which a formula may take it, or not."""
    groups = []
    for point in spec.points:
        forms = [point.names]
        if 1 in point.weights:
            z = point.names[-1] if len(point.names) == 2 else point.names[point.weights.index(1)]
            powers = (f"{z}^{point.weight(i)}".removesuffix("^1") for i in range(len(point.names)))
            affine = [f"{name}/{power}" for name, power in zip(point.names, powers, strict=True)]
            forms.append(tuple(affine[: point.names.index(z)]))
        groups.append([*forms, ()])
    if spec.curve_inputs:
        groups.append([*spec.curve_inputs, ()])
    grouped = {name for point in spec.points for name in point.names} | set(spec.curve)
    return groups + [[(name,), ()] for name in spec.inputs if name not in grouped]


def _plausibility(written: Sequence[str], meanings: Sequence[str]) -> int:
    """Return 1 if names such as P.x and P.z suit some coordinates, or 2 if of one stem too."""
    if meanings[0][0].lower() not in "xyzt":
        return 2
    stems = set()
    for name, meaning in zip(written, meanings, strict=True):
        letter = meaning[0].lower()
        stem, count = re.subn(rf"(?i){letter}(?=[^{letter}]*$)", "", name)
        if not count and letter != "t":
            return 0
        stems |= {stem} if count and letter != "t" else set()
    return 2 if len(stems) <= 1 else 1
