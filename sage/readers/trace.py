"""What the readers of Python, Rust, Go and Magma share: arithmetic that writes itself down."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from isoproof.readers.c.paths import ONE, ZERO, Path, item_of
from isoproof.readers.c.values import Element
from isoproof.readers.listing import MAX_BITS, Item, Place, Statement, named
from isoproof.readers.operations import OPERATIONS, TESTS
from isoproof.readers.options import Options

Scalar: TypeAlias = Element | int | Fraction

MAX_STEPS = 300_000  # of a reader, on all paths together
MAX_CALLS = 40  # inside one another
MAX_LENGTH = 10_000  # of a list
_INTEGER = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


def arity(operation: str) -> int:
    """Return the number of arguments of one of `OPERATIONS` or `TESTS`, without its result."""
    return TESTS.get(operation) or len({"x", "y", "k"} & set(OPERATIONS[operation].split()))


def unknown_call(name: str) -> str:
    """Return the message for a call of what has neither a body nor a telling name."""
    return f"what {name} does is not known; if it is one field operation, give --op {name}=OP"


def is_input(value: Scalar) -> bool:
    """Return whether a value is one of the formula's inputs, unchanged."""
    return isinstance(value, Element) and "#" not in value.name and value not in (ZERO, ONE)


def is_within(name: str, whole: str) -> bool:
    """Return whether a name, such as P.x or P[0], is that of a part of another."""
    return name.startswith((f"{whole}.", f"{whole}["))


def item(value: Scalar, place: Place) -> Item:
    """Return a value as it stands in a listing."""
    return item_of(value, place) if isinstance(value, Element) else Item("number", value, place)


def bounded(constant: int | Fraction, place: Place) -> int | Fraction:
    """Return a constant, unless it is past the limit."""
    if max(constant.numerator.bit_length(), constant.denominator.bit_length()) > MAX_BITS:
        raise place.error(f"a constant has more than {MAX_BITS:,} bits")
    return constant


def constant_power(base: int | Fraction, exponent: int, place: Place) -> int | Fraction:
    """Return an exact power, which is a fraction if the exponent is negative."""
    if not base and exponent < 0:
        raise place.error("division by zero")
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(exponent) > MAX_BITS:
        raise place.error(f"a constant has more than {MAX_BITS:,} bits")
    return bounded((Fraction(base) if exponent < 0 else base) ** exponent, place)


class Trace:
    """The field operations of one run, and what it took on trust."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.options = path, options
        self.notes: dict[str, None] = {}
        self.trusted: dict[str, str] = {}  # the operation of each function taken by its name
        # Results that are left out unless something needs them, such as the n − 1 of a loop.
        self.incidental: set[str] = set()
        self.divisions: dict[str, tuple[Scalar, Place]] = {}  # the divisor of each quotient
        self._integers = {Element(name): value for name, value in options.integers.items()}

    def is_bound(self, name: str) -> bool:
        """Return whether --bind or --assume says what a name, or a part of it, holds."""
        given = (*self.options.bound, *self.options.integers)
        return any(other == name or is_within(other, name) for other in given)

    def known_integer(self, value: Scalar) -> int | None:
        """Return a value as an integer, if it is one or --assume makes it one."""
        if isinstance(value, Element):
            return self._integers.get(value)
        return value if isinstance(value, int) else None

    def forget_integer(self, value: Element) -> None:
        """Stop taking a value for the integer that it was computed as."""
        self._integers.pop(value, None)

    def integer(self, value: Scalar, place: Place) -> int:
        """Return a value that must be a known integer, such as an index or a loop's bound."""
        if (known := self.known_integer(value)) is not None:
            return known
        name = value.name if isinstance(value, Element) and is_input(value) else "NAME"
        raise place.error(
            f"a known integer is needed here; if an input is one, give it with --assume {name}=…"
        )

    def element(self, value: Scalar, place: Place) -> Element:
        """Return a constant as an element of the field."""
        if isinstance(value, Element):
            return value
        if value in (0, 1):
            return ONE if value else ZERO
        return self.apply("copy", [value], place)

    def apply(self, operation: str, operands: Sequence[Scalar], place: Place) -> Element:
        """Write down one of `OPERATIONS`. Its integer, if it takes one, is the last operand."""
        if len(operands) != arity(operation):
            raise place.error(f"{operation} takes {arity(operation)} operands, not {len(operands)}")
        integer = 0
        if "k" in OPERATIONS[operation].split():
            operands, integer = operands[:-1], self.integer(operands[-1], place)
        result = self.path.compute(operation, [item(x, place) for x in operands], place, integer)
        if operation in ("div", "inv"):
            self.divisions[result.name] = operands[-1], place
        known = [self.known_integer(operand) for operand in operands]
        if (
            operation in (*_INTEGER, "copy")
            and None not in known
            and any(isinstance(operand, Element) for operand in operands)
        ):
            value = _INTEGER.get(operation, int)(*known)
            self._integers[result] = int(bounded(value, place))
            self.incidental.add(result.name)
        return result

    def power(self, base: Element, exponent: int, place: Place) -> Element:
        """Write down a power."""
        if exponent == 2:
            return self.apply("sqr", [base], place)
        result = Element(f"#{len(self.path.statements)}")
        value = item(base, place), item(exponent, place), Item("^", None, place)
        self.path.statements.append(Statement("compute", (named(result.name, place),), (value,)))
        if exponent < 0:
            self.divisions[result.name] = base, place
        return result

    def equal(self, left: Scalar, right: Scalar, names: tuple[str, str], place: Place) -> bool:
        """Return whether two values are equal on this path."""
        integers = self.known_integer(left), self.known_integer(right)
        if None not in integers:
            return integers[0] == integers[1]
        return self.path.equal(self.element(left, place), self.element(right, place), names, place)

    def by_name(
        self, name: str, operation: str, operands: Sequence[Scalar], text: str, place: Place
    ) -> Element | bool:
        """Do what the name of a function, or --op, says. `text` is how its operand is written."""
        if operation not in (*OPERATIONS, *TESTS) or operation == "skip":
            raise place.error(f"{name} cannot be taken as {operation} in this language")
        self.trusted[name] = operation
        if operation not in TESTS:
            return self.apply(operation, operands, place)
        if len(operands) != TESTS[operation]:
            raise place.error(f"{name} is taken as {operation}, but has {len(operands)} operands")
        other = (*operands, int(operation == "is_one"))[1]
        shown = "the other operand" if len(operands) > 1 else str(other)
        return self.equal(operands[0], other, (text, shown), place)

    def chosen(self, function: str) -> None:
        """Say which function is judged, if the user has not."""
        if not self.options.functions:
            self.notes[f"the formula is the file's only function, {function}"] = None

    def all_notes(self, language: str) -> list[str]:
        """Return all that was taken on trust, in words."""
        calls = "".join(f", {name} as {operation}" for name, operation in self.trusted.items())
        why = "; these have no body that is read, and are trusted" if calls else ""
        return [*self.notes, f"read as {language}{calls}{why}"]
