"""The statements of Magma."""

import itertools
from collections.abc import Iterator, Mapping
from typing import ClassVar

from isoproof.readers.listing import Place
from isoproof.readers.pasted.syntax import Definition, Function, Node, Parser, Variable

_UPDATES = ("+:=", "-:=", "*:=", "/:=", "^:=")
_ROUTINES = ("function", "procedure")


class Magma(Parser):
    language = "Magma"
    signs = "+:= -:= *:= /:= ^:= := .. !! ->"
    precedence: ClassVar[Mapping[str, int]] = {
        "or": 1,
        "and": 2,
        **dict.fromkeys(("eq", "ne", "lt", "le", "gt", "ge"), 4),
        **dict.fromkeys("+-", 5),
        **dict.fromkeys(("*", "/", "div", "mod"), 6),
        "^": 8,
        "!": 9,
    }
    prefixes: ClassVar[Mapping[str, int]] = {"not": 3, "-": 7, "+": 7}
    first_index = 1

    def find_definitions(self) -> Iterator[Definition]:
        texts, opened = ["", "", *(token.text for token in self.tokens)], []
        for index, text in enumerate(texts[2:]):
            if text in _ROUTINES and texts[index + 1] != "end":
                is_assigned = texts[index + 1] == ":="
                opened.append(
                    (texts[index], index - 2) if is_assigned else (texts[index + 3], index)
                )
            elif text in _ROUTINES and opened:
                name, first = opened.pop()
                if not opened:
                    yield Definition(name, "", first, index + 1)

    def find_globals(self) -> Iterator[str]:
        left: list[str] = []
        for token, following in itertools.pairwise(self.outside):
            if token.text in (";", "do", "then", "else"):
                left = []
            elif token.kind == "name":
                left.append(token.text)
            if following.text.endswith(":=") or token.text == "~":
                yield from left if token.text != "~" else [following.text]

    def function(self, definition: Definition) -> Function:
        self.at = definition.first
        if "procedure" in (self.ahead(0), self.ahead(2)):
            raise self.token.place.error("a procedure is not read; a function is")
        self.type_until("(")
        self.expect("(")
        parameters = tuple(map(Variable, self.listed(")", self.name)))
        return Function(parameters, (), self.statements("end"))

    def _until(self, *ends: str) -> Node:
        place = self.token.place
        return Node("together", None, self.statements(*ends), place)

    def _branch(self, place: Place) -> Node:
        test = self.expression()
        self.expect("then")
        parts = [test, self._until("elif", "else", "end")]
        if self.accept("elif"):
            parts.append(self._branch(place))
        elif self.accept("else"):
            parts.append(self._until("end"))
        return Node("if", None, tuple(parts), place)

    def _count(self, place: Place) -> Node:
        name, is_range = self.name(), self.accept("in")
        self.expect("[" if is_range else ":=")
        first = self.expression()
        self.expect(".." if is_range else "to")
        last = self.expression()
        if is_range:
            self.expect("]")
        self.expect("do")
        return Node("count", (name, True), (first, last, self._until("end")), place)

    def statement(self) -> Node:
        place = self.token.place
        if word := self.accept("if", "for"):
            node = self._branch(place) if word == "if" else self._count(place)
            self.expect("end")
            self.expect(word)
        elif self.accept("return"):
            node = Node("return", None, tuple(self.expressions()), place)
        elif self.accept("assert"):
            node = Node("assert", None, (self.expression(),), place)
        elif self.accept("local"):
            node = Node("together", None, (), self.expressions()[0].place)
        else:
            left = self.expressions()
            sign = self.accept(":=", *_UPDATES)
            if not sign:
                raise self.unexpected("; ':=' was expected")
            node = self.assignment(sign[:-2], left, [self.expression()])
        if self.token.kind != "end":
            self.expect(";")
        return node

    def primary(self) -> Node:
        place = self.token.place
        if opening := self.accept("[", "<"):
            items = self.listed("]" if opening == "[" else ">", self.expression)
            return Node("list", opening == "[", items, place)
        return self.common()
