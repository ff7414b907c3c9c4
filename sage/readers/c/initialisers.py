"""Initialisers in braces: which part of an object each value is for.

libclang shows the list as it was written, so designators and omitted braces are resolved here.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from isoproof.readers.c import frontend
from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.frontend import Cursor, kind_of
from isoproof.readers.c.syntax import Node
from isoproof.readers.listing import Place


@dataclass
class _Position:
    """An aggregate that is being filled, and the number of its part that comes next."""

    offset: int
    type: Type
    next: int = 0

    @property
    def is_full(self) -> bool:
        return self.next >= (self.type.length or len(self.type.members))

    def part(self) -> tuple[int, Type]:
        if self.type.kind == "array":
            return self.offset + self.next * self.type.target.size, self.type.target
        member = self.type.members[self.next]
        return self.offset + member.offset, member.type

    def advance(self) -> None:
        self.next = len(self.type.members) if self.type.kind == "union" else self.next + 1


def braces(
    cursor: Cursor,
    target: Type,
    expression: Callable[[Cursor], Node],
    place: Place,
    has_ranges: bool,
) -> Node:
    """Return the values of a list with the offset and type of each, and the parts that are 0."""
    filling = _Filling(expression, has_ranges)
    try:
        filling.fill(cursor, 0, target)
    except _UnreadableError as error:
        return Node("unsupported", place, target, value=str(error))
    value = filling.targets, list(filling.zeros(0, target))
    return Node("braces", place, target, tuple(filling.values), value)


def all_zero(target: Type, place: Place) -> Node:
    """Return the value with which a static variable starts if it has no initialiser."""
    return Node("braces", place, target, (), ([], [(0, target)]))


class _UnreadableError(Exception):
    """Names what is not read."""


class _Filling:
    def __init__(self, expression: Callable[[Cursor], Node], has_ranges: bool) -> None:
        self.expression, self.has_ranges = expression, has_ranges
        self.values: list[Node] = []
        self.targets: list[tuple[int, Type]] = []
        self.given: set[tuple[int, str]] = set()  # the parts that have a value
        self.whole: set[tuple[int, str]] = set()  # the parts that have a value or a list
        self.entered: dict[tuple[int, str], int] = {}  # the aggregates, and their last part

    def fill(self, cursor: Cursor, offset: int, target: Type) -> None:
        """Fill an object from one pair of braces."""
        items = list(cursor.get_children())
        if target.kind != "array" and not target.is_record:
            if len(items) > 1 or any(kind_of(item) == "INIT_LIST_EXPR" for item in items):
                raise _UnreadableError("an initialiser with too many values or braces")
            for item in items:
                self._give(self.expression(item), offset, target)
            return
        stack = [_Position(offset, target)]
        for item in items:
            if kind_of(item) == "UNEXPOSED_EXPR" and kind_of(item.type) == "VOID":
                *designators, item = item.get_children()
                stack = self._designate(_Position(offset, target), designators)
            while stack[-1].is_full:
                stack.pop()
                if not stack:
                    raise _UnreadableError("an initialiser with too many values")
                stack[-1].advance()
            self._place(item, stack)
            stack[-1].advance()

    def _designate(self, position: _Position, designators: list[Cursor]) -> list[_Position]:
        stack: list[_Position] = []
        for designator in designators:
            if stack:
                position = _Position(*self._enter(position))
            if kind_of(designator) == "MEMBER_REF":
                field = designator.referenced
                name = field.spelling if field.spelling.isidentifier() else ""
                members = [(member.name, member.offset) for member in position.type.members]
                if members.count((name, field.get_field_offsetof())) != 1:
                    raise _UnreadableError("this designator")
                position.next = members.index((name, field.get_field_offsetof()))
            else:
                index = frontend.constant(designator)
                if index is None or self.has_ranges:
                    raise _UnreadableError("a range of indices")
                position.next = index
            stack.append(position)
        return stack

    def _enter(self, position: _Position) -> tuple[int, Type]:
        """Return the next part of an aggregate."""
        if position.is_full:
            raise _UnreadableError("an initialiser with too many values")
        offset, part = position.part()
        key = position.offset, position.type.key
        other_member = self.entered.get(key, position.next) != position.next
        if (offset, part.key) in self.whole or (other_member and position.type.kind == "union"):
            raise _UnreadableError("an initialiser that overrides another")
        self.entered[key] = position.next
        return offset, part

    def _place(self, item: Cursor, stack: list[_Position]) -> None:
        offset, part = self._enter(stack[-1])
        if kind_of(item) == "INIT_LIST_EXPR":
            if (offset, part.key) in self.entered:
                raise _UnreadableError("an initialiser that overrides another")
            self.fill(item, offset, part)
            self.whole.add((offset, part.key))
            return
        value = self.expression(item)
        while part.kind == "array" or (part.is_record and part.key != value.type.key):
            if value.bare.kind == "string":
                raise _UnreadableError("a string as an initialiser")
            stack.append(_Position(offset, part))  # its braces were left out
            offset, part = self._enter(stack[-1])
        self._give(value, offset, part)

    def _give(self, value: Node, offset: int, part: Type) -> None:
        if (offset, part.key) in self.entered:
            raise _UnreadableError("an initialiser that overrides another")
        self.values.append(value)
        self.targets.append((offset, part))
        self.given.add((offset, part.key))
        self.whole.add((offset, part.key))

    def zeros(self, offset: int, target: Type) -> Iterator[tuple[int, Type]]:
        """Yield the parts of an object for which the list has no value."""
        key = offset, target.key
        if key not in self.entered:
            if key not in self.given:
                yield offset, target
            return
        every = range(target.length or len(target.members))
        for number in [self.entered[key]] if target.kind == "union" else every:
            yield from self.zeros(*_Position(offset, target, number).part())
