"""Which calls are field operations by their names, and so which types are field elements."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from isoproof.readers.c.datatypes import UNDECLARED, Type
from isoproof.readers.c.memory import Layout
from isoproof.readers.c.syntax import Function, Node
from isoproof.readers.operations import (
    CHOICES,
    TESTS,
    guess,
    guess_selection,
    names_a_field,
    operand_count,
    takes_integer,
)
from isoproof.support.errors import InputError

MOVES = ("copy", *CHOICES)  # these compute nothing, so they serve for points and curves too


class Signature(NamedTuple):
    """What a call does if its name is to be believed, and which argument is which."""

    operation: str
    truth: str  # "bit" or "mask" if --op says what stands for true, else ""
    stated: bool  # whether --op gives it, and it is no guess
    data: dict[int, Type | None]  # the elements by position; None for a pointer to limbs
    integer: int | None  # the position of a small factor, or of a condition
    returned: bool  # whether the function returns the element that it computes
    types: tuple[Type, ...]  # all that are known of the elements and the result

    @property
    def operands(self) -> int:
        """The number of elements that it reads."""
        return operand_count(self.operation)


class Signatures:
    """The signatures of the calls in one program."""

    def __init__(self, stated: Mapping[str, str]) -> None:
        self.stated = stated
        self._operated: dict[Function, dict[str, tuple[Type, set[str]]]] = {}

    def operation(self, function: Function, arguments: int) -> str | None:
        """Return what --op or the name says that a function does."""
        stated = self.stated.get(function.name) or self.stated.get(function.written)
        return stated or guess(function.name, arguments) or guess_selection(function.name)

    def of(self, function: Function, arguments: Sequence[Node]) -> Signature | None:
        """Return the signature of a call, if it has a name and the arguments to go with it."""
        operation, _, truth = (self.operation(function, len(arguments)) or "").partition(":")
        stated = function.name in self.stated or function.written in self.stated
        if not operation or operation == "skip":
            return Signature(operation, "", stated, {}, None, False, ()) if operation else None
        declared = [parameter.type for parameter in function.parameters or ()]
        if len(declared) != len(arguments):
            declared = [argument.bare.type for argument in arguments]
        integer = None
        if takes_integer(operation):
            numbers = [i for i, given in enumerate(declared) if given.kind == "integer"]
            if not numbers:
                return None
            like_elements = (UNDECLARED, function.result.identity)
            integer = max(numbers, key=lambda i: (declared[i].identity not in like_elements, i))
        data = {
            i: _element_type(declared[i], argument)
            for i, argument in enumerate(arguments)
            if i != integer
        }
        count, result = operand_count(operation), function.result
        returned = operation not in (*TESTS, "cswap") and len(data) == count
        if returned and not result.is_record:
            read_only = all(_is_read_only(declared[i]) for i in data)
            alike = all(given and given.identity == result.identity for given in data.values())
            returned = result.kind == "integer" and bool(
                function.parameters is not None and read_only and alike
            )
        fixed = operation in (*TESTS, "cswap", "cmov")
        if not returned and len(data) not in ((count,) if fixed else (max(count, 1), count + 1)):
            return None
        types = (*filter(None, data.values()), *([result] if returned else []))
        return Signature(operation, truth, stated, data, integer, returned, types)

    def operated(self, function: Function) -> dict[str, tuple[Type, set[str]]]:
        """Return the types on which a body does field operations, itself or through helpers.

        They are listed by their identity, each with those operations.
        """
        if function not in self._operated:
            found: dict[str, tuple[Type, set[str]]] = {}
            for signature in self._calls(function, set()):
                for operand in signature.types:
                    found.setdefault(operand.identity, (operand, set()))[1].add(signature.operation)
            self._operated[function] = found
        return self._operated[function]

    def _calls(self, function: Function, seen: set[Function]) -> Iterator[Signature]:
        if function in seen or function.read is None:
            return
        seen.add(function)
        nodes: list[Node] = []
        with suppress(InputError):  # it is refused if it is run
            nodes = list(function.body.walk())
        named = set()
        for node in nodes:
            if node.kind == "call" and (callee := node.parts[0].bare).kind == "function":
                signature = self.of(callee.value, node.parts[1:])
                if signature is not None and signature.operation != "skip":
                    for_any_type = signature.stated or callee.value.name.startswith("copy_")
                    if signature.operation not in MOVES or not for_any_type:
                        named.add(callee)
                        yield signature
            elif node.kind == "function" and node not in named:
                yield from self._calls(node.value, seen)

    def layouts(self, functions: Sequence[Function]) -> list[Layout]:
        """Return the ways to tell elements from other types: first F_p² as a whole, then F_p."""
        found = {key: t for f in functions for key, (t, _) in self.operated(f).items()}
        if not found:
            found = {part.identity: part for part in _mentioned(functions) if _is_named(part)}
        layouts = [Layout(found)]
        inside = {key: t for key, t in found.items() if not _contains(t, found)}
        if inside == found:
            inside = {part.identity: part for t in found.values() if (part := _coordinate(t))}
        return [*layouts, Layout(inside)] if inside else layouts


def _element_type(declared: Type, argument: Node) -> Type | None:
    """Return the type of the element that a parameter stands for."""
    if not declared.is_address:
        return declared
    item = declared.target
    if declared.kind == "array" and declared.length:
        is_box = declared.length == 1 and (item.is_record or item.identity == UNDECLARED)
        if not is_box and (declared.names or item.kind == "integer"):
            return item if item.identity == UNDECLARED else declared
    if item.kind not in ("integer", "void") or item.identity == UNDECLARED:
        return item
    given = argument.bare
    if given.type.kind == "array" and given.type.length and given.type.target.key == item.key:
        return given.type
    if given.kind == "address" and given.parts[0].kind != "index":
        return given.parts[0].type
    return item if _is_named(item) or (item.names[1:] and _is_word(item)) else None


def _is_word(item: Type) -> bool:
    """Return whether the name of an integer type is that of neither a limb nor a plain integer."""
    return not any(word in item.names[0].lower() for word in ("int", "limb", "digit", "word"))


def _is_read_only(parameter: Type) -> bool:
    return (
        not parameter.is_address
        or parameter.target.const
        or (parameter.kind == "array" and parameter.const)
    )


def is_output(parameter: Type) -> bool:
    """Return whether a function can write to what it is given as this parameter."""
    return not _is_read_only(parameter)


def _is_named(candidate: Type) -> bool:
    return candidate.identity == UNDECLARED or any(map(names_a_field, candidate.names))


def _mentioned(functions: Sequence[Function]) -> Iterator[Type]:
    for function in functions:
        types = [function.result, *(parameter.type for parameter in function.parameters or ())]
        for declared in {*types, *(node.type for node in function.body.walk())}:
            yield from (declared.target if declared.kind == "pointer" else declared).parts()


def _contains(whole: Type, others: Mapping[str, Type]) -> bool:
    return any(part.identity in others for part in whole.parts() if part is not whole)


def _coordinate(whole: Type) -> Type | None:
    """Return the type of the coordinates, if an element is one or two things of a named type."""
    parts = [member.type for member in whole.members]
    parts += [whole.target for _ in range(min(whole.length or 0, 3))]
    if len(parts) == 1 and parts[0].kind == "array" and not parts[0].names:
        return _coordinate(parts[0])
    if len(parts) in (1, 2) and parts[0].identity == parts[-1].identity:
        return parts[0] if parts[0].kind != "integer" or _is_named(parts[0]) else None
    return None
