"""The constants of a parameter set, as a table that templates print."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from isoproof.curves.chain import default_strategy
from isoproof.fields.fp2 import Element
from isoproof.params.expression import MAX_BITS, parse, shorten
from isoproof.params.parameter_set import Basis, ParameterSet
from isoproof.support.errors import InputError

WORDS = (16, 32, 64)
_MOST_SPARE_LIMBS = 8


@dataclass(frozen=True)
class Limbs:
    """`count` little-endian limbs, each `radix` bits in a word of `word` bits, modulo p."""

    p: int
    word: int
    radix: int
    count: int

    @classmethod
    def choose(cls, p: int, word: int, radix: int | None, count: int | None) -> "Limbs":
        """Return a layout: by default saturated, with the fewest limbs that hold p."""
        if word not in WORDS:
            raise InputError(f"a word has 16, 32 or 64 bits, not {word}")
        radix = word if radix is None else radix
        if not 1 <= radix <= word:
            raise InputError(f"the radix is a limb's number of bits, from 1 to {word}, not {radix}")
        least = -(-p.bit_length() // radix)
        if count is not None and not least <= count <= least + _MOST_SPARE_LIMBS:
            raise InputError(
                f"this prime takes {least} to {least + _MOST_SPARE_LIMBS} limbs at radix {radix}, "
                f"not {count}"
            )
        return cls(p, int(word), int(radix), int(count or least))

    @property
    def r(self) -> int:
        """Montgomery's R, the power of 2 that the limbs span."""
        return 1 << self.radix * self.count

    def split(self, value: int) -> list[int]:
        """Return the limbs of a non-negative integer, with more than usual if it needs them."""
        if value < 0:
            raise InputError("a negative number has no limbs; reduce it with % p")
        bits = max(self.radix * self.count, value.bit_length())
        return [value >> shift & (1 << self.radix) - 1 for shift in range(0, bits, self.radix)]

    def montgomery(self, value: int) -> int:
        """Return value·R mod p."""
        return value * self.r % self.p


@dataclass(frozen=True)
class Constant:
    """A row of the table. Its `value` is plain; `kind` says how it is to be stored.

    A "count" is a small number, a "word" is one limb, an "integer" is limbs, an "fp" is limbs in
    Montgomery form, an "fp2" is two of those, and a "list" holds small numbers.
    """

    name: str
    kind: Literal["count", "word", "integer", "fp", "fp2", "list"]
    value: Any
    comment: str


def constants(params: ParameterSet, limbs: Limbs, own: Sequence[str] = ()) -> list[Constant]:
    """Return the table, ending with the user's `own` constants, each given as NAME=EXPR."""
    table = [*_field(params, limbs), *_curve(params)]
    for basis in params.bases:
        table += _basis(params, basis)
    if params.csidh_primes:
        table.append(Constant("CSIDH_PRIMES", "list", params.csidh_primes, "odd primes of p + 1"))
    known = {"p": params.p, "R": limbs.r}
    for definition in own:
        known |= {c.name: c.value for c in table if isinstance(c.value, int)}
        name, rows = _own(definition, known, limbs)
        known[name] = rows[0].value
        table += rows
    seen = set()
    for constant in table:
        if constant.name in seen:
            raise InputError(f"two constants would be named {constant.name}; rename yours")
        seen.add(constant.name)
    return table


def _field(params: ParameterSet, limbs: Limbs) -> Iterator[Constant]:
    p, r, extension = params.p, limbs.r, params.field.extension
    minus_inverse = pow(-p, -1, r)
    yield Constant("BITS", "count", p.bit_length(), "bits of p")
    yield Constant("RADIX", "count", limbs.radix, "bits of a limb")
    yield Constant("LIMBS", "count", limbs.count, "limbs of an element of F_p")
    yield Constant("P", "integer", p, "the prime")
    yield Constant("R_MOD_P", "integer", r % p, "R mod p, the Montgomery form of 1")
    yield Constant("R2_MOD_P", "integer", r * r % p, "R^2 mod p")
    yield Constant("MINUS_P_INV", "integer", minus_inverse, "-1/p mod R")
    yield Constant("MINUS_P_INV_LIMB", "word", limbs.split(minus_inverse)[0], "-1/p mod 2^RADIX")
    yield Constant("FP2_ONE", "fp2", tuple(c % p for c in extension.one), "1 in F_p^2")


def _curve(params: ParameterSet) -> Iterator[Constant]:
    for name, value, comment in (
        ("A", params.A, "A of B y^2 = x^3 + A x^2 + x"),
        ("B", params.B, "B of that curve"),
        ("A24", (params.A + 2) / 4, "(A + 2)/4"),
    ):
        yield _element(params, f"CURVE_{name}", value, comment)
    group = f"p {'+' if params.sign == 1 else '-'} 1, whose square is the curve's order over F_p^2"
    yield Constant("CURVE_EXPONENT", "integer", params.exponent, group)


def _basis(params: ParameterSet, basis: Basis) -> Iterator[Constant]:
    name, order = basis.name.upper(), f"{basis.prime}^{basis.exponent}"
    yield Constant(f"{name}_PRIME", "count", basis.prime, f"the prime of the {order}-torsion")
    yield Constant(f"{name}_EXPONENT", "count", basis.exponent, "its exponent")
    yield Constant(f"{name}_ORDER", "integer", basis.order, order)
    cofactor = params.exponent // basis.order
    yield Constant(f"{name}_COFACTOR", "integer", cofactor, f"CURVE_EXPONENT / {order}")
    for label, symbol, point in (
        ("P", "P", basis.P),
        ("Q", "Q", basis.Q),
        ("PMQ", "P - Q", basis.difference),
    ):
        for axis, value in zip("xy", point, strict=True):
            yield _element(params, f"{name}_{label}_{axis.upper()}", value, f"{axis}({symbol})")
    if strategy := _strategy(basis):
        degree = 4 if basis.prime == 2 else basis.prime
        comment = f"multiplications by {degree} at each branch of {len(strategy) + 1} isogeny steps"
        yield Constant(f"{name}_STRATEGY", "list", strategy, comment)


def _strategy(basis: Basis) -> tuple[int, ...]:
    """Return the chain's strategy in the order of a depth-first walk, as SIKE's code lists it."""
    branches: list[int] = []
    strategy = default_strategy(basis.prime, basis.exponent)
    strategy.walk(None, lambda _, times: branches.append(times), lambda _, held: held)
    return tuple(branches)


def _element(params: ParameterSet, name: str, value: Element, comment: str) -> Constant:
    return Constant(name, "fp2", params.field.coordinates(value), comment)


def _own(definition: str, known: dict[str, int], limbs: Limbs) -> tuple[str, list[Constant]]:
    """Return a user's name, and the constant as an integer and as an element of F_p."""
    name, equals, text = (part.strip() for part in definition.partition("="))
    if not equals or not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,62}", name):
        raise InputError(
            f"cannot read the constant {shorten(definition)!r}; "
            "write NAME=EXPR, with a name of ASCII letters, digits and _"
        )
    if name.upper() in known:
        raise InputError(f"the name {name} is taken; rename your constant")
    try:
        expression = parse(text)
        value = expression.value(known, 4 * MAX_BITS)
    except InputError as error:
        raise InputError(f"the constant {name}: {error}") from None
    comment = expression.text if len(expression.text) <= 80 else f"{expression.text[:77]}..."
    if value < 0:
        value, comment = value % limbs.p, f"{comment} mod p"
    return name, [
        Constant(name.upper(), "integer", value, comment),
        Constant(f"{name.upper()}_MONT", "fp", value % limbs.p, "the same in Montgomery form"),
    ]
