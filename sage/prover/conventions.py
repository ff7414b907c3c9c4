"""Other usual conventions, under which a refuted formula may be right."""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from isoproof.algebra.record import Recorder
from isoproof.algebra.symbolic import Symbolic, Symbols
from isoproof.prover.cases import Runner
from isoproof.prover.spec import Spec
from isoproof.prover.subject import SCALE, Subject

Matrix: TypeAlias = tuple[Any, Any, Any, Any]

# The forms in which the curve with coefficient A / C is passed, as linear maps of (A, C).
_FORMS: dict[str, Matrix] = {
    "(A + 2C : 4C)": (1, 2, 0, 4),
    "(A − 2C : 4C)": (1, -2, 0, 4),
    "(A : C)": (1, 0, 0, 1),
    "(A + 2C : A − 2C)": (1, 2, 1, -2),
    "(A − 2C : A + 2C)": (1, -2, 1, 2),
    "(A : 2C)": (1, 0, 0, 2),
    "(4C : A + 2C)": (0, 4, 1, 2),
    "(C : A)": (0, 1, 1, 0),
    "(−A : C)": (-1, 0, 0, 1),
}


class Convention(NamedTuple):
    """A SPEC and a way to run the formula. `words` complete "it would hold …"."""

    words: Callable[[], str]
    spec: Spec
    run: Runner


def conventions(subject: Subject, spec: Spec) -> Iterator[Convention]:
    """Yield the conventions that keep the valid inputs as they are, the more usual first."""
    run = subject.program.run
    for words, other in spec.neighbours().items():
        yield Convention(functools.partial(str, words), other, run)
    given = {name for name, _ in subject.program.outputs}
    results = [result.names for result in spec.results if result.names[0] in given]
    for left, right in _exchanges([names for names in results if len(names) > 1]):
        words = f"with the outputs {', '.join(left)} and {', '.join(right)} swapped"
        yield Convention(
            functools.partial(str, words), spec, functools.partial(_swap_outputs, run, left, right)
        )
    points = [(x, "Z" + x[1:]) for x in spec.inputs if x[0] == "X" and "Z" + x[1:] in spec.inputs]
    for left, right in _exchanges(points):
        words = f"with the inputs {', '.join(left)} and {', '.join(right)} swapped"
        yield Convention(
            functools.partial(str, words), spec, functools.partial(_swap_inputs, run, left, right)
        )
    if spec.montgomery:
        yield from _curve_forms(subject, spec, "A3" in given)


def shortcuts(subject: Subject, spec: Spec) -> Iterator[tuple[str, Subject]]:
    """Yield the subject with one more of the assumptions that formulas often leave unsaid."""
    usual = [*spec.shortcuts, *([(SCALE, 1)] if SCALE in subject.parameters else [])]
    for name, value in usual:
        recorder = Recorder()
        text, zero = f"{name} = {value}", recorder.program({"zero": recorder.input(name) - value})
        yield (
            f"if {text} is assumed",
            replace(subject, assumptions={**subject.assumptions, text: zero}),
        )


def _exchanges(groups: list[tuple[str, ...]] | list[tuple[str, str]]) -> Iterator[tuple[Any, Any]]:
    for group in groups:
        yield from (((x,), (y,)) for x, y in itertools.combinations(group, 2))
    yield from ((x, y) for x, y in itertools.combinations(groups, 2) if len(x) == len(y))


def _swapped(values: Mapping[str, Any], left: Any, right: Any) -> dict[str, Any]:
    pairs = zip((*left, *right), (*right, *left), strict=True)
    return {**values, **{name: values[other] for name, other in pairs}}


def _swap_outputs(
    run: Runner, left: Any, right: Any, inputs: Mapping[str, Any]
) -> Mapping[str, Any]:
    return _swapped(run(inputs), left, right)


def _swap_inputs(
    run: Runner, left: Any, right: Any, inputs: Mapping[str, Any]
) -> Mapping[str, Any]:
    return run(_swapped(inputs, left, right))


def _curve_forms(subject: Subject, spec: Spec, codomain: bool) -> Iterator[Convention]:
    """Yield the ways in which the formula may mean one form of a curve, and not another."""
    used = {arg for step in subject.program.steps for arg in step.args}
    reads_curve = any(
        name == "a" for i, (name, _) in enumerate(subject.program.inputs) if i in used
    )
    sides = [(True, False)] * reads_curve + [(False, True)] * codomain
    for before, after in sides + [(True, True)] * (len(sides) == 2):
        for assumed, meant in itertools.permutations(_FORMS, 2):
            into = _divided(_FORMS[assumed], _FORMS[meant]) if before else None
            back = _divided(_FORMS[meant], _FORMS[assumed]) if after else None
            words = functools.partial(_form_words, subject, into, back, meant)
            yield Convention(
                words, spec, functools.partial(_in_form, subject.program.run, into, back)
            )


def _divided(left: Matrix, right: Matrix) -> Matrix:
    """Return left⁻¹·right."""
    (a, b, c, d), (e, f, g, h) = left, right
    scale = Fraction(1, a * d - b * c)
    return (
        (d * e - b * g) * scale,
        (d * f - b * h) * scale,
        (a * g - c * e) * scale,
        (a * h - c * f) * scale,
    )


def _applied(matrix: Matrix, x: Any, y: Any) -> tuple[Any, Any]:
    a, b, c, d = (
        v * entry.numerator / entry.denominator
        for v, entry in zip((x, y, x, y), matrix, strict=True)
    )
    return a + b, c + d


def _moved(matrix: Matrix | None, inputs: Mapping[str, Any]) -> Mapping[str, Any]:
    if matrix is None:
        return inputs
    scale = inputs.get(SCALE, inputs["a"] ** 0)
    above, below = _applied(matrix, inputs["a"] * scale, scale)
    return {**inputs, "a": above / below, SCALE: below}


def _in_form(
    run: Runner, into: Matrix | None, back: Matrix | None, inputs: Mapping[str, Any]
) -> Mapping[str, Any]:
    outputs = dict(run(_moved(into, inputs)))
    if back is not None:
        outputs["A3"], outputs["C3"] = _applied(back, outputs["A3"], outputs["C3"])
    return outputs


def _form_words(subject: Subject, into: Matrix | None, back: Matrix | None, form: str) -> str:
    changes = [*_changed_arguments(subject, into), *_changed_codomain(back)]
    return f"with {' and '.join(changes)}, as for a curve in the form {form}"


def _changed_arguments(subject: Subject, matrix: Matrix | None) -> Iterator[str]:
    """Yield the new meaning of each of the formula's own inputs that a change of form affects."""
    names = [name for name, _ in subject.arguments.inputs]
    plain = {
        name: name if name.isascii() and name.isidentifier() else f"v{i}"
        for i, name in enumerate(names)
    }
    symbols = Symbols(list(dict.fromkeys(["A", *plain.values()])))
    inputs = {name: symbols[variable] for name, variable in plain.items()}
    if SCALE in inputs:
        inputs["a"] = symbols["A"] / symbols[SCALE]
    old, new = (subject.arguments.run(values) for values in (inputs, _moved(matrix, inputs)))
    return (f"{_shown(new[name])} for {name}" for name in old if old[name] != new[name])


def _changed_codomain(matrix: Matrix | None) -> list[str]:
    if matrix is None:
        return []
    symbols = Symbols(["A3", "C3"])
    above, below = _applied(matrix, symbols["A3"], symbols["C3"])
    return [f"({_shown(above)} : {_shown(below)}) for (A3 : C3)"]


def _shown(value: Symbolic) -> str:
    whole = value.numerator.denominator()
    above, below = value.numerator * whole, value.symbols.product(value.denominator) * whole
    left, right = (f"({f})" if f.number_of_terms() > 1 else str(f) for f in (above, below))
    return str(above) if below == 1 else f"{left}/{f'({below})' if '*' in str(below) else right}"
