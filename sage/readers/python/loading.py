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
    Value,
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


class Machine(Statements):
    """Loads a file, and calls its functions."""

    escaped = False  # whether code that was not read has been given something of the file's

    def load_file(self) -> None:
        self.run_definitions(self.source.tree.body)
        self.trace.incidental.update(f"#{i}" for i in range(len(self.trace.path.statements)))
        self.loading = False

    def equal_numbers(self, first: Value, second: Value, texts: tuple[str, str]) -> bool:
        if self.loading and not (isinstance(first, int) and isinstance(second, int)):
            raise self.error("a test of field elements outside a function is not read")
        return super().equal_numbers(first, second, texts)

    def run_definitions(self, body: Sequence[ast.stmt]) -> None:
        if not self.loading:
            self.run(body)
            return
        for statement in body:
            scope, limit, before = self.scope, self.step_limit, dict(self.module.slots)
            self.step()
            self.step_limit = min(limit, self.steps + _MAX_STEPS)
            try:
                self.run([statement])
            except (InputError, Raised, Returned, Break, Continue) as error:
                self.scope = scope
                cause = str(error) if isinstance(error, InputError) else "it does not end normally"
                cause = cause.removeprefix(f"{self.source.name}, ").partition("; ")[0]
                self._not_understood(statement, cause, before)
            finally:
                self.step_limit = limit

    def _not_understood(self, statement: ast.stmt, cause: str, before: dict[str, Value]) -> None:
        place = self.source.place(statement)
        what = f"line {place.line}, which is not read ({cause})"
        reached = self.source.reached_from(statement)
        words = {word for code in reached for word in self.source.words_of(code)}
        if found := words & _REFLECTION:
            raise place.error(f"this is not read, and with {min(found)} it could change anything")
        inert = (int, str, Element, Field, Input, Unknown, type(None))
        mentioned = (s.get(w) for s in (before, self.module.slots, self.scope.slots) for w in words)
        defines = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        self.escaped |= defines or not all(isinstance(value, inert) for value in mentioned)
        if self.escaped:
            self._spoil(what)
        for code in reached:
            for node in self.source.effects_of(code):
                self._forget(node, what, code is statement)
        advice = "" if defines else "; say what it holds with --bind"
        for name in bound_by([statement]) - {"*"}:
            self.scope.slots[name] = Unknown(f"{name} comes from {what}{advice}")

    def _spoil(self, what: str) -> None:
        """Forget all that the file's own code, or code that is given its objects, can change."""
        for made in self.loaded:
            if made is self.module:
                changeable = set(self.source.variable)
            elif isinstance(made, Class):
                changeable = {name for name in self.source.stored_attributes if made.owner_of(name)}
            elif isinstance(made, Scope):
                changeable = self.source.nonlocals & made.slots.keys()
            else:
                made.spoiled = f"this list or object may have been changed at {what}"
                continue
            for name in changeable:
                made.slots[name] = Unknown(f"{name} may have been changed at {what}")

    def _forget(self, node: ast.AST, what: str, is_run: bool) -> None:
        """Forget the globals that a call, an import or an assignment to a part may change."""
        changed: set[str] = set()
        if isinstance(node, ast.Attribute | ast.Subscript):  # of something imported or undefined
            root = next((inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)), "")
            known = self.module.slots.get(root)
            is_hook = isinstance(known, Class) and getattr(node, "attr", "").startswith("__")
            if isinstance(known, Input) or is_hook or (is_run and known is None):
                changed = {root}
        elif isinstance(node, ast.alias):
            self.forget_globals(what)
        elif isinstance(node, ast.Call):
            called = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            if called == "var":
                changed = self.module.slots.keys() & set(_strings(node))
            elif called in _LOADERS and (self.source.is_sage or self.imports_sage):
                self.forget_globals(what)
            elif is_run and called not in ("isinstance", "issubclass", "print"):
                given = (getattr(argument, "id", "") for argument in node.args)
                changed = {name for name in given if isinstance(self.module.slots.get(name), Class)}
        for name in changed:
            if isinstance(own := self.module.slots.get(name), Class):
                own.spoiled = f"{own.name} may have been changed at {what}"
            self.module.slots[name] = Unknown(f"{name} may have been changed at {what}")


def _strings(call: ast.Call) -> Iterator[str]:
    for node in ast.walk(call):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from node.value.replace(",", " ").split()
