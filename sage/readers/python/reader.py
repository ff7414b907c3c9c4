"""Make the listings of a Python or Sage file: of its chosen functions, or of its statements."""

import ast
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from isoproof.readers.c.paths import Path, explore
from isoproof.readers.c.values import Element
from isoproof.readers.listing import Place, Reading
from isoproof.readers.options import Options
from isoproof.readers.python import modulus
from isoproof.readers.python.loading import Machine
from isoproof.readers.python.source import Source, bound_by, own_nodes, parameters_of
from isoproof.readers.python.state import ENCLOSING, KEPT_STATE
from isoproof.readers.python.values import (
    Break,
    Cached,
    Class,
    Continue,
    Decorated,
    Dict,
    Function,
    Input,
    Instance,
    List,
    Raised,
    Returned,
    Scope,
    Unknown,
    Value,
)
from isoproof.readers.results import NO_NUMBER, Leaves, Run, reading_of
from isoproof.readers.trace import Trace, is_within
from isoproof.support.errors import InputError


def read_python(text: str, name: str, options: Options, is_sage: bool) -> Reading:
    """Return one listing for each path."""
    try:
        source = Source(text, name, is_sage)
        functions = _chosen(source, options.functions)
        machines: list[Machine] = []

        def run(path: Path) -> Run:
            steps = machines[-1].steps if machines else 0
            machines.append(Machine(source, Trace(path, options), not functions, steps))
            return _Caller(machines[-1]).run(functions)

        runs = [done for _, done in explore(run)]
    except RecursionError:
        raise InputError(f"{name}: the code or its data is nested too deeply") from None
    written = {slot for machine in machines for slot in machine.written}
    for machine in machines:
        for slot, place in machine.read_first.items():
            if slot in written:
                raise place.error(f"this is read, and is changed by the call, {KEPT_STATE}")
    modulus.settle([machine.modulus for machine in machines], runs)
    return reading_of(runs, source.language, source.end, not functions)


def _definitions(source: Source) -> Iterator[str]:
    for node in own_nodes(source.tree.body):
        if isinstance(node, ast.FunctionDef):
            yield node.name
            inner = (each for each in node.body if isinstance(each, ast.FunctionDef))
            yield from (f"{node.name}.{each.name}" for each in inner)
        elif isinstance(node, ast.ClassDef):
            methods = (m for m in node.body if isinstance(m, ast.FunctionDef))
            yield from (f"{node.name}.{method.name}" for method in methods)


def _chosen(source: Source, wanted: Sequence[str]) -> list[str]:
    """Return the full names of the functions to call; none if the file's statements are meant."""
    defined, chosen = sorted(set(_definitions(source))), []
    top_level = bound_by(source.tree.body)
    for name in wanted:
        found = [full for full in defined if full.endswith(f".{name}")]
        found = [name] if name in (*defined, *top_level) else found
        if len(found) != 1:
            choices = ", ".join(found or defined) or "none"
            fault = "is defined in several places" if found else "is not defined"
            raise Place(source.name).error(f"{name} {fault}; the functions are: {choices}")
        chosen += found
    if wanted or not defined or _computes_from_inputs(source, top_level):
        return chosen
    defined = [name for name in defined if name.partition(".")[0] not in defined or "." not in name]
    if len(defined) > 1:
        raise Place(source.name).error(f"choose a function with --function: {', '.join(defined)}")
    return defined


def _computes_from_inputs(source: Source, top_level: set[str]) -> bool:
    """Return whether the statements outside the functions are a formula of their own."""
    for statement in source.tree.body:
        if isinstance(statement, ast.Return):
            return True
        if isinstance(statement, ast.Assign) and "*" not in top_level:
            nodes = list(own_nodes([statement.value]))
            read = {node.id for node in nodes if isinstance(node, ast.Name)}
            if any(re.fullmatch(r"[XZ]|[XYZab]_?\d", name) for name in read - top_level):
                return True
    return False


def _labels(node: ast.expr | None, key: str) -> Iterator[tuple[str, str]]:
    """Yield the names that a `return` lists, by their positions."""
    if isinstance(node, ast.Name):
        yield key, node.id
    elif isinstance(node, ast.Tuple | ast.List) and not any(
        isinstance(part, ast.Starred) for part in node.elts
    ):
        for index, part in enumerate(node.elts):
            yield from _labels(part, f"{key}[{index}]")


class _Caller:
    """Gives one run its arguments, and collects its results."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.done = machine, Run(machine.trace)
        self.left: dict[str, Value] = {}  # what earlier functions took or returned, by name
        self.aliased: dict[str, Value] = {}  # the outputs that --alias makes inputs

    def run(self, functions: Sequence[str]) -> Run:
        machine, done = self.machine, self.done
        try:
            if functions:
                machine.load_file()
                for name in functions[:-1]:
                    self._call(name, f"{name.rpartition('.')[2]}:return")
                self._call(functions[-1], "return")
            else:
                self._script()
        except Raised as raised:
            return Run(machine.trace, raised=raised.place)
        # An undefined name is an input, whose meaning the prover asks for only if it is used.
        for name, place in machine.undefined.items():
            may_be_imported = machine.starred or machine.source.is_sage
            if not (
                may_be_imported or machine.inputs[name].is_used() or machine.trace.is_bound(name)
            ):
                raise place.error(f"{name} is not defined")
        for given in list(machine.inputs.values()):
            done.changed |= self._changes(given)
        for name, given in self.aliased.items():
            moved = [key for key in done.changed if is_within(key, given.name)]
            done.changed |= {name + k.removeprefix(given.name): done.changed.pop(k) for k in moved}
        likely = (
            n for n in done.variables.keys() - done.minor if n in machine.unread or n[0] in "XYZ"
        )
        results = [
            *done.returned.values(),
            *done.changed.values(),
            *map(done.variables.__getitem__, likely),
        ]
        numbers = (value for value in results if value != NO_NUMBER)
        machine.modulus.needs_reduced(numbers, "a result", machine.source.end)
        return done

    def _script(self) -> None:
        machine = self.machine
        try:
            machine.run(machine.source.tree.body)
        except (Break, Continue):
            raise machine.error("`break` or `continue` stands outside a loop") from None
        except Returned as returned:
            self._keep(returned.value, returned.node, "return")
        for name, value in machine.module.slots.items() if not self.done.returned else ():
            self.done.add_variable(self._leaves(value, name, strict=False), name in machine.unread)

    def _call(self, name: str, key: str) -> None:
        machine = self.machine
        first, _, method = name.partition(".")
        machine.trace.chosen(name)
        function: Value = machine.module.slots.get(first)
        own = None
        defined = (n for n in machine.source.tree.body[::-1] if getattr(n, "name", "") == first)
        machine.node = next(defined, machine.source.tree.body[0])
        if first in machine.source.variable:
            raise machine.error(f"{first} is also assigned inside a function")
        if method and isinstance(machine.known(function), Class):
            own, function = function, machine.slots(function).get(method)
        elif method and isinstance(function, Function):
            function = self._nested(function, method)
        kind = function.kind if isinstance(function, Decorated) else ""
        function = function.function if kind else function
        while isinstance(function, Cached):
            function = function.function
            machine.trace.notes["a cached function is read as on its first call"] = None
        if not isinstance(machine.known(function), Function):
            raise machine.error(f"when the file is loaded, {name} is not a function")
        machine.node = function.node
        if function.node.args.vararg:
            raise machine.error(f"{name} must take its inputs by name, not by *")
        values = {}
        for index, parameter in enumerate(parameters_of(function.node)):
            is_receiver = own is not None and not index and kind != "staticmethod"
            if is_receiver and kind == "classmethod":
                values[parameter.arg] = own
                continue
            value = values[parameter.arg] = self._argument(function, parameter.arg)
            if isinstance(value, Input) and not value.of:
                value.of = own if is_receiver else self._annotated(parameter.annotation)
        for pair in machine.trace.options.aliases:
            if not all(isinstance(values.get(each), Input) for each in pair):
                raise InputError(f"--alias {'='.join(pair)}: {name} has no such parameters")
            values[pair[0]] = values[pair[1]]
            self.aliased[pair[0]] = values[pair[1]]
        self._keep(machine.enter(function, values), machine.last_return, key)

    def _nested(self, outer: Function, name: str) -> Value:
        """Return a function that is defined inside another, which itself is not run.

        Of the outer function's names, the parameters are inputs and the plain functions are known,
        if nothing binds them again. Any other needs a binding.
        """
        machine, source = self.machine, self.machine.source
        assert isinstance(outer.node, ast.FunctionDef)
        scope = Scope(names=source.names_of(outer.node), outer=outer.scope)
        given = {each.arg for each in parameters_of(outer.node)} - outer.defaults.keys()
        for local in source.names_of(outer.node).local:
            binders = [each for each in outer.node.body if local in bound_by([each])]
            is_fixed = local not in source.nonlocals
            match binders:
                case [ast.FunctionDef(decorator_list=[]) as node] if is_fixed and not (
                    node.args.defaults or any(node.args.kw_defaults)
                ):
                    scope.slots[local] = Function(node, scope, {}, local)
                case _ if is_fixed and (
                    machine.trace.is_bound(local) or (local in given and not binders)
                ):
                    scope.slots[local] = Input(local, is_global=True)
                case _:
                    reason = f"{local} gets its value in {outer.name}, which is not run; see --bind"
                    scope.slots[local] = Unknown(reason)
        scope.serial = ENCLOSING  # it outlives the call, like all that was loaded
        return scope.slots.get(name)

    def _annotated(self, annotation: ast.expr | None) -> Class | None:
        name = getattr(annotation, "id", None) or getattr(annotation, "value", None)
        found = self.machine.module.slots.get(name) if isinstance(name, str) else None
        stated = isinstance(found, Class) and found.name in self.machine.trace.options.operations
        return found if isinstance(found, Class) and not stated else None

    def _argument(self, function: Function, name: str) -> Value:
        trace = self.machine.trace
        if trace.is_bound(f"{function.name}:{name}"):
            return self.machine.given(f"{function.name}:{name}")
        if name in self.left:
            self.done.hand_over(name)
            return self.left[name]
        if name in function.defaults and not trace.is_bound(name):
            trace.notes[f"{name} has its default value; --bind or --assume gives it another"] = None
            return function.defaults[name]
        return self.left.setdefault(name, self.machine.given(name))

    def _keep(self, value: Value, node: ast.expr | None, key: str) -> None:
        labels = dict(_labels(node, key))
        self.done.labels |= labels
        self.done.returned |= self._leaves(value, key, strict=True) if value is not None else {}
        for position, label in labels.items():
            part = value
            for index in position.removeprefix(key).replace("]", "").split("[")[1:]:
                part = self.machine.item(part, int(index))
            self.left[label] = part

    def _leaves(self, value: Value, name: str, strict: bool) -> Leaves:
        """Return the numbers in a value. If `strict`, a list may hold nothing else."""
        machine, found = self.machine, Leaves({name: NO_NUMBER})
        machine.step()
        parts: dict[str, Value] = {}
        if isinstance(value, Element | int | Fraction):
            return {name: machine.scalar(value)}
        if isinstance(value, Input):
            if value.origin and not value.is_element and not strict:
                return found
            found, parts = {name: Element(value.name)}, {**value.parts, **value.written}
            parts = {s: v for s, v in parts.items() if s in value.written or self._changes(v)}
        elif isinstance(value, List | tuple):
            parts = {f"[{i}]": part for i, part in enumerate(machine.values(value))}
        elif isinstance(value, Instance | Dict):
            keys = list(machine.slots(value))
            parts = {
                f"[{k}]" if isinstance(k, int) else f".{k}": machine.read(value, k) for k in keys
            }
            if isinstance(value, Dict):
                self.done.labels |= {
                    name + s: s[1:] for s in parts if name == "return" and "." in s
                }
                self.done.labels.pop(name, None)
        elif strict:
            machine.known(value)
            raise machine.error(f"{name} is neither a field element nor made of them")
        for suffix, part in parts.items():
            found |= self._leaves(part, name + suffix, strict and suffix.startswith("["))
        return found

    def _changes(self, given: Input) -> Leaves:
        """Return what the call has written into an input."""
        found = Leaves()
        for suffix, part in given.parts.items():
            if suffix not in given.written:
                found |= self._changes(part)
        for suffix, value in given.written.items():
            found |= self._leaves(value, given.name + suffix, strict=False)
        return found
