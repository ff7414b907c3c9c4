"""Formulas in text: the Explicit-Formulas Database, three-operand code, or pasted from a paper."""

import functools
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

import lark

from isoproof.readers import latex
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
    names,
)
from isoproof.readers.tokens import OPERATORS, Token, scan
from isoproof.support.errors import InputError

# Authors disagree on this constant, so what a header such as "Input:" says of it counts.
_A24 = re.compile(r"(?<![A-Za-z])a_?\{?(?:24|₂₄)\}?\s*:?=(?:(?!\band\b|\\in\b|\\\))[^$,;\n])*")


class _Phrase(NamedTuple):
    """The tokens of one statement."""

    step: int | None  # the number that it is printed with
    keyword: Keyword
    tokens: list[Token]


def read_text(text: str, source: str, labels: Sequence[str] = ()) -> Listing:
    """Return the listing of a text. In a LaTeX document, `labels` choose the algorithm."""
    start, headers = Place(source, 1, 1), list[str]()
    end = start.after(text.rstrip())
    if is_latex := latex.is_latex(text, source):
        text, headers = latex.formula_of(text, start, labels)
    tokens = list(scan(text, start))
    if is_latex:
        _refuse_invisible_brackets(tokens)
        _refuse_two_weights(tokens, text)
    headers += [token.value for token in tokens if token.kind == "HEADER"]
    tags = ", ".join(token.value.strip() for token in tokens if token.kind == "TAG")
    phrases = []
    for phrase in _phrases(tokens, "compute"):
        phrases.append(phrase)
        if len(phrases) > MAX_STATEMENTS:
            raise phrase.tokens[0].place.error(f"more than {MAX_STATEMENTS:,} statements")
    statements = [_parse(phrase, text) for phrase in _with_point_returned(_in_order(phrases))]
    statements = _with_results_only(statements, end)
    stated = _stated_constant(headers, Listing(tuple(statements), end))
    if source.endswith(".op3") and "half" in Listing(tuple(statements), end).free():
        stated += read_equations("half = 1/2", source)  # as the EFD's other files say
    notes = (f"taken as the numbers of equations: {tags}",) if tags else ()
    return Listing((*stated, *statements), end, notes=notes)


def _refuse_invisible_brackets(tokens: Sequence[Token]) -> None:
    """Refuse {x + y}z, which LaTeX prints as x + yz."""
    opened: list[tuple[Token, str]] = []  # each bracket, with the kind of token before it
    previous = ""
    for token in tokens:
        if token.kind == "OPEN":
            opened.append((token, previous))
        elif (
            token.kind in ("PLUS", "MINUS")
            and opened
            and opened[-1][0].value == "{"
            and opened[-1][1] not in ("POWER", "FRAC", "CONJ", "NUMERATOR")
        ):
            raise opened[-1][0].place.error("LaTeX does not print these braces; write ( )")
        previous = token.kind
        if token.kind == "CLOSE" and opened.pop()[1] == "FRAC":
            previous = "NUMERATOR"


def _refuse_two_weights(tokens: Sequence[Token], text: str) -> None:
    """Refuse a name that is bold in one place and not in another, since those may be two."""
    bold: dict[str, bool] = {}
    for token in (token for token in tokens if token.kind == "NAME"):
        is_bold = text.startswith((r"\mathbf", r"\textbf"), token.start)
        if bold.setdefault(token.value, is_bold) != is_bold:
            raise token.place.error(f"{token.value} is written both in bold and not; rename one")


def _with_results_only(statements: list[Statement], end: Place) -> list[Statement]:
    """Drop a last `return` that lists nothing, or just a point's name, as `return Q` does."""
    steps = [s for s in statements if s.keyword in ("compute", "return")]
    for statement, following in itertools.pairwise(steps):
        if statement.keyword == "return":
            place = (*statement.right, *following.left, named("", end))[0][0].place
            raise place.error("the formula goes on after this `return`")
    if not steps or steps[-1].keyword != "return":
        return statements
    rest = [statement for statement in statements if statement is not steps[-1]]
    known = {item.value for s in rest for item in names(*s.left, *s.right)}
    returned = [lone_name(value) or "" for value in steps[-1].right]
    is_point = len(returned) == 1 and re.fullmatch("[P-S][0-9]*'*", returned[0])
    return rest if not returned or (is_point and returned[0] not in known) else statements


def _stated_constant(headers: Sequence[str], listing: Listing) -> list[Statement]:
    """Return what the headers say that a24 is, as an assumption, if the formula reads it."""
    place = listing.free().get("a24")
    defined = (names(*s.left) for s in listing.statements if s.keyword in ("assume", "parameter"))
    found = [match[0] for header in headers for match in _A24.finditer(header)]
    if place is None or not found or any(i.value == "a24" for left in defined for i in left):
        return []
    with suppress(InputError):
        (statement,) = read_equations(found[0].rstrip(" ."), "the header")
        (value,), used = statement.right, {item.value for item in names(*statement.right)}
        if used == {"A"}:  # with no C beside it, A is the affine coefficient
            value = tuple(item._replace(value="a") if item.value == "A" else item for item in value)
        return [statement._replace(right=(value,))]
    raise place.error(f"cannot read the header's {found[0].strip()}; say it in an `assume` line")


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
        ends = token.kind in ("BREAK", "STOP", "COMMA", "KEYWORD") and not depth
        if ends and token.kind == "COMMA" and keyword == "compute":
            ends = not _lists_values(current)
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


def _lists_values(tokens: Sequence[Token]) -> bool:
    """Return whether a comma after these tokens goes on with `return x, z` or `x, z ← u, v`."""
    if not tokens or tokens[0].kind == "RETURN":
        return bool(tokens)
    depth, open_places, assigned = 0, 0, False
    for token in tokens:
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        assigned |= token.kind in ("ASSIGN", "UPDATE")
        if token.kind == "COMMA" and not depth:
            open_places += -1 if assigned else 1
    return open_places > 0 if assigned else tokens[-1].kind == "NAME"


def _joined(tokens: Sequence[Token]) -> Iterator[Token]:
    """Drop the line breaks and alignment marks that stand beside an operator."""
    previous, pending = "", None
    returning = False
    for token in tokens:
        if token.kind in ("TAG", "HEADER"):
            continue
        if token.kind == "BREAK":
            pending = token
            continue
        joining = OPERATORS | {"COMMA"} if returning else OPERATORS
        if (
            pending
            and not {previous, token.kind} & joining
            and previous not in ("KEYWORD", "RETURN")
        ):
            returning = False
            yield pending
        returning |= token.kind == "RETURN"
        yield token
        previous, pending = token.kind, None


def _label(ahead: Sequence[Token], before: Sequence[Token]) -> int:
    """Return how many tokens number a step here: "7:", "7." or the 7 of "7 t0 ← …"."""
    kinds = [token.kind for token in ahead]
    if kinds[0] != "NUMBER" or not ahead[0].value.isdigit():
        return 0
    if before and before[-1].kind in OPERATORS | {"RETURN", "COMMA", "COLON"}:
        return 0
    if kinds[1:2] == ["COLON"] or (kinds[1:2] == ["STOP"] and ahead[1].value == "."):
        return 2
    arrow = kinds[1:3] == ["NAME", "ASSIGN"] and "=" not in ahead[2].value
    return int(arrow or kinds[1:2] == ["RETURN"])


def _phrase(step: int | None, keyword: Keyword, tokens: list[Token]) -> Iterator[_Phrase]:
    if tokens and tokens[0].kind == "RETURN":
        yield _Phrase(step, "return", tokens)
    elif tokens:
        yield _Phrase(step, keyword, tokens)


def _in_order(phrases: list[_Phrase]) -> list[_Phrase]:
    """Order the steps of an algorithm that is printed in columns, if their numbers allow it."""
    steps = [phrase.step for phrase in phrases if phrase.keyword == "compute"]
    runs = [step for i, step in enumerate(steps) if not i or step != steps[i - 1]]
    if None in runs or len(set(runs)) < len(runs):
        return phrases

    def position(phrase: _Phrase) -> float:
        # A `return` with no number of its own stands under all the columns.
        unnumbered = phrase.keyword == "return" and phrase.step in (None, *runs)
        return math.inf if unnumbered and phrase is last else phrase.step or 0

    last = (
        next(p for p in reversed(phrases) if p.keyword in ("compute", "return")) if runs else None
    )
    return sorted(phrases, key=position)


def _with_point_returned(phrases: list[_Phrase]) -> list[_Phrase]:
    """Make `return R = (X : Z)` of the last two steps `R ← (X : Z)` and `return R`."""
    if len(phrases) < 2 or (phrases[-2].keyword, phrases[-1].keyword) != ("compute", "return"):
        return phrases
    assignment, (keyword, *listed) = phrases[-2].tokens, phrases[-1].tokens
    if [token.value for token in listed] != [assignment[0].value] or not _names_a_point(assignment):
        return phrases
    return [*phrases[:-2], phrases[-1]._replace(tokens=[keyword, *assignment])]


def _names_a_point(tokens: Sequence[Token]) -> bool:
    kinds = [token.kind for token in tokens]
    return kinds[:3] == ["NAME", "ASSIGN", "OPEN"] and not {"COLON", "COMMA"}.isdisjoint(kinds)


def _parse(phrase: _Phrase, text: str) -> Statement:
    keyword, tokens = phrase.keyword, phrase.tokens
    first, last = tokens[0], tokens[-1]
    if keyword == "return":
        tokens = _returned(tokens)
        if len(tokens) == 1:
            return Statement(keyword, (), (), "return")
    if keyword == "assume" or text.endswith("compute ", 0, first.start):
        tokens = list(_with_factors(tokens))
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
    if keyword not in ("parameter", "return") and len(left) != len(right):
        raise first.place.error(f"{len(left)} values on the left, but {len(right)} on the right")
    if keyword == "assume" and len(left) > 1:
        raise first.place.error("an assumption is one equation")
    if keyword in ("compute", "output") and None in map(lone_name, left):
        raise first.place.error("only a name can be assigned to")
    if keyword == "compute" and len({lone_name(name) for name in left}) < len(left):
        raise first.place.error("a name is assigned twice at once")
    shown = " ".join(text[first.start : last.stop].split())
    return Statement(keyword, tuple(left), tuple(right), shown)


def _returned(tokens: list[Token]) -> list[Token]:
    """Return a `return` without the Q = of `return Q = (X : Z)`."""
    keyword, *rest = tokens
    kinds = [token.kind for token in rest]
    if _names_a_point(rest):
        rest = rest[2:]
    if len(rest) > 1 and set(kinds) == {"NAME"}:
        raise rest[1].place.error("put a comma or a * between the names that `return` lists")
    return [keyword, *rest]


def _with_factors(tokens: Sequence[Token]) -> Iterator[Token]:
    """Make a product of a name and a number, as in the EFD's `half 2=1` and `Z1 2 Z2`."""
    for previous, token in itertools.pairwise([tokens[0]._replace(kind=""), *tokens]):
        if (previous.kind, token.kind) == ("NAME", "NUMBER"):
            yield token._replace(kind="TIMES")
        yield token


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

    def results(self, _: Any, values: list[Expression]) -> Any:
        return "", [], values

    def values(self, *parts: Any) -> list[Expression]:
        groups = (part if isinstance(part, list) else [part] for part in _expressions(parts))
        return [value for group in groups for value in group]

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
            if sign is None and [item.op for item in part] == ["number"]:
                raise part[0].place.error(
                    "a number in brackets is never a factor; write * before it, or put an "
                    "equation's number at the end of its line, after a space"
                )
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
