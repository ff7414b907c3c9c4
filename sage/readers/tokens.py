"""The words of a formula in text: plain, Unicode or LaTeX, with their places."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from isoproof.readers.listing import MAX_BITS, MAX_NESTING, STRAIGHT_LINE, Place


class Token(NamedTuple):
    """A terminal of the grammar. `start` and `stop` are offsets in the text."""

    kind: str
    value: str
    place: Place
    start: int
    stop: int


_GREEK = {
    name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda').upper()}")
    for name in (
        *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "kappa"),
        *("lambda", "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "phi", "chi", "psi", "omega"),
    )
}
_GREEK |= {name.title(): letter.upper() for name, letter in _GREEK.items()} | {"ell": "l"}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_LOOKALIKES = {
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("·⋅×∗•∙", "*"),
    **dict.fromkeys("′’ʹ", "'"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\ufeff\u00ad\x1a", " "),
    **dict.fromkeys("\u2028\u2029\x85\x0c", "\n"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("ˆ", "^"),
    **dict.fromkeys("⟵≔", "←"),
    "\u2062": "*",
}

_LETTER = "A-Za-zΑ-Ωα-ω"
_COMMAND = rf"\\(?:{'|'.join(_GREEK)})(?![A-Za-z])"
_FONT = r"\\(?:math(?:rm|it|bf|sf|tt)|text(?:rm|it|bf|sf|tt)?)"
_WORD = f"[{_LETTER}][{_LETTER}0-9]*"
# After `_` come a group, digits or a word; so t_1t_2 is a product, and tmp_x is one name.
_SUBSCRIPT = rf"_(?:\{{(?:[^{{}}\n]|\{{[^{{}}\n]*\}})*\}}|[0-9]+|{_WORD}|{_COMMAND})"
_SUBSCRIPT += "|[₀-₉]+"
_MARK = r"(?:'|\^\\prime|\^\{\\prime\}|\^\{[-+]\}|\^[-+](?![A-Za-z0-9({])|[⁺⁻](?![⁰¹²³⁴⁵⁶⁷⁸⁹]))"
_MEMBER = r"(?:\.|->)[A-Za-z_]\w*|\[\w+\]"
_NAME = (
    rf"(?P<head>{_WORD}|{_COMMAND}[0-9]*|{_FONT}\{{{_WORD}\}})"
    rf"(?:\^(?P<early>[0-9]|\{{[0-9]+\}})(?=_))?(?P<tail>(?:{_SUBSCRIPT}|{_MARK}|{_MEMBER})*)"
)
_C_NAME = rf"[&*]?(?P<head>[A-Za-z_]\w*(?::[A-Za-z_]\w*)?)(?P<tail>(?:{_MEMBER})*)"
_NOT_ASSIGNED = r"(?![ \t]*(?:[-+*:]?=|←|<-))"
_END = "(?![A-Za-z])"
STEP = "¶"  # stands where a command of LaTeX starts a new step
# What ends a remark or a header before its line ends: a new row, or the step of the next column.
_NEXT = (
    rf"{STEP}|\\\\|(?<=\s)[0-9]+(?::[ \t$]+[^\s←=]{{1,30}}[ \t]*:?="
    r"|[:.]?[ \t$]+[^\s←=]{1,30}[ \t]*(?:←|<-|\\gets|\\leftarrow))"
)
_TAG = r"\([ \t]*(?:[A-Z]\.)?[0-9]{1,4}(?:\.[0-9]{1,3}){0,2}[a-z]?'?[ \t]*\)"
OPERATORS = {"ASSIGN", "UPDATE", "UNEQUAL", "PLUS", "MINUS", "TIMES", "DIVIDE", "POWER"}

_PATTERNS = {
    # After a value, % and // would be operators in Python.
    "COMMENT": rf"#[^\n]*|(?:^|(?<=[;$\\{STEP}]))[ \t]*(?:%|//)[^\n{STEP}]*",
    "REMARK": r"(?:▷|\\triangleright|(?:<[^<>\n]{1,60}>){0,3}Cost(?:</\w+>)?[ \t]*:(?!=))"
    rf"(?:(?!{_NEXT})[^\n])*",
    "PROSE": r"^[ \t]*(?:(?:source|appliesto)[ \t]"
    + _NOT_ASSIGNED
    + r"|(?:strongly )?unified[ \t]*$)[^\n]*",
    "HEADER": rf"(?:^|(?<=[${STEP}]))[ \t]*(?:(?:Inputs?|Outputs?|Require|Ensure):(?!=)"
    rf"|Algorithm[ \t]{_NOT_ASSIGNED}[ \t]*[0-9]*)"
    rf"(?:(?!{_NEXT})[^\n])*",
    # An equation's number, at the end of its line or at the start.
    "TAG": rf"(?:\\eqno[ \t]*)?{_TAG}(?=[ \t.,;]*(?:$|[$#{STEP}]|\\\\|\\\]|\\end))"
    rf"|^[ \t]*{_TAG}(?=[ \t])",
    "SPACE": rf"^[ \t]*-(?= [0-9]+:)|[ \t\v~]+|\\[,;:! ]|\\(?:left|right|[bB]igg?[lr]?){_END}"
    rf"|\\(?:nonumber|notag|displaystyle){_END}",
    "BREAK": rf"[\n${STEP}]|&(?![A-Za-z_]\w*(?:->|\.\w|\[))|\\\\(?:\[\w+\])?|\\[][]"
    rf"|\\q?quad{_END}",
    "KEYWORD": rf"(?:compute|parameter|assume|require|output)(?=[ \t]){_NOT_ASSIGNED}",
    "RETURN": rf"\*\*return\*\*|[Rr]eturn(?![\w[]|\.\w){_NOT_ASSIGNED}|return(?=\[(?![0-9]+\]))",
    "BRANCH": rf"(?:\*\*)?(?:if|else|elif|for|while|repeat)\b{_NOT_ASSIGNED}|\?",
    "CONJ": rf"conj(?=[ \t]*\()|\\(?:overline|bar){_END}",
    "FRAC": rf"\\[dt]?frac{_END}",
    "UNEQUAL": rf"!=|≠|\\neq?{_END}",
    "UPDATE": r"[-+*/]:?=",
    "ASSIGN": rf":=|==?|←|<-|\\(?:gets|leftarrow|coloneqq){_END}",
    "POWER": r"\^|\*\*",
    "RAISED": "⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+",
    "TIMES": rf"\*|\\(?:cdot|times|ast){_END}",
    "DECIMAL": r"[0-9]+\.[0-9]",
    "NUMBER": "0[xX][0-9a-fA-F]+|[0-9]+",
    "PLUS": r"\+",
    "MINUS": "-",
    "DIVIDE": "/",
    "OPEN": r"[(\[{]",
    "CLOSE": r"[)\]}]",
    "COMMA": ",",
    "COLON": ":",
    "STOP": r"[;.]",
}
_SCANNERS = {
    verbatim: re.compile(
        "|".join(f"(?P<{kind}>{p})" for kind, p in (_PATTERNS | {"NAME": name}).items()),
        re.MULTILINE,
    )
    for verbatim, name in ((False, _NAME), (True, _C_NAME))
}


def member_path(name: str) -> str:
    """Return one spelling for `P->x`, `P.x` and `P[0].x`."""
    return name.replace("->", ".").replace("[0].", ".")


def scan(text: str, start: Place, verbatim: bool = False) -> Iterator[Token]:
    """Yield the tokens of a text. If `verbatim`, names are spelled as in C or Python."""
    text = text.translate({ord(c): _plain(c) for c in set(text) if not c.isascii() or c < " "})
    offset, place, opened = 0, start, list[Token]()
    previous = Token("STOP", "", start, 0, 0)
    while offset < len(text):
        match = _SCANNERS[verbatim].match(text, offset)
        if match is None or match.lastgroup is None:
            word = re.compile(r"\\[A-Za-z]{1,30}|.", re.DOTALL).match(text, offset)
            assert word is not None
            advice = "; after a value it is a comment only in LaTeX" if word[0] == "%" else ""
            raise place.error(f"cannot read {word[0]!r}{advice}".replace("\\\\", "\\"))
        token = Token(match.lastgroup, match[0], place, offset, match.end())
        if token.kind == "TAG" and not _numbers_an_equation(token, text, previous):
            token = token._replace(kind="OPEN", value="(", stop=text.index("(", offset) + 1)
        if token.kind not in ("SPACE", "BREAK", "COMMENT", "TAG"):
            previous = token
        _balance(token, opened)
        if token.kind != "BREAK" or not opened:
            yield from _expand(token, match, verbatim)
        offset, place = token.stop, place.after(text[offset : token.stop])
    if opened:
        raise opened[-1].place.error(f"this {opened[-1].value!r} is never closed")


def _numbers_an_equation(tag: Token, text: str, previous: Token) -> bool:
    """Tell the (5) of an equation from a value in brackets, and refuse one that may be either."""
    gap = text[previous.stop : tag.stop - len(tag.value.lstrip())]
    wide = bool(re.search(rf"  |[\t\n&${STEP}]|quad", gap)) or "eqno" in tag.value
    if previous.kind in OPERATORS | {"OPEN", "CONJ", "RETURN", "COLON"}:
        if wide and previous.kind != "ASSIGN":
            raise tag.place.error(f"{tag.value.strip()} may be a value or an equation's number")
        return False
    is_product = re.fullmatch(r"\(\s*[0-9]+[a-z]'?\s*\)", tag.value.strip())  # such as (2a)
    return wide or previous.kind in ("STOP", "COMMA") or (bool(gap) and not is_product)


def _plain(character: str) -> str:
    """Return one character for one, so that columns stay right."""
    if character in _LOOKALIKES or ord(character) in _SUPERSCRIPTS or "₀" <= character <= "₉":
        return _LOOKALIKES.get(character, character)
    plain = unicodedata.normalize("NFKC", character)
    raised = unicodedata.decomposition(character).startswith("<super>")
    return plain if len(plain) == 1 and not raised else character


def _balance(token: Token, opened: list[Token]) -> None:
    if token.kind == "OPEN":
        opened.append(token)
        if len(opened) > MAX_NESTING:
            raise token.place.error(f"nested more than {MAX_NESTING} deep")
    elif token.kind == "CLOSE" and (
        not opened or opened.pop().value + token.value not in ("()", "[]", "{}")
    ):
        raise token.place.error(f"this {token.value!r} closes nothing")


def _expand(token: Token, match: re.Match[str], verbatim: bool) -> Iterator[Token]:
    match token.kind:
        case "COMMENT" | "REMARK" | "PROSE" | "SPACE":
            pass
        case "BRANCH":
            raise token.place.error(f"{token.value!r} is a branch or a loop; {STRAIGHT_LINE}")
        case "DECIMAL":
            raise token.place.error("a decimal fraction; write a quotient of integers")
        case "NUMBER" | "RAISED" if len(token.value) > MAX_BITS // 4:
            raise token.place.error(f"a number has more than {MAX_BITS // 4:,} digits")
        case "RAISED":
            yield from _exponent(token, token.value.translate(_SUPERSCRIPTS))
        case "NAME" if verbatim:
            yield token._replace(value=member_path(match["head"] + match["tail"]))
        case "NAME":
            yield token._replace(value=_spelling(match["head"] + match["tail"]))
            if match["early"]:  # X^2_1
                yield from _exponent(token, match["early"].strip("{}")[:20])
        case _:
            yield token


def _exponent(token: Token, digits: str) -> Iterator[Token]:
    yield token._replace(kind="POWER")
    if digits.startswith("-"):
        yield token._replace(kind="MINUS")
    yield token._replace(kind="NUMBER", value=digits.lstrip("-"))


def _spelling(name: str) -> str:
    """Return one spelling of a name: A24plus for A^+_{24}, and C24' for C'_{24}."""
    name = re.sub(_COMMAND, lambda command: _GREEK[command[0][1:]], re.sub(_FONT, "", name))
    marks = "".join(re.findall(_MARK, name)).translate(_SUPERSCRIPTS)
    name = re.sub(r"[\s_{}]", "", re.sub(_MARK, "", member_path(name)))
    name = unicodedata.normalize("NFKC", name)
    primes = marks.count("'") + marks.count("prime")
    return name + "plus" * marks.count("+") + "minus" * marks.count("-") + "'" * primes
