"""The SPECs of the Miller steps accept the built-in steps, and nothing near them."""

import pytest

from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import Pair
from isoproof.pairings import steps
from isoproof.pairings.curve import Affine
from isoproof.pairings.jacobian import Jacobian, Modified
from isoproof.pairings.steps import Step
from isoproof.prover.finding import Verdict
from isoproof.prover.formulas import judge
from isoproof.prover.spec import spec_named
from isoproof.support.errors import InputError


def built_in(step, spec):
    """Return a built-in step as a program with the SPEC's names."""
    recorder = Recorder()
    v = {name: recorder.input(name, spec.kind) for name in spec.inputs}
    xyz, q = [v["X1"], v["Y1"], v["Z1"]], Affine(v["xQ"], v["yQ"])
    start = Modified(*xyz, v["T1"]) if spec.modified else Jacobian(*xyz, v["Z1"] ** 2)
    p = Affine(v.get("xP"), v.get("yP"))
    point, found = steps.advance(step, start, p, v["a"])
    outputs = dict(zip(spec.results[0].names, point, strict=False))
    if not spec.twisted:
        value = steps.value(step, q.x.lift(1), found, p, q)
        return recorder.program(outputs | {"N": value.num, "D": value.den})
    value = steps.EVALUATIONS[2][step](found, q)
    if not isinstance(value, Pair):
        (a, b), (c, d) = value
        if step is Step.QDL:
            a, b = a**2 - b**2, 2 * a * b
        value = a * c + b * d, b * c - a * d
    return recorder.program(outputs | {"L0": value[0], "L1": value[1]})


@pytest.mark.parametrize("options", ["", ":modified,k2"])
@pytest.mark.parametrize("step", Step)
def test_the_built_in_steps_are_proved(step, options):
    spec = spec_named(f"miller-{step.name.lower()}{options}")
    judged = judge(built_in(step, spec), spec)
    assert judged, str(judged)
    assert spec.twisted or "the function is 1 times" in str(judged)


def test_exceptional_inputs_are_named():
    assert judge(spec_named("miller-dbladd").example, "miller-dbladd").finding.exceptional == (
        "the point is (0 : 0 : 0) when [2]R = P",
        "the function is (0 : 0) when [2]R = P, or Q = −[2]R, or Q = −P",
        "it is silently wrong when [2]R + P = O (see miller-dbladd:last)",
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("miller-dbl", "D = Z3*h", "D = h"),
        ("miller-dbl", "Z3 = 2*Y1*Z1", "Z3 = Y1*Z1"),
        ("miller-dbl:k2", "L1 = Z3^3*yQ", "L1 = -Z3^3*yQ"),
        ("miller-dbl:modified", "T3 = a*Z3^4", "T3 = T1"),
        ("miller-dbladd", "*(xQ - xP)", ""),
        ("miller-tpl", "N = e*h*", "N = e*"),
    ],
)
def test_a_changed_step_is_refuted(name, old, new):
    example = spec_named(name).example
    assert old in example
    assert judge(example.replace(old, new), name).verdict is Verdict.REFUTED


def test_last_steps():
    assert judge("N = Z1^2*xQ - X1, D = Z1^2", "miller-dbl:last")
    tangent = "N = 2*Y1*(Z1^3*yQ - Y1) - (3*X1^2 + a*Z1^4)*(Z1^2*xQ - X1), D = "
    assert judge(tangent + "2*Y1*Z1^3", "miller-tpl:last")
    assert judge(tangent + "Z1^3", "miller-tpl:last").verdict is Verdict.REFUTED


@pytest.mark.parametrize("name", ["miller-dbl:affine", "miller-dbl:k1,k2", "miller-dbl:modified,"])
def test_unknown_options_are_refused(name):
    with pytest.raises(InputError, match="a Miller step"):
        spec_named(name)
