"""Names and storage, and the watch for state that one call leaves for the next."""

import ast
import builtins
from typing import Any, TypeVar

from isoproof.readers.c.values import Element
from isoproof.readers.listing import Place
from isoproof.readers.python.source import INCLUSIVE_RANGE, Source
from isoproof.readers.python.values import Class, Input, List, Mutable, Scope, Unknown, Value
from isoproof.readers.trace import MAX_LENGTH, MAX_STEPS, Trace
from isoproof.support.errors import InputError

M = TypeVar("M", bound=Mutable)
ENCLOSING = -1  # the serial number of the scope around a chosen function that is nested
KEPT_STATE = "so one call would depend on the one before"


class State:
    """The part of a machine that keeps its objects."""

    def __init__(self, source: Source, trace: Trace, is_script: bool, steps: int) -> None:
        self.source, self.trace, self.is_script, self.steps = source, trace, is_script, steps
        self.step_limit = MAX_STEPS
        self.node: ast.AST = source.tree  # what is being run
        self.loading = not is_script
        self.loaded: list[Mutable] = []
        self.module = self.scope = self.new(Scope())
        self.classes: list[Class] = []
        self.inputs: dict[str, Input] = {}
        self.undefined: dict[str, Place] = {}  # the names that a call reads, and nothing defines
        self.unread: set[str] = set()  # the globals whose last value nothing has read
        # The slots of loaded objects that the call writes, and those that it reads before that.
        self.written: set[tuple[int, Any]] = set()
        self.read_first: dict[tuple[int, Any], Place] = {}

    @property
    def here(self) -> Place:
        return self.source.place(self.node)

    def error(self, message: str) -> InputError:
        return self.here.error(message)

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > self.step_limit:
            raise self.error(f"more than {self.step_limit:,} steps")

    def known(self, value: Value) -> Value:
        """Return a value that is about to be used."""
        if isinstance(value, Unknown):
            raise self.error(value.reason)
        return value

    # Storage

    def new(self, made: M) -> M:
        if self.loading:
            made.serial = len(self.loaded)
            self.loaded.append(made)
        return made

    def new_list(self, values: list[Value]) -> List:
        self.fits(len(values))
        return self.new(List(dict(enumerate(values))))

    def fits(self, length: int) -> None:
        if length > MAX_LENGTH:
            raise self.error(f"a sequence has more than {MAX_LENGTH:,} items")
        self.step(max(length, 0) // 8)

    def slots(self, holder: Mutable) -> dict[Any, Value]:
        if holder.spoiled:
            raise self.error(holder.spoiled)
        return holder.slots

    def read(self, holder: Mutable, key: Any) -> Value:
        """Return what a slot holds. The caller has seen that there is one."""
        if (
            holder.serial is not None
            and not self.loading
            and (holder.serial, key) not in self.written
        ):
            self.read_first.setdefault((holder.serial, key), self.here)
        return self.slots(holder)[key]

    def write(self, holder: Mutable, key: Any, value: Value) -> None:
        if key not in self.slots(holder) and holder is not self.module:
            self.resize(holder)
        if holder.serial is not None and not self.loading:
            self.written.add((holder.serial, key))
        holder.slots[key] = value

    def resize(self, holder: Mutable) -> None:
        if holder.serial is not None and not self.loading:
            raise self.error(f"this changes an object that outlives the call, {KEPT_STATE}")

    # Names

    def _home(self, name: str) -> Scope:
        """Return the scope that a name belongs to."""
        if name.startswith("__") and not name.endswith("__"):
            raise self.error(f"{name} is not read, since a class would rename it")
        scope: Scope | None = self.scope
        is_captured = False
        while scope is not None and scope.names is not None:
            if scope is self.scope or not scope.is_class:
                if name in scope.names.local:
                    if is_captured:
                        raise self.error(
                            f"a list comprehension has another {name} beside a closure, and "
                            "versions of Python disagree on this one; rename either"
                        )
                    return scope
                is_captured |= name in scope.names.captured
                if name in scope.names.declared_global:
                    break
            scope = scope.outer
        return self.module

    def store(self, name: str, value: Value) -> None:
        home = self._home(name)
        if home is self.module:
            self.unread.add(name)
            if self.is_script and isinstance(value, Element):
                value = self.copied(value)
        self.write(home, name, value)

    def copied(self, value: Element) -> Element:
        """Return an element under a name of its own, so that its reads can be told apart."""
        return self.trace.apply("copy", [value], self.here)

    def load(self, name: str) -> Value:
        home = self._home(name)
        if home is self.module or (home.is_class and name not in home.slots):
            return self._global(name)
        if name not in self.slots(home):
            raise self.error(f"{name} is read before it has a value")
        value = self.read(home, name)
        if isinstance(value, Input) and home.serial == ENCLOSING:
            return self.given(name, is_global=True)
        return value

    def _global(self, name: str) -> Value:
        self.unread.discard(name)
        value = self.module.slots.get(name)
        if not self.loading and not self.is_script and (0, name) not in self.written:
            is_variable = name in self.source.variable
            if is_variable or isinstance(value, Unknown):
                if self.trace.is_bound(name):
                    self.trace.notes[f"the global {name} is taken to be what its binding says"] = (
                        None
                    )
                    return self.given(name, is_global=True)
                if is_variable:
                    line = self.source.place(self.source.variable[name]).line
                    raise self.error(
                        f"the global {name} is assigned after line {line}, {KEPT_STATE}; "
                        "if it is an input, say what it holds with --bind"
                    )
            elif (
                name in self.module.slots
                and not isinstance(value, Input)
                and name in self.trace.options.bound
                and name not in self.inputs
            ):
                raise self.error(f"the file gives {name} a value, so --bind cannot")
        if name in self.module.slots:
            return self.read(self.module, name)
        if name == "__name__":
            return Unknown("whether the file is run or imported is not known")
        is_builtin = hasattr(builtins, name) or name == INCLUSIVE_RANGE
        if not (is_builtin or self.loading or self.is_script):
            self.undefined.setdefault(name, self.here)
        return self.given(name, is_global=True, origin=f"builtins.{name}" if is_builtin else "")

    def given(self, name: str, is_global: bool = False, origin: str = "") -> Input:
        """Return the input of this name."""
        found = self.inputs.setdefault(name, Input(name, is_global, origin))
        if (found.is_global, found.origin) != (is_global, origin):
            raise self.error(f"{name} names two inputs, such as a parameter and a global")
        return found
