"""Evaluate expressions. Integers and pointers are computed; field elements are only moved."""

import abc
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from isoproof.readers.c import integers
from isoproof.readers.c.datatypes import INT, UNDECLARED, Type
from isoproof.readers.c.memory import Memory
from isoproof.readers.c.paths import ZERO
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.c.values import (
    Aggregate,
    Block,
    Element,
    Location,
    Pointer,
    Unknown,
    Value,
    opaque,
    unread,
)
from isoproof.readers.listing import Place

LVALUES = ("variable", "member", "index", "deref", "literal")
_UNDECLARED_SIZE = 128  # the width of the type UNDECLARED, which arithmetic with it keeps
_SURELY_HELD = 127  # by an integer of any type but bool


class Expressions(abc.ABC):
    """The part of a machine that evaluates expressions."""

    def __init__(self, memory: Memory, is_fragment: bool) -> None:
        self.memory, self.layout, self.is_fragment = memory, memory.layout, is_fragment
        self.temporaries: list[Block] = []  # they end with the full expression

    @abc.abstractmethod
    def block_of(self, variable: Variable, place: Place) -> Block:
        """Return the storage of a variable."""

    @abc.abstractmethod
    def literal(self, node: Node) -> Block:
        """Return the storage of a compound literal."""

    @abc.abstractmethod
    def indexed(self, pointer: Pointer, index: Value, place: Place) -> Pointer | None:
        """Note a subscript. Return the item's address if it is not found by arithmetic."""

    @abc.abstractmethod
    def from_limbs(self, element: Type, limbs: dict[int, Value], place: Place) -> Value:
        """Return the element that an initialiser gives limb by limb."""

    # Values

    def value(self, node: Node) -> Value:
        """Return the value of an expression."""
        if node.kind not in LVALUES:
            method: Callable[[Node], Value] = getattr(self, f"_{node.kind}")
            return method(node)
        if node.type.kind == "function":
            return self.value(node.parts[0])
        pointer, held = location = self.locate(node)
        if held.kind == "array":
            self.memory.check(pointer, held.size, node.place)
            return pointer.narrowed(0, held.size)
        value = self.memory.load(location, node.place)
        if isinstance(value, Unknown) and value.unset and not held.is_record:
            raise value.error(node.place)
        if isinstance(value, Pointer):
            self.memory.check(value, 0, node.place)
        return value

    def unordered(self, tasks: Sequence[Callable[[], Any]], place: Place) -> list[Any]:
        """Return the results of evaluations that C may do in any order."""
        marks, results = [], []
        for task in tasks:
            marks.append(len(self.memory.log))
            results.append(task())
        if len(marks) > 1:
            self.memory.refuse_conflicts(marks, place)
        return results

    def values(self, nodes: Sequence[Node], place: Place) -> list[Value]:
        """Return the values of operands."""
        return self.unordered([partial(self.value, node) for node in nodes], place)

    def integer(self, value: Value, place: Place) -> int:
        """Return a value on which the run depends."""
        if isinstance(value, int):
            return value
        if isinstance(value, Unknown):
            raise value.error(place)
        if isinstance(value, Element):
            if self.is_fragment and "#" not in value.name:  # its type is not declared
                raise opaque(
                    place,
                    f"this depends on {value.name}; if it is an integer, {assume(value.name)}",
                )
            raise opaque(place, "this uses a field element as an integer")
        raise opaque(place, "an address is used as an integer")

    def truth(self, node: Node) -> bool:
        """Return whether a condition holds. A sequence point follows it."""
        mark, value = len(self.memory.log), self.value(node)
        self.memory.settle(mark)
        return isinstance(value, Pointer | Function) or self.integer(value, node.place) != 0

    def pointer(self, value: Value, place: Place) -> Pointer:
        """Return a value that is used as an address."""
        if isinstance(value, Pointer):
            return value
        if isinstance(value, Unknown):
            raise value.error(place)
        raise place.error("a null pointer is used" if value == 0 else "this is no address")

    def converted(self, value: Value, target: Type, place: Place) -> Value:
        """Return a value as another type holds it."""
        if target.kind == "void":
            return None
        if target.kind == "other":
            raise unread(place, f"the type {target} is not read")
        if isinstance(value, Unknown):
            return value
        if target.is_record:
            if not isinstance(value, Aggregate | Element):
                raise place.error(f"this is no {target}")
            return value
        if target.kind != "integer":
            if value != 0 and not isinstance(value, Pointer | Function):
                raise opaque(place, "an integer is used as an address")
            return value
        if target.boolean and isinstance(value, Pointer | Function):
            return 1
        if isinstance(value, Element) and self.layout.is_element(target):
            return value
        number = self.integer(value, place)
        if target.identity == UNDECLARED and not 0 <= number <= _SURELY_HELD:
            raise place.error("the value of this integer depends on a type that is not declared")
        if target.spelling == "char" and number % 256 > _SURELY_HELD:
            raise place.error("this value depends on whether char is signed; write which it is")
        return integers.convert(number, target)

    def _number(self, node: Node) -> Value:
        return integers.convert(node.value, node.type)

    def _size(self, node: Node) -> Value:
        if self.is_fragment:
            return Unknown("this size depends on types that are not declared")
        return self._number(node)

    def _string(self, node: Node) -> Value:
        return Unknown("strings are not read")

    def _function(self, node: Node) -> Value:
        function: Function = node.value
        return function

    def _unsupported(self, node: Node) -> Value:
        raise (opaque if node.value == "assembly" else unread)(
            node.place, f"{node.value} is not read"
        )

    def _convert(self, node: Node) -> Value:
        (operand,) = node.parts
        value = self.value(operand)
        if node.type.kind == "integer" and operand.type.key == node.type.key:
            same = operand.type.signed == node.type.signed and not node.type.boolean
            if same and (operand.kind in LVALUES or not isinstance(value, int)):
                return value
        return self.converted(value, node.type, node.place)

    def _cast(self, node: Node) -> Value:
        (operand,) = node.parts
        if node.type.kind == "void" and operand.bare.kind == "variable":
            return None  # (void)unused;
        if node.type.is_record and node.type.key != operand.type.key:
            raise opaque(node.place, "a cast to a union is not read")
        value = self.converted(self.value(operand), node.type, node.place)
        if isinstance(value, Pointer) and operand.type.is_address and node.type.kind == "pointer":
            before, after = operand.type.target, node.type.target
            if self.is_fragment and before.key != after.key and after.kind != "void":
                raise opaque(node.place, "this cast depends on types that are not declared")
            if after.is_record and before.key != after.key and value.offset != value.high:
                # From a first member, a pointer may go back to the whole struct.
                high = value.high and max(value.high, value.offset + after.size)
                size = value.block.size
                return Pointer(
                    value.block, value.offset, value.low, min(high, size) if size and high else high
                )
        return value

    def _address(self, node: Node) -> Value:
        (operand,) = node.parts
        if operand.type.kind == "function":
            return self.value(operand)
        return self.locate(operand).pointer

    def _comma(self, node: Node) -> Value:
        mark = len(self.memory.log)
        self.value(node.parts[0])
        self.memory.settle(mark)
        return self.value(node.parts[1])

    def _choice(self, node: Node) -> Value:
        return self.value(node.parts[1] if self.truth(node.parts[0]) else node.parts[2])

    def _logical(self, node: Node) -> Value:
        first = self.truth(node.parts[0])
        return int(first if first == (node.value == "||") else self.truth(node.parts[1]))

    # Arithmetic

    def _unary(self, node: Node) -> Value:
        value = self.value(node.parts[0])
        if isinstance(value, Unknown):
            return value.derived()
        if node.value == "!":
            return int(
                not isinstance(value, Pointer | Function) and not self.integer(value, node.place)
            )
        result = integers.unary(node.value, self.integer(value, node.place), node.type, node.place)
        self._refuse_unknown_width(node.type, [result], node.place)
        return result

    def _binary(self, node: Node) -> Value:
        left, right = self.values(node.parts, node.place)
        first, second = (part.type for part in node.parts)
        if second.is_address and node.value == "+":
            return self._moved(right, left, second.target, node.place)
        if first.is_address and second.is_address:
            return self._of_pointers(node, left, right)
        return self._arithmetic(node.value, left, right, first, node.place)

    def _arithmetic(self, sign: str, left: Value, right: Value, common: Type, at: Place) -> Value:
        if common.is_address and sign in ("+", "-"):
            steps = self.integer(right, at)
            return self._moved(left, steps if sign == "+" else -steps, common.target, at)
        if common.kind != "integer":
            raise opaque(at, f"arithmetic on {common} is not read")
        if sign in ("/", "%", "<<", ">>"):  # these may be undefined, even if the result is unused
            integers.binary(sign, 0, self.integer(right, at), common, at)
        numbers = [x if isinstance(x, Unknown) else self.integer(x, at) for x in (left, right)]
        for number in numbers:
            if isinstance(number, Unknown):
                return number.derived()
        first, second = self.integer(left, at), self.integer(right, at)
        result = integers.binary(sign, first, second, common, at)
        self._refuse_unknown_width(common, [first, second, result], at)
        return result

    def _refuse_unknown_width(self, common: Type, numbers: Sequence[int], place: Place) -> None:
        undeclared = self.is_fragment and common.size == _UNDECLARED_SIZE
        if undeclared and not all(0 <= number < 2**15 for number in numbers):
            raise place.error("the value of this integer depends on a type that is not declared")

    def _moved(self, value: Value, steps: Value, item: Type, place: Place) -> Pointer:
        pointer = self.pointer(value, place)
        if not item.size:
            raise opaque(place, f"the size of {item} is not known")
        offset = pointer.offset + self.integer(steps, place) * item.size
        moved = Pointer(pointer.block, offset, pointer.low, pointer.high)
        self.memory.check(moved, 0, place)
        return moved

    def _of_pointers(self, node: Node, left: Value, right: Value) -> Value:
        sign, place = node.value, node.place
        for value in (left, right):
            if isinstance(value, Unknown):
                raise value.error(place)
        if isinstance(left, Pointer) and isinstance(right, Pointer):
            if left.block is right.block:
                if sign != "-":
                    return int(integers.COMPARISONS[sign](left.offset, right.offset))
                size = node.parts[0].type.target.size
                if size and (left.offset - right.offset) % size == 0:
                    return (left.offset - right.offset) // size
            elif any(pointer.offset == pointer.block.size for pointer in (left, right)):
                raise place.error("whether these pointers are equal depends on the compiler")
        if sign not in ("==", "!="):
            raise place.error("these pointers are not into the same array")
        return int((left == right) == (sign == "=="))

    # Assignments

    def _assign(self, node: Node) -> Value:
        target, source = node.parts
        mark = len(self.memory.log)
        tasks = [lambda: self.locate(target), lambda: self.value(source)]
        location, value = self.unordered(tasks, node.place)
        return self._stored(location, value, mark, node.place)

    def _update(self, node: Node) -> Value:
        target, source = node.parts
        mark = len(self.memory.log)
        tasks = [lambda: self._located_value(target), lambda: self.value(source)]
        (location, left), right = self.unordered(tasks, node.place)
        # clang has converted the right side to the type in which the operation is done.
        common = source.type
        if location.type.is_address:
            common = location.type
        elif node.value in ("<<", ">>"):
            common = integers.promoted(location.type)
        if isinstance(left, int) and common.kind == "integer":
            left = integers.convert(left, common)
        result = self._arithmetic(node.value, left, right, common, node.place)
        return self._stored(location, result, mark, node.place)

    def _step(self, node: Node) -> Value:
        mark = len(self.memory.log)
        location, before = self._located_value(node.parts[0])
        common = location.type if location.type.is_address else integers.promoted(location.type)
        after = self._arithmetic(node.value.strip("x")[0], before, 1, common, node.place)
        after = self._stored(location, after, mark, node.place)
        return before if node.value.startswith("x") else after

    def _located_value(self, node: Node) -> tuple[Location, Value]:
        location = self.locate(node)
        value = self.memory.load(location, node.place)
        if isinstance(value, Unknown) and value.unset:
            raise value.error(node.place)
        return location, value

    def _stored(self, location: Location, value: Value, mark: int, place: Place) -> Value:
        value, last = self.converted(value, location.type, place), len(self.memory.log)
        self.memory.store(location, value, place)
        self.memory.refuse_second_write(mark, last, place)
        return value

    def _braces(self, node: Node) -> Value:
        """Return the value of an initialiser, as it is after filling a fresh object."""
        targets, zeros = node.value
        values = self.values(node.parts, node.place)
        fresh = Block("the initialiser", node.type)
        limbs: dict[tuple[int, Type], dict[int, Value]] = {}
        for (offset, part), value in zip(targets, values, strict=True):
            value = self.converted(value, part, node.place)
            around = self.layout.within(fresh, offset, offset + part.size)
            cut = [leaf for leaf in around if leaf.offset < offset or leaf.end > offset + part.size]
            inside = self.layout.is_leaf(part) and all(x.type.key != part.key for x in around)
            if cut == around or inside:
                if len(around) != 1:
                    raise opaque(node.place, "this initialiser of a union is not read")
                limbs.setdefault(around[0][:2], {})[offset - around[0].offset] = value
            else:
                self.memory.store(
                    Location(fresh.address.narrowed(offset, part.size), part), value, node.place
                )
        for offset, part in zeros:
            self._zero(fresh, offset, part, node.place)
        for (offset, element), given in limbs.items():
            fresh.cells[offset] = element, self.from_limbs(element, given, node.place)
        return self.memory.load(Location(fresh.address, node.type), node.place)

    def _zero(self, block: Block, offset: int, part: Type, place: Place) -> None:
        """Give a part the value 0; of a union, C does that to the first member only."""
        if part.has_union and not self.layout.is_leaf(part):
            inner = [
                (m.offset, m.type) for m in part.members[: 1 if part.kind == "union" else None]
            ]
            inner += [(i * part.target.size, part.target) for i in range(part.length or 0)]
            for start, member in inner:
                self._zero(block, offset + start, member, place)
            return
        around = self.layout.within(block, offset, offset + 1)
        if len(around) == 1 and around[0].type.size >= part.size and around[0].type.key != part.key:
            offset, part = around[0].offset, around[0].type  # limbs of an element
        for leaf in self.memory.span(Block(block.name, part).address, part.size, place):
            block.cells.setdefault(offset + leaf.offset, (leaf.type, self.zero(leaf.type)))

    def zero(self, leaf: Type) -> Value:
        """Return the value of a leaf whose bytes are all 0."""
        return ZERO if self.layout.is_element(leaf) and leaf.kind != "integer" else 0

    # Locations

    def locate(self, node: Node) -> Location:
        """Return the storage that an expression stands for."""
        match node.kind:
            case "variable" | "literal":
                found = node.kind == "variable"
                block = self.block_of(node.value, node.place) if found else self.literal(node)
                return Location(block.address, block.type)
            case "deref":
                return Location(self.pointer(self.value(node.parts[0]), node.place), node.type)
            case "index":
                array, index = self.values(node.parts, node.place)
                pointer = self.indexed(self.pointer(array, node.place), index, node.place)
                return Location(
                    pointer or self._moved(array, index, node.type, node.place), node.type
                )
            case "member":
                whole, (_, offset, part) = self.locate(node.parts[0]), node.value
                self.memory.check(whole.pointer, offset + part.size, node.place)
                return Location(whole.pointer.narrowed(offset, part.size), part)
        value = self.value(node)  # a struct that a call returned
        block = Block("a returned value", node.type if node.type.is_record else INT)
        self.memory.store(Location(block.address, node.type), value, node.place)
        block.const = True
        self.temporaries.append(block)
        return Location(block.address, node.type)


def assume(name: str) -> str:
    """Return the advice for an integer input that has no value."""
    return f"give it with --assume {shlex.quote(f'{name}=1')}"
