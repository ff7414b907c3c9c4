"""Fragments: bare statements, and files whose headers are missing. This works on their text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from isoproof.readers.listing import Place

_COMMENT = re.compile(
    r"""//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)", re.MULTILINE)
_DEFINITION = re.compile(
    r"\b(?!(?:if|for|while|switch)\b)(\w+)\s*\((?:[^(){};]|\([^(){};]*\))*\)\s*\{"
)
_CALL = re.compile(r"(?:^|[;{}])[ \t]*(?!assume|require|output)[A-Za-z_]\w*\s*\([^=;]*\)\s*;", re.M)
_WORD = re.compile(r"\b[A-Za-z_]\w*")


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Return the text with spaces for what matches, so that offsets stay right."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)


def code_of(text: str) -> str:
    """Return a text with spaces for its comments, strings and directives."""
    return _blank(_DIRECTIVE, _blank(_COMMENT, text))


def looks_like_c(text: str) -> bool:
    """Return whether a text has a statement that is just a call."""
    return bool(_CALL.search(code_of(text)))


def is_bare(text: str) -> bool:
    """Return whether a text is statements with no function around them."""
    return looks_like_c(text) and not _DEFINITION.search(code_of(text))


def without_includes(text: str) -> tuple[str, str]:
    """Return a text without its #include lines, and those lines."""
    include = re.compile(r"^[ \t]*#[ \t]*include\b.*", re.MULTILINE)
    lines = include.findall(_blank(re.compile(r"/\*.*?\*/", re.DOTALL), text))
    return _blank(include, text), "".join(f"{line}\n" for line in lines)


def settle_conditions(
    text: str, macros: Collection[str], start: Place
) -> tuple[str, list[tuple[Place, str]]]:
    """Deal with each #if on a macro that only a missing header could define.

    One that just encloses whole functions is made true. One inside a function is returned, to be
    refused if that function is read. Any other is refused.
    """
    directives, code, doubts = list(_DIRECTIVE.finditer(_blank(_COMMENT, text))), code_of(text), []
    bodies, bare = list(_bodies(code)), is_bare(text)
    own = {name for name, _ in _macros(text)}
    decided = (set(macros) - own) | {"defined", "NDEBUG"}
    for number, directive in enumerate(directives):
        words = _WORD.findall(directive[2])
        open_words = [word for word in words if word not in decided and not word.startswith("__")]
        if directive[1] == "define" and set(open_words) <= set(words[:1]):
            decided.update(words[:1])
        if not directive[1].startswith(("if", "elif")) or not open_words:
            continue
        group = list(_group(directives[number + 1 :]))
        if directive[1] == "ifndef" and not number and group and group[0][2].split() == words:
            continue  # an include guard
        kinds, place = {d[1] for d in group}, start.after(text[: directive.start()])
        message = f"this preprocessor condition depends on {open_words[0]}, "
        message += "which a missing header may define; see -I and -D"
        inside = any(directive.start() in body for body in bodies)
        outside = not bare and code.count("{", 0, directive.start()) == code.count(
            "}", 0, directive.start()
        )
        if inside and not kinds & {"define", "undef", "include"}:
            doubts.append((place, message))
        elif not outside or {directive[1], *kinds} - {"if", "ifdef", "ifndef", "endif"}:
            raise place.error(message)
        else:
            blanks = re.sub(r"[^\n]", " ", text[directive.start() : directive.end()])
            text = f"{text[: directive.start()]}#if 1{blanks[5:]}{text[directive.end() :]}"
    return text, doubts


def _group(directives: Sequence[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Yield the directives up to the #endif that closes the group in which they start."""
    depth = 0
    for directive in directives:
        depth += directive[1].startswith("if") - (directive[1] == "endif")
        if depth < 0:
            return
        yield directive


def _bodies(code: str) -> Iterator[range]:
    """Yield the offsets of the body of each function."""
    depth = opening = 0
    for brace in re.finditer(r"\)\s*\{|[{}]", code):
        if not depth:
            opening = brace.end() if brace[0].startswith(")") else len(code)
        depth += -1 if brace[0] == "}" else 1
        if not depth:
            yield range(opening, brace.end())


class _Definition(NamedTuple):
    """A function in a text: where its head starts, and the offsets of its body."""

    name: str
    start: int
    body: range


def _definitions(code: str) -> Iterator[_Definition]:
    start = 0
    for body in _bodies(code):
        start = max(start, code.rfind(";", 0, body.start) + 1)
        head = code[start : body.start]
        if found := _DEFINITION.search(head):
            yield _Definition(found[1], start + len(head) - len(head.lstrip()), body)
        start = body.stop


def only_bodies_of(text: str, functions: Collection[str]) -> str:
    """Return the code of a text, in which the bodies of all other functions are empty."""
    code = code_of(text)
    for name, _, body in list(_definitions(code)):
        if name not in functions:
            blanks = re.sub(r"[^\n]", " ", code[body.start : body.stop - 1])
            code = code[: body.start] + blanks + code[body.stop - 1 :]
    return code


def conditions(text: str) -> list[str]:
    """Return the macros that the conditions of the preprocessor test."""
    directives = _DIRECTIVE.findall(_blank(_COMMENT, text))
    tests = (rest for kind, rest in directives if kind.startswith(("if", "elif")))
    return [word for test in tests for word in _WORD.findall(test) if word != "defined"]


def reached(texts: Iterable[str], functions: Collection[str]) -> set[str]:
    """Return the names that some functions use, themselves or through others and macros."""
    uses: dict[str, set[str]] = defaultdict(set)
    for text in texts:
        code = code_of(text)
        for name, _, body in _definitions(code):
            uses[name].update(_WORD.findall(code, body.start, body.stop))
        for name, words in _macros(text):
            uses[name].update(words)
    found, pending = set(), set(functions or uses)
    while pending:
        found |= pending
        pending = {word for name in pending for word in uses[name]} - found
    return found


def _macros(text: str) -> Iterator[tuple[str, list[str]]]:
    for kind, rest in _DIRECTIVE.findall(_blank(_COMMENT, text)):
        if kind == "define" and (words := _WORD.findall(rest)):
            yield words[0], words[1:]


def defined_names(text: str) -> set[str]:
    """Return the macros and the functions that a text defines."""
    return {name for name, _ in _macros(text)} | {d.name for d in _definitions(code_of(text))}


def with_prototypes(text: str) -> str:
    """Return a text in which no function is called before it is declared. No line moves."""
    code = code_of(text)
    definitions = list(_definitions(code))
    first = {word[0]: word.start() for word in reversed(list(_WORD.finditer(code)))}
    for user in reversed(definitions):
        for name, start, body in definitions:
            if first[name] in user.body:
                head = " ".join(code[start : body.start - 1].split())
                text = f"{text[: user.start]}{head}; {text[user.start :]}"
    return text
