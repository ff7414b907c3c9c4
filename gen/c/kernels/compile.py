"""Compile a program over F_p into a routine, reducing as late and as seldom as possible.

Every value is first expanded to a linear form in inputs, products and halves. Only factors,
halved values and results are ever computed. All the products in such a form share one Montgomery
reduction, and a product that several forms need is computed once, at double length.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from isoproof.algebra.formula import flatten
from isoproof.algebra.program import Program, Step
from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import Kind, Op, Pair
from isoproof.gen.c.kernels.routine import Builder, Modulus, Node, Pairs, Parameter, Routine


@dataclass(frozen=True)
class _Product:
    left: _Form
    right: _Form


@dataclass(frozen=True)
class _Halved:
    value: _Form


_Atom = Node | _Product | _Halved
_Form = tuple[tuple[_Atom, int], ...]


def _linear(parts: Iterable[tuple[int, _Form]]) -> _Form:
    total: Counter[_Atom] = Counter()
    for factor, form in parts:
        for atom, coefficient in form:
            total[atom] += factor * coefficient
    return tuple((atom, coefficient) for atom, coefficient in total.items() if coefficient)


def linear_coefficients(step: Step) -> tuple[int, ...] | None:
    """Return the coefficient of each argument, if the step is a linear combination of them."""
    known = {Op.ADD: (1, 1), Op.SUB: (1, -1), Op.NEG: (-1,), Op.SCALE: step.constants}
    return known.get(step.op)


def _expand(step: Step, args: list[_Form]) -> _Form:
    if coefficients := linear_coefficients(step):
        return _linear(zip(coefficients, args, strict=True))
    match step.op:
        case Op.CONST if step.constants == (0,):
            return ()
        case Op.HALF:
            return ((_Halved(args[0]), 1),)
        case Op.MUL | Op.SQR:
            return ((_Product(args[0], args[-1]), 1),)
        case Op.SOP:
            terms = zip(step.constants, args[::2], args[1::2], strict=True)
            return _linear((sign, ((_Product(a, b), 1),)) for sign, a, b in terms)
    raise ValueError(f"a kernel cannot hold the operation {step.op.value}")


def _computed_forms(results: Iterable[_Form]) -> list[_Form]:
    forms = list(dict.fromkeys(results))
    for form in forms:
        for atom, _ in form:
            match atom:
                case _Product(left, right):
                    forms += [f for f in dict.fromkeys((left, right)) if f not in forms]
                case _Halved(value) if value not in forms:
                    forms.append(value)
    return forms


class _Compiler:
    def __init__(self, builder: Builder, results: Sequence[_Form]) -> None:
        self.builder = builder
        self.factor_bound = builder.modulus.radix - 1
        self.values: dict[tuple[_Form, int], Node] = {}
        self.halves: dict[_Halved, Node] = {}
        self.wides: dict[_Product, Node] = {}

        # Products that appear in the same forms with the same coefficients share one wide value.
        uses: dict[_Product, list[tuple[int, int]]] = defaultdict(list)
        for index, form in enumerate(_computed_forms(results)):
            for atom, coefficient in form:
                if isinstance(atom, _Product):
                    uses[atom].append((index, coefficient))
        self.groups = {
            product: [other for other in uses if uses[other] == use]
            for product, use in uses.items()
            if len(use) > 1 or (product.left == product.right and use[0][1] != 1)
        }

    def value(self, form: _Form, bound: int) -> Node:
        if (form, bound) not in self.values:
            terms: dict[Node, int] = {}
            for atom, coefficient in form:
                if isinstance(atom, _Halved):
                    terms[self.half(atom)] = coefficient
                elif isinstance(atom, Node):
                    terms[atom] = coefficient
            if products := [(atom, c) for atom, c in form if isinstance(atom, _Product)]:
                terms[self.reduced(products)] = 1
            self.values[form, bound] = self.builder.combine(terms, bound)
        return self.values[form, bound]

    def half(self, atom: _Halved) -> Node:
        if atom not in self.halves:
            self.halves[atom] = self.builder.half(self.value(atom.value, self.factor_bound))
        return self.halves[atom]

    def pairs(self, products: Iterable[tuple[_Product, int]]) -> Pairs:
        forms = [(product.left, _linear([(c, product.right)])) for product, c in products]
        bound = self.factor_bound
        return [(self.value(left, bound), self.value(right, bound)) for left, right in forms]

    def reduced(self, products: Sequence[tuple[_Product, int]]) -> Node:
        shared: dict[Node, int] = {}
        for product, coefficient in products:
            if group := self.groups.get(product):
                if group[0] not in self.wides:
                    self.wides[group[0]] = self.builder.wide(self.pairs((g, 1) for g in group))
                shared[self.wides[group[0]]] = coefficient
        pairs = self.pairs(term for term in products if term[0] not in self.groups)
        return self.builder.montgomery(pairs, self.builder.combine(shared) if shared else None)


class Signature(NamedTuple):
    """A kernel's name, what it does, and its parameters: the result first."""

    name: str
    summary: str
    parameters: tuple[Parameter, ...]


def signature(name: str, summary: str, *degrees: int) -> Signature:
    """Return the signature whose parameters r, a, b, … have these degrees."""
    return Signature(name, summary, tuple(map(Parameter, "rabcde", degrees)))


def record(kernel: Signature, function: Callable[..., Any]) -> Program:
    """Return the program of a function that takes a value or a `Pair` for each input."""
    recorder = Recorder()
    arguments: list[Any] = []
    for name, degree in kernel.parameters[1:]:
        coordinates = [recorder.input(f"{name}{i}", Kind.FP) for i in range(degree)]
        arguments.append(Pair(*coordinates) if degree == 2 else coordinates[0])
    results = flatten(function(*arguments))
    return recorder.program({f"r{i}": value for i, value in enumerate(results)})


def compile_kernel(
    kernel: Signature, program: Program, modulus: Modulus, bounds: Sequence[int], result_bound: int
) -> Routine:
    """Return a routine for inputs within `bounds`. The program's inputs are their coordinates."""
    builder = Builder(modulus)
    forms: list[_Form] = [
        ((builder.load(parameter, coordinate, bound), 1),)
        for parameter, bound in zip(kernel.parameters[1:], bounds, strict=True)
        for coordinate in range(parameter.degree)
    ]
    for step in program.steps:
        forms.append(_expand(step, [forms[arg] for arg in step.args]))
    results = [forms[node] for _, node in program.outputs]
    compiler = _Compiler(builder, results)
    nodes = tuple(compiler.value(form, result_bound) for form in results)
    return Routine(*kernel, nodes=tuple(builder.nodes), results=nodes, program=program)
