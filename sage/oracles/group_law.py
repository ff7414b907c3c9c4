"""The chord-and-tangent law of a Montgomery curve, and the same curve as Sage sees it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from isoproof.algebra import cas

# (x, y), or None for the point at infinity.
Point: TypeAlias = tuple[Any, Any] | None


@dataclass(frozen=True)
class Montgomery:
    """The curve b·y² = x³ + a·x² + x over the field of a and b, with affine points."""

    a: Any
    b: Any

    def y_squared(self, x: Any) -> Any:
        """Return y² at the x-coordinate x."""
        return x * (x * (x + self.a) + 1) / self.b

    def contains(self, p: Point) -> bool:
        """Return whether p is on the curve."""
        return p is None or bool(p[1] ** 2 == self.y_squared(p[0]))

    def neg(self, p: Point) -> Point:
        """Return −P."""
        return None if p is None else (p[0], -p[1])

    def add(self, p: Point, q: Point) -> Point:
        """Return P + Q."""
        if p is None or q is None:
            return p or q
        (x1, y1), (x2, y2) = p, q
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 == -y2:
            return None
        else:
            slope = (3 * x1**2 + 2 * self.a * x1 + 1) / (2 * self.b * y1)
        x3 = self.b * slope**2 - self.a - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def sub(self, p: Point, q: Point) -> Point:
        """Return P − Q."""
        return self.add(p, self.neg(q))

    def mul(self, k: int, p: Point) -> Point:
        """Return [k]P."""
        result, base = None, p if k >= 0 else self.neg(p)
        for bit in bin(abs(k))[2:]:
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, base)
        return result

    @cached_property
    def sage(self) -> Any:
        """The isomorphic curve Y² = X³ + abX² + b²X of Sage's, where (X, Y) = (bx, b²y)."""
        return cas.EllipticCurve(self.a.parent(), [0, self.a * self.b, 0, self.b**2, 0])

    def to_sage(self, p: Point) -> Any:
        """Return p as a point of `sage`."""
        return self.sage(0) if p is None else self.sage(self.b * p[0], self.b**2 * p[1])

    def from_sage(self, p: Any) -> Point:
        """Return a point of `sage` as a point of this curve."""
        return None if p.is_zero() else (p[0] / self.b, p[1] / self.b**2)
