"""The exceptional inputs that are computed, against words and against trying every input."""

import itertools

import pytest

from isoproof.algebra import cas
from isoproof.oracles.group_law import Montgomery
from isoproof.prover.formulas import judge
from isoproof.prover.spec import spec_named

DOUBLE, ADD, THREE = (spec_named(name).example + "\n" for name in ("xdbl", "xadd", "isogeny:3"))


@pytest.mark.parametrize(
    ("text", "spec", "sentences"),
    [
        (DOUBLE, "xdbl", []),
        (DOUBLE + "X3 = X3*(a^2 - 4), Z3 = Z3*(a^2 - 4)", "xdbl", []),
        (DOUBLE + "X3 = X3*X1, Z3 = Z3*X1", "xdbl", ["it gives (0 : 0) when P is (0, 0)"]),
        (DOUBLE + "X3 = X3*(a - 6), Z3 = Z3*(a - 6)", "xdbl", ["it gives (0 : 0) when a - 6 = 0"]),
        (
            DOUBLE + "X3 = X3/Z3, Z3 = 1",
            "xdbl",
            ["it divides by zero when P is O or (0, 0) or another point of order 2"],
        ),
        (ADD, "xadd", ["it gives (0 : 0) when the difference is O or (0, 0)"]),
        (ADD + "require X1 != 0", "xadd", ["it gives (0 : 0) when the difference is O"]),
        (ADD + "assume Z1 = 1\nrequire X1 != 0", "xadd", []),
        (THREE, "isogeny:3", []),
        (
            # On the modular curve this is 4t³·a, so that no factor is common to the outputs.
            "A3 = (1 + 18*XK^2 - 27*XK^4)*a*XK^2, C3 = 1 - 6*XK^2 - 3*XK^4\nassume ZK = 1",
            "isogeny:3",
            ["it gives (0 : 0) when 3*t^4 + 6*t^2 - 1 = 0"],
        ),
        (
            "A3 = 4*XK^4 - 2*ZK^4, C3 = ZK^4\nrequire XK + ZK != 0",
            "isogeny:4",
            ["it is silently wrong when K is at x = 1, above (0, 0) (see isogeny:4:1)"],
        ),
        (
            spec_named("jacobian-add").example,
            "jacobian-add",
            ["it gives (0 : 0 : 0) when P is O, or Q is O, or P = Q"],
        ),
    ],
)
def test_sentences(text, spec, sentences):
    judgement = judge(text, spec)
    assert judgement and list(judgement.finding.exceptional) == sentences


def test_the_sum_fails_on_just_the_inputs_named():
    """Adding instead of multiplying the two roots moves the exceptions, as the prover says."""
    text = (
        "d = (X2*Z3 - Z2*X3)^2, s = 2*((X2*X3 + Z2*Z3)*(X2*Z3 + Z2*X3) + 2*a*X2*X3*Z2*Z3)\n"
        "X5 = s*Z1 - d*X1, Z5 = d*Z1"
    )
    judgement = judge(text, "xadd")
    assert judgement.finding.exceptional == ("it gives (0 : 0) when the difference is O",)
    field = cas.GF(11)
    for a in (a for a in field if a**2 != 4):
        curve = Montgomery(a, field(1))
        points = [None, *filter(curve.contains, itertools.product(field, field))]
        for p, q in itertools.product(points, points):
            inputs = {"a": a}
            for n, point in enumerate((curve.sub(p, q), p, q), 1):
                inputs |= {f"X{n}": point[0] if point else field(1), f"Z{n}": field(bool(point))}
            x, z = judgement.program.run(inputs).values()
            total = curve.add(p, q)
            assert (x == z == 0) == (p == q)
            assert x == total[0] * z if total else z == 0
