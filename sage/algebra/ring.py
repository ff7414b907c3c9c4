"""What a formula may do with its values, whichever ring they are in.

A formula uses `+`, `-`, `*`, `** 2`, products with small integers, the functions below and, where
it must invert, `/`. Sage's elements support these as they are; `Traced` values report each one.
"""

import functools
import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum
from typing import Annotated, Any, Generic, NamedTuple, Protocol, Self, TypeAlias, TypeVar


class Ring(Protocol):
    """An element of a commutative ring."""

    def __eq__(self, other: object, /) -> bool: ...  # for loops; a formula cannot compare
    def __add__(self, other: Self | int, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __sub__(self, other: Self | int, /) -> Self: ...
    def __rsub__(self, other: int, /) -> Self: ...
    def __mul__(self, other: Self | int, /) -> Self: ...
    def __rmul__(self, other: int, /) -> Self: ...
    def __neg__(self) -> Self: ...
    def __pow__(self, exponent: int, /) -> Self: ...
    def __truediv__(self, other: Self | int, /) -> Self: ...
    def __rtruediv__(self, other: int, /) -> Self: ...


R = TypeVar("R", bound=Ring)


class Kind(Enum):
    """The field that a value of a program lies in."""

    FP = "F_p"
    FP2 = "F_p²"


# In a formula's signature: a value of F_p, among values of F_p².
Base: TypeAlias = Annotated[Any, Kind.FP]


class Pair(NamedTuple, Generic[R]):
    """An element of a quadratic extension, as its coordinates in that field's basis."""

    c0: R
    c1: R


class Op(Enum):
    """An operation of a straight-line program, with what its integer constants mean."""

    CONST = "const"  # no argument; the integer
    ADD = "add"
    SUB = "sub"
    NEG = "neg"
    MUL = "mul"
    SQR = "sqr"
    SCALE = "scale"  # the factor, which is neither 0 nor ±1
    HALF = "half"
    CONJ = "conj"
    SOP = "sop"  # arguments a, b, c, d, …: ±ab ± cd …; the sign of each product
    INV = "inv"


class Traced(ABC):
    """A value whose arithmetic is broken down into `Op`s: the recording and counting rings."""

    __slots__ = ("kind",)
    kind: Kind

    @abstractmethod
    def emit(self, op: Op, args: Sequence[Self], constants: tuple[int, ...] = ()) -> Self:
        """Return the result of an operation. A CONST is of the same kind as `self`."""

    def lift(self, other: Any) -> Self:
        """Return an operand as a value of this ring."""
        if isinstance(other, type(self)):
            return other
        return self.emit(Op.CONST, (), (operator.index(other),))

    def __add__(self, other: Self | int) -> Self:
        return self.emit(Op.ADD, (self, self.lift(other)))

    def __radd__(self, other: int) -> Self:
        return self.lift(other) + self

    def __sub__(self, other: Self | int) -> Self:
        return self.emit(Op.SUB, (self, self.lift(other)))

    def __rsub__(self, other: int) -> Self:
        return self.lift(other) - self

    def __neg__(self) -> Self:
        return self.emit(Op.NEG, (self,))

    def __mul__(self, other: Self | int) -> Self:
        factor = _integer(other)
        if factor is None:
            if other is self:
                return self.emit(Op.SQR, (self,))
            return self.emit(Op.MUL, (self, self.lift(other)))
        if factor == 0:
            return self.lift(0)
        if abs(factor) == 1:
            return self if factor == 1 else -self
        return self.emit(Op.SCALE, (self,), (factor,))

    def __rmul__(self, other: int) -> Self:
        return self * other

    def __pow__(self, exponent: int) -> Self:
        exponent = operator.index(exponent)
        if exponent <= 0:
            return (1 / self) ** -exponent if exponent else self.lift(1)
        power = self
        for bit in bin(exponent)[3:]:
            power = power * power
            if bit == "1":
                power = power * self
        return power

    def __truediv__(self, other: Self | int) -> Self:
        divisor = _integer(other)
        if divisor is not None and divisor > 0 and divisor & (divisor - 1) == 0:
            quotient = self
            for _ in range(divisor.bit_length() - 1):
                quotient = self.emit(Op.HALF, (quotient,))
            return quotient
        return self * (1 / self.lift(other))

    def __rtruediv__(self, other: int) -> Self:
        inverted = self.emit(Op.INV, (self,))
        return inverted if _integer(other) == 1 else inverted * other

    def conjugate(self) -> Self:
        """Return the image under x ↦ x^p."""
        return self if self.kind is Kind.FP else self.emit(Op.CONJ, (self,))


def _integer(value: Any) -> int | None:
    """Return a Python or Sage integer as an `int`; Sage's residues have `__index__` too."""
    return int(value) if isinstance(value, int) or type(value).__name__ == "Integer" else None


def constant(value: int, like: R) -> R:
    """Return an integer as an element of the ring of `like`."""
    if isinstance(like, Traced):
        return like.lift(value)
    return like * 0 + value


def half(x: R) -> R:
    """Return x / 2."""
    if isinstance(x, Traced) or not hasattr(x, "parent"):
        return x / 2
    # Sage divides an element of F_p² by an integer 200 times slower than it multiplies.
    halved: R = x * _one_half(x.parent())
    return halved


@functools.lru_cache(maxsize=64)
def _one_half(ring: Any) -> Any:
    return ring(1) / ring(2) if ring.is_field() else ring.base_ring()(1) / 2


def conj(x: R) -> R:
    """Return the conjugate x^p of an element of F_p²."""
    conjugated: R = x.conjugate()  # type: ignore[attr-defined]
    return conjugated


def sum_of_products(*terms: tuple[int, R, R]) -> R:
    """Return ±ab ± cd … from terms (±1, a, b), as one operation that C reduces once."""
    _, first, _ = terms[0]
    if isinstance(first, Traced):
        args = [first.lift(factor) for _, a, b in terms for factor in (a, b)]
        return first.emit(Op.SOP, args, tuple(sign for sign, _, _ in terms))
    return functools.reduce(operator.add, (a * b if s > 0 else -(a * b) for s, a, b in terms))


def apply(op: Op, args: Sequence[R], constants: tuple[int, ...], like: R) -> R:
    """Carry out one operation. A CONST lands in the ring of `like`."""
    match op:
        case Op.CONST:
            return constant(constants[0], like)
        case Op.ADD:
            return args[0] + args[1]
        case Op.SUB:
            return args[0] - args[1]
        case Op.NEG:
            return -args[0]
        case Op.MUL:
            return args[0] * args[1]
        case Op.SQR:
            return args[0] * args[0]
        case Op.SCALE:
            return constants[0] * args[0]
        case Op.HALF:
            return half(args[0])
        case Op.CONJ:
            return conj(args[0])
        case Op.SOP:
            return sum_of_products(*zip(constants, args[::2], args[1::2], strict=True))
        case Op.INV:
            return 1 / args[0]


def result_kind(args: Sequence[Traced], default: Kind) -> Kind:
    """Return the smallest field that holds the result of an operation on `args`."""
    if not args:
        return default
    return Kind.FP2 if any(arg.kind is Kind.FP2 for arg in args) else Kind.FP
