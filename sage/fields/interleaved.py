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


def alternatives(c0: int, c1: int) -> dict[str, Product | Square]:
    """Return further forms for the modulus w² + c1·w + c0, by names "c_mul_…" and "c_sqr_…".

    The generator takes the cheapest at each prime. A product that two sums share is computed once.
    """
    c = -c0

    def mul_shared(a: Pair[R], b: Pair[R]) -> Pair[R]:
        # Unlike Karatsuba's form, this subtracts nothing at double length.
        shared = (1, b.c1, a.c0 + c * a.c1)
        return Pair(
            sum_of_products(shared, (1, a.c0, b.c0 - b.c1)),
            sum_of_products(shared, (1, a.c1, b.c0 - c * b.c1)),
        )

    def sqr_squares(a: Pair[R]) -> Pair[R]:
        m, n = a.c0**2, a.c1**2
        return Pair(m + c * n, (a.c0 + a.c1) ** 2 - m - n)

    def sqr_products(a: Pair[R]) -> Pair[R]:
        u, v = (a.c0 + a.c1) * (a.c0 - a.c1), a.c0 * (3 * a.c0 - 2 * a.c1)
        return Pair(v - u, v - 2 * u)

    if not c1:
        return {"c_mul_shared": mul_shared, "c_sqr_squares": sqr_squares}
    return {"c_sqr_products": sqr_products} if c0 == -1 else {}
