"""Algorithms and equations as papers have them, and the EFD's files."""

import pytest
from readers.verdicts import assert_outcome, outcome

from isoproof.prover.formulas import judge

STEPS = [
    r"u \gets (X_1 + Z_1)^2",
    r"v \gets (X_1 - Z_1)^2",
    r"X_3 \gets u \cdot v",
    r"Z_3 \gets (u - v)(v + a_{24}(u - v))",
]
STATES = "".join(f"  \\State ${step}$\n" for step in STEPS)
LINES = "".join(f"  ${step}$\\;\n" for step in STEPS)
SPOIL = r"$X_3 \gets 2X_3$"
X3, Z3 = "X3 = (X1^2 - Z1^2)^2", "Z3 = X1*Z1*(X1^2 + a*X1*Z1 + Z1^2)"  # Z3 lacks its 4
RIGHT = f"{X3}\n{Z3}*4\n"


def algorithmic(body, head=""):
    return f"\\begin{{algorithmic}}[1]\n{head}\n{body}\n\\end{{algorithmic}}\n"


def algorithm(body, label="alg:double"):
    caption = rf"\caption[short]{{Doubling, $x \gets \{{[2]P\}}$ at 50\%}}\label{{{label}}}"
    return f"\\begin{{algorithm}}[!ht]\n{caption}\n{body}\n\\end{{algorithm}}\n"


LATEX = {
    "algpseudocode": (
        algorithm(
            algorithmic(
                STATES + r"\State \Return $(X_3 : Z_3)$ \Comment{3M + {\bf 2}S}",
                "\\Require $(X_1 : Z_1) \\in \\mathbb{P}^1$ and\n $a_{24} = \\frac{A+2}{4}$\n"
                r"\Ensure $Q \gets [2]P$",
            )
        ),
        "proved",
    ),
    "algorithmic": (
        algorithmic(
            "".join(f"\\STATE {{${step}$}} \\COMMENT{{a step}}\n" for step in STEPS)
            + r"\RETURN $X_3$, $Z_3$",
            r"\REQUIRE{$P$} \ENSURE{$2P$}",
        ),
        "proved",
    ),
    "algorithm2e": (
        algorithm(
            "\\DontPrintSemicolon\\SetKwInOut{Input}{Input}\\SetKwProg{Fn}{function}{}{}\n"
            "\\SetKwFunction{DBL}{xDBL}\\Input{$P$}\\KwOut{$[2]P$}\n\\Fn{\\DBL{$P$}}{\n"
            f"\\begin{{multicols}}{{2}}\n{LINES}\\end{{multicols}}\\tcc*[r]{{done}}\n"
            "\\KwRet{$Q = (X_3 : Z_3)$}\\;\n}"
        ),
        "proved",
    ),
    "a procedure": (
        algorithmic(
            f"\\Procedure{{xDBL}}{{$X_1, Z_1$}}\n{STATES}"
            "\\State \\textbf{return} \\((X_3 : Z_3)\\)\n\\EndProcedure"
        ),
        "proved",
    ),
    "a document": (
        f"\\begin{{document}}Let $x = 2$.{algorithm(LINES)}\\end{{document}}",
        "proved",
    ),
    "a swap": (algorithmic(STATES + r"\State $X_3, Z_3 \gets Z_3, X_3$"), "refuted"),
    "two swaps": (algorithmic(STATES + r"\State $X_3, Z_3 \gets Z_3, X_3$" * 2), "proved"),
    "a step in a comment": (algorithmic(f"{STATES}% \\State {SPOIL}"), "proved"),
    "a comment after a step": (algorithmic(STATES[:-1] + r" % \cdot 2"), "proved"),
    "a comment environment": (f"{LINES}\\begin{{comment}}\n{SPOIL}\n\\end{{comment}}", "proved"),
    "a step after a comment": (algorithmic(rf"{STATES}\Comment{{c}} \State {SPOIL}"), "refuted"),
    "a step after tcp": (algorithm(rf"{LINES}\tcp{{a {{b}} \}} c}} {SPOIL}\;"), "refuted"),
    "a step after a triangle": (rf"{LINES} $\triangleright$ c \\ {SPOIL}", "refuted"),
    "a step after a bare comment": (algorithmic(rf"{STATES}\Comment c \State {SPOIL}"), "refuted"),
    "a step after a remark": (
        algorithmic(rf"{STATES}$\triangleright$ c \State {SPOIL}"),
        "refuted",
    ),
    "a step after a bold header": (rf"{LINES}\textbf{{Output:}} $Q$ \\ {SPOIL}", "refuted"),
    "a step after a row's end": (f"{LINES}\\\\% c\n{SPOIL}", "refuted"),
    "a step after a header": (algorithmic(rf"{STATES}\Ensure $Q$ \State {SPOIL}"), "refuted"),
    "a step within a header": (algorithmic(f"{STATES}\\Ensure $Q$\n{SPOIL}"), "start each with"),
    "a step after return": (algorithmic(rf"{STATES}\Return $X_3, Z_3$ \State {SPOIL}"), "goes on"),
    "an empty return": (algorithmic(rf"\State \Return; {STATES}"), "goes on"),
    "return in the wrong order": (algorithm(LINES + r"\Return{$(Z_3 : X_3)$}"), "refuted"),
    "return of a point": (algorithm(LINES + r"$R \gets (X_3 : Z_3)$\; \Return R"), "proved"),
    "return of another point": (algorithm(LINES + r"$R \gets (Z_3, X_3)$\; \Return R"), "refuted"),
    "return of another value": (algorithm(LINES + r"\Return{$(X_3 : 2Z_3)$}"), "refuted"),
    "another a24 in the header": (algorithm(r"\KwIn{$a_{24} = (A-2)/4$}" + LINES), "refuted"),
    "an unread a24 in the header": (algorithm(r"\KwIn{$a_{24} = \sqrt{A}$}" + LINES), "header"),
    "braces that are not printed": (LINES.replace("(X_1 + Z_1)", "{X_1 + Z_1}"), "not print"),
    "a bold name beside a plain one": (LINES + r"$\mathbf{u} \gets 1$", "in bold"),
    "If": (algorithmic(rf"{STATES}\If{{$u = 0$}} \State {SPOIL} \EndIf"), "branch"),
    "IF": (algorithmic(rf"{STATES}\IF{{$u = 0$}} \STATE {SPOIL} \ENDIF"), "branch"),
    "lIf": (algorithm(rf"{LINES}\lIf{{$u = 0$}}{{{SPOIL}}}"), "branch"),
    "ForEach": (algorithm(rf"\ForEach{{$i$}}{{{LINES}}}"), "loop"),
    "Repeat": (algorithmic(rf"\Repeat {STATES} \Until{{$u = 0$}}"), "loop"),
    "a bold if": (algorithmic(rf"{STATES}\State \textbf{{if}} $u = v$"), "branch"),
    "a loop of its own": (
        algorithm(rf"\SetKwProg{{Twice}}{{repeat}}{{}}{{}}\Twice{{2}}{{{LINES}}}"),
        "cannot read",
    ),
    "cases": (rf"{LINES} $X_3 = \begin{{cases}} X_3 \end{{cases}}$", "branch"),
    "iffalse": (rf"\iffalse {LINES} \fi", "cannot read"),
    "a redefined product": (r"\renewcommand{\cdot}{+}" + algorithm(LINES), "cannot read"),
    "one in a preamble": (r"\def\cdot{+}\begin{document}" + algorithm(LINES), "not expanded"),
    "two algorithms": (algorithm(SPOIL) + algorithm(LINES), "a second algorithm"),
    "a tag": (rf"\begin{{align}} {X3} \tag{{4}} \\ {Z3} \tag{{4}} \end{{align}}", "refuted"),
    "eqno": (f"$${X3}$$\n$${Z3} \\eqno(4)$$", "refuted"),
    "a number after quad": (f"$${X3}$$\n$${Z3} \\quad (4)$$", "refuted"),
    "a number in its column": (rf"{X3} & (3) \\ {Z3} \cdot 4 & (4.1) \\", "proved"),
}
TEXT = {
    "numbers": (f"{X3},  (5a)\n{Z3}*4.\t(A.5)", "proved"),
    "numbers at the left": (f"(1) {X3}\n(2) {Z3}*4", "proved"),
    "a number after one space": (f"{X3}\n{Z3} (4)", "refuted"),
    "a number on its own line": (f"{X3}\n{Z3}\n(4)\n", "refuted"),
    "a number before a comment": (f"{X3}\n{Z3} (4) # c", "refuted"),
    "a number with no space": (f"{X3}\n{Z3}(4)", "never a factor"),
    "a number inside a line": (f"{Z3} (4), {X3}", "never a factor"),
    "a citation": (f"{X3}\n{Z3} [4]", "never a factor"),
    "a number after an operator": (f"{X3}\n{Z3} *     (4)", "may be a value"),
    "a factor in brackets": (f"{X3}\n{Z3}*(4)", "proved"),
    "return of expressions": (f"{X3}\n{Z3}\nreturn (X3/4 : Z3)", "refuted"),
    "return alone": (f"return ({X3[5:]} : 4{Z3[5:]})", "proved"),
    "return of a quotient": (f"return {X3[5:]}/(4{Z3[5:]})", "proved"),
    "return of a point's name": (RIGHT + "return Q", "proved"),
    "return of a mistyped name": (RIGHT + "return X3, Z4", "undefined name Z4"),
    "return among the steps": (f"1: {X3}  3: Z3 ← 4 Z3\n0: {Z3}  2: return X3, Z3", "goes on"),
    "a remark between columns": (f"1: {X3} ▷ 1S  3: X3 ← 2 X3\n2: {Z3}*4", "refuted"),
    "steps beside a header": (f"{RIGHT}Output: 2P  7: X3 ← 2 X3", "refuted"),
    "another a24 in a header": (
        "Input: P, a24 = (a - 2)/4\nX3 = (X1^2 - Z1^2)^2\nZ3 = 4X1 Z1((X1 - Z1)^2 + 4a24 X1 Z1)",
        "refuted",
    ),
    "a title and a header": (
        f"Algorithm 3: T = 2P\nInput: of order 3. P = (X : Z)\n{RIGHT}",
        "proved",
    ),
    "one name twice": (RIGHT + "X3, X3 = Z3, X3", "twice"),
    "the EFD's factors": (
        f"unified\nparameter half\nassume half 2=1\ncompute {X3} half\n"
        "compute Z3 = X1 2 Z1 (X1^2 + a X1 Z1 + Z1^2)",
        "proved",
    ),
    "a power that lost its place": ("X3 = X1 2 Z1", "unexpected '2'"),
}


@pytest.mark.parametrize("kind", LATEX)
def test_latex(tmp_path, kind):
    text, expected = LATEX[kind]
    assert_outcome(outcome(tmp_path, "f.tex", text), expected)


@pytest.mark.parametrize("kind", TEXT)
def test_text(tmp_path, kind):
    text, expected = TEXT[kind]
    assert_outcome(outcome(tmp_path, "f.txt", text), expected)


def test_a_label_chooses_an_algorithm(tmp_path):
    text = r"\begin{document}" + algorithm(LINES, "right") + algorithm(LINES + SPOIL, "wrong")
    assert outcome(tmp_path, "f.tex", text, functions="right") == "proved"
    assert outcome(tmp_path, "f.tex", text, functions="wrong") == "refuted"
    assert "the labels are: right, wrong" in outcome(tmp_path, "f.tex", text)


def test_three_operand_code_has_the_efds_half(tmp_path):
    assert outcome(tmp_path, "f.op3", f"{X3}*half\n{Z3}*2") == "proved"
    assert outcome(tmp_path, "f.op3", f"{X3}*half\n{Z3}*2", bind="half=1/2") == "proved"
    assert "undefined name half" in outcome(tmp_path, "f.txt", f"{X3}*half\n{Z3}*2")


def test_the_verdict_names_what_it_took_for_a_number():
    assert (
        "taken as the numbers of equations: (7)"
        in judge(f"{X3}  (7)\n{Z3}*4", "xdbl").finding.notes
    )
