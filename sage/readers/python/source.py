"""Parse a Python or Sage file, and say what can be known of its names without running it."""

import ast
import functools
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from isoproof.readers.listing import Place

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
INCLUSIVE_RANGE = "__inclusive_range__"  # stands for Sage's [1..n]

_NOT_CODE = r"""\#[^\n]*|(?P<quote>'{3}|"{3}|'|")(?:\\.|(?!(?P=quote)).)*(?P=quote)"""
_BOUND = r"(?:[^][(),.#'\"\n]|\.(?=[A-Za-z_])|\([^()\n]*\))+"
_SAGE = re.compile(
    rf"{_NOT_CODE}|(?P<xor>\^\^)|(?P<power>\^)|\.<(?P<generators>[\w, ]+)>"
    rf"|(?<![\w)\]])[\[(](?P<first>{_BOUND})\.\.(?P<last>{_BOUND})[\])]|(?P<ring>(?<=[\w)])\[\])",
    re.DOTALL,
)


class Names(NamedTuple):
    """The names of one scope."""

    local: frozenset[str]
    declared_global: frozenset[str]
    is_generator: bool


class Source:
    """The syntax tree of a file. Statements that were pasted with their indentation are allowed."""

    def __init__(self, text: str, name: str, is_sage: bool) -> None:
        self.name, self.is_sage = name, is_sage
        self.end = Place(name, 1, 1).after(text.rstrip())
        self._written = text.split("\n")
        code = _SAGE.sub(_as_python, text) if is_sage else text
        self._parsed = code.split("\n")
        first = re.search(r"^([ \t]*)[^\s#]", code, re.MULTILINE)
        self._added = int(bool(first and first[1]))
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse("if 1:\n" * self._added + code)
        except (SyntaxError, ValueError) as error:
            line = max(1, (getattr(error, "lineno", 1) or 1) - self._added)
            place = Place(name, line, getattr(error, "offset", 1) or 1)
            raise place.error(f"this is not {self.language}: {error.args[0]}") from None
        except MemoryError:
            raise RecursionError from None
        if self._added:
            block, *rest = self.tree.body
            assert isinstance(block, ast.If)
            if block.orelse:
                raise self.place(block.orelse[0]).error("this `else` belongs to no `if`")
            self.tree.body = [*block.body, *rest]
        nodes = list(ast.walk(self.tree))
        self.stored_attributes = {
            n.attr
            for n in nodes
            if isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load)
        }
        # The globals that functions assign, and all the names that the file binds at its top.
        self.variable = {name: n for n in nodes if isinstance(n, ast.Global) for name in n.names}
        for node in own_nodes(self.tree.body):
            if isinstance(node, ast.Global):
                raise self.place(node).error("`global` has no meaning outside a function")
        assigned = {
            name
            for node in nodes
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            for name in bound_by(node.body) & _declared(node.body, ast.Global)
        }
        self.variable = {name: node for name, node in self.variable.items() if name in assigned}
        self.names_of = functools.cache(_names_of)

    @property
    def language(self) -> str:
        return "Sage" if self.is_sage else "Python"

    def place(self, node: ast.AST) -> Place:
        """Return where a node was written."""
        line, column = getattr(node, "lineno", 1) - self._added, getattr(node, "col_offset", 0)
        if self.is_sage and self._written[line - 1] != self._parsed[line - 1]:
            before, written = self._parsed[line - 1][:column], self._written[line - 1]
            column -= min(before.count("**"), written.count("^"))
        return Place(self.name, line, column + 1)


def _as_python(match: re.Match[str]) -> str:
    if match["xor"] or match["power"]:
        return "^" if match["xor"] else "**"
    if match["generators"]:
        return f", {match['generators']} "
    if match["first"]:
        first, last = (_SAGE.sub(_as_python, match[end]) for end in ("first", "last"))
        return f"{INCLUSIVE_RANGE}({first}, {last})"
    return "[...]" if match["ring"] else match[0]


def own_nodes(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes of some statements, without the bodies of the scopes inside them."""
    pending = list(body)
    while pending:
        yield (node := pending.pop())
        inner: list[ast.AST] = []
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            inner = list(node.body)
        elif isinstance(node, ast.Lambda):
            inner = [node.body]
        elif isinstance(node, ast.comprehension):
            inner = [node.target]
        skipped = set(map(id, inner))
        pending += [child for child in ast.iter_child_nodes(node) if id(child) not in skipped]


def bound_by(body: Iterable[ast.AST]) -> set[str]:
    """Return the names that some statements may bind or delete."""
    found = set()
    for node in own_nodes(body):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            found.add(node.id)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            found.add(name)  # of a function, a class, an exception or a pattern
    return found


def _declared(body: Iterable[ast.AST], kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
    return {name for node in own_nodes(body) if isinstance(node, kind) for name in node.names}  # type: ignore[attr-defined]


def parameters_of(function: Definition) -> list[ast.arg]:
    """Return the parameters that have a name of their own, in order."""
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def _names_of(node: Definition | ast.ClassDef) -> Names:
    body: list[ast.AST] = [node.body] if isinstance(node, ast.Lambda) else list(node.body)
    local, outer = bound_by(body), _declared(body, ast.Global)
    if not isinstance(node, ast.ClassDef):
        local |= {a.arg for a in (*parameters_of(node), node.args.vararg, node.args.kwarg) if a}
    yields = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in own_nodes(body))
    local -= outer | _declared(body, ast.Nonlocal)
    return Names(frozenset(local), frozenset(outer), yields)
