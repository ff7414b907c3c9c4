"""What the claims about pairings share: generic points, and toy curves with PARI's answers."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from isoproof.algebra import cas
from isoproof.curves.affine import Affine
from isoproof.fields.extension import EXTENSIONS
from isoproof.fields.fp2 import Fp2
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.pari_curve import PariCurve
from isoproof.oracles.weierstrass import Weierstrass
from isoproof.pairings.curve import Curve
from isoproof.prover.finding import Finding
from isoproof.prover.identities import identity


class Generic(NamedTuple):
    """Points R, P and Q of y² = x³ + ax + b, a scale z for R, and a running value f."""

    curve: Weierstrass
    r: Affine[Any]
    p: Affine[Any]
    q: Affine[Any]
    z: Any
    f: Any


def generically(
    sides: Callable[[Generic], tuple[Any, Any]], addend: bool = False, order: int = 0
) -> Finding:
    """Prove or refute an identity in the function field. R may be given the `order` 2 or 3.

    Without an `addend`, P is R.
    """
    names = ["a", "x1", "y1", "z", "f", "x", "y"]
    names += ["xP", "yP"] if addend else []

    def generic(values: Sequence[Any]) -> Generic:
        v = dict(zip(names, values, strict=True))
        r = Affine(v["x1"], v["y1"])
        p = Affine(v["xP"], v["yP"]) if addend else r
        return Generic(Weierstrass(v["a"]), r, p, Affine(v["x"], v["y"]), v["z"], v["f"])

    def cubic(g: Generic, x: Any) -> Any:
        return x**3 + g.curve.a * (x - g.r.x) + g.r.y**2 - g.r.x**3

    relations: dict[str, Callable[[Generic], Any]] = {}
    if order == 2:
        relations["y1"] = lambda g: g.r.y
    if order == 3:
        relations["y1"] = lambda g: 12 * g.r.x * g.r.y**2 - (3 * g.r.x**2 + g.curve.a) ** 2
    relations["y"] = lambda g: g.q.y**2 - cubic(g, g.q.x)
    if addend:
        relations["yP"] = lambda g: g.p.y**2 - cubic(g, g.p.x)

    def of_values(function: Callable[[Generic], Any]) -> Callable[..., Any]:
        return lambda *values: function(generic(values))

    return identity(
        of_values(sides),
        {name: of_values(relation) for name, relation in relations.items()},
        of_values(lambda g: [g.z, g.f, 4 * g.curve.a**3 + 27 * cubic(g, 0) ** 2]),
        variables=names,
    )


def textbook(g: Generic, power: int, addend: int = 0) -> tuple[Point, Any]:
    """Return the new point of a step, and the product of its monic lines at Q."""
    step = g.curve.miller_step(g.r, power, addend, g.p)
    above, below = step.at(*g.q)
    return step.point, above / below


def on_montgomery(sides: Callable[..., tuple[Any, Any]], count: int, scales: str = "") -> Finding:
    """Decide `sides(curve, *points, *scales)` for generic points of By² = x³ + Ax² + x."""
    coordinates = [f"{c}{k}" for k in range(1, count + 1) for c in "xy"]

    def unpacked(a: Any, b: Any, *v: Any) -> tuple[Any, Any]:
        points = (Affine(v[2 * k], v[2 * k + 1]) for k in range(count))
        return sides(Montgomery(a, b), *points, *v[2 * count :])

    def equation(k: int) -> Callable[..., Any]:
        return lambda a, b, *v: b * v[2 * k + 1] ** 2 - v[2 * k] * (v[2 * k] * (v[2 * k] + a) + 1)

    return identity(
        unpacked,
        {f"y{k + 1}": equation(k) for k in range(count)},
        lambda a, b, *v: [b, a**2 - 4, *v[2 * count :]],
        variables=["A", "B", *coordinates, *scales.split()],
    )


def shown(curve: Curve, n: int, p: Point, q: Point) -> dict[str, object]:
    """Return the inputs of a pairing, by name."""
    named = {"p": curve.field.p, "field": curve.field.extension.name, "A": curve.A, "B": curve.B}
    return named | {"n": n, "P": tuple(p) if p else "O", "Q": tuple(q) if q else "O"}


class Toy(NamedTuple):
    """A curve over a small F_p², as the product and as PARI see it, with each point's order."""

    curve: Curve
    oracle: PariCurve
    orders: dict[Point, int]

    def shown(self, n: int, p: Point, q: Point) -> dict[str, object]:
        """Return the inputs of a case, by name."""
        return shown(self.curve, n, p, q)

    def tate_orders(self) -> list[int]:
        """Return the n above 1 that divide both p² − 1 and the group's exponent."""
        common = math.gcd(self.curve.field.p**2 - 1, math.lcm(*self.orders.values()))
        return [int(n) for n in cas.divisors(common)[1:]]

    def torsion(self, n: int) -> list[Point]:
        """Return the points that n kills."""
        return [point for point, order in self.orders.items() if n % order == 0]

    def of_order(self, n: int) -> list[Affine[Any]]:
        """Return the points of an order above 1."""
        return [Affine(*point) for point, order in self.orders.items() if point and order == n]

    def tate_cases(self) -> Iterator[tuple[int, Point, Point]]:
        """Yield every n of `tate_orders`, every P that it kills, and every Q."""
        return ((n, p, q) for n in self.tate_orders() for p in self.torsion(n) for q in self.orders)


@functools.cache
def toy(p: int, a: tuple[int, int], b: tuple[int, int] | None = None, extension: int = 0) -> Toy:
    """Return the curve with these coordinates, over the first or a later field that p allows."""
    field = Fp2(p, [e for e in EXTENSIONS if e.applies(p)][extension])
    curve = Curve(field, field.element(*a), field.element(*b) if b else field(1))
    oracle = PariCurve(Montgomery(curve.A, curve.B))
    return Toy(curve, oracle, {point: oracle.order(point) for point in oracle.points()})
