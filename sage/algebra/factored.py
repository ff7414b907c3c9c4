"""Rational functions kept as products, so that powers and common factors stay unexpanded."""

from collections.abc import Mapping
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.symbolic import Polynomial, Symbolic, content, prime_factors, primitive
from isoproof.algebra.variety import Variety
from isoproof.support.errors import TimeLimitError

# Bounds on a product that must be multiplied out: its degree, and the pairs of terms in one step.
MAX_DEGREE = 2000
MAX_WORK = 40_000_000
MAX_BITS = 1 << 18  # of a constant factor


class Products:
    """The function field of a variety, with an account of what has been divided by."""

    def __init__(self, variety: Variety) -> None:
        self.variety = variety
        self.divisors: dict[Polynomial, None] = {}
        self.primes: set[int] = set()

    def __call__(self, value: Any) -> "Factored":
        """Return an integer, a polynomial or a `Symbolic` as a value."""
        if isinstance(value, Factored):
            return value
        if isinstance(value, Symbolic):
            below = {divisor: -exponent for divisor, exponent in value.denominator.items()}
            return self(value.numerator) * Factored(self, cas.QQ.one(), below)
        polynomial = self.variety.ring(value)
        if polynomial.is_constant():
            return Factored(self, polynomial.constant_coefficient(), {})
        lowest = [min(column) for column in zip(*polynomial.exponents(), strict=True)]
        powers = {v: int(e) for v, e in zip(self.variety.ring.gens(), lowest, strict=True) if e}
        rest = polynomial // self.variety.ring.monomial(*lowest) if powers else polynomial
        unit = rest.lc().sign() * content(rest)
        return Factored(self, unit, powers | ({} if rest.is_constant() else {primitive(rest): 1}))


class Factored:
    """A rational `unit` times powers of primitive polynomials, which need not be irreducible."""

    __slots__ = ("field", "powers", "unit")

    def __init__(self, field: Products, unit: Any, powers: Mapping[Polynomial, int]) -> None:
        if unit.height().nbits() > MAX_BITS:
            raise TimeLimitError(f"a constant factor has more than {MAX_BITS:,} bits")
        self.field, self.unit = field, unit
        self.powers = {factor: e for factor, e in powers.items() if e and unit}

    @property
    def above(self) -> list[Polynomial]:
        """The factors of the numerator."""
        return [factor for factor, exponent in self.powers.items() if exponent > 0]

    def __bool__(self) -> bool:
        return bool(self.unit) and not any(map(self.field.variety.vanishes, self.above))

    def __mul__(self, other: Any) -> "Factored":
        other = self.field(other)
        shared = {f: e + self.powers.get(f, 0) for f, e in other.powers.items()}
        return Factored(self.field, self.unit * other.unit, self.powers | shared)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Factored":
        powers = {factor: e * exponent for factor, e in self.powers.items()}
        return Factored(self.field, self.unit**exponent, powers)

    def __truediv__(self, divisor: Any) -> "Factored":
        other = self.field(divisor)
        if not other:
            raise ZeroDivisionError("division by a value that is identically 0")
        self.field.divisors |= dict.fromkeys(other.above)
        self.field.primes |= prime_factors(other.unit.numerator())
        return self * other**-1

    def __rtruediv__(self, other: Any) -> "Factored":
        return self.field(other) / self

    def __neg__(self) -> "Factored":
        return Factored(self.field, -self.unit, self.powers)

    def __add__(self, other: Any) -> "Factored":
        other = self.field(other)
        if not self.unit or not other.unit:
            return self if self.unit else other
        common, left, right = self.beside(other)
        return common * self.field(left + right)

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Factored":
        return self + -self.field(other)

    def __rsub__(self, other: Any) -> "Factored":
        return -self + self.field(other)

    def beside(self, other: "Factored") -> tuple["Factored", Polynomial, Polynomial]:
        """Return what two values share, and the polynomials that remain of each."""
        shared = {
            factor: min(self.powers.get(factor, 0), other.powers.get(factor, 0))
            for factor in self.powers | other.powers
        }
        common = Factored(self.field, cas.QQ.one(), shared)
        return common, (self * common**-1)._expanded(), (other * common**-1)._expanded()

    def _expanded(self) -> Polynomial:
        degree = sum(int(factor.degree()) * exponent for factor, exponent in self.powers.items())
        if degree > MAX_DEGREE:
            size = f"{degree:,}" if degree < 10**9 else f"about 2^{degree.bit_length()}"
            raise TimeLimitError(f"a polynomial of degree {size} is too large to multiply out")
        product = self.field.variety.ring(self.unit)
        for factor in sorted(self.powers, key=lambda factor: factor.number_of_terms()):
            power = factor
            for bit in bin(self.powers[factor])[3:]:
                power = _times(power, power)
                power = _times(power, factor) if bit == "1" else power
            product = _times(product, power)
        return product


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    sizes = left.number_of_terms(), right.number_of_terms()
    if sizes[0] * sizes[1] > MAX_WORK:
        raise TimeLimitError(
            "polynomials of {:,} and {:,} terms are too large to multiply".format(*sizes)
        )
    return left * right
