"""The kernels of a field: for each operation, the cheapest of its proved forms at this prime."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from isoproof.algebra.program import Program
from isoproof.algebra.ring import Pair, half
from isoproof.fields.extension import Extension
from isoproof.gen.c.kernels import routine as ir
from isoproof.gen.c.kernels.compile import Signature, compile_kernel, record, signature
from isoproof.gen.c.kernels.routine import Modulus, Node, Routine

TYPES = {1: "fp", 2: "fp2"}

# Multiples of p that a product kernel may accept as the bound of its inputs, best first.
_HEADROOM = (32, 16, 12, 8, 6, 5, 4, 3)

# The time of one limb of an addition, in limb products, as measured on a Zen 3.
_ADDITION = 0.4


def coordinatewise(function: Callable[..., Any], degree: int) -> Callable[..., Any]:
    """Extend a linear function on F_p to elements of the given degree."""
    return function if degree == 1 else lambda *elements: Pair(*map(function, *elements))


def _node_cost(node: Node, modulus: Modulus) -> float:
    n, products, passes = modulus.limbs, 0.0, 0.0  # a pass is n additions
    if isinstance(node, ir.Wide | ir.Montgomery):
        squares = sum(left is right for left, right in node.pairs)
        products = n * n * len(node.pairs) - squares * n * (n - 1) / 2
        passes = len(node.pairs) - 1 + 2 * squares  # each row ends with one more addition
    match node:
        case ir.Montgomery(addend=addend):
            products += n * (n - modulus.zero_limbs)
            passes += 1 + 2 * bool(addend)
        case ir.Sum(terms=terms, offset=offset):
            chains = sum(min(abs(c), 4) for c, _ in terms) + bool(offset) - 1
            passes = chains * modulus.width(node.bound) / n
        case ir.ConditionalSub() | ir.Difference() | ir.Half():
            passes = 2.5
    return products + _ADDITION * n * passes


def cost(routine: Routine, modulus: Modulus) -> float:
    """Estimate the routine's time, in limb products."""
    return sum(_node_cost(node, modulus) for node in routine.nodes)


def _best(kernel: Signature, programs: Sequence[Program], modulus: Modulus) -> Routine:
    """Return the cheapest form, for the largest inputs that it takes at no extra cost."""

    def compiled(program: Program, bound: int) -> tuple[float, Routine]:
        bounds = [bound] * (len(kernel.parameters) - 1)
        routine = compile_kernel(kernel, program, modulus, bounds, modulus.stored_bound)
        return cost(routine, modulus), routine

    program = min(programs, key=lambda program: compiled(program, modulus.stored_bound)[0])
    least, routine = compiled(program, modulus.stored_bound)
    if any(isinstance(node, ir.Montgomery) for node in routine.nodes):
        for multiple in _HEADROOM:
            if 8 * multiple * modulus.p <= modulus.radix:
                price, roomy = compiled(program, multiple * modulus.p)
                if price <= least:
                    return roomy
    return routine


def _sum_of_two(mul: Callable[..., Any], degree: int) -> Callable[..., Any]:
    add = coordinatewise(lambda x, y: x + y, degree)
    return lambda a, b, c, d: add(mul(a, b), mul(c, d))


@lru_cache(maxsize=8)
def field_kernels(modulus: Modulus, extension: Extension) -> dict[str, Routine]:
    """Return the kernels by their names without the prefix, such as "fp2_mul"."""
    kernels: dict[str, Routine] = {}

    def define(name: str, value: str, degrees: Sequence[int], *forms: Callable[..., Any]) -> None:
        kernel = signature(f"iso_{name}", f"r = {value}", *degrees)
        kernels[name] = _best(kernel, [record(kernel, form) for form in forms], modulus)

    def forms(operation: str) -> list[Callable[..., Any]]:
        formulas = extension.formulas.items()
        return [f.function for name, f in formulas if name.startswith(f"c_{operation}")]

    for d, field in TYPES.items():
        products = forms("mul") if d == 2 else [lambda a, b: a * b]
        squares = forms("sqr") if d == 2 else [lambda a: a * a]
        define(f"{field}_add", "a + b", [d] * 3, coordinatewise(lambda a, b: a + b, d))
        define(f"{field}_sub", "a - b", [d] * 3, coordinatewise(lambda a, b: a - b, d))
        define(f"{field}_neg", "-a", [d] * 2, coordinatewise(lambda a: -a, d))
        define(f"{field}_half", "a / 2", [d] * 2, coordinatewise(half, d))
        define(f"{field}_mul", "a b", [d] * 3, *products)
        define(f"{field}_sqr", "a^2", [d] * 2, *squares)
        define(f"{field}_mul_sum", "a b + c d", [d] * 5, *(_sum_of_two(f, d) for f in products))
    define("fp_pow16", "a^16", (1, 1), lambda a: a**16)
    define("fp2_conj", "a^p", (2, 2), extension.conj)
    define("fp2_norm", "a^(p + 1)", (1, 2), extension.norm)
    define("fp2_trace", "a + a^p", (1, 2), extension.trace)
    define("fp2_from_fp", "a", (2, 1), lambda a: Pair(*(k * a for k in extension.one)))
    define("fp2_mul_fp", "a b", (2, 2, 1), lambda a, b: Pair(a.c0 * b, a.c1 * b))

    kernel = signature("iso_fp_canonical", "r = a, as the integer below p", 1, 1)
    identity = record(kernel, lambda a: a)
    bounds = [modulus.stored_bound]
    kernels["fp_canonical"] = compile_kernel(kernel, identity, modulus, bounds, modulus.p - 1)
    return kernels
