"""Miller steps that multiply by a conjugate, as papers print them, where the SPEC divides."""

from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder, Value
from isoproof.algebra.ring import Op, apply
from isoproof.support.errors import InputError


def conjugates_as_inverses(program: Program) -> Program:
    """Return a step in which each conjugate factor of N has moved to D, and each of D to N."""
    if not any(step.op is Op.CONJ for step in program.steps):
        return program
    recorder = Recorder()
    inputs = [recorder.input(name, kind) for name, kind in program.inputs]
    one = inputs[0].lift(1)
    # Each node is a numerator, and a denominator if a conjugate has gone into it.
    nodes: list[tuple[Value, Value | None]] = [(value, None) for value in inputs]
    for op, args, constants, _ in program.steps:
        above, below = [nodes[i][0] for i in args], [nodes[i][1] for i in args]
        filled = [one if value is None else value for value in below]
        if op is Op.CONJ:
            nodes.append((filled[0], above[0]))
        elif all(value is None for value in below):
            nodes.append((apply(op, above, constants, one), None))
        elif op in (Op.MUL, Op.SQR, Op.INV):
            nodes.append((apply(op, above, (), one), apply(op, filled, (), one)))
        elif op in (Op.NEG, Op.SCALE, Op.HALF):
            nodes.append((apply(op, above, constants, one), filled[0]))
        else:
            raise InputError("a conjugate may only be a factor of f, not a term of a sum")
    outputs = {name: nodes[node][0] for name, node in program.outputs}
    for name, node in program.outputs:
        if (denominator := nodes[node][1]) is not None:
            if name[0] not in "ND":
                raise InputError("a conjugate may only be a factor of f, not a part of the point")
            outputs[{"N": "D", "D": "N"}[name[0]] + name[1:]] *= denominator
    return recorder.program(outputs).pruned()
