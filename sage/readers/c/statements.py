"""Run statements and calls: scopes and lifetimes, loops, and jumps."""

import abc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from isoproof.readers.c.datatypes import Type, array_of, pointer_to
from isoproof.readers.c.expressions import Expressions
from isoproof.readers.c.memory import Memory
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.c.values import Block, Location, Pointer, Unknown, Value, opaque
from isoproof.readers.listing import MAX_STATEMENTS, Place

MAX_STEPS = 5 * MAX_STATEMENTS  # on one path; blocks and counters take some too
MAX_CALLS = 40  # inside each other


@dataclass
class _Frame:
    """One call of a function."""

    function: Function | None
    blocks: dict[Variable | Node, Block] = field(default_factory=dict)
    scopes: list[list[Variable | Node]] = field(default_factory=list)
    result: Value = None


def adjusted(parameter: Type) -> Type:
    """Return the type that a parameter really has: one that is written as an array is a pointer."""
    if parameter.kind == "function":
        return pointer_to(parameter)
    return pointer_to(parameter.target) if parameter.kind == "array" else parameter


class Statements(Expressions):
    """The part of a machine that runs statements.

    Running a statement returns the `break`, `continue`, `return` or `goto` that left it, if any.
    With a `target`, which is a label or a case inside it, the statement is entered there.
    """

    def __init__(self, memory: Memory, is_fragment: bool, start: Place) -> None:
        super().__init__(memory, is_fragment)
        self.frames = [_Frame(None)]
        self.steps, self.max_steps, self.here = 0, MAX_STEPS, start

    @abc.abstractmethod
    def lasting(self, variable: Variable, place: Place) -> Block:
        """Return the storage of a variable that outlives the call."""

    def block_of(self, variable: Variable, place: Place) -> Block:
        if variable.storage != "automatic":
            return self.lasting(variable, place)
        if variable not in self.frames[-1].blocks:
            raise place.error(f"the declaration of {variable.name} was not reached")
        return self.frames[-1].blocks[variable]

    def literal(self, node: Node) -> Block:
        value, frame = self.value(node.parts[0]), self.frames[-1]
        if not frame.scopes:
            raise opaque(node.place, "a compound literal outside a function is not read")
        block = frame.blocks.get(node) or self._allocate(node, "a compound literal", node.type)
        self.initialise(block, value, node.place)
        return block

    def _allocate(self, owner: Variable | Node, name: str, declared: Type) -> Block:
        frame = self.frames[-1]
        frame.blocks[owner] = Block(name, declared)
        frame.scopes[-1].append(owner)
        return frame.blocks[owner]

    def initialise(self, block: Block, value: Value, place: Place) -> None:
        """Give a new object its value, even if it is const."""
        block.const = False
        if block.type.kind != "array":
            value = self.converted(value, block.type, place)
        self.memory.store(Location(block.address, block.type), value, place)
        block.const = block.type.const

    @contextmanager
    def _scope(self, variables: Sequence[Variable]) -> Iterator[None]:
        frame = self.frames[-1]
        frame.scopes.append([])
        for variable in variables:
            if variable.length is None:
                self._allocate(variable, variable.name, variable.type)
        try:
            yield
        finally:
            for owner in frame.scopes.pop():
                if owner in frame.blocks:
                    frame.blocks.pop(owner).alive = False

    # Calls

    def enter(self, function: Function, arguments: Sequence[Value | Block], place: Place) -> Value:
        """Run a function's body. A block is the storage of a parameter that is an input."""
        parameters = function.parameters or ()
        if len(parameters) != len(arguments):
            raise place.error(f"{function.written} takes {len(parameters)} arguments")
        if len(self.frames) > MAX_CALLS:
            raise place.error("calls and blocks are nested too deeply")
        frame, mark = _Frame(function), len(self.memory.log)
        missing = f"{function.written} returns no value here"
        frame.result = None if function.result.kind == "void" else Unknown(missing, unset=True)
        self.frames.append(frame)
        try:
            with self._scope(()):
                for parameter, argument in zip(parameters, arguments, strict=True):
                    block = self._allocate(parameter, parameter.name, adjusted(parameter.type))
                    if isinstance(argument, Block):
                        frame.blocks[parameter] = argument
                    else:
                        self.initialise(block, argument, place)
                jump = self._run(function.body)
                if jump is not None and jump.kind != "return":
                    raise jump.place.error("this jump is not read")
        finally:
            self.frames.pop()
        self.memory.settle(mark)
        if isinstance(frame.result, Pointer):
            self.memory.check(frame.result, 0, jump.place if jump else place)
        return frame.result

    # Statements

    def _run(self, node: Node, target: Node | None = None) -> Node | None:
        self.here, self.steps = node.place, self.steps + 1
        if self.steps > self.max_steps:
            raise node.place.error(f"more than {self.max_steps:,} steps; does this loop ever end?")
        match node.kind:
            case "block":
                with self._scope(node.value):
                    return self._sequence(node, node.parts, target)
            case "discard":
                with self._full_expression():
                    self.discard(node.parts[0])
            case "declare":
                with self._full_expression():
                    self._declare(node)
            case "if":
                return self._if(node, target)
            case "loop":
                return self._loop(node, target)
            case "switch":
                return self._switch(node, target)
            case "label" | "case":
                return self._run(node.parts[0], None if target is node else target)
            case "return":
                with self._full_expression():
                    self._return(node)
                return node
            case "break" | "continue" | "goto":
                return node
            case _:
                self.value(node)
        return None

    def discard(self, node: Node) -> None:
        """Evaluate an expression whose value is not used."""
        self.value(node)

    @contextmanager
    def _full_expression(self) -> Iterator[None]:
        before = len(self.temporaries)
        yield
        while len(self.temporaries) > before:
            self.temporaries.pop().alive = False

    def _holds(self, condition: Node) -> bool:
        with self._full_expression():
            return self.truth(condition)

    def _sequence(self, block: Node, parts: Sequence[Node], target: Node | None) -> Node | None:
        position = 0
        while position < len(parts):
            if target is not None:
                position = next(i for i, part in enumerate(parts) if target in part.labels)
            jump, target, position = self._run(parts[position], target), None, position + 1
            if jump is not None:
                named = (x for x in block.labels if x.kind == "label" and x.value == jump.value)
                target, position = next(named, None) if jump.kind == "goto" else None, 0
                if target is None:
                    return jump
                if any(variable.length for variable in block.value):
                    raise jump.place.error("a jump beside an array of computed length is not read")
        return None

    def _statements(self, node: Node) -> Value:
        """Return the value of GNU C's ({ … })."""
        (block,), mark, value = node.parts, len(self.memory.log), None
        parts = list(block.parts)
        last = parts.pop() if parts and parts[-1].kind == "discard" else None
        if block.labels or (last is None and node.type.kind != "void"):
            raise node.place.error("a label in an expression is not read")
        with self._scope(block.value):
            if jump := self._sequence(block, parts, None):
                raise jump.place.error("a jump out of an expression is not read")
            if last is not None:
                value = self.value(last.parts[0])
        self.memory.settle(mark)
        return value

    def _declare(self, node: Node) -> None:
        variable = node.value
        if variable.length is not None:
            length = self.integer(self.value(variable.length), node.place)
            if length <= 0:
                raise node.place.error(f"the array {variable.name} has length {length}")
            self._allocate(variable, variable.name, array_of(variable.type.target, length))
        block = self.frames[-1].blocks[variable]
        block.cells.clear()
        if node.parts:
            self.initialise(block, self.value(node.parts[0]), node.place)

    def _return(self, node: Node) -> None:
        frame = self.frames[-1]
        assert frame.function is not None
        for part in node.parts:
            frame.result = self.converted(self.value(part), frame.function.result, node.place)

    def _if(self, node: Node, target: Node | None) -> Node | None:
        condition, *branches = node.parts
        first = target in branches[0].labels if target else self._holds(condition)
        chosen = branches[:1] if first else branches[1:]
        return self._run(chosen[0], target) if chosen else None

    def _loop(self, node: Node, target: Node | None) -> Node | None:
        condition, step, body = node.parts
        goes_on = target is not None or not node.value or self._holds(condition)
        while goes_on:
            jump, target = self._run(body, target), None
            if jump is not None and jump.kind != "continue":
                return None if jump.kind == "break" else jump
            self._run(step)
            goes_on = self._holds(condition)
        return None

    def _switch(self, node: Node, target: Node | None) -> Node | None:
        condition, body = node.parts
        if target is None:
            with self._full_expression():
                number = self.integer(self.value(condition), condition.place)
            cases = {
                None if x.value is None else self.converted(x.value, condition.type, x.place): x
                for x in body.labels
                if x.kind == "case"
            }
            target = cases.get(number) or cases.get(None)
            if target is None:
                return None
        jump = self._run(body, target)
        return None if jump is not None and jump.kind == "break" else jump
