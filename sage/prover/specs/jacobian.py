"""Doubling and addition in Jacobian coordinates: (X : Y : Z) is the point (X/Z², Y/Z³)."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from isoproof.algebra.program import Program
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.weierstrass import Weierstrass
from isoproof.prover.spec import Convention, Family, Part, Spec, Values, point_forms
from isoproof.prover.specs._montgomery import OnMontgomery, curve_conventions
from isoproof.support.errors import InputError

_EXAMPLES = {
    "dbl": """\
m = 3*X1^2 + a*Z1^4, s = 4*X1*Y1^2
X3 = m^2 - 2*s, Y3 = m*(s - X3) - 8*Y1^4, Z3 = 2*Y1*Z1""",
    "add": """\
u = X1*Z2^2, s = Y1*Z2^3, h = X2*Z1^2 - u, r = Y2*Z1^3 - s
X3 = r^2 - h^3 - 2*u*h^2, Y3 = r*(u*h^2 - X3) - s*h^3, Z3 = Z1*Z2*h""",
}
_OPTIONS = ("modified", "montgomery", "o=010")


class JacobianLaw(Spec):
    """[2]P or P + Q. O is (λ² : λ³ : 0), and with the option o=010 it may be (0 : λ : 0) too."""

    def __init__(self, operation: str, argument: str) -> None:
        options = argument.lower().split(",") if argument else []
        self.modified, self.montgomery, self.zero_x = (option in options for option in _OPTIONS)
        if not set(options) <= set(_OPTIONS) or (self.modified and self.montgomery):
            raise InputError(
                f"after jacobian-{operation}: comes modified or montgomery, o=010, "
                "or two of these with a comma between them"
            )
        self.numbers = (1,) if operation == "dbl" else (1, 2)
        self.name = f"jacobian-{operation}:{','.join(options)}".rstrip(":")
        self.points = tuple(jacobian_point(n, self.modified) for n in self.numbers)
        result = jacobian_point(3, self.modified, *self.numbers)
        self.parts = (result._replace(decisive=()) if self.zero_x else result,)
        self.curve = {"a": ("a",), "b": ("b",)}
        self.curve_inputs = (("a",), ("a", "b"))
        if self.montgomery:
            self.parameters, self.constants = OnMontgomery.parameters, OnMontgomery.constants
            self.curve, self.curve_inputs = OnMontgomery.curve, OnMontgomery.curve_inputs
        self.inputs = (*self.curve, *(name for point in self.points for name in point.names))
        p, q, r = (f"({' : '.join(jacobian_point(n, self.modified).names)})" for n in (1, 2, 3))
        value = f"[2]P for P = {p}" if operation == "dbl" else f"P + Q for P = {p} and Q = {q}"
        curve = "y² = x³ + ax² + x" if self.montgomery else "y² = x³ + ax + b"
        self.summary = f"{r} = {value} on {curve}, where x = X/Z² and y = Y/Z³"
        self.summary += ", with T = aZ⁴" if self.modified else ""
        self.domain = "any points of a non-singular curve, with O as (λ² : λ³ : 0)"
        self.domain += " or (0 : λ : 0)" if self.zero_x else ""
        self.example = "" if options else _EXAMPLES[operation]
        affine = [(f"Z{n}", 1) for n in reversed(self.numbers)]
        co_z = [("Z1", "Z2")] if operation == "add" else []
        self.shortcuts = (*affine, *co_z, ("a", 0), ("a", -3))

    def conventions(self, arguments: Program, given: Iterable[Part]) -> Iterator[Convention]:
        return curve_conventions(self, arguments, given) if self.montgomery else iter(())

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name in self.inputs if name[0] != "T")

    def given(self, v: Values) -> Values:
        return {**v, **{f"T{n}": v["a"] * v[f"Z{n}"] ** 4 for n in self.numbers}}

    def _cubic(self, v: Values, n: int) -> Any:
        x, zz = v[f"X{n}"], v[f"Z{n}"] ** 2
        if self.montgomery:
            return x * (x**2 + v["a"] * x * zz + zz**2)
        return x**3 + v["a"] * x * zz**2 + v["b"] * zz**3

    def relations(self, v: Values) -> Sequence[Any]:
        equations = {n: v[f"Y{n}"] ** 2 - self._cubic(v, n) for n in self.numbers}
        if self.zero_x:  # a point is on the curve, or else X = Z = 0
            return [equation * v[f"{c}{n}"] for n, equation in equations.items() for c in "XZ"]
        return list(equations.values())

    def nonzero(self, v: Values) -> Sequence[Any]:
        discriminant = v["a"] ** 2 - 4 if self.montgomery else 4 * v["a"] ** 3 + 27 * v["b"] ** 2
        letters = "XYZ" if self.zero_x else "XZ"
        return discriminant, *(tuple(v[f"{c}{n}"] for c in letters) for n in self.numbers)

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        law = Montgomery(v["a"], 1) if self.montgomery else Weierstrass(v["a"])
        total = law.add(_affine(v, 1), _affine(v, self.numbers[-1]))
        coordinates = (1, 1, 0, 0) if total is None else (*total, 1, v["a"])
        return [coordinates[: len(self.parts[0].names)]]

    def residuals(self, part: Part, got: Sequence[Any], expected: Sequence[Any]) -> Iterator[Any]:
        if self.zero_x and not expected[2] and not got[0]:
            return iter(got[2:])
        return super().residuals(part, got, expected)

    def exceptional_sets(self, v: Values) -> Mapping[str, Any]:
        marks: dict[str, Any] = {}
        for name, n in zip("PQ", self.numbers, strict=False):
            marks |= {f"{name} is O": v[f"Z{n}"], f"{name} is of order 2": v[f"Y{n}"]}
        if len(self.points) == 2:
            run = v["X1"] * v["Z2"] ** 2 - v["X2"] * v["Z1"] ** 2
            y1, y2 = v["Y1"] * v["Z2"] ** 3, v["Y2"] * v["Z1"] ** 3
            marks |= {"P = Q": (run, y1 - y2), "P = −Q": (run, y1 + y2)}
        return marks


def jacobian_point(number: int, modified: bool, *sources: int) -> Part:
    """Return (Xn : Yn : Zn), with Tn if modified. A formula may leave it in place of a source."""
    names, *inputs = (
        tuple(f"{c}{n}" for c in ("XYZT" if modified else "XYZ")) for n in (number, *sources)
    )
    forms = point_forms(names, inputs) if sources else ()
    # On the curve, X = Z = 0 gives Y = 0.
    return Part("the point", names, (2, 3, 1, 4)[: len(names)], forms=forms, decisive=(0, 2))


def _affine(v: Values, n: int) -> Point:
    z = v[f"Z{n}"]
    return (v[f"X{n}"] / z**2, v[f"Y{n}"] / z**3) if z else None


def families() -> list[Family]:
    return [
        Family(f"jacobian-{name}[:modified|montgomery,o=010]", functools.partial(JacobianLaw, name))
        for name in _EXAMPLES
    ]
