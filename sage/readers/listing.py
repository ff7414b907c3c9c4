"""Listings: a formula's statements as they were written, before their names have a meaning."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from isoproof.algebra.program import Program
from isoproof.algebra.record import Value
from isoproof.algebra.ring import Op, apply
from isoproof.support.errors import InputError

MAX_BYTES = 1 << 20
MAX_STATEMENTS = 10_000
MAX_NESTING = 200
MAX_PATHS = 256
MAX_BITS = 16_384  # of a constant
STRAIGHT_LINE = "a formula is straight-line"


class Place(NamedTuple):
    """Where something was written. What has no lines, such as a function, has line 0."""

    source: str
    line: int = 0
    column: int = 0

    def error(self, message: str) -> InputError:
        """Return the error to raise for a fault here."""
        where = f", line {self.line}, column {self.column}" if self.line else ""
        return InputError(f"{self.source}{where}: {message}")

    def after(self, text: str) -> "Place":
        """Return the place that follows `text`, if that starts here."""
        if not self.line:
            return self
        _, newline, last = text.rpartition("\n")
        column = len(last) + (1 if newline else self.column)
        return Place(self.source, self.line + text.count("\n"), column)


class Item(NamedTuple):
    """A name, a number, one of + - * / ^, "neg", "conj", or a "step" of a program."""

    op: str
    value: Any
    place: Place


# In postfix order, so that nothing that reads it recurses.
Expression: TypeAlias = tuple[Item, ...]
Keyword: TypeAlias = Literal[
    "compute", "parameter", "assume", "require", "output", "return", "zero", "nonzero"
]


class Statement(NamedTuple):
    """Left sides and right sides. All right sides are computed before any is assigned.

    "zero" and "nonzero" have one right side and no left: they are the outcome of a test on this
    path, of the value that the expression has at this point. "return" has no left side either,
    and its right sides are the results in the order in which they are returned.
    """

    keyword: Keyword
    left: tuple[Expression, ...]
    right: tuple[Expression, ...]
    text: str = ""  # as it was written; every statement but "compute" has one


@dataclass(frozen=True)
class Listing:
    """One path through a formula, with the outcome of each test along it."""

    statements: tuple[Statement, ...]
    end: Place
    uninitialised: frozenset[str] = frozenset()  # local variables, which are never inputs
    notes: tuple[str, ...] = ()  # on how it was read
    # In a language with scopes: the assigned names that the caller can see at the end, in the
    # order of the parameters. Only these can be outputs. None if every name can be seen.
    visible: tuple[str, ...] | None = None
    # Of those, the ones that one function leaves and a later one reads. They are set last of all.
    handed_on: frozenset[str] = frozenset()
    # If the reader has put an arbitrary value for one that it could not know, a proof holds but a
    # counterexample does not. This is then the error to give instead.
    doubt: str = ""

    def assigned(self) -> dict[str, bool]:
        """Return the names that are computed, and whether the last value of each is left unread."""
        unread: dict[str, bool] = {}
        for statement in self.statements:
            if statement.keyword == "compute":
                unread |= {i.value: False for i in names(*statement.right) if i.value in unread}
                unread |= {item.value: True for item in names(*statement.left)}
        return unread

    def returned(self) -> tuple[Expression, ...]:
        """Return what `return` lists. Nothing may be computed after it."""
        steps = [s for s in self.statements if s.keyword in ("compute", "return")]
        for statement in steps[:-1]:
            if statement.keyword == "return":
                raise statement.right[0][0].place.error("the formula goes on after this `return`")
        return steps[-1].right if steps and steps[-1].keyword == "return" else ()

    def conjugates(self) -> list[Place]:
        """Return the places at which a conjugate is taken."""
        items = (item for s in self.statements for side in (*s.left, *s.right) for item in side)
        return [
            i.place for i in items if i.op == "conj" or (i.op == "step" and i.value.op is Op.CONJ)
        ]

    def free(self) -> dict[str, Place]:
        """Return the names that the computation reads before it assigns them."""
        free: dict[str, Place] = {}
        assigned: set[str] = set()
        for statement in self.statements:
            if statement.keyword == "compute":
                for item in names(*statement.right):
                    if item.value not in assigned:
                        free.setdefault(item.value, item.place)
                assigned.update(item.value for item in names(*statement.left))
        return free


# All the paths through a formula. Every input takes exactly one; a path may have no input.
Reading: TypeAlias = tuple[Listing, ...]


def named(name: str, place: Place) -> Expression:
    """Return the expression that is one name."""
    return (Item("name", name, place),)


def names(*expressions: Expression) -> Iterator[Item]:
    """Yield the names in some expressions."""
    return (item for expression in expressions for item in expression if item.op == "name")


def lone_name(expression: Expression) -> str | None:
    """Return the name that an expression consists of, if it does."""
    return expression[0].value if len(expression) == 1 and expression[0].op == "name" else None


def listing_of(program: Program, source: str) -> Listing:
    """Return a program as a listing that reads its inputs and assigns its outputs."""
    place = Place(source)
    nodes = [named(name, place) for name, _ in program.inputs]
    statements = []
    for step in program.steps:
        operands = [item for arg in step.args for item in nodes[arg]]
        nodes.append(named(f"#{len(nodes)}", place))
        value = (*operands, Item("step", step, place))
        statements.append(Statement("compute", (nodes[-1],), (value,)))
    left = tuple(named(name, place) for name, _ in program.outputs)
    statements.append(Statement("compute", left, tuple(nodes[n] for _, n in program.outputs)))
    return Listing(tuple(statements), place)


Operand: TypeAlias = Value | Fraction
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def evaluate(expression: Expression, read: Callable[[Item], Operand]) -> Operand:
    """Return the value of an expression. Constants are folded, so they cost nothing."""
    stack: list[Operand] = []
    for item in expression:
        if item.op == "name":
            stack.append(read(item))
        elif item.op == "number":
            stack.append(Fraction(item.value))
        elif item.op == "neg":
            stack.append(-stack.pop())
        elif item.op == "conj":
            stack.append(stack.pop().conjugate())
        elif item.op == "step":
            stack = [_step(item, stack)]
        else:
            right = stack.pop()
            stack.append(_binary(item, stack.pop(), right))
    return stack.pop()


def lift(operand: Operand, like: Value) -> Value:
    """Return a constant as a value of the same program as `like`."""
    if isinstance(operand, Value):
        return operand
    return like.lift(operand.numerator) / operand.denominator


def _step(item: Item, operands: list[Operand]) -> Operand:
    op, _, constants, _ = item.value
    if op is Op.CONST:
        return Fraction(constants[0])
    like = next((operand for operand in operands if isinstance(operand, Value)), None)
    if like is not None:
        return like.emit(op, [lift(operand, like) for operand in operands], constants)
    try:
        return apply(op, operands, constants, operands[0])
    except ZeroDivisionError:
        raise item.place.error("division by zero") from None


def _binary(item: Item, left: Operand, right: Operand) -> Operand:
    if item.op == "^":
        return _power(item.place, left, right)
    if item.op == "/" and isinstance(right, Fraction):
        if not right:
            raise item.place.error("division by zero")
        item, right = item._replace(op="*"), 1 / right
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return _bounded(item.place, _ARITHMETIC[item.op](left, right))
    if item.op == "/" and isinstance(right, Value):
        return _binary(item._replace(op="*"), left, 1 / right)
    value, other = (left, right) if isinstance(left, Value) else (right, left)
    assert isinstance(value, Value)
    if item.op != "*":
        result: Value = _ARITHMETIC[item.op](lift(left, value), lift(right, value))
        return result
    if isinstance(other, Value):  # a product of a value with itself is still a product
        return value.emit(Op.MUL, (value, other))
    return value * other.numerator / other.denominator


def _power(place: Place, base: Operand, exponent: Operand) -> Operand:
    if not isinstance(exponent, Fraction) or exponent.denominator != 1:
        raise place.error("an exponent must be a constant integer")
    if abs(exponent) >= 2**64:
        raise place.error("an exponent must be below 2^64")
    if isinstance(base, Value):
        return base ** int(exponent)
    if not base and exponent < 0:
        raise place.error("division by zero")
    if (_bits(base) - 1) * abs(exponent) > MAX_BITS:
        raise place.error(f"a constant has more than {MAX_BITS:,} bits")
    return _bounded(place, base ** int(exponent))


def _bits(constant: Fraction) -> int:
    return max(constant.numerator.bit_length(), constant.denominator.bit_length())


def _bounded(place: Place, constant: Fraction) -> Fraction:
    if _bits(constant) > MAX_BITS:
        raise place.error(f"a constant has more than {MAX_BITS:,} bits")
    return constant
