"""Operands aimed at the limbs of an implementation, which the protocol never shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from isoproof.gen.vectors.family import Context, Flag
from isoproof.support.seeded import Stream

BOUNDARY = Flag(
    "Boundary",
    "Operands or results are 0, 1, p − 1 or next to them. Look for a comparison with p that is "
    "off by one, or for a result left as p instead of 0.",
)
CARRY = Flag(
    "Carry",
    "In the form that the comment names, limbs of the operands or of the result are 0, 1, the top "
    "bit or all ones. Carries then run through whole limbs, which random inputs never make them "
    "do. Look for a carry or borrow that is dropped, perhaps on one CPU's path only.",
)
LAST_SUBTRACTION = Flag(
    "LastSubtraction",
    "In the form that the comment names, the result before the last conditional subtraction is p "
    "or close to it. Look for a subtraction that is missing, or whose condition is wrong.",
    "MISSING_STEP",
)
TOP_CARRY = Flag(
    "TopCarry",
    "The unreduced result just fills the limbs, or overflows them. Look for a last subtraction "
    "that ignores the carry out of the top limb.",
    "MISSING_STEP",
)
SECOND_SUBTRACTION = Flag(
    "SecondSubtraction",
    "A sum of products is as large as it can be. If p leaves no spare bit, one Montgomery "
    "reduction then gives 2p or more, and one subtraction is not enough.",
    "MISSING_STEP",
)


@dataclass(frozen=True)
class Form:
    """A way to hold x: as the integer x·r mod p, in `limbs` limbs of `width` bits."""

    p: int
    width: int
    limbs: int
    montgomery: bool = True

    @cached_property
    def top(self) -> int:
        """The least integer that does not fit."""
        return 1 << self.width * self.limbs

    @cached_property
    def r(self) -> int:
        """The Montgomery factor, or 1."""
        return self.top if self.montgomery else 1

    @cached_property
    def _r_inverse(self) -> int:
        return pow(self.r, -1, self.p)

    @cached_property
    def _quotient_factor(self) -> int:
        return pow(-self.p, -1, self.top)

    def __str__(self) -> str:
        return f"{'Montgomery' if self.montgomery else 'plain'} {self.limbs}x{self.width}"

    def element(self, held: int) -> int:
        """Return the element that is held as this integer."""
        return held * self._r_inverse % self.p

    def reduce(self, product: int) -> int:
        """Return Montgomery's reduction of an integer, before any last subtraction."""
        return (product + product * self._quotient_factor % self.top * self.p) // self.top

    def edges(self) -> list[int]:
        """Return the weight of each limb but the lowest."""
        return [1 << self.width * i for i in range(1, self.limbs) if 1 << self.width * i < self.p]

    def pattern(self, stream: Stream) -> int:
        """Return an integer below p whose limbs are extreme; all ones are the likeliest."""
        ones = (1 << self.width) - 1
        choices = (0, 0, 1, ones // 2 + 1, ones - 1, ones, ones, ones)
        shift = (self.p.bit_length() - 1) // self.width * self.width
        first, *picks = stream.bytes(shift // self.width + 1)
        low = sum(choices[pick % 8] << self.width * i for i, pick in enumerate(picks))
        high = self.p >> shift
        high = (0, 1, high // 2, high - 1, high - 1, high, high, high)[first % 8]
        return next(v for h in (high, high - 1, 0) if 0 <= (v := h << shift | low) < self.p)

    @cached_property
    def ones(self) -> int:
        """The largest integer below p whose limbs are all ones, but for the top one."""
        edge = max(self.edges(), default=1)
        return self.p // edge * edge - 1

    def full_accumulators(self, stream: Stream) -> Iterator[tuple[int, int]]:
        """Yield factors for which an interleaved product holds `ones` just before one of its rows.

        That row then carries out of every limb, even the last row, whose multiplier is short.
        """
        p = self.p
        for edge in self.edges()[:1] + self.edges()[-2:]:
            for _ in range(16):
                a = stream.below(p) | 1
                b = self.ones * edge * pow(a % edge, -1, p) % p if a < p else 0
                partial = a % edge * b
                if (partial + -partial * pow(p, -1, edge) % edge * p) // edge == self.ones:
                    yield from ((a, b), (b, a))
                    break

    def full_sums(self) -> Iterator[tuple[int, int]]:
        """Yield x and y for which the low limbs of x + y and x − y + kp are nearly all ones.

        Lazy code multiplies such sums, with k a power of two that keeps the difference positive.
        Neither value is small, since such code may hold a small one as itself plus p.
        """
        edge = max(self.edges(), default=1)
        for k in (0, 1, 2, 4, 8, 16, 32) if edge > 1 else ():
            y = k * self.p // 2 % edge
            yield self.ones - y, y + self.p // edge // 2 * edge

    def boundary_values(self) -> Iterator[tuple[int, str, Flag]]:
        """Yield the unreduced results at which the last subtractions change their minds."""
        for value, name, flag in (
            (self.p, "p", LAST_SUBTRACTION),
            (2 * self.p, "2p", SECOND_SUBTRACTION),
            (self.top, "R", TOP_CARRY),
            (self.top + self.p, "R + p", TOP_CARRY),
            (2 * self.top, "2R", TOP_CARRY),
        ):
            for offset, suffix in ((-1, " - 1"), (0, ""), (1, " + 1")):
                yield value + offset, name + suffix, flag


def montgomery_forms(context: Context) -> list[Form]:
    """Return the Montgomery forms of 64 bits, 32 bits and the named radices.

    Code with a radix of its own often adds a limb to have two bits spare, so that form is here too.
    """
    p, bits = context.p, context.p.bit_length()
    shapes = [(64, 0), (32, 0)]  # the width of a limb, and the bits that must be spare
    shapes += [(width, spare) for width in context.radices for spare in (0, 2)]
    return list(dict.fromkeys(Form(p, w, -(-(bits + spare) // w)) for w, spare in shapes))


def plain_form(context: Context) -> Form:
    """Return the form of plain residues, which every conversion handles."""
    return Form(context.p, 64, -(-context.p.bit_length() // 64), montgomery=False)


def forms(context: Context) -> list[Form]:
    """Return the plain form and the Montgomery forms."""
    return [plain_form(context), *montgomery_forms(context)]


def factors(context: Context) -> list[Form]:
    """Return one form for each factor r, the plain one first."""
    return list({form.r: form for form in reversed(forms(context))}.values())[::-1]


def share(form: Form, count: int) -> int:
    """Return a form's part of the patterned cases.

    One limb has few patterns. A prime with no spare bits has more carries, into an extra limb.
    """
    if form.limbs == 1:
        return max(2, count // 8)
    count *= 4 if 4 * form.p > form.top else 1
    return count if form.montgomery else count // 3


def boundary(p: int) -> list[int]:
    """Return the residues at the ends and in the middle of the range."""
    return [0, 1, 2, p // 2, p // 2 + 1, p - 2, p - 1]
