"""The steps of Miller's algorithm, against the SPECs that a user's own steps are judged by."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import Pair
from isoproof.claims._miller import Generic, generically, textbook
from isoproof.claims.claim import Claim, Topic
from isoproof.curves.affine import Affine
from isoproof.pairings import lines, steps
from isoproof.pairings.jacobian import Jacobian, Modified
from isoproof.pairings.steps import Coordinates, Step
from isoproof.prover.finding import Finding
from isoproof.prover.identities import all_of, identity
from isoproof.prover.spec import Values, spec_named
from isoproof.support.sources import CAI

_TOPIC = Topic("pairings", CAI)
_FACTORS = {1: "exactly", 2: "up to a factor in F_p, at (x, y·i)"}


def claims() -> Iterator[Claim]:
    """Yield a proof of each step, in both kinds of coordinates and for both embedding degrees."""
    for step in Step:
        target = f"[{step.power}]R".removeprefix("[1]") + ("", " + P", " − P")[step.addend]
        for coordinates in Coordinates:
            for degree, factor in _FACTORS.items():
                yield _TOPIC.at(f"Section {2 + degree}").proved(
                    f"{step.name.lower()}/{coordinates.value}/k{degree}",
                    f"The step gives {target}, and takes f to f^{step.power} times the monic lines "
                    f"of Miller's algorithm: {factor}.",
                    functools.partial(_step, step, coordinates, degree),
                    steps.ADVANCES[coordinates][step],
                    steps.EVALUATIONS[degree][step],
                )
    yield _TOPIC.at("Algorithm 4").proved(
        "last-steps",
        "The last step gives f²·v_R if R has order 2, and f³·ℓ_{R,R} if it has order 3; a tripling "
        "then gives Z = 0.",
        _last_steps,
        lines.last_dbl_value,
        lines.last_tpl_value,
    )
    yield _TOPIC.at("Equations 5 and 6").control(
        "control/subtraction-as-addition",
        "the function of [2]R − P is that of [2]R + (−P), with no vertical at P.",
        lambda: generically(_subtraction_as_addition, addend=True),
    )


def _satisfies(name: str, outputs: Callable[[Values], Values]) -> Finding:
    """Judge a function of a SPEC's inputs and of f. No constant may stand beside the lines."""
    from isoproof.prover.formulas import satisfies  # listing the claims need not load it

    spec, recorder = spec_named(name), Recorder()
    spec.parts = tuple(part._replace(up_to_constant=False) for part in spec.parts)
    inputs = {name: recorder.input(name, spec.kind) for name in (*spec.inputs, *spec.parameters)}
    return satisfies(recorder.program(outputs(inputs)), spec)


def _advanced(step: Step, coordinates: Coordinates, v: Values) -> tuple[Any, Any]:
    """Return the new point and the lines, from the inputs of a SPEC."""
    start: steps.Projective[Any] = Jacobian(v["X1"], v["Y1"], v["Z1"], v["Z1"] ** 2)
    if coordinates is Coordinates.MODIFIED:
        start = Modified(v["X1"], v["Y1"], v["Z1"], v["T1"])
    return steps.advance(step, start, Affine(v.get("xP"), v.get("yP")), v["a"])


def _step(step: Step, coordinates: Coordinates, degree: int) -> Finding:
    def outputs(v: Values) -> Values:
        (point, found), q = _advanced(step, coordinates, v), Affine(v["xQ"], v["yQ"])
        named = dict(zip(("X3", "Y3", "Z3"), point, strict=False))
        if coordinates is Coordinates.MODIFIED:
            named["T3"] = point.t
        if degree == 1:
            value = steps.value(step, v["f"], found, Affine(v.get("xP"), v.get("yP")), q)
            return named | {"N": value.num, "D": value.den * v["f"] ** step.power}
        one = _gaussian(Pair(q.x.lift(1), q.x.lift(0)))
        above, below = steps.twisted_value(step, one, found, q, _gaussian)
        quotient = above if below is None else above * _Gaussian(below.real, -below.imaginary)
        return named | {"L0": quotient.real, "L1": quotient.imaginary}

    def checks() -> Iterator[Finding]:
        yield identity(functools.partial(_kept_values, step, coordinates), variables=_VARIABLES)
        yield _satisfies(f"miller-{step.name.lower()}:{coordinates.value},k{degree}", outputs)

    return all_of(checks())


_VARIABLES = ("a", "X1", "Y1", "Z1", "T1", "xP", "yP", "xQ", "yQ", "f", "i")


def _kept_values(step: Step, coordinates: Coordinates, *values: Any) -> tuple[Any, Any]:
    """What the SPEC does not see: the powers of Z that are kept, and f at embedding degree 2."""
    v = dict(zip(_VARIABLES, values, strict=True))
    point, found = _advanced(step, coordinates, v)
    got, expected = ([point.zz], [point.z**2]) if isinstance(point, Jacobian) else ([], [])
    if hasattr(found, "first"):
        got += [found.first.zz, found.first.zzz]
        expected += [found.first.z**2, found.first.z**3]

    def numerator(f: Any) -> Any:
        q = Affine(v["xQ"], v["yQ"])
        return steps.twisted_value(step, f, found, q, lambda z: z.c0 + z.c1 * v["i"])[0]

    return [*got, numerator(v["f"])], [*expected, v["f"] ** step.power * numerator(v["f"] ** 0)]


@dataclass(frozen=True)
class _Gaussian:
    """An element of F_p(i), with the products that a step takes."""

    real: Any
    imaginary: Any

    def __mul__(self, other: "_Gaussian") -> "_Gaussian":
        return _Gaussian(
            self.real * other.real - self.imaginary * other.imaginary,
            self.real * other.imaginary + self.imaginary * other.real,
        )

    def __pow__(self, exponent: int) -> "_Gaussian":
        return self if exponent == 1 else self * self ** (exponent - 1)


def _gaussian(pair: Pair[Any]) -> Any:
    return _Gaussian(*pair)


def _last_steps() -> Finding:
    def doubling(v: Values) -> Values:
        value = lines.last_dbl_value(v["f"], v["X1"], v["Z1"], Affine(v["xQ"], v["yQ"]))
        return {"N": value.num, "D": value.den * v["f"] ** 2}

    def tripling(v: Values) -> Values:
        point, found = _advanced(Step.TPL, Coordinates.MODIFIED, v)
        value = lines.last_tpl_value(v["f"], found, Affine(v["xQ"], v["yQ"]))
        named = dict(zip(("X3", "Y3", "Z3", "T3"), point, strict=True))
        return named | {"N": value.num, "D": value.den * v["f"] ** 3}

    specs = {"miller-dbl:last": doubling, "miller-tpl:modified,last": tripling}
    return all_of(_satisfies(name, outputs) for name, outputs in specs.items())


def _subtraction_as_addition(g: Generic) -> tuple[Any, Any]:
    return textbook(g._replace(p=Affine(g.p.x, -g.p.y)), 2, 1)[1], textbook(g, 2, -1)[1]
