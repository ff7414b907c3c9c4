"""What compressed SIKE's format adds to compression: its public bases, and a ciphertext's sign."""

import functools
import itertools
from typing import Any

from isoproof.oracles import velu
from isoproof.oracles.compression import KeyCurve, KeyParts, PlainKey, PrimePower
from isoproof.oracles.group_law import Point
from isoproof.oracles.pari_curve import coordinates, even_root, is_square, x_multiple

# How often the format triples a point of order 3^h before it turns to the multiple, by h, at p434.
_P434_SPLIT = dict(
    zip(
        (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 17, 18, 21, 32, 33, 34, 38, 66, 71, 137),
        (1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 8, 8, 8, 9, 16, 16, 16, 17, 32, 33, 66),
        strict=True,
    )
)

# (X, Z) for x = X / Z, or (a, c) for A = a / c.
Ratio = tuple[Any, Any]


class SikeFormat:
    """The format over one of SIKE's four fields F_p(i), where p + 1 = 2^e2·3^e3."""

    def __init__(self, field: Any, two: PrimePower, three: PrimePower) -> None:
        self.field, self.two, self.three = field, two, three
        e0, e6 = (KeyCurve(field(a), two.order * three.order) for a in (0, 6))
        # The basis of the 2^e2-torsion has doubles with x in F_p; the format gives [2]Q's sign.
        p, q = (
            self._multiple(e6, rational, three.order, two.order // 2, 2)
            for rational in (False, True)
        )
        q = q if two.exponent == 216 else e6.curve.neg(q)
        self.static = PlainKey(e6, (self._half(e6, p), self._half(e6, q)))
        # That of the 3^e3-torsion is (P, (−x, iy)) on E_0, taken to E_6 by the kernel at x = i.
        x, y = self._multiple(e0, True, two.order, three.order, 3)
        _, on_minus_6 = velu.isogeny(e0.a, e0.w, 2, 1, e0.triple((x, y), (-x, e0.w * y)))
        self.ephemeral = PlainKey(e6, e6.lift_triple([-x for x in on_minus_6]))

    def _multiple(self, e: KeyCurve, rational: bool, cofactor: int, order: int, prime: int) -> Any:
        """Return the first multiple of this order of the points at x = 1, 2, …, by y's field."""
        points: Any = (e.lift(self.field(x)) for x in itertools.count(1))
        multiples = (e.mul(cofactor, p) for p in points if (coordinates(p[1])[1] == 0) == rational)
        return next(p for p in multiples if e.mul(order // prime, p))

    def _half(self, e: KeyCurve, point: Any) -> Point:
        """Return the half whose x has the least imaginary part: a root of x([2]H) = x(point)."""
        u, w = point[0], even_root(point[0] ** 2 + e.a * point[0] + 1)
        xs = [c + sign * even_root(c**2 - 1) for c in (u + w, u - w) for sign in (1, -1)]
        half = e.lift(min(xs, key=lambda x: coordinates(x)[1]))
        return half if e.mul(2, half) == point else e.curve.neg(half)

    def ephemeral_key(self, k: int) -> tuple[PlainKey, KeyParts]:
        """Return the key of the secret k, and the first part of its ciphertext.

        The scalars say that the dual isogeny takes R to ([d]P − [b]Q) / (ad − bc), up to the odd
        torsion. Their common sign is the one with which that image has the y of `_dual_image`.
        """
        e6, (p, q) = self.static
        key = self.ephemeral.image(self.three, k, e6.triple(p, q))
        basis = key.curve.entangled()
        parts = key.expressed(self.two, basis)
        a, b, c, d = parts.scalars
        assert basis.R
        got = e6.mul(self.three.order * (a * d - b * c), self._dual_image(k, basis.R[0]))
        wanted = e6.mul(self.three.order, e6.add(e6.mul(d, p), e6.mul(-b, q)))
        assert got in (wanted, e6.curve.neg(wanted))
        return key, parts if got == wanted else parts.scaled(-1)

    def _dual_image(self, k: int, x: Any) -> Point:
        """Return the image of the point at x under the dual isogeny, with the format's sign of y.

        That sign depends on the pair (X, Z) itself, up to a factor in F_p. So the format fixes each
        polynomial on the way, and the order in which the chain triples and maps its points.
        """
        e6 = self.ephemeral.curve
        total, double, difference = ((x, 1) for x in e6.triple(*self.ephemeral.points))
        outside = x_multiple(e6.a, self.three.order // 3, double[0]), 1
        for bit in reversed(bin(k)[2:]):
            if bit == "1":
                total = _sum(double, total, difference)
            else:
                difference = _sum(double, difference, total)
            double = _double(*double)
        curve, held, dual_kernels = (6, 1), [(total, self.three.exponent)], []
        while held:
            kernel, height = held.pop()
            while height > 1:
                times = _P434_SPLIT[height] if self.three.exponent == 137 else _optimal(height)[1]
                held.append((kernel, times))
                for _ in range(times):
                    kernel = _triple(*kernel, *curve)
                height -= times
            held = [(_image(point, kernel), height) for point, height in held]
            curve, outside = _codomain(*kernel), _image(outside, kernel)
            dual_kernels.append(outside)
        x, z = functools.reduce(_image, reversed(dual_kernels), (x, 1))
        root = even_root(x * z * (x**2 + 6 * x * z + z**2))
        real, imaginary = root.polynomial().padded_list(2)
        chosen = is_square(real) if is_square(root) else not is_square(imaginary)
        return x / z, (root if chosen else -root) / z**2


@functools.cache
def _optimal(h: int) -> tuple[int, int]:
    """Return the cost and least split of the best strategy, with a tripling 7 and an image 6."""
    options = ((_optimal(m)[0] + _optimal(h - m)[0] + 7 * m + 6 * (h - m), m) for m in range(1, h))
    return min(options, default=(0, 0))


def _double(x: Any, z: Any) -> Ratio:
    return (x**2 - z**2) ** 2, 4 * x * z * (x**2 + 6 * x * z + z**2)


def _sum(p: Ratio, q: Ratio, difference: Ratio) -> Ratio:
    return _scaled_squares(difference[::-1], p, q)


def _image(p: Ratio, kernel: Ratio) -> Ratio:
    return _scaled_squares(p, p, kernel)


def _scaled_squares(factors: Ratio, p: Ratio, q: Ratio) -> Ratio:
    (x, z), (u, v) = p, q
    return factors[0] * (x * u - z * v) ** 2, factors[1] * (x * v - z * u) ** 2


def _triple(x: Any, z: Any, a: Any, c: Any) -> Ratio:
    above = c * (x**4 - 6 * x**2 * z**2 - 3 * z**4) - 4 * a * x * z**3
    below = c * (3 * x**4 + 6 * x**2 * z**2 - z**4) + 4 * a * x**3 * z
    return x * above**2, z * below**2


def _codomain(x: Any, z: Any) -> Ratio:
    return z**4 + 18 * x**2 * z**2 - 27 * x**4, 4 * x * z**3
