"""C source files: their functions, and the syntax trees of those that are asked for."""

import bisect
import functools
import re
from typing import Any, NamedTuple

import lark

from isoproof.readers.listing import MAX_NESTING, STRAIGHT_LINE, Place

_INTEGER = r"(?:unsigned|signed|int|long|short|char|bool|_Bool|s?size_t|u?int\d+_t)\b"
_TYPE = re.compile(_INTEGER)
_COMMENT = re.compile(
    r"""//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)
_NOISE = re.compile(
    r"\b(?:const|static|volatile|register|restrict|inline|struct)\b"
    rf"|\b{_INTEGER}(?=\s+{_INTEGER})"
)
_CAST = re.compile(rf"\(\s*(?:\w+\s*\*+|{_INTEGER})\s*\)|\(\s*void\s*\)\s*\w+\s*(?=;)")
_HEADER = re.compile(r"\b([A-Za-z_]\w*)\s*\(([^(){};]*)\)\s*\{")
_PARAMETER = re.compile(r"\s*(\w+)[\s*]+(\w+)\s*(\[.*\])?\s*", re.DOTALL)
_CALL = re.compile(r"(?:^|[;{}])[ \t]*(?!assume|require|output)[A-Za-z_]\w*\s*\([^=;]*\)\s*;", re.M)


class Parameter(NamedTuple):
    """A parameter of a function."""

    name: str
    integer: bool
    copied: bool  # a struct that is passed by value


class Function(NamedTuple):
    """A definition: the text of its parameters, and the offsets of the inside of its braces."""

    parameters: str
    start: int
    stop: int


def looks_like_c(text: str) -> bool:
    """Return whether a text has a statement that is just a call."""
    return bool(_CALL.search(_blank(_DIRECTIVE, _blank(_COMMENT, text))))


def is_integer_type(name: str) -> bool:
    """Return whether a type is one of C's integers."""
    return bool(_TYPE.fullmatch(name))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Return the text with spaces for what matches, so that offsets stay right."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)


class Source:
    """A file, or the bare statements of one function."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self._lines = [0, *(match.end() for match in re.finditer("\n", text))]
        self._uncommented = _blank(_COMMENT, text.replace("\u00a0", " "))
        self._text = _blank(_CAST, _blank(_NOISE, _blank(_DIRECTIVE, self._uncommented)))
        self.whole = Function("", 0, len(text))
        self.end = self.place(len(text.rstrip()))
        self.functions = self._definitions()
        self._trees: dict[Function, Any] = {}

    def place(self, offset: int) -> Place:
        """Return the place of an offset."""
        line = bisect.bisect_right(self._lines, offset)
        return Place(self.name, line, offset - self._lines[line - 1] + 1)

    def _definitions(self) -> dict[str, list[Function]]:
        closing, opened = {}, []
        for brace in re.finditer("[{}]", self._text):
            if brace[0] == "{":
                opened.append(brace.end())
            elif opened:
                closing[opened.pop()] = brace.start()
        functions: dict[str, list[Function]] = {}
        for header in _HEADER.finditer(self._text):
            if header[1] not in ("if", "for", "while", "switch"):
                if header.end() not in closing:
                    raise self.place(header.end() - 1).error("this '{' is never closed")
                function = Function(header[2], header.end(), closing[header.end()])
                functions.setdefault(header[1], []).append(function)
        return functions

    def function(self, name: str) -> Function:
        """Return the one definition of a function."""
        if name not in self.functions:
            known = ", ".join(self.functions) or "none"
            raise Place(self.name).error(f"there is no function {name}; it defines {known}")
        first, *others = self.functions[name]
        if others:
            raise self.place(others[0].start).error(f"{name} is defined twice; remove one")
        return first

    def parameters(self, function: Function) -> list[Parameter]:
        """Return the parameters of a function.

        A type's name does not tell a struct from an array; but only a struct is used as `P.x` or
        as `&P`.
        """
        body, parameters = self._text[function.start : function.stop], []
        for text in function.parameters.split(","):
            if text.strip() in ("", "void"):
                continue
            match = _PARAMETER.fullmatch(text)
            if match is None:
                raise self.place(function.start).error(
                    f"cannot read the parameter {text.strip()!r}"
                )
            name, plain = match[2], "*" not in text and not match[3]
            as_struct = re.search(rf"&\s*{name}\b(?!\s*(->|\[))|(?<![\w.>]){name}\s*\.", body)
            integer = plain and is_integer_type(match[1])
            parameters.append(Parameter(name, integer, plain and not integer and bool(as_struct)))
        return parameters

    def tree(self, function: Function) -> Any:
        """Return the statements of a function. Positions in them count from `function.start`."""
        if function not in self._trees:
            self._trees[function] = self._parse(function)
        return self._trees[function]

    def _parse(self, function: Function) -> Any:
        _, start, stop = function
        for directive in _DIRECTIVE.finditer(self._uncommented, start, stop):
            if not re.match(r"\s*#\s*(include|pragma)\b", directive[0]):
                raise self.place(directive.start()).error(
                    "the preprocessor is not run; resolve this"
                )
        text = self._text[start:stop]
        if word := re.search(r"\b(while|do|switch|goto|break|continue)\b", text):
            message = f"{word[0]!r} is a branch or a loop; {STRAIGHT_LINE}"
            raise self.place(start + word.start()).error(message)
        try:
            tree = _parser().parse(text)
        except lark.UnexpectedCharacters as error:
            raise self.place(start + (error.pos_in_stream or 0)).error(
                f"cannot read {error.char!r}"
            ) from None
        except lark.UnexpectedToken as error:
            if error.token.type == "$END":
                raise self.place(start + len(text.rstrip())).error("the code stops short") from None
            place = self.place(start + offset_of(error.token))
            raise place.error(f"unexpected {error.token.value!r}") from None
        level = [tree]
        for _ in range(MAX_NESTING):
            level = [
                part for node in level for part in node.children if isinstance(part, lark.Tree)
            ]
        if level:
            raise self.place(start + offset_of(level[0])).error(
                f"nested more than {MAX_NESTING} deep"
            )
        return tree


def offset_of(node: Any) -> int:
    """Return where a node of a tree starts."""
    return getattr(node if isinstance(node, lark.Token) else node.meta, "start_pos", 0)


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark.open("c.lark", __file__, parser="lalr", propagate_positions=True)
