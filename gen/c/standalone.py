"""Print a user's program as one C function in plain field calls, which needs no library of ours."""

from collections.abc import Iterator, Sequence
from itertools import count

from isoproof.algebra.program import Program, Step
from isoproof.algebra.ring import Kind, Op
from isoproof.gen.c.text import comment, dereferenced, identifier, prototype, unused

_SMALL = 1 << 30  # the largest integer that a plain call takes
_PlainCall = tuple[str, Kind, list[str]]  # operation, field and arguments


def _large_constant(k: int, kind: Kind, target: str, spare: str) -> Iterator[_PlainCall]:
    """Yield the calls that build an integer from small digits, by Horner's rule."""
    shifts = range(0, k.bit_length(), _SMALL.bit_length() - 1)
    top, *digits = (k // abs(k) * ((abs(k) >> shift) % _SMALL) for shift in reversed(shifts))
    yield "set_small", kind, [target, str(top)]
    for digit in digits:
        yield "mul_small", kind, [target, target, str(_SMALL)]
        yield "set_small", kind, [spare, str(digit)]
        yield "add", kind, [target, target, spare]


def _plain_calls(
    step: Step, target: str, args: Sequence[tuple[str, Kind]], spare: Iterator[str]
) -> Iterator[_PlainCall]:
    """Yield the calls that carry out a step."""
    if step.op is Op.SOP:
        for i, sign in enumerate(step.constants):
            term = next(spare) if i else target
            yield from _plain_calls(step._replace(op=Op.MUL), term, args[2 * i : 2 * i + 2], spare)
            if i:
                yield "add" if sign > 0 else "sub", step.kind, [target, target, term]
            elif sign < 0:
                yield "neg", step.kind, [target, target]
        return
    if step.constants and abs(step.constants[0]) > _SMALL:
        factor = next(spare) if args else target
        yield from _large_constant(step.constants[0], step.kind, factor, next(spare))
        if args:
            yield "mul", step.kind, [target, factor, args[0][0]]
        return
    if step.op is Op.MUL and args[0][1] is not args[1][1]:
        ordered = sorted(args, key=lambda arg: arg[1] is Kind.FP)
        yield "mul_fp", step.kind, [target, *(place for place, _ in ordered)]
        return
    places = [place if kind is step.kind else next(spare) for place, kind in args]
    for place, (source, _) in zip(places, args, strict=True):
        if place != source:
            yield "from_fp", step.kind, [place, source]
    constants = step.constants if step.op in (Op.CONST, Op.SCALE) else ()
    operation = {Op.CONST: "set_small", Op.SCALE: "mul_small"}.get(step.op, step.op.value)
    yield operation, step.kind, [target, *places, *map(str, constants)]


def print_standalone(program: Program, name: str) -> str:
    """Return one C function for the program, in calls such as `fp2_add(&r, &a, &b)`."""
    program = program.pruned()
    types = {Kind.FP: "fp", Kind.FP2: "fp2"}
    names: list[str] = []
    for given, _ in (*program.inputs, *program.outputs):
        names.append(unused(identifier(given), names))
    inputs, outputs = names[: len(program.inputs)], names[len(program.inputs) :]
    fresh = (f"&t{i}" for i in count() if f"t{i}" not in names)

    places, lines = list(inputs), []
    declared = set(inputs)
    for step in program.steps:
        args = [(places[arg], program.kind(arg)) for arg in step.args]
        places.append(next(fresh))
        for operation, kind, arguments in _plain_calls(step, places[-1], args, fresh):
            declaration = "" if arguments[0] in declared else f"{types[kind]} {arguments[0][1:]}; "
            declared.add(arguments[0])
            lines.append(f"{declaration}{types[kind]}_{operation}({', '.join(arguments)});")
    kinds = [types[program.kind(node)] for _, node in program.outputs]
    for _, node in program.outputs:
        if places[node] in inputs:  # saved first, since an output may alias it
            saved, places[node] = places[node], next(fresh)
            lines.append(f"{types[program.kind(node)]} {dereferenced(places[node])} = *{saved};")
    for output, (_, node) in zip(outputs, program.outputs, strict=True):
        lines.append(f"*{output} = {dereferenced(places[node])};")

    read = {arg for step in program.steps for arg in step.args} | {n for _, n in program.outputs}
    lines += [f"(void){given};" for node, given in enumerate(inputs) if node not in read]

    pointers = [f"{field} *{output}" for field, output in zip(kinds, outputs, strict=True)]
    pointers += [f"const {types[i.kind]} *{n}" for i, n in zip(program.inputs, inputs, strict=True)]
    remark = comment(f"Cost: {program.cost}. An output may be the same object as an input.")
    body = [f"    {line}" for line in lines]
    return "\n".join([remark, prototype(identifier(name), pointers), "{", *body, "}\n"])
