"""The forms in which a logarithm can hold roots of unity of F_p² and its table's entries."""

from typing import Any

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Kind, Pair, R, conj
from isoproof.fields.extension import Extension
from isoproof.fields.fp2 import Element, Fp2
from isoproof.pairings.cyclotomic import cyclotomic_power
from isoproof.support.errors import InputError
from isoproof.support.sources import SIKE


class Plain:
    """Any roots of unity, as they are. An inverse costs an inversion, so digits are unsigned."""

    inverts_freely = False

    def __init__(self, field: Fp2) -> None:
        self.field = field

    def enter(self, z: Element) -> Any:
        """Return z in this form, or None if it has none."""
        return z if z != 0 else None

    def entry(self, z: Element) -> Any:
        """Return what a table stores of a root of unity other than 1."""
        return self.field(z)

    def power(self, x: Any, exponent: int) -> Any:
        """Return x^exponent."""
        return x**exponent

    def times(self, x: Any, entry: Any, inverted: bool) -> Any:
        """Return x times an entry, or times its inverse."""
        return x * (conj(entry) if inverted else entry)

    def is_one(self, x: Any) -> bool:
        """Return whether x is 1."""
        return bool(x == 1)

    def compare(self, x: Any, entry: Any) -> int:
        """Return 1 if x is the entry, −1 if this form sees that x is its inverse, and else 0."""
        return int(x == entry)


class Unitary(Plain):
    """Elements of norm 1: the inverse is the conjugate, and powers are cyclotomic."""

    inverts_freely = True

    def enter(self, z: Element) -> Any:
        return z if self.field.norm(z) == 1 else None

    def power(self, x: Any, exponent: int) -> Any:
        return cyclotomic_power(self.field, x, exponent)

    def compare(self, x: Any, entry: Any) -> int:
        return 1 if x == entry else -int(x == conj(entry))


@formula(f"{SIKE}, logarithms on the torus", over=Kind.FP)
def torus_square(x: Pair[R]) -> Pair[R]:
    """Return the square of [u : v], which stands for (u + v·i) / (u − v·i)."""
    return Pair((x.c0 + x.c1) * (x.c0 - x.c1), 2 * (x.c0 * x.c1))


@formula(f"{SIKE}, logarithms on the torus", over=Kind.FP)
def torus_times(x: Pair[R], t: R) -> Pair[R]:
    """Return the product of [u : v] and [t : 1]."""
    return Pair(x.c0 * t - x.c1, x.c0 + x.c1 * t)


class Torus(Plain):
    """Elements of norm 1 and 2-power order in F_p(i), as points of the projective line over F_p.

    An entry is one element of F_p, and a product with it costs two products there.
    """

    inverts_freely = True

    def __init__(self, field: Fp2) -> None:
        if field.extension != Extension(1, 0):
            raise InputError("the torus form needs the field OEF_x2+1")
        super().__init__(field)

    def enter(self, z: Element) -> Any:
        if self.field.norm(z) != 1:
            return None
        c, d = self.field.pair(z)
        return Pair(c + 1, d) if z != -1 else Pair(d, c)  # [1 + c : d] would be [0 : 0] at −1

    def entry(self, z: Element) -> Any:
        c, d = self.field.coordinates(z)
        p = self.field.p
        return self.field.base((1 + c) * pow(d, -1, p) if d else 0)

    def power(self, x: Any, exponent: int) -> Any:
        for _ in range(exponent.bit_length() - 1):
            x = torus_square(x)
        return x

    def times(self, x: Any, entry: Any, inverted: bool) -> Any:
        return torus_times(x, -entry if inverted else entry)

    def is_one(self, x: Any) -> bool:
        return bool(x.c1 == 0)

    def compare(self, x: Any, entry: Any) -> int:
        product = entry * x.c1
        return 1 if x.c0 == product else -int(x.c0 == -product)
