"""Make the listings of Rust, Go or Magma: of the chosen functions, or of pasted statements."""

import itertools
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from isoproof.readers.c.paths import ZERO, Path, explore
from isoproof.readers.c.values import Element
from isoproof.readers.listing import Place, Reading
from isoproof.readers.options import Options
from isoproof.readers.pasted.calls import Machine
from isoproof.readers.pasted.go import Go
from isoproof.readers.pasted.magma import Magma
from isoproof.readers.pasted.rust import Rust
from isoproof.readers.pasted.statements import Raised, Returned
from isoproof.readers.pasted.storage import Cell, Pointer, Record, Value, copy, target_of
from isoproof.readers.pasted.syntax import Definition, Node, Parser, Variable, type_name
from isoproof.readers.results import NO_NUMBER, Leaves, Run, reading_of
from isoproof.readers.trace import Trace
from isoproof.support.errors import InputError

_PARSERS = {parser.language: parser for parser in (Rust, Go, Magma)}


def read_pasted(text: str, name: str, options: Options, language: str) -> Reading:
    """Return one listing for each path."""
    try:
        parser = _PARSERS[language](text, name)
        functions = _chosen(parser, options.functions)
        script = () if functions else parser.statements("the end")
        steps = 0

        def run(path: Path) -> Run:
            nonlocal steps
            machine = Machine(parser, Trace(path, options), not functions, steps)
            done = _Caller(machine).run(functions, script)
            steps = machine.steps
            return done

        runs = [done for _, done in explore(run)]
    except RecursionError:
        raise InputError(f"{name}: the code or its data is nested too deeply") from None
    return reading_of(runs, language, parser.end, not functions)


def _full_name(definition: Definition) -> str:
    return f"{definition.owner}.{definition.name}".removeprefix(".")


def _chosen(parser: Parser, wanted: Sequence[str]) -> list[Definition]:
    """Return the functions to call; none if the statements outside them are meant."""
    defined, chosen, file = parser.definitions, [], Place(parser.end.source)
    for name in wanted:
        found = [each for each in defined if _full_name(each) == name.replace("::", ".")]
        found = found or [each for each in defined if each.name == name]
        if len(found) != 1 or name in parser.globals:
            choices = ", ".join(map(_full_name, found or defined)) or "none"
            fault = "is defined more than once" if found else "is not defined"
            raise file.error(f"{name} {fault}; the functions are: {choices}")
        chosen += found
    pairs = itertools.pairwise(token.text for token in parser.outside)
    computes = any(re.fullmatch(r"[XZ]\d", name) and sign in ("=", ":=") for name, sign in pairs)
    if wanted or not defined or computes:
        return chosen
    if len(defined) > 1:
        raise file.error(
            f"choose a function with --function: {', '.join(map(_full_name, defined))}"
        )
    return _chosen(parser, [defined[0].name])


class _Caller:
    """Gives one run its arguments, and collects its results."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.done, self.end = machine, Run(machine.trace), machine.parser.end
        self.arguments: dict[str, Cell] = {}  # also what earlier functions returned, by name
        self.seen: dict[str, Cell] = {}  # what the caller keeps a pointer to

    def run(self, functions: Sequence[Definition], script: Sequence[Node]) -> Run:
        machine = self.machine
        machine.refuse_own_operators()
        try:
            for index, definition in enumerate(functions, 1):
                self._call(definition, f"{definition.name}:" * (index < len(functions)) + "return")
            machine.run(script, is_last=True)
        except Returned as returned:
            self._keep(returned.values, returned.nodes, "return")
        except Raised as raised:
            return Run(machine.trace, raised=raised.place)
        if clash := machine.given.keys() & self.arguments.keys():
            raise self.end.error(f"{min(clash)} names two inputs: a parameter and a global")
        for name, cell in self.seen.items():
            self.done.changed |= self._changes(cell, name)
        if not functions:
            self._collect_variables()
        return self.done

    def _collect_variables(self) -> None:
        variables = self.done.variables
        for name, cell in self.machine.given.items():
            variables |= self._changes(cell, name)
        for name, cell in self.machine.scopes[0].items() if not self.done.returned else ():
            if name in self.machine.given and self.machine.given[name].is_changed():
                raise self.end.error(f"{name} is both written to and declared again; rename one")
            target = target_of(cell, self.end)
            is_alias = target is not cell and bool(target.name)
            leaves = self._leaves(None if is_alias else target.value, name)
            self.done.add_variable(leaves, not target.is_read)

    def _call(self, definition: Definition, key: str) -> None:
        machine = self.machine
        machine.trace.chosen(definition.name)
        function = machine.parser.parsed(definition)
        cells = {p.name: self._argument(definition.name, p) for p in function.parameters}
        for output, given in machine.trace.options.aliases:
            if not all(
                isinstance(getattr(cells.get(n), "value", 0), Pointer) for n in (output, given)
            ):
                raise InputError(
                    f"--alias {output}={given}: {definition.name} has no such pointers"
                )
            cells[output].value = cells[given].value
            self.seen.pop(given, None)
            self.seen[output] = cells[given].value.target
        place = machine.parser.tokens[definition.first].place
        values = machine.enter(function, definition.owner, list(cells.values()), place)
        self._keep(values, machine.last_return, key)

    def _argument(self, function: str, parameter: Variable) -> Cell:
        name = own = parameter.name
        if self.machine.trace.is_bound(f"{function}:{name}"):
            name = f"{function}:{name}"
        self.done.hand_over(name)
        given = Record(source=name, type=type_name(parameter.type))
        kept = self.arguments.setdefault(name, Cell(given, name, is_given=True))
        if parameter.is_pointer:
            self.seen[name] = kept
            return Cell(Pointer(kept), own)
        # A struct that is passed by value may still hold pointers to what its caller has.
        copied = self.end if self.machine.language == "Go" else None
        return Cell(copy(kept.value), own, holds_no_pointer=True, copied_at=copied)

    def _keep(self, values: Sequence[Value], nodes: Sequence[Node], key: str) -> None:
        keys = [key] if len(values) == 1 else [f"{key}[{i}]" for i in range(len(values))]
        for position, value in zip(keys, values, strict=True):
            self.done.returned |= self._leaves(value, position)
        if len(nodes) == len(values):
            for position, value, node in zip(keys, values, nodes, strict=True):
                for place, name, part in self._labels(position, value, node):
                    self.done.labels[place] = name
                    if key != "return":
                        self.arguments[name] = Cell(part, name)

    def _labels(self, key: str, value: Value, node: Node) -> Iterator[tuple[str, str, Value]]:
        """Yield the names that a `return` lists, by their positions."""
        if node.kind == "name" and "::" not in node.value:
            yield key, node.value, value
        elif node.kind == "list":
            for part, (suffix, cell) in zip(node.parts, value.members.items(), strict=True):
                yield from self._labels(key + suffix, cell.value, part)

    def _leaves(self, value: Value, name: str) -> Leaves:
        self.machine.step(self.end)
        if isinstance(value, Pointer):
            return self._leaves(value.target.value, name)
        if isinstance(value, Element | int | Fraction) and not isinstance(value, bool):
            return {name: value}
        if not isinstance(value, Record):
            return {name: NO_NUMBER}
        whole = Element(value.source) if value.source else ZERO if value.is_zero else NO_NUMBER
        found: Leaves = {name: whole}
        for suffix, cell in value.members.items():
            if not value.source or cell.is_changed():
                found |= self._leaves(cell.value, name + suffix)
        return found

    def _changes(self, cell: Cell, name: str) -> Leaves:
        """Return what has been written into an input."""
        if cell.is_written:
            return self._leaves(cell.value, name)
        members = cell.value.members.items() if isinstance(cell.value, Record) else ()
        return {
            k: v for suffix, each in members for k, v in self._changes(each, name + suffix).items()
        }
