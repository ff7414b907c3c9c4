"""Formulas in text, as people have them."""

import codecs
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isoproof.prover.binding import bind
from isoproof.prover.formulas import judge
from isoproof.prover.spec import spec_named
from isoproof.readers.text import read_text
from isoproof.support.errors import InputError

PLAIN = "s = (X1 + Z1)^2\nd = (X1 - Z1)^2\ne = s - d\nX3 = s*d\nZ3 = e*(d + a24*e)\n"
XDBL = spec_named("xdbl")


def recorded(text):
    return bind((read_text(text, "f"),), XDBL)


@pytest.mark.parametrize(
    "text",
    [
        "source 1987 someone\nparameter a24\nassume a24 = (a+2)/4\ncompute s = (X1+Z1)^2\n"
        "compute d = (X1-Z1)^2\ncompute e = s-d\ncompute X3 = s d\ncompute Z3 = e(d + a24 e)",
        "s = (X1 + Z1)**2; d = (X1 - Z1)**2; e = s - d; X3 = s * d; Z3 = e * (d + a24 * e);",
        "s ← (X₁ + Z₁)², d ← (X₁ − Z₁)², e ← s – d, X₃ ← s·d, Z₃ ← e × (d + a₂₄e).",
        r"$$\begin{aligned} R_1 &= (X_1+Z_1)^2, R_2 = (X_1-Z_1)^{2}, \\ R_{10} &= R_1 - R_2, "
        r"X_3 = R_1R_2, \\ Z_3 &= R_{10} \cdot \left(R_2 + a_{24} R_{10}\right). \end{aligned}$$",
        r"\lambda_1 \gets (X_1+Z_1)^2 \quad \mathrm{d}' := [X_1-Z_1]^2 \\ e = λ1 - d^{\prime}"
        "\n"
        r"(X_3 : Z_3) = (\lambda_1 d' : e\,(d' + a_{24}e))",
        "1: $s ← (X1+Z1)^2$\t4: $X3 ← s d$\n2: $d ← (X1-Z1)^2$\t5: $Z3 ← e(d + a24 e)$\n"
        "3: $e ← s - d$\t6: return $(X3 : Z3)$ <i>Cost</i> : $3M + 2S$",
        "Input: P\nOutput: [2]P\n1 s ← (X1+Z1)^2  2 d ← (X1-Z1)^2  3 e ← s - d  4 X3 ← s d\n"
        "5. Z3 ← e(d + a24 e)",
        "# one\n% two\n// three\ns = X1 +\n  Z1\ns = s^2 # four\nd = (X1\n- Z1)^2\ne = s\n  - d\n"
        "X3 = s; X3 *= d; // five\n\tZ3\u00a0=\u00a0e*(d + a24*e)\u200b",
        "𝑠 = (𝑋1 + 𝑍1)^2, d = (X1 - Z1)^2, e = s - d, X3 = s d, Z3 = e(d + a24 e)",
    ],
)
def test_every_spelling_is_the_same_program(text):
    subject, plain = recorded(text), recorded(PLAIN)
    assert (subject.paths[0].steps, subject.body.steps) == (plain.paths[0].steps, plain.body.steps)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_with_marks_tabs_and_crlf(tmp_path, encoding):
    text = PLAIN.replace(" = ", "\t←\t").replace("\n", "\r\n")
    (tmp_path / "f").write_bytes(codecs.encode(text, encoding))
    assert str(judge(tmp_path / "f", "xdbl").cost) == "3M + 2S + 4a"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-X1^2", -9),
        ("-2^2 X1", -12),
        ("X1 - Z1 - 1", -3),
        ("X1/Z1*5", 3),
        ("30/X1/Z1", 2),
        (r"\frac{X1 + 7}{Z1}X1", 6),
        ("X^2_1Z_1", 45),
        ("45X1^-2", 5),
        ("45X1⁻²", 5),
        ("--X1*-Z1", -15),
        ("0x10X_1", 48),
        ("(1/2 + 1/3)*6X1", 15),
    ],
)
def test_precedence(expression, value):
    text = f"X3 = {expression}, Z3 = 1"
    inputs = {"a": Fraction(0), "X1": Fraction(3), "Z1": Fraction(5)}
    assert recorded(text).paths[0].run(inputs)[0][1][0] == value


def test_what_is_assumed_or_converted_costs_nothing():
    text = (
        "parameter C24\nassume A24 = (a-2)/4*C24\nassume K = A24 + C24\nrequire X1 != 0\n"
        "s = (X1 + Z1)^2, d = (X1 - Z1)^2, e = s - d, t = C24 d\nu = s t, v = e(t + K e)\n"
        "output X3 = 3u, Z3 = v + v + v"
    )
    judgement = judge(text, "xdbl")
    assert judgement and str(judgement.cost) == "4M + 2S + 4a"
    assert judgement.finding.characteristics == (2, 3)


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("X3 = X1\nZ3 = 2 + Y1", 2, 10, "undefined name Y1"),
        ("X3 = X1Z1", 1, 6, r"X1Z1; write a product as X1\*Z1"),
        ("X3 = X1\n\n", 1, 8, "missing output Z3"),
        ("", 1, 1, "missing output X3"),
        ("X3 = X1\n if Z1: Z3 = 1", 2, 2, "branch"),
        ("X3 = X1 ? 1 : 2", 1, 9, "branch"),
        ("X3 = X1 + * Z1", 1, 11, r"unexpected '\*'"),
        ("X3 = X1 +", 1, 9, "stops short"),
        ("X3 = (X1\nZ3 = 1", 1, 6, "never closed"),
        ("X3 = (X1]", 1, 9, "closes nothing"),
        (r"X3 = \sqrt{X1}", 1, 6, r"cannot read '\\sqrt'"),
        ("X3 = X1 // 2", 1, 10, "unexpected '/'"),
        ("X3 = X1 % p * 2", 1, 9, "cannot read '%'"),
        ("X3 = X1/2 Z1", 1, 11, "ambiguous"),
        ("X3 = 0.5 X1", 1, 6, "decimal"),
        ("X3 = X1^Z1", 1, 8, "constant integer"),
        ("X3 = X1^(1/2)", 1, 8, "constant integer"),
        ("X3 = X1^(9^(9^9))", 1, 11, "more than 16,384 bits"),
        ("X3 = X1/(2 - 2)", 1, 8, "division by zero"),
        ("X3 + 1 = X1", 1, 1, "only a name"),
        ("(X3 : Z3) = X1", 1, 1, "2 values on the left"),
        ("require X1 = 0", 1, 9, "require VALUE != 0"),
        ("X3 = X1\nreturn X3 Z1", 2, 11, "put a comma"),
        ("assume u = v\nassume v = u\nX3 = u", 2, 12, "in terms of itself"),
        ("X3 = X1\noutput Y3 = X3", 2, 8, "no output Y3"),
        ("X3 = conj(X1), Z3 = Z1", 1, 6, "conjugate"),
        ("X3 = " + "(" * 201 + "X1" + ")" * 201, 1, 206, "more than 200 deep"),
        ("X3 = " + "9" * 5000, 1, 6, "digits"),
        pytest.param("X3 = X1\n" * 10_001, 10_001, 1, "more than 10,000", id="statements"),
    ],
)
def test_a_fault_has_its_line_and_column(text, line, column, message):
    with pytest.raises(InputError, match=f"^f, line {line}, column {column}: .*{message}"):
        recorded(text)


def test_the_limits_themselves_are_allowed(tmp_path):
    assert recorded("Z3 = Z1, X3 = " + "(" * 200 + "X1" + ")" * 200)
    assert len(recorded("Z3 = Z1, X3 = X1" + " + X1" * 3000).body.steps) == 3000
    (tmp_path / "f").write_text("#" * 2**20 + "\n")
    with pytest.raises(InputError, match="larger than the limit"):
        judge(tmp_path / "f", "xdbl")


def test_the_examples_of_the_reference_page_are_proved(root, tmp_path):
    page = (root / "docs/reference/source-files.md").read_text()
    examples = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    suffixes = {"text": "txt", "latex": "tex", "python": "py", "rust": "rs"}
    assert [language for language, _ in examples] == list(suffixes)
    for language, text in examples:
        (path := tmp_path / f"f.{suffixes[language]}").write_text(text)
        assert judge(path, "xdbl", bind=["P[0]=X1, P[1]=Z1"] * (language == "python"))


WORDS = [*"()[]{}=+-*/^,;:.$&\n_'²", "X1", "Z1", "X3 = ", "Z3 = ", "a24", "2", "0", r"\cdot ", "!="]
WORDS += ["assume ", "require ", "output ", "parameter ", "return ", r"\frac", "conj", "1: "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_text_is_read_or_refused(words):
    try:
        assert recorded(PLAIN + "".join(words)).paths
    except InputError as error:
        assert str(error).startswith("f, line ")
