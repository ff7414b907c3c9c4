"""Decide whether an answer is one of the right ones."""

from collections.abc import Sequence
from typing import Any

from isoproof.ctests.conformance.arithmetic import ZERO, Coordinates, Field
from isoproof.ctests.conformance.protocol import FP, FP_CURVE, FP_XZ, PROJECTIVE, Signature

Ratio = tuple[Coordinates, Coordinates]


def difference(
    field: Field, signature: Signature, expected: Sequence[Any], given: Sequence[Any]
) -> str | None:
    """Return how the given results differ from every right answer, or None if they are one."""
    rows = list(zip(signature.results.items(), expected, given, strict=True))
    for (name, kind), _, value in rows:
        if kind in PROJECTIVE and value in ((0, 0), (ZERO, ZERO)):
            return f"{name} is (0 : 0), which stands for nothing"
    if signature.match == "isomorphism":
        return _isomorphism_difference(field, expected, given)
    if signature.match == "sign":
        negated = [-v % field.p if k is FP else field.scale(-1, v) for (_, k), v, _ in rows]
        if list(given) == negated:
            return None
    for (name, kind), right, value in rows:
        if kind in (FP_XZ, FP_CURVE):
            right, value = tuple(map(field.of, right)), tuple(map(field.of, value))
        if not (_proportional(field, right, value) if kind in PROJECTIVE else right == value):
            return f"{name} is wrong"
    return None


def _proportional(field: Field, a: Ratio, b: Ratio) -> bool:
    return field.mul(a[0], b[1]) == field.mul(a[1], b[0])


def _isomorphism_difference(
    field: Field, expected: Sequence[Ratio], given: Sequence[Ratio]
) -> str | None:
    """Compare curves with points, as x-only arithmetic sees them: a twist is the same curve.

    With X = 3x + A, a curve is Y² = X³ + 3(3 − A²)X + A(2A² − 9), up to a factor of Y². Two such
    curves are isomorphic by X ↦ s·X, which multiplies the coefficients by s² and s³.
    """
    if given[0][1] == ZERO:
        return "the curve has C = 0"
    (a, b, points), (other_a, other_b, others) = _short(field, expected), _short(field, given)
    mul = field.mul
    singular = (
        field.add(
            field.scale(4, mul(other_a, other_a, other_a)), field.scale(27, mul(other_b, other_b))
        )
        == ZERO
    )
    if singular or mul(a, a, a, other_b, other_b) != mul(other_a, other_a, other_a, b, b):
        return "the curve has the wrong j-invariant"
    wrong = "the curve is right, but an image is wrong"
    scale: Ratio | None = None
    for (x, z), (other_x, other_z) in zip(points, others, strict=True):
        if (x == ZERO, z == ZERO) != (other_x == ZERO, other_z == ZERO):
            return wrong
        if x != ZERO and z != ZERO:
            n, d = mul(other_x, z), mul(other_z, x)
            scale = scale or (n, d)
            if not _proportional(field, scale, (n, d)):
                return wrong
            if mul(other_a, d, d) != mul(a, n, n) or mul(other_b, d, d, d) != mul(b, n, n, n):
                return wrong
    return None


def _short(field: Field, results: Sequence[Ratio]) -> tuple[Coordinates, Coordinates, list[Ratio]]:
    """Return the short model's coefficients and abscissae, scaled by s = C to clear fractions."""
    (a, c), *points = results
    add, mul, scale = field.add, field.mul, field.scale
    aa, cc = mul(a, a), mul(c, c)
    return (
        add(scale(9, cc), scale(-3, aa)),
        mul(a, add(scale(2, aa), scale(-9, cc))),
        [(add(scale(3, mul(x, c)), mul(a, z)), z) for x, z in points],
    )
