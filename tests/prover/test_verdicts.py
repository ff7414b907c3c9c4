"""What is proved, what is refuted, and what must never be called proved."""

import re

import pytest

from isoproof.algebra.ring import conj
from isoproof.curves import isogenies, xonly
from isoproof.prover.formulas import judge
from isoproof.prover.spec import families, spec_named
from isoproof.support.errors import InputError

DOUBLE = "X3 = (X1^2 - Z1^2)^2, Z3 = 4*X1*Z1*(X1^2 + a*X1*Z1 + Z1^2)\n"
THREE = spec_named("isogeny:3").example + "\n"
PSI3 = "(3*XK^4 + 4*a*XK^3*ZK + 6*XK^2*ZK^2 - ZK^4)"
ADD = spec_named("xadd").example + "\n"


def scaled(text, factor):
    return f"{text}k = {factor}\nX3 = k*X3, Z3 = k*Z3\n"


@pytest.mark.parametrize("family", families(), ids=lambda family: family.usage)
def test_the_example_of_each_spec_is_proved(family):
    spec = family.build(family.sample)
    assert judge(spec.example, spec.name)


def test_a_counterexample_can_be_checked_by_hand():
    found = judge(DOUBLE.replace("+ a", "- a"), "xdbl").finding.counterexample
    p, a, x, z = (int(found[name]) for name in ("p", "a", "X1", "Z1"))
    got, right = (4 * x * z * (x * x + sign * a * x * z + z * z) % p for sign in (-1, 1))
    above = (x * x - z * z) ** 2 % p
    assert p < 50 and (a * a - 4) % p and got != right
    assert found["got"].startswith(f"(X3 : Z3) = ({above} : {got})")
    expected = [int(n) for n in re.findall(r"\d+", found["expected"])]
    assert any(expected) and (expected[0] * right - expected[1] * above) % p == 0


@pytest.mark.parametrize(
    ("text", "spec", "why"),
    [
        ("X3 = 0, Z3 = 0", "xdbl", "all zeros"),
        (scaled(DOUBLE, "X1*Z1 - Z1*X1"), "xdbl", "all zeros"),
        (scaled(THREE, PSI3), "isogeny:3", "image is all zeros"),
        (THREE + f"A3 = A3*{PSI3}, C3 = C3*{PSI3}", "isogeny:3", "codomain is all zeros"),
        (scaled(THREE, f"{PSI3}/{PSI3}"), "isogeny:3", "divides by zero"),
        (DOUBLE + "X3 = X3 + (X1 - X1)/(Z1 - Z1)", "xdbl", "divides by zero"),
        (DOUBLE + "X3 = X3 + 7*Z1^4", "xdbl", "wrong"),
        (DOUBLE + "X3 = X3 + (2^61 - 1)*(2^31 - 1)*7*11*13*17*19*23*Z1^4", "xdbl", "wrong"),
        (DOUBLE + "X3 = X3 + X1^7 - X1", "xdbl", "wrong"),
        (DOUBLE.replace("Z1^2)^2", "1)^2"), "xdbl", "wrong"),
        ("X3 = X1, Z3 = Z1, A3 = a", "isogeny:3", "wrong"),
        (THREE + "X3 = -X3", "isogeny:3", "wrong"),
        (THREE, "isogeny:5", "wrong"),
        ("X5 = X1, Z5 = Z1", "xadd", "wrong"),
        ("assume X2 = X3, Z2 = Z3\nX5 = 1, Z5 = 0", "xadd", "wrong"),  # P = Q, or P = −Q
        ("parameter k\n" + DOUBLE + "X3 = k*X3", "xdbl", "wrong"),
        ("X3 = X1, Y3 = Y1, Z3 = 0", "jacobian-dbl", "wrong"),
        (spec_named("jacobian-dbl").example + ", Y3 = -Y3", "jacobian-dbl", "wrong"),
        (spec_named("miller-dbl").example + ", N = N*Z1", "miller-dbl", "function is wrong"),
        (spec_named("miller-dbl").example + ", N = N - N", "miller-dbl", "function is wrong"),
        ("u0 = 2*a0, u1 = -2*a1", "fp2-conj:OEF_x2+1", "wrong"),
    ],
)
def test_refuted(text, spec, why):
    finding = judge(text, spec).finding
    assert finding.verdict == "refuted" and why in finding.method
    assert {"p", "got", "expected"} <= finding.counterexample.keys()


def test_a_counterexample_lies_in_a_field():
    found = judge("u0 = a0^2 + a1^2, u1 = 2*a0*a1", "fp2-sqr:OEF_x2-2").finding.counterexample
    assert int(found["p"]) % 8 in (3, 5)


def test_both_cases_of_a_split_assumption_must_hold():
    """Equal x-coordinates mean P = Q or P = −Q; the doubling is right for the first alone."""
    text = "assume X2 = X1, Z2 = Z1\n" + spec_named("jacobian-dbl").example
    assert judge(text, "jacobian-add").verdict == "refuted"
    assert judge(text + "\nrequire Y1 + Y2 != 0", "jacobian-add")


@pytest.mark.parametrize(
    ("lines", "spec"),
    [
        ("assume a = 2", "xdbl"),
        ("assume a = 0, a = 1", "xdbl"),
        ("assume X1 = 0, Z1 = 0", "xdbl"),
        ("assume C = 0", "xdbl"),
        ("assume 1 = 2", "xdbl"),
        ("assume k = 1, k = 2", "xdbl"),
        ("assume a = 1/Z1, Z1 = 0", "xdbl"),
        ("assume a = 1/(X1 - X1)", "xdbl"),
        ("require 0 != 0", "xdbl"),
        ("require X1 != X1", "xdbl"),
        ("assume Z1 = 1\nrequire Z1 - 1 != 0", "xdbl"),
        ("require 1/(a - a) != 0", "xdbl"),
        (f"require {PSI3} != 0", "isogeny:3"),
        ("assume XK = ZK", "isogeny:3"),
        ("assume XK = 2*ZK, a = 5", "isogeny:3"),
        ("assume ZK = 0", "isogeny:4"),
    ],
)
def test_nothing_is_proved_of_no_inputs(lines, spec):
    with pytest.raises(InputError, match="no valid input"):
        judge(f"{lines}\nX3 = X1, Z3 = Z1", spec)


def test_an_assumption_of_a_huge_degree_is_refused():
    with pytest.raises(InputError, match="degree above"):
        judge(DOUBLE, "xdbl", assume="a = (X1 + Z1)^999")


@pytest.mark.parametrize(
    ("text", "spec", "assume", "primes"),
    [
        (scaled(DOUBLE, "15"), "xdbl", (), (2, 3, 5)),
        (DOUBLE + "X3 = 7*X3/7", "xdbl", (), (2, 7)),
        (scaled(THREE, f"{PSI3} + 11*ZK^4"), "isogeny:3", (), (2, 3, 11)),
        (scaled(THREE, "XK - 2*ZK"), "isogeny:3", "a = 0", (2, 3, 71)),  # ψ₃(2) = 71
        (DOUBLE, "xdbl", "a = 3", (2, 5)),
        (DOUBLE, "xdbl", "13*Z1 = 13", (2, 13)),
        (DOUBLE + "require 5*X1 != 0", "xdbl", (), (2, 5)),
        ("u0 = (a0 + a0)/2, u1 = -a1", "fp2-conj:OEF_x2+1", (), (2,)),
        ("u0 = a0, u1 = -a1", "fp2-conj:OEF_x2+1", (), ()),
    ],
)
def test_excluded_characteristics(text, spec, assume, primes):
    judgement = judge(text, spec, assume=assume)
    assert judgement and judgement.finding.characteristics == primes


@pytest.mark.parametrize(
    ("text", "spec", "hint"),
    [
        (
            "s = (X1+Z1)^2, d = (X1-Z1)^2, X3 = s d, Z3 = (s-d)(s + a24(s-d))",
            "xdbl",
            "(a - 2)/4 for",
        ),
        (DOUBLE + "(X3 : Z3) = (Z3 : X3)", "xdbl", "outputs X3 and Z3 swapped"),
        (DOUBLE.replace("Z1", "1"), "xdbl", "if Z1 = 1 is assumed"),
        (DOUBLE.replace("a*", "0*"), "xdbl", "if a = 0 is assumed"),
        (DOUBLE, "xtpl", "as xdbl"),
        (ADD.translate(str.maketrans("13", "31")), "xadd", "inputs X1, Z1 and X3, Z3 swapped"),
        (THREE + "A3 = A3 + 2*C3, C3 = 4*C3", "isogeny:3", "in the form (A + 2C : 4C)"),
        (THREE + "A3 = -A3", "isogeny:3", "with −a′ for the codomain"),
        ("u0 = a0^2 - a1^2, u1 = 2*a0*a1 - a1^2", "fp2-sqr:AOPF_x2+x+1", "in the basis (1, w)"),
        ("u0 = a0^2 - a1^2, u1 = 2*a0*a1", "fp2-sqr:OEF_x2+2", "in OEF_x2+1"),
    ],
)
def test_another_convention_is_named(text, spec, hint):
    finding = judge(text, spec).finding
    assert finding.verdict == "refuted" and hint in finding.notes[0]


def test_the_negated_model_is_right_and_named():
    judgement = judge(THREE + "X3 = -X3, A3 = -A3", "isogeny:3")
    assert judgement and "negation" in str(judgement)
    assert "negation" not in str(judge(THREE, "isogeny:3"))


def test_assumptions_can_leave_only_the_kernel_above_the_origin():
    usual = "A3 = 4*XK^4 - 2*ZK^4, C3 = ZK^4"
    above = "A3 = -2*(a + 6), C3 = a - 2"
    assert judge(usual, "isogeny:4") and not judge(above, "isogeny:4")
    assert judge(above, "isogeny:4", assume="XK = ZK")
    assert judge(usual, "isogeny:4", assume="XK = ZK").verdict == "refuted"


def test_nested_squarings_do_not_hang():
    power = "k = X1 + Z1 + a\n" + "k = k^2\n" * 9
    assert judge(power + DOUBLE + "X3 = X3 + k", "xdbl").verdict == "refuted"
    common = judge(power + scaled(DOUBLE, "k"), "xdbl")
    assert common.finding.exceptional == ("it gives (0 : 0) when a + X1 + Z1 = 0",)
    assert judge(DOUBLE, equals=power + scaled(DOUBLE, "k"))
    for hidden in (power + "k = k^9\n", "k = 3\nk = k*X1\n" + "k = k^2\n" * 60):
        judgement = judge(hidden + DOUBLE + "X3 = (X3 + k) - k", "xdbl")
        assert judgement.status == 3 and "not refuted at any point" in judgement.finding.method


def test_the_time_runs_out():
    judgement = judge(THREE, "isogeny:499", timeout=2)
    assert judgement.verdict == "undecided" and str(judgement.cost) == "10M + 5S + 10a"


def test_functions():
    def double(a, X1, Z1):
        return (X1**2 - Z1**2) ** 2, 4 * X1 * Z1 * (X1**2 + a * X1 * Z1 + Z1**2)

    assert judge(double, "xdbl") and not judge(double, "xtpl")
    assert judge(lambda x, z, *, k: double(k, x, z), "xdbl", bind={"x": "X1", "z": "Z1", "k": "a"})
    assert judge(lambda XK, ZK: {"A3": 2 - 4 * (XK / ZK) ** 2}, "isogeny:2")
    for function, message in [
        (lambda X1, Z1: (X1, Z1) if Z1 else (1, 0), "cannot branch"),
        (lambda X1, Z1: (X1 % 7, Z1), "may only use"),
        (lambda X1, Z1: (0.5 * X1, Z1), "may only use"),
        (lambda X1, Z1: None, "may only use"),
        (lambda X1, Z1: (X1, Z1, Z1), "returns 3 values"),
        (lambda X1: X1, "missing output Z3"),
        (lambda x, z: (x, z), "undefined name x"),
        (lambda: (1, 1), "must take its inputs"),
    ]:
        with pytest.raises(InputError, match=message):
            judge(function, "xdbl")


def test_a_built_in_formula_as_the_spec():
    text = "out.x = (p.x^2 - p.z^2)^2, out.z = 4p.x p.z((p.x - p.z)^2 + 4a24 p.x p.z)"
    assert judge(text, xonly.x_dbl_affine.__name__)
    assert not judge(text.replace("4a24", "a24"), "x_dbl_affine")
    exact = "out.plus = {0}(p.x + p.z), out.minus = {0}(p.x - p.z)"
    assert judge(exact.format(1), isogenies.sum_diff.__name__)
    assert not judge(exact.format(2), "sum_diff")


def test_two_texts():
    other = "s = (X1+Z1)^2, d = (X1-Z1)^2, X3 = s d, Z3 = (s-d)(d + a24(s-d))"
    assert judge(DOUBLE, equals=other) and judge(other, equals=scaled(DOUBLE, "5"))
    assert not judge(DOUBLE.replace("+ a", "- a"), equals=other)
    affine = "assume Z1 = 1\n" + DOUBLE.replace("Z1", "1")
    assert "assumes Z1 = 1" in str(judge(affine, equals=other))
    assert not judge("y = 2*x", equals="y = x") and judge("y = x*x - 1", equals="y = (x-1)(x+1)")
    with pytest.raises(InputError, match="has no value"):
        judge(DOUBLE, equals="X3 = X1 - X1 + 0*a, Z3 = Z1 - Z1")


def test_conjugates_are_compared_in_the_extension():
    assert judge(lambda x, y: conj(x * y) * x, equals="n = x*conj(x), z = n*conj(y)")
    finding = judge("z = x*x", equals="z = x*conj(x)").finding
    assert finding.verdict == "refuted" and "w" in finding.counterexample["x"]


def test_a_miller_step_that_updates_f():
    text = spec_named("miller-dbl").example + "\n"
    assert judge(text + "f = f^2*N*conj(D)", "miller-dbl")
    assert "is -3 times" in str(judge(text + "f = -3*f^2*N/D", "miller-dbl"))
    for wrong in ("f^2*N*D", "f^3*N*conj(D)", "conj(f)^2*N*conj(D)"):
        assert judge(text + f"f = {wrong}", "miller-dbl").verdict == "refuted"
    with pytest.raises(InputError, match="only be a factor"):
        judge(text + "f = f^2*N*(conj(D) + 1)", "miller-dbl")


@pytest.mark.parametrize(
    ("bind", "message"),
    [
        ("X3=A3+2*C3", "do not determine C3"),
        ("X3=A3*C3, Z3=C3", "linear"),
        ("X3=A3+a", "linear"),
        ("X3=A3, Z3=A3", "same output"),
        ("Y=A3", "never assigns Y"),
        ("2*u=X1", "NAME=MEANING"),
        ("u=X1, u=Z1", "already has a meaning"),
        ("", "NAME=VALUE"),
    ],
)
def test_bad_bindings(bind, message):
    with pytest.raises(InputError, match=f"^--bind .*{message}"):
        judge("X3 = X1, Z3 = Z1", "isogeny:3", bind=[bind])


def test_bindings_may_exchange_the_names_of_the_spec():
    exchanged = ADD.translate(str.maketrans("13", "31"))
    assert judge(exchanged, "xadd", bind="X1=X3, Z1=Z3, X3=X1, Z3=Z1")


@pytest.mark.parametrize(
    "name",
    [
        "xdbl:2",
        "xmul",
        "xmul:0",
        "xmul:²",
        "isogeny:6",
        "isogeny:1",
        "fp2-mul:F4",
        "xbdl",
        "",
        "j:",
    ],
)
def test_bad_specs(name):
    with pytest.raises(InputError):
        judge(DOUBLE, name)
