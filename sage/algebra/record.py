"""The recording ring: running a function over it gives the function's straight-line program."""

from collections.abc import Mapping, Sequence
from typing import NoReturn, Self

from isoproof.algebra.program import Input, Output, Program, Step
from isoproof.algebra.ring import Kind, Op, Traced, result_kind
from isoproof.support.errors import InputError


class Recorder:
    """Collects the steps done on its values. Inputs may be declared at any time.

    >>> recorder = Recorder()
    >>> x, z = recorder.input("x"), recorder.input("z")
    >>> print(recorder.program({"y": (x + z) ** 2}).cost)
    1S + 1a
    """

    def __init__(self) -> None:
        self.nodes: list[Input | Step] = []

    def input(self, name: str, kind: Kind = Kind.FP2) -> "Value":
        """Return a new input."""
        return self.add(Input(name, kind))

    def add(self, node: Input | Step) -> "Value":
        """Return the value of a new node."""
        self.nodes.append(node)
        return Value(self, len(self.nodes) - 1, node.kind)

    def program(self, outputs: Mapping[str, "Value"]) -> Program:
        """Return every step so far, used or not, as a program with the given outputs."""
        inputs = {i: node for i, node in enumerate(self.nodes) if isinstance(node, Input)}
        steps = {i: node for i, node in enumerate(self.nodes) if isinstance(node, Step)}
        number = {old: new for new, old in enumerate([*inputs, *steps])}
        return Program(
            tuple(inputs.values()),
            tuple(s._replace(args=tuple(number[arg] for arg in s.args)) for s in steps.values()),
            tuple(Output(name, number[value.node]) for name, value in outputs.items()),
        )


class Value(Traced):
    """A node of a program that is being recorded."""

    __slots__ = ("node", "recorder")

    def __init__(self, recorder: Recorder, node: int, kind: Kind) -> None:
        self.recorder, self.node, self.kind = recorder, node, kind

    def emit(self, op: Op, args: Sequence[Self], constants: tuple[int, ...] = ()) -> Self:
        kind = result_kind(args, self.kind)
        step = Step(op, tuple(arg.node for arg in args), constants, kind)
        return type(self)(self.recorder, self.recorder.add(step).node, kind)

    def __bool__(self) -> NoReturn:
        raise InputError("a formula is straight-line: it cannot branch on a value")

    def __eq__(self, other: object) -> NoReturn:
        raise InputError("a formula is straight-line: it cannot compare values")

    __hash__ = object.__hash__
