"""Give the names of a listing their meaning under a SPEC, and record it as programs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder, Value
from isoproof.algebra.ring import Kind, Op, apply
from isoproof.prover import outputs
from isoproof.prover.spec import Spec, conjugate_name
from isoproof.readers.listing import (
    MAX_NESTING,
    Expression,
    Item,
    Listing,
    Operand,
    Place,
    Statement,
    evaluate,
    lift,
    lone_name,
    names,
)

SCALE = "C"  # the denominator of a Montgomery coefficient a = A / C
# What these names mean on a Montgomery curve, unless a formula says otherwise.
_CURVE_CONSTANTS: dict[str, Callable[[Value, Value], Value]] = {
    "A": lambda a, c: a * c,
    SCALE: lambda _, c: c,
    "A24plus": lambda a, c: (a + 2) * c,
    "A24minus": lambda a, c: (a - 2) * c,
    "C24": lambda _, c: 4 * c,
}


@dataclass(frozen=True)
class Subject:
    """A formula to be judged. All programs but `body` take the SPEC's inputs and `parameters`."""

    program: Program  # gives the SPEC's outputs
    parameters: tuple[str, ...]  # any non-zero values
    assumptions: Mapping[str, Program]  # by their text; each gives one value that is 0
    requirements: Mapping[str, Program]  # by their text; each gives one value that is not 0
    arguments: Program  # gives the inputs of `body`
    body: Program  # the formula as it was written, which is what costs
    notes: tuple[str, ...] = ()


def link(
    listing: Listing,
    spec: Spec,
    binds: Sequence[Statement] = (),
    assumptions: Sequence[Statement] = (),
) -> Subject:
    """Return a listing as a subject. `binds` and `assumptions` are equations from outside it."""
    for bind in binds:
        if lone_name(bind.left[0]) is None:
            raise bind.left[0][0].place.error("write NAME=MEANING, with the formula's name first")
    returned = [bind for bind in binds if outputs.is_output(bind, spec)]
    listing = replace(listing, statements=(*listing.statements, *assumptions))
    return _Linker(listing, spec, [bind for bind in binds if bind not in returned]).run(returned)


class _Linker:
    """Runs a listing twice over: as it stands for its cost, and with meanings for the proof."""

    def __init__(self, listing: Listing, spec: Spec, binds: Sequence[Statement]) -> None:
        self.listing, self.spec = listing, spec
        self.whole, self.body = Recorder(), Recorder()
        self.inputs = {name: self.whole.input(name, spec.kind_of(name)) for name in spec.inputs}
        self.like = next(iter(self.inputs.values()))
        self.parameters: dict[str, Value] = {}
        self.declared = {item.value for s in self._all("parameter") for item in names(*s.left)}
        self.declared -= {"a24", SCALE, "C24"} if spec.montgomery else set()
        # The expression that defines a name, and whether it is in the SPEC's own terms.
        self.definitions: dict[str, tuple[Expression, bool]] = {}
        self.equations: list[Statement] = []
        for bind in binds:
            self._define(bind, True)
        for assumption in self._all("assume"):
            self._assume(assumption)
        self.initial: dict[str, Operand] = {}
        self.pending: list[str] = []
        self.arguments: dict[str, Value] = {}
        self.meant: dict[str, Operand] = {}  # the names assigned so far, in `whole`
        self.written: dict[str, Operand] = {}  # those and the arguments, in `body`

    def _all(self, keyword: str) -> list[Statement]:
        return [statement for statement in self.listing.statements if statement.keyword == keyword]

    def _define(self, statement: Statement, bound: bool) -> None:
        ((item,),) = statement.left
        if item.value in self.definitions:
            raise item.place.error(f"{item.value} already has a meaning")
        self.definitions[item.value] = statement.right[0], bound

    def _assume(self, statement: Statement) -> None:
        """Tell a definition from an equation that restricts what already has a meaning."""
        name = lone_name(statement.left[0])
        constant = self.spec.montgomery and name in _CURVE_CONSTANTS and name not in self.declared
        if name is None or name in self.inputs or name in self.definitions or constant:
            self.equations.append(statement)
            if name is None and "a24" in (item.value for item in names(*statement.left)):
                self.declared.add("a24")
        else:
            self._define(statement, False)

    def _parameter(self, name: str) -> Value:
        if name not in self.parameters:
            self.parameters[name] = self.whole.input(name, self.spec.kind)
        return self.parameters[name]

    def _standard(self, name: str) -> Value | None:
        """Return what a name means in the SPEC."""
        if name in self.inputs:
            return self.inputs[name]
        if self.spec.montgomery and name == "a24":
            return (self.inputs["a"] + 2) / 4
        if self.spec.montgomery and name in _CURVE_CONSTANTS:
            return _CURVE_CONSTANTS[name](self.inputs["a"], self._parameter(SCALE))
        return self._parameter(name) if name == "f" and self.spec.miller_power else None

    def _start(self, item: Item) -> Operand:
        """Return what a name means before the formula assigns to it."""
        name = item.value
        if name not in self.initial:
            self.initial[name] = self._resolve(name, item.place)
        return self.initial[name]

    def _resolve(self, name: str, place: Place) -> Operand:
        if name in self.definitions:
            if name in self.pending or len(self.pending) >= MAX_NESTING // 2:
                fault = "in terms of itself" if name in self.pending else "through too many others"
                raise place.error(f"{name} is defined {fault}")
            expression, bound = self.definitions[name]
            self.pending.append(name)
            value = evaluate(expression, self._bound_name if bound else self._start)
            self.pending.pop()
            return value
        if name in self.declared and name not in self.inputs:
            return self._parameter(name)
        if name in self.listing.uninitialised or "#" in name:
            raise place.error(f"{name.partition('#')[0]} is read before it has a value")
        standard = self._standard(name)
        if standard is None:
            raise place.error(f"undefined name {name}; {self._advice(name)}")
        return standard

    def _advice(self, name: str) -> str:
        known = {*self.inputs, *self.definitions, *self.meant}
        for cut in range(1, min(len(name), 40)):
            if name[:cut] in known and name[cut:] in known:
                return f"write a product as {name[:cut]}*{name[cut:]}"
        return f"the inputs of {self.spec.name} are {', '.join(self.inputs)} (see --bind)"

    def _bound_name(self, item: Item) -> Operand:
        """In a binding, the SPEC's own names come first, so that two can be exchanged."""
        own = item.value in (*self.inputs, "A", SCALE, self.pending[-1])
        standard = self._standard(item.value) if own else None
        return self._start(item) if standard is None else standard

    def _current(self, item: Item) -> Operand:
        return self.meant[item.value] if item.value in self.meant else self._start(item)

    def _as_written(self, item: Item) -> Operand:
        if item.value not in self.written:
            self.arguments[item.value] = meaning = lift(self._start(item), self.like)
            self.written[item.value] = self.body.input(item.value, meaning.kind)
        return self.written[item.value]

    def _difference(self, statement: Statement, read: Callable[[Item], Operand]) -> Value:
        minus = Item("-", None, statement.left[0][0].place)
        return lift(evaluate((*statement.left[0], *statement.right[0], minus), read), self.like)

    def run(self, returned: Sequence[Statement]) -> Subject:
        required = {}
        for statement in self.listing.statements:
            if statement.keyword == "require":
                required[statement.text] = self._difference(statement, self._current)
            elif statement.keyword == "compute":
                targets = [item.value for item in names(*statement.left)]
                meant = [evaluate(value, self._current) for value in statement.right]
                written = [evaluate(value, self._as_written) for value in statement.right]
                self.meant.update(zip(targets, meant, strict=True))
                self.written.update(zip(targets, written, strict=True))
        assumed = {s.text: self._difference(s, self._start) for s in self.equations}

        used: dict[str, None] = {}

        def final(item: Item) -> Value:
            used[item.value] = None
            return lift(self._current(item), self.like)

        results, notes = outputs.find(self.listing, self.spec, returned, final)
        program = self._program({name: lift(value, self.like) for name, value in results.items()})
        if self.spec.miller_power and "f" in results:
            program = outputs.quotient_form(program, self.spec.miller_power, self.listing.end)
        conditions = self._program(assumed | required)
        if self.spec.conjugates and (conditions.outputs or self.parameters):
            raise self.listing.end.error(
                "assumptions and parameters cannot be used with conjugates"
            )
        if self.spec.conjugates:
            program = without_conjugates(program)
        elif any(step.op is Op.CONJ for step in (*program.steps, *conditions.steps)):
            message = f"{self.spec.name} is about rational functions, and a conjugate is none"
            raise self.listing.conjugates()[0].error(message)
        return Subject(
            program,
            tuple(self.parameters),
            {text: self._program({"zero": value}) for text, value in assumed.items()},
            {text: self._program({"nonzero": value}) for text, value in required.items()},
            self._program(self.arguments),
            self._body([name for name in used if name in self.meant]),
            (*self.listing.notes, *notes),
        )

    def _program(self, values: Mapping[str, Value]) -> Program:
        return self.whole.program(values).pruned()

    def _body(self, results: Sequence[str]) -> Program:
        """Return the computation as written, with its own names for the results."""
        if not self.arguments:
            self.body.input(self.spec.inputs[0], self.like.kind)
        first = Value(self.body, 0, self.body.nodes[0].kind)
        return self.body.program({name: lift(self.written[name], first) for name in results})


def without_conjugates(program: Program) -> Program:
    """Return a program that conjugates nothing, but takes the conjugates of its inputs too."""
    if not any(step.op is Op.CONJ for step in program.steps):
        return program
    recorder, nodes = Recorder(), []
    for name, kind in program.inputs:
        value = recorder.input(name, kind)
        nodes.append((value, recorder.input(conjugate_name(name)) if kind is Kind.FP2 else value))
    for op, args, constants, _ in program.steps:
        if op is Op.CONJ:
            nodes.append(nodes[args[0]][::-1])
        else:
            left, right = (
                apply(op, [nodes[i][k] for i in args], constants, nodes[0][0]) for k in (0, 1)
            )
            nodes.append((left, right))
    return recorder.program({name: nodes[node][0] for name, node in program.outputs}).pruned()
