"""Turn a formula's program into calls of kernels, with lazy reduction.

Each value carries an upper bound. A sum or difference is left unreduced whenever every kernel
that reads it accepts its bound, a chain of them becomes one kernel made for the purpose, and two
products that are only added share their reduction.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from isoproof.algebra.program import Program, Step
from isoproof.algebra.ring import Kind, Op
from isoproof.gen.c.kernels.catalogue import TYPES, coordinatewise
from isoproof.gen.c.kernels.compile import compile_kernel, linear_coefficients, record, signature
from isoproof.gen.c.kernels.describe import linear_combination
from isoproof.gen.c.kernels.routine import ConditionalSub, Difference, Modulus, Routine, Sum

_MOST_TERMS = 4  # of a linear kernel: each is a pointer in a register
_LARGEST_COEFFICIENT = 1 << 16  # beyond this, a multiple is a product by a constant


@dataclass(frozen=True, eq=False)
class Value:
    """An element whose coordinates are at most `bound`: an input, a constant or a call's result."""

    degree: int
    bound: int
    input: str | None = None
    constant: int | None = None


class Call(NamedTuple):
    """function(result, *arguments)"""

    function: str
    result: Value
    arguments: tuple[Value, ...]


class Schedule(NamedTuple):
    """The calls in order, and the value of each output."""

    calls: list[Call]
    outputs: dict[str, Value]


@dataclass(frozen=True, eq=False)
class _Product:
    """A product that has not been computed yet."""

    left: Value
    right: Value


_Form = dict[Value | _Product, int]


class LinearKernels:
    """The kernels for linear combinations that one file's formulas need, made on demand."""

    def __init__(self, prefix: str, modulus: Modulus, field: Mapping[str, Routine]) -> None:
        self.prefix, self.modulus = prefix, modulus
        self.made: list[Routine] = []
        public = [field[f"{t}_{op}"] for t in TYPES.values() for op in ("add", "sub", "neg")]
        self._known = {self._key(routine): routine for routine in public}

    def _key(self, routine: Routine) -> tuple[Any, ...]:
        """Return what determines a linear routine's instructions: not its exact bounds."""
        parts: list[Any] = [routine.parameters]
        for node in routine.nodes:
            parts.append((type(node), self.modulus.width(node.bound)))
            match node:
                case Sum(terms=terms, offset=offset):
                    parts.append((offset, *(c for c, _ in terms)))
                case Difference(wrap=step) | ConditionalSub(step=step):
                    parts.append(step)
        return tuple(parts)

    def call(self, terms: Sequence[tuple[Value, int]], bound: int) -> Call:
        """Return a call whose result is congruent to Σ coefficient·value, within the bound."""
        values, coefficients = zip(*sorted(terms, key=lambda term: -term[1]), strict=True)
        degree = values[0].degree
        text = linear_combination(zip(coefficients, "abcd", strict=False))
        name = f"{self.prefix}_sum{len(self.made)}"
        kernel = signature(name, f"r = {text}", *[degree] * (len(values) + 1))

        def combination(*inputs: Any) -> Any:
            first, *rest = (c * x for c, x in zip(coefficients, inputs, strict=True))
            return sum(rest, first)

        program = record(kernel, coordinatewise(combination, degree))
        routine = compile_kernel(kernel, program, self.modulus, [v.bound for v in values], bound)
        known = self._known.setdefault(self._key(routine), routine)
        if known is routine:
            self.made.append(routine)
        return Call(known.name, Value(degree, routine.output_bound), values)


class _Scheduler:
    def __init__(
        self, program: Program, field: Mapping[str, Routine], linear: LinearKernels
    ) -> None:
        self.program, self.field, self.linear = program, field, linear
        self.modulus = linear.modulus
        self.calls: list[Call] = []
        self.constants: dict[tuple[int, int], Value] = {}
        self.readers: dict[int, list[Step | None]] = defaultdict(list)  # None is an output
        for step in program.steps:
            for arg in step.args:
                self.readers[arg].append(step)
        for _, node in program.outputs:
            self.readers[node].append(None)

    def degree(self, node: int) -> int:
        return 1 if self.program.kind(node) is Kind.FP else 2

    def constant(self, value: int, degree: int) -> Value:
        made = Value(degree, self.modulus.p - 1, constant=value)
        return self.constants.setdefault((value, degree), made)

    def product_kernel(self, degrees: Sequence[int], square: bool) -> Routine:
        if min(degrees) < max(degrees):
            return self.field["fp2_mul_fp"]
        return self.field[f"{TYPES[degrees[0]]}_{'sqr' if square else 'mul'}"]

    def accepted(self, node: int, reader: Step | None) -> int:
        """Return the largest value of the node that the reader takes."""
        if reader and reader.op in (Op.MUL, Op.SQR, Op.SOP):
            degrees = [self.degree(arg) for arg in reader.args]
            return self.product_kernel(degrees, reader.op is Op.SQR).input_bound
        if reader and linear_coefficients(reader) and reader.kind is self.program.kind(node):
            return self.modulus.radix - 1
        return self.modulus.stored_bound

    def append(self, call: Call) -> Value:
        self.calls.append(call)
        return call.result

    def call(self, routine: Routine, *arguments: Value) -> Value:
        fitted = tuple(self.compute({a: 1}, a.degree, routine.input_bound) for a in arguments)
        result = Value(routine.parameters[0].degree, routine.output_bound)
        return self.append(Call(routine.name, result, fitted))

    def multiply(self, left: Value, right: Value) -> Value:
        if left is right:
            return self.call(self.product_kernel([left.degree], True), left)
        factors = sorted((left, right), key=lambda value: -value.degree)
        return self.call(self.product_kernel([v.degree for v in factors], False), *factors)

    def product_form(self, left: Value, right: Value, degree: int) -> _Form:
        if left is not right and left.degree == right.degree == degree:
            return {_Product(left, right): 1}
        return self.embedded({self.multiply(left, right): 1}, degree)

    def embedded(self, form: _Form, degree: int) -> _Form:
        atoms = (atom.left if isinstance(atom, _Product) else atom for atom in form)
        if all(atom.degree == degree for atom in atoms):
            return form
        value = self.compute(form, 1, self.modulus.stored_bound)
        if value.constant is not None:
            return {self.constant(value.constant, degree): 1}
        return {self.call(self.field["fp2_from_fp"], value): 1}

    def products(self, form: _Form, degree: int) -> list[tuple[Value, int]]:
        """Compute the products of a form, two at a time where the kernel for that takes them."""
        fused = self.field[f"{TYPES[degree]}_mul_sum"]
        terms = [(atom, c) for atom, c in form.items() if isinstance(atom, Value)]
        waiting = [(atom, c) for atom, c in form.items() if isinstance(atom, _Product)]
        waiting.sort(key=lambda term: (abs(term[1]), -term[1]))
        while waiting:
            first, c = waiting.pop(0)
            if waiting and abs(waiting[0][1]) == abs(c):
                second, d = waiting[0]
                factors = [first.left, first.right, second.left, second.right]
                if all(factor.bound <= fused.input_bound for factor in factors):
                    factors[3] = self.compute({factors[3]: d // c}, degree, fused.input_bound)
                    terms.append((self.call(fused, *factors), c))
                    waiting.pop(0)
                    continue
            terms.append((self.multiply(first.left, first.right), c))
        return terms

    def compute(self, form: _Form, degree: int, bound: int) -> Value:
        terms = self.products(form, degree)
        if not terms:
            return self.constant(0, degree)
        while len(terms) > _MOST_TERMS:
            part = self.append(self.linear.call(terms[:_MOST_TERMS], self.modulus.radix - 1))
            terms = [(part, 1), *terms[_MOST_TERMS:]]
        if len(terms) == 1 and terms[0][1] == 1 and terms[0][0].bound <= bound:
            return terms[0][0]
        return self.append(self.linear.call(terms, bound))

    def combination(self, parts: Sequence[tuple[int, _Form]], degree: int) -> _Form:
        total: Counter[Value | _Product] = Counter()
        for factor, form in parts:
            for atom, c in self.embedded(form, degree).items():
                total[atom] += factor * c
        result: _Form = {}
        for atom, c in total.items():
            if abs(c) > _LARGEST_COEFFICIENT:
                value = self.compute({atom: 1}, degree, self.modulus.radix - 1)
                result[self.multiply(value, self.constant(c, 1))] = 1
            elif c:
                result[atom] = c
        return result

    def step(self, step: Step, args: Sequence[_Form], degree: int) -> _Form:
        if coefficients := linear_coefficients(step):
            return self.combination(list(zip(coefficients, args, strict=True)), degree)
        if step.op is Op.CONST:
            return {self.constant(step.constants[0], degree): 1}
        values = [atom for form in args for atom in form if isinstance(atom, Value)]
        match step.op:
            case Op.MUL | Op.SQR:
                return self.product_form(values[0], values[-1], degree)
            case Op.SOP:
                terms = zip(step.constants, values[::2], values[1::2], strict=True)
                parts = [(sign, self.product_form(a, b, degree)) for sign, a, b in terms]
                return self.combination(parts, degree)
            case Op.INV:
                result = Value(degree, self.modulus.stored_bound)
                value = self.compute(args[0], degree, result.bound)
                return {self.append(Call(f"iso_{TYPES[degree]}_inv", result, (value,))): 1}
            case Op.CONJ if degree == 1:
                return args[0]
        return {self.call(self.field[f"{TYPES[degree]}_{step.op.value}"], values[0]): 1}

    def run(self) -> Schedule:
        stored = self.modulus.stored_bound
        forms: list[_Form] = [
            {Value(self.degree(node), stored, input=name): 1}
            for node, (name, _) in enumerate(self.program.inputs)
        ]
        for node, step in enumerate(self.program.steps, len(forms)):
            degree, readers = self.degree(node), self.readers[node]
            form = self.step(step, [forms[arg] for arg in step.args], degree)
            if len(readers) > 1 or not (readers[0] and linear_coefficients(readers[0])):
                bound = min(self.accepted(node, reader) for reader in readers)
                form = {self.compute(form, degree, bound): 1}
            forms.append(form)
        outputs = {
            name: self.compute(forms[node], self.degree(node), stored)
            for name, node in self.program.outputs
        }
        return Schedule(self.calls, outputs)


def schedule(program: Program, field: Mapping[str, Routine], linear: LinearKernels) -> Schedule:
    """Return the calls that compute a program, on inputs and outputs within the stored bound."""
    return _Scheduler(program.pruned(), field, linear).run()
