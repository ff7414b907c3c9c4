"""Run what lies outside the functions of a file, where much has nothing to do with the formula.

A statement there that is not understood is no error. Instead, everything that it could have
changed becomes unknown, and is refused only if the chosen function then uses it.
"""

import ast
from collections.abc import Iterator, Sequence

from isoproof.readers.c.values import Element
from isoproof.readers.python.source import bound_by
from isoproof.readers.python.statements import Statements
from isoproof.readers.python.values import (
    Break,
    Class,
    Continue,
    Field,
    Input,
    Raised,
    Returned,
    Scope,
    Unknown,
)
from isoproof.support.errors import InputError

_MAX_STEPS = 5000  # of one statement; a longer one is a test or a search, and is not understood
# With these, a statement can change anything, without naming it.
_REFLECTION = {
    *("exec", "eval", "sage_eval", "globals", "locals", "vars", "setattr", "delattr", "getattr"),
    *("builtins", "modules", "patch", "importlib", "import_module", "__import__", "_getframe"),
    *("__dict__", "__code__", "__defaults__", "__kwdefaults__", "__globals__", "__closure__"),
    *("__builtins__", "__setattr__", "__bases__", "__main__", "currentframe", "f_globals"),
}
_LOADERS = {"load", "attach", "inject_variables", "var", "reset", "restore"}


def _words(node: ast.AST) -> Iterator[str]:
    for inner in ast.walk(node):
        for field in ("id", "attr", "name", "module"):
            if isinstance(word := getattr(inner, field, None), str):
                yield word


class Machine(Statements):
    """Loads a file, and calls its functions."""

    in_statement = False
    escaped = False  # whether code that was not read has been given something of the file's

    def load_file(self) -> None:
        self.run_definitions(self.source.tree.body)
        self.trace.incidental.update(f"#{i}" for i in range(len(self.trace.path.statements)))
        self.loading = False

    def equal_numbers(self, first: object, second: object, texts: tuple[str, str]) -> bool:
        if self.loading and not (isinstance(first, int) and isinstance(second, int)):
            raise self.error("a test of field elements outside a function is not read")
        return super().equal_numbers(first, second, texts)

    def run_definitions(self, body: Sequence[ast.stmt]) -> None:
        if not self.loading:
            self.run(body)
            return
        for statement in body:
            scope, limit = self.scope, self.step_limit
            before = {name: self.module.slots.get(name) for name in _words(statement)}
            self.step()
            self.step_limit = min(limit, self.steps + _MAX_STEPS)
            try:
                self.run([statement])
            except (InputError, Raised, Returned, Break, Continue) as error:
                self.scope = scope
                cause = str(error) if isinstance(error, InputError) else "it does not end normally"
                self._not_understood(statement, cause.removeprefix(f"{self.source.name}, "), before)
            finally:
                self.step_limit = limit

    def _not_understood(self, statement: ast.stmt, cause: str, before: dict[str, object]) -> None:
        place, words = self.source.place(statement), set(before)
        what = f"line {place.line}, which is not read ({cause.partition('; ')[0]})"
        mentioned = [*before.values(), *(self.module.slots.get(word) for word in words)]
        mentioned += [self.scope.slots.get(word) for word in words]
        inert = (int, str, Element, Field, Input, Unknown, type(None))
        defines = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        self.escaped |= defines or not all(isinstance(value, inert) for value in mentioned)
        reached = self._reached(statement)
        if found := sorted({word for node in reached for word in _words(node)} & _REFLECTION):
            raise place.error(f"this is not read, and with {found[0]} it could change anything")
        if self.escaped:
            self._spoil(what)
        self._forget_loaded(reached, what)
        for node in (inner for code in reached for inner in ast.walk(code)):
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                root = next((n.id for n in ast.walk(node) if isinstance(n, ast.Name)), "")
                is_local = root in ("self", "cls") or root not in self.module.slots
                if isinstance(self.module.slots.get(root), Input) or (
                    is_local and root in self.inputs
                ):
                    self.module.slots[root] = Unknown(f"{root} is changed at {what}")
        for name in bound_by([statement]) - {"*"}:
            advice = "; say what it holds with --bind" if not defines else ""
            self.scope.slots[name] = Unknown(f"{name} comes from {what}{advice}")

    def _reached(self, statement: ast.stmt) -> list[ast.AST]:
        """Return a statement, and the others of the file that it names, directly or not."""
        reached: list[ast.AST] = [statement]
        rest = [(bound_by([s]), s) for s in self.source.tree.body if s is not statement]
        for node in reached:
            words = set(_words(node))
            reached += [s for names, s in rest if names & words and not self._is_import(s)]
            rest = [(names, s) for names, s in rest if not names & words]
        return reached

    def _is_import(self, statement: ast.stmt) -> bool:
        """Return whether a statement imports things under their own names."""
        imports = isinstance(statement, ast.Import | ast.ImportFrom)
        return imports and not any(alias.asname for alias in statement.names)  # type: ignore[attr-defined]

    def _spoil(self, what: str) -> None:
        """Forget all that the file's own code, or code that is given its objects, can change."""
        nodes = ast.walk(self.source.tree)
        enclosed = {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        for made in self.loaded:
            changeable = set(self.source.variable) if made is self.module else enclosed
            if isinstance(made, Class):
                changeable = self.source.stored_attributes
                made.slots |= dict.fromkeys(changeable & self._assigned_to_classes())
            elif not isinstance(made, Scope):
                made.spoiled = f"this list or object may have been changed at {what}"
                continue
            for name in changeable & made.slots.keys():
                made.slots[name] = Unknown(f"{name} may have been changed at {what}")
        for name in self.source.variable:
            self.module.slots[name] = Unknown(f"{name} may have been changed at {what}")

    def _assigned_to_classes(self) -> set[str]:
        """Return the attributes that are assigned to what may be a class."""
        classes = {"cls", "type", "__class__", *(own.name for own in self.classes)}
        return {
            node.attr
            for node in ast.walk(self.source.tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
            if list(_words(node.value))[:1] and next(_words(node.value)) in classes
        }

    def _forget_loaded(self, reached: Sequence[ast.AST], what: str) -> None:
        """Forget the globals that Sage's `load` or `var`, or a star import, may define."""
        for node in (inner for code in reached for inner in ast.walk(code)):
            called = next(_words(node.func), "") if isinstance(node, ast.Call) else ""
            if isinstance(node, ast.Call) and called == "var":
                for name in self.module.slots.keys() & set(_strings(node)):
                    self.module.slots[name] = Unknown(f"{name} comes from {what}")
            elif called in _LOADERS or (isinstance(node, ast.alias) and node.name == "*"):
                self.forget_globals(what)


def _strings(call: ast.Call) -> Iterator[str]:
    for node in ast.walk(call):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from node.value.replace(",", " ").split()
