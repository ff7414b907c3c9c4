"""Rational functions, which keep account of all that they divide by.

A value is a polynomial over Q, divided by a product of primitive irreducible polynomials over Z.
Each step is an identity of polynomials with the recorded primes inverted, so a value that comes out
as 0 is 0 in every field whose characteristic is not recorded, at every point at which no recorded
divisor vanishes.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from isoproof.algebra import cas

Polynomial: TypeAlias = Any


def ring_of(names: Sequence[str], block: int | None = None) -> Any:
    """Return the polynomials over Q, with the first `block` variables before all the others."""
    order = cas.TermOrder("degrevlex", block or len(names))
    if block and block < len(names):
        order += cas.TermOrder("degrevlex", len(names) - block)
    return cas.PolynomialRing(cas.QQ, len(names), list(names), order=order)


class Symbols:
    """The field that some variables generate, and the conditions met while computing in it."""

    def __init__(self, ring: Any) -> None:
        self.ring, self.names = ring, tuple(ring.variable_names())
        self.divisors: dict[Polynomial, None] = {}  # in the order in which they were met
        self.primes: set[int] = set()

    def __getitem__(self, name: str) -> "Symbolic":
        return self(self.ring.gen(self.names.index(name)))

    def __call__(self, value: Any) -> "Symbolic":
        """Return an integer, a rational or a polynomial of `ring` as a value."""
        if isinstance(value, Symbolic):
            return value
        polynomial = self.ring(value)
        if not isinstance(value, int):
            self.exclude(polynomial.denominator())
        return self.reduced(polynomial, Counter())

    def exclude(self, integer: Any) -> None:
        """Record the characteristics in which an integer is 0."""
        self.primes.update(prime_factors(integer))

    def vanishes(self, polynomial: Polynomial) -> bool:
        """Return whether a polynomial is 0."""
        return not polynomial

    def factor(self, polynomial: Polynomial) -> tuple[Any, Counter[Polynomial]]:
        """Record that a polynomial is not 0; return its constant and its irreducible factors."""
        if self.vanishes(polynomial):
            raise ZeroDivisionError("division by a value that is identically 0")
        found: Counter[Polynomial] = Counter()
        for divisor in self.divisors:
            while (quotient := exact_quotient(polynomial, divisor)) is not None:
                polynomial = quotient
                found[divisor] += 1
        unit = polynomial.lc()
        for divisor, exponent in factors(polynomial):
            found[divisor] += exponent
            self.divisors[divisor] = None
            unit /= divisor.lc() ** exponent
        self.exclude(unit.numerator())
        return unit, found

    def reduced(self, numerator: Polynomial, denominator: Counter[Polynomial]) -> "Symbolic":
        """Return a quotient, with common factors cancelled."""
        denominator = Counter(denominator)
        if not numerator:
            return Symbolic(self, numerator, Counter())
        for divisor in denominator:
            while denominator[divisor] and (
                (quotient := exact_quotient(numerator, divisor)) is not None
            ):
                numerator = quotient
                denominator[divisor] -= 1
        return Symbolic(self, numerator, +denominator)

    def product(self, powers: Counter[Polynomial]) -> Polynomial:
        """Return a factored polynomial multiplied out."""
        result = self.ring.one()
        for divisor, exponent in powers.items():
            result *= divisor**exponent
        return result


class Symbolic:
    """A value of `Symbols`. `==` and `bool` tell what holds for generic values of the variables."""

    __slots__ = ("denominator", "numerator", "symbols")

    def __init__(
        self, symbols: Symbols, numerator: Polynomial, denominator: Counter[Polynomial]
    ) -> None:
        self.symbols, self.numerator, self.denominator = symbols, numerator, denominator

    def __add__(self, other: Any) -> "Symbolic":
        (left, right), common = over_common_denominator([self, self.symbols(other)])
        return self.symbols.reduced(left + right, common)

    __radd__ = __add__

    def __neg__(self) -> "Symbolic":
        return Symbolic(self.symbols, -self.numerator, self.denominator)

    def __sub__(self, other: Any) -> "Symbolic":
        return self + -self.symbols(other)

    def __rsub__(self, other: Any) -> "Symbolic":
        return self.symbols(other) + -self

    def __mul__(self, other: Any) -> "Symbolic":
        factor = self.symbols(other)
        below = self.denominator + factor.denominator
        return self.symbols.reduced(self.numerator * factor.numerator, below)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "Symbolic":
        divisor = self.symbols(other)
        unit, below = self.symbols.factor(divisor.numerator)
        above, below = Counter(divisor.denominator), below + self.denominator
        numerator = self.numerator * self.symbols.product(above - below) * (1 / unit)
        return self.symbols.reduced(numerator, below - above)

    def __rtruediv__(self, other: Any) -> "Symbolic":
        return self.symbols(other) / self

    def __pow__(self, exponent: int) -> "Symbolic":
        if exponent <= 0:
            return (1 / self) ** -exponent if exponent else self.symbols(1)
        power = self
        for bit in bin(exponent)[3:]:
            power = power * power * self if bit == "1" else power * power
        return power

    def __bool__(self) -> bool:
        return not self.symbols.vanishes(self.numerator)

    def __eq__(self, other: object) -> bool:
        return not self - other

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        scale = self.numerator.denominator()
        above, below = self.numerator * scale, self.symbols.product(self.denominator) * scale
        if below == 1:
            return str(above)
        top = f"({above})" if above.number_of_terms() > 1 else str(above)
        return f"{top}/{below}" if str(below).isalnum() else f"{top}/({below})"


def over_common_denominator(
    values: Sequence[Symbolic],
) -> tuple[list[Polynomial], Counter[Polynomial]]:
    """Return the numerators of some values over their least common denominator, and that."""
    common: Counter[Polynomial] = Counter()
    for value in values:
        common |= value.denominator
    if not common:
        return [value.numerator for value in values], common
    return [v.numerator * v.symbols.product(common - v.denominator) for v in values], common


def prime_factors(integer: Any) -> set[int]:
    """Return the prime factors of a non-zero integer. A part too large to factor is left whole."""
    if abs(integer) == 1:
        return set()
    integer = cas.ZZ(integer)
    parts = [part for part, _ in integer.factor(limit=1 << 16)]
    return {int(p) for n in parts for p in (n.prime_divisors() if n.nbits() <= 128 else [n])}


def exact_quotient(polynomial: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """Return the quotient of two non-zero polynomials, or None if there is a remainder."""
    if not polynomial.parent().monomial_divides(divisor.lm(), polynomial.lm()):
        return None
    quotient = polynomial // divisor
    return quotient if quotient * divisor == polynomial else None


def content(*polynomials: Polynomial) -> Any:
    """Return the greatest common divisor of all coefficients, as a positive rational."""
    coefficients: Iterable[Any] = [c for f in polynomials for c in f.coefficients()]
    above = cas.gcd([c.numerator() for c in coefficients])
    return cas.QQ(abs(above)) / cas.lcm([c.denominator() for c in coefficients])


def primitive(polynomial: Polynomial) -> Polynomial:
    """Return the multiple with coprime integer coefficients and a positive leading one."""
    if not polynomial:
        return polynomial
    return polynomial * (polynomial.lc().sign() / content(polynomial))


def factors(polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
    """Return the primitive irreducible factors with their exponents, in a fixed order."""
    if polynomial.is_constant():
        return []
    found = [(primitive(f), int(e)) for f, e in polynomial.factor() if not f.is_constant()]
    return sorted(found, key=lambda pair: (pair[0].degree(), len(str(pair[0])), str(pair[0])))
