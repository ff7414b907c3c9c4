"""F_p² for one prime and one extension: Sage's elements, seen in that extension's basis."""

import copy
from typing import Any, TypeAlias

from isoproof.algebra import cas
from isoproof.algebra.counting import Tally, Unit, plain
from isoproof.algebra.ring import Kind, Pair
from isoproof.fields.extension import Extension
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

# An element of a finite field of Sage's, or a counted one.
Element: TypeAlias = Any


def _warm_up(field: Any) -> None:
    """Do once, without proofs, what makes Sage build F_p anew and prove p prime again.

    At 2048 bits, the first division by an integer would otherwise take over a minute. Making an
    element from a list cannot be helped in this way, so `Fp2.element` does not.
    """
    with cas.module("sage.structure.proof.proof").WithProof("arithmetic", False):
        z = field.gen()
        z.polynomial()
        for n in (1, cas.ZZ(1)):
            _ = z / n, n / z


class Fp:
    """The prime field. The caller has shown p to be an odd prime; Sage is not asked to again."""

    def __init__(self, p: int) -> None:
        self.p = int(p)
        self.sage = cas.GF(cas.ZZ(self.p), proof=False)
        _warm_up(self.sage)
        self.byte_length = (self.p.bit_length() + 7) // 8
        self.tally: Tally | None = None

    def counting(self, tally: Tally) -> "Fp":
        """Return the same field, with elements whose arithmetic counts in `tally`."""
        field = copy.copy(self)
        field.tally = tally
        return field

    def __call__(self, value: Any) -> Element:
        """Return an integer, or an element of F_p, as an element of this field."""
        element = self.sage(plain(value))
        return self.tally.value(element, Kind.FP) if self.tally else element

    def random(self, stream: Stream) -> Element:
        """Return a seeded element."""
        return self(stream.below(self.p))

    def is_square(self, x: Element | int) -> bool:
        """Return whether x is a square; 0 is one."""
        if self.tally:
            self.tally.charge(Kind.FP, Unit.LEGENDRE)
        return bool(cas.ZZ(int(x)).kronecker(self.p) >= 0)

    def sqrt(self, x: Element | int) -> Element | None:
        """Return the even square root of x, or None if there is none."""
        if self.tally:
            self.tally.charge(Kind.FP, Unit.ROOT)
        if cas.ZZ(int(x)).kronecker(self.p) < 0:
            return None
        root = int(cas.pari.Mod(int(x), self.p).sqrt().lift())
        return self(self.p - root if root % 2 else root)


class Fp2:
    """The quadratic extension. Make elements with this object, so that a run can be counted."""

    def __init__(self, p: int, extension: Extension) -> None:
        extension.require(p)
        self.p, self.extension = int(p), extension
        self.base = self._plain_base = Fp(p)
        self.tally: Tally | None = None
        modulus = self.base.sage["x"]([extension.c0, extension.c1, 1])
        self.sage = cas.pari_field(self.p, modulus)
        _warm_up(self.sage)

    def counting(self, tally: Tally) -> "Fp2":
        """Return the same field, with elements whose arithmetic counts in `tally`."""
        field = copy.copy(self)
        field.tally, field.base = tally, self.base.counting(tally)
        return field

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fp2) and (self.p, self.extension) == (other.p, other.extension)

    def __hash__(self) -> int:
        return hash((self.p, self.extension))

    def __call__(self, value: Any) -> Element:
        """Return an integer, or an element of F_p or F_p², as an element of this field."""
        element = self.sage(plain(value))
        return self.tally.value(element) if self.tally else element

    def element(self, c0: Element | int, c1: Element | int) -> Element:
        """Return the element with these coordinates."""
        c0, c1 = int(c0), int(c1)
        if self.extension.c1:  # w^p = −c1 − w
            c0, c1 = -self.extension.c1 * c1, c0 - c1
        return self(self.sage(c0) + c1 * self.sage.gen())

    def coordinates(self, z: Element) -> tuple[int, int]:
        """Return the coordinates of z, in [0, p)."""
        u, v = (int(c) for c in self.sage(plain(z)).polynomial().padded_list(2))
        if self.extension.c1:
            c1 = -self.extension.c1 * u
            return (v + c1) % self.p, c1 % self.p
        return u, v

    def pair(self, z: Element) -> Pair[Element]:
        """Return the coordinates of z as elements of F_p."""
        return Pair(*map(self.base, self.coordinates(z)))

    def random(self, stream: Stream) -> Element:
        """Return a seeded element."""
        return self.element(stream.below(self.p), stream.below(self.p))

    def norm(self, z: Element) -> Element:
        """Return z^(p+1), as an element of F_p."""
        return self.extension.norm(self.pair(z))

    def is_square(self, z: Element) -> bool:
        """Return whether z is a square; 0 is one."""
        return self.base.is_square(self.norm(z))

    def sqrt(self, z: Element) -> Element | None:
        """Return the root whose first non-zero coordinate is even, or None if there is none.

        If r² = z, then n = norm(r) and t = trace(r) satisfy n² = norm(z), t² = trace(z) + 2n and
        t·r = z + n. A counted run is charged one root in F_p².
        """
        if self.tally:
            self.tally.charge(Kind.FP2, Unit.ROOT)
        base, extension, z = self._plain_base, self.extension, self.sage(plain(z))
        pair = Pair(*map(base, self.coordinates(z)))
        n = base.sqrt(extension.norm(pair))
        if n is None:
            return None
        for signed in (n, -n):
            if t := base.sqrt(extension.trace(pair) + 2 * signed):
                root = (z + signed) * (1 / t)
                break
        else:  # t = 0: z is 0 or a non-square of F_p, and r is a multiple of √discriminant.
            ratio = extension.trace(pair) / (2 * extension.discriminant)
            root = (2 * self.sage.gen() + extension.c1) * base.sqrt(ratio)
        c0, c1 = self.coordinates(root)
        return self(-root if (c0 or c1) % 2 else root)

    def encode(self, z: Element) -> bytes:
        """Return the two coordinates, each little-endian in the fewest bytes that hold p."""
        return b"".join(c.to_bytes(self.base.byte_length, "little") for c in self.coordinates(z))

    def decode(self, data: bytes) -> Element:
        """Return the element that `encode` gave; refuse any other bytes."""
        size = self.base.byte_length
        if len(data) != 2 * size:
            raise InputError(f"an element of F_p² has {2 * size} bytes, not {len(data)}")
        c0, c1 = int.from_bytes(data[:size], "little"), int.from_bytes(data[size:], "little")
        if max(c0, c1) >= self.p:
            raise InputError("a coordinate is not below p")
        return self.element(c0, c1)
