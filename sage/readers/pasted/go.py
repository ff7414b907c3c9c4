"""The statements of Go."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from isoproof.readers.pasted.syntax import (
    Definition,
    Function,
    Node,
    Parser,
    Token,
    Variable,
    type_name,
)

_UPDATES = ("+=", "-=", "*=", "/=")


class Go(Parser):
    language = "Go"
    signs = ":= == != <= >= && || += -= *= /= %= ^= ++ -- << >> <- &^"
    strings = r"""`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'"""
    precedence: ClassVar[Mapping[str, int]] = {
        "||": 1,
        "&&": 2,
        **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 3),
        **dict.fromkeys("+-^", 5),
        **dict.fromkeys("*/%", 6),
    }
    prefixes: ClassVar[Mapping[str, int]] = dict.fromkeys("-!*&", 7)

    def line_ends_statement(self, last: Token) -> bool:
        return last.kind != "sign" or last.text in (")", "]", "}", "++", "--")

    def _top_level(self) -> Iterator[int]:
        index = 0
        while self.tokens[index].kind != "end":
            yield index
            index = self.after_group(index)

    def find_definitions(self) -> Iterator[Definition]:
        for first in self._top_level():
            if self.tokens[first].text != "func" or (first and self.tokens[first - 1].text != ";"):
                continue
            index, owner = first + 1, ""
            if self.tokens[index].text == "(":
                index = self.after_group(index)
                owner = self.tokens[index - 2].text
            name = self.tokens[index].text
            while self.tokens[index].text not in ("{", ";", "the end"):
                index = self.after_group(index)
            if self.tokens[index].text == "{":
                yield Definition(name, owner, first, self.after_group(index))

    def find_globals(self) -> Iterator[str]:
        for first in self._top_level():
            if self.tokens[first].text in ("var", "const") and self.definitions:
                stop = first + 1
                while self.tokens[stop].text not in (";", "=", "the end"):
                    stop = self.after_group(stop)
                for index in range(first + 1, stop):
                    if self.tokens[index - 1].text in ("var", "const", "(", ";", ","):
                        yield self.tokens[index].text

    def function(self, definition: Definition) -> Function:
        self.at = definition.first + 1
        receiver = self._variables() if definition.owner else ()
        self.name()
        parameters = (*receiver, *self._variables())
        results = self._variables() if self.token.text == "(" else ()
        self.type_until("{")
        named = tuple(result for result in results if result.name != "_")
        return Function(parameters, named if named == results else (), self.block().parts)

    def _variables(self) -> tuple[Variable, ...]:
        """Parse (a, b *T, c T). Where there are only types, each name is _."""

        def one() -> tuple[str, str]:
            is_named = self.token.kind == "name" and self.ahead(1) != "."
            return self.name() if is_named else "", self.type_until(",", ")")

        self.expect("(")
        pairs, found, written = self.listed(")", one), list[Variable](), ""
        if not any(name and rest for name, rest in pairs):
            return tuple(Variable("_", name + rest) for name, rest in pairs)
        for name, rest in reversed(pairs):
            found.insert(0, Variable(name, written := rest or written))
        return tuple(found)

    def statement(self) -> Node:
        place = self.token.place
        if self.token.text == "{":
            return self.block()
        if self.accept("if"):
            return self.branch(place)
        if self.accept("for"):
            return self.before_block(self._loop)
        if self.accept("var"):
            node = self._declarations()
        elif self.accept("return"):
            ends = self.token.text in (";", "}", "the end")
            node = Node("return", None, () if ends else tuple(self.expressions()), place)
        else:
            node = self._simple()
        if self.token.text not in ("}", "the end"):
            self.expect(";")
        return node

    def _loop(self) -> Node:
        start = self._simple()
        self.expect(";")
        test = self.expression()
        self.expect(";")
        return Node("loop", None, (start, test, self._simple(), self.block()), start.place)

    def _declarations(self) -> Node:
        place = self.token.place
        if self.accept("("):
            found = []
            while not self.accept(")"):
                found.append(self._declarations())
                self.accept(";")
            return Node("together", None, tuple(found), place)
        names = [Node("name", self.name(), (), place)]
        while self.accept(","):
            names.append(Node("name", self.name(), (), place))
        written = self.type_until("=", ";", ")", "}", "the end")
        if self.accept("="):
            return self.assignment("", names, self.expressions())._replace(
                kind="define", value=written
            )
        zero = Node("struct", written, (), place)
        each = (
            Node("let", written, (name,) if written[:1] == "*" else (name, zero), place)
            for name in names
        )
        return Node("together", None, tuple(each), place)

    def _simple(self) -> Node:
        left = self.expressions()
        if sign := self.accept("++", "--"):
            return self.assignment(sign[0], left, [Node("number", 1, (), left[0].place)])
        if self.accept(":="):
            return self.assignment("", left, self.expressions())._replace(kind="define")
        if sign := self.accept("=", *_UPDATES):
            return self.assignment(sign[:-1], left, self.expressions())
        if len(left) > 1:
            raise self.unexpected()
        return Node("discard", None, tuple(left), left[0].place)

    def primary(self) -> Node:
        place = self.token.place
        if self.token.text == "new" and self.ahead(1) == "(":
            self.at += 2
            zero = Node("struct", self.type_until(")"), (), place)
            self.expect(")")
            return Node("unary", "&", (zero,), place)
        is_qualified = self.ahead(1) == "." and self.ahead(3) == "{"
        is_named = self.token.kind == "name" and (self.ahead(1) == "{" or is_qualified)
        if self.token.text == "[" or (is_named and self.allows_literal):
            written = self.type_until("{")
            self.expect("{")
            fields = self.listed("}", self._field)
            keyed = {field.kind == "field" for field in fields}
            if False in keyed and (
                type_name(written) or True in keyed or any(f.kind == "number" for f in fields)
            ):
                raise place.error(
                    "a literal is read only with its members' names, and not by limbs"
                )
            node = Node("struct", written, fields, place)
            return Node("unary", "&", (node,), place) if written.startswith("[]") else node
        return self.common()

    def _field(self) -> Node:
        if self.ahead(1) != ":":
            return self.expression()
        place, name = self.token.place, self.name()
        self.expect(":")
        return Node("field", name, (self.expression(),), place)
