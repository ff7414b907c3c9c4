"""Quadratic twists over F_p². They are built explicitly: Sage's may be isomorphic to the curve."""

import itertools

from isoproof.fields.fp2 import Element, Fp2


def least_non_square(field: Fp2) -> Element:
    """Return the non-square with coordinates (k, 1) and the least k ≥ 0."""
    candidates = (field.element(k, 1) for k in itertools.count())
    return next(z for z in candidates if not field.is_square(z))


def twist_coefficient(field: Fp2, b: Element) -> Element:
    """Return the B of the quadratic twist of b·y² = x³ + Ax² + x, which has the same A."""
    return least_non_square(field) if field.is_square(b) else field(1)


def supersingular_coefficient(field: Fp2, sign: int) -> Element:
    """Return the B that gives any supersingular By² = x³ + Ax² + x exactly (p + sign)² points.

    Of the two twists, one has all its points of order 4 and the other has none. Those above (0, 0)
    have x = ±1 and By² = A ± 2, and A ± 2 are squares for a supersingular A, so B = 1 is the first.
    """
    return field(1) if (field.p + sign) % 4 == 0 else least_non_square(field)
