"""Quadratic extensions by the schoolbook: polynomials in w, modulo w² + c1·w + c0."""

from dataclasses import dataclass
from typing import Any, TypeAlias

Coordinates: TypeAlias = tuple[Any, Any]


@dataclass(frozen=True)
class Quadratic:
    """The extension in a `basis` of two polynomials u + v·w, each given as (u, v)."""

    c0: int
    c1: int
    basis: tuple[tuple[int, int], tuple[int, int]]

    def product(self, a: Coordinates, b: Coordinates) -> Coordinates:
        """Return a·b."""
        (u, v), (s, t) = self._polynomial(a), self._polynomial(b)
        return self._coordinates(u * s - self.c0 * v * t, u * t + v * s - self.c1 * v * t)

    def conjugate(self, a: Coordinates) -> Coordinates:
        """Return a with the other root −c1 − w in place of w."""
        u, v = self._polynomial(a)
        return self._coordinates(u - self.c1 * v, -v)

    def norm(self, a: Coordinates) -> Any:
        """Return a times its conjugate, as an element of the base field."""
        return self._polynomial(self.product(a, self.conjugate(a)))[0]

    def trace(self, a: Coordinates) -> Any:
        """Return a plus its conjugate, as an element of the base field."""
        return self._polynomial(a)[0] + self._polynomial(self.conjugate(a))[0]

    def inverse(self, a: Coordinates) -> Coordinates:
        """Return 1 / a, by Cramer's rule for a·x = 1."""
        (m00, m10), (m01, m11) = self.product(a, (1, 0)), self.product(a, (0, 1))
        e0, e1 = self._coordinates(1, 0)
        determinant = m00 * m11 - m01 * m10
        return (e0 * m11 - m01 * e1) / determinant, (m00 * e1 - e0 * m10) / determinant

    def _polynomial(self, a: Coordinates) -> Coordinates:
        (u0, v0), (u1, v1) = self.basis
        return a[0] * u0 + a[1] * u1, a[0] * v0 + a[1] * v1

    def _coordinates(self, u: Any, v: Any) -> Coordinates:
        (u0, v0), (u1, v1) = self.basis
        determinant = u0 * v1 - u1 * v0
        if abs(determinant) != 1:
            raise ValueError("not a basis in every characteristic")
        return (u * v1 - v * u1) * determinant, (v * u0 - u * v0) * determinant
