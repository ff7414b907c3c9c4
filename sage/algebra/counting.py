"""Operation counts: of one operation, and of a whole algorithm by running it."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, Self

from isoproof.algebra.ring import Kind, Op, Traced, apply, result_kind


class Unit(Enum):
    """What is counted, with its usual letter."""

    MUL = "M"
    SQR = "S"
    INV = "I"
    ROOT = "R"  # a square root
    LEGENDRE = "Q"  # a test for being a square
    ADD = "a"  # a sum, difference, negation or doubling
    SHIFT = "h"  # a product with 4, 8, …, or a halving
    CONJ = "c"


FieldUnit = tuple[Kind, Unit]


class Cost(Mapping[FieldUnit, int]):
    """How many operations of each unit, in each field. Costs add, subtract and scale."""

    def __init__(self, counts: Mapping[FieldUnit, int] | None = None) -> None:
        self._counts = {key: n for key, n in (counts or {}).items() if n}

    @classmethod
    def total(cls, costs: Iterable["Cost"]) -> "Cost":
        """Return the sum of many costs."""
        counts: Counter[FieldUnit] = Counter()
        for cost in costs:
            counts.update(cost._counts)
        return cls(counts)

    def of(self, unit: Unit, kind: Kind | None = None) -> int:
        """Return the count of a unit in one field, or in both."""
        return sum(n for (k, u), n in self._counts.items() if u is unit and kind in (None, k))

    def __getitem__(self, key: FieldUnit) -> int:
        return self._counts[key]

    def __iter__(self) -> Iterator[FieldUnit]:
        order = [(kind, unit) for kind in (Kind.FP2, Kind.FP) for unit in Unit]
        return (key for key in order if key in self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __add__(self, other: "Cost") -> "Cost":
        return Cost.total((self, other))

    def __sub__(self, other: "Cost") -> "Cost":
        return self + -1 * other

    def __rmul__(self, times: int) -> "Cost":
        return Cost({key: times * n for key, n in self._counts.items()})

    def __str__(self) -> str:
        """Return "4M + 2S + 6a". Where both fields occur, F_p has m, s, i, r, q, a_p and h_p."""
        mixed = len({kind for kind, _ in self}) > 1
        terms = [f"{n}{symbol(key) if mixed else key[1].value}" for key, n in self.items()]
        return " + ".join(terms).replace("+ -", "- ") or "0"

    def __repr__(self) -> str:
        return f"Cost({self})"


def symbol(key: FieldUnit) -> str:
    """Return the letter of a unit in a cost that spans both fields."""
    kind, unit = key
    if kind is Kind.FP2:
        return unit.value
    return unit.value.lower() if unit.value.isupper() else f"{unit.value}_p"


_UNITS = {
    Op.ADD: Unit.ADD,
    Op.SUB: Unit.ADD,
    Op.NEG: Unit.ADD,
    Op.MUL: Unit.MUL,
    Op.SQR: Unit.SQR,
    Op.HALF: Unit.SHIFT,
    Op.CONJ: Unit.CONJ,
    Op.INV: Unit.INV,
}


@functools.lru_cache(maxsize=1024)
def cost_of(op: Op, kinds: tuple[Kind, ...], constants: tuple[int, ...]) -> Cost:
    """Return the cost of one operation on arguments of the given kinds.

    A product of F_p by F_p² is two products in F_p, and their sum is one sum in F_p. A small
    multiple is its binary chain, in which a lone doubling is an addition and a longer run a shift.
    """
    if op is Op.CONST:
        return Cost()
    widest = Kind.FP2 if Kind.FP2 in kinds else Kind.FP
    if op is Op.SOP:
        products = [cost_of(Op.MUL, kinds[i : i + 2], ()) for i in range(0, len(kinds), 2)]
        sums = len(products) - 1 + all(sign < 0 for sign in constants)
        return Cost.total(products) + Cost({(widest, Unit.ADD): sums})
    if op is Op.SCALE:
        *inner, last = (len(zeros) for zeros in bin(abs(constants[0]))[3:].split("1"))
        runs = [zeros + 1 for zeros in inner] + [last]
        adds = len(inner) + runs.count(1) + (constants[0] < 0)
        return Cost({(widest, Unit.ADD): adds, (widest, Unit.SHIFT): sum(n > 1 for n in runs)})
    if len(set(kinds)) > 1:
        return Cost({(Kind.FP, _UNITS[op]): 2 if op is Op.MUL else 1})
    return Cost({(widest, _UNITS[op]): 1})


class Tally:
    """The operations done so far by the values that it has handed out."""

    def __init__(self) -> None:
        self.operations: Counter[tuple[Op, tuple[Kind, ...], tuple[int, ...]]] = Counter()
        self._charged: Counter[FieldUnit] = Counter()

    def value(self, value: Any, kind: Kind = Kind.FP2) -> "Counted":
        """Return a field element whose arithmetic counts here."""
        return Counted(plain(value), kind, self)

    def charge(self, kind: Kind, unit: Unit, times: int = 1) -> None:
        """Count work that is done outside the ring's operations, such as a square root."""
        self._charged[kind, unit] += times

    @property
    def cost(self) -> Cost:
        """The cost so far. Subtract an earlier one to count a stage."""
        done = (n * cost_of(*operation) for operation, n in self.operations.items())
        return Cost.total(done) + Cost(self._charged)


class Counted(Traced):
    """A field element that computes as usual, so algorithms may branch on it, and counts."""

    __slots__ = ("tally", "value")

    def __init__(self, value: Any, kind: Kind, tally: Tally) -> None:
        self.value, self.kind, self.tally = value, kind, tally

    def emit(self, op: Op, args: Sequence[Self], constants: tuple[int, ...] = ()) -> Self:
        self.tally.operations[op, tuple(arg.kind for arg in args), constants] += 1
        value = apply(op, [arg.value for arg in args], constants, self.value)
        return type(self)(value, result_kind(args, self.kind), self.tally)

    def __eq__(self, other: object) -> bool:
        return bool(self.value == plain(other))

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __repr__(self) -> str:
        return repr(self.value)


def plain(value: Any) -> Any:
    """Return a field element without its counting."""
    return value.value if isinstance(value, Counted) else value
