"""What lies outside the function that is read: its parameters, and the variables that outlive it.

Their leaves are the inputs, and those that are written are the outputs. Each is named as C spells
it, with one spelling for `P->x`, `P.x` and `P[0].x`.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from isoproof.readers.c import integers, statics
from isoproof.readers.c.datatypes import UNDECLARED, Type
from isoproof.readers.c.expressions import assume
from isoproof.readers.c.memory import Layout
from isoproof.readers.c.paths import ONE, ZERO
from isoproof.readers.c.signatures import is_output
from isoproof.readers.c.statements import adjusted
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.c.trust import Trust
from isoproof.readers.c.values import (
    Aggregate,
    Block,
    Element,
    Leaf,
    Pointer,
    Unknown,
    Value,
    fault,
)
from isoproof.readers.c.words import word_modulus
from isoproof.readers.listing import Place
from isoproof.readers.operations import guess_constant
from isoproof.readers.tokens import member_path
from isoproof.support.errors import InputError


class Output(NamedTuple):
    """The last value of something that the caller sees, where it was set, and its name at first."""

    value: Value
    place: Place
    origin: str | None = None
    function: str = ""


class _View(NamedTuple):
    """Another name for a part of a block, which --alias gives it."""

    names: Block  # spells the leaves
    pointer: Pointer


class Caller:
    """The outside of one run, which may call several functions in turn.

    What a function reads before writing is the bound "function:name", else what an earlier function
    left in "name", else the input "name".
    """

    def __init__(self, trust: Trust, layout: Layout, evaluate: Callable[[Node], Value]) -> None:
        self.trust, self.options = trust, trust.options
        self.layout, self.evaluate = layout, evaluate
        self.function = ""
        self.outputs: dict[str, Output] = {}
        self.left: dict[str, Output] = {}  # by earlier functions, integers too
        self.handed_on: list[Output] = []  # what one function left, and a later one read
        self.globals: dict[Variable, Block] = {}
        self.read_first: dict[tuple[Variable, int], Place] = {}  # of globals that may change
        self.aliased: set[tuple[str, str]] = set()
        self._begin("")

    def _begin(self, function: str) -> None:
        self.function = function
        self._undeclared: dict[Variable, Block] = {}
        self._pointees: dict[tuple[Block, int], Pointer] = {}
        self._seen: list[Block] = []  # by the caller
        self._owners: dict[str, tuple[Block, int]] = {}
        self._starts: list[_View] = []
        self._ends: list[_View] = []
        self._items: dict[Block, tuple[Block, Place]] = {}  # by a subscript that has no value

    # Inputs

    def parameters(self, name: str, function: Function) -> list[Block]:
        """Return the storage of a function's parameters."""
        self._begin(name)
        blocks: dict[str, Block] = {}
        for parameter in function.parameters or ():
            block = Block(parameter.name, adjusted(parameter.type), start=self._input)
            if block.type.kind == "pointer" and block.type.target.size:
                self._pointees[block, 0] = self._pointee(parameter.name, parameter.type)
            blocks[parameter.name or f"#{len(blocks)}"] = block
        for pair in self.options.aliases:
            if all(re.split(r"\W", name)[0] in blocks for name in pair):
                only_read = pair[0] in blocks and not is_output(blocks[pair[0]].type)
                self._alias(blocks, *(pair[::-1] if only_read else pair))
                self.aliased.add(pair)
        return list(blocks.values())

    def _pointee(self, name: str, declared: Type) -> Pointer:
        whole = declared.kind == "array" and self.layout.is_element(declared)
        item, count = (declared, 1) if whole else (declared.target, declared.length)
        if declared.kind == "array" and count != 1:
            self.trust.indexed.add(name)
        self._seen.append(Block(name, item, count, pointed=True, start=self._input))
        return self._seen[-1].address

    def _input(self, block: Block, leaf: Leaf, place: Place) -> Value:
        if leaf.type.kind == "pointer":
            if (block, leaf.offset) not in self._pointees:
                if not leaf.type.target.size:
                    return Unknown(f"what {block.spelled(leaf)} points at is not known")
                name = block.name + leaf.path if leaf.path == "[0]" else block.spelled(leaf)
                self._pointees[block, leaf.offset] = self._pointee(name, leaf.type)
            return self._pointees[block, leaf.offset]
        spelled = self._spelled(block, leaf, self._starts)[0]
        name = self._claim(spelled, block, leaf, place)
        own, left = f"{self.function}:{name}", self.left.get(name)
        again = left is not None and left.function == self.function
        if left is not None and (again or not (self._is_bound(own) or self._given(own))):
            if not again:
                self.handed_on.append(left)
            return left.value
        if leaf.type.kind == "integer" and (given := self._given(own) or self._given(name)):
            return _held(given[0], spelled, leaf.type, place)
        if self.layout.is_element(leaf.type):
            return Element(own if self._is_bound(own) else name)
        if leaf.type.kind != "integer":
            return Unknown(f"the type {leaf.type} is not read")
        return Unknown(
            f"this depends on {spelled}, an integer input; {assume(spelled)}", input=name
        )

    def _is_bound(self, name: str) -> bool:
        return name in self.options.bound or f"{name}[0]" in self.options.bound

    def _given(self, name: str) -> list[int]:
        return [
            self.options.integers[n] for n in (name, f"{name}[0]") if n in self.options.integers
        ]

    def _claim(self, spelled: str, block: Block, leaf: Leaf, place: Place) -> str:
        name = member_path(spelled)
        if self._owners.setdefault(name, (block, leaf.offset)) != (block, leaf.offset):
            raise place.error(f"two variables have the name {spelled}; rename one")
        return name

    def _spelled(self, block: Block, leaf: Leaf, views: list[_View]) -> list[str]:
        """Return the names of a leaf: those of the views that cover it, or else its own."""
        found = [
            names.spelled(other)
            for names, pointer in views
            if pointer.block is block and pointer.offset <= leaf.offset
            if names.size is None or leaf.offset < pointer.offset + names.size
            for other in self._leaves_at(names, leaf.offset - pointer.offset, leaf.type)[:1]
        ]
        return found or [block.spelled(self._leaves_at(block, leaf.offset, leaf.type)[0])]

    def _leaves_at(self, block: Block, offset: int, held: Type) -> list[Leaf]:
        """Return the leaves that are the same storage, in a union; first those that are bound."""
        found = self.layout.within(block, offset, offset + 1)
        same = [leaf for leaf in found if leaf.offset == offset and leaf.type.key == held.key]
        return sorted(same, key=lambda leaf: not self._is_bound(member_path(block.spelled(leaf))))

    def item(self, pointer: Pointer, index: Value, place: Place) -> Pointer | None:
        """Note a subscript. In the bare body of a loop, `m[i]` is an object of that name."""
        block = pointer.block
        if block.pointed and block.count != 1:
            self.trust.indexed.add(block.name)
        name = index.name if isinstance(index, Element) else getattr(index, "input", "")
        if not block.pointed or pointer.offset or all(v.name != name for v in self._undeclared):
            return None
        item = Block(f"{block.name}[{name}]", block.type, pointed=True, start=self._input)
        if block not in self._items:
            self._items[block] = item, place
            self._seen.append(item)
        return self._items[block][0].address if self._items[block][0].name == item.name else None

    # Aliases

    def _alias(self, parameters: dict[str, Block], first: str, second: str) -> None:
        option = f"--alias {first}={second}"
        (one, one_names), (other, other_names) = (
            self._place_of(parameters, n, option) for n in (first, second)
        )
        if one_names.type.key != other_names.type.key:
            raise InputError(f"{option}: they are a {one_names.type} and a {other_names.type}")
        if one.block is other.block:
            raise InputError(f"{option}: they are parts of one object already")
        if first in parameters and not any(v.pointer.block is one.block for v in self._ends):
            self._pointees[parameters[first], 0] = shared = other
        elif second in parameters and one.block.name == re.split(r"\W", first)[0]:
            self._pointees[parameters[second], 0] = shared = one
            self._starts.append(_View(other_names, one))
        else:
            raise InputError(f"{option}: one of them must be a pointer that has no other alias")
        self._ends.append(_View(one_names, shared))

    def _place_of(
        self, parameters: dict[str, Block], name: str, option: str
    ) -> tuple[Pointer, Block]:
        """Return the address of a parameter's object or of a member, and a block of its name."""
        root, *steps = re.findall(r"\[\d+\]|\w+", name)
        pointer = self._pointees.get((parameters[root], 0))
        if pointer is None:
            raise InputError(f"{option}: {root} is no pointer")
        own = next(block for block in self._seen if block.name == root)
        part, count = own.type, own.count
        if steps and steps[0].startswith("["):
            index = int(steps.pop(0)[1:-1])
            if count is not None and index >= count:
                raise InputError(f"{option}: there is no {name}")
            pointer, count = pointer.narrowed(index * part.size, part.size), 1
        for step in steps:
            if member := part.member(step):
                offset, part = member.offset, member.type
            elif step.startswith("[") and int(step[1:-1]) < (part.length or 0):
                offset, part = int(step[1:-1]) * part.target.size, part.target
            else:
                raise InputError(f"{option}: there is no {name}")
            pointer, count = pointer.narrowed(offset, part.size), 1
        if part.kind == "array" and not self.layout.is_element(part):
            part, count = part.target, part.length
        return pointer, Block(name, part, count, pointed=True)

    # Variables that outlive the call

    def lasting(self, variable: Variable, place: Place) -> Block:
        """Return the storage of a global or static variable."""
        if variable.storage == "undeclared":
            if variable not in self._undeclared:
                self._undeclared[variable] = Block(variable.name, variable.type, start=self._input)
                self._seen.append(self._undeclared[variable])
            return self._undeclared[variable]
        if variable not in self.globals:
            if not variable.type.size:
                raise place.error(f"the size of {variable.name} is not known")
            self.globals[variable] = Block(variable.name, variable.type)
            self.globals[variable].start = lambda *at: self._global(variable, *at)
            self.globals[variable].const = variable.type.const
        return self.globals[variable]

    def _global(self, variable: Variable, block: Block, leaf: Leaf, place: Place) -> Value:
        """Return what a global holds before this call writes to it."""
        spelled = block.spelled(leaf)
        name, is_element = member_path(spelled), self.layout.is_element(leaf.type)
        stated = self._is_bound(name) or self._is_bound(f"{self.function}:{name}")
        constant = variable.type.const or statics.never_changes(variable, self.trust)
        meaning = guess_constant(spelled) if constant and is_element and not stated else None
        if constant and variable.initial is not None:
            block.const, value = True, self._initial(variable, leaf)
            by_limbs = is_element and isinstance(value, Unknown | int) and value != 0
            is_one = meaning == 1 and not word_modulus(leaf.type, self.trust)
            if not by_limbs or not (stated or is_one):
                return value
        if meaning is not None:
            self.trust.by_name[spelled] = str(meaning)
            return ONE if meaning else ZERO
        if not constant:
            given = stated or bool(self._given(name))
            if variable.storage == "static" and not (variable.at_file_scope and given):
                if is_element:
                    raise fault(place, keeps_state(spelled))
                return Unknown(keeps_state(spelled), refusal=fault)  # it may just count calls
            # An integer with no value is refused where it matters. A bound global is an input.
            is_input = stated and variable.storage != "static"
            if not is_input and (given or is_element or leaf.type.kind != "integer"):
                self.read_first.setdefault((variable, leaf.offset), place)
        return self._input(block, leaf, place)

    def _initial(self, variable: Variable, leaf: Leaf) -> Value:
        assert variable.initial is not None
        key = "initial", variable, self.layout
        value = self.trust.examined.get(key) or self.evaluate(variable.initial())
        if not isinstance(value, Aggregate):
            return integers.convert(value, leaf.type) if isinstance(value, int) and value else value
        if all(isinstance(inner, int) for _, _, inner in value.cells):
            self.trust.examined[key] = value  # it is the same on every path
        found = (
            inner
            for at, held, inner in value.cells
            if (at, held.key) == (leaf.offset, leaf.type.key)
        )
        return next(found, Unknown(f"{variable.name} was initialised as another type"))

    # Outputs

    def finish(self, function: Function, result: Value) -> None:
        """Note what a function has left for its caller."""
        for block, (item, place) in self._items.items():
            if block.written or any(owner is block for owner, _ in self._owners.values()):
                raise place.error(f"{item.name} may be any item; give the subscript with --assume")
        shared = [block for variable, block in self.globals.items() if variable.storage != "static"]
        found = [output for block in (*self._seen, *shared) for output in self._written(block)]
        order = [parameter.name for parameter in function.parameters or ()]

        def rank(output: tuple[str, Output]) -> int:
            root = re.split(r"\W", output[0])[0]
            return order.index(root) if root in order else len(order)

        for name, output in (*sorted(found, key=rank), *self._returned(function, result)):
            if name in self.outputs and self.outputs[name].function != self.function:
                earlier = self.outputs.pop(name)
                self.outputs[f"{earlier.function}:{name}"] = earlier._replace(origin=None)
            self.outputs[name] = output

    def _written(self, block: Block) -> Iterator[tuple[str, Output]]:
        for offset, (held, value) in sorted(block.cells.items(), key=lambda cell: cell[0]):
            leaf, place = self._leaves_at(block, offset, held)[0], block.written[offset]
            if held.kind == "pointer":
                raise place.error(f"the caller's pointer {block.spelled(leaf)} is changed")
            start = member_path(self._spelled(block, leaf, self._starts)[0])
            own = f"{self.function}:{start}"
            output = Output(value, place, own if self._is_bound(own) else start, self.function)
            names = [
                self._claim(n, block, leaf, place) for n in self._spelled(block, leaf, self._ends)
            ]
            if block in self._seen:
                self.left |= dict.fromkeys((start, *names), output)
            is_counter = held.identity == UNDECLARED and isinstance(value, int)
            if self.layout.is_element(held) and not is_counter:
                yield from ((name, output) for name in names)

    def _returned(self, function: Function, result: Value) -> Iterator[tuple[str, Output]]:
        block = Block("return", function.result)
        cells = result.cells if isinstance(result, Aggregate) else ((0, function.result, result),)
        for offset, held, value in cells:
            if self.layout.is_element(held) and not (
                held.identity == UNDECLARED and isinstance(value, int)
            ):
                name = member_path(block.spelled(self._leaves_at(block, offset, held)[0]))
                yield name, Output(value, function.place, None, self.function)


def keeps_state(name: str) -> str:
    """Return the reason for refusing to read what an earlier call may have written."""
    return f"{name} is read before it is written, and so keeps state between calls"


def _held(number: int, name: str, declared: Type, place: Place) -> int:
    """Return an assumed integer. −1 may stand for all ones, but no other value wraps around."""
    held = integers.convert(number, declared)
    if declared.identity == UNDECLARED and not 0 <= number < 2**15:
        raise place.error(f"the value of {name} depends on a type that is not declared")
    if held != number and (number != -1 or declared.boolean):
        raise place.error(
            f"{name} is assumed to be {number}, which its type {declared} cannot hold"
        )
    return held
