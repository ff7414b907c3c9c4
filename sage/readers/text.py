"""Formulas in text: the Explicit-Formulas Database, three-operand code, or pasted from a paper."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

import lark

from isoproof.readers.listing import (
    MAX_STATEMENTS,
    Expression,
    Item,
    Keyword,
    Listing,
    Place,
    Statement,
    lone_name,
    named,
)
from isoproof.readers.tokens import Token, scan

_OPERATORS = {"ASSIGN", "UPDATE", "UNEQUAL", "PLUS", "MINUS", "TIMES", "DIVIDE", "POWER"}


class _Phrase(NamedTuple):
    """The tokens of one statement."""

    step: int | None  # the number that it is printed with
    keyword: Keyword
    tokens: list[Token]


def read_text(text: str, source: str) -> Listing:
    """Return the listing of a text."""
    start = Place(source, 1, 1)
    phrases = []
    for phrase in _phrases(list(scan(text, start)), "compute"):
        phrases.append(phrase)
        if len(phrases) > MAX_STATEMENTS:
            raise phrase.tokens[0].place.error(f"more than {MAX_STATEMENTS:,} statements")
    statements = tuple(_parse(phrase, text) for phrase in _in_order(phrases))
    return Listing(statements, start.after(text.rstrip()))


def read_equations(text: str, source: str, verbatim: bool = False) -> list[Statement]:
    """Return the equations of an option, such as "P->x = X1, P->z = Z1", as assumptions."""
    place = Place(f"{source} {text!r}")
    phrases = list(_phrases(list(scan(text, place, verbatim)), "assume"))
    if not phrases or any(phrase.keyword != "assume" for phrase in phrases):
        raise place.error("write NAME=VALUE")
    return [_parse(phrase, text) for phrase in phrases]


def _phrases(tokens: list[Token], default: Keyword) -> Iterator[_Phrase]:
    """Split tokens into statements. A keyword lasts over commas, a step's number to the next."""
    step, keyword, depth, current = None, default, 0, list[Token]()
    tokens = list(_joined(tokens))
    skipped = 0
    for index, token in enumerate(tokens):
        if index < skipped:
            continue
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        label = 0 if depth else _label(tokens[index : index + 4], current)
        returned = bool(current) and current[0].kind == "RETURN" and token.kind == "COMMA"
        ends = token.kind in ("BREAK", "STOP", "COMMA", "KEYWORD") and not depth and not returned
        if not label and not ends:
            current.append(token)
            continue
        if token.kind == "KEYWORD" and current:
            raise token.place.error(f"{token.value!r} must start a statement")
        yield from _phrase(step, keyword, current)
        current = []
        if label:
            step, skipped = int(token.value), index + label
        if token.kind != "COMMA":
            keyword = cast(Keyword, token.value) if token.kind == "KEYWORD" else default
    yield from _phrase(step, keyword, current)


def _joined(tokens: Sequence[Token]) -> Iterator[Token]:
    """Drop the line breaks and alignment marks that stand beside an operator."""
    previous, pending = "", None
    for token in tokens:
        if token.kind == "BREAK":
            pending = token
            continue
        if (
            pending
            and not {previous, token.kind} & _OPERATORS
            and previous not in ("KEYWORD", "RETURN")
        ):
            yield pending
        yield token
        previous, pending = token.kind, None


def _label(ahead: Sequence[Token], before: Sequence[Token]) -> int:
    """Return how many tokens number a step here: "7:", "7." or the 7 of "7 t0 ← …"."""
    kinds = [token.kind for token in ahead]
    if kinds[0] != "NUMBER" or not ahead[0].value.isdigit():
        return 0
    if before and before[-1].kind in _OPERATORS:
        return 0
    if kinds[1:2] == ["COLON"] or (kinds[1:2] == ["STOP"] and ahead[1].value == "."):
        return 2
    arrow = kinds[1:3] == ["NAME", "ASSIGN"] and "=" not in ahead[2].value
    return int(arrow or kinds[1:2] == ["RETURN"])


def _phrase(step: int | None, keyword: Keyword, tokens: list[Token]) -> Iterator[_Phrase]:
    if tokens and tokens[0].kind == "RETURN":
        for token in tokens[1:]:
            if token.kind not in ("NAME", "OPEN", "CLOSE", "COMMA", "COLON"):
                raise token.place.error("`return` may only list names; assign the value to one")
        if listed := [token for token in tokens if token.kind == "NAME"]:
            yield _Phrase(step, "return", listed)
    elif tokens:
        yield _Phrase(step, keyword, tokens)


def _in_order(phrases: list[_Phrase]) -> list[_Phrase]:
    """Order the steps of an algorithm that is printed in columns, if their numbers allow it."""
    steps = [phrase.step for phrase in phrases if phrase.keyword == "compute"]
    runs = [step for i, step in enumerate(steps) if not i or step != steps[i - 1]]
    if None in runs or len(set(runs)) < len(runs):
        return phrases
    return sorted(phrases, key=lambda phrase: (phrase.keyword == "return", phrase.step or 0))


def _parse(phrase: _Phrase, text: str) -> Statement:
    keyword, tokens = phrase.keyword, phrase.tokens
    first, last = tokens[0], tokens[-1]
    if keyword == "return":
        returned = tuple(named(token.value, token.place) for token in tokens)
        return Statement(keyword, (), returned, text[first.start : last.stop])
    if keyword == "parameter":
        tokens = [first._replace(kind="KEYWORD"), *tokens]
    parser = _parser().parse_interactive()
    for token in [*tokens, last._replace(kind="$END")]:
        terminal = lark.Token(token.kind, token.value)
        terminal.value = token
        try:
            parsed = parser.feed_token(terminal)
        except lark.UnexpectedToken:
            if token.kind == "$END":
                raise last.place.error(f"the statement stops short after {last.value!r}") from None
            raise token.place.error(f"unexpected {token.value!r}") from None
    relation, left, right = parsed
    if (relation == "!=") != (keyword == "require") or (relation == "+=" and keyword != "compute"):
        form = "require VALUE != 0" if keyword == "require" or relation == "!=" else "NAME = VALUE"
        raise first.place.error(f"write this as `{form}`")
    if keyword != "parameter" and len(left) != len(right):
        raise first.place.error(f"{len(left)} values on the left, but {len(right)} on the right")
    if keyword == "assume" and len(left) > 1:
        raise first.place.error("an assumption is one equation")
    if keyword in ("compute", "output") and None in map(lone_name, left):
        raise first.place.error("only a name can be assigned to")
    shown = " ".join(text[first.start : last.stop].split())
    return Statement(keyword, tuple(left), tuple(right), shown)


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark.open("text.lark", __file__, parser="lalr", transformer=_Postfix())


def _item(op: str, token: lark.Token, value: Any = None) -> Expression:
    return (Item(op, value, cast(Token, token.value).place),)


def _expressions(parts: Sequence[Any]) -> list[Expression]:
    return [part for part in parts if not isinstance(part, lark.Token)]


@lark.v_args(inline=True)
class _Postfix(lark.Transformer[Any, Any]):
    """Builds expressions as the rules of text.lark are reduced. A token's value is our `Token`."""

    def assignment(self, left: Any, _: Any, right: Any) -> Any:
        return "=", left, right

    def update(self, left: Expression, sign: lark.Token, right: Expression) -> Any:
        return "+=", [left], [left + right + _item(sign.value.value[0], sign)]

    def relation(self, left: Expression, _: Any, right: Expression) -> Any:
        return "!=", [left], [right]

    def declaration(self, _: Any, *tokens: lark.Token) -> Any:
        return "", [self.name(token) for token in tokens], []

    def sides(self, *parts: Any) -> list[Expression]:
        return _expressions(parts)

    def sum(self, first: Expression, *rest: Any) -> Expression:
        items = list(first)
        for sign, term in zip(rest[::2], rest[1::2], strict=True):
            items += term + _item("+" if sign.type == "PLUS" else "-", sign)
        return tuple(items)

    def product(self, first: Expression, *rest: Any) -> Expression:
        items, sign, divided = list(first), None, False
        for part in rest:
            if isinstance(part, lark.Token):
                sign, divided = part, part.type == "DIVIDE"
                continue
            if sign is None and divided:
                raise part[0].place.error("x/y z is ambiguous; write x/(y z) or x/y*z")
            place = part[0].place if sign is None else sign.value.place
            items += (*part, Item("/" if divided else "*", None, place))
            sign = None
        return tuple(items)

    def signed(self, *parts: Any) -> Expression:
        *signs, operand = parts
        negative = [sign for sign in signs if sign.type == "MINUS"]
        return cast(Expression, operand + (_item("neg", negative[0]) if len(negative) % 2 else ()))

    def power(self, base: Expression, exponent: Expression = ()) -> Expression:
        return base + exponent

    def exponent(self, caret: lark.Token, *parts: Any) -> Expression:
        return self.signed(*parts) + _item("^", caret)

    def number(self, token: lark.Token) -> Expression:
        digits = token.value.value
        return _item("number", token, int(digits, 10 if digits.isdigit() else 16))

    def name(self, token: lark.Token) -> Expression:
        return named(token.value.value, token.value.place)

    def atom(self, group: Expression) -> Expression:
        return group

    def conjugate(self, token: lark.Token, group: Expression) -> Expression:
        return group + _item("conj", token)

    def fraction(self, token: lark.Token, above: Expression, below: Expression) -> Expression:
        return above + below + _item("/", token)

    def group(self, _: Any, inner: Expression, __: Any) -> Expression:
        return inner
