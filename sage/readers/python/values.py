"""The objects of a run. Integers, strings, tuples, ranges and None are Python's own."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from isoproof.readers.listing import Place
from isoproof.readers.python.source import Definition, Names

Value: TypeAlias = Any


@dataclass(frozen=True)
class Unknown:
    """A value that may be passed around, but is refused for this reason if it is used."""

    reason: str


@dataclass(frozen=True)
class Field:
    """The field of the inputs, as `x.parent()` or `GF(p)` gives it."""


@dataclass(eq=False)
class Mutable:
    """What can be changed in place. All is kept by key: a list by its indices."""

    slots: dict[Any, Value] = field(default_factory=dict)
    serial: int | None = None  # its number, if it was made when the file was loaded
    spoiled: str = ""  # why what it holds is not known


class List(Mutable):
    pass


class Dict(Mutable):
    pass


@dataclass(eq=False)
class Scope(Mutable):
    names: Names | None = None  # None for the module
    outer: "Scope | None" = None
    is_class: bool = False


@dataclass(eq=False)
class Class(Mutable):
    name: str = ""
    base: "Class | None" = None
    foreign: bool = False  # whether it inherits from a class that the file does not define
    fields: tuple[str, ...] | None = None  # of a dataclass or a named tuple
    is_tuple: bool = False

    def lineage(self) -> list["Class"]:
        """Return the class and its bases."""
        return [self, *(self.base.lineage() if self.base else ())]

    def owner_of(self, name: str) -> "Class | None":
        """Return the class in the lineage that defines an attribute."""
        return next((each for each in self.lineage() if name in each.slots), None)


@dataclass(eq=False)
class Instance(Mutable):
    of: Class = field(default_factory=Class)


@dataclass(eq=False)
class Input:
    """What the file is given: an argument, an imported or undefined name, or a part of one.

    Its use shows what it is: an element, a sequence, or an object with attributes.
    """

    name: str
    is_global: bool = False
    origin: str = ""  # such as math.prod, if it is imported or built in
    of: Class | None = None
    length: int | None = None
    is_element: bool = False
    parts: dict[str, "Input"] = field(default_factory=dict)  # as given, by suffix: .x or [0]
    written: dict[str, Value] = field(default_factory=dict)
    is_called: bool = False

    def is_used(self) -> bool:
        """Return whether it, or a part of it, has been computed with or called."""
        return self.is_element or self.is_called or any(p.is_used() for p in self.parts.values())


@dataclass(eq=False)
class Function:
    node: Definition
    scope: Scope
    defaults: dict[str, Value]
    name: str


@dataclass(frozen=True, eq=False)
class Decorated:
    """A function under staticmethod, classmethod or property."""

    kind: str
    function: Value


@dataclass(eq=False)
class Cached:
    """A function that remembers its results, and so is read for one call only."""

    function: Value
    called: bool = False


@dataclass(frozen=True, eq=False)
class Method:
    """A function with its first argument, or the name of a built-in method."""

    receiver: Value
    function: Value


@dataclass(frozen=True, eq=False)
class Lazy:
    """An iterator, which gives each of its values once, and computes it only then."""

    values: Iterator[Value]
    from_loading: bool


class Returned(Exception):
    def __init__(self, value: Value, node: ast.expr | None) -> None:
        self.value, self.node = value, node


class Raised(Exception):
    """The program raises an error of its own."""

    def __init__(self, place: Place) -> None:
        self.place = place


class Break(Exception):
    pass


class Continue(Exception):
    pass
