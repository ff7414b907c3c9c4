"""Products and squares of quadratic extensions with three and two products in F_p.

These are the forms of Nanjo et al., which take the fewest products. Their Appendix B prints five
fields; the programs for the others meet or beat the counts of their Table 2.
"""

from collections.abc import Callable
from typing import Any

from isoproof.algebra.ring import Pair, R, half

Product = Callable[[Pair[Any], Pair[Any]], Pair[Any]]
Square = Callable[[Pair[Any]], Pair[Any]]


def polynomial_product(c: int) -> Product:
    """Return the product in the basis (1, w), where w² = c."""

    def mul(a: Pair[R], b: Pair[R]) -> Pair[R]:
        m, n = a.c0 * b.c0, a.c1 * b.c1
        both = m + n
        u1 = (a.c0 + a.c1) * (b.c0 + b.c1) - both
        # m + c·n is also both + (c − 1)·n; take whichever multiple of n is cheaper.
        start, k = min((m, c), (both, c - 1), key=lambda way: (way[1].bit_count(), abs(way[1])))
        return Pair(start + k * n if k > 0 else start - -k * n, u1)

    return mul


def polynomial_square(c: int) -> Square:
    """Return the square in the basis (1, w), where w² = c."""

    def sqr(a: Pair[R]) -> Pair[R]:
        a0, a1 = a
        if c == -1:
            return Pair((a0 + a1) * (a0 - a1), 2 * (a0 * a1))
        if c == -4:
            t = 2 * a1
            return Pair((a0 + t) * (a0 - t), a0 * t)
        # Otherwise (a0 + a1)(a0 + c·a1) = v0 + (c + 1)·a0·a1.
        x = a0 + a1
        if c == -2:
            r = a0 * a1
            return Pair(x * (a0 - a1 - a1) + r, 2 * r)
        if c == 2:
            r = a0 * a1
            v1 = 2 * r
            return Pair(x * (x + a1) - v1 - r, v1)
        if c == -3:
            v1 = a0 * (2 * a1)
            return Pair(x * (x - 4 * a1) + v1, v1)
        if c == 3:
            t = 2 * a1
            v1 = a0 * t
            return Pair(x * (x + t) - v1 - v1, v1)
        if abs(c) == 5:
            t = 4 * a1
            q = a0 * t
            v1 = half(q)
            return Pair(x * (a0 - a1 - t) + q if c < 0 else x * (x + t) - q - v1, v1)
        r = a0 * a1
        return Pair(x * (a0 + c * a1) - (c + 1) * r, 2 * r)

    return sqr


def normal_product(c0: int, c1: int) -> Product:
    """Return the product in the basis (w, w^p), where w² + c1·w + c0 = 0 and c0, c1 = ±1."""

    def mul(a: Pair[R], b: Pair[R]) -> Pair[R]:
        shared = (a.c0 - a.c1) * (b.c0 - b.c1)
        m, n = a.c0 * b.c0, a.c1 * b.c1
        if c1 == 1:
            return Pair(shared - m, shared - n)
        return Pair(m - shared, n - shared) if c0 == 1 else Pair(shared + m, shared + n)

    return mul


def normal_square(c0: int, c1: int) -> Square:
    """Return the square in the basis (w, w^p), where w² + c1·w + c0 = 0 and c0, c1 = ±1."""

    def sqr(a: Pair[R]) -> Pair[R]:
        a0, a1 = a
        if c1 == 1:
            return Pair((a1 - 2 * a0) * a1, (a0 - 2 * a1) * a0)
        if c0 == 1:
            return Pair((2 * a0 - a1) * a1, (2 * a1 - a0) * a0)
        shared = (a0 - a1) ** 2
        return Pair(shared + a0**2, shared + a1**2)

    return sqr
