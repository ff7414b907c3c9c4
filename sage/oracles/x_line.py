"""The chord-and-tangent law on the x-line of y² = x³ + ax² + x and its twists, over any field.

None stands for the x-coordinate of O.
"""

from typing import Any

from isoproof.oracles.group_law import Montgomery


def cubic(a: Any, x: Any) -> Any:
    """Return x³ + ax² + x."""
    return x * (x * (x + a) + 1)


def multiple(a: Any, k: int, x: Any) -> Any:
    """Return x([k]P), computed on the twist on which P = (x, 1)."""
    if x is None or not cubic(a, x):
        return x if k % 2 else None
    product = Montgomery(a, cubic(a, x)).mul(k, (x, x * 0 + 1))
    return product and product[0]


def y_product(a: Any, xp: Any, xq: Any, difference: Any) -> Any:
    """Return b·y(P)·y(Q), from the slope of the chord through P and −Q."""
    return ((difference + a + xp + xq) * (xp - xq) ** 2 - cubic(a, xp) - cubic(a, xq)) / 2


def sum_from_difference(a: Any, xp: Any, xq: Any, difference: Any) -> Any:
    """Return x(P + Q), from x(P), x(Q) and x(P − Q)."""
    if xp is None or xq is None:
        return xq if xp is None else xp
    if xp == xq:
        return multiple(a, 2, xp) if difference is None else None
    rise_squared = cubic(a, xp) + cubic(a, xq) - 2 * y_product(a, xp, xq, difference)
    return rise_squared / (xp - xq) ** 2 - a - xp - xq


def j_invariant(a: Any) -> Any:
    """Return j = c₄³ / Δ, by the definitions for a general Weierstrass equation."""
    b2, b4, b6, b8 = 4 * a, 2, 0, -1
    discriminant = -(b2**2) * b8 - 8 * b4**3 - 27 * b6**2 + 9 * b2 * b4 * b6
    return (b2**2 - 24 * b4) ** 3 / discriminant
