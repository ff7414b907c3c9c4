"""A kernel's routine run on integers, row by row, to see which carries its operands raise."""

from collections.abc import Sequence
from typing import NamedTuple

from isoproof.gen.c.kernels.machine import ALL_ONES, LIMB_BITS
from isoproof.gen.c.kernels.routine import (
    ConditionalSub,
    Difference,
    Half,
    Load,
    Modulus,
    Montgomery,
    Node,
    Routine,
    Sum,
    Wide,
)


class ProductRow(NamedTuple):
    """The window after `done` products by the limbs at `shift`, or None: after that whole turn."""

    node: Wide | Montgomery
    shift: int
    done: int | None
    window: int


class Kernel:
    """A routine on 64-bit limbs, with the constants that its runs share."""

    def __init__(self, routine: Routine, modulus: Modulus) -> None:
        self.routine, self.p, self.size = routine, modulus.p, modulus.limbs * LIMB_BITS
        self.sign, self.sparse, self.factor = modulus.sign, modulus.sparse, modulus.factor
        self.loads = [node for node in routine.nodes if isinstance(node, Load)]
        self.span = self.size + 4 * LIMB_BITS  # no window is longer
        self.edges = sum(1 << i for i in range(0, self.span - LIMB_BITS, LIMB_BITS))
        self.even = sum(ALL_ONES << i for i in range(0, self.span, 2 * LIMB_BITS))


class Run:
    """The value of each node, and a bit for each carry and for each limb of all ones in a window.

    The low and high halves of a row's products are added in both orders, as back ends differ.
    """

    def __init__(self, kernel: Kernel, inputs: Sequence[int]) -> None:
        self._kernel = kernel
        self.values: dict[Node, int] = dict(zip(kernel.loads, inputs, strict=True))
        self.rows: list[ProductRow] = []
        self._carries: list[int] = []
        self._full: list[int] = []
        for node in kernel.routine.nodes[len(inputs) :]:
            self.values[node] = self._value(node)
        self.carries, self.full = map(self._packed, (self._carries, self._full))

    def _packed(self, masks: list[int]) -> int:
        """Return one integer with the lowest byte of each limb of each mask."""
        size = self._kernel.span // 8
        limbs = b"".join([mask.to_bytes(size, "little") for mask in masks])
        return int.from_bytes(limbs[::8], "little")

    def _value(self, node: Node) -> int:
        values = self.values
        match node:
            case Sum(terms=terms, offset=offset):
                return offset + sum(c * values[term] for c, term in terms)
            case Difference(left=left, right=right, wrap=wrap):
                difference = (values[left] if left else 0) - values[right]
                return difference + (wrap if difference < 0 else 0)
            case ConditionalSub(value=value, step=step):
                return values[value] - (step if values[value] >= step else 0)
            case Half(value=value):
                return (values[value] + values[value] % 2 * self._kernel.p) // 2
            case Wide() | Montgomery():
                return self._sweep(node)
        raise TypeError(node)

    def _row(self, window: int, k: int, x: int) -> int:
        even, edges = self._kernel.even, self._kernel.edges
        odd = even << LIMB_BITS
        lows = (k * (x & even) & even) | (k * (x & odd) & odd)
        highs = k * x - lows
        with_lows, with_highs = window + lows, window + highs
        total = with_lows + highs
        self._carries += (
            (with_lows ^ window ^ lows) & edges,
            (total ^ with_lows ^ highs) & edges,
            (with_highs ^ window ^ highs) & edges,
            (total ^ with_highs ^ lows) & edges,
        )
        self._full.append(((total + edges) ^ total ^ edges) & edges)
        return total

    def _sweep(self, node: Wide | Montgomery) -> int:
        kernel, values = self._kernel, self.values
        radix, sign, sparse = 1 << kernel.size, kernel.sign, kernel.sparse
        above = window = finished = 0
        if isinstance(node, Montgomery):
            above, window = divmod(values[node.addend] if node.addend else 0, radix)
            window += sparse + radix if sign == 1 else 0
        for shift in range(0, kernel.size, LIMB_BITS):
            for done, (left, right) in enumerate(node.pairs, 1):
                k, x = values[left] >> shift & ALL_ONES, values[right]
                if left is right:  # a square takes each cross product once, doubled
                    x = (k | x >> (shift + LIMB_BITS) << (LIMB_BITS + 1)) << shift
                window = self._row(window, k, x)
                self.rows.append(ProductRow(node, shift, done, window))
            low = window & ALL_ONES
            if isinstance(node, Wide):
                finished, window = finished | low << shift, window >> LIMB_BITS
            elif sign:
                q = low if sign == -1 else ALL_ONES - low
                window = self._row(window >> LIMB_BITS, q, sparse >> LIMB_BITS)
            else:
                window = self._row(window, low * kernel.factor & ALL_ONES, sparse) >> LIMB_BITS
            self.rows.append(ProductRow(node, shift, None, window << LIMB_BITS))
        return finished + window * radix if isinstance(node, Wide) else window + above
