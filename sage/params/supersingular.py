"""Supersingular curves: Bröker's construction, and the check of a curve from elsewhere."""

import itertools

from isoproof.algebra import cas
from isoproof.curves import models
from isoproof.fields.fp2 import Element, Fp, Fp2
from isoproof.params.primality import is_small_prime

# The coefficients (a, b) of y² = x³ + ax + b over F_p.
PrimeModel = tuple[int, int]


def broker_discriminant(p: int) -> int:
    """Return −4 if p ≡ 3 mod 4, else −q for the least prime q ≡ 3 mod 4 that leaves p inert."""
    if p % 4 == 3:
        return -4
    return next(-q for q in itertools.count(3, 4) if is_small_prime(q) and _is_inert(-q, p))


def broker_curve(base: Fp) -> PrimeModel:
    """Return a curve over F_p with p + 1 points, by Bröker's method.

    The class number is odd, so the class polynomial has a root in F_p; we take the least.
    """
    return _curve_with_j(base, _least_root(cas.pari.polclass(broker_discriminant(base.p)), base))


def montgomery_coefficient(field: Fp2, model: PrimeModel) -> Element:
    """Return an A with the j-invariant of a supersingular curve over F_p.

    The order p + 1 is even, so the cubic has a root in F_p; the least goes to (0, 0).
    """
    a, b = model
    root = field(_least_root(cas.pari.Pol([1, 0, a, b]), field.base))
    radical: Element = field.sqrt(3 * root**2 + a)  # all of F_p has its roots in F_p²
    return models.montgomery_curve(root, radical)[0]


def prime_model(field: Fp2, a: Element) -> PrimeModel | None:
    """Return a curve over F_p with the j-invariant of the Montgomery coefficient a, if j ∈ F_p."""
    if (rational := _in_prime_field(field, a)) is not None:
        a4, a6 = models.weierstrass_curve(rational, field.base(1))
        return int(a4), int(a6)
    j = _in_prime_field(field, j_invariant(field, a))
    return None if j is None else _curve_with_j(field.base, j)


def j_invariant(field: Fp2, a: Element) -> Element:
    """Return the j-invariant of a non-singular Montgomery curve."""
    return models.weierstrass_j(*models.weierstrass_curve(a, field(1)))


def is_supersingular(field: Fp2, j: Element) -> bool:
    """Return whether j is a supersingular invariant.

    Complex multiplication by an order in which p is inert settles our own curves at once (Deuring).
    Any other goes to PARI, which walks the 2-isogeny graph.
    """
    for discriminant in (broker_discriminant(field.p), -16):
        if _is_inert(discriminant, field.p):
            coefficients = cas.pari.polclass(discriminant).Vecrev()
            if sum(int(c) * j**k for k, c in enumerate(coefficients)) == 0:
                return True
    return bool(cas.pari(j).ellissupersingular())


def model_fault(field: Fp2, model: PrimeModel) -> str | None:
    """Return why a curve over F_p is not supersingular, or None if it is."""
    a, b = map(field, model)
    if 4 * a**3 + 27 * b**2 == 0:
        return "the curve is singular"
    if not is_supersingular(field, models.weierstrass_j(a, b)):
        return "the curve is ordinary, not supersingular"
    return None


def _is_inert(discriminant: int, p: int) -> bool:
    return bool(cas.ZZ(discriminant).kronecker(p) == -1)


def _curve_with_j(base: Fp, j: Element) -> PrimeModel:
    if j == 0:
        return 0, base.p - 1
    if j == 1728:
        return 1, 0
    a4, a6 = models.weierstrass_with_j(j)
    return int(a4), int(a6)


def _least_root(polynomial: Element, base: Fp) -> Element:
    return base(min(int(root.lift()) for root in polynomial.polrootsmod(base.p)))


def _in_prime_field(field: Fp2, z: Element) -> Element | None:
    half_trace = field.extension.trace(field.pair(z)) / 2
    return half_trace if field(half_trace) == z else None
