"""Declarations, assignments, branches and loops."""

import abc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from isoproof.readers.listing import Place
from isoproof.readers.pasted.expressions import PLACES, Expressions
from isoproof.readers.pasted.storage import Cell, Pointer, Record, Value, member, target_of
from isoproof.readers.pasted.syntax import Node, Variable, shown, walk


class Returned(Exception):
    def __init__(self, values: list[Value], nodes: Sequence[Node]) -> None:
        self.values, self.nodes = values, nodes


class Raised(Exception):
    def __init__(self, place: Place) -> None:
        self.place = place


class Statements(Expressions):
    """The part of a machine that runs statements."""

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append({})
        try:
            yield
        finally:
            self.scopes.pop()

    def run(self, body: Sequence[Node], is_last: bool = False) -> None:
        """Run statements. `is_last` says that the value of the last is that of the function."""
        for node in body:
            self.step(node.place)
            self._run(node, is_last and node is body[-1])

    def _run(self, node: Node, is_last: bool) -> None:
        match node.kind, node.parts:
            case "block", parts:
                with self.scope():
                    self.run(parts, is_last)
            case "together", parts:
                self.run(parts)
            case "let", (pattern, *value):
                self._let(pattern, node.value, value)
            case "define", (left, right):
                self._define(left.parts, right.parts, node.value)
            case "assign", (left, right):
                self._assign(node.value, left.parts, right.parts)
            case "if", (test, body, *otherwise):
                self.run([body] if self.holds(test) else otherwise, is_last)
            case "assert", (test,):
                if not self.holds(test):
                    raise Raised(node.place)
            case "count", (first, last, body):
                name, is_inclusive = node.value
                for index in range(self.integer(first), self.integer(last) + is_inclusive):
                    with self.scope():
                        self.scopes[-1][name] = Cell(index, name)
                        self.run([body])
            case "loop", (start, test, update, body):
                with self.scope():
                    self.run([start])
                    while self.holds(test):
                        self.run([body, update])
            case ("return", parts) | ("tail", parts) if is_last or node.kind == "return":
                is_call = len(parts) == 1 and parts[0].kind in ("call", "method")
                is_statement = node.kind == "tail" and is_call and self.works_in_place(parts[0])
                if is_statement:
                    self.call(parts[0], discarded=True)
                    return
                values = self.call(parts[0]) if is_call else [self.evaluate(part) for part in parts]
                for part in () if is_call else parts:
                    self.may_alias(part)
                raise Returned(values, parts)
            case _, (value,):
                if value.kind not in ("call", "method"):
                    raise node.place.error("the value of this expression is not used")
                self.call(value, discarded=True)

    @abc.abstractmethod
    def works_in_place(self, call: Node) -> bool:
        """Return whether a call is made for what it writes, and not for its result."""

    def _let(self, pattern: Node, written: str, value: Sequence[Node]) -> None:
        if pattern.kind == "name":
            variable = Variable(pattern.value, written)
            made = self.initial(variable, value[0]) if value else Cell(name=pattern.value)
            self._declare(made)
            return
        if not value:
            raise pattern.place.error("a pattern with no value is not read")
        whole, aliases = self.evaluate(value[0]), self.may_alias(value[0])
        for name, part in self._destructured(pattern, whole):
            if name.kind != "name":
                raise name.place.error("this pattern is not read")
            self.write(made := Cell(name=name.value), part, name.place)
            made.copied_at = name.place if aliases else None
            self._declare(made)

    def _declare(self, made: Cell) -> None:
        if made.name != "_":
            self.scopes[-1].pop(made.name, None)
            self.scopes[-1][made.name] = made

    def _destructured(self, pattern: Node, value: Value) -> list[tuple[Node, Value]]:
        if pattern.kind != "list":
            return [(pattern, value)]
        if not isinstance(value, Record) or value.length not in (None, len(pattern.parts)):
            raise pattern.place.error(f"this does not unpack into {len(pattern.parts)} values")
        whole, first = Cell(value), self.parser.first_index
        return [
            pair
            for index, part in enumerate(pattern.parts, first)
            for pair in self._destructured(part, member(whole, f"[{index}]", part.place).value)
        ]

    def _several(self, left: Sequence[Node], right: Sequence[Node]) -> list[Value]:
        if len(left) == len(right):
            return [self.evaluate(node) for node in right]
        values = []
        if len(right) == 1 and right[0].kind in ("call", "method"):
            function, *arguments = right[0].parts
            if function.value == "Explode" and len(arguments) == 1 and self.language == "Magma":
                whole = Cell(self.evaluate(arguments[0]))
                return [member(whole, f"[{i + 1}]", n.place).value for i, n in enumerate(left)]
            values = self.call(right[0])
        if len(values) < len(left) or (len(values) > len(left) and self.language != "Magma"):
            raise left[0].place.error(f"this does not give {len(left)} values")
        return values[: len(left)]

    def _define(self, left: Sequence[Node], right: Sequence[Node], written: str) -> None:
        """Run Go's :=, which assigns to those names that this scope has already."""
        if any(name.kind != "name" for name in left):
            raise left[0].place.error("only names can be declared")
        if len(left) == len(right):
            pairs = zip(left, right, strict=True)
            made = [self.initial(Variable(name.value, written), node) for name, node in pairs]
        else:
            made = [Cell(name=name.value) for name in left]
            for cell, value in zip(made, self._several(left, right), strict=True):
                self.write(cell, value, left[0].place)
                cell.copied_at = left[0].place
        for name, cell in zip(left, made, strict=True):
            if old := self.scopes[-1].get(name.value):
                self.write(old, cell.value, name.place)
                old.copied_at = cell.copied_at or old.copied_at
            else:
                self._declare(cell)

    def _assign(self, sign: str, left: Sequence[Node], right: Sequence[Node]) -> None:
        place = left[0].place
        if sign:
            operand = self.number(right[0])
            values = [self.arithmetic(sign, self.number(left[0]), operand, place)]
        else:
            values = self._several(left, right)
        pairs = [
            p for node, v in zip(left, values, strict=True) for p in self._destructured(node, v)
        ]
        targets = [self._target(node, bool(sign)) for node, _ in pairs]
        for target, (node, value) in zip(targets, pairs, strict=True):
            self.write(target, value, node.place, through=node.kind == "unary")
        if not sign and any([self.may_alias(node) for node in right]):  # noqa: C419
            for target in targets:
                target.copied_at = place

    def _target(self, node: Node, is_update: bool) -> Cell:
        if (node.kind, node.value) == ("name", "_"):
            return Cell()
        if self.language == "Magma":
            root = next(inner for inner in walk(node) if inner.kind != "index")
            if root.kind == "name" and not self.declared(root.value) and root is node:
                self.scopes[0][root.value] = Cell(name=root.value)
            record = self.cell(node.parts[0]).value if node.kind == "index" else None
            if isinstance(record, Record) and record.length == self.integer(node.parts[1]) - 1:
                record.length += 1
                record.members[f"[{record.length}]"] = Cell()
        if node.kind not in PLACES and (node.kind, node.value) != ("unary", "*"):
            raise node.place.error("this cannot be assigned to")
        if node.kind == "unary":
            source = self.cell(node.parts[0])
            if not isinstance(source.value, Pointer) and not source.is_given:
                raise node.place.error(f"where {shown(node)} points is not known")
        found = self.cell(node)
        return target_of(found, node.place) if is_update else found
