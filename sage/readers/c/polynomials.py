"""Exact rational functions, just enough to compare a short body with a formula without Sage."""

import itertools
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from isoproof.readers.listing import Item

# Coefficients by monomial. A monomial is its variables in order, each as often as it divides.
_Polynomial: TypeAlias = Mapping[tuple[str, ...], int]
MAX_DEGREE = 64
MAX_PRODUCTS = 100_000
_BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def _sum(terms: Iterable[tuple[tuple[str, ...], int]]) -> _Polynomial:
    total: dict[tuple[str, ...], int] = defaultdict(int)
    for monomial, coefficient in terms:
        total[monomial] += coefficient
        if len(monomial) > MAX_DEGREE or total[monomial].bit_length() > MAX_PRODUCTS:
            raise OverflowError
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _product(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise OverflowError
    pairs = itertools.product(left.items(), right.items())
    return _sum((tuple(sorted(m + n)), a * b) for (m, a), (n, b) in pairs)


@dataclass(frozen=True, eq=False)
class Ratio:
    """A quotient of polynomials over the integers. One that grows large raises OverflowError."""

    above: _Polynomial
    below: _Polynomial

    @staticmethod
    def of(value: str | int | Fraction) -> "Ratio":
        """Return a variable or a constant."""
        if isinstance(value, str):
            return Ratio({(value,): 1}, {(): 1})
        return Ratio(_sum([((), value.numerator)]), {(): value.denominator})

    def __bool__(self) -> bool:
        return bool(self.above)

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.below == other.below:
            return Ratio(_sum([*self.above.items(), *other.above.items()]), self.below)
        left, right = _product(self.above, other.below), _product(other.above, self.below)
        return Ratio(_sum([*left.items(), *right.items()]), _product(self.below, other.below))

    def __neg__(self) -> "Ratio":
        return self * Ratio.of(-1)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        return Ratio(_product(self.above, other.above), _product(self.below, other.below))

    def __truediv__(self, other: "Ratio") -> "Ratio":
        if not other:
            raise ZeroDivisionError
        return self * Ratio(other.below, other.above)

    def conjugate(self) -> "Ratio":
        """Return itself, since it stands for a value in F_p."""
        return self

    def at(self, ones: Iterable[str]) -> Fraction:
        """Return the value where some variables are 1, and all others are 0."""
        chosen = set(ones)
        above, below = (
            sum(c for monomial, c in side.items() if chosen.issuperset(monomial))
            for side in (self.above, self.below)
        )
        return Fraction(above, below)


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The element c0 + c1·i, where i² = trace·i − norm."""

    c0: Ratio
    c1: Ratio
    trace: Ratio
    norm: Ratio

    def like(self, c0: Ratio, c1: Ratio) -> "Quadratic":
        """Return another element of the same field."""
        return Quadratic(c0, c1, self.trace, self.norm)

    def __add__(self, other: "Quadratic") -> "Quadratic":
        return self.like(self.c0 + other.c0, self.c1 + other.c1)

    def __neg__(self) -> "Quadratic":
        return self.like(-self.c0, -self.c1)

    def __sub__(self, other: "Quadratic") -> "Quadratic":
        return self + -other

    def __mul__(self, other: "Quadratic") -> "Quadratic":
        top, cross = self.c1 * other.c1, self.c0 * other.c1 + self.c1 * other.c0
        return self.like(self.c0 * other.c0 - self.norm * top, cross + self.trace * top)

    def __truediv__(self, other: "Quadratic") -> "Quadratic":
        above, below = self * other.conjugate(), (other * other.conjugate()).c0
        return self.like(above.c0 / below, above.c1 / below)

    def conjugate(self) -> "Quadratic":
        """Return the conjugate over F_p."""
        return self.like(self.c0 + self.trace * self.c1, -self.c1)


def evaluate(items: Iterable[Item], read: Callable[[Any], Any]) -> Any:
    """Return the value of one of `OPERATIONS`. `read` gives that of a name or a number."""
    stack: list[Any] = []
    for op, value, _ in items:
        if op in ("name", "number"):
            stack.append(read(value))
        elif op in ("neg", "conj"):
            stack.append(-stack.pop() if op == "neg" else stack.pop().conjugate())
        else:
            right, left = stack.pop(), stack.pop()
            stack.append(left * left if op == "^" else _BINARY[op](left, right))  # only squares
    return stack.pop()
