"""Print formulas as C functions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from textwrap import wrap

from isoproof.algebra.formula import Formula, Shape
from isoproof.algebra.program import Program, Step
from isoproof.algebra.ring import Kind, Op, Pair
from isoproof.gen.c.kernels.catalogue import TYPES
from isoproof.gen.c.kernels.describe import multiple_of_p
from isoproof.gen.c.kernels.emit import print_kernels
from isoproof.gen.c.kernels.schedule import (
    Call,
    LinearKernels,
    Schedule,
    Value,
    over_prime_field,
    schedule,
)
from isoproof.gen.c.layout import Layout

_RESERVED = re.compile(
    r"(auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto"
    r"|if|inline|int|long|main|register|restrict|return|short|signed|sizeof|static|struct|switch"
    r"|typedef|union|unsigned|void|volatile|while|fp2?(_.*)?)"
)
_SMALL = 1 << 30  # the largest integer that a plain call takes
_PlainCall = tuple[str, Kind, list[str]]  # operation, field and arguments
_CONTRACT = """\
/* Formulas, printed from the programs that are proved and counted.
 *
 * Aliasing: an output may be the same object as an input, but not as another output.
 * Timing:   no branch or memory address depends on a value.
 */"""


def _identifier(name: str) -> str:
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    name = name if re.match("[A-Za-z]", name) else f"f_{name}"
    return f"{name}_" if _RESERVED.fullmatch(name) else name


def _unused(name: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name + "_" * i for i in count() if name + "_" * i not in taken)


def _comment(*paragraphs: str) -> str:
    texts = [" ".join(text.replace("*/", "* /").split()) for text in paragraphs if text]
    lines = [line for text in texts for line in wrap(text, 94)]
    return "/* " + "\n * ".join(lines) + " */"


def _wrapped(text: str, indent: int) -> str:
    lines = wrap(re.sub(r"(?<!,) ", "\0", text), 100, subsequent_indent=" " * indent)
    return "\n".join(lines).replace("\0", " ")


def _is_extension_element(shape: Shape) -> bool:
    return shape.record is Pair and all(field.kind is Kind.FP for field in shape.fields)


class _Function:
    """A formula's interface in C."""

    def __init__(self, formula: Formula, over_fp: bool) -> None:
        self.formula, self.over_fp = formula, over_fp
        self.name = f"iso_{formula.name}{'_fp' if over_fp else ''}"
        self.program = over_prime_field(formula.program) if over_fp else formula.program
        self.shapes = (*formula.results, *formula.parameters)
        declared = dict(leaf for shape in formula.results for leaf in shape.leaves())
        for name, node in formula.program.outputs:
            if formula.program.kind(node) is not declared[name]:
                raise TypeError(f"{formula.name} declares {name} in {declared[name].value}")

    def type_of(self, shape: Shape) -> str:
        in_fp = self.over_fp or all(kind is Kind.FP for _, kind in shape.leaves())
        if shape.record is None:
            return "iso_fp" if in_fp else "iso_fp2"
        if _is_extension_element(shape):
            return "iso_fp2"
        words = re.sub(
            r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", shape.record.__name__
        )
        return f"iso_{words.lower()}{'_fp' if in_fp else ''}"

    def typedefs(self, shapes: Iterable[Shape]) -> Iterator[str]:
        for shape in shapes:
            if shape.record is not None and not _is_extension_element(shape):
                yield from self.typedefs(shape.fields)
                name = self.type_of(shape)
                fields = [f"    {self.type_of(f)} {_identifier(f.name)};\n" for f in shape.fields]
                yield (
                    f"#ifndef {name.upper()}_DEFINED\n#define {name.upper()}_DEFINED\n"
                    f"typedef struct {{\n{''.join(fields)}}} {name};\n#endif\n"
                )

    def prototype(self) -> str:
        pointers = [
            f"{'const ' * (i >= len(self.formula.results))}{self.type_of(s)} *{_identifier(s.name)}"
            for i, s in enumerate(self.shapes)
        ]
        return _wrapped(f"void {self.name}({', '.join(pointers)})", len(f"void {self.name}("))

    def declaration(self) -> str:
        summary = (self.formula.function.__doc__ or "").split("\n\n")[0]
        cost, source = f"Cost: {self.program.cost}.", f"Source: {self.formula.source}"
        return f"{_comment(summary, cost, source)}\n{self.prototype()};\n"


def _address(leaf: str) -> str:
    root, *path = map(_identifier, leaf.split("."))
    return f"&{root}->{'.'.join(path)}" if path else root


def _object(address: str) -> str:
    return address[1:] if address.startswith("&") else f"*{address}"


def _reads_input(call: Call) -> bool:
    return any(argument.input for argument in call.arguments)


class _Body:
    """Gives the values of a schedule their places, and prints its statements."""

    def __init__(self, plan: Schedule, layout: Layout, taken: Sequence[str]) -> None:
        self.layout, self.outputs = layout, dict(plan.outputs)
        self.arrays = {1: _unused("s", taken), 2: _unused("t", taken)}
        self.constant_prefix = _unused("k", [name.rstrip("0123456789") for name in taken])
        self.sizes = {1: 0, 2: 0}
        self.free: dict[int, list[str]] = {1: [], 2: []}
        self.constants: list[str] = []
        self.places: dict[Value, str] = {}

        # An input that is also an output is saved first: another output may overwrite it.
        self.calls = list(plan.calls)
        for name, value in plan.outputs.items():
            if value.input:
                self.outputs[name] = Value(value.degree, value.limit)
                self.calls.insert(0, Call("", self.outputs[name], (value,)))

    def place(self, value: Value) -> str:
        if value.input:
            return _address(value.input)
        if value not in self.places and value.constant is not None:
            k, name = value.constant, f"{self.constant_prefix}{len(self.constants)}"
            c0, c1 = self.layout.extension.one
            limbs = self.layout.fp(k) if value.degree == 1 else self.layout.fp2((k * c0, k * c1))
            definition = f"    static const iso_{TYPES[value.degree]} {name} = {limbs};"
            self.constants.append(f"{_wrapped(definition, 8)} /* {k} */")
            self.places[value] = f"&{name}"
        return self.places[value]

    def temporary(self, degree: int) -> str:
        if self.free[degree]:
            return self.free[degree].pop()
        self.sizes[degree] += 1
        return f"&{self.arrays[degree]}[{self.sizes[degree] - 1}]"

    def lines(self) -> list[str]:
        last_read = {a: i for i, call in enumerate(self.calls) for a in call.arguments}
        inputs_needed = max((i for i, c in enumerate(self.calls) if _reads_input(c)), default=0)
        output_of = {value: _address(name) for name, value in self.outputs.items()}
        statements = []
        for i, (function, result, arguments) in enumerate(self.calls):
            sources = [self.place(argument) for argument in arguments]
            for value in dict.fromkeys(arguments):
                is_temporary = not value.input and value.constant is None
                if is_temporary and last_read[value] == i and value not in output_of:
                    self.free[value.degree].append(self.places[value])
            direct = result in output_of and i >= inputs_needed
            target = output_of[result] if direct else self.temporary(result.degree)
            self.places[result] = target
            if not function:
                statements.append(f"{_object(target)} = {_object(sources[0])};")
                continue
            lazy = result.limit > self.layout.modulus.stored_limit
            remark = f" /* at most {multiple_of_p(result.limit, self.layout.p)} */" * lazy
            statements.append(f"{function}({', '.join([target, *sources])});{remark}")
        for name, value in self.outputs.items():
            if self.place(value) != _address(name):
                statements.append(f"{_object(_address(name))} = {_object(self.place(value))};")
        arrays = [f"iso_{TYPES[d]} {self.arrays[d]}[{n}];" for d, n in self.sizes.items() if n]
        return [*self.constants, *(f"    {line}" for line in arrays + statements)]


def _definition(function: _Function, plan: Schedule, layout: Layout) -> str:
    names = [_identifier(shape.name) for shape in function.shapes]
    read = [*plan.outputs.values(), *(value for call in plan.calls for value in call.arguments)]
    used = {value.input.split(".")[0] for value in read if value.input}
    idle = [_identifier(s.name) for s in function.formula.parameters if s.name not in used]
    lines = _Body(plan, layout, names).lines() + [f"    (void){name};" for name in idle]
    return "\n".join([function.prototype(), "{", *lines, "}\n"])


def print_formulas(
    name: str, formulas: Sequence[Formula], layout: Layout, *, over_fp: Sequence[Formula] = ()
) -> dict[str, str]:
    """Return "include/iso/<name>.h" and its sources, by their paths in the built folder.

    A formula becomes `void iso_<its name>(outputs…, const inputs…)`, all by pointer, and a
    NamedTuple becomes a struct. Those of `over_fp` have all their values in F_p, and their names
    end in `_fp`, as does the name of any struct that holds only values of F_p.
    """
    functions = [_Function(f, False) for f in formulas] + [_Function(f, True) for f in over_fp]
    linear = LinearKernels(f"iso_{name}", layout.modulus, layout.kernels)
    definitions = [
        _definition(function, schedule(function.program, layout.kernels, linear), layout)
        for function in functions
    ]
    guard = f"ISO_{name.upper()}_H"
    header = [
        f'{_CONTRACT}\n#ifndef {guard}\n#define {guard}\n\n#include "iso/fp2.h"\n',
        *dict.fromkeys(text for f in functions for text in f.typedefs(f.shapes)),
        *(function.declaration() for function in functions),
        "#endif\n",
    ]
    source = [
        f'#include "iso/{name}.h"\n\n#include "field_kernels.h"\n',
        *(f"/* {routine.summary} */\n{routine.prototype};\n" for routine in linear.made),
        *definitions,
    ]
    files = {f"include/iso/{name}.h": "\n".join(header), f"src/{name}.c": "\n".join(source)}
    if linear.made:
        files |= print_kernels(f"{name}_kernels", linear.made, layout.modulus, layout.target)
    return files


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
        names.append(_unused(_identifier(given), names))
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
            lines.append(f"{types[program.kind(node)]} {_object(places[node])} = *{saved};")
    for output, (_, node) in zip(outputs, program.outputs, strict=True):
        lines.append(f"*{output} = {_object(places[node])};")

    read = {arg for step in program.steps for arg in step.args} | {n for _, n in program.outputs}
    lines += [f"(void){given};" for node, given in enumerate(inputs) if node not in read]

    pointers = [f"{field} *{output}" for field, output in zip(kinds, outputs, strict=True)]
    pointers += [f"const {types[i.kind]} *{n}" for i, n in zip(program.inputs, inputs, strict=True)]
    opening = f"void {_identifier(name)}("
    prototype = _wrapped(f"{opening}{', '.join(pointers)})", len(opening))
    comment = _comment(f"Cost: {program.cost}. An output may be the same object as an input.")
    return "\n".join([comment, prototype, "{", *(f"    {line}" for line in lines), "}\n"])
