"""The steps of Miller's algorithm on y² = x³ + ax + b."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from isoproof.algebra.program import Program
from isoproof.algebra.ring import Kind
from isoproof.oracles.group_law import Point
from isoproof.oracles.weierstrass import MillerStep, Weierstrass
from isoproof.pairings.steps import Step
from isoproof.prover.spec import Counts, Family, Form, Part, Spec, Values
from isoproof.prover.specs._quotients import conjugates_as_inverses
from isoproof.prover.specs.jacobian import jacobian_point
from isoproof.support.errors import InputError

_DOUBLE = """\
m{1} = 3*X{0}^2 + a*Z{0}^4, s{1} = 4*X{0}*Y{0}^2
X{1} = m{1}^2 - 2*s{1}, Y{1} = m{1}*(s{1} - X{1}) - 8*Y{0}^4, Z{1} = 2*Y{0}*Z{0}
"""
_SUM = """\
rise = {1}Z{0}^3*yP - Y{0}, run = Z{0}^2*xP - X{0}
X3 = rise^2 - run^3 - 2*X{0}*run^2, Y3 = rise*(X{0}*run^2 - X3) - Y{0}*run^3, Z3 = Z{0}*run
"""
_AT_Q = "h = Z{0}^2*xQ - X{0}, v = Z{0}^3*yQ + Y{0}\n"
_FIRST = _DOUBLE.format(1, 2) + _AT_Q.format(2)
_EXAMPLES = {
    Step.DBL: _DOUBLE.format(1, 3) + _AT_Q.format(3) + "N = v - m3*h, D = Z3*h",
    Step.TPL: "e = 12*X1*Y1^2 - (3*X1^2 + a*Z1^4)^2, m = 3*X1^2 + a*Z1^4, u = 2*m*e - 16*Y1^4\n"
    "X3 = X1*e^2 - 4*Y1^2*u, Y3 = Y1*(u*(16*Y1^4 - u) - e^3), Z3 = e*Z1\n"
    "h = Z1^2*xQ - X1, w = Y1*Z1^3*yQ\n"
    "N = e*h*(2*w - 2*Y1^2 - m*h), D = Z1^2*(2*e*(w + Y1^2) - (u - m*e)*h)",
    Step.QDL: _FIRST + _DOUBLE.format(2, 3) + "N = 2*Y2*(v - m2*h)^2, D = Z2^3*(2*Y2*v + m3*h)",
    Step.ADD: _SUM.format(1, "") + "N = Z3*(Z3*(yQ - yP) - rise*(xQ - xP)), D = Z3^2*xQ - X3",
    Step.DBLADD: _FIRST + _SUM.format(2, "") + "N = run*(v - m2*h)*(xQ - xP), D = run*v + rise*h",
    Step.DBLSUB: _FIRST + _SUM.format(2, "-") + "N = run*(v - m2*h), D = run*v + rise*h",
}
_TWISTED_EXAMPLE = _DOUBLE.format(1, 3) + "L0 = Y3 - m3*(Z3^2*xQ - X3), L1 = Z3^3*yQ"
# A step may give the new value of f, as papers print it, in place of the factor N / D.
_NEW_F = tuple(Form((name,), ("f3",), Counts.ALWAYS) for name in ("f3", "f'", "f"))


class MillerSpec(Spec):
    """The new point of a step, and the factor that the Miller function gains at Q.

    A monic line has no limit where a multiple of R becomes O, so such inputs are `special`.
    """

    oracle = "the chord-and-tangent law and its monic lines"
    characteristics = (2, 3)
    shortcuts = (("Z1", 1), ("a", 0), ("a", 1), ("a", -3))
    curve: Mapping[str, tuple[str, ...]] = {"a": ("a",)}
    curve_inputs = (("a",),)

    def __init__(self, step: Step, modified: bool, twisted: bool, last: bool = False) -> None:
        self.step, self.modified, self.twisted, self.last = step, modified, twisted, last
        chosen = {"modified": modified, "k2": twisted, "last": last}
        options = ",".join(option for option, given in chosen.items() if given)
        self.name = f"miller-{step.name.lower()}:{options}".rstrip(":")
        running = jacobian_point(1, modified)
        self.inputs = ("a", *running.names, *self._others)
        pairs = zip(self._others[::2], self._others[1::2], strict=True)
        self.points = (running, *(Part("a point", pair) for pair in pairs))
        point = jacobian_point(3, modified, 1)._replace(optional=True)
        if twisted:
            function = Part("the function", ("L0", "L1"), (1, 1), optional=True)
            value = "L0 + L1·i is g(xQ, yQ·i), up to a factor in F_p"
            self.kind, example = Kind.FP, _TWISTED_EXAMPLE if step is Step.DBL else ""
        else:
            function = Part(
                "the function", ("N", "D"), (1, 1), True, forms=_NEW_F, up_to_constant=True
            )
            value = "N / D is g(xQ, yQ), up to a constant"
            self.parameters, example = ("f",), _EXAMPLES[step]
        self.parts = point, function
        self.example = "" if last else example
        if self.example and modified:
            self.example += "\nT3 = a*Z3^4"
        self._target = f"[{step.power}]R".removeprefix("[1]") + ("", " + P", " − P")[step.addend]
        given = ["R = (X1/Z1², Y1/Z1³)"]
        given += ["T = aZ⁴"] if modified else []
        given += ["P = (xP, yP)"] if step.addend else []
        self.summary = (
            f"(X3 : Y3 : Z3) = {self._target} on y² = x³ + ax + b, for {' and '.join(given)}; "
            f"and {value}, where Miller's algorithm takes f to f^{step.power}·g"
        )
        self.domain = f"a non-singular curve, and points other than O, with {self._target} "
        self.domain += "= O" if last else "≠ O"
        if step not in (Step.DBL, Step.ADD):
            self.domain += " and [2]R ≠ O"

    def part_values(self, part: Part, found: Values, start: Callable[[str], Any]) -> Sequence[Any]:
        if "f3" in found:
            return found["f3"], start("f") ** self.step.power
        return super().part_values(part, found, start)

    def rewritten(self, program: Program) -> tuple[Program, Sequence[str]]:
        changed = program if self.twisted else conjugates_as_inverses(program)
        note = "a conjugate counts as an inverse, which it is up to a factor in F_p"
        return changed, [] if changed is program else [note]

    @property
    def _others(self) -> tuple[str, ...]:
        return ("xP", "yP", "xQ", "yQ") if self.step.addend else ("xQ", "yQ")

    @property
    def variables(self) -> tuple[str, ...]:
        return ("a", "x1", "y1", "Z1", *self._others)

    def given(self, v: Values) -> Values:
        z = v["Z1"]
        known = {**v, "X1": v["x1"] * z**2, "Y1": v["y1"] * z**3, "T1": v["a"] * z**4}
        return {name: known[name] for name in self.inputs}

    def _b(self, v: Values) -> Any:
        return v["y1"] ** 2 - v["x1"] ** 3 - v["a"] * v["x1"]

    def relations(self, v: Values) -> Sequence[Any]:
        def cubic(x: Any) -> Any:
            return x**3 + v["a"] * x + self._b(v)

        found = [v["yQ"] ** 2 + (cubic(v["xQ"]) if self.twisted else -cubic(v["xQ"]))]
        if self.last:
            return [*self._reaches_o(v), *found]
        return [v["yP"] ** 2 - cubic(v["xP"]), *found] if self.step.addend else found

    def _reaches_o(self, v: Values) -> tuple[Any, ...]:
        """Return what vanishes just if the new point is O, and none before it is."""
        r = v["x1"], v["y1"]
        if self.step is Step.DBL:
            return (r[1],)
        x, y = r if self.step is Step.ADD else Weierstrass(v["a"]).add(r, r) or r
        if self.step.addend:
            return v["xP"] - x, v["yP"] + self.step.addend * y
        return (x - r[0] if self.step is Step.TPL else y,)

    def nonzero(self, v: Values) -> Sequence[Any]:
        found = [v["Z1"], 4 * v["a"] ** 3 + 27 * self._b(v) ** 2]
        if self.step not in (Step.DBL, Step.ADD):
            found.append(v["y1"])
        return found if self.last else [*found, self._reaches_o(v)]

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        p = (v["xP"], v["yP"]) if self.step.addend else None
        step = Weierstrass(v["a"]).miller_step((v["x1"], v["y1"]), *self.step.value, p)
        point = (1, 1, 0, 0) if step.point is None else (*step.point, 1, v["a"])
        value = _twisted(step, v["xQ"], v["yQ"]) if self.twisted else step.at(v["xQ"], v["yQ"])
        return [point[: len(self.parts[0].names)], value]

    def exceptional_sets(self, v: Values) -> Mapping[str, Any]:
        curve, r = Weierstrass(v["a"]), (v["x1"], v["y1"])
        named: dict[str, Point] = {"R": r}
        if self.step is not Step.ADD:
            named["[2]R"] = curve.add(r, r)
        marks: dict[str, Any] = {"Q has order 2": v["yQ"]}
        if self.step.addend:
            p, (name, last) = (v["xP"], self.step.addend * v["yP"]), [*named.items()][-1]
            named |= {"P": p, f"({self._target})": curve.add(last, p)}
            if last:
                addend = "P" if self.step.addend > 0 else "−P"
                marks[f"{name} = {addend}"] = p[0] - last[0], p[1] - last[1]
        elif self.step is not Step.DBL:
            named[self._target] = curve.miller_step(r, self.step.power).point
        for name, at in named.items():
            if at and self.twisted:
                marks[f"xQ is that of {name}"] = v["xQ"] - at[0]
            elif at:
                marks[f"Q = {name}"] = v["xQ"] - at[0], v["yQ"] - at[1]
                marks[f"Q = −{name}"] = v["xQ"] - at[0], v["yQ"] + at[1]
        return marks

    def special(self) -> Mapping[str, Spec]:
        if self.last:
            return {}
        return {f"{self._target} = O": MillerSpec(self.step, self.modified, self.twisted, True)}


def _twisted(step: MillerStep, x: Any, y: Any) -> tuple[Any, Any]:
    """Return the coordinates of a step's function at (x, y·i), without its verticals."""
    real, imaginary = x * 0 + 1, x * 0
    for line in step.above:
        if line.slope is not None:
            rest = line.at(x, 0)
            real, imaginary = real * rest - imaginary * y, real * y + imaginary * rest
    return real, imaginary


def _build(step: Step, argument: str) -> Spec:
    options = set(argument.lower().split(",")) if argument else set()
    if unknown := options - {"jacobian", "modified", "k1", "k2", "last"}:
        raise InputError(
            f"a Miller step has no option {min(unknown)!r}; write any of modified, k2 and last, "
            "with commas between them"
        )
    for pair in ({"jacobian", "modified"}, {"k1", "k2"}):
        if pair <= options:
            raise InputError(f"a Miller step cannot be both {' and '.join(sorted(pair))}")
    return MillerSpec(step, "modified" in options, "k2" in options, "last" in options)


def families() -> list[Family]:
    return [
        Family(f"miller-{step.name.lower()}[:modified,k2,last]", functools.partial(_build, step))
        for step in Step
    ]
