"""The verdict says what it judged: names that mean a part, what is left over, what is assumed."""

import json

import pytest

from isoproof.prover.formulas import judge
from isoproof.prover.spec import spec_named
from isoproof.support.errors import InputError

DOUBLE = "{0} = (X1^2 - Z1^2)^2, {1} = 4*X1*Z1*(X1^2 + a*X1*Z1 + Z1^2)\n"
XDBL = DOUBLE.format("X3", "Z3")
IMAGE = "({0} : {1}) = (X1*(X1*XK - Z1*ZK)^2 : Z1*(X1*ZK - Z1*XK)^2)\n"
CURVE = "n = (a*XK*ZK - 6*XK^2 + 6*ZK^2)*XK, d = ZK^3\n"
MILLER = spec_named("miller-dbl").example + "\n"


@pytest.mark.parametrize(
    "codomain",
    [
        "A = n{0}, C = d",
        "A' = n{0}, C' = d",
        "A' = (n{0})/d",
        "a' = (n{0})/d",
        "a = (n{0})/d",
        "a3 = (n{0})/d",
        "a24 = ((n{0})/d + 2)/4",
        "A24plus = n + 2*d{0}, C24 = 4*d",
        "A24' = n + 2*d{0}, C24' = 4*d",
        "A24p = n + 2*d, A24m = n - 2*d{0}",
        "A24plus' = n + 2*d, A24minus' = n - 2*d{0}",
        "A24plus = n + 2*d, C24 = 4*d, A24minus = n - 2*d{0}",
        "A24plus = n + 2*d{0}, A24minus = n - 2*d, C24 = A24plus - A24minus",
        "A3 = n, C3 = d, A' = n{0}, C' = d",
        "C24 = 7, k = C24, A24plus = n + 2*d{0}, A24minus = n - 2*d + 0*k",
    ],
)
def test_a_codomain_is_judged_under_its_usual_names(codomain):
    text = IMAGE.format("X3", "Z3") + CURVE
    right = judge(text + codomain.format(""), "isogeny:3", strict=True)
    assert str(right).startswith("proved: the text as isogeny:3\n")
    wrong = judge(text + codomain.format(" + XK^3"), "isogeny:3", hints=False)
    assert wrong.verdict == "refuted" and "the codomain" in wrong.finding.method


@pytest.mark.parametrize("names", [("X'", "Z'"), ("X1'", "Z1'"), ("X1", "Z1")])
def test_an_image_is_judged_under_its_usual_names(names):
    text = CURVE + "A3 = n, C3 = d\n" + IMAGE.format(*names)
    assert "image and the codomain" in judge(text, "isogeny:3", strict=True).finding.method
    assert judge(text.replace("XK - Z1", "XK + Z1"), "isogeny:3", hints=False).verdict == "refuted"


@pytest.mark.parametrize("names", [("x", "z"), ("x'", "z'")])
def test_an_input_is_overwritten_under_the_name_that_binds_it(names):
    text = IMAGE.format(*names).replace("X1", "x").replace("Z1", "z") + CURVE + "A3 = n, C3 = d"
    assert judge(text, "isogeny:3", bind="x=X1, z=Z1", strict=True)
    assert not judge(text.replace("XK - z", "XK + z"), "isogeny:3", bind="x=X1, z=Z1", hints=False)


def test_a_primed_codomain_is_judged_though_a_constant_is_made_from_it():
    text = IMAGE.format("X3", "Z3") + CURVE + "A' = n, C' = d, K = A' + C'"
    assert "the codomain" in judge(text, "isogeny:3").finding.method
    assert judge(text.replace("= n,", "= 2*n,"), "isogeny:3", hints=False).verdict == "refuted"


def test_temporaries_with_such_names_are_no_results():
    text = "A = X1*XK - Z1*ZK, C = X1*ZK - Z1*XK, X3 = X1*A^2, Z3 = Z1*C^2"
    judged = judge(text, "isogeny:3", strict=True)
    assert str(judged).startswith("proved: the text as isogeny:3, the image only\n")


def test_a_ladder_step_in_place_is_not_taken_for_two_sums():
    step = spec_named("ladder").example + "\nX2 = X4, Z2 = Z4, X3 = X5, Z3 = Z5"
    assert judge(step, "ladder", strict=True)
    assert judge(step, "xadd").finding.unchecked == ("X2", "Z2", "X3", "Z3")
    assert not judge(step + ", Z3 = -Z3", "ladder", hints=False)


@pytest.mark.parametrize("name", ["f", "f3", "f'"])
def test_the_new_value_of_f_is_judged(name):
    assert judge(MILLER + f"{name} = f^2*N*conj(D)", "miller-dbl", strict=True)
    assert not judge(MILLER + f"{name} = f*N*conj(D)", "miller-dbl", hints=False)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (XDBL + "return (X3 : Z3)", "proved"),
        (XDBL + "return (Z3 : X3)", "refuted"),
        (XDBL + "return X3, X3", "refuted"),
        (XDBL + "t = -Z3\nreturn (X3 : t)", "refuted"),
        (XDBL + "return (X1 : Z1)", "refuted"),
        (XDBL + "x = X3/Z3\nreturn x", "proved"),
        (XDBL + "x = Z3/X3\nreturn x", "refuted"),
        (DOUBLE.format("u", "v") + "return u, v", "proved"),
        (DOUBLE.format("u", "v") + "return v, u", "refuted"),
    ],
)
def test_what_return_names_is_judged(text, verdict):
    assert judge(text, "xdbl", hints=False).verdict == verdict


def test_returned_constants_of_an_isogeny_are_unchecked():
    text = CURVE + "A = n, C = d, K1 = XK - ZK, K2 = XK + ZK\nreturn (A : C), (K1, K2)"
    assert judge(text, "isogeny:3").finding.unchecked == ("K1", "K2")
    assert not judge(text.replace("(A : C)", "(C : A)"), "isogeny:3", hints=False)
    twice = judge(XDBL + "return (X3 : Z3), (Z3 : X3)", "xdbl")
    assert twice.finding.unchecked == ("return[2]", "return[3]")
    with pytest.raises(InputError, match="goes on after this `return`"):
        judge(XDBL + "return X3, Z3\nZ3 = 0", "xdbl")


def test_other_results_are_listed_and_strict_refuses_them(isoproof, tmp_path):
    file = tmp_path / "f.txt"
    file.write_text(IMAGE.format("X3", "Z3") + "num = XK^4, den = ZK^4")
    lines = isoproof("prove", file, "--as", "isogeny:3").stdout.splitlines()
    assert lines[0].endswith("as isogeny:3, the image only") and lines[2].endswith("num, den")
    (claim,) = json.loads(isoproof("prove", file, "--as", "isogeny:3", "--json").stdout)["claims"]
    assert claim["unchecked"] == ["num", "den"]
    assert (
        "judges num, den"
        in isoproof("prove", file, "--as", "isogeny:3", "--strict", status=2).stderr
    )


def test_the_twist_is_named_in_the_first_line():
    text = IMAGE.format("X3", "Z3") + CURVE + "A3 = -n, C3 = d, X3 = -X3"
    assert "twist" in str(judge(text, "isogeny:3")).partition("\n")[0]


@pytest.mark.parametrize(
    ("assume", "note"),
    [
        ("Z1=1", "assumes Z1 = 1"),
        ("A = 6*C", "assumes A = 6*C, that is a = 6"),
        ("2*half = 1", "assumes 2*half = 1, that is half = 1/2"),
        ("a = 4*a24 - 2", "assumes a = 4*a24 - 2, which holds anyway"),
        ("X1*Z1 = 0", "assumes X1*Z1 = 0, that is X1 = 0 or Z1 = 0"),
        ("a^2 = 5", "assumes a^2 = 5, that is a^2 - 5 = 0"),
        ("a*(a - 1) = 0", "assumes a*(a - 1) = 0, that is a = 0 or a - 1 = 0"),
        ("k = a + 1", "defines k = a + 1"),
    ],
)
def test_an_assumption_is_printed_as_it_was_solved(assume, note):
    judged = judge(XDBL, "xdbl", assume=assume)
    assert judged and note in judged.finding.notes


@pytest.mark.parametrize("assume", ["X1 = Z1", "X1 = a*Z1", "X1*Z1 = 0", "X1^2 = 2*Z1^2"])
def test_an_input_that_an_assumption_rules_out_is_no_exception(assume):
    assert judge(XDBL, "xdbl", assume=assume).finding.exceptional == ()


@pytest.mark.parametrize(
    ("spec", "assume"),
    [
        ("xdbl", "A = 4*A24plus - 2*C24"),
        ("xdbl", "a = 2 - 4*a24"),
        ("xdbl", "A24plus = 2*C24"),
        ("xdbl", "k = a + 1, k = 0"),
        ("xdbl", "X1 = a*Z1, X1^2 = 3*Z1^2"),
        ("isogeny:3", "XK = 2*ZK"),
        ("jacobian-dbl", "X1 = 0, Y1 = 0, Z1 = 1"),
    ],
)
def test_an_assumption_may_not_fix_the_curve_without_naming_it(spec, assume):
    with pytest.raises(InputError, match="fixes the curve's"):
        judge(spec_named(spec).example, spec, assume=assume)


def test_an_assumption_of_higher_degree_holds_on_all_its_components():
    assert judge(XDBL.replace("a*", "a^3/5*"), "xdbl", assume="a^2 = 5")
    assert not judge(XDBL.replace("a*", "3*"), "xdbl", assume="a^2 = 9", hints=False)
    assert judge("X3 = 1, Z3 = 0", "xdbl", assume="X1*Z1 = 0")
    assert not judge("X3 = 1, Z3 = X1", "xdbl", assume="X1*Z1 = 0", hints=False)


def test_a_prime_in_which_assumptions_allow_more_is_excluded():
    """Over Q the equations give X1 = 0; modulo 7 they say nothing new, and X3 is then wrong."""
    text = XDBL + "X3 = X3 + X1"
    judged = judge(text, "xdbl", assume="Z1 = 1, X1^2*(X1^2 - 2) = 0, X1^2*(X1^2 - 9) = 0")
    assert judged and 7 in judged.finding.characteristics


@pytest.mark.parametrize(
    ("change", "spec", "hint"),
    [
        (("Z1", "1"), "jacobian-dbl", "if Z1 = 1 is assumed"),
        (("Z2", "Z1"), "jacobian-add", "if Z1 = Z2 is assumed"),
    ],
)
def test_an_unstated_assumption_is_named(change, spec, hint):
    assert hint in judge(spec_named(spec).example.replace(*change), spec).finding.notes[0]


def test_two_unstated_assumptions_are_named():
    text = (
        "h = X2 - X1, r = Y2 - Y1, X3 = r^2 - h^3 - 2*X1*h^2, Y3 = r*(X1*h^2 - X3) - Y1*h^3, Z3 = h"
    )
    assert "if Z2 = 1 and Z1 = 1 are assumed" in judge(text, "jacobian-add").finding.notes[0]


@pytest.mark.parametrize(
    ("text", "spec", "hint"),
    [
        (XDBL + "X3 = 2*X3, Z3 = 2*Z3", "cubical-dbl", "as xdbl"),
        (spec_named("xadd").example, "cubical-add", "as xadd"),
        (spec_named("cubical-add:4").example, "cubical-add", "as cubical-add:4"),
    ],
)
def test_the_scale_matters_in_cubical_arithmetic(text, spec, hint):
    judged = judge(text, spec)
    assert judged.verdict == "refuted" and hint in judged.finding.notes[0]


@pytest.mark.parametrize(
    ("spec", "assume"),
    [
        ("cubical-dbl", "Z1 = 0"),
        ("cubical-dbl", "X1*(X1^2 + a*X1*Z1 + Z1^2) = 0"),
        ("cubical-add", "Z2 = 0"),
        ("cubical-add", "X2 = X3, Z2 = Z3"),
    ],
)
def test_the_cubical_oracles_are_right_at_infinity(spec, assume):
    assert judge(spec_named(spec).example, spec, assume=assume)
