"""Isogenies of Montgomery curves by Vélu's sums, with PARI's group law on Weierstrass models.

A curve is its coefficient A, and a point its abscissa, or None for O: it lies on the curve or on
the twist. The codomain's Montgomery model is fixed by a property, and by no formula:
the isogeny sends the abscissae 0 and 1 to 0 and 1.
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
        step = _Step(curve, point, degree)
        curve = step.codomain
        held = [(step.point(point), height) for point, height in held]
        images = [step.abscissa(x) for x in images]

    zero, one = map(field, images[:2])
    scale = one - zero
    # The cubic, moved to its root `zero` and scaled, is x³ + Ax² + x if `one` has order 4.
    a2, a4 = field(curve[1]), field(curve[3])
    assert (3 * zero + 2 * a2) * zero + a4 == scale**2
    moved = [x if x is None else (field(x) - zero) / scale for x in images[2:]]
    return (a2 + 3 * zero) / scale, moved


class _Step:
    """The isogeny x ↦ x + Σ v / (x − t) + u / (x − t)², over the kernel's abscissae t.

    It takes time linear in the degree, unlike PARI's `ellisogeny`, which expands the sum.
    """

    def __init__(self, curve: Any, generator: Any, degree: int) -> None:
        a2, a4, a6 = curve[1], curve[3], curve[4]
        self.terms, point = [], generator
        for _ in range(degree // 2):
            t, y = point
            slope = (3 * t + 2 * a2) * t + a4
            self.terms.append((t, slope if y == 0 else 2 * slope, 4 * y * y))
            point = curve.elladd(point, generator)
        assert len(curve.ellmul(generator, degree)) == 1, "the generator has another order"
        v_sum = sum(v for _, v, _ in self.terms)
        w_sum = sum(u + t * v for t, v, u in self.terms)
        coefficients = [0, a2, 0, a4 - 5 * v_sum, a6 - 4 * a2 * v_sum - 7 * w_sum]
        self.codomain = cas.pari.ellinit(coefficients)

    def abscissa(self, x: Any) -> Any:
        if x is None or any(x == t for t, _, _ in self.terms):
            return None
        return x + sum((v * (x - t) + u) / (x - t) ** 2 for t, v, u in self.terms)

    def point(self, point: Any) -> Any:
        """Return the image of a point outside the kernel: y is multiplied by the derivative."""
        x, y = point
        image, derivative = x, 1
        for t, v, u in self.terms:
            inverse = 1 / (x - t)
            tail = u * inverse
            image += (v + tail) * inverse
            derivative -= (v + 2 * tail) * inverse * inverse
        return cas.pari([image, y * derivative])


def _root(z: Any) -> Any:
    """Return the same square root on every run; Sage's has a random sign."""
    root = z.sqrt(extend=False)
    return min(root, -root, key=lambda r: [int(c) for c in r.polynomial().list()])


def invariant(a: Any) -> Any:
    """Return the j-invariant."""
    return a.parent()(cas.pari.ellinit([0, a, 0, 1, 0]).j())
