"""Straight-line programs: what is counted, proved and printed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from isoproof.algebra.counting import Cost, cost_of
from isoproof.algebra.ring import Kind, Op, R, apply


class Input(NamedTuple):
    """A named argument of a program."""

    name: str
    kind: Kind


class Step(NamedTuple):
    """One operation on earlier nodes."""

    op: Op
    args: tuple[int, ...]
    constants: tuple[int, ...]
    kind: Kind


class Output(NamedTuple):
    """A named result of a program."""

    name: str
    node: int


@dataclass(frozen=True)
class Program:
    """A program in single-assignment form. Its nodes are numbered: the inputs, then the steps."""

    inputs: tuple[Input, ...]
    steps: tuple[Step, ...]
    outputs: tuple[Output, ...]

    def kind(self, node: int) -> Kind:
        """Return the field of a node's value."""
        first = len(self.inputs)
        return self.inputs[node].kind if node < first else self.steps[node - first].kind

    def run(self, values: Mapping[str, R]) -> dict[str, R]:
        """Return the outputs by name, from the inputs by name, over any ring."""
        nodes = [values[name] for name, _ in self.inputs]
        like = {kind: values[name] for name, kind in self.inputs}
        for op, args, constants, kind in self.steps:
            nodes.append(apply(op, [nodes[i] for i in args], constants, like.get(kind, nodes[0])))
        return {name: nodes[node] for name, node in self.outputs}

    @cached_property
    def cost(self) -> Cost:
        """The operations of all steps."""
        return Cost.total(
            cost_of(step.op, tuple(map(self.kind, step.args)), step.constants)
            for step in self.steps
        )

    def inputs_read(self) -> set[str]:
        """Return the names of the inputs that a step or an output reads."""
        read = {arg for step in self.steps for arg in step.args} | {n for _, n in self.outputs}
        return {name for node, (name, _) in enumerate(self.inputs) if node in read}

    def pruned(self) -> "Program":
        """Return the program without the steps that no output depends on."""
        first = len(self.inputs)
        live = {node for _, node in self.outputs} | set(range(first))
        for node in reversed(range(first, first + len(self.steps))):
            if node in live:
                live.update(self.steps[node - first].args)
        number = {node: i for i, node in enumerate(sorted(live))}
        steps = tuple(
            step._replace(args=tuple(number[arg] for arg in step.args))
            for node, step in enumerate(self.steps, first)
            if node in live
        )
        outputs = tuple(Output(name, number[node]) for name, node in self.outputs)
        return replace(self, steps=steps, outputs=outputs)

    def __str__(self) -> str:
        """Return the program as three-operand code, one step a line."""
        names = [name for name, _ in self.inputs]
        lines = []
        for i, step in enumerate(self.steps):
            lines.append(f"t{i} = {_expression(step, [names[arg] for arg in step.args])}")
            names.append(f"t{i}")
        return "\n".join(lines + [f"{name} = {names[node]}" for name, node in self.outputs])


_NOTATION = {
    Op.CONST: "{k}",
    Op.ADD: "{0} + {1}",
    Op.SUB: "{0} - {1}",
    Op.NEG: "-{0}",
    Op.MUL: "{0} * {1}",
    Op.SQR: "{0}^2",
    Op.SCALE: "{k} * {0}",
    Op.HALF: "{0} / 2",
    Op.CONJ: "conj({0})",
    Op.INV: "1 / {0}",
}


def _expression(step: Step, args: list[str]) -> str:
    if step.op is Op.SOP:
        terms = zip(step.constants, args[::2], args[1::2], strict=True)
        text = " ".join(f"{'+' if sign > 0 else '-'} {a} * {b}" for sign, a, b in terms)
        return text.removeprefix("+ ")
    return _NOTATION[step.op].format(*args, k=step.constants[0] if step.constants else None)
