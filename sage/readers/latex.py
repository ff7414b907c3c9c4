"""Take from LaTeX what is not the formula: comments, captions, headers and layout.

What goes is replaced by as many spaces, so that every place stays right. Only commands that are
known to compute nothing go; any other is left for the scanner, which refuses it.
"""

import re
from collections.abc import Sequence

from isoproof.readers.listing import STRAIGHT_LINE, Place
from isoproof.readers.tokens import STEP

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)|\$\$?", re.DOTALL)
_COMMENT = re.compile(r"\\begin\{comment\}.*?\\end\{comment\}|\\.|%[^\n]*", re.DOTALL)
_ALGORITHM = re.compile(
    r"\\begin\{(algorithm\*?|algorithm2e|algorithmic|procedure|function)\}.*?\\end\{\1\}", re.DOTALL
)
_DEFINED = re.compile(
    r"\\(?:(?:re)?newcommand\*?|providecommand|DeclareMathOperator\*?|[gex]?def|let"
    r"|DeclareRobustCommand|(?:New|Renew)DocumentCommand)\s*\{?\s*(\\[A-Za-z]+)"
)

# Commands that go with their arguments, by the number of those.
_DROPPED = {
    name: count
    for count, names in enumerate(
        (
            "DontPrintSemicolon dontprintsemicolon PrintSemicolon SetAlgoLined SetAlgoNoLine "
            "SetAlgoVlined SetAlgoNoEnd SetLine LinesNumbered LinesNotNumbered NoCaptionOfAlgo "
            "BlankLine Indp Indm nl centering raggedright noindent columnbreak hfill vfill hline "
            "toprule midrule bottomrule smallskip medskip bigskip tiny scriptsize footnotesize "
            "small normalsize large textstyle allowbreak",
            "caption TitleOfAlgo label tag vspace hspace tcp tcc Comment COMMENT LineComment "
            "LComment algorithmiccomment SetAlgoRefName RestyleAlgo IncMargin DecMargin algsetup",
            "SetKwInOut SetKwInput SetKwFunction SetKwData setlength setcounter algrenewcommand",
            "SetKwComment",
            "SetKwProg",
        )
    )
    for name in names.split()
}
_HEADERS = {"KwIn", "KwOut", "KwData", "KwResult"}  # algorithm2e's, whose text is in braces
_OPEN_HEADERS = {"Require", "Ensure", "Input", "Output", "REQUIRE", "ENSURE", "INPUT", "OUTPUT"}
_STEPS = {"State", "STATE", "Statex", "item", "newline", "par"}
_RETURNS = {"Return", "RETURN", "KwRet"}
_CONTROL = re.compile(
    r"(?i:[lue]{0,2}(?:if|else|elsif|elseif|for|forall|foreach|while|repeat|until|loop|switch|case)"
    r"|end(?:if|for|while|loop)|goto|break|continue|call)"
)
_END_OF_HEADER = re.compile(
    rf"\\(?:{'|'.join(sorted(_OPEN_HEADERS | _RETURNS))}|State|STATE|Procedure|Function|begin|end"
    rf"|{_CONTROL.pattern})(?![A-Za-z])|\Z"
)
_BARE_COMMENT = re.compile(r"(?!\s*[{[*])(?:(?!\\State|\\\\|\\Return|\\end)[^\n])*")
_BOLD = re.compile(r"\s*\{\s*(return|if|else|for|while|repeat|(?:in|out)put:)\s*\}", re.IGNORECASE)
_PROCEDURE = re.compile(r"\}\s*\{\s*(?:function|procedure|algorithm|def)?\s*\}\s*\{.*\}\s*\{", re.I)
# The arguments in braces that follow \begin{…}.
_ENVIRONMENTS = {"multicols": 1, "minipage": 1, "array": 1, "tabular": 1, "alignat": 1}


def is_latex(text: str, name: str) -> bool:
    """Return whether `%` starts a comment wherever it stands."""
    uncommented = re.sub(r"(?:[#%]|//).*", "", text)
    return name.lower().endswith(".tex") or bool(re.search(r"\\[A-Za-z\\]|\$", uncommented))


def _spaces(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _plain_word(word: str) -> str:
    return word.title() if word.endswith(":") else word.lower()


def formula_of(text: str, start: Place, labels: Sequence[str] = ()) -> tuple[str, list[str]]:
    """Return a text with only its formula left, and the headers that describe its inputs."""
    text = _COMMENT.sub(
        lambda m: m[0] if len(m[0]) == 2 and m[0][0] != "%" else _spaces(m[0]), text
    )
    if labels or "\\begin{document}" in text:
        text = _chosen(text, start, labels)
    stripper = _Stripper(text, start)
    return stripper.stripped(), stripper.headers


def _chosen(text: str, start: Place, labels: Sequence[str]) -> str:
    """Return one algorithm of a document: the only one, or that with a given label."""
    found = [(m, re.findall(r"\\label\{([^{}]*)\}", m[0])) for m in _ALGORITHM.finditer(text)]
    chosen = [match for match, own in found if set(labels) <= set(own)]
    if len(chosen) != 1:
        known = ", ".join(own[0] for _, own in found if own) or "none"
        raise Place(start.source).error(
            f"choose one algorithm environment with --function LABEL; the labels are: {known}"
        )
    (match,) = chosen
    used = set(_COMMAND.findall(match[0]))
    for definition in _DEFINED.finditer(text):
        if definition[1] in used:
            place = start.after(text[: definition.start()])
            raise place.error(f"the algorithm uses {definition[1]}, and macros are not expanded")
    return _spaces(text[: match.start()]) + match[0]


class _Stripper:
    """One pass over the commands of a text."""

    def __init__(self, text: str, start: Place) -> None:
        self.text, self.start, self.kept = text, start, list(text)
        self.headers: list[str] = []
        self.braced_headers, self.dropped = set(_HEADERS), dict(_DROPPED)
        self.procedures = {"Procedure", "Function"}
        self.blocks = {"Begin": 0}  # commands whose last argument is the algorithm itself
        self.seen: set[str] = set()
        self.in_math = False

    def stripped(self) -> str:
        offset = 0
        while match := _COMMAND.search(self.text, offset):
            offset = self._command(match[0].removeprefix("\\"), match.start(), match.end())
        return "".join(self.kept)

    def _error(self, offset: int, message: str) -> Exception:
        return self.start.after(self.text[:offset]).error(message)

    def _replace(self, first: int, stop: int, word: str = "") -> int:
        self.kept[first:stop] = word + _spaces(self.text[first + len(word) : stop])
        return stop

    def _group(self, offset: int) -> tuple[int, int] | None:
        """Return the span of the group in braces that comes next, if one does."""
        opening = re.compile(r"\s*\{").match(self.text, offset)
        if opening is None:
            return None
        depth = 1
        for match in re.compile(r"\\.|[{}]", re.DOTALL).finditer(self.text, opening.end()):
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth:
                return opening.end() - 1, match.end()
        raise self._error(opening.end() - 1, "this '{' is never closed")

    def _arguments(self, offset: int, count: int) -> int:
        """Return the end of a star, an option in square brackets and `count` groups."""
        for index in range(count):
            options = re.compile(r"\*?(?:\s*\[[^\[\]\n]*\])?" if not index else r"")
            skipped = options.match(self.text, offset)
            assert skipped is not None
            name = re.compile(r"\s*\\[A-Za-z]+(?=\s*\{)").match(self.text, skipped.end())
            if group := self._group(skipped.end()):
                offset = group[1]
            elif name and not index and count > 1:  # as in \setlength\columnsep{1em}
                offset = name.end()
            else:
                raise self._error(offset, "an argument in braces must follow here")
        return offset

    def _unwrap(self, offset: int) -> None:
        if group := self._group(offset):
            self.kept[group[0]] = self.kept[group[1] - 1] = "$"

    def _once(self, what: str, offset: int) -> None:
        if what in self.seen:
            raise self._error(offset, f"a second {what}; give one, or choose by --function LABEL")
        self.seen.add(what)

    def _command(self, name: str, first: int, stop: int) -> int:
        """Deal with one command, and return where to go on."""
        if self.text[first] == "$" or name in ("(", ")", "[", "]"):
            self.in_math = not self.in_math
            return self._replace(first, stop, "$")
        if name == ";" and self.seen and not self.in_math:  # it ends a line of algorithm2e
            return self._replace(first, stop, STEP)
        if name in ("begin", "end"):
            return self._environment(name, first, stop)
        if name in self.dropped:
            return self._drop(name, first, stop)
        if name in self.braced_headers or name in _OPEN_HEADERS:
            return self._header(name, first, stop)
        if name in _STEPS:
            self._unwrap(stop)
            return self._replace(first, stop, STEP)
        if name in _RETURNS:
            self._unwrap(stop)
            return self._replace(first, stop, "return")
        if name in self.procedures:
            self._once("procedure", first)
            return self._replace(first, self._arguments(stop, 2), STEP)
        if name in ("EndProcedure", "EndFunction"):
            return self._replace(first, stop, STEP)
        if name in self.blocks:
            if self.blocks[name]:
                self._once("procedure", first)
            stop = self._replace(first, self._arguments(stop, self.blocks[name]), STEP)
            self._unwrap(stop)
        elif _CONTROL.fullmatch(name):
            raise self._error(first, f"\\{name} is a branch, a loop or a call; {STRAIGHT_LINE}")
        elif name in ("textbf", "mathbf", "text") and (word := _BOLD.match(self.text, stop)):
            return self._replace(first, word.end(), _plain_word(word[1]))
        return stop

    def _drop(self, name: str, first: int, stop: int) -> int:
        if name == "Comment" and (bare := _BARE_COMMENT.match(self.text, stop)):
            return self._replace(first, bare.end())
        end = self._arguments(stop, self.dropped[name])
        if declared := re.match(r"\s*\{(\w+)\}", self.text[stop:end]):
            if name in ("SetKwInOut", "SetKwInput"):
                self.braced_headers.add(declared[1])
            elif name == "SetKwComment":
                self.dropped[declared[1]] = 1
            elif name == "SetKwProg" and _PROCEDURE.search(self.text[stop:end]):
                self.blocks[declared[1]] = 1
        return self._replace(first, end)

    def _header(self, name: str, first: int, stop: int) -> int:
        if name in self.braced_headers:
            end = self._arguments(stop, 1)
        else:
            following = _END_OF_HEADER.search(self.text, stop)
            assert following is not None
            end = following.start()
            if re.search(r"\n.*(?:\\gets|\\leftarrow|:=)", self.text[stop:end].strip()):
                raise self._error(first, f"steps follow this \\{name}; start each with \\State")
        self.headers.append(self.text[stop:end])
        return self._replace(first, end, STEP)

    def _environment(self, command: str, first: int, stop: int) -> int:
        end = self._arguments(stop, 1)
        name = self.text[stop:end].strip("{}* \n")
        if name.endswith("cases"):
            raise self._error(first, f"{name} is a branch; {STRAIGHT_LINE}")
        if command == "begin":
            if name in ("algorithm", "algorithm2e", "procedure", "function"):
                self._once("algorithm", first)
            if name in _ENVIRONMENTS:
                end = self._arguments(end, _ENVIRONMENTS[name])
            elif option := re.compile(r"\[[\w!]*\]").match(self.text, end):
                end = option.end()
        return self._replace(first, end, STEP)
