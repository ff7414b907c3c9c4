"""The statements of Rust."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from isoproof.readers.pasted.syntax import Definition, Function, Node, Parser, Variable, type_name

_UPDATES = ("+=", "-=", "*=", "/=")
_PLAIN_ATTRIBUTES = ("inline", "allow", "must_use", "doc", "rustfmt", "expect", "cold")


class Rust(Parser):
    language = "Rust"
    signs = "..= :: -> => == != <= >= && || += -= *= /= %= ^= << >> .."
    strings = r"""b?r(?P<hashes>\#*)".*?"(?P=hashes)|"(?:\\.|[^"\\])*"|'(?:\\[^']+|\\'|[^'\\])'"""
    precedence: ClassVar[Mapping[str, int]] = {
        "||": 1,
        "&&": 2,
        **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 3),
        "^": 4,
        **dict.fromkeys("+-", 5),
        **dict.fromkeys("*/%", 6),
    }
    prefixes: ClassVar[Mapping[str, int]] = dict.fromkeys("-!*&", 7)

    def _owner_at(self, index: int) -> str:
        return next((name for name, span in reversed(self._blocks) if index in span), "")

    def _body_from(self, index: int) -> int | None:
        """Return the index of the { that starts the body of an item, if it has one."""
        while self.tokens[index].text not in ("{", ";", "the end"):
            index = self.after_group(index)
        return index if self.tokens[index].text == "{" else None

    def find_definitions(self) -> Iterator[Definition]:
        self._blocks: list[tuple[str, range]] = []
        texts = [token.text for token in self.tokens]
        for index, text in enumerate(texts):
            if text not in ("impl", "fn") or (body := self._body_from(index)) is None:
                continue
            span = range(body, self.after_group(body))
            if text == "fn" and self.tokens[index + 1].kind == "name":
                first = index
                while first and texts[first - 1] in ("pub", "const"):
                    first -= 1
                yield Definition(texts[index + 1], self._owner_at(index), first, span.stop)
                self._blocks.append(("", span))
            elif text == "impl" and (not index or texts[index - 1] in ("{", "}", ";", "]")):
                self._blocks.append((self._implemented(index + 1, body), span))

    def _implemented(self, first: int, stop: int) -> str:
        """Return the Point of `impl<F> Add<&Point<F>> for &Point<F> where …`."""
        depth, name = 0, ""
        for token in self.tokens[first:stop]:
            if token.text == "where":
                break
            depth += {"<": 1, ">": -1, ">>": -2}.get(token.text, 0)
            name = token.text if token.kind == "name" and not depth else name
        return name

    def find_globals(self) -> Iterator[str]:
        for index, token in enumerate(self.tokens[:-2]):
            if token.text in ("const", "static", "as"):
                name = self.tokens[index + 1 + (self.tokens[index + 1].text == "mut")].text
                name = f"{self._owner_at(index)}::{name}".removeprefix("::")
                if token.text == "const" and self.tokens[index + 2].text == ":":
                    self.constants.setdefault(name, []).append(index + 1)
                yield name

    def function(self, definition: Definition) -> Function:
        self.at = definition.first
        self._refuse_attributes(self.at)
        while self.take().text != "fn":
            pass
        self.name()
        self.type_until("(")
        self.expect("(")
        parameters = self.listed(")", lambda: self._parameter(definition.owner))
        self.at = self._body_from(self.at) or self.at
        return Function(parameters, (), self.block().parts)

    def _refuse_attributes(self, index: int) -> None:
        """Refuse a function under an attribute that may remove or rewrite it."""
        while index and self.tokens[index - 1].text == "]":
            marks = (i for i in range(index - 1, -1, -1) if self.tokens[i].text == "#")
            index = next(marks, 0)
            if (word := self.tokens[index + 2]).text not in _PLAIN_ATTRIBUTES:
                raise word.place.error(f"the attribute {word.text} is not read")

    def _parameter(self, owner: str) -> Variable:
        written = self.type_until(":", ",", ")")
        if type_name(written) == "self" and self.token.text != ":":
            return Variable("self", "&" * written.startswith("&") + owner)
        if not type_name(written) or written.startswith("&"):
            raise self.unexpected("; a parameter must be one name")
        self.expect(":")
        return Variable(type_name(written), self.type_until(",", ")").replace("Self", owner))

    def statement(self) -> Node:
        place = self.token.place
        if self.token.text == "#" and self.ahead(2) in _PLAIN_ATTRIBUTES:
            self.at = self.after_group(self.at + 1)
            return Node("block", None, (), place)
        if self.token.text == "impl":  # its functions are found when they are called
            self.at = self.after_group(self._body_from(self.at) or self.at)
            return Node("block", None, (), place)
        if self.token.text == "{":
            return self.block()
        if self.accept("if"):
            return self.branch(place)
        if self.accept("for"):
            name = self.name()
            self.expect("in")
            first = self.expression()
            if not (is_inclusive := bool(self.accept("..="))):
                self.expect("..")
            last = self.before_block(self.expression)
            return Node("count", (name, is_inclusive), (first, last, self.block()), place)
        if self.accept("let"):
            pattern = self._pattern()
            written = self.type_until("=", ";") if self.accept(":") else ""
            values = (self.expression(),) if self.accept("=") else ()
            node = Node("let", written, (pattern, *values), place)
        elif self.accept("return"):
            values = () if self.token.text in (";", "}") else (self.expression(),)
            node = Node("return", None, values, place)
        else:
            value = self.expression()
            if sign := self.accept("=", *_UPDATES):
                node = self.assignment(sign[:-1], [value], [self.expression()])
            elif self.token.text in ("}", "the end"):
                return Node("tail", None, (value,), place)
            else:
                node = Node("discard", None, (value,), place)
        if self.token.text not in ("}", "the end"):
            self.expect(";")
        return node

    def _pattern(self) -> Node:
        place = self.token.place
        if opening := self.accept("(", "["):
            parts = self.listed(")" if opening == "(" else "]", self._pattern)
            is_group = opening == "(" and len(parts) == 1 and self.tokens[self.at - 2].text != ","
            return parts[0] if is_group else Node("list", None, parts, place)
        self.accept("mut")
        return Node("name", self.name(), (), place)

    def primary(self) -> Node:
        place = self.token.place
        if self.accept("["):
            if self.ahead(self._first_item_length()) == ";":
                value = self.expression()
                self.expect(";")
                return Node("repeat", None, (value, *self.listed("]", self.expression)), place)
            return Node("list", None, self.listed("]", self.expression), place)
        node = self.common()
        while node.kind == "name" and self.accept("::"):
            node = node._replace(value=f"{node.value}::{self.name()}")
        if node.kind == "name" and self.token.text == "!":
            raise place.error(f"the macro {node.value}! is not read")
        if node.kind == "name" and self.allows_literal and self.accept("{"):
            return Node("struct", node.value, self.listed("}", self._field), place)
        return node

    def _first_item_length(self) -> int:
        index = self.at
        while self.tokens[index].text not in (";", ",", "]", "the end"):
            index = self.after_group(index)
        return index - self.at

    def _field(self) -> Node:
        name = Node("name", self.token.text, (), self.token.place)
        self.name()
        return Node(
            "field", name.value, (self.expression() if self.accept(":") else name,), name.place
        )
