"""Run a program: decide for each call whether it is read, taken by its name, or built in."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from isoproof.readers.c.caller import Caller
from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.expressions import LVALUES
from isoproof.readers.c.field import FieldOperations
from isoproof.readers.c.files import ASSERT
from isoproof.readers.c.memory import Layout
from isoproof.readers.c.paths import Path, explore
from isoproof.readers.c.signatures import Signature, is_output
from isoproof.readers.c.statements import adjusted
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.c.trust import Restart, Trust
from isoproof.readers.c.values import (
    Aggregate,
    Block,
    Element,
    OpaqueError,
    Pointer,
    Unknown,
    UnreadError,
    Value,
    opaque,
    unread,
)
from isoproof.readers.c.words import word_modulus
from isoproof.readers.listing import Place
from isoproof.readers.operations import TESTS, is_about_squares, operand_count, takes_integer
from isoproof.support.errors import InputError

_MEMORY = ("memcpy", "memmove", "memset")
_PRINTING = ("printf", "puts", "putchar")
_PREDICATE = re.compile(r"(^|_)(is|has|test|check|verify|equal)(_|$)")


class Machine(FieldOperations):
    """One run along one path."""

    def __init__(self, trust: Trust, layout: Layout, path: Path) -> None:
        super().__init__(trust, layout, path)
        self.caller = Caller(trust, layout, self.value)
        self._discarded: Node | None = None
        self._asserting = False

    def run(self, functions: Sequence[tuple[str, Function]]) -> Caller:
        """Run functions in turn, and return what they leave."""
        try:
            for name, function in functions:
                parameters = self.caller.parameters(name, function)
                self.caller.finish(function, self.enter(function, parameters, function.place))
        except RecursionError:
            raise self.here.error("calls and blocks are nested too deeply") from None
        return self.caller

    def another(self, layout: Layout, path: Path) -> "Machine":
        return Machine(self.trust, layout, path)

    def lasting(self, variable: Variable, place: Place) -> Block:
        return self.caller.lasting(variable, place)

    def indexed(self, pointer: Pointer, index: Value, place: Place) -> Pointer | None:
        return self.caller.item(pointer, index, place)

    def discard(self, node: Node) -> None:
        self._discarded = node
        self.value(node)

    def _call(self, node: Node) -> Value:
        callee, *arguments = node.parts
        mark, direct = len(self.memory.log), callee.bare.kind == "function"
        function = callee.bare.value if direct else None
        if function is not None and function.read is None:
            if function.name in (ASSERT, "assert") and len(arguments) == 1:
                self._assert(arguments[0], node.place)
                return None
            if function.name.removeprefix("__builtin_") in _MEMORY and len(arguments) == 3:
                return self._memory(function.name.removeprefix("__builtin_"), node)
        signature = self.trust.signatures.of(function, arguments) if function else None
        tasks = [self._task(part, function, signature, i) for i, part in enumerate(arguments)]
        *values, function = self.unordered(
            [*tasks, lambda: function or self.value(callee)], node.place
        )
        self.memory.settle(mark)
        if not isinstance(function, Function):
            raise opaque(node.place, "the function that this calls is not known")
        if not direct:
            signature = self.trust.signatures.of(function, arguments)
        self._refuse_bad_arguments(function, node, values)
        if signature is None and is_about_squares(function.name):
            what = "square roots and tests for squares are no rational functions, and are not read"
            raise unread(node.place, f"{function.written}: {what}")
        if function.read is not None and (function, self.layout) not in self.trust.summarised:
            return self._read_call(function, signature, node, values)
        if signature is None:
            return self._unknown(function, node, values)
        if signature.operation == "skip":
            self.trust.by_name[function.written] = "skip"
            return Unknown(f"what {function.written} returns is not known")
        may_be_used = signature.operation in TESTS or node is self._discarded
        if function.parameters is None and signature.data and not may_be_used:
            raise node.place.error(f"declare {function.written}, since its result is used")
        result = self.operate(function, signature, node, values)
        self.memory.settle(mark)
        return result

    def _task(
        self, node: Node, function: Function | None, signature: Signature | None, position: int
    ) -> Callable[[], Value]:
        """Return what evaluates an argument. A fragment may pass an element as an array."""
        bare = node.bare
        undeclared = self.is_fragment and function is not None and function.parameters is None
        if undeclared and signature and position in signature.data and bare.kind in LVALUES:
            running = self.frames[-1].function
            is_parameter = running is not None and bare.value in (running.parameters or ())
            if not bare.type.is_address and not is_parameter:
                return lambda: self.locate(bare).pointer
        return partial(self.value, node)

    def _refuse_bad_arguments(
        self, function: Function, node: Node, values: Sequence[Value]
    ) -> None:
        """Refuse what breaks the prototype: other types in another file, or `restrict`."""
        parameters = function.parameters or ()
        if function.read is not None and len(parameters) != len(values):
            raise node.place.error(f"{function.written} takes {len(parameters)} arguments")
        for parameter, argument in zip(parameters, node.parts[1:], strict=False):
            wanted, given = adjusted(parameter.type), adjusted(argument.type)
            promoted = wanted.kind == given.kind == "integer" and max(wanted.size, given.size) <= 32
            if wanted.key != given.key and not promoted:
                raise argument.place.error(f"{function.written} is not declared as it is defined")
        pointers = [
            (p, v) for p, v in zip(parameters, values, strict=False) if isinstance(v, Pointer)
        ]
        for (one, first), (other, second) in itertools.permutations(pointers, 2):
            same = first.block is second.block and first.offset == second.offset
            if same and one.type.restrict and (is_output(one.type) or is_output(other.type)):
                message = (
                    f"{function.written} is given one object twice, but {one.name} is restrict"
                )
                raise node.place.error(message)

    # Functions with a body

    def _read_call(
        self, function: Function, signature: Signature | None, node: Node, values: Sequence[Value]
    ) -> Value:
        """Run a body. If it turns out to work on limbs and has a name, begin again without it."""
        if signature is None or not self.layout.elements:
            return self.enter(function, values, node.place)
        used = self._own_operations(function, signature)
        advice = f"to trust its name, add --op {function.written}={signature.operation}"
        if signature.operation == "inv" and used & {"mul", "sqr"} and not used & {"inv", "div"}:
            if not signature.stated and not word_modulus(signature.types[0], self.trust):
                power = "computes a power, which is the inverse for one p only"
                raise node.place.error(f"{function.written} {power}; {advice}")
        else:
            try:
                return self.enter(function, values, node.place)
            except UnreadError as error:
                if not signature.stated and used:
                    mixes = f"{function.written} mixes that with field operations"
                    raise InputError(f"{error}; {mixes}: {advice}") from None
                if not signature.stated and not isinstance(error, OpaqueError):
                    raise InputError(f"{error}; that is in {function.written}: {advice}") from None
            except InputError as error:
                raise _at_the_call(error, function, node.place) from None
        self.trust.summarised.add((function, self.layout))
        self.trust.hidden |= dict.fromkeys(_variables(function, set()), function)
        raise Restart

    def _own_operations(self, function: Function, signature: Signature) -> set[str]:
        """Return the operations that a body does on whole elements, not on coordinates."""
        own: list[Type] = [t for t in signature.types if self.layout.is_element(t)]
        inside = {part.identity for whole in own for part in whole.parts() if part is not whole}
        operated = self.trust.signatures.operated(function)
        whole = (key for key in operated if key in self.layout.elements and key not in inside)
        return {operation for key in whole for operation in operated[key][1]}

    # Functions without one

    def _unknown(self, function: Function, node: Node, values: Sequence[Value]) -> Value:
        name, parameters = function.written, function.parameters
        if function.name == "__builtin_expect":
            return values[0]
        has_elements = any(isinstance(x, Pointer | Element | Aggregate) for x in values)
        only_reads = _PREDICATE.search(name) is not None
        if parameters is not None:
            only_reads = not any(is_output(parameter.type) for parameter in parameters)
        if (self._asserting and only_reads) or (function.name in _PRINTING and not has_elements):
            return Unknown(f"what {name} returns is not known")
        if operation := self.trust.signatures.operation(function, len(values)):
            operation = operation.partition(":")[0]
            count = operand_count(operation) + takes_integer(operation)
            count += not operation.startswith(("is_", "cmov", "cswap"))
            raise opaque(node.place, f"{name} should have {count} arguments to be {operation}")
        if function.name in ("abort", "exit", "__assert_fail", "__builtin_trap"):
            raise node.place.error(f"{name} ends the program here")
        advice = f"give its file, or say what it does with --op {name}=add, sub, mul, sqr, …"
        raise (opaque if has_elements else unread)(node.place, f"unknown function {name}; {advice}")

    def _memory(self, name: str, node: Node) -> Value:
        """Do memcpy, memmove or memset, on whole leaves."""
        place, mark, length = node.place, len(self.memory.log), node.parts[-1]
        if self.is_fragment:
            raise opaque(length.place, "this size depends on types that are not declared")
        given = self.values(node.parts[1:], place)
        size = 8 * self.integer(given[2], length.place)
        self.memory.settle(mark)
        target = _unbounded(self.pointer(given[0], place))
        if name == "memset":
            byte = self.integer(given[1], place) % 256
            leaves = self.memory.active(target.block, self.memory.span(target, size, place))
            cells = [
                (x.offset - target.offset, x.type, self._filled(x.type, byte, place))
                for x in leaves
            ]
            contents = Aggregate(tuple(cells))
        else:
            source = _unbounded(self.pointer(given[1], place))
            overlap = source.block is target.block and abs(source.offset - target.offset) < size
            if overlap and name == "memcpy":
                raise place.error("the ranges of this memcpy overlap, which is undefined")
            contents = self.memory.read(source, size, place)
        self.memory.write(target, size, contents, place)
        self.memory.settle(mark)
        return given[0]

    def _filled(self, leaf: Type, byte: int, place: Place) -> Value:
        if not byte:
            return self.zero(leaf)
        if leaf.kind != "integer" or leaf.boolean or leaf.size % 8 or self.layout.is_element(leaf):
            raise opaque(place, f"this fills a {leaf} with bytes")
        return int.from_bytes(bytes([byte] * (leaf.size // 8)), signed=leaf.signed)

    def _assert(self, condition: Node, place: Place) -> None:
        """Refuse an assertion that changes something or surely fails. Its tests make no paths."""
        path, mark, asserting = self.path, len(self.memory.log), self._asserting

        def holds(fork: Path) -> bool | None:
            self.path, self._asserting = fork, True
            value = self.value(condition)
            changed = next(
                (a.block for a in self.memory.log[mark:] if a.writes and a.block.alive), None
            )
            if changed is not None:
                raise place.error(f"this assertion changes {changed.name}, so NDEBUG matters")
            return None if isinstance(value, Unknown) else value != 0

        try:
            outcomes = {outcome for _, outcome in explore(holds, path.fork)}
        finally:
            self.path, self._asserting = path, asserting
        if outcomes == {False}:
            raise place.error("this assertion fails")
        if outcomes != {True}:
            self.trust.remarks[f"the assertion of line {place.line} is not checked"] = None


def _at_the_call(error: InputError, function: Function, place: Place) -> InputError:
    """Return an error inside a field function of another file as one at the line that calls it."""
    inside = re.fullmatch(r"(.*?, line \d+), column \d+: (.*)", str(error))
    if inside is None or function.place.source == place.source:
        return error
    return type(error)(str(place.error(f"{inside[2]} (in {function.written}: {inside[1]})")))


def _unbounded(pointer: Pointer) -> Pointer:
    """Return a pointer that may move in all of its object, as that of memcpy does."""
    return Pointer(pointer.block, pointer.offset, 0, pointer.block.size)


def _variables(function: Function, seen: set[Function]) -> Iterator[Variable]:
    """Yield the variables that outlive a call, and that a function or its helpers might change."""
    if function.read is not None and function not in seen:
        seen.add(function)
        with suppress(InputError):
            for node in function.body.walk():
                if node.kind == "function":
                    yield from _variables(node.value, seen)
                elif (
                    node.kind == "variable"
                    and node.value.storage != "automatic"
                    and not node.value.type.const
                ):
                    yield node.value
