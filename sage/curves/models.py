"""Short Weierstrass and Montgomery models of a curve, and the maps between them.

All functions are rational maps over any field of characteristic above 3.
"""

from isoproof.algebra.ring import R


def weierstrass_curve(a: R, b: R) -> tuple[R, R]:
    """Return (a4, a6) of the model v² = u³ + a4·u + a6 of b·y² = x³ + a·x² + x."""
    return (3 - a**2) / (3 * b**2), (2 * a**3 - 9 * a) / (27 * b**3)


def to_weierstrass(a: R, b: R, x: R, y: R) -> tuple[R, R]:
    """Return the point (u, v) of `weierstrass_curve(a, b)` that corresponds to (x, y)."""
    return (3 * x + a) / (3 * b), y / b


def to_montgomery(a: R, b: R, u: R, v: R) -> tuple[R, R]:
    """Return the point (x, y) that `to_weierstrass` sends to (u, v)."""
    return (3 * b * u - a) / 3, b * v


def montgomery_curve(root: R, radical: R) -> tuple[R, R]:
    """Return the (a, b) whose `weierstrass_curve` is v² = u³ + a4·u + a6.

    It takes a root of the cubic, and a radical with radical² = 3·root² + a4.
    """
    return 3 * root / radical, 1 / radical


def weierstrass_j(a4: R, a6: R) -> R:
    """Return the j-invariant of v² = u³ + a4·u + a6."""
    return 6912 * a4**3 / (4 * a4**3 + 27 * a6**2)


def weierstrass_with_j(j: R) -> tuple[R, R]:
    """Return (a4, a6) of Bröker's curve with the invariant j, which is neither 0 nor 1728."""
    a4 = 27 * j / (4 * (1728 - j))
    return a4, -a4
