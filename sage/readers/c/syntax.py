"""The syntax tree that is run: functions, variables, statements and expressions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from isoproof.readers.c.datatypes import VOID, Type
from isoproof.readers.listing import Place


@dataclass(eq=False)
class Node:
    """A statement or an expression.

    | kind                                | parts                       | value                    |
    |-------------------------------------|-----------------------------|--------------------------|
    | number, variable, function          |                             | int, Variable, Function  |
    | member                              | the struct                  | Member                   |
    | index; deref, address, convert, cast| array and index; the operand|                          |
    | unary, binary, logical, step, update| the operands                | the sign                 |
    | assign, comma, choice               | the operands                |                          |
    | call                                | the function, the arguments |                          |
    | braces                              | the values                  | [(offset, Type)], zeros  |
    | literal, statements                 | braces; a block             |                          |
    | block, declare                      | statements; the initialiser | its Variables; Variable  |
    | if, switch                          | the condition, the bodies   |                          |
    | loop                                | the condition, step and body| whether it tests first   |
    | label, goto, case                   | the statement               | name; int, None: default |
    | discard, return, break, continue    | the expression, if any      |                          |
    | string, size, unsupported           |                             | None; int; what it is    |
    """

    kind: str
    place: Place
    type: Type = VOID
    parts: tuple["Node", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, in the order of the text."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.parts)

    @property
    def bare(self) -> "Node":
        """The expression without the conversions that the compiler put around it."""
        return self.parts[0].bare if self.kind == "convert" else self

    @cached_property
    def labels(self) -> frozenset["Node"]:
        """The labels and cases in a statement. None can be reached inside an expression."""
        if self.kind not in ("block", "if", "loop", "switch", "label", "case"):
            return frozenset()
        inside = frozenset[Node]().union(*(part.labels for part in self.parts))
        if self.kind == "switch":
            return frozenset(label for label in inside if label.kind == "label")
        return inside | {self} if self.kind in ("label", "case") else inside


@dataclass(eq=False)
class Variable:
    """A variable or a parameter. One that a fragment uses without declaring it is "undeclared"."""

    name: str
    type: Type
    place: Place
    storage: Literal["automatic", "static", "external", "undeclared"] = "automatic"
    # Of a variable that is not automatic: its initial value, or None if no file defines it.
    initial: Callable[[], Node] | None = None
    length: Node | None = None  # of an array whose length is computed
    at_file_scope: bool = False


@dataclass(eq=False)
class Function:
    """A function. `parameters` is None if nothing declares them, and `read` if it has no body."""

    name: str
    written: str  # its name before macros were expanded
    place: Place
    result: Type
    parameters: tuple[Variable, ...] | None
    read: Callable[[], Node] | None = None

    @cached_property
    def body(self) -> Node:
        """Its statements. This raises the compiler's first error in them."""
        assert self.read is not None
        return self.read()
