"""Prove or refute an identity of rational functions, modulo relations."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.formula import flatten
from isoproof.algebra.symbolic import Symbolic, Symbols, content, over_common_denominator
from isoproof.algebra.variety import SMALL_PRIMES, large_primes, sample
from isoproof.support.seeded import Stream


@dataclass(frozen=True)
class Proof:
    """The identity holds outside these characteristics, wherever no condition vanishes."""

    characteristics: tuple[int, ...]
    conditions: tuple[str, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True)
class Counterexample:
    """Values modulo p that satisfy the relations and the conditions, but not the identity."""

    p: int
    values: dict[str, int]
    got: tuple[int, ...]
    expected: tuple[int, ...]


@dataclass(frozen=True)
class Identity:
    """The statement got = expected, where `sides(*variables)` returns (got, expected).

    The variables are the parameters of `sides`, or else `variables`. Each side is a value or nested
    tuples of them. `sides` runs over rational functions and over finite fields, so it may use only
    ring operations and division.

    `relations` maps a variable to a function that vanishes; each such variable must be absent from
    the relations before it. `nonzero` returns what is assumed not to vanish. Both take the
    variables that their parameters name, or all of them as `*values`. If `projective`, the sides
    need only be proportional, and neither may be all zero.
    """

    sides: Callable[..., tuple[Any, Any]]
    relations: Mapping[str, Callable[..., Any]] | None = None
    nonzero: Callable[..., Any] | None = None
    projective: bool = False
    variables: Sequence[str] | None = None

    def decide(self) -> Proof | Counterexample | None:
        """Return a proof or a counterexample; None if there is neither, as when it is vacuous."""
        symbols = Symbols(self.variables or list(inspect.signature(self.sides).parameters))
        for name, relation in (self.relations or {}).items():
            symbols.relate(name, _call(relation, {n: symbols[n] for n in symbols.names}))
        attempts = (list(self._cases(symbols, p, 2)) for p in large_primes("identity"))
        large = next(filter(None, attempts), [])
        if large and all(map(self._agree, large)) and (proof := self._prove(symbols)):
            return proof
        small = (case for p in SMALL_PRIMES if large for case in self._cases(symbols, p, 8))
        wrong = (case for case in chain(small, large) if not self._agree(case))
        # A projective side of zeros shows a mere exception, unless the side is always so.
        always_zero = not any(any(case.got) for case in large)
        return next((c for c in wrong if not self.projective or any(c.got) or always_zero), None)

    def _agree(self, case: Counterexample) -> bool:
        if not self.projective:
            return case.got == case.expected
        return any(case.got) and all(m % case.p == 0 for m in minors(case.got, case.expected))

    def _cases(self, symbols: Symbols, p: int, wanted: int) -> Iterator[Counterexample]:
        """Yield both sides at seeded points modulo p, at which they are defined."""
        field, stream = cas.GF(p), Stream("identity", p)
        equations = [(relation.variable, relation.polynomial) for relation in symbols.relations]
        for _ in range(20 * wanted):
            values = sample(symbols.names, equations, field, stream)
            if values is None:
                continue
            try:
                if self.nonzero and not all(map(field, flatten(_call(self.nonzero, values)))):
                    continue
                got, expected = (
                    tuple(int(field(v)) for v in flatten(side))
                    for side in self.sides(*values.values())
                )
            except (ZeroDivisionError, TypeError):  # TypeError: an oracle's point at infinity
                if p not in SMALL_PRIMES:
                    raise
                continue
            if len(got) != len(expected) or not got:
                raise ValueError(f"the sides have {len(got)} and {len(expected)} values")
            if any(expected) or not self.projective:
                yield Counterexample(p, {n: int(v) for n, v in values.items()}, got, expected)
                if not (wanted := wanted - 1):
                    return

    def _prove(self, symbols: Symbols) -> Proof | None:
        values = {name: symbols[name] for name in symbols.names}
        for value in flatten(_call(self.nonzero, values)) if self.nonzero else ():
            symbols.factor(symbols(value).numerator)
        got, expected = ([symbols(v) for v in flatten(s)] for s in self.sides(*values.values()))
        if self.projective:
            if any(minors(got, expected)) or not any(got) or not any(expected):
                return None
            for side in (got, expected):
                exclude_common_content(side)
        elif got != expected:
            return None
        return Proof(
            tuple(sorted(symbols.primes)),
            tuple(map(str, symbols.divisors)),
            tuple(str(relation.polynomial) for relation in symbols.relations),
        )


def minors(u: Sequence[Any], v: Sequence[Any]) -> list[Any]:
    """Return the values that vanish when two vectors are proportional."""
    return [u[i] * v[j] - u[j] * v[i] for i, j in combinations(range(len(u)), 2)]


def exclude_common_content(values: Sequence[Symbolic]) -> None:
    """Record the characteristics in which projective coordinates are all identically 0."""
    values[0].symbols.exclude(content(*over_common_denominator(values)[0]).numerator())


def _call(function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    parameters = inspect.signature(function).parameters.values()
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return function(*values.values())
    return function(*(values[parameter.name] for parameter in parameters))
