"""The SPECs of the Miller steps name their exceptions, and accept nothing near a right step."""

import pytest

from isoproof.prover.finding import Verdict
from isoproof.prover.formulas import judge
from isoproof.prover.spec import spec_named
from isoproof.support.errors import InputError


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
