"""Logarithms in the groups of roots of unity that compression meets."""

from collections.abc import Iterator

from isoproof.gen.vectors.families._curves import Draw
from isoproof.gen.vectors.families.bases import has_compression
from isoproof.gen.vectors.family import RANDOM, Case, Context, Flag, invalid, operation, valid

DIGITS = Flag(
    "Digits",
    "The logarithm has extreme digits: zeros, the largest, or the half at which a signed digit "
    "turns and carries. Look at the table's ends, at −1, and at a short first or last digit.",
)
NO_LOGARITHM = Flag(
    "NoLogarithm",
    "The challenge is not a power of the base. A search for a digit that finds none must fail, not "
    "go on with a wrong value.",
    "MISSING_STEP",
)
WRONG_BASE = Flag("WrongBase", "The base does not have the stated order.", "MISSING_STEP")


def _extreme(prime: int, exponent: int) -> list[int]:
    order = prime**exponent
    found = {0, 1, prime, order - 1, order // prime, order // 2, order // 2 + 1}
    for width in range(1, min(exponent, 6)):
        radix = prime**width
        for digit in (radix // 2, radix // 2 + 1):  # in every place, from the bottom and the top
            repeated = digit * sum(radix**k for k in range(exponent))
            found |= {repeated % order, repeated * prime ** (exponent % width) % order}
    return sorted(found)


@operation("logarithm", "n:int g:fp2 h:fp2 -> k:int")
def logarithm(context: Context) -> Iterator[Case]:
    """The k below n with g^k = h. Reject unless g has the order n, and h is a power of g."""
    if not has_compression(context):
        return
    draw, p = Draw(context, "logarithms"), context.p
    for torsion in context.params.sidh or ():
        prime, n = torsion.prime, torsion.order
        while (g := draw.unit() ** ((p * p - 1) // n)) ** (n // prime) == 1:
            pass
        for k in (draw.stream.below(n) for _ in range(4)):
            yield valid([n, g, g**k], [k], "a seeded power", RANDOM)
        for k in range(n) if n <= 32 else _extreme(prime, torsion.exponent):
            yield valid([n, g, g**k], [k], "extreme digits", DIGITS)

        def outside(exponent: int, order: int = n) -> object:
            while (h := draw.unit() ** exponent) ** order == 1:
                pass
            return h

        for h, comment in (
            (outside(1), "a seeded element"),
            (outside(p - context.params.sign), "in the subgroup of order p ± 1, but not in g's"),
            (outside(p + context.params.sign), "in the other subgroup of order p ∓ 1"),
            (g + (context.field.sage.gen() - context.field.sage.gen() ** p), "g's trace"),
            (context.field(0), "zero"),
        ):
            if context.field(h) ** n != 1:
                yield invalid([n, g, h], comment, NO_LOGARITHM)
        yield invalid([n, g**prime, g**prime], "the base's order is too small", WRONG_BASE)
        yield invalid([n, outside(p - context.params.sign), g], "a foreign order", WRONG_BASE)


OPERATIONS = [logarithm]
