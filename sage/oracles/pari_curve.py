"""A Montgomery curve over F_p or F_p², with PARI's multiples, point counts and pairings."""

from collections.abc import Sequence
from typing import Any

from isoproof.algebra import cas
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.x_line import cubic


def coordinates(z: Any) -> tuple[int, ...]:
    """Return an element of F_p, or of F_p(w) in the basis (1, w) if w² is in F_p, else (w, w^p)."""
    field = z.parent()
    if field.degree() == 1:
        return (int(z),)
    (u, v), trace = z.polynomial().padded_list(2), -field.modulus()[1]
    return (int(v + u / trace), int(u / trace)) if trace else (int(u), int(v))


def is_square(z: Any) -> bool:
    """Return whether z is a square. In F_p, Sage's own test would first prove p prime."""
    field = z.parent()
    return bool(z.is_square() if field.degree() > 1 else cas.ZZ(z).kronecker(field.order()) >= 0)


def even_root(z: Any) -> Any:
    """Return the square root whose first non-zero coordinate is even, or None for a non-square."""
    if not is_square(z):
        return None
    root = z.parent()(cas.pari(z).sqrt())
    return -root if next(filter(None, coordinates(root)), 0) % 2 else root


class PariCurve:
    """PARI's model Y² = X³ + abX² + b²X of a curve, with (X, Y) = (bx, b²y). Nothing is checked."""

    def __init__(self, curve: Montgomery) -> None:
        self.curve, self._field = curve, curve.a.parent()
        self._model = cas.pari.ellinit([0, curve.a * curve.b, 0, curve.b**2, 0])

    def _to_pari(self, p: Point) -> Any:
        return cas.pari([0] if p is None else [self.curve.b * p[0], self.curve.b**2 * p[1]])

    def _from_pari(self, p: Any) -> Point:
        b = self.curve.b
        return None if len(p) == 1 else (self._field(p[0]) / b, self._field(p[1]) / b**2)

    def lift(self, x: Any) -> Point:
        """Return the point at x whose y is an `even_root`, or None if x belongs to the twist."""
        y = even_root(self.curve.y_squared(x))
        return None if y is None else (x, y)

    def add(self, p: Point, q: Point) -> Point:
        """Return P + Q."""
        return self._from_pari(self._model.elladd(self._to_pari(p), self._to_pari(q)))

    def mul(self, k: int, p: Point) -> Point:
        """Return [k]P, several times as fast as the textbook law does."""
        return self._from_pari(self._model.ellmul(self._to_pari(p), int(k)))

    def tate(self, n: int, p: Point, q: Point) -> Any:
        """Return the reduced Tate pairing, for n dividing the order of the field's unit group."""
        value = self._model.elltatepairing(self._to_pari(p), self._to_pari(q), int(n))
        return self._field(value) ** ((self._field.order() - 1) // int(n))

    def weil(self, n: int, p: Point, q: Point) -> Any:
        """Return the Weil pairing."""
        return self._field(self._model.ellweilpairing(self._to_pari(p), self._to_pari(q), int(n)))

    def cardinality(self) -> int:
        """Return the number of points over a small field."""
        return int(self._model.ellcard())

    def points(self) -> list[Point]:
        """Return all points over a small field, in a fixed order."""
        roots: dict[Any, list[Any]] = {}
        for y in self._field:
            roots.setdefault(y**2, []).append(y)
        above = ((x, y) for x in self._field for y in roots.get(self.curve.y_squared(x), ()))
        return [None, *above]

    def order(self, p: Point, multiple: int | None = None) -> int:
        """Return a point's order, or 0 unless that divides a smooth `multiple`.

        Over a small field the multiple may be left out.
        """
        if multiple and self.mul(multiple, p):
            return 0
        return int(self._model.ellorder(self._to_pari(p), multiple and int(multiple)))


class SupersingularCurve(PariCurve):
    """A curve over F_p² whose group should be (Z / exponent)², where the exponent is p ± 1."""

    def __init__(self, curve: Montgomery, exponent: int) -> None:
        super().__init__(curve)
        self.exponent = exponent

    def triple(self, p: Point, q: Point) -> list[Any]:
        """Return x(P), x(Q) and x(P − Q), with None for O."""
        return [point and point[0] for point in (p, q, self.curve.sub(p, q))]

    def lift_triple(self, triple: Sequence[Any]) -> tuple[Point, Point]:
        """Return P and Q with these three x-coordinates."""
        p, q = map(self.lift, triple[:2])
        return (p, q) if self.triple(p, q)[2] == triple[2] else (p, self.curve.neg(q))

    def under(self, p: Point, prime: int) -> Point:
        """Return the multiple whose order divides the prime."""
        return self.mul(self.exponent // prime, p)

    def generates(self, prime: int, r: Point, s: Point) -> bool:
        """Return whether two points are on the curve and generate E / prime·E, for 2 or 3."""
        if not (self.curve.contains(r) and self.curve.contains(s)):
            return False
        first, second = self.under(r, prime), self.under(s, prime)
        return bool(first and second and first[0] != second[0])


def x_multiple(a: Any, k: int, x: Any) -> Any:
    """Return what `x_line.multiple` does, but faster, over a finite field."""
    if x is None or not (b := cubic(a, x)):
        return x if k % 2 else None
    product = PariCurve(Montgomery(a, b)).mul(k, (x, 1))
    return product and product[0]
