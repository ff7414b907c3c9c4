"""Curves and points for the x-only families, and their unnormalised forms."""

from functools import lru_cache

from isoproof.algebra import cas
from isoproof.fields.fp2 import Element
from isoproof.gen.vectors.family import Context, Flag
from isoproof.oracles.group_law import Point
from isoproof.oracles.pari_curve import x_multiple
from isoproof.oracles.velu import isogeny

UNNORMALISED = Flag(
    "Unnormalised",
    "The curve has C ≠ 1 and the points have Z ≠ 1. If the cases flagged Normalised pass, look "
    "for a routine that assumes one of them to be 1.",
)
NORMALISED = Flag(
    "Normalised",
    "The curve has C = 1 and the points have Z = 1. If even this fails, the formula is wrong, or "
    "takes (A + 2C : 4C) where the request gives (A : C).",
    "BASIC",
)
SPECIAL_POINT = Flag(
    "SpecialPoint",
    "A point is O or has a small order, or the result is O. O is (X : 0) with X ≠ 0.",
)

Ratio = tuple[Element, Element]


def x_of(point: Point) -> Element | None:
    """Return x, or None for O."""
    return point and point[0]


class Draw:
    """The seeded choices of one operation."""

    def __init__(self, context: Context, label: str) -> None:
        self.field, self.stream = context.field, context.stream(label)

    def unit(self) -> Element:
        """Return an element other than 0, ±1 and ±2, which also makes a non-singular curve."""
        while (z := self.field.random(self.stream)) ** 2 in (0, 1, 4):
            pass
        return z

    def plain(self, *values: Element | None) -> list[Ratio]:
        """Return each value as (value : 1), and None as (1 : 0)."""
        one = self.field(1)
        return [(one, self.field(0)) if value is None else (value, one) for value in values]

    def scaled(self, *values: Element | None) -> list[Ratio]:
        """Return a random projective representative of each value."""
        pairs = [(ratio, self.unit()) for ratio in self.plain(*values)]
        return [(x * factor, z * factor) for (x, z), factor in pairs]

    def of_order(self, a: Element, degree: int, steps: int = 1) -> Element:
        """Return a point of order degree^steps on a supersingular curve or on its twist.

        The order must divide p + 1 or p − 1. If it is even, the point does not lie above (0, 0).
        """
        order, p = degree**steps, self.field.p
        primes = [int(q) for q in cas.ZZ(degree).prime_divisors()]
        cofactor = (p + 1 if (p + 1) % order == 0 else p - 1) // order
        while True:
            x = x_multiple(a, cofactor, self.field.random(self.stream))
            below = [x_multiple(a, order // q, x) for q in primes]
            if all(below) and x_multiple(a, primes[0], below[0]) is None:
                return x


@lru_cache(1)
def generic_curve(context: Context) -> Element:
    """Return a supersingular curve a few steps from the starting one, whose A is often small."""
    draw, a = Draw(context, "generic curve"), context.params.A
    for _ in range(context.count(5)):
        a, _ = isogeny(a, draw.of_order(a, 3), 3, 1, [])
    return a
