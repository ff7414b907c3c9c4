"""The chord-and-tangent law of y² = x³ + ax + b over any field, with the lines that it draws."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from isoproof.oracles.group_law import Point


class Line(NamedTuple):
    """The monic function y − slope·x − offset, or x − offset if there is no slope."""

    slope: Any | None
    offset: Any

    def at(self, x: Any, y: Any) -> Any:
        """Return the value at a point."""
        return x - self.offset if self.slope is None else y - self.slope * x - self.offset


class MillerStep(NamedTuple):
    """A point, and the product of the lines `above` divided by that of the lines `below`."""

    point: Point
    above: list[Line]
    below: list[Line]

    def at(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Return the numerator and the denominator at a point."""
        above = below = x * 0 + 1
        for line in self.above:
            above *= line.at(x, y)
        for line in self.below:
            below *= line.at(x, y)
        return above, below


@dataclass(frozen=True)
class Weierstrass:
    """Any of the curves with this a: the group law does not involve b."""

    a: Any

    def line(self, p: tuple[Any, Any], q: tuple[Any, Any]) -> Line:
        """Return the line through two points, or the tangent at one."""
        (x1, y1), (x2, y2) = p, q
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 == -y2:
            return Line(None, x1)
        else:
            slope = (3 * x1**2 + self.a) / (2 * y1)
        return Line(slope, y1 - slope * x1)

    def neg(self, p: Point) -> Point:
        """Return −P."""
        return p and (p[0], -p[1])

    def add(self, p: Point, q: Point) -> Point:
        """Return P + Q."""
        if p is None or q is None:
            return p or q
        slope, offset = self.line(p, q)
        if slope is None:
            return None
        x = slope**2 - p[0] - q[0]
        return x, -(slope * x + offset)

    def miller_step(self, r: Point, power: int, addend: int = 0, p: Point = None) -> MillerStep:
        """Return [power]R + [addend]P, and the factor of Miller's algorithm on the way there.

        If R = [m]P, that is f_{power·m + addend} / f_m^power, for a power from 1 to 4 and an addend
        0 or ±1.
        """
        step = MillerStep(r, [], [])
        for bit in bin(power)[3:]:
            step = self._plus(MillerStep(step.point, 2 * step.above, 2 * step.below), step.point)
            if bit == "1":
                step = self._plus(step, r)
        if addend < 0 and p:
            step = step._replace(below=[*step.below, Line(None, p[0])])
        return self._plus(step, p if addend > 0 else self.neg(p)) if addend else step

    def _plus(self, step: MillerStep, q: Point) -> MillerStep:
        total = self.add(step.point, q)
        if step.point is None or q is None:
            return step._replace(point=total)
        below = [*step.below, Line(None, total[0])] if total else step.below
        return MillerStep(total, [*step.above, self.line(step.point, q)], below)
