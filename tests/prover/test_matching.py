"""A missing binding is found, and the command that is printed proves the formula."""

import ast
import re
import shlex

import pytest

from isoproof.prover.formulas import judge
from isoproof.prover.spec import spec_named
from isoproof.support.errors import InputError

LADDER = """\
s = P.x + P.z, d = P.x - P.z, u = s*(Q.x - Q.z), v = d*(Q.x + Q.z), e = s^2 - d^2
R.x = E.z*s^2*d^2, R.z = e*(E.z*d^2 + E.x*e), S.x = D.z*(u + v)^2, S.z = D.x*(u - v)^2"""
THREE = """\
out.x = in.x*(in.x*k.x - in.z*k.z)^2, out.z = in.z*(in.x*k.z - in.z*k.x)^2
plus = (k.x - k.z)*(3*k.x + k.z)^3, minus = (k.x + k.z)*(3*k.x - k.z)^3"""


def renamed(spec, old, new):
    names = dict(zip(old.split(), new.split(), strict=True))
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), spec_named(spec).example)


def suggestion(text, spec, **options):
    with pytest.raises(InputError, match="a binding was found") as error:
        judge(text, spec, **options)
    return ast.literal_eval(str(error.value).partition("add bind=")[2])


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        (LADDER, "ladder"),
        (THREE, "isogeny:3"),
        (renamed("xdbl", "X1 Z1 X3 Z3 a24", "m n o p q"), "xdbl"),
        (renamed("xdbl", "X3 Z3", "top bottom"), "xdbl"),
        ("y = (w^2 - 1)^2/(4*w*(w^2 + k*w + 1)), one = 1", "xdbl"),
        (renamed("jacobian-add", "X1 Y1 Z1 X2 Y2 Z2 X3", "px py pz qx qy qz X"), "jacobian-add"),
        ("re = p*r - q*s, im = p*s + q*r", "fp2-mul:OEF_x2+1"),
        ("n = 256*(p^2 - 3*q^2)^3, d = q^4*(p^2 - 4*q^2)", "j"),
    ],
)
def test_the_binding_that_is_found_proves_all_of_the_formula(text, spec):
    judged = judge(text, spec, bind=suggestion(text, spec), strict=True)
    assert judged and not judged.finding.caveats


def test_names_guide_the_search_and_given_bindings_stay():
    found = suggestion(LADDER, "ladder", bind="E.x=A+2*C, R.x=X4, R.z=Z4")
    assert set(found.split(", ")) == {
        *["P.x=X2", "P.z=Z2", "Q.x=X3", "Q.z=Z3", "D.x=X1", "D.z=Z1"],
        *["E.z=4*C", "S.x=X5", "S.z=Z5"],
    }


def test_no_binding_is_found_for_a_wrong_formula():
    with pytest.raises(InputError, match=r"undefined name P\.x; the inputs of ladder are"):
        judge(LADDER.replace("E.x*e", "E.x*s"), "ladder")


def test_a_returned_name_that_has_no_value_is_named():
    with pytest.raises(InputError, match="undefined name Z4"):
        judge(spec_named("xdbl").example + "\nreturn X3, Z4", "xdbl")


def test_a_wrong_part_is_left_unbound_and_so_unchecked():
    text = THREE.replace("3*k.x + k.z", "5*k.x + k.z")
    judged = judge(text, "isogeny:3", bind=suggestion(text, "isogeny:3"))
    assert judged.finding.unchecked == ("plus", "minus")


def test_the_whole_command_is_printed(isoproof, tmp_path):
    (tmp_path / "my step.txt").write_text(LADDER)
    refused = isoproof("prove", "my step.txt", "--as", "ladder", cwd=tmp_path, status=2)
    program, *arguments = shlex.split(refused.stderr.partition("run: ")[2])
    assert program == "isoproof" and isoproof(*arguments, cwd=tmp_path).stdout.startswith("proved")
