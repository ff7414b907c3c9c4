"""Isogenies of Montgomery curves from PARI's `ellisogeny`, which uses Vélu's formulas.

A curve is its coefficient A, and a point its abscissa, or None for O: it lies on the curve or on
the twist. PARI gives a Weierstrass codomain. Its Montgomery model is then fixed by a property, and
by no formula: the isogeny sends the abscissae 0 and 1 to 0 and 1.
"""

from collections.abc import Sequence
from typing import Any

from isoproof.algebra import cas


def _lift(a: Any, x: Any) -> tuple[Any, Any, Any]:
    """Return b, PARI's curve Y² = X³ + abX² + b²X and a point of it with X = b·x."""
    y_squared = x * (x * (x + a) + 1)
    b = y_squared or a.parent()(1)
    curve = cas.pari.ellinit([0, a * b, 0, b**2, 0])
    return b, curve, cas.pari([b * x, b * y_squared])


def multiple(a: Any, k: int, x: Any) -> Any:
    """Return the abscissa of [k]P."""
    if x is None:
        return None
    b, curve, point = _lift(a, x)
    result = curve.ellmul(point, k)
    return a.parent()(result[0]) / b if len(result) == 2 else None


def isogeny(
    a: Any, kernel: Any, degree: int, steps: int, xs: Sequence[Any]
) -> tuple[Any, list[Any]]:
    """Return the codomain and the images of `xs`, for a kernel generator of order degree^steps.

    If the kernel holds (0, 0), another point of order 2 stands in for it in fixing the model.
    """
    field, pari = a.parent(), cas.pari
    b, curve, generator = _lift(a, kernel)
    anchors = [field(0), field(1)]
    if degree % 2 == 0 and multiple(a, degree**steps // 2, kernel) == 0:
        root = (_root(a**2 - 4) - a) / 2
        anchors = [root, root + _root(root**2 - 1)]
    images = [x if x is None else pari(b * x) for x in [*anchors, *xs]]

    held = [(generator, steps)]
    while held:
        point, height = held.pop()
        while height > 1:
            held.append((point, height // 2))
            point, height = curve.ellmul(point, degree ** (height // 2)), height - height // 2
        assert len(point) == 2 and len(curve.ellmul(point, degree)) == 1, "wrong order"
        coefficients, maps = curve.ellisogeny(point)
        curve = coefficients.ellinit()
        held = [(maps.ellisogenyapply(point), height) for point, height in held]
        images = [_image(maps, x) for x in images]

    zero, one, *rest = (x if x is None else field(x) for x in images)
    scale = one - zero
    # The cubic, moved to its root `zero` and scaled, is x³ + Ax² + x if `one` has order 4.
    a2, a4 = field(curve[1]), field(curve[3])
    assert (3 * zero + 2 * a2) * zero + a4 == scale**2
    return (a2 + 3 * zero) / scale, [x if x is None else (x - zero) / scale for x in rest]


def _image(maps: Any, x: Any) -> Any:
    if x is None or (denominator := maps[2].subst("x", x)) == 0:
        return None
    return maps[0].subst("x", x) / denominator**2


def _root(z: Any) -> Any:
    """Return the same square root on every run; Sage's has a random sign."""
    root = z.sqrt(extend=False)
    return min(root, -root, key=lambda r: [int(c) for c in r.polynomial().list()])


def invariant(a: Any) -> Any:
    """Return the j-invariant."""
    return a.parent()(cas.pari.ellinit([0, a, 0, 1, 0]).j())
