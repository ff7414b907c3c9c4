"""Parse a Python or Sage file, and say what can be known of its names without running it."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from isoproof.readers.listing import Place

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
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
    is_generator: bool = False
    # The variables of its list comprehensions that a closure also names. Python 3.12 confuses
    # such a variable with one of the same name in an enclosing function, and Python 3.11 does not.
    captured: frozenset[str] = frozenset()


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
                symtable.symtable("if 1:\n" * self._added + code, name, "exec")  # faults of scope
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
        self.names_of, self.words_of = functools.cache(_names_of), functools.cache(_words_of)
        self.effects_of, self._bound = functools.cache(_effects_of), functools.cache(_bound)
        self.captured_within = functools.cache(_captured_within)
        self.stored_attributes: set[str] = set()
        self.nonlocals: set[str] = set()
        self.variable: dict[str, ast.Global] = {}  # the globals that functions assign
        self._survey(self.tree, None)

    def _survey(self, node: ast.AST, owner: ast.AST | None) -> None:
        pending = [node]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                self.stored_attributes.add(node.attr)
            elif isinstance(node, ast.Nonlocal):
                self.nonlocals.update(node.names)
            elif isinstance(node, ast.Global) and owner is not None:
                assigned = bound_by(getattr(owner, "body", ()))
                self.variable |= dict.fromkeys(assigned.intersection(node.names), node)
            if isinstance(node, _SCOPES) and node is not owner:
                self._survey(node, node)
            elif not isinstance(node, ast.Name | ast.Constant):
                pending += ast.iter_child_nodes(node)

    def reached_from(self, statement: ast.stmt) -> list[ast.stmt]:
        """Return a statement, and those at the top that define what it names, directly or not."""
        reached = [statement]
        rest = [each for each in self.tree.body if each is not statement and not _is_import(each)]
        for code in reached:
            reached += [each for each in rest if self._bound(each) & self.words_of(code)]
            rest = [each for each in rest if not self._bound(each) & self.words_of(code)]
        return reached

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
        if isinstance(node, (*_SCOPES, ast.Lambda, ast.comprehension)):
            inner = node.target if isinstance(node, ast.comprehension) else node.body
            skipped = inner if isinstance(inner, list) else [inner]
            pending += [child for child in ast.iter_child_nodes(node) if child not in skipped]
        elif not isinstance(node, ast.Name | ast.Constant):
            pending += ast.iter_child_nodes(node)


def bound_by(body: Iterable[ast.AST]) -> set[str]:
    """Return the names that some statements may bind or delete."""
    return _bound_among(own_nodes(body))


def _bound_among(nodes: Iterable[ast.AST]) -> set[str]:
    found = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            found.add(node.id)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            found.add(name)  # of a function, a class, an exception or a pattern
    return found


def parameters_of(function: Definition) -> list[ast.arg]:
    """Return the parameters that have a name of their own, in order."""
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def _names_of(node: Definition | ast.ClassDef) -> Names:
    nodes = list(own_nodes([node.body] if isinstance(node, ast.Lambda) else node.body))
    local = _bound_among(nodes)
    if not isinstance(node, ast.ClassDef):
        local |= {a.arg for a in (*parameters_of(node), node.args.vararg, node.args.kwarg) if a}
    outer = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
    local -= outer | {name for n in nodes if isinstance(n, ast.Nonlocal) for name in n.names}
    yields = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in nodes)
    return Names(frozenset(local), frozenset(outer), yields, _captured_among(nodes))


def _captured_within(node: ast.ListComp | ast.GeneratorExp) -> frozenset[str]:
    """Return those of a generator expression, which is a function; a list comprehension is none."""
    return _captured_among(own_nodes([node] if isinstance(node, ast.GeneratorExp) else []))


def _captured_among(nodes: Iterable[ast.AST]) -> frozenset[str]:
    variables, kept = set[str](), set[str]()
    for node in nodes:
        if isinstance(node, ast.ListComp):
            variables |= bound_by(clause.target for clause in node.generators)
        elif isinstance(node, Definition | ast.GeneratorExp):
            kept |= {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return frozenset(variables & kept)


def _bound(statement: ast.stmt) -> set[str]:
    return bound_by([statement])


def _is_import(statement: ast.stmt) -> bool:
    """Return whether a statement imports things under their own names."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return not any(alias.asname for alias in statement.names)
    return False


def _words_of(statement: ast.stmt) -> set[str]:
    """Return all the names in a statement, of attributes and modules too."""
    fields = ("id", "attr", "name", "module")
    words = (getattr(node, field, None) for node in ast.walk(statement) for field in fields)
    return {word for word in words if isinstance(word, str)}


def _effects_of(statement: ast.stmt) -> list[ast.AST]:
    """Return the calls, the star imports and the assignments to parts within a statement."""
    return [
        node
        for node in ast.walk(statement)
        if isinstance(node, ast.Call)
        or (isinstance(node, ast.alias) and node.name == "*")
        or (isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load))
    ]
