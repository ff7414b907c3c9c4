"""Bring a user's own fields and curves of Sage's into a parameter set's field and model."""

from typing import Any

from isoproof.algebra import cas
from isoproof.curves.models import montgomery_curve
from isoproof.curves.twists import supersingular_coefficient
from isoproof.fields.fp2 import Element, Fp2
from isoproof.oracles.group_law import Montgomery
from isoproof.params import supersingular
from isoproof.support.errors import InputError


def embed(field: Fp2, value: Any) -> Element:
    """Return a rational number, or an element of any F_p or F_p² of Sage's, in `field`.

    Another field's generator goes to ours if the moduli agree, and otherwise to the root of its
    modulus with the smaller coordinates.
    """
    home = value.parent() if hasattr(value, "parent") else cas.ZZ
    if home is field.sage:
        return value
    if isinstance(value, int) or (hasattr(value, "parent") and home in (cas.ZZ, cas.QQ)):
        if cas.QQ(value).denominator() % field.p == 0:
            raise InputError(f"p divides the denominator of {value}")
        return field(value)
    finite = home.is_field() and home.is_finite()
    if not finite or home.characteristic() != field.p or home.degree() > 2:
        raise InputError(f"{value!r} is not in F_p or F_p² for p = {field.p}")
    if home.degree() == 1:
        return field(int(value))
    modulus = [int(c) for c in home.modulus()]
    generator = field.sage.gen()
    if modulus != [int(c) for c in field.sage.modulus()]:
        generator = _roots(field, modulus)[0]
    c0, c1 = value.polynomial().padded_list(2)
    return int(c0) + int(c1) * generator


def embed_curve(field: Fp2, curve: Any) -> Any:
    """Return an elliptic curve over any F_p or F_p² of Sage's as one over `field`."""
    return cas.EllipticCurve(field.sage, [embed(field, a) for a in curve.a_invariants()])


def montgomery_form(field: Fp2, curve: Any) -> tuple[Element, int]:
    """Return A and the sign of a curve over `field` that has (p + sign)² points.

    A curve y² = x³ + Ax² + x keeps its A.
    """
    if not supersingular.is_supersingular(field, curve.j_invariant()):
        raise InputError("the curve is ordinary, not supersingular")
    a1, a2, a3, a4, a6 = curve.a_invariants()
    candidates = [a2] if (a1, a3, a4, a6) == (0, 0, 1, 0) else []
    *_, a4, a6 = curve.short_weierstrass_model().a_invariants()
    for root in _roots(field, [a6, a4, 0, 1]):
        if radical := field.sqrt(3 * root**2 + a4):
            candidates.append(montgomery_curve(root, radical)[0])
    for a in candidates:
        for sign in (1, -1):
            b = supersingular_coefficient(field, sign)
            if Montgomery(a, b).sage.is_isomorphic(curve):
                return a, sign
    raise InputError("the curve has neither (p + 1)² nor (p − 1)² points over F_p²")


def _roots(field: Fp2, coefficients: list[Any]) -> list[Element]:
    polynomial = field.sage["x"](coefficients)
    return sorted(polynomial.roots(multiplicities=False), key=field.coordinates)
