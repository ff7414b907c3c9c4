"""Bounds on quadratic polynomials in unknowns that each lie in an interval [0, bound].

A kernel's values are known exactly as polynomials in its inputs. Bounding the polynomial, and not
each operation in turn, sees that (a + b)(a - b + p) is at most 2.25 p² and not 4 p².
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import NamedTuple


class Unknown(NamedTuple):
    """An integer in [0, bound]."""

    number: int
    bound: int


Monomial = tuple[Unknown, ...]


@dataclass(frozen=True)
class Polynomial:
    """A polynomial over Z of degree at most 2."""

    terms: Mapping[Monomial, int]

    @staticmethod
    def combination(parts: Iterable[tuple[int, Polynomial]], constant: int = 0) -> Polynomial:
        """Return the sum of the parts, each times its coefficient, plus the constant."""
        terms: Counter[Monomial] = Counter({(): constant})
        for coefficient, part in parts:
            for monomial, c in part.terms.items():
                terms[monomial] += coefficient * c
        return Polynomial({monomial: c for monomial, c in terms.items() if c})

    def __mul__(self, other: Polynomial) -> Polynomial:
        terms: Counter[Monomial] = Counter()
        for (left, c), (right, d) in product(self.terms.items(), other.terms.items()):
            terms[tuple(sorted(left + right))] += c * d
        return Polynomial(terms)

    def upper_bound(self) -> int:
        """Return an integer that no value exceeds."""
        terms: Counter[Monomial] = Counter()
        for monomial, c in self.terms.items():
            if len(monomial) > 2:
                raise ValueError("the degree is above 2")
            if c < 0 and len(monomial) == 2 and monomial[0] == monomial[1]:
                # A concave square lies below its tangent at the middle of the interval.
                middle = monomial[0].bound // 2
                terms[monomial[:1]] += 2 * c * middle
                terms[()] -= c * middle**2
            else:
                terms[monomial] += c
        # What is left is convex in each unknown, so it is largest at a corner of the box.
        peaks = {monomial: c * prod(u.bound for u in monomial) for monomial, c in terms.items()}
        unknowns = {u for monomial in terms for u in monomial}
        corners = (
            {u for u, high in zip(unknowns, choice, strict=True) if high}
            for choice in product((False, True), repeat=len(unknowns))
        )
        return max(sum(v for m, v in peaks.items() if high.issuperset(m)) for high in corners)

    def lower_bound(self) -> int:
        """Return an integer that no value is below."""
        return -Polynomial.combination([(-1, self)]).upper_bound()
