"""The inputs on which a proved formula has no value: it gives all zeros, or divides by zero.

The right answer is a morphism, so the outputs are locally that answer times one function, and they
all vanish on a set of pure codimension 1. Its components are found among those of a few
hypersurfaces, by minimal primes, and those without valid inputs are dropped. A greatest common
divisor alone would miss them: xADD's outputs have none, but both vanish if the difference is O.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence

from isoproof.algebra import cas
from isoproof.algebra.symbolic import (
    Polynomial,
    content,
    exact_quotient,
    factors,
    prime_factors,
)
from isoproof.algebra.variety import Variety
from isoproof.verify.domain import Domain
from isoproof.verify.proof import Proof


class Exceptions:
    """The exceptional inputs of one component in words, and the primes that have more."""

    def __init__(self, domain: Domain, proof: Proof) -> None:
        self.domain, self.component = domain, proof.component
        self.primes: set[int] = set()
        self.sentences: list[str] = []
        self._units = domain.units()
        for divisor in proof.divisors:
            self.primes |= self._vertical(1, self._irreducible([divisor]))
        poles = (w for f in proof.divisors for w in self._zeros([self._irreducible([f])]))
        self._say("it divides by zero", poles)
        for result, coordinates in proof.outputs:
            if result.weights:
                values = [value for value in coordinates if value]
                groups = [self._irreducible(value.above) for value in values]
                order = sorted(range(len(values)), key=lambda i: _size(groups[i]))[:2]
                primes = (self._vertical(values[i].unit.numerator(), groups[i]) for i in order)
                self.primes |= set.intersection(*primes)
                subject = f"{result.label} is" if len(proof.outputs) > 1 else "it gives"
                zeros = " : ".join("0" * len(coordinates))
                self._say(f"{subject} ({zeros})", self._zeros(sorted(groups, key=_size)))

    def _say(self, what: str, places: Iterable[str]) -> None:
        """Add a sentence, in which "P is O" and "P is (0, 0)" become "P is O or (0, 0)"."""
        known = list(self._landmarks) if (found := list(dict.fromkeys(places))) else []
        clauses: dict[str, list[str]] = {}
        for place in sorted(found, key=lambda p: known.index(p) if p in known else len(known)):
            subject, _, rest = place.partition(" is ")
            clauses.setdefault(subject, []).append(rest)
        parts = [f"{s} is {' or '.join(rest)}" if any(rest) else s for s, rest in clauses.items()]
        if parts:
            self.sentences.append(f"{what} when {', or '.join(parts)}")

    def _irreducible(self, polynomials: Iterable[Polynomial]) -> list[Polynomial]:
        """Return the factors of some polynomials, less those that vanish on no valid input."""
        found = (factor for polynomial in polynomials for factor, _ in factors(polynomial))
        return [factor for factor in dict.fromkeys(found) if factor not in self._units]

    def _vertical(self, unit: int, group: Sequence[Polynomial]) -> set[int]:
        """Return the characteristics in which a product may vanish on a whole component."""
        norms = filter(None, map(self.component.norm, group))
        return prime_factors(cas.prod((content(norm).numerator() for norm in norms), unit))

    def _zeros(self, groups: Sequence[Sequence[Polynomial]]) -> Iterator[str]:
        """Yield in words each valid component on which all groups have a factor that vanishes."""
        for hypersurface in self._hypersurfaces(groups):
            valid = list(filter(self.domain.admits, self.component.cut(hypersurface)))
            hit = [v for v in valid if all(any(map(v.vanishes, group)) for group in groups)]
            for variety in hit:
                equations = [hypersurface]
                if len(hit) < len(valid):  # one more equation tells it from the others
                    apart = (f for f in variety.basis if not all(v.vanishes(f) for v in valid))
                    equations.append(min(apart, key=lambda f: _size([f])))
                text = " and ".join(f"{self.domain.words(f)} = 0" for f in equations)
                yield self._name(variety) or text

    def _hypersurfaces(self, groups: Sequence[Sequence[Polynomial]]) -> list[Polynomial]:
        """Return irreducible polynomials whose zeros hold every common component of the groups.

        Where the equations' leading coefficients do not vanish, the inputs are a finite cover of
        the free variables, so a common component lies over a common factor of the groups' norms.
        """
        if not all(groups):
            return []
        norms = [[self.component.norm(factor) for factor in group] for group in groups[:2]]
        if not all(map(all, norms)):  # the equations have other solutions, on which a factor is 0
            return list(groups[0])
        shared = [
            factor
            for factor in self._irreducible(norms[0])
            if any(exact_quotient(norm, factor) is not None for norm in norms[-1])
        ]
        found = dict.fromkeys([*self._irreducible(self.component.leads()), *shared])
        return [factor for factor in found if not self.component.vanishes(factor)]

    @functools.cached_property
    def _landmarks(self) -> dict[str, tuple[Polynomial, ...]]:
        marks = self.domain.landmarks().items()
        return {
            words: zeros for words, zeros in marks if not all(map(self.component.vanishes, zeros))
        }

    def _name(self, variety: Variety) -> str | None:
        marks = self._landmarks.items()
        return next((words for words, zeros in marks if all(map(variety.vanishes, zeros))), None)


def _size(group: Sequence[Polynomial]) -> int:
    return sum(polynomial.number_of_terms() * polynomial.degree() for polynomial in group)
