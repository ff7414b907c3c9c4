"""Irreducible varieties over Q: what vanishes on them, their points modulo p, their divisors."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from isoproof.algebra import cas
from isoproof.algebra.symbolic import Polynomial, Symbols, content, factors, primitive
from isoproof.support.seeded import Stream

# A variable, and a polynomial of which it is a root once all the variables before it have values.
Equation: TypeAlias = tuple[Polynomial, Polynomial]

# Counterexamples are sought over these in turn: the first are small enough to check by hand.
SMALL_PRIMES = (7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 59, 71, 103, 211, 431, 1019, 65519)


class Variety:
    """The zeros of a prime ideal. They solve `equations`, which may have other solutions too."""

    def __init__(self, ring: Any, basis: Iterable[Polynomial], equations: Sequence[Equation] = ()):
        self.ring, self.equations = ring, tuple(equations)
        self.basis = [primitive(polynomial) for polynomial in basis]  # a Gröbner basis
        self._zero: dict[Polynomial, bool] = {}
        self._norms: dict[Polynomial, Polynomial] = {}

    def normal_form(self, polynomial: Polynomial) -> Polynomial:
        """Return the one reduced polynomial that is equal to this one on the variety."""
        return polynomial.reduce(self.basis) if self.basis else polynomial

    def vanishes(self, polynomial: Polynomial) -> bool:
        """Return whether a polynomial is 0 on all of the variety."""
        if polynomial not in self._zero:
            self._zero[polynomial] = not self.normal_form(polynomial)
        return self._zero[polynomial]

    def cut(self, polynomial: Polynomial) -> list["Variety"]:
        """Return the components of the zeros of an irreducible polynomial on the variety."""
        return components(self.ring, [*self.basis, polynomial])

    def norm(self, polynomial: Polynomial) -> Polynomial:
        """Return a polynomial in the free variables that vanishes wherever this one does."""
        if polynomial not in self._norms:
            norm = polynomial
            for variable, equation in reversed(self.equations):
                if norm.degree(variable) > 0:  # PARI is some 15 times as fast here as Singular
                    norm = self.ring(cas.pari.polresultant(norm, equation, str(variable)))
            self._norms[polynomial] = norm
        return self._norms[polynomial]

    def leads(self) -> list[Polynomial]:
        """Return polynomials outside whose zeros it is a finite cover of the free variables."""
        return [e.coefficient({v: e.degree(v)}) for v, e in self.equations]


class FunctionField(Symbols):
    """The rational functions on a variety. They are reduced only to be compared."""

    def __init__(self, variety: Variety) -> None:
        super().__init__(variety.ring.variable_names())
        self.variety = variety

    def vanishes(self, polynomial: Polynomial) -> bool:
        return self.variety.vanishes(polynomial)


def components(ring: Any, polynomials: Sequence[Polynomial]) -> list[Variety]:
    """Return the irreducible components of the common zeros of some non-zero polynomials."""
    if not polynomials:
        return [Variety(ring, [])]
    if len(polynomials) == 1:
        return [Variety(ring, [f], triangular([f])) for f, _ in factors(polynomials[0])]
    primes = ring.ideal(polynomials).minimal_associated_primes()
    bases = sorted((list(prime.groebner_basis()) for prime in primes), key=str)
    return [Variety(ring, basis, triangular(polynomials)) for basis in bases if basis != [1]]


def triangular(polynomials: Sequence[Polynomial]) -> list[Equation]:
    """Give each polynomial a variable that those before it lack; return none if one has none."""
    equations, taken = [], set[Polynomial]()
    for polynomial in polynomials:
        own = [variable for variable in polynomial.variables() if variable not in taken]
        if not own:
            return []
        equations.append((min(own, key=functools.partial(_effort, polynomial)), polynomial))
        taken.update(own)
    return equations


def _effort(polynomial: Polynomial, variable: Polynomial) -> tuple[int, int, int]:
    """Rank a variable as the one to solve for: a low degree, and a simple leading coefficient."""
    degree = polynomial.degree(variable)
    lead = polynomial.coefficient({variable: degree})
    return degree, lead.number_of_terms(), lead.degree()


def value_at(polynomial: Polynomial, values: Sequence[Any]) -> Any:
    """Return the value of a polynomial at a point of a ring that inverts its denominators."""
    scale, terms = _terms(polynomial.parent(), polynomial)
    total = 0 * values[0]
    for coefficient, powers in terms:
        for index, exponent in powers:
            coefficient = values[index] ** exponent * coefficient
        total += coefficient
    return total if scale == 1 else total * scale.numerator() / scale.denominator()


@functools.lru_cache(maxsize=512)
def _terms(
    ring: Any, polynomial: Polynomial
) -> tuple[Any, list[tuple[int, list[tuple[int, int]]]]]:
    """Return the content and the terms. The ring is in the key: equal polynomials differ in it."""
    scale = content(polynomial) if polynomial else 1
    return scale, [
        (int(coefficient / scale), [(i, int(e)) for i, e in enumerate(exponents) if e])
        for exponents, coefficient in polynomial.dict().items()
    ]


def large_primes(label: str, count: int = 200) -> Iterator[int]:
    """Yield primes of 61 bits, which depend on a label. An equation has no root modulo some."""
    stream = Stream("primes", label)
    return (int(cas.ZZ(2**60 + stream.below(2**59)).next_prime()) for _ in range(count))


def sample(
    names: Sequence[str], equations: Sequence[Equation], field: Any, stream: Stream
) -> dict[str, Any] | None:
    """Return a seeded solution of some equations in a prime field, or None on a miss."""
    values = [field(stream.below(field.order())) for _ in names]
    for variable, polynomial in equations:
        index = names.index(str(variable))
        values[index] = field["T"].gen()
        univariate = field["T"](value_at(polynomial, values))
        if univariate.degree() < polynomial.degree(variable):
            return None
        roots = univariate.roots(multiplicities=False)
        if not roots:
            return None
        values[index] = stream.choice(sorted(roots, key=int))
    return dict(zip(names, values, strict=True))
