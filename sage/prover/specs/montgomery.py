"""Arithmetic on the x-coordinates of a Montgomery curve."""

from collections.abc import Mapping, Sequence
from typing import Any

from isoproof.oracles import x_line
from isoproof.prover.spec import Family, Part, Spec, Values
from isoproof.prover.specs._montgomery import (
    OnMontgomery,
    curve_part,
    point_input,
    point_part,
    projective,
    special_points,
    whole_number,
    x_coordinate,
)

_DOUBLE = "s = (X{0} + Z{0})^2, d = (X{0} - Z{0})^2\nX{1} = s*d, Z{1} = (s - d)*(d + a24*(s - d))"
_SUM = "X5 = Z1*(X2*X3 - Z2*Z3)^2, Z5 = X1*(X2*Z3 - Z2*X3)^2"
_TRIPLE = """\
u = (X1^2 - Z1^2)^2, v = 4*(X1^2 + a*X1*Z1 + Z1^2)
X3 = X1*(u - v*Z1^2)^2, Z3 = Z1*(u - v*X1^2)^2"""


class Multiple(OnMontgomery):
    """x([n]P)."""

    domain = "a² ≠ 4, and any point of the curve or of its twist"
    inputs = ("a", "X1", "Z1")
    points = (point_input(1),)
    parts: tuple[Part, ...] = (point_part("the multiple", 3, 1),)
    shortcuts = (("Z1", 1), ("a", 0), ("a", 6))

    def __init__(self, n: int) -> None:
        self.n = n
        self.name = {2: "xdbl", 3: "xtpl"}.get(n, f"xmul:{n}")
        self.summary = f"(X3 : Z3) = x([{n}]P), for x(P) = (X1 : Z1) on By² = x³ + ax² + x"
        twice = _DOUBLE.format(1, 2) + "\n" + _DOUBLE.format(2, 3)
        self.example = {2: _DOUBLE.format(1, 3), 3: _TRIPLE, 4: twice}.get(n, "")

    def nonzero(self, v: Values) -> Sequence[Any]:
        return v["a"] ** 2 - 4, (v["X1"], v["Z1"])

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [projective(x_line.multiple(v["a"], self.n, x_coordinate(v, 1)))]

    def exceptional_sets(self, v: Values) -> Mapping[str, Any]:
        return special_points("P", v, 1)

    def neighbours(self) -> Mapping[str, Spec]:
        others = (Multiple(n) for n in range(2, 10) if n != self.n)
        return {f"as {other.name}": other for other in others}


class Sum(OnMontgomery):
    """x(P + Q), from the difference."""

    name = "xadd"
    summary = (
        "(X5 : Z5) = x(P + Q), for x(P − Q) = (X1 : Z1), x(P) = (X2 : Z2) and x(Q) = (X3 : Z3)"
    )
    domain = "a² ≠ 4, and any two points of the curve, or of its twist, with their difference"
    example = _SUM
    inputs: tuple[str, ...] = ("a", "X1", "Z1", "X2", "Z2", "X3", "Z3")
    parts: tuple[Part, ...] = (point_part("the sum", 5, 1, 2, 3, aliases=(("X4", "Z4"),)),)
    points = tuple(map(point_input, (1, 2, 3)))
    shortcuts: tuple[tuple[str, int | str], ...] = (
        ("Z1", 1),
        ("X1", 1),
        ("Z2", 1),
        ("Z3", 1),
        ("Z2", "Z3"),
        ("a", 0),
    )

    @property
    def variables(self) -> tuple[str, ...]:
        return Sum.inputs

    def relations(self, v: Values) -> Sequence[Any]:
        a, difference, p, q = v["a"], *(x_coordinate(v, number) for number in (1, 2, 3))
        product = x_line.y_product(a, p, q, difference)
        return [(product**2 - x_line.cubic(a, p) * x_line.cubic(a, q)) / (p - q) ** 2]

    def nonzero(self, v: Values) -> Sequence[Any]:
        return v["a"] ** 2 - 4, *((v[f"X{i}"], v[f"Z{i}"]) for i in (1, 2, 3))

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        difference, p, q = (x_coordinate(v, number) for number in (1, 2, 3))
        return [projective(x_line.sum_from_difference(v["a"], p, q, difference))]

    def exceptional_sets(self, v: Values) -> Mapping[str, Any]:
        points = {"the difference": 1, "P": 2, "Q": 3}
        marks = {w: z for p, n in points.items() for w, z in special_points(p, v, n).items()}
        return marks | {"the sum is O": v["X2"] * v["Z3"] - v["X3"] * v["Z2"]}


class LadderStep(Sum):
    """x([2]P) and x(P + Q)."""

    name = "ladder"
    summary = "(X4 : Z4) = x([2]P) and " + Sum.summary
    example = _DOUBLE.format(2, 4) + "\n" + _SUM
    parts = (point_part("the double", 4, 2), point_part("the sum", 5, 3))

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [projective(x_line.multiple(v["a"], 2, x_coordinate(v, 2))), *super().expected(v)]


class CurveOfPoints(Sum):
    """The coefficient of the curve, from two points and their difference."""

    name = "curve-of-points"
    summary = "(A3 : C3) = a, for x(P − Q) = (X1 : Z1), x(P) = (X2 : Z2) and x(Q) = (X3 : Z3)"
    example = """\
assume Z1 = 1, Z2 = 1, Z3 = 1
C3 = 4*X1*X2*X3
A3 = (X1*X2 + X1*X3 + X2*X3 - 1)^2 - C3*(X1 + X2 + X3)"""
    inputs = Sum.inputs[1:]
    parts = (curve_part("the coefficient"),)
    parameters, constants, curve_inputs = (), Spec.constants, ()  # the curve is no input
    shortcuts = Sum.shortcuts[:-1]

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [(v["a"], 1)]


class CubicalDouble(Multiple):
    """The pair (X, Z) above [2]P, exactly: a cubical ladder reads a pairing off its scale."""

    oracle = "the chord-and-tangent law, scaled by the division polynomial"
    parts = (point_part("the double", 3, 1, weights=()),)

    def __init__(self) -> None:
        super().__init__(2)
        self.name = "cubical-dbl"
        self.summary = (
            "exactly (X3, Z3) above [2]P, for (X1, Z1) above P on By² = x³ + ax² + x: "
            "X3/Z3 = x([2]P), and Z3 = 4·X1·Z1·(X1² + a·X1·Z1 + Z1²)"
        )

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        x = x_coordinate(v, 1)
        if x is None:
            return [(v["X1"] ** 4, 0)]
        z, double = 4 * v["Z1"] ** 4 * x_line.cubic(v["a"], x), x_line.multiple(v["a"], 2, x)
        # Above O lies the square of the tangent's slope, cleared of its denominator.
        slope = v["Z1"] ** 2 * (3 * x**2 + 2 * v["a"] * x + 1)
        return [(slope**2, 0) if double is None else (double * z, z)]

    def neighbours(self) -> Mapping[str, Spec]:
        return {"as xdbl, where the scale does not matter": Multiple(2)}


class CubicalSum(Sum):
    """The pair (X, Z) above P + Q, exactly, or a fixed multiple of it."""

    oracle = "the chord-and-tangent law, scaled by Z(P + Q)·Z(P − Q) = (X2·Z3 − X3·Z2)²"
    domain = Sum.domain + ", which is neither O nor (0, 0)"
    parts = (Sum.parts[0]._replace(weights=()),)

    def __init__(self, factor: int) -> None:
        self.factor, self.name = factor, "cubical-add" if factor == 1 else f"cubical-add:{factor}"
        times = "" if factor == 1 else f"{factor}·"
        self.summary = (
            "exactly (X5, Z5) above P + Q, for (X1, Z1) above P − Q, (X2, Z2) above P and (X3, Z3) "
            f"above Q: X5/Z5 = x(P + Q), and Z5·Z1 = {times}(X2·Z3 − X3·Z2)²"
        )
        self.example = "X5 = {0}(X2*X3 - Z2*Z3)^2/X1, Z5 = {0}(X2*Z3 - Z2*X3)^2/Z1".format(
            times.replace("·", "*")
        )

    def nonzero(self, v: Values) -> Sequence[Any]:
        return *super().nonzero(v), v["X1"], v["Z1"]

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        ((x, finite),) = super().expected(v)
        if not finite:  # a translation by (0, 0) exchanges X and Z, and takes the sum off O
            return [(self.factor * (v["X2"] * v["X3"] - v["Z2"] * v["Z3"]) ** 2 / v["X1"], 0)]
        z = self.factor * (v["X2"] * v["Z3"] - v["X3"] * v["Z2"]) ** 2 / v["Z1"]
        return [(x * z, z)]

    def neighbours(self) -> Mapping[str, Spec]:
        others = (CubicalSum(factor) for factor in (1, 4) if factor != self.factor)
        scaled: dict[str, Spec] = {f"as {other.name}": other for other in others}
        return scaled | {"as xadd, where the scale does not matter": Sum()}


class Invariant(OnMontgomery):
    """The j-invariant."""

    name = "j"
    summary = "the j-invariant of By² = x³ + ax² + x, as j or as the quotient j / jd"
    domain = "a² ≠ 4"
    oracle = "c₄³ / Δ"
    example = "j = 256*(A^2 - 3*C^2)^3, jd = C^4*(A^2 - 4*C^2)"
    inputs = ("a",)
    parts = (Part("the j-invariant", ("j", "jd"), (1, 1), affine=True),)

    def nonzero(self, v: Values) -> Sequence[Any]:
        return [v["a"] ** 2 - 4]

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [(x_line.j_invariant(v["a"]), 1)]


def families() -> list[Family]:
    return [
        Family("xdbl", lambda _: Multiple(2)),
        Family("xtpl", lambda _: Multiple(3)),
        Family("xmul:N", lambda n: Multiple(whole_number(n, "xmul:N")), "4"),
        Family("xadd", lambda _: Sum()),
        Family("ladder", lambda _: LadderStep()),
        Family("cubical-dbl", lambda _: CubicalDouble()),
        Family("cubical-add[:N]", lambda n: CubicalSum(whole_number(n or "1", "cubical-add:N"))),
        Family("curve-of-points", lambda _: CurveOfPoints()),
        Family("j", lambda _: Invariant()),
    ]
