"""Vélu's isogenies of y² = x³ + ax² + x, on x-coordinates. None stands for that of O."""

import itertools
from collections.abc import Sequence
from typing import Any

from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import even_root, x_multiple
from isoproof.oracles.x_line import cubic


class Velu:
    """The isogeny, over any field, whose kernel has a generator of this order at x = t."""

    def __init__(self, a: Any, order: int, t: Any) -> None:
        self.a, twist = a, Montgomery(a, cubic(a, t))  # on which the generator is (t, 1)
        multiples: Any = itertools.accumulate([(t, t * 0 + 1)] * (order // 2), twist.add)
        self._terms = []
        for i, (x, _) in enumerate(multiples, 1):
            slope = x * (3 * x + 2 * a) + 1
            self._terms.append((x, slope if 2 * i == order else 2 * slope, 4 * cubic(a, x)))

    def __call__(self, x: Any) -> Any:
        """Return the image of an x-coordinate."""
        if x is None or any(x == xk for xk, _, _ in self._terms):
            return None
        return sum(((v * (x - xk) + u) / (x - xk) ** 2 for xk, v, u in self._terms), x)

    def codomain(self) -> tuple[Any, Any]:
        """Return a₄ and a₆ of the codomain y² = x³ + ax² + a₄x + a₆."""
        v = sum(v for _, v, _ in self._terms)
        w = sum(u + xk * v for xk, v, u in self._terms)
        return 1 - 5 * v, -4 * self.a * v - 7 * w


def isogeny(
    a: Any, kernel: Any, degree: int, steps: int, xs: Sequence[Any]
) -> tuple[Any, list[Any]]:
    """Return the codomain's A and the images of `xs`, for a generator of order degree^steps.

    The field is finite. The Montgomery model of the codomain is fixed by a property, and by no
    formula: the isogeny sends x = 0 and x = 1 to 0 and 1. If the kernel holds (0, 0), the domain
    is first moved to a model in which another point of order 2 is at the origin.
    """
    field, xs = a.parent(), list(xs)
    assert x_multiple(a, degree**steps, kernel) is None, "the generator has another order"
    if degree % 2 == 0 and x_multiple(a, degree**steps // 2, kernel) == 0:
        root = (_least_root(a**2 - 4) - a) / 2
        a, (kernel, *xs) = _moved(a, 1, root, _least_root(root**2 - 1), [kernel, *xs])
    held, heights = [kernel], [steps]  # points of order degree^height
    while held:
        x, height = held.pop(), heights.pop()
        while height > 1:
            held.append(x)
            heights.append(times := (height + 2) // 3)  # a multiple costs more than an image
            x, height = x_multiple(a, degree**times, x), height - times
        step = Velu(a, degree, x)
        zero, one, *images = map(step, [field(0), field(1), *held, *xs])
        a, images = _moved(a, step.codomain()[0], zero, one - zero, images)
        held, xs = images[: len(held)], images[len(held) :]
    return a, xs


def _moved(a2: Any, a4: Any, root: Any, scale: Any, xs: Sequence[Any]) -> tuple[Any, list[Any]]:
    """Take x³ + a₂x² + a₄x + a₆ to x³ + Ax² + x by x ↦ (x − root) / scale; return A and the xs."""
    assert (3 * root + 2 * a2) * root + a4 == scale**2
    inverse = 1 / scale
    return (a2 + 3 * root) * inverse, [x if x is None else (x - root) * inverse for x in xs]


def _least_root(z: Any) -> Any:
    """Return the square root with the lesser coefficients in the basis (1, w)."""
    root = even_root(z)
    return min(root, -root, key=lambda r: [int(c) for c in r.polynomial().list()])
