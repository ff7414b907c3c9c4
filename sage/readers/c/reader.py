"""Straight-line C, as libraries write it: calls on field elements, run in order.

Integers are computed as they come, so a loop or an `if` on known integers is no branch, and a call
of another function of the file is expanded. Different names are taken to be different storage.
"""

import operator
import re
from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from isoproof.readers.c.source import Function, Source, is_integer_type, offset_of
from isoproof.readers.listing import (
    MAX_STATEMENTS,
    STRAIGHT_LINE,
    Expression,
    Item,
    Listing,
    Place,
    Statement,
    named,
)
from isoproof.readers.operations import OPERATIONS, guess
from isoproof.readers.tokens import member_path

_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "&&": lambda x, y: bool(x and y),
    "||": lambda x, y: bool(x or y),
}


@dataclass(frozen=True)
class Dialect:
    """What the code does not say itself."""

    functions: Sequence[str] = ()  # to run in this order; by default the only one
    output_first: bool = True
    operations: Mapping[str, str] = field(default_factory=dict)
    integers: Mapping[str, int] = field(default_factory=dict)
    bound: Collection[str] = ()  # the names that have been given a meaning


class _Storage(NamedTuple):
    """Field elements under a name, or an element of that array; `pointer` if it is an address."""

    path: str
    offset: int | None = None
    pointer: bool = False

    @property
    def name(self) -> str:
        return self.path if self.offset is None else f"{self.path}[{self.offset}]"


class _ReturnError(Exception):
    """Leaves a function."""


def read_c(source: Source, dialect: Dialect) -> Listing:
    """Return the listing of some functions of a file, or of bare statements."""
    chosen = list(dialect.functions)
    if not chosen and len(source.functions) > 1:
        known = ", ".join(source.functions)
        raise Place(source.name).error(f"choose one of its functions with --function: {known}")
    machine = _Machine(source, dialect)
    try:
        for name in chosen or source.functions or [""]:
            machine.enter(name, source.function(name) if name else source.whole)
    except RecursionError:
        raise machine.here.error("calls and blocks are nested too deeply") from None
    return machine.listing()


class _Machine:
    """Runs C, computing its integers and writing down what it does to field elements.

    A function of a sequence stores under "function:name". What it reads before writing is the
    bound "function:name", else what an earlier function left in "name", else the bound "name".
    """

    def __init__(self, source: Source, dialect: Dialect) -> None:
        self.source, self.dialect = source, dialect
        self.statements: list[Statement] = []
        self.guessed: dict[str, str] = {}
        self.locals: set[str] = set()
        self.roots: set[str] = set()  # the variables met so far
        self.held: dict[str, None] = dict.fromkeys(dialect.bound)  # the names that have a value
        self.wholes: set[str] = set()  # those of which a part has been used
        self.used: set[str] = set()
        self.latest: dict[str, str] = {}  # where the last value of a name is stored
        self.scope: ChainMap[str, _Storage | int | None] = ChainMap()
        self.prefix, self.function, self.here = "", source.whole, source.end
        self.fuel = 4 * MAX_STATEMENTS  # blocks and counters take some too

    def enter(self, name: str, function: Function) -> None:
        self.prefix = f"{name}:" if name else ""
        scope: dict[str, _Storage | int | None] = {}
        for parameter in self.source.parameters(function):
            given = self.dialect.integers.get(parameter.name)
            scope[parameter.name] = given if parameter.integer else self._outer(parameter.name)
        self._run(function, scope)

    def listing(self) -> Listing:
        end, order = self.source.end, "first" if self.dialect.output_first else "last"
        shared = [(n, stored) for n, stored in self.latest.items() if n != stored]
        copies = [Statement("compute", (named(n, end),), (named(s, end),)) for n, s in shared]
        calls = "".join(f", {name} as {operation}" for name, operation in self.guessed.items())
        note = f"read as C with the output {order}{calls}"
        return Listing((*self.statements, *copies), end, frozenset(self.locals), (note,))

    def _run(self, function: Function, scope: dict[str, _Storage | int | None]) -> None:
        outer = self.function, self.scope
        self.function, self.scope = function, ChainMap(scope)
        try:
            self._do_all(self.source.tree(function).children)
        except _ReturnError:
            pass
        finally:
            self.function, self.scope = outer

    def _place(self, node: Any) -> Place:
        return self.source.place(self.function.start + offset_of(node))

    # Statements

    def _do_all(self, nodes: Sequence[Any]) -> None:
        for node in nodes:
            self.here, self.fuel = self._place(node), self.fuel - 1
            if self.fuel < 0 or len(self.statements) > MAX_STATEMENTS:
                raise self.here.error(f"more than {MAX_STATEMENTS:,} statements")
            self._do(node, *node.children)

    def _do(self, node: Any, *parts: Any) -> None:
        match node.data:
            case "block" | "body" | "loop":
                self.scope = self.scope.new_child()
                self._loop(*parts[1:]) if node.data == "loop" else self._do_all(parts)
                self.scope = self.scope.parents
            case "branch":
                chosen = parts[2] if self._integer(parts[1]) else parts[3]
                self._do_all([chosen] if chosen else [])
            case "returned":
                raise _ReturnError
            case "declaration":
                for declarator in parts[1:]:
                    self._declare(is_integer_type(parts[0]), *declarator.children)
            case "call":
                self._call(parts[0], parts[1:])
            case "assignment":
                self._assign(*parts)
            case _:
                sign, target = parts if isinstance(parts[0], str) else parts[::-1]
                self._set_integer(
                    target, self._arithmetic(target, sign[0], self._integer(target), 1)
                )

    def _loop(self, first: Any, condition: Any, step: Any, body: Any) -> None:
        self._do_all(first.children)
        while self._integer(condition):
            self._do_all([body, *step.children])

    def _declare(self, integer: bool, stars: Any, name: Any, dimensions: Any, value: Any) -> None:
        if integer and not stars and not dimensions.children:
            self.scope[name] = None if value is None else self._integer(value)
        elif stars:
            if value is None:
                raise self._place(name).error(f"give the pointer {name} its value here")
            self.scope[name] = self._storage(value)
        else:
            storage = self._local(name)
            if value is not None and value.data != "braces":  # braces leave it without a value
                self._copy(storage, self._storage(value), self._place(value))
            self.scope[name] = storage

    def _assign(self, target: Any, sign: Any, value: Any) -> None:
        variable = target.children[0] if target.data == "name" else ""
        counter = variable and variable not in self.scope and value.data == "number"
        if counter or (variable in self.scope and not isinstance(self.scope[variable], _Storage)):
            number = self._integer(value)
            if sign != "=":
                number = self._arithmetic(value, sign[:-1], self._integer(target), number)
            self._set_integer(target, number)
        elif sign != "=" or value.data == "address" or self._is_pointer(variable):
            raise self._place(sign).error("a field element can only be copied; a pointer must stay")
        else:
            self._copy(self._storage(target), self._storage(value), self._place(value))

    def _is_pointer(self, variable: str) -> bool:
        """Return whether assigning to a variable might redirect it, and not copy a value."""
        storage = self.scope.get(variable)
        own = isinstance(storage, _Storage) and storage.name in self.locals
        return isinstance(storage, _Storage) and not (own and _stem(storage.name) == variable)

    def _set_integer(self, target: Any, number: int) -> None:
        variable = target.children[0]
        next((s for s in self.scope.maps if variable in s), self.scope.maps[-1])[variable] = number

    def _call(self, name: Any, arguments: Sequence[Any]) -> None:
        operation = self.dialect.operations.get(name) or guess(name, len(arguments))
        if operation is not None:
            self.guessed[name] = operation
            self._operate(name, OPERATIONS[operation].split(), list(arguments))
            return
        if name not in self.source.functions:
            advice = f"say what it does with --op {name}=add, sub, mul, sqr, …"
            if re.search("select|swap|cmov", name):
                advice = f"it chooses by a value, and {STRAIGHT_LINE}"
            raise self._place(name).error(f"unknown function {name}; {advice}")
        function = self.source.function(name)
        parameters = self.source.parameters(function)
        if len(parameters) != len(arguments):
            raise self._place(name).error(f"{name} takes {len(parameters)} arguments")
        scope: dict[str, _Storage | int | None] = {}
        for (variable, integer, copied), argument in zip(parameters, arguments, strict=True):
            scope[variable] = self._integer(argument) if integer else self._storage(argument)
            if copied:
                scope[variable] = copy = self._local(variable)
                self._copy(copy, self._storage(argument), self._place(argument))
        self._run(function, scope)

    def _operate(self, name: Any, words: list[str], arguments: list[Any]) -> None:
        if not words:
            return
        place, slots = self._place(name), [word for word in words if word in "xyk"]
        end = 0 if self.dialect.output_first else -1
        if len(arguments) == len(slots) + 1:
            target = arguments.pop(end)
        elif len(arguments) == len(slots) and "x" in slots and (end == 0 or "y" not in slots):
            target = arguments[0]  # in place
        else:
            raise place.error(f"{name} should have {len(slots) + 1} arguments")
        given = dict(zip(slots, arguments, strict=True))
        if words == ["x"]:
            self._copy(self._storage(target), self._storage(given["x"]), self._place(given["x"]))
            return
        items: list[Item] = []
        for word in words:
            if word in "xy":
                items += self._read(self._storage(given[word]).name, self._place(given[word]))
            elif word == "k" or word.isdigit():
                number = self._integer(given[word]) if word == "k" else int(word)
                items.append(Item("number", number, place))
            else:
                items.append(Item(word, None, place))
        self._write([self._storage(target).name], [tuple(items)], place)

    # Field elements

    def _outer(self, variable: str) -> _Storage:
        self.roots.add(self.prefix + variable)
        return _Storage(self.prefix + variable)

    def _local(self, variable: str) -> _Storage:
        name = self.prefix + variable
        if name in self.roots:
            name = f"{name}#{len(self.roots)}"
        self.roots.add(name)
        self.locals.add(name)
        return _Storage(name)

    def _storage(self, node: Any) -> _Storage:
        first = node.children[0]
        match node.data:
            case "address" | "pointed":
                return self._storage(node.children[1])._replace(pointer=node.data == "address")
            case "member":
                return _Storage(member_path(f"{self._storage(first).name}.{node.children[1]}"))
            case "index":
                array, index = self._storage(first), node.children[1]
                if index.data == "name" and self._is_unknown(index.children[0]):
                    return _Storage(f"{array.name}[{index.children[0]}]")  # a loop's bare body
                if array.pointer and array.offset is not None:
                    return _Storage(array.path, array.offset + self._integer(index))
                return _Storage(array.name, self._integer(index))
            case "name":
                found = self.scope[first] if first in self.scope else self._outer(first)
                if isinstance(found, _Storage):
                    return found
        raise self._place(node).error("a field element is needed here")

    def _is_unknown(self, variable: str) -> bool:
        return variable not in self.scope and variable not in self.dialect.integers

    def _copy(self, target: _Storage, origin: _Storage, place: Place) -> None:
        """Copy one element, or every member of a struct that has a value."""
        whole = member_path(origin.name + ".")
        stems = (whole, whole.removeprefix(self.prefix))
        members = [n.removeprefix(s) for n in self.held for s in stems if n.startswith(s)]
        pairs = [(member_path(f"{target.name}.{m}"), whole + m) for m in dict.fromkeys(members)]
        pairs = pairs or [(target.name, origin.name)]
        stale = [n for n in self.used if n.startswith(member_path(target.name + "."))]
        if set(stale) - {name for name, _ in pairs}:
            raise place.error(f"not every member of {_stem(origin.name)} has a value")
        self._write([name for name, _ in pairs], [self._read(n, place) for _, n in pairs], place)

    def _read(self, name: str, place: Place) -> Expression:
        self._use(name, place)
        if name not in self.held and _root(name) not in self.locals:
            plain = name.removeprefix(self.prefix)
            name = self.latest.get(plain, plain)
        return named(name, place)

    def _write(self, names: Sequence[str], values: Sequence[Expression], place: Place) -> None:
        for name in names:
            self._use(name, place)
            self.held[name] = None
            if "#" not in name:
                self.latest[name.removeprefix(self.prefix)] = name
        left = tuple(named(name, place) for name in names)
        self.statements.append(Statement("compute", left, tuple(values)))

    def _use(self, name: str, place: Place) -> None:
        """Refuse code that treats something both as one element and as having parts."""
        wholes = {name[: part.start()] for part in re.finditer(r"[.[]", name)}
        wholes |= {f"{whole}[0]" for whole in wholes if name.startswith(whole + ".")}
        if name in self.wholes or wholes & self.used:
            raise place.error(f"{_stem(name)} overlaps another value; use elements or their parts")
        self.used.add(name)
        self.wholes |= wholes

    # Integers

    def _integer(self, node: Any) -> int:
        parts = node.children
        match node.data:
            case "number":
                digits = parts[0].rstrip("uUlL")
                octal = re.fullmatch("0[0-7]+", digits)
                return int(digits, 8 if octal else 10 if digits.isdigit() else 16)
            case "name":
                known = {"true": 1, "false": 0, **self.dialect.integers}.get(parts[0])
                number = self.scope.get(parts[0], known)
                if isinstance(number, int):
                    return number
                advice = f"if it is an integer, give it with --assume {parts[0]}=1"
                raise self._place(node).error(
                    f"this depends on {parts[0]}, but {STRAIGHT_LINE}; {advice}"
                )
            case "unary":
                number = self._integer(parts[1])
                return {"+": number, "-": -number, "!": int(not number)}[parts[0]]
            case "choice":
                return self._integer(parts[1] if self._integer(parts[0]) else parts[2])
            case "binary":
                left, right = self._integer(parts[0]), self._integer(parts[2])
                return self._arithmetic(node, parts[1], left, right)
        raise self._place(node).error(f"this is a branch on a value; {STRAIGHT_LINE}")

    def _arithmetic(self, node: Any, sign: str, left: int, right: int) -> int:
        """Compute where all of C's integer types agree, and refuse the rest."""
        safe = min(left, right) >= 0 or sign in ("+", "-", "*")
        if sign in ("/", "%", "<<", ">>"):
            safe = safe and (right > 0 if sign in "/%" else right < 31)
        if sign in ("<", "<=", ">", ">=", "==", "!="):  # a signed counter may run down to −1
            safe = min(left, right) >= -1
        if not safe or abs(number := int(_BINARY[sign](left, right))) >= 2**31:
            raise self._place(node).error("the value of this integer depends on its type")
        return number


def _root(name: str) -> str:
    return re.split(r"[.[]", name)[0]


def _stem(name: str) -> str:
    """Return a stored name as the code spells it."""
    return re.sub(r"^\w+:|#\d+", "", name)
