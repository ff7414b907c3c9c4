"""PARI's generic pairings, on a Montgomery curve."""

from typing import Any

from isoproof.algebra import cas
from isoproof.oracles.group_law import Montgomery, Point


class PariPairings:
    """The pairings of one curve over a field of Sage's. Arguments are not checked."""

    def __init__(self, curve: Montgomery) -> None:
        self.curve, self.field = curve, curve.a.parent()
        self._model = cas.pari.ellinit([0, curve.a * curve.b, 0, curve.b**2, 0], self.field.gen())

    def _point(self, p: Point) -> Any:
        return cas.pari([0] if p is None else [self.curve.b * p[0], self.curve.b**2 * p[1]])

    def mul(self, k: int, p: Point) -> Point:
        """Return [k]P, several times as fast as the textbook law does."""
        image = self._model.ellmul(self._point(p), int(k))
        if len(image) == 1:
            return None
        return self.field(image[0]) / self.curve.b, self.field(image[1]) / self.curve.b**2

    def tate(self, n: int, p: Point, q: Point) -> Any:
        """Return the reduced Tate pairing, for n dividing the order of the field's unit group."""
        value = self._model.elltatepairing(self._point(p), self._point(q), int(n))
        return self.field(value) ** ((self.field.order() - 1) // int(n))

    def weil(self, n: int, p: Point, q: Point) -> Any:
        """Return the Weil pairing."""
        return self.field(self._model.ellweilpairing(self._point(p), self._point(q), int(n)))

    def points(self) -> list[Point]:
        """Return all points of a curve over a small field, in a fixed order."""
        roots: dict[Any, list[Any]] = {}
        for y in self.field:
            roots.setdefault(y**2, []).append(y)
        return [None, *((x, y) for x in self.field for y in roots.get(self.curve.y_squared(x), ()))]

    def order(self, p: Point) -> int:
        """Return the order of a point on a curve over a small field."""
        return int(self._model.ellorder(self._point(p)))
