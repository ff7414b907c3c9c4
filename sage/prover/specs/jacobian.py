"""Doubling and addition in Jacobian coordinates: (X : Y : Z) is the point (X/Z², Y/Z³)."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.weierstrass import Weierstrass
from isoproof.prover.spec import Family, Result, Spec, Values
from isoproof.support.errors import InputError

_EXAMPLES = {
    "dbl": """\
m = 3*X1^2 + a*Z1^4, s = 4*X1*Y1^2
X3 = m^2 - 2*s, Y3 = m*(s - X3) - 8*Y1^4, Z3 = 2*Y1*Z1""",
    "add": """\
u = X1*Z2^2, s = Y1*Z2^3, h = X2*Z1^2 - u, r = Y2*Z1^3 - s
X3 = r^2 - h^3 - 2*u*h^2, Y3 = r*(u*h^2 - X3) - s*h^3, Z3 = Z1*Z2*h""",
}


class JacobianLaw(Spec):
    """[2]P or P + Q; `form` is "", "modified" or "montgomery"."""

    def __init__(self, operation: str, form: str) -> None:
        if form not in ("", "modified", "montgomery"):
            raise InputError(f"after jacobian-{operation}: comes modified or montgomery")
        self.points = (1,) if operation == "dbl" else (1, 2)
        self.montgomery, self.modified = form == "montgomery", form == "modified"
        self.name = f"jacobian-{operation}:{form}".rstrip(":")
        letters = "XYZT" if self.modified else "XYZ"
        coefficients = ("a",) if self.montgomery else ("a", "b")
        self.inputs = (*coefficients, *(f"{c}{n}" for n in self.points for c in letters))
        names = tuple(f"{letter}3" for letter in letters)
        self.results = (Result("the point", names, (2, 3, 1, 4)[: len(letters)]),)
        p, q, result = (f"({' : '.join(f'{c}{n}' for c in letters)})" for n in (1, 2, 3))
        value = f"[2]P for P = {p}" if operation == "dbl" else f"P + Q for P = {p} and Q = {q}"
        curve = "y² = x³ + ax² + x" if self.montgomery else "y² = x³ + ax + b"
        self.summary = f"{result} = {value} on {curve}, where x = X/Z² and y = Y/Z³"
        self.summary += ", with T = aZ⁴" if self.modified else ""
        self.domain = "any points of a non-singular curve, with O as (λ² : λ³ : 0)"
        self.example = "" if form else _EXAMPLES[operation]
        self.shortcuts = (*((f"Z{n}", 1) for n in reversed(self.points)), ("a", 0), ("a", -3))

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name in self.inputs if name[0] != "T")

    def given(self, v: Values) -> Values:
        return {**v, **{f"T{n}": v["a"] * v[f"Z{n}"] ** 4 for n in self.points}}

    def _cubic(self, v: Values, n: int) -> Any:
        x, zz = v[f"X{n}"], v[f"Z{n}"] ** 2
        if self.montgomery:
            return x * (x**2 + v["a"] * x * zz + zz**2)
        return x**3 + v["a"] * x * zz**2 + v["b"] * zz**3

    def relations(self, v: Values) -> Sequence[Any]:
        return [v[f"Y{n}"] ** 2 - self._cubic(v, n) for n in self.points]

    def nonzero(self, v: Values) -> Sequence[Any]:
        discriminant = v["a"] ** 2 - 4 if self.montgomery else 4 * v["a"] ** 3 + 27 * v["b"] ** 2
        return discriminant, *((v[f"X{n}"], v[f"Z{n}"]) for n in self.points)

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        law = Montgomery(v["a"], 1) if self.montgomery else Weierstrass(v["a"])
        total = law.add(_affine(v, 1), _affine(v, self.points[-1]))
        coordinates = (1, 1, 0, 0) if total is None else (*total, 1, v["a"])
        return [coordinates[: len(self.results[0].names)]]

    def landmarks(self, v: Values) -> Mapping[str, Any]:
        marks: dict[str, Any] = {}
        for name, n in zip("PQ", self.points, strict=False):
            marks |= {f"{name} is O": v[f"Z{n}"], f"{name} is of order 2": v[f"Y{n}"]}
        if len(self.points) == 2:
            run = v["X1"] * v["Z2"] ** 2 - v["X2"] * v["Z1"] ** 2
            y1, y2 = v["Y1"] * v["Z2"] ** 3, v["Y2"] * v["Z1"] ** 3
            marks |= {"P = Q": (run, y1 - y2), "P = −Q": (run, y1 + y2)}
        return marks


def _affine(v: Values, n: int) -> Point:
    z = v[f"Z{n}"]
    return (v[f"X{n}"] / z**2, v[f"Y{n}"] / z**3) if z else None


def families() -> list[Family]:
    return [
        Family(f"jacobian-{name}[:modified|montgomery]", functools.partial(JacobianLaw, name))
        for name in _EXAMPLES
    ]
