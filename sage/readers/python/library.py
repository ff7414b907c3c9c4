"""The functions that a file does not define: Python's, Sage's, and a field's, by their names."""

import ast
import functools
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from isoproof.readers.c.values import Element
from isoproof.readers.operations import TESTS, guess, guess_selection
from isoproof.readers.python.objects import NUMBERS, Objects, class_of
from isoproof.readers.python.source import INCLUSIVE_RANGE
from isoproof.readers.python.values import (
    Cached,
    Class,
    Decorated,
    Dict,
    Field,
    Input,
    Instance,
    Lazy,
    List,
    Value,
)
from isoproof.readers.trace import MAX_LENGTH, unknown_call

_MODULES = ("builtins", "functools", "copy", "collections", "dataclasses", "typing", "sage")
_ELEMENT_METHODS = {
    **dict.fromkeys(("square", "sqr"), "sqr"),
    **dict.fromkeys(("inverse", "invert", "inv"), "inv"),
    **dict.fromkeys(("conjugate", "conj"), "conj"),
    "is_zero": "is_zero",
    "is_one": "is_one",
}
_FIELD_METHODS = ("parent", "base_ring", "base_field", "one", "zero")


class Library(Objects):
    """The part of a machine that calls what has no body in the file."""

    discarded: ast.AST | None = None  # the call whose result is not used

    def standard_name(self, value: Value) -> str:
        """Return the name of something from Python's or Sage's own library, or else ""."""
        if not isinstance(value, Input) or not value.is_global:
            return ""
        if value.origin == "builtins.pow" and self.starred & {"math", "numpy"}:
            return ""  # theirs computes with floats
        if value.origin:
            module, _, name = value.origin.partition(".")
            return (
                name.rpartition(".")[2] if module in _MODULES or value.origin == "math.prod" else ""
            )
        return value.name if self.source.is_sage or self.imports_sage else ""

    @functools.cached_property
    def starred(self) -> set[str | None]:
        """Return the modules from which the file imports every name."""
        imports = (node for node in self.source.tree.body if isinstance(node, ast.ImportFrom))
        return {node.module for node in imports if node.names[0].name == "*"}

    @property
    def imports_sage(self) -> bool:
        return "sage.all" in self.starred

    def by_name(self, name: str, operation: str, arguments: Sequence[Value]) -> Value:
        """Return the result of a function that is taken as one operation."""
        if operation == "skip":
            self.trace.trusted[name] = operation
            return None
        if self.discarded is self.node:
            raise self.error(f"the result of {name} is not used, so it may work in place")
        if operation == "copy" and len(arguments) == 1 and isinstance(arguments[0], tuple | List):
            self.trace.trusted[name] = operation
            return tuple(self.values(arguments[0]))
        if operation == "constant" and len(arguments) == 1 and not isinstance(arguments[0], int):
            operation = "copy"
        self.in_a_field(name)
        operands = [self.scalar(argument) for argument in arguments]
        text = ast.unparse(self.node).removesuffix(f".{name}()") if operation in TESTS else ""
        return self.trace.by_name(name, operation, operands, text, self.here)

    def call_foreign(
        self, function: Input, given: Sequence[Value], named: dict[str, Value]
    ) -> Value:
        """Return the result of a function that is imported, built in or undefined."""
        name, standard = function.name.rpartition(".")[2], self.standard_name(function)
        function.is_called = True
        operation = self.trace.options.operations.get(name)
        if operation is None and standard:
            result = self._standard(standard, list(given), named)
            if result is not NotImplemented:
                return result
        operation = operation or guess(name, len(given) + 1) or guess_selection(name)
        if operation is None or named:
            raise self.error(unknown_call(name))
        return self.by_name(name, operation, given)

    def is_built_in(self, receiver: Value, name: str) -> bool:
        """Return whether a method is looked for here, and not in a class of the file."""
        if isinstance(receiver, Input):
            in_a_class = not receiver.is_element and any(name in c.slots for c in self.classes)
            is_own = receiver.of or in_a_class or f".{name}" in receiver.written
            return not is_own and (name in _ELEMENT_METHODS or name in _FIELD_METHODS)
        return isinstance(receiver, Element | int | Fraction | Field | List | Dict)

    def call_method(self, receiver: Value, name: str, given: Sequence[Value]) -> Value:
        if isinstance(receiver, List | Dict):
            return self._of_container(receiver, name, given)
        if name in ("one", "zero") and isinstance(receiver, Field | Input) and not given:
            if isinstance(receiver, Input):
                receiver.is_called = True
                self.trace.notes[f"{receiver.name} is taken to be the field of the inputs"] = None
            return self.call_field([int(name == "one")])
        if isinstance(receiver, Element | Input):
            if name in _FIELD_METHODS[:3] and not given:
                if name == "parent":
                    self.scalar(receiver)
                return Field()
            if operation := _ELEMENT_METHODS.get(name):
                return self.by_name(name, operation, [receiver, *given])
        if isinstance(receiver, int) and name in ("bit_length", "nbits") and not given:
            return receiver.bit_length()
        raise self.error(f"the method {name} is not read; if it is one operation, see --op")

    def call_field(self, given: Sequence[Value]) -> Element:
        """Return F(x)."""
        if len(given) != 1:
            raise self.error("a field is read with one argument only")
        self.in_a_field("this")
        return self.trace.element(self.scalar(given[0]), self.here)

    def _of_container(self, receiver: List | Dict, name: str, given: Sequence[Value]) -> Value:
        if isinstance(receiver, Dict):
            raise self.error(f"the method {name} of a dictionary is not read")
        if name == "append" and len(given) == 1:
            if (length := self.length(receiver)) >= MAX_LENGTH:
                self.fits(length + 1)
            self.write(receiver, length, given[0])
            return None
        items = self.values(receiver)
        match name, given:
            case "copy", []:
                return self.new_list(items)
            case "extend", [values] if not isinstance(values, Lazy):
                items += self.values(values)
            case "insert", [index, value]:
                items.insert(max(-len(items), min(self.integer(index), len(items))), value)
            case "reverse", []:
                items.reverse()
            case "pop", [] | [_]:
                value = self.item(receiver, index := self.integer(given[0]) if given else -1)
                del items[index]
                self.refill(receiver, items)
                return value
            case _:
                raise self.error(f"the method {name} of a list is not read")
        self.refill(receiver, items)
        return None

    def _lazy(self, values: Iterator[Value]) -> Lazy:
        return Lazy(values, self.loading)

    def _standard(self, name: str, given: list[Value], named: dict[str, Value]) -> Value:
        if name in ("GF", "FiniteField") and given:
            return self._field(given[0])
        if name == "print":
            self.shown(tuple(given))
            return None
        if named:
            return NotImplemented
        match name, given:
            case "range" | "srange", [_] | [_, _] | [_, _, _]:
                bounds = [self.integer(bound) for bound in given]
                if bounds[2:] == [0]:
                    raise self.error("a range has the step 0")
                return range(*bounds) if name == "range" else self._list(range(*bounds))
            case _, [first, last] if name == INCLUSIVE_RANGE:
                return self._list(range(self.integer(first), self.integer(last) + 1))
            case "len", [value]:
                return self.length(value)
            case "list" | "tuple", [] | [_]:
                values = self.values(given[0]) if given else []
                return self.new_list(values) if name == "list" else tuple(values)
            case "iter", [value]:
                return self._lazy(self.iterate(value))
            case "zip", _:
                return self._lazy(zip(*map(self.iterate, given), strict=False))
            case "enumerate", [values, *start] if len(start) < 2:
                return self._lazy(enumerate(self.iterate(values), *map(self.integer, start)))
            case "reversed", [List() | tuple() | str() | range() as values]:
                indices = range(self.length(values))[::-1]
                return self._lazy(self.item(values, i) for i in indices)
            case "map", [function, _, *_]:
                rows = zip(*map(self.iterate, given[1:]), strict=False)
                return self._lazy(self.call(function, row, {}) for row in rows)
            case "sum" | "prod", [values, *start] if len(start) < 2:
                return self._fold(name, values, start)
            case "all" | "any", [values]:
                truths = (self.truth(value, self.node) for value in self.iterate(values))
                return all(truths) if name == "all" else any(truths)
            case "bool", [value]:
                return self.truth(value, self.node)
            case "pow", [base, exponent]:
                return self.operate("pow", base, exponent)
            case "pow" | "power_mod", [base, exponent, modulus]:
                return self.modular_power(base, exponent, modulus)
            case "inverse_mod", [base, modulus]:
                return self.modular_power(base, -1, modulus)
            case "int" | "Integer" | "ZZ" | "abs" | "bin", [value]:
                return {"abs": abs, "bin": bin}.get(name, int)(self.integer(value))  # type: ignore[operator]
            case "min" | "max", [_, _, *_]:
                return (min if name == "min" else max)(map(self.integer, given))
            case "copy", [List() as values]:
                return self._list(values)
            case "isinstance", [value, kinds]:
                return self._is_instance(value, kinds if isinstance(kinds, tuple) else (kinds,))
            case "staticmethod" | "classmethod" | "property", [function]:
                return Decorated(name, function)
            case "cached_method" | "cached_function" | "cache", [function]:
                return Cached(function)
            case "dataclass", [Class(base=None) as own]:
                return self.with_fields(own)
            case "namedtuple", [str(title), fields]:
                words = fields.replace(",", " ").split() if isinstance(fields, str) else fields
                names = tuple(map(str, words if isinstance(words, list) else self.values(words)))
                return self.new(Class(name=title, fields=names, is_tuple=True))
        return NotImplemented

    def _list(self, values: Value) -> List:
        return self.new_list(self.values(values))

    def _field(self, order: Value) -> Field:
        if isinstance(order, int) and (order % 2 == 0 or order % 3 == 0):
            raise self.error("a field of characteristic 2 or 3 is not read")
        return Field()

    def _fold(self, name: str, values: Value, start: list[Value]) -> Value:
        """Return a sum or a product. The 0 or 1 that it starts from costs nothing."""
        operation, neutral = ("add", 0) if name == "sum" else ("mul", 1)
        total = start[0] if start else neutral
        for index, value in enumerate(itertools.islice(self.iterate(values), self.step_limit + 1)):
            self.step()
            if name == "prod" and (class_of(value) or not isinstance(value, NUMBERS)):
                raise self.error("a product is read only of numbers")
            is_first = not index and not start and not class_of(value)
            total = self.scalar(value) if is_first else self.operate(operation, total, value)
        return total

    def _is_instance(self, value: Value, kinds: Sequence[Value]) -> bool:
        classes = [kind for kind in kinds if isinstance(kind, Class)]
        if isinstance(value, Input) and not value.of and len(classes) == len(kinds) == 1:
            self.adopt(value, classes[0])
        own = class_of(value)
        if own and len(classes) == len(kinds):
            return any(kind in own.lineage() for kind in classes)
        names = {self.standard_name(kind) for kind in kinds}
        if {"int", "Integer"} <= names and self.integer(value) is not None:
            return True
        if isinstance(value, List | tuple) and names <= {"list", "tuple"}:
            return ("list" if isinstance(value, List) else "tuple") in names
        raise self.error("the type of this value is not known")

    def with_fields(self, own: Class) -> Class:
        """Make the annotated names of a class the arguments that it is made from."""
        if {"__init__", "__post_init__"} & own.slots.keys():
            raise self.error("a dataclass with an __init__ or a __post_init__ is not read")
        own.fields = own.slots.get("__annotations__", ())
        return own

    def shown(self, value: Value) -> None:
        """Refuse to print an object, since that would run its own code."""
        if class_of(value) or isinstance(value, Instance | Dict):
            raise self.error("the printing of an object is not read")
        if isinstance(value, List | tuple):
            for each in self.values(value):
                self.shown(each)
