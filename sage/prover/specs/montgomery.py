"""Arithmetic on the abscissae of a Montgomery curve."""

from collections.abc import Mapping, Sequence
from typing import Any

from isoproof.oracles import abscissae
from isoproof.prover.spec import Family, Result, Spec, Values
from isoproof.prover.specs._abscissae import (
    abscissa,
    point_landmarks,
    point_result,
    projective,
    whole_number,
)

_DOUBLE = "s = (X{0} + Z{0})^2, d = (X{0} - Z{0})^2\nX{1} = s*d, Z{1} = (s - d)*(d + a24*(s - d))"
_SUM = "X5 = Z1*(X2*X3 - Z2*Z3)^2, Z5 = X1*(X2*Z3 - Z2*X3)^2"
_TRIPLE = """\
u = (X1^2 - Z1^2)^2, v = 4*(X1^2 + a*X1*Z1 + Z1^2)
X3 = X1*(u - v*Z1^2)^2, Z3 = Z1*(u - v*X1^2)^2"""


class Multiple(Spec):
    """x([n]P)."""

    domain = "a² ≠ 4, and any point of the curve or of its twist"
    inputs = ("a", "X1", "Z1")
    results = (point_result("the multiple", 3),)
    montgomery = True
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
        return [projective(abscissae.multiple(v["a"], self.n, abscissa(v, 1)))]

    def landmarks(self, v: Values) -> Mapping[str, Any]:
        return point_landmarks("P", v, 1)

    def neighbours(self) -> Mapping[str, Spec]:
        others = (Multiple(n) for n in range(2, 10) if n != self.n)
        return {f"as {other.name}": other for other in others}


class Sum(Spec):
    """x(P + Q), from the difference."""

    name = "xadd"
    summary = (
        "(X5 : Z5) = x(P + Q), for x(P − Q) = (X1 : Z1), x(P) = (X2 : Z2) and x(Q) = (X3 : Z3)"
    )
    domain = "a² ≠ 4, and any two points of the curve, or of its twist, with their difference"
    example = _SUM
    inputs: tuple[str, ...] = ("a", "X1", "Z1", "X2", "Z2", "X3", "Z3")
    results: tuple[Result, ...] = (point_result("the sum", 5, aliases=("X4", "Z4")),)
    montgomery = True
    shortcuts: tuple[tuple[str, int], ...] = (("Z1", 1), ("X1", 1), ("Z2", 1), ("Z3", 1), ("a", 0))

    @property
    def variables(self) -> tuple[str, ...]:
        return Sum.inputs

    def relations(self, v: Values) -> Sequence[Any]:
        a, difference, p, q = v["a"], *(abscissa(v, number) for number in (1, 2, 3))
        product = abscissae.ordinate_product(a, p, q, difference)
        return [(product**2 - abscissae.cubic(a, p) * abscissae.cubic(a, q)) / (p - q) ** 2]

    def nonzero(self, v: Values) -> Sequence[Any]:
        return v["a"] ** 2 - 4, *((v[f"X{i}"], v[f"Z{i}"]) for i in (1, 2, 3))

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        difference, p, q = (abscissa(v, number) for number in (1, 2, 3))
        return [projective(abscissae.sum_from_difference(v["a"], p, q, difference))]

    def landmarks(self, v: Values) -> Mapping[str, Any]:
        points = {"the difference": 1, "P": 2, "Q": 3}
        marks = {w: z for p, n in points.items() for w, z in point_landmarks(p, v, n).items()}
        return marks | {"the sum is O": v["X2"] * v["Z3"] - v["X3"] * v["Z2"]}


class LadderStep(Sum):
    """x([2]P) and x(P + Q)."""

    name = "ladder"
    summary = "(X4 : Z4) = x([2]P) and " + Sum.summary
    example = _DOUBLE.format(2, 4) + "\n" + _SUM
    results = (point_result("the double", 4), point_result("the sum", 5))

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [projective(abscissae.multiple(v["a"], 2, abscissa(v, 2))), *super().expected(v)]


class CurveOfPoints(Sum):
    """The coefficient of the curve, from two points and their difference."""

    name = "curve-of-points"
    summary = "(A3 : C3) = a, for x(P − Q) = (X1 : Z1), x(P) = (X2 : Z2) and x(Q) = (X3 : Z3)"
    example = """\
assume Z1 = 1, Z2 = 1, Z3 = 1
C3 = 4*X1*X2*X3
A3 = (X1*X2 + X1*X3 + X2*X3 - 1)^2 - C3*(X1 + X2 + X3)"""
    inputs = Sum.inputs[1:]
    results = (Result("the coefficient", ("A3", "C3"), (1, 1), affine=True),)
    montgomery = False
    shortcuts = Sum.shortcuts[:-1]

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [(v["a"], 1)]


class Invariant(Spec):
    """The j-invariant."""

    name = "j"
    summary = "the j-invariant of By² = x³ + ax² + x, as j or as the quotient j / jd"
    domain = "a² ≠ 4"
    oracle = "c₄³ / Δ"
    example = "j = 256*(A^2 - 3*C^2)^3, jd = C^4*(A^2 - 4*C^2)"
    inputs = ("a",)
    results = (Result("the j-invariant", ("j", "jd"), (1, 1), affine=True),)
    montgomery = True

    def nonzero(self, v: Values) -> Sequence[Any]:
        return [v["a"] ** 2 - 4]

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [(abscissae.j_invariant(v["a"]), 1)]


def families() -> list[Family]:
    return [
        Family("xdbl", lambda _: Multiple(2)),
        Family("xtpl", lambda _: Multiple(3)),
        Family("xmul:N", lambda n: Multiple(whole_number(n, "xmul:N")), "4"),
        Family("xadd", lambda _: Sum()),
        Family("ladder", lambda _: LadderStep()),
        Family("curve-of-points", lambda _: CurveOfPoints()),
        Family("j", lambda _: Invariant()),
    ]
