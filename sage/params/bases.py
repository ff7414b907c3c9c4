"""Deterministic bases of a curve's smooth torsions, and the proof that a pair is a basis."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from isoproof.fields.fp2 import Element, Fp2
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.pari_curve import SupersingularCurve
from isoproof.params.primality import is_probable_prime
from isoproof.params.smooth import each_cofactor, factor_smooth
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

Affine = tuple[Element, Element]
Pairs = dict[int, tuple[Affine, Affine]]  # P and Q, by prime


class Group(SupersingularCurve):
    """The points of By² = x³ + Ax² + x over F_p², which should form (Z / (p + sign))²."""

    def __init__(self, field: Fp2, a: Element, b: Element, sign: int) -> None:
        super().__init__(Montgomery(a, b), field.p + sign)
        self.field, self.sign = field, sign

    def seeded_points(self) -> Iterator[Affine]:
        """Yield points without end, at x-coordinates derived from SHAKE256."""
        stream = Stream("isoproof basis")
        while True:
            if point := self.lift(self.field.random(stream)):
                yield point

    def basis_fault(self, p: Affine, q: Affine, prime: int, exponent: int) -> str | None:
        """Return the first reason why (P, Q) is no basis of the prime^exponent-torsion, or None."""
        order = prime**exponent
        for name, point in (("P", p), ("Q", q)):
            if not self.curve.contains(point):
                return f"{name} is not on the curve"
            low = self.mul(order // prime, point)
            if low is None or self.mul(prime, low) is not None:
                return f"{name} does not have order {prime}^{exponent}"
        if self.weil(order, p, q) ** (order // prime) == 1:
            return (
                f"P and Q are dependent: their Weil pairing does not have order {prime}^{exponent}"
            )
        if prime == 2 and not self.is_above_origin(q, exponent):
            return "Q does not lie above (0, 0)"
        return None

    def is_above_origin(self, point: Point, exponent: int) -> bool:
        """Return whether [2^(exponent − 1)]point is (0, 0)."""
        return self.mul(2 ** (exponent - 1), point) == (0, 0)

    def suits(self, rule: str) -> bool:
        """Return whether this is the field and curve on which a scheme defines its rule."""
        is_gaussian = self.field.extension.name == "OEF_x2+1"
        return is_gaussian and (self.curve.a, self.curve.b) == (SCHEME_CURVES[rule], 1)


class _Collector:
    """Keeps the first point of order prime^exponent, and the next that is independent of it."""

    def __init__(self, group: Group, prime: int, exponent: int) -> None:
        self.group, self.prime, self.exponent = group, prime, exponent
        self.points: list[Any] = []
        self._low: Point = None

    def offer(self, point: Point) -> bool:
        """Consider a point of the torsion; return whether the basis is complete."""
        low = self.group.mul(self.prime ** (self.exponent - 1), point)
        if low and (not self._low or self.group.weil(self.prime, self._low, low) != 1):
            self.points.append(point)
            self._low = low
        return len(self.points) == 2

    def basis(self) -> tuple[Affine, Affine]:
        """Return the two points; for the prime 2, changed so that the second is above (0, 0)."""
        p, q = self.points
        if self.prime == 2 and self.group.is_above_origin(p, self.exponent):
            p, q = q, p
        elif self.prime == 2 and not self.group.is_above_origin(q, self.exponent):
            q = self.group.curve.add(p, q)
        return p, q


def seeded_bases(group: Group, powers: Mapping[int, int]) -> Pairs:
    """Return a basis of each torsion, from the seeded points with their cofactors cleared."""
    waiting = {prime: _Collector(group, prime, exponent) for prime, exponent in powers.items()}
    found: Pairs = {}
    points = group.seeded_points()
    while waiting:
        orders = [prime ** powers[prime] for prime in waiting]
        smooth = group.mul(group.exponent // math.prod(orders), next(points))
        parts = each_cofactor(smooth, orders, lambda point, k: group.mul(k, point))
        for prime, part in zip(list(waiting), parts, strict=True):
            if waiting[prime].offer(part):
                found[prime] = waiting.pop(prime).basis()
    return found


def sike_bases(group: Group) -> Pairs:
    """Return the bases of the 2- and 3-power torsions that SIKE's specification defines."""
    field, powers = group.field, factor_smooth(group.exponent).powers
    _require_setting(group, "sike")
    if 3 not in powers:
        raise InputError("the basis rule sike needs 3 to divide p + 1")
    two, three = 2 ** powers[2], 3 ** powers[3]

    def first(xs: Iterable[Element], cofactor: int, wanted: Callable[[Point], bool]) -> Affine:
        for point in filter(None, map(group.lift, xs)):
            if (multiple := group.mul(cofactor, point)) and wanted(multiple):
                return multiple
        raise InputError("the basis rule sike finds no basis for this prime")

    def two_side(above_origin: bool) -> Affine:
        def wanted(point: Point) -> bool:
            low = group.mul(two // 2, point)
            return low is not None and (low == (0, 0)) == above_origin

        return first((field.element(c, 1) for c in _counters(group)), group.exponent // two, wanted)

    def three_side(rational: bool) -> Affine:
        def wanted(point: Point) -> bool:
            low = group.mul(three // 3, point)
            return low is not None and group.mul(3, low) is None

        cs = (c for c in _counters(group) if field.base.is_square(c**3 + 6 * c**2 + c) == rational)
        return first(map(field, cs), group.exponent // (2 * three), wanted)

    return {2: (two_side(False), two_side(True)), 3: (three_side(True), three_side(False))}


def sqisign2_bases(group: Group) -> Pairs:
    """Return the basis of the 2-power torsion that SQIsign 2.0 defines."""
    field, factored = group.field, factor_smooth(group.exponent)
    _require_setting(group, "sqisign2")
    if factored.rough > 1 and not is_probable_prime(factored.rough):
        raise InputError("the basis rule sqisign2 needs the factors of p + 1, which are too large")
    collector = _Collector(group, 2, factored.powers[2])
    for k in _counters(group)[1:]:
        point = group.lift(field.element(1, k))
        if point is None:
            continue
        point = point[0], min(point[1], -point[1], key=field.coordinates)
        odd_order = group.exponent >> factored.powers[2]
        odd_part = group.mul(2 ** factored.powers[2], point)
        for prime in {*factored.powers, factored.rough} - {1, 2}:
            while odd_order % prime == 0 and group.mul(odd_order // prime, odd_part) is None:
                odd_order //= prime
        if collector.offer(group.mul(odd_order, point)):
            return {2: collector.basis()}
    raise InputError("the basis rule sqisign2 finds no basis for this prime")


# A scheme's rule fixes some torsions on its own curve; the seeded rule gives the others.
SCHEME_RULES: dict[str, Callable[[Group], Pairs]] = {"sike": sike_bases, "sqisign2": sqisign2_bases}
SCHEME_CURVES = {"sike": 6, "sqisign2": 0}


def _counters(group: Group) -> range:
    """The values that a scheme's rule tries. Each succeeds with probability 1/12 or more."""
    return range(min(group.field.p, 2000))


def _require_setting(group: Group, rule: str) -> None:
    if not group.suits(rule):
        raise InputError(
            f"the basis rule {rule} needs p ≡ 3 mod 4, the field OEF_x2+1, "
            f"and the curve A = {SCHEME_CURVES[rule]} with (p + 1)² points"
        )
