"""Products and squares of quadratic extensions as sums of products, the forms that C uses.

A sum of products shares one Montgomery reduction, interleaved with its multiplications.
"""

from isoproof.algebra.ring import Pair, R, sum_of_products
from isoproof.fields import three_products
from isoproof.fields.three_products import Product, Square


def polynomial_product(c: int) -> Product:
    """Return the product in the basis (1, w), where w² = c."""

    def mul(a: Pair[R], b: Pair[R]) -> Pair[R]:
        return Pair(
            sum_of_products((1, a.c0, b.c0), (1 if c > 0 else -1, a.c1, abs(c) * b.c1)),
            sum_of_products((1, a.c0, b.c1), (1, a.c1, b.c0)),
        )

    return mul


def polynomial_square(c: int) -> Square:
    """Return the square in the basis (1, w), where w² = c."""
    return three_products.polynomial_square(c)


def normal_product(c0: int, c1: int) -> Product:
    """Return the product in the basis (w, w^p), where w² + c1·w + c0 = 0 and c0, c1 = ±1."""

    def mul(a: Pair[R], b: Pair[R]) -> Pair[R]:
        shared = (c0 * c1, a.c0 - a.c1, b.c0 - b.c1)
        return Pair(
            sum_of_products(shared, (-c1, a.c0, b.c0)), sum_of_products(shared, (-c1, a.c1, b.c1))
        )

    return mul


def normal_square(c0: int, c1: int) -> Square:
    """Return the square in the basis (w, w^p), where w² + c1·w + c0 = 0 and c0, c1 = ±1."""
    return three_products.normal_square(c0, c1)
