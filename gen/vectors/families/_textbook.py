"""Compression's bases and keys, written out again from their definitions.

It uses affine points, PARI's multiples, Weil pairings and logarithms, and Vélu's sums: none of the
formulas, tables or shortcuts that the vectors test.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isoproof.algebra import cas
from isoproof.fields.fp2 import Element
from isoproof.gen.vectors.family import Context
from isoproof.oracles import velu_chain
from isoproof.oracles.group_law import Point
from isoproof.params.bases import Group
from isoproof.params.parameter_set import Basis

Scalars = tuple[int, ...]


class Named(NamedTuple):
    """Two points, and the hint that names them."""

    hint: bytes
    R: Point
    S: Point


class Curve:
    """The curve y² = x³ + Ax² + x."""

    def __init__(self, context: Context, a: Element) -> None:
        self.field, self.a, self.w = context.field, a, context.field.sage.gen()
        self.group = Group(self.field, a, self.field(1), context.params.sign)
        self.law = self.group.curve

    def abscissae(self, p: Point, q: Point) -> list[Element]:
        """Return x(P), x(Q) and x(P − Q), with None for O."""
        return [point and point[0] for point in (p, q, self.law.sub(p, q))]

    def points(self, triple: Sequence[Element]) -> tuple[Point, Point]:
        """Return P and Q with these three abscissae."""
        p, q = map(self.group.lift, triple[:2])
        return (p, q) if self.abscissae(p, q)[2] == triple[2] else (p, self.law.neg(q))

    def under(self, point: Point, prime: int) -> Point:
        """Return the multiple whose order divides the prime."""
        return self.group.mul(point, self.group.exponent // prime)

    def is_basis(self, named: Named, prime: int) -> bool:
        """Return whether two points generate E / prime·E."""
        r, s = (self.under(point, prime) for point in named[1:])
        return bool(r and s and r[0] != s[0])

    def entangled_at(self, index: int) -> Named | None:
        """Return the entangled basis with an index below 255, if there is one."""
        square, u = self.field.is_square(self.a), (1 + self.w) ** 2
        sums = ((r, 1 + u * r**2) for r in range(1, 256))
        listed = (r for r, d in sums if d != 0 and self.field.is_square(d) != square)
        r = next(itertools.islice(listed, min(index, 16), None), 0) + max(index - 16, 0)
        d = 1 + u * r**2
        if self.field.is_square(self.a * d) or not (first := self.group.lift(-self.a / d)):
            return None
        second = -first[0] - self.a, (1 + self.w) * r * first[1]
        return Named(bytes([square, index]), first, second)

    def entangled(self) -> Named:
        """Return the basis with the least index, or else that of the plain abscissae."""
        found = filter(None, map(self.entangled_at, range(255 if self.a != 0 else 0)))
        if named := next(found, None):
            return named
        hint = bytes([self.field.is_square(self.a), 255])
        xs = (x for x in self._plain() if not self.field.is_square(x))
        first = next(xs)
        return next(n for x in xs if self.is_basis(n := self._signed(hint, first, x), 2))

    def ternary_at(self, first: int, second: int) -> Named:
        """Return the candidates with these counters."""
        (twist_r, xr), (twist_s, xs) = map(self._candidate, (first, second))
        return self._signed(bytes([first, second, twist_r + 2 * twist_s]), xr, xs)

    def ternary(self, start: int = 1, second_start: int = 0) -> Named:
        """Return the first candidates that are a basis, from the given counters on."""
        usable = (c for c in itertools.count(start) if self._is_usable(c))
        first = next(usable)
        later = itertools.count(max(first + 1, second_start))
        return next(n for c in later if self.is_basis(n := self.ternary_at(first, c), 3))

    def named(self, prime: int) -> Named:
        """Return the basis that a compressor chooses."""
        return self.entangled() if prime == 2 else self.ternary()

    def coordinates(self, torsion: Basis, named: Named, points: Sequence[Point]) -> Scalars:
        """Return a, b, c, d: the points are [a]R + [b]S and [c]R + [d]S, times the cofactor."""
        group, order = self.group, torsion.order
        r, s = (group.mul(point, group.exponent // order) for point in named[1:])
        base = group.pairing(r, s, order)
        factored = cas.pari([order, cas.pari.matrix(1, 2, [torsion.prime, torsion.exponent])])
        scalars: list[int] = []
        for point in points:
            values = group.pairing(point, s, order), group.pairing(r, point, order)
            m, n = (int(cas.pari(z).fflog(base, factored)) for z in values)
            assert self.law.add(group.mul(r, m), group.mul(s, n)) == point
            scalars += m, n
        return tuple(scalars)

    def shared(self, torsion: Basis, points: Sequence[Point], k: int) -> Element:
        """Return the j-invariant of this curve modulo P + [k]Q."""
        kernel = self.law.add(points[0], self.group.mul(points[1], k))
        assert kernel
        a, _ = velu_chain.isogeny(self.a, kernel[0], torsion.prime, torsion.exponent, [])
        return velu_chain.invariant(a)

    def image(
        self, torsion: Basis, kernel: Point, triple: Sequence[Element], context: Context
    ) -> "Key":
        """Return the images of a triple under the isogeny with a kernel in this torsion."""
        assert kernel
        a, images = velu_chain.isogeny(self.a, kernel[0], torsion.prime, torsion.exponent, triple)
        codomain = Curve(context, a)
        return Key(codomain, codomain.points(images))

    def _plain(self) -> Iterator[Element]:
        xs = (n - row + row * self.w for n in itertools.count(1) for row in range(1, n + 1))
        return (x for x in xs if self.field.is_square(self.law.y_squared(x)))

    def _candidate(self, counter: int) -> tuple[int, Element]:
        if self.a == 0:
            return 0, next(itertools.islice(self._plain(), counter - 1, None))
        u = next(k + self.w for k in itertools.count(2) if not self.field.is_square(k + self.w))
        x = -self.a / (1 + u * (counter if counter <= 20 else counter - 1) ** 2)
        return (0, x) if self.field.is_square(self.law.y_squared(x)) else (1, -x - self.a)

    def _is_usable(self, counter: int) -> bool:
        return self.under(self.group.lift(self._candidate(counter)[1]), 3) is not None

    def _signed(self, hint: bytes, xr: Element, xs: Element) -> Named:
        r, s = self.group.lift(xr), self.group.lift(xs)
        assert r and s
        product = 4 * r[1] * s[1]
        return Named(hint, r, s if self.field.sqrt(product**2) == product else self.law.neg(s))


class Key(NamedTuple):
    """A public key before compression."""

    curve: Curve
    points: tuple[Point, Point]

    def compressed(self, torsion: Basis, named: Named | None = None) -> "Parts":
        """Return its three ratios, in the compressor's basis unless another is named."""
        named = named or self.curve.named(torsion.prime)
        a, b, c, d = self.curve.coordinates(torsion, named, self.points)
        swap = a % torsion.prime == 0
        inverse = pow(b if swap else a, -1, torsion.order)
        ratios = tuple(inverse * entry % torsion.order for entry in (a if swap else b, c, d))
        hint = bytes([named.hint[0] + 128 * swap, *named.hint[1:], 0][:3])
        return Parts(torsion, ratios, self.curve.field.coordinates(self.curve.a), hint)


class Parts(NamedTuple):
    """The parts of a compressed key or ciphertext, each free to be altered."""

    torsion: Basis
    scalars: Scalars
    a: tuple[int, int]
    hint: bytes

    def spelled(self, context: Context) -> bytes | None:
        """Return the bytes, or None if an altered part does not fit."""
        size = ((self.torsion.order - 1).bit_length() + 7) // 8
        numbers = [(n, size) for n in self.scalars]
        numbers += [(n, context.field.base.byte_length) for n in self.a]
        if any(n >= 256**length for n, length in numbers):
            return None
        return b"".join(n.to_bytes(length, "little") for n, length in numbers) + self.hint

    def with_scalar(self, index: int, value: int) -> "Parts":
        """Return these parts with one scalar replaced."""
        return self._replace(scalars=(*self.scalars[:index], value, *self.scalars[index + 1 :]))

    def with_hint(self, index: int, value: int) -> "Parts":
        """Return these parts with one byte of the hint replaced."""
        return self._replace(hint=self.hint[:index] + bytes([value]) + self.hint[index + 1 :])
