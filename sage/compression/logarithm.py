"""Pohlig–Hellman logarithms to a fixed base, with an optimal strategy (Zanon et al., Section 6).

The logarithm is found in digits of `window` places each, from the lowest. A vertex of the strategy
is a power of the challenge that depends on a run of digits only. Going left raises it to a power of
the prime, which drops the run's last digits; going right removes a known digit, by one product
with a table's entry g^(−digit·prime^u).
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

from isoproof.algebra import cas
from isoproof.algebra.counting import plain
from isoproof.compression.roots_of_unity import Plain, Torus, Unitary
from isoproof.curves.strategy import Strategy, Weight, optimal_strategy
from isoproof.fields.fp2 import Element, Fp2
from isoproof.support.errors import InputError

LARGEST_ROW = 1 << 16


class Table(Enum):
    """Which entries of each row are stored."""

    FULL = "full"  # every digit
    SIGNED = "signed"  # the positive half of signed digits
    SINGLE = "single"  # the digit 1, of which the others are powers; the leaves' row stays full


class NoLogarithmError(InputError):
    """The challenge is not a power of the base."""

    def __init__(self) -> None:
        super().__init__("no logarithm exists: the element is not a power of the base")


class _Vertex(NamedTuple):
    value: Any
    end: int  # the first digit that it no longer depends on


def edge_costs(prime: int, window: int) -> tuple[Weight, Weight]:
    """Return the paper's costs of a left and a right edge in products of F_p. A digit 0 is free."""
    power = {2: Fraction(8, 5), 3: Fraction(14, 5)}.get(prime, 3 * prime.bit_length())
    return window * power, 3 * (1 - Fraction(1, prime**window))


class Logarithm:
    """Logarithms to a base of order prime^exponent in F_p².

    If the window does not divide the exponent, one digit is short. As the last, it needs a second
    table as large as the first (Algorithm 6.4). As the first, it needs a few short rows only.

    >>> from isoproof.fields.extension import Extension
    >>> field = Fp2(431, Extension(1, 0))
    >>> g = field.element(14, 294)
    >>> Logarithm(field, g, 3, 3, window=2)(g**25)
    25
    """

    def __init__(
        self,
        field: Fp2,
        base: Element,
        prime: int,
        exponent: int,
        window: int = 1,
        *,
        form: Callable[[Fp2], Plain] | None = None,
        table: Table | None = None,
        short_first: bool = True,
        costs: tuple[Weight, Weight] | None = None,
    ) -> None:
        self.prime, self.exponent = prime, exponent = int(prime), int(exponent)
        self.base, self.order = plain(base), prime**exponent
        if exponent < 1 or window < 1 or not cas.ZZ(prime).is_prime():
            raise InputError("a logarithm needs a prime, and an exponent and a window of 1 or more")
        self.window = window = min(int(window), exponent)
        if prime**window > LARGEST_ROW:
            raise InputError(f"a row of {prime}^{window} entries is too long: use a smaller window")
        lowest = self.base ** (self.order // prime)
        if lowest == 1 or lowest**prime != 1:
            raise InputError(f"the base does not have order {prime}^{exponent}")

        unitary = (field.p + 1) % self.order == 0
        self.form = (form or (Unitary if unitary else Plain))(field)
        self.table = table or (Table.SIGNED if self.form.inverts_freely else Table.FULL)
        if self.form.inverts_freely and not unitary:
            raise InputError("this form needs the base's order to divide p + 1")
        if self.table is Table.SIGNED and not self.form.inverts_freely:
            raise InputError("signed digits need a form in which inverses are free")
        if isinstance(self.form, Torus) and (prime != 2 or self.table is Table.SINGLE):
            raise InputError("the torus form needs a power of 2 as the order, and no single array")

        first = exponent % window if short_first else 0
        # Digit k has the places from places[k] up to places[k + 1].
        self.places = sorted({0, *range(first, exponent, window), exponent})
        self.strategy: Strategy = optimal_strategy(
            len(self.places) - 1, *(costs or edge_costs(prime, window))
        )
        self._rows: dict[int, list[Any]] = {}
        self._powers = [1 / self.base]
        for _ in range(exponent - 1):
            self._powers.append(self._powers[-1] ** prime)

    def __call__(self, challenge: Element) -> int:
        """Return the logarithm, below the order. Raise NoLogarithmError if there is none."""
        top = self.form.enter(challenge)
        if top is None:
            raise NoLogarithmError
        digits: list[int] = []

        def go_left(vertex: _Vertex, times: int) -> _Vertex:
            dropped = self.places[vertex.end] - self.places[vertex.end - times]
            return _Vertex(self.form.power(vertex.value, self.prime**dropped), vertex.end - times)

        def go_right(leaf: _Vertex, held: list[_Vertex]) -> list[_Vertex]:
            k = len(digits)
            digits.append(digit := self._digit(leaf.value, self._width(k)))
            if digit == 0:
                return held
            return [v._replace(value=self._remove(v, k, digit)) for v in held]

        self.strategy.walk(_Vertex(top, self.strategy.length), go_left, go_right)
        placed = zip(digits, self.places[:-1], strict=True)
        return int(sum(digit * self.prime**place for digit, place in placed) % self.order)

    def row(self, place: int, width: int) -> list[Element]:
        """Return g^(−d·prime^place) for the digits d ≥ 1 of `width` places that the table keeps."""
        count = self.prime**width // 2 if self.table is Table.SIGNED else self.prime**width - 1
        row = [self._powers[place]]
        while len(row) < count:
            row.append(row[-1] * row[0])
        return row

    def held_ends(self) -> Iterator[list[int]]:
        """Yield, for each digit, where the vertices end that are held back when it is found."""
        found: list[list[int]] = []

        def visit(_: int, held: list[int]) -> list[int]:
            found.append(list(held))
            return held

        self.strategy.walk(self.strategy.length, lambda end, times: end - times, visit)
        return iter(found)

    def entries(self) -> int:
        """Return the number of entries in the rows that the strategy uses."""
        widths = {self.exponent - self.window: self.window}
        for k, ends in enumerate(self.held_ends()):
            for place in (self.place(end, k) for end in ends):
                widths[place] = max(widths.get(place, 0), self._width(k))
        if self.table is Table.SINGLE:
            return len(widths) - 1 + int(self.prime**self.window) - 1
        return sum(len(self.row(place, width)) for place, width in widths.items())

    def _width(self, k: int) -> int:
        return self.places[k + 1] - self.places[k]

    def place(self, end: int, k: int) -> int:
        """Return the place of digit k in a vertex that ends before the digit `end`."""
        return self.exponent - self.places[end] + self.places[k]

    def _entries(self, place: int) -> Sequence[Any]:
        if place not in self._rows:
            row = self.row(place, min(self.window, self.exponent - place))
            self._rows[place] = [self.form.entry(z) for z in row]
        return self._rows[place]

    def _digit(self, leaf: Any, width: int) -> int:
        if self.form.is_one(leaf):
            return 0
        step = int(self.prime ** (self.window - width))
        row = self._entries(self.exponent - self.window)
        for d in range(step, len(row) + 1, step):
            # The table holds negative powers, so a match gives the digit's negative.
            if sign := self.form.compare(leaf, row[d - 1]):
                digit = -sign * d // step
                return digit if self.table is Table.SIGNED else int(digit % self.prime**width)
        raise NoLogarithmError

    def _remove(self, vertex: _Vertex, k: int, digit: int) -> Any:
        place = self.place(vertex.end, k)
        if self.table is Table.SINGLE:
            entry = self.form.power(self.form.entry(self._powers[place]), digit)
            return self.form.times(vertex.value, entry, False)
        return self.form.times(vertex.value, self._entries(place)[abs(digit) - 1], digit < 0)
