"""Routines: straight-line programs on unsigned integers, each with a proved upper bound.

`Builder` is the only maker of nodes. It adds the multiple of p that keeps a difference positive,
and a conditional subtraction only where a bound demands one. A back end gives each node as many
limbs as its bound needs, so nothing can overflow.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from isoproof.algebra.program import Program
from isoproof.gen.c.kernels.ranges import Polynomial, Unknown


@dataclass(frozen=True)
class Modulus:
    """A prime, and the limbs that hold its residues in Montgomery form."""

    p: int
    limb_bits: int

    def width(self, bound: int) -> int:
        """Return the number of limbs that hold every integer up to the bound."""
        return -(-bound.bit_length() // self.limb_bits)

    def split(self, value: int, count: int | None = None) -> list[int]:
        """Return the limbs of the value, lowest first."""
        mask = (1 << self.limb_bits) - 1
        count = self.width(value) if count is None else count
        return [value >> (i * self.limb_bits) & mask for i in range(count)]

    @property
    def limbs(self) -> int:
        return self.width(self.p)

    @property
    def radix(self) -> int:
        """R: the residue x is stored as x·R."""
        return 1 << (self.limbs * self.limb_bits)

    @property
    def factor(self) -> int:
        """-1/p modulo the limb size."""
        return -pow(self.p, -1, 1 << self.limb_bits) % (1 << self.limb_bits)

    @property
    def sign(self) -> int:
        """p modulo the limb size if that is 1 or -1, and otherwise 0."""
        return {1: -1, (1 << self.limb_bits) - 1: 1}.get(self.factor, 0)

    @property
    def sparse(self) -> int:
        """What a reduction multiplies by: p ∓ 1 if that has zero limbs, and otherwise p."""
        return self.p - self.sign

    @property
    def zero_limbs(self) -> int:
        """The number of zero limbs at the low end of `sparse`."""
        return ((self.sparse & -self.sparse).bit_length() - 1) // self.limb_bits

    @property
    def stored_bound(self) -> int:
        """The largest integer that stands for an element outside a formula.

        With four spare bits a product of values below 2p is below 2p, with no subtraction.
        """
        return (2 if self.radix >= 16 * self.p else 1) * self.p - 1


class Parameter(NamedTuple):
    """A pointer to an element of F_p (degree 1) or F_p² (degree 2)."""

    name: str
    degree: int


@dataclass(frozen=True, eq=False)
class Node:
    """An integer in [0, bound]."""

    bound: int


Pairs = Sequence[tuple[Node, Node]]


@dataclass(frozen=True, eq=False)
class Load(Node):
    """One coordinate of an input."""

    parameter: Parameter
    coordinate: int


@dataclass(frozen=True, eq=False)
class Sum(Node):
    """offset + Σ coefficient·node, positive terms first. The offset is a multiple of p."""

    terms: tuple[tuple[int, Node], ...]
    offset: int


@dataclass(frozen=True, eq=False)
class Difference(Node):
    """left - right, plus `wrap` if that is negative. No left stands for 0."""

    left: Node | None
    right: Node
    wrap: int


@dataclass(frozen=True, eq=False)
class ConditionalSub(Node):
    """value - step, unless that is negative; then the value."""

    value: Node
    step: int


@dataclass(frozen=True, eq=False)
class Half(Node):
    """value / 2, after adding p to an odd value."""

    value: Node


@dataclass(frozen=True, eq=False)
class Wide(Node):
    """Σ left·right, at double length."""

    pairs: Pairs


@dataclass(frozen=True, eq=False)
class Montgomery(Node):
    """(addend + Σ left·right + q·p) / R, for a q in [0, R] that makes the division exact."""

    pairs: Pairs
    addend: Node | None


@dataclass(frozen=True)
class Routine:
    """A function whose first parameter receives `results`; it may alias the other parameters."""

    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    nodes: tuple[Node, ...]
    results: tuple[Node, ...]
    program: Program  # what it computes, on the coordinates that its inputs stand for

    @property
    def input_bound(self) -> int:
        return max(node.bound for node in self.nodes if isinstance(node, Load))

    @property
    def output_bound(self) -> int:
        return max(node.bound for node in self.results)

    @property
    def prototype(self) -> str:
        types = {1: "iso_fp", 2: "iso_fp2"}
        pointers = [f"{types[degree]} *{name}" for name, degree in self.parameters]
        return f"void {self.name}({', const '.join(pointers)})"


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


class Builder:
    """Appends nodes to a routine, and knows each as a polynomial in the opaque ones."""

    def __init__(self, modulus: Modulus) -> None:
        self.modulus = modulus
        self.nodes: list[Node] = []
        self._exact: dict[Node, Polynomial] = {}

    def _append(self, node: Node, exact: Polynomial | None = None) -> Node:
        self._exact[node] = exact or Polynomial({(Unknown(len(self.nodes), node.bound),): 1})
        self.nodes.append(node)
        return node

    def load(self, parameter: Parameter, coordinate: int, bound: int) -> Node:
        if bound >= self.modulus.radix:
            raise ValueError(f"{parameter.name} does not fit its limbs")
        return self._append(Load(bound, parameter, coordinate))

    def reduce_to(self, value: Node, bound: int) -> Node:
        """Return a congruent node within the bound, which must be at least p - 1."""
        p = self.modulus.p
        while value.bound > bound:
            step = max(_round_up(value.bound + 1, 2 * p) // 2, (bound + 1) // p * p)
            value = self._append(ConditionalSub(max(step - 1, value.bound - step), value, step))
        return value

    def combine(self, terms: Mapping[Node, int], bound: int | None = None) -> Node:
        """Return a node congruent to Σ coefficient·node, within the bound if there is one."""
        ordered = sorted(((c, node) for node, c in terms.items() if c), key=lambda t: t[0] < 0)
        coefficients = [c for c, _ in ordered]
        if coefficients == [1]:
            return ordered[0][1] if bound is None else self.reduce_to(ordered[0][1], bound)

        parts = [(c, self._exact[node]) for c, node in ordered]
        deficit = max(0, -Polynomial.combination(parts).lower_bound())
        unit = self.modulus.p
        if any(isinstance(node, Wide) for node in terms):
            # An offset whose low limbs are zero is cheaper to add, and R divides it away.
            unit *= self.modulus.radix >> self.modulus.limb_bits
        offset = _round_up(deficit, unit)
        exact = Polynomial.combination(parts, offset)
        total = Sum(exact.upper_bound(), tuple(ordered), offset)
        if bound is None or total.bound <= bound:
            return self._append(total, exact)

        left = ordered[0][1] if coefficients == [1, -1] else None
        wrapped = max(offset - 1, left.bound if left else 0)
        if coefficients in ([-1], [1, -1]) and wrapped <= bound:
            return self._append(Difference(wrapped, left, ordered[-1][1], offset))
        return self.reduce_to(self._append(total, exact), bound)

    def half(self, value: Node) -> Node:
        return self._append(Half((value.bound + self.modulus.p) // 2, value))

    def wide(self, pairs: Pairs) -> Node:
        exact = self._products(pairs, None)
        return self._append(Wide(exact.upper_bound(), pairs), exact)

    def montgomery(self, pairs: Pairs, addend: Node | None) -> Node:
        """Return a node congruent to (addend + Σ left·right) / R."""
        bound = self._products(pairs, addend).upper_bound() // self.modulus.radix + self.modulus.p
        return self._append(Montgomery(bound, pairs, addend))

    def _products(self, pairs: Pairs, addend: Node | None) -> Polynomial:
        if any(factor.bound >= self.modulus.radix for pair in pairs for factor in pair):
            raise ValueError("a factor does not fit its limbs")
        parts = [self._exact[left] * self._exact[right] for left, right in pairs]
        parts += [self._exact[addend]] if addend else []
        return Polynomial.combination((1, part) for part in parts)
