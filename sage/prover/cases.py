"""Try a formula at points of finite fields, which is how it is refuted."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from isoproof.algebra.variety import SMALL_PRIMES, Variety, large_primes
from isoproof.prover.domain import Domain
from isoproof.prover.spec import Result, Spec
from isoproof.support.seeded import Stream

# Gives a formula's outputs from its inputs, over any field.
Runner: TypeAlias = Callable[[Mapping[str, Any]], Mapping[str, Any]]


class Fault(Enum):
    """How a formula can fail at a point."""

    WRONG = auto()
    ALL_ZERO = auto()
    DIVISION = auto()


class Failure(NamedTuple):
    """A point at which a formula fails, with the result that shows it."""

    fault: Fault
    values: Mapping[str, Any]
    result: Result
    got: Sequence[Any]
    expected: Sequence[Any]
    beside: Mapping[str, Any] | None = None  # the point that fixed a result's constant


def compared(
    spec: Spec, outputs: Mapping[str, Any], right: Sequence[Sequence[Any]]
) -> Iterator[tuple[Result, list[Any], Sequence[Any]]]:
    """Yield each result that a formula has, with its values and the right ones."""
    for result, expected in zip(spec.results, right, strict=True):
        if result.names[0] in outputs:
            yield result, [outputs[name] for name in result.names], expected


def residuals(result: Result, got: Sequence[Any], expected: Sequence[Any]) -> Iterator[Any]:
    """Yield values that all vanish just if `got` is right, or is projective and all zero."""
    if not result.weights:
        yield from (value - right for value, right in zip(got, expected, strict=True))
        return
    # Against a coordinate of weight 1 this says got = λ^weights·expected. A Jacobian O has none.
    weights = result.weights
    j = min((i for i, right in enumerate(expected) if right), key=lambda i: weights[i])
    for i in range(len(weights)):
        if i != j:
            mine, its = (weights[i], weights[j]) if weights[i] != weights[j] else (1, 1)
            yield got[i] ** its * expected[j] ** mine - got[j] ** mine * expected[i] ** its


class Trial:
    """Seeded points of one component, at which the SPEC has an answer."""

    def __init__(self, domain: Domain, component: Variety) -> None:
        self.domain, self.component = domain, component
        # The large primes depend on the formula, so that none can be written to suit them.
        self._label = str(domain.subject.program)
        attempts = (self.points(p, 3, 12) for p in large_primes(self._label))
        self.large = next((points for points in attempts if len(points) > 1), [])

    def points(self, p: int, wanted: int, tries: int) -> list[dict[str, Any]]:
        """Return up to `wanted` points modulo p."""
        if p in self.domain.primes or not self.domain.spec.applies(p):
            return []
        stream = Stream("points", p)
        drawn = (self.domain.sample(self.component, p, stream) for _ in range(tries))
        return list(itertools.islice(filter(None, drawn), wanted))

    def failures(
        self, spec: Spec, run: Runner, points: Iterable[Mapping[str, Any]]
    ) -> Iterator[Failure | None]:
        """Yield for each point, all of one field, how the formula fails there, or None."""
        first: tuple[Any, Mapping[str, Any]] | None = None
        for values in points:
            try:
                right = spec.expected(values)
            except ZeroDivisionError:
                continue
            if any(r.weights and not any(e) for r, e in zip(spec.results, right, strict=True)):
                continue
            try:
                outputs = run(self.domain.inputs(values))
            except ZeroDivisionError:
                names = {name: None for name, _ in self.domain.subject.program.outputs}
                result, _, expected = next(compared(spec, names, right))
                yield Failure(Fault.DIVISION, values, result, (), expected)
                continue
            failure = None
            for result, got, expected in compared(spec, outputs, right):
                beside, scaled = None, got
                if result.up_to_constant and all(got) and all(expected):
                    first = first or (got[0] * expected[1] / (got[1] * expected[0]), values)
                    beside, scaled = first[1], [got[0], got[1] * first[0]]
                if result.weights and not any(got):
                    failure = failure or Failure(Fault.ALL_ZERO, values, result, got, expected)
                elif any(residuals(result, scaled, expected)):
                    failure = Failure(Fault.WRONG, values, result, got, expected, beside)
                    break
            yield failure

    def fails(self, spec: Spec, run: Runner) -> bool:
        """Return whether a formula fails at a large point. None is exceptional but by chance."""
        return any(self.failures(spec, run, self.large))

    def _reach(self, spec: Spec, run: Runner) -> int:
        """Return how many results come before one that has a wrong value."""
        failure = next(self.failures(spec, run, self.large), None)
        wrong = failure and failure.fault is Fault.WRONG
        return spec.results.index(failure.result) if failure and wrong else len(spec.results)

    def counterexample(self, run: Runner) -> Failure | None:
        """Return a small point at which the formula meets no variant of the SPEC.

        Zeros or a division by zero count only if they are all that the large points give.
        """
        first, *others = sorted(self.domain.spec.variants(), key=lambda v: -self._reach(v, run))
        large = list(self.failures(first, run, self.large))
        faults = {failure.fault if failure else Fault.WRONG for failure in large}
        faults = {Fault.WRONG} if Fault.WRONG in faults else faults
        fallback = None
        small = (self.points(p, 12, 60) for p in SMALL_PRIMES)
        more = (self.points(p, 3, 12) for p in large_primes(self._label))
        for points in itertools.chain(small, more):
            # Points without a zero coordinate are the least likely to be special.
            points.sort(key=lambda point: not all(point.values()))
            for failure in self.failures(first, run, points):
                if failure and failure.fault in faults:
                    fallback = fallback or failure
                    if all(any(self.failures(other, run, [failure.values])) for other in others):
                        return failure
        return fallback


def describe(domain: Domain, failure: Failure) -> dict[str, str]:
    """Return a counterexample as text: the prime, the inputs, what came out and what is right."""
    inputs = domain.inputs(failure.values)
    field = next(iter(inputs.values())).parent()
    shown = {"p": str(field.characteristic())} | _inputs(domain, inputs)
    if field.degree() > 1:
        shown["w²"] = "-1"
    result = failure.result
    got = "a division by zero" if failure.fault is Fault.DIVISION else _value(result, failure.got)
    expected = _value(result, [field(value) for value in failure.expected], scaled=True)
    if failure.beside is not None:
        other = ", ".join(
            f"{n} = {v}" for n, v in _inputs(domain, domain.inputs(failure.beside)).items()
        )
        expected += f", times the constant that it is off by at {other}"
    return shown | {"got": f"{_tuple(result, result.names)} = {got}", "expected": expected}


def _inputs(domain: Domain, inputs: Mapping[str, Any]) -> dict[str, str]:
    """Return the SPEC's inputs, and then the formula's own where they have other names."""
    shown = {name: str(inputs[name]) for name in domain.spec.inputs}
    try:
        arguments = domain.subject.arguments.run(inputs)
    except ZeroDivisionError:
        arguments = {name: inputs[name] for name in domain.parameters}
    for name, value in arguments.items():
        if shown.get(name) != str(value):
            taken = name in (*shown, "p", "got", "expected")
            shown[f"the formula's {name}" if taken else name] = str(value)
    return shown


def _tuple(result: Result, values: Sequence[Any]) -> str:
    text = (" : " if result.weights else ", ").join(map(str, values))
    return f"({text})" if len(values) > 1 else text


def _value(result: Result, values: Sequence[Any], scaled: bool = False) -> str:
    """Return coordinates as text, with the form that has 1 as its last of weight 1."""
    ones = [i for i, weight in enumerate(result.weights) if weight == 1 and values[i]]
    if not ones or values[ones[-1]] == 1:
        return _tuple(result, values)
    affine = [v / values[ones[-1]] ** w for v, w in zip(values, result.weights, strict=True)]
    return (
        _tuple(result, affine) if scaled else f"{_tuple(result, values)} = {_tuple(result, affine)}"
    )
