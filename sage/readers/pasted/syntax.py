"""Tokens, the tree that is run, and the expressions that Rust, Go and Magma have in common."""

import abc
import functools
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

from isoproof.readers.listing import MAX_BITS, Place
from isoproof.support.errors import InputError

T = TypeVar("T")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    kind: str  # "name", "number", "string", "sign" or "end"
    text: str
    place: Place


class Node(NamedTuple):
    """An expression or a statement."""

    kind: str
    value: Any
    parts: tuple["Node", ...]
    place: Place


class Variable(NamedTuple):
    """A parameter or a named result."""

    name: str
    type: str = ""  # as it is written, without spaces

    @property
    def is_pointer(self) -> bool:
        return self.type.startswith(("&", "*", "[]", "map["))


class Definition(NamedTuple):
    """Where a function is. It is parsed only if it is called."""

    name: str
    owner: str  # the type that it is a method of
    first: int  # the index of its first token
    stop: int


class Function(NamedTuple):
    parameters: tuple[Variable, ...]  # with the receiver first
    results: tuple[Variable, ...]  # Go's named results
    body: tuple[Node, ...]


def type_name(written: str) -> str:
    """Return Point for &mut Point, *curve.Point or Point<Fq>."""
    match = re.fullmatch(r"[&*]*(?:'\w+ )?(?:mut )?(?:\w+(?:\.|::))*(\w+)(?:<.*>)?", written)
    return match[1] if match else ""


class Parser(abc.ABC):
    """A cursor in the tokens of a file."""

    language: ClassVar[str]
    signs: ClassVar[str]  # those of several characters
    strings: ClassVar[str] = r'"(?:\\.|[^"\\])*"'
    precedence: ClassVar[Mapping[str, int]]
    prefixes: ClassVar[Mapping[str, int]]  # with the precedence of their operand
    first_index = 0

    def __init__(self, text: str, name: str) -> None:
        start = Place(name, 1, 1)
        self.end = start.after(text.rstrip())
        self.tokens = [*self.scan(text, start), Token("end", "the end", self.end)]
        self.at = 0
        self.allows_literal = True  # of a struct; it is not allowed before the { of a block
        self.definitions = list(self.find_definitions())
        inside = {i for each in self.definitions for i in range(each.first, each.stop)}
        self.outside = [token for i, token in enumerate(self.tokens) if i not in inside]
        self.constants: dict[str, list[int]] = {}  # Rust's, each with the index of its name
        pairs = itertools.pairwise(token.text for token in self.tokens)
        self.types = {name for name, word in pairs if word == "struct" and self.language == "Go"}
        self.globals = set(self.find_globals())
        self.parsed = functools.cache(self.function)

    @abc.abstractmethod
    def find_definitions(self) -> Iterator[Definition]:
        """Yield the functions of the file."""

    @abc.abstractmethod
    def find_globals(self) -> Iterator[str]:
        """Yield the names to which the file gives a value outside its functions."""

    @abc.abstractmethod
    def function(self, definition: Definition) -> Function:
        """Parse a function."""

    def constant(self, index: int) -> Function:
        """Parse `NAME: TYPE = VALUE` as a function with no parameters."""
        self.at = index
        self.type_until("=")
        self.expect("=")
        value = self.expression()
        self.expect(";")
        return Function((), (), (Node("return", None, (value,), value.place),))

    @abc.abstractmethod
    def statement(self) -> Node:
        """Parse a statement."""

    @abc.abstractmethod
    def primary(self) -> Node:
        """Parse what is the language's own, or else return `self.common()`."""

    # Tokens

    def scan(self, text: str, place: Place) -> Iterator[Token]:
        pattern = re.compile(
            rf"(?P<space>\s+|//[^\n]*)|(?P<comment>/\*)|(?P<string>{self.strings})"
            r"|(?P<name>[^\W\d]\w*)|(?P<number>\d\w*(?:\.\d\w*)?)"
            rf"|(?P<sign>{'|'.join(map(re.escape, self.signs.split()))}|.)",
            re.DOTALL,
        )
        offset, previous = 0, Token("sign", ";", place)
        while match := pattern.match(text, offset):
            kind = match.lastgroup or ""
            stop = self._comment_end(text, offset, place) if kind == "comment" else match.end()
            if kind not in ("space", "comment"):
                yield (previous := Token(kind, match[0], place))
            elif "\n" in text[offset:stop] and self.line_ends_statement(previous):
                yield (previous := Token("sign", ";", place))
            offset, place = stop, place.after(text[offset:stop])

    def line_ends_statement(self, last: Token) -> bool:
        return False

    def _comment_end(self, text: str, offset: int, place: Place) -> int:
        depth = 1
        for mark in re.compile(r"/\*|\*/" if self.language == "Rust" else r"\*/").finditer(
            text, offset + 2
        ):
            depth += 1 if mark[0] == "/*" else -1
            if not depth:
                return mark.end()
        raise place.error("this comment is never closed")

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    def ahead(self, distance: int) -> str:
        return self.tokens[min(self.at + distance, len(self.tokens) - 1)].text

    def take(self) -> Token:
        if self.token.kind == "end":
            raise self.unexpected()
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, *texts: str) -> str:
        return self.take().text if self.token.text in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"; {text!r} was expected")

    def name(self) -> str:
        if self.token.kind != "name":
            raise self.unexpected("; a name was expected")
        return self.take().text

    def unexpected(self, advice: str = "") -> InputError:
        if self.token.kind == "end":
            return self.token.place.error(f"the {self.language} stops short{advice}")
        return self.token.place.error(f"{self.token.text!r} is not read here{advice}")

    def after_group(self, index: int) -> int:
        """Return the index that follows the bracket which closes the one at `index`."""
        depth = 0
        for later in range(index, len(self.tokens)):
            text = self.tokens[later].text
            depth += (text in _CLOSING) - (text in _CLOSING.values())
            if not depth:
                return later + 1
        raise self.tokens[index].place.error("this bracket is never closed")

    def listed(self, closing: str, each: Callable[[], T]) -> tuple[T, ...]:
        """Parse items between commas, and the bracket that ends them."""
        allowed, self.allows_literal, items = self.allows_literal, True, []
        while not self.accept(closing):
            items.append(each())
            if self.token.text != closing:
                self.expect(",")
        self.allows_literal = allowed
        return tuple(items)

    def type_until(self, *ends: str) -> str:
        """Return the text of a type."""
        words, depth = list[str](), 0
        while depth or self.token.text not in ends:
            text = self.take().text
            depth += (text in ("(", "[", "<")) - (text in (")", "]", ">")) - 2 * (text == ">>")
            words.append(f"{text} " if text == "mut" or words[-1:] == ["'"] else text)
        return "".join(words)

    # Statements

    def statements(self, *ends: str) -> tuple[Node, ...]:
        """Parse statements, up to one of some words. Functions' definitions are passed over."""
        found, starts = [], {each.first: each.stop for each in self.definitions}
        while self.token.text not in ends:
            if self.at in starts:
                self.at = starts[self.at]
            elif not self.accept(";"):
                found.append(self.statement())
        return tuple(found)

    def block(self) -> Node:
        place = self.token.place
        self.expect("{")
        allowed, self.allows_literal = self.allows_literal, True
        body = self.statements("}")
        self.expect("}")
        self.allows_literal = allowed
        return Node("block", None, body, place)

    def branch(self, place: Place) -> Node:
        """Parse what follows the `if` of Rust or Go."""
        parts = [self.before_block(self.expression), self.block()]
        if self.accept("else"):
            parts.append(self.branch(place) if self.accept("if") else self.block())
        return Node("if", None, tuple(parts), place)

    def before_block(self, parse: Callable[[], T]) -> T:
        allowed, self.allows_literal = self.allows_literal, False
        parsed = parse()
        self.allows_literal = allowed
        return parsed

    def assignment(self, sign: str, left: Sequence[Node], right: Sequence[Node]) -> Node:
        """Return `left = right`, or with a sign such as +, `left += right`."""
        place = left[0].place
        left = [node.parts[0] if node.kind == "group" else node for node in left]
        if any(map(has_call, left)):
            raise place.error("a call on the left of an assignment is not read")
        if sign and (len(left), len(right)) != (1, 1):
            raise place.error("this updates several values at once")
        sides = (Node("values", None, tuple(side), place) for side in (left, right))
        return Node("assign", sign, tuple(sides), place)

    # Expressions

    def expressions(self) -> list[Node]:
        found = [self.expression()]
        while self.accept(","):
            found.append(self.expression())
        return found

    def expression(self, least: int = 1) -> Node:
        token = self.token
        if token.text in self.prefixes:
            sign = self.take().text + (self.accept("mut") if token.text == "&" else "")
            left = Node("unary", sign, (self.expression(self.prefixes[token.text]),), token.place)
        else:
            left = self._with_suffixes(self.primary())
        while (level := self.precedence.get(self.token.text, 0)) >= least:
            sign_token = self.take()
            if sign_token.text == "^" and self.language != "Magma":
                raise sign_token.place.error(f"`^` is XOR in {self.language}, and no power")
            if sign_token.text == "^" == left.value and left.kind == "binary":
                raise sign_token.place.error("put brackets in a power of a power")
            left = Node(
                "binary", sign_token.text, (left, self.expression(level + 1)), sign_token.place
            )
        return left

    def _with_suffixes(self, node: Node) -> Node:
        while True:
            place = self.token.place
            if self.accept("("):
                node = Node("call", None, (node, *self.listed(")", self.expression)), node.place)
            elif self.accept("["):
                for index in self.listed("]", self.expression):
                    node = Node("index", None, (node, index), node.place)
            elif self.language != "Magma" and self.accept("."):
                if self.token.kind == "number":
                    node = Node("index", None, (node, self.common()), node.place)
                    continue
                if (name := self.name()) in self.types:
                    raise place.error(f"{name} may be embedded, so its members may have two names")
                if self.accept("("):
                    node = Node("method", name, (node, *self.listed(")", self.expression)), place)
                else:
                    node = Node("member", name, (node,), node.place)
            else:
                return node

    def common(self) -> Node:
        token = self.token
        if token.kind == "number":
            return Node("number", self._number(self.take()), (), token.place)
        if token.kind == "name" and token.text not in _KEYWORDS:
            return Node("name", self.take().text, (), token.place)
        if self.accept("("):
            items = self.listed(")", self.expression)
            is_tuple = len(items) != 1 or self.tokens[self.at - 2].text == ","
            if is_tuple and self.language != "Rust":
                raise token.place.error(f"{self.language} has no tuple in round brackets")
            return Node("list" if is_tuple else "group", None, items, token.place)
        raise self.unexpected()

    def _number(self, token: Token) -> int:
        digits = re.sub(r"_|[ui](?:8|16|32|64|128|size)$", "", token.text)
        if len(digits) > MAX_BITS // 4:
            raise token.place.error(f"a number has more than {MAX_BITS // 4:,} digits")
        try:
            is_octal = self.language == "Go" and digits[0] == "0"
            return int(digits, 0 if not digits.isdigit() else 8 if is_octal else 10)
        except ValueError:
            raise token.place.error(f"{token.text} is no integer") from None


# Words of the three languages that start something which is not read, and so are never names.
_KEYWORDS = {
    *("if", "else", "for", "while", "loop", "match", "switch", "case", "repeat", "break", "goto"),
    *("continue", "unsafe", "defer", "go", "func", "fn", "function", "procedure", "return", "let"),
    *("var", "const", "static", "use", "import", "load", "type", "struct", "impl", "end", "range"),
}


def shown(node: Node) -> str:
    """Return a short text for an expression."""
    if node.kind in ("name", "number"):
        return str(node.value)
    if node.kind == "member":
        return f"{shown(node.parts[0])}.{node.value}"
    if node.kind == "index":
        return f"{shown(node.parts[0])}[{shown(node.parts[1])}]"
    if node.kind == "group" or (node.kind == "unary" and node.value[0] in "&*"):
        return shown(node.parts[0])
    return "the value"


def has_call(node: Node) -> bool:
    """Return whether an expression calls something, and so must be evaluated just once."""
    return any(inner.kind in ("call", "method") for inner in walk(node))


def walk(node: Node) -> Iterator[Node]:
    """Yield a node, and all those inside it."""
    yield node
    for part in node.parts:
        yield from walk(part)
