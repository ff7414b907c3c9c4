"""Isogenies of smooth degree as Sage computes them, one prime factor at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from isoproof.algebra import cas
from isoproof.oracles.group_law import Montgomery, Point


@dataclass(frozen=True)
class Quotient:
    """A codomain in Sage's model, and some points of it."""

    curve: Any
    points: list[Any]

    @classmethod
    def trivial(cls, curve: Montgomery, points: Sequence[Point]) -> "Quotient":
        """Return a Montgomery curve itself, with some of its points."""
        return cls(curve.sage, [curve.to_sage(point) for point in points])

    def modulo(self, p: Any, q: Any, k: int, order: int) -> "Quotient":
        """Return the quotient by ⟨P + [k]Q⟩, whose order is given, with the points' images."""
        generator = p + cas.ZZ(k) * q
        generator.set_order(cas.ZZ(order), check=False)  # or Sage counts the curve's points
        isogeny = self.curve.isogeny(generator, algorithm="factored")
        assert isogeny.degree() == order
        return Quotient(isogeny.codomain(), [isogeny(point) for point in self.points])

    def has_model(self, a: Any, xs: Sequence[Any]) -> bool:
        """Return whether this is the Montgomery curve `a` with points at those x-coordinates.

        An isomorphism or twist is a map X = ux + r, which the first two points determine.
        """
        own = [point[0] for point in self.points]
        u = (own[1] - own[0]) / (xs[1] - xs[0])
        r = own[0] - u * xs[0]
        x = a.parent()["x"].gen()
        b2, b4, b6, _ = self.curve.b_invariants()
        moved = u * x + r
        cubic = 4 * moved**3 + b2 * moved**2 + 2 * b4 * moved + b6
        same_curve = bool(cubic == 4 * u**3 * (x**3 + a * x**2 + x))
        return same_curve and own == [u * value + r for value in xs]
