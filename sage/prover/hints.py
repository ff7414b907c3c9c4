"""Other usual conventions, under which a refuted formula may be right."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from isoproof.algebra.record import Recorder
from isoproof.prover.binding import BoundFormula, Condition
from isoproof.prover.spec import Convention, Outputs, Part, Runner, Spec, Values

# Longer programs are not tried under some two hundred other conventions.
_MAX_STEPS = 2000
Names: TypeAlias = tuple[str, ...]


def runner(run: Runner, convention: Convention) -> Runner:
    """Return a formula as it is under a convention."""

    def changed(inputs: Values) -> Outputs:
        outputs = run(convention.before(inputs) if convention.before else inputs)
        return convention.after(outputs) if convention.after else outputs

    return changed


def conventions(formula: BoundFormula, spec: Spec) -> Iterator[Convention]:
    """Yield the conventions that keep the valid inputs as they are, the more usual first."""
    if len(formula.body.steps) > _MAX_STEPS:
        return
    # A change of the inputs would change the outcome of the tests too.
    tests = any(c.keyword in ("zero", "nonzero") for path in formula.paths for c in path.conditions)
    yield from (c for c in _conventions(formula, spec) if not (tests and c.before))


def _conventions(formula: BoundFormula, spec: Spec) -> Iterator[Convention]:
    for words, other in spec.neighbours().items():
        yield Convention(functools.partial(str, words), spec=other)
    given = [spec.parts[index] for index in formula.parts]
    for left, right in _exchanges(given):
        swap = functools.partial(_swap_outputs, spec, left, right)
        yield Convention(functools.partial(_swap_words, "outputs", left, right), after=swap)
    for left, right in _exchanges(spec.points):
        before = functools.partial(_swapped, left, right)
        yield Convention(functools.partial(_swap_words, "inputs", left, right), before)
    yield from spec.conventions(formula.paths[0].arguments, given)


def _exchanges(groups: Sequence[Part]) -> Iterator[tuple[Names, Names]]:
    """Yield two coordinates of one point, and then two whole points."""
    for group in groups:
        yield from (((x,), (y,)) for x, y in itertools.combinations(group.names, 2))
    for first, second in itertools.combinations(groups, 2):
        if len(first.names) == len(second.names):
            yield first.names, second.names


def _swap_words(side: str, left: Names, right: Names) -> str:
    return f"with the {side} {', '.join(left)} and {', '.join(right)} swapped"


def _swapped(left: Names, right: Names, values: Values) -> Values:
    pairs = zip((*left, *right), (*right, *left), strict=True)
    return {**values, **{name: values[other] for name, other in pairs}}


def _swap_outputs(spec: Spec, left: Names, right: Names, outputs: Outputs) -> Outputs:
    last = dict(outputs)  # of a part that is given twice, such as by its names and by `return`
    values = {n: v for i in last for n, v in zip(spec.parts[i].names, last[i], strict=True)}
    swapped = _swapped(left, right, values)
    return [(i, [swapped[name] for name in spec.parts[i].names]) for i in last]


def shortcuts(formula: BoundFormula, spec: Spec) -> Iterator[tuple[str, BoundFormula]]:
    """Yield the formula with one or two of the assumptions that are often left unsaid."""
    if len(formula.body.steps) > _MAX_STEPS:
        return
    scales = [(n, 1) for n in spec.parameters if all(n in p.parameters for p in formula.paths)]
    usual = [_assumption(name, value) for name, value in (*spec.shortcuts, *scales)]
    for size, verb in ((1, "is"), (2, "are")):
        for chosen in itertools.combinations(usual, size):
            text = " and ".join(condition.text for condition in chosen)
            yield f"if {text} {verb} assumed", formula.assuming(*chosen)


def _assumption(name: str, value: int | str) -> Condition:
    recorder = Recorder()
    zero = recorder.input(name) - (recorder.input(value) if isinstance(value, str) else value)
    return Condition("assume", f"{name} = {value}", recorder.program({"value": zero}))
