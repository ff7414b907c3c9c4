"""Calls that are taken as one field operation: arithmetic, tests of elements, and choices."""

import abc
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from isoproof.readers.c import integers
from isoproof.readers.c.bodies import Behaviour, Call, Machine
from isoproof.readers.c.coordinates import examine
from isoproof.readers.c.datatypes import UNDECLARED, Type
from isoproof.readers.c.memory import Layout, Memory
from isoproof.readers.c.paths import ONE, ZERO, Path, item_of
from isoproof.readers.c.signatures import MOVES, Signature, is_output
from isoproof.readers.c.statements import Statements
from isoproof.readers.c.syntax import Function, Node
from isoproof.readers.c.trust import Trust
from isoproof.readers.c.values import (
    Aggregate,
    Element,
    Location,
    Pointer,
    Unknown,
    Value,
    opaque,
)
from isoproof.readers.c.words import word_modulus
from isoproof.readers.listing import Place
from isoproof.readers.operations import CHOICES, TESTS, TRUTHS, guess_degree

_SMALL = 16  # a constant in a one-word field that is no larger is meant as that integer


class _Argument(NamedTuple):
    """An element that a call is given: by its address, or by value."""

    type: Type
    pointer: Pointer | None
    value: Value
    place: Place


class FieldOperations(Statements):
    """The part of a machine that writes down field operations."""

    def __init__(self, trust: Trust, layout: Layout, path: Path) -> None:
        super().__init__(Memory(layout), trust.program.is_fragment, trust.program.end)
        self.trust, self.path = trust, path
        self._degrees: dict[Hashable, tuple[int, Function]] = {}

    @abc.abstractmethod
    def another(self, layout: Layout, path: Path) -> Machine:
        """Return a fresh machine for the same program."""

    # Elements

    def element(self, value: Value, place: Place) -> Element:
        """Return a value that is used as a field element."""
        if isinstance(value, int):  # the element's type is that of an integer
            words = [t for t in self.layout.elements.values() if t.kind == "integer"]
            if words and words[0].identity != UNDECLARED:
                value = self.from_limbs(words[0], {0: value}, place)
        if isinstance(value, Unknown):
            raise value.error(place)
        if not isinstance(value, Element):
            raise opaque(place, "a field element is needed here")
        return value

    def from_limbs(self, element: Type, limbs: dict[int, Value], place: Place) -> Value:
        numbers = [limb for limb in limbs.values() if limb != 0]
        if not numbers:
            return ZERO
        if any(isinstance(number, Element) for number in numbers):
            raise opaque(place, "this makes a field element of its parts")
        number = limbs.get(0) if len(numbers) == 1 else None
        if isinstance(number, int) and 0 < number <= _SMALL and word_modulus(element, self.trust):
            return self.path.compute("constant", (), place, number)
        return Unknown(
            f"the constant of line {place.line} is given by its limbs, whose meaning is not known; "
            "if it is a global, say what it is with --bind",
            refusal=opaque,
        )

    def _argument(self, declared: Type | None, value: Value, node: Node) -> _Argument:
        if not isinstance(value, Pointer):
            if declared is None or node.type.is_address:
                self.pointer(value, node.place)
            assert declared is not None
            return _Argument(declared, None, value, node.place)
        if declared is None:  # a pointer to limbs stands for the element that they are
            found = self.layout.within(value.block, value.offset, value.offset + 1)
            whole = (x.type for x in found if x.offset == value.offset and x.end == value.high)
            declared = next(
                (t for t in whole if t.kind != "array" or t.target.kind == "integer"), None
            )
        if declared is None:
            raise opaque(node.place, "this points at limbs that are not those of one field element")
        self.memory.check(value, declared.size, node.place)
        return _Argument(declared, value, None, node.place)

    def _read(self, argument: _Argument) -> Value:
        if argument.pointer is None:
            return argument.value
        return self.memory.load(Location(argument.pointer, argument.type), argument.place)

    def _write(self, target: _Argument, value: Value) -> None:
        assert target.pointer is not None
        self.memory.store(Location(target.pointer, target.type), value, target.place)

    def _name(self, argument: _Argument) -> str:
        if argument.pointer is None:
            return "the argument"
        leaf = self.memory.span(argument.pointer, argument.type.size, argument.place)[0]
        return argument.pointer.block.spelled(leaf)

    # Calls

    def operate(
        self, function: Function, signature: Signature, node: Node, values: Sequence[Value]
    ) -> Value:
        """Do what a function's name says, and return its result."""
        operation, place, nodes = signature.operation, node.place, node.parts[1:]
        given = {i: self._argument(t, values[i], nodes[i]) for i, t in signature.data.items()}
        for argument in given.values():
            if operation not in MOVES and not self.layout.is_element(argument.type):
                raise opaque(argument.place, f"{function.written} is given no field element here")
        if function.read is None and not signature.stated:
            self._refuse_two_fields(function, given.values())
        targets, operands = self._roles(function, signature, place)
        if any(given[i].pointer is None for i in targets):
            raise place.error(f"{function.written} cannot put a result in what is passed by value")
        types = [*(a.type for a in given.values()), *signature.types[len(given) :]]
        self._refuse_mixed_types(
            function, signature, [given[i].type for i in targets], types, place
        )
        at = signature.integer
        integer = 0 if at is None else self.integer(values[at], nodes[at].place)
        inputs = [self._read(given[i]) for i in operands]
        behaviour = self._behaviour(function, signature, given, (targets, operands), integer, place)

        if operation in TESTS:
            elements = [
                self.element(v, given[i].place) for v, i in zip(inputs, operands, strict=True)
            ]
            names = [self._name(given[i]) for i in operands]
            other = (*elements, ONE if operation == "is_one" else ZERO)[1]
            true = self._true(function, signature, behaviour, place)
            holds = self.path.equal(elements[0], other, (names[0], (*names, other.name)[1]), place)
            return true if holds else 0
        if operation in CHOICES:
            assert at is not None
            results = self._choose(function, signature, behaviour, inputs, (integer, nodes[at]))
        elif operation == "copy":
            results = inputs
        else:
            places = [given[i].place for i in operands]
            items = [item_of(self.element(v, p), p) for v, p in zip(inputs, places, strict=True)]
            if operation == "mul" and inputs[0] == inputs[1] and self._is_squaring():
                operation, items = "sqr", items[:1]
            results = [self.path.compute(operation, items, place, integer)]
        for i, result in zip(targets, results, strict=False):
            self._write(given[i], result)
        if signature.returned:
            return results[0]
        return Unknown(f"what {function.written} returns is not known")

    def _is_squaring(self) -> bool:
        """Return whether the running function is the library's squaring, and so costs one."""
        running = self.frames[-1].function
        count = len(running.parameters or ()) if running else 0
        return running is not None and self.trust.signatures.operation(running, count) == "sqr"

    def _refuse_two_fields(self, function: Function, arguments: Iterable[_Argument]) -> None:
        """Refuse an object, or an array, that is given to a function of F_p and to one of F_p²."""
        if (degree := guess_degree(function.name)) is None:
            return
        for argument in arguments:
            if (pointer := argument.pointer) is not None:
                key = pointer.block, pointer.low, argument.type.key
                before, other = self._degrees.setdefault(key, (degree, function))
                if before != degree:
                    both = f"{other.written} and to {function.written}, which are of two fields"
                    raise argument.place.error(f"{self._name(argument)} is given to {both}")

    def _refuse_mixed_types(
        self,
        function: Function,
        signature: Signature,
        targets: list[Type],
        types: list[Type],
        place: Place,
    ) -> None:
        """All elements of a call have one type; but --op may let F_p act on F_p²."""
        result = (*targets, function.result if signature.returned else types[0])[0]
        inside = {part.key for part in result.parts()}
        allowed = inside if signature.stated and signature.operation not in MOVES else {result.key}
        if any(other.key not in allowed for other in types):
            raise opaque(place, f"{function.written} is given elements of different types")

    def _roles(
        self, function: Function, signature: Signature, place: Place
    ) -> tuple[list[int], list[int]]:
        """Return the positions of the arguments that a call writes, and of those that it reads."""
        data, operation = list(signature.data), signature.operation
        if operation in TESTS or operation == "cswap":
            return data if operation == "cswap" else [], data
        if signature.returned:
            self.trust.orders["returned"] = None
            return [], data
        parameters = function.parameters or ()
        ends = {"first": data[0], "last": data[-1]}
        if len(parameters) > data[-1]:
            ends = {order: i for order, i in ends.items() if is_output(parameters[i].type)}
        if len(data) > 1:
            if len(ends) == 2:
                self.trust.order_matters = True
                del ends["last" if self.trust.output_first else "first"]
            self.trust.orders |= dict.fromkeys(ends)
        in_place = len(data) == signature.operands
        if not ends or (in_place and "first" not in ends and operation != "cmov"):
            raise place.error(
                f"{function.written} must put its result in its first or last argument"
            )
        target = next(iter(ends.values()))
        rest = [i for i in data if i != target]
        return [target], [target, *rest] if in_place else rest

    def _behaviour(
        self,
        function: Function,
        signature: Signature,
        given: dict[int, _Argument],
        roles: tuple[list[int], list[int]],
        integer: int,
        place: Place,
    ) -> Behaviour:
        """Return what the body of a function was seen to do, and note what is trusted."""
        behaviour = Behaviour()
        if function.read is not None:
            keys = {
                i: (a.pointer.block, a.pointer.offset) if a.pointer else i for i, a in given.items()
            }

            def call_with(keys: Mapping[int, Hashable]) -> Call:
                distinct = list(dict.fromkeys(keys.values()))
                number = {i: distinct.index(key) for i, key in keys.items()}
                types = tuple({number[i]: argument.type for i, argument in given.items()}.values())
                count = len(given) + (signature.integer is not None)
                targets, operands = (tuple(number[i] for i in role) for role in roles)
                arguments = tuple(map(number.get, range(count)))
                return Call(function, signature, arguments, types, operands, targets, integer)

            call = call_with(keys)
            key = function, call.arguments, call.operands, call.targets, integer
            if key not in self.trust.examined:
                if len(call.types) < len(given):
                    call = replace(call, apart=call_with({i: i for i in given}))
                self.trust.examined[key] = examine(call, place, self.trust, self.another)
            behaviour = self.trust.examined[key]
        if behaviour.exact:
            self.trust.checked[function.written] = None
        else:
            self.trust.by_name[function.written] = signature.operation
        return behaviour

    # What stands for true

    def _truth(
        self, function: Function, signature: Signature, declared: Type, name: str, place: Place
    ) -> str | None:
        """Return "bit" or "mask" if --op or the prototype says which; else note that it is open."""
        truth = signature.truth or ("bit" if declared.boolean else "")
        truth = truth or ("mask" if "mask" in f"{name} {declared}".lower() else "")
        if truth:
            self.trust.remarks[f"true is taken to be {TRUTHS[truth]} for {function.written}"] = None
            return truth
        self.trust.truth_matters = self.trust.truth_matters or (function, place)
        self.trust.remarks[_UNKNOWN_TRUTH] = None
        return None

    def _true(
        self, function: Function, signature: Signature, behaviour: Behaviour, place: Place
    ) -> int:
        if behaviour.true is not None:
            return behaviour.true
        if function.result.kind != "integer":
            raise place.error(f"{function.written} is taken as a test, but returns no integer")
        truth = self._truth(function, signature, function.result, "", place) or self.trust.truth
        return integers.convert(1 if truth == "bit" else -1, function.result)

    def _choose(
        self,
        function: Function,
        signature: Signature,
        behaviour: Behaviour,
        inputs: list[Value],
        condition: tuple[int, Node],
    ) -> list[Value]:
        """Return the operands of a choice, with the chosen one first."""
        (number, node), name, choice = condition, function.written, behaviour.choice
        for value in inputs:
            if isinstance(value, Unknown) and value.unset:
                raise value.error(node.place)
        known = True
        if choice is None:
            assert signature.integer is not None
            parameter = function.parameters[signature.integer] if function.parameters else None
            declared = parameter.type if parameter else node.type
            reverses = self._reverses(function, signature, node.place)
            truth = self._truth(
                function, signature, declared, parameter.name if parameter else "", node.place
            )
            known, truth = truth is not None, truth or self.trust.truth
            true = integers.convert(1 if truth == "bit" else -1, declared)
            choice = (
                "mixed"
                if number not in (0, true)
                else "second"
                if bool(number) != reverses
                else "first"
            )
        if choice != "mixed":
            return inputs if choice == "first" else inputs[::-1]
        first, second = inputs
        if isinstance(first, Aggregate):
            raise node.place.error(f"{name} is given {number:#x}, which is neither false nor true")
        first, second = self.element(first, node.place), self.element(second, node.place)
        if not known and not self.path.known_equal(first, second):
            message = f"what {name} does depends on whether true is 1 or all ones; give the files "
            message += f"that define it and the tests, or say it as in --op {name}="
            self.path.doubt = str(node.place.error(f"{message}{signature.operation}:mask"))
        if self.layout not in self.trust.coordinates.values():  # else the caller's line is named
            self.trust.bad_masks.setdefault((name, known), set()).add(node.place.line)
        if self.path.equal(first, second, ("one operand", "the other"), node.place):
            return [first, first]
        return [
            self.path.arbitrary(node.place)
            for _ in range(2 if signature.operation == "cswap" else 1)
        ]

    def _reverses(self, function: Function, signature: Signature, place: Place) -> bool:
        """Return whether a choice without a body takes its first operand for true."""
        if signature.operation != "select":
            return signature.operation == "select_first"
        if not signature.stated:
            names = [p.name for i, p in enumerate(function.parameters or ()) if i in signature.data]
            ends = "".join(name[-1] for name in names if re.fullmatch(r"[A-Za-z_]+[01]", name))
            if ends != "01" or any(name.endswith("2") for name in names):
                raise place.error(
                    f"which operand {function.written} chooses is not known; give the file that "
                    f"defines it, or --op {function.written}=select if true chooses the second, "
                    "or =select_first"
                )
        self.trust.remarks[f"{function.written} is taken to choose its second operand for true"] = (
            None
        )
        return False


_UNKNOWN_TRUTH = (
    "the tests and choices that have no body are taken to agree on whether true is 1 or all ones; "
    "the result is the same for both"
)
