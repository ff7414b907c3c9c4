"""The field F_p(i), which CSIDH and SIKE use whichever extension a parameter set has."""

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import Kind, Pair, R
from isoproof.fields import interleaved
from isoproof.fields.extension import Extension
from isoproof.support.sources import CAI, ZANON

GAUSSIAN = Extension(1, 0)


@formula(f"{CAI}, Section 4", Kind.FP)
def gaussian_product(a: Pair[R], b: Pair[R]) -> Pair[R]:
    """Return a·b in F_p(i)."""
    product: Pair[R] = interleaved.polynomial_product(-1)(a, b)
    return product


@formula(f"{CAI}, Section 4", Kind.FP)
def gaussian_square(a: Pair[R]) -> Pair[R]:
    """Return a² in F_p(i)."""
    square: Pair[R] = interleaved.polynomial_square(-1)(a)
    return square


@formula(f"{ZANON}, Section 5.2", Kind.FP)
def gaussian_cube(f: Pair[R]) -> Pair[R]:
    """Return f³ in F_p(i)."""
    real, imaginary = f.c0**2, f.c1**2
    difference = real - imaginary
    return Pair(f.c0 * (difference - 2 * imaginary), f.c1 * (difference + 2 * real))
