"""Compression's bases and keys, written out again from their definitions.

It uses affine points, PARI's multiples, Weil pairings and logarithms, and Vélu's sums: none of the
formulas, tables or shortcuts of the compressors.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from isoproof.algebra import cas
from isoproof.oracles import velu
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.pari_curve import SupersingularCurve, coordinates, even_root
from isoproof.oracles.x_line import j_invariant

Scalars = tuple[int, ...]


class PrimePower(Protocol):
    """The order of a torsion."""

    @property
    def prime(self) -> int: ...

    @property
    def exponent(self) -> int: ...

    @property
    def order(self) -> int: ...


class NamedBasis(NamedTuple):
    """Two points, and the hint that names them."""

    hint: bytes
    R: Point
    S: Point


class KeyCurve(SupersingularCurve):
    """The curve y² = x³ + Ax² + x of a public key."""

    def __init__(self, a: Any, exponent: int) -> None:
        super().__init__(Montgomery(a, a**0), exponent)
        self.a, self.w = a, a.parent().gen()

    def entangled_at(self, index: int) -> NamedBasis | None:
        """Return the entangled basis with an index below 255, if there is one."""
        square, u = self.a.is_square(), (1 + self.w) ** 2
        sums = ((r, 1 + u * r**2) for r in range(1, 256))
        listed = (r for r, d in sums if d != 0 and d.is_square() != square)
        r = next(itertools.islice(listed, min(index, 16), None), 0) + max(index - 16, 0)
        d = 1 + u * r**2
        if (self.a * d).is_square() or not (first := self.lift(-self.a / d)):
            return None
        second = -first[0] - self.a, (1 + self.w) * r * first[1]
        return NamedBasis(bytes([square, index]), first, second)

    def entangled(self) -> NamedBasis:
        """Return the basis with the least index, or else that of the plain x-coordinates."""
        found = filter(None, map(self.entangled_at, range(255 if self.a != 0 else 0)))
        if named := next(found, None):
            return named
        hint = bytes([self.a.is_square(), 255])
        xs = (x for x in self._plain() if not x.is_square())
        first = next(xs)
        return self._first_basis(2, (self._signed(hint, first, x) for x in xs))

    def elligator_at(self, first: int, second: int) -> NamedBasis:
        """Return the candidates for a basis of E / 3E with these counters."""
        (twist_r, xr), (twist_s, xs) = map(self._candidate, (first, second))
        return self._signed(bytes([first, second, twist_r + 2 * twist_s]), xr, xs)

    def elligator(self, start: int = 1, second_start: int = 0) -> NamedBasis:
        """Return the first candidates that generate E / 3E, from the given counters on."""
        counters = itertools.count(start)
        first = next(c for c in counters if self.under(self.lift(self._candidate(c)[1]), 3))
        later = itertools.count(max(first + 1, second_start))
        return self._first_basis(3, (self.elligator_at(first, c) for c in later))

    def scalars(self, torsion: PrimePower, basis: NamedBasis, points: Sequence[Point]) -> Scalars:
        """Return a, b, c, d: the points are [a]R + [b]S and [c]R + [d]S, times the cofactor."""
        order = torsion.order
        r, s = (self.mul(self.exponent // order, point) for point in (basis.R, basis.S))
        base = self.weil(order, r, s)
        factored = cas.pari([order, cas.pari.matrix(1, 2, [torsion.prime, torsion.exponent])])
        scalars: list[int] = []
        for point in points:
            values = self.weil(order, point, s), self.weil(order, r, point)
            m, n = (int(cas.pari(z).fflog(base, factored)) for z in values)
            assert self.add(self.mul(m, r), self.mul(n, s)) == point
            scalars += m, n
        return tuple(scalars)

    def _first_basis(self, prime: int, pairs: Iterator[NamedBasis]) -> NamedBasis:
        return next(pair for pair in pairs if self.generates(prime, pair.R, pair.S))

    def _plain(self) -> Iterator[Any]:
        xs = (n - row + row * self.w for n in itertools.count(1) for row in range(1, n + 1))
        return (x for x in xs if self.curve.y_squared(x).is_square())

    def _candidate(self, counter: int) -> tuple[int, Any]:
        if self.a == 0:
            return 0, next(itertools.islice(self._plain(), counter - 1, None))
        u = next(k + self.w for k in itertools.count(2) if not (k + self.w).is_square())
        x = -self.a / (1 + u * (counter if counter <= 20 else counter - 1) ** 2)
        return (0, x) if self.curve.y_squared(x).is_square() else (1, -x - self.a)

    def _signed(self, hint: bytes, xr: Any, xs: Any) -> NamedBasis:
        r, s = self.lift(xr), self.lift(xs)
        assert r and s
        product = 4 * r[1] * s[1]
        return NamedBasis(hint, r, s if even_root(product**2) == product else self.curve.neg(s))


class PlainKey(NamedTuple):
    """A curve with two points P and Q: a public basis, or a public key before compression."""

    curve: KeyCurve
    points: tuple[Point, Point]

    @classmethod
    def of_triple(cls, a: Any, exponent: int, triple: Sequence[Any]) -> "PlainKey":
        """Return the key with x(P), x(Q) and x(P − Q) on the curve A = a."""
        curve = KeyCurve(a, exponent)
        return cls(curve, curve.lift_triple(triple))

    def kernel(self, k: int) -> Any:
        """Return x(P + [k]Q)."""
        point = self.curve.add(self.points[0], self.curve.mul(k, self.points[1]))
        return point and point[0]

    def isogeny(self, torsion: PrimePower, k: int, xs: Sequence[Any]) -> tuple[Any, list[Any]]:
        """Return the codomain of the kernel P + [k]Q, and the images of `xs`."""
        return velu.isogeny(self.curve.a, self.kernel(k), torsion.prime, torsion.exponent, xs)

    def image(self, torsion: PrimePower, k: int, triple: Sequence[Any]) -> "PlainKey":
        """Return the image of another basis under that isogeny."""
        a, images = self.isogeny(torsion, k, triple)
        return self.of_triple(a, self.curve.exponent, images)

    def shared(self, torsion: PrimePower, k: int) -> Any:
        """Return the j-invariant of that codomain."""
        return j_invariant(self.isogeny(torsion, k, [])[0])

    def expressed(self, torsion: PrimePower, basis: NamedBasis) -> "KeyParts":
        """Return all four scalars of the points in a basis, as a ciphertext has them."""
        a, scalars = self.curve.a, self.curve.scalars(torsion, basis, self.points)
        return KeyParts(
            torsion, int(a.parent().characteristic()), scalars, coordinates(a), basis.hint
        )

    def compressed(self, torsion: PrimePower, basis: NamedBasis | None = None) -> "KeyParts":
        """Return three ratios of these, in the compressor's basis unless another is given."""
        basis = basis or (self.curve.entangled() if torsion.prime == 2 else self.curve.elligator())
        parts = self.expressed(torsion, basis)
        a, b, c, d = parts.scalars
        swap = a % torsion.prime == 0
        inverse = pow(b if swap else a, -1, torsion.order)
        hint = bytes([basis.hint[0] + 128 * swap, *basis.hint[1:], 0][:3])
        return parts._replace(scalars=(a if swap else b, c, d), hint=hint).scaled(inverse)


class KeyParts(NamedTuple):
    """The parts of a compressed key or ciphertext, each free to be altered."""

    torsion: PrimePower
    p: int
    scalars: Scalars
    a: tuple[int, ...]
    hint: bytes

    def encoded(self) -> bytes:
        """Return the bytes, or none at all if an altered part does not fit."""
        numbers = [(n, ((self.torsion.order - 1).bit_length() + 7) // 8) for n in self.scalars]
        numbers += [(n, (self.p.bit_length() + 7) // 8) for n in self.a]
        if any(n >= 256**length for n, length in numbers):
            return b""
        return b"".join(n.to_bytes(length, "little") for n, length in numbers) + self.hint

    def scaled(self, factor: int) -> "KeyParts":
        """Return these parts with every scalar multiplied."""
        return self._replace(scalars=tuple(factor * n % self.torsion.order for n in self.scalars))

    def with_scalar(self, index: int, value: int) -> "KeyParts":
        """Return these parts with one scalar replaced."""
        return self._replace(scalars=(*self.scalars[:index], value, *self.scalars[index + 1 :]))

    def with_hint(self, index: int, value: int) -> "KeyParts":
        """Return these parts with one byte of the hint replaced."""
        return self._replace(hint=self.hint[:index] + bytes([value]) + self.hint[index + 1 :])
