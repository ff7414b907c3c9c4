"""C without its headers: bare statements, and files whose includes are missing."""

import re

import pytest
from readers.c_doubling import doubling, verdict

from isoproof.prover.formulas import judge
from isoproof.support.errors import InputError

BIND = "P->x=X1, P->z=Z1, Q->x=X3, Q->z=Z3"
# Each call as its function, its result and its operands.
CALLS = [
    ("add", "s", "P->x", "P->z"),
    ("sub", "d", "P->x", "P->z"),
    ("sqr", "s", "s"),
    ("sqr", "d", "d"),
    ("mul", "Q->x", "s", "d"),
    ("sub", "s", "s", "d"),
    ("mul", "Q->z", "a24", "s"),
    ("add", "Q->z", "Q->z", "d"),
    ("mul", "Q->z", "Q->z", "s"),
]
BODY = "".join(f"fp2_{name}({', '.join('&' + a for a in args)});\n" for name, *args in CALLS)
DOUBLE = f"void dbl(point *Q, const point *P)\n{{\n    fp2 s, d;\n{BODY}}}\n"


def test_the_output_may_be_first_or_last():
    last = "".join(f"fp2{name}_mont({', '.join([*args, out])});\n" for name, out, *args in CALLS)
    for text, order in ((BODY, "first"), (DOUBLE, "first"), (last, "last")):
        judgement = judge(text, "xdbl", bind=BIND)
        assert judgement and str(judgement.cost) == "3M + 2S + 4a"
        assert f"with the output {order}" in judgement.finding.notes[-1]


def test_an_order_that_cannot_be_told_is_asked_for():
    text = "fp_neg(a1, u1); fp_neg(u1, a1);"
    options = {"bind": "u1=a1, a1=u1, a0=u0"}
    with pytest.raises(InputError, match="--output first or last"):
        judge("fp_copy(a0, a0); " + text, "fp2-conj:OEF_x2+1", **options)
    assert judge("fp_copy(a0, a0); " + text, "fp2-conj:OEF_x2+1", output="first", **options)


def test_a_changed_operand_is_refuted():
    wrong = DOUBLE.replace("fp2_sub(&s, &s, &d)", "fp2_sub(&s, &d, &s)")
    assert judge(wrong, "xdbl", bind=BIND).verdict == "refuted"


def test_a_function_that_cannot_be_guessed_is_named():
    text = BODY.replace("fp2_sub", "minus")
    with pytest.raises(InputError, match=r"line 2, column 1: unknown function minus.*--op minus="):
        judge(text, "xdbl", bind=BIND)
    assert judge(text, "xdbl", bind=BIND, op="minus=sub")
    assert not judge(text, "xdbl", bind=BIND, op={"minus": "add"})


@pytest.mark.parametrize("name", ["fp2_cube", "xADD", "ec_add", "fp2_mul2", "fp2_mul3", "fe_sq2"])
def test_no_guess_is_rash(name):
    with pytest.raises(InputError, match=f"unknown function {name}"):
        judge(f"{name}(&t, &P->x);", "xdbl", bind=BIND)


def test_loops_calls_and_flags_on_known_integers():
    text = DOUBLE + (
        "static void times(point *Q, const point *P, const int e, bool more) {\n"
        "    point r[2] = {0}, *at = &r[1];\n"
        "    r[0] = *P; (void)more;\n"
        "    for (size_t i = 0; i < e; ++i) { dbl(at, &r[0]); copy_point(&r[0], at); }\n"
        "    if (!more) { *Q = r[0]; return; } else dbl(Q, r);\n"
        "    assert(fp2_is_zero(&Q->z) == 0);\n"
        "}\n"
    )
    options = {"bind": BIND, "functions": ["times"]}
    assert judge(text, "xmul:4", assume="e=2, more=0", **options)
    assert str(judge(text, "xmul:8", assume="e=2, more=1", **options).cost) == "9M + 6S + 12a"
    with pytest.raises(InputError, match=r"line 17, column 24: this depends on e.*--assume e=1"):
        judge(text, "xmul:4", **options)
    with pytest.raises(InputError, match="--function: dbl, times"):
        judge(text, "xmul:4", bind=BIND)


def test_storage_is_modelled_as_in_c():
    """A struct that is passed by value is a copy, an array is not, and m[1][0] is not m[0][1]."""
    text = (
        "void spoil(pair v) { fp_neg(&v.re); }\n"
        "void negate(felm v) { fp_neg(v); }\n"
        "void f(pair *u, pair a) { felm m[2][2];\n"
        "  spoil(a); fp_copy(m[1][0], a.re); fp_copy(m[0][1], a.im); negate(m[0][1]);\n"
        "  fp_copy(u->re, m[1][0]); fp_copy(u->im, m[0][1]); }"
    )
    bind = "a.re=a0, a.im=a1, u->re=u0, u->im=u1"
    assert judge(text, "fp2-conj:OEF_x2+1", functions=["f"], bind=bind)


def test_functions_in_turn_and_a_codomain_in_another_form(root):
    text = (root / "examples/formulas/isogeny4.c").read_text().replace("k->", "p->")
    text = text.replace("point *k", "point *p")
    bind = "four_curve:p->x=XK, four_curve:p->z=ZK, p->x=X1, p->z=Z1, p->x=X3, p->z=Z3"
    options = {"functions": ["four_curve", "four_image"]}
    judgement = judge(text, "isogeny:4", bind=[bind, "e->x=A3+2*C3, e->z=4*C3"], **options)
    assert judgement and str(judgement.cost) == "6M + 6S + 10a"
    named = text.replace("e->x", "A24plus").replace("e->z", "C24")
    assert "the codomain" in judge(named, "isogeny:4", bind=bind, **options).finding.method
    other = judge(text, "isogeny:4", bind=[bind, "e->x=A3-2*C3, e->z=4*C3"], **options)
    assert "with (A3 - 4*C3 : C3) for (A3 : C3)" in other.finding.notes[0]


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("fp2_sqr(&t, &P->y);", 1, 13, r"undefined name P\.y"),
        ("fp2 A;\nfp2_sqr(&t, &A);", 2, 13, "A is read before it has a value"),
        ("fp2_select(&t, &P->x, &P->z, flag);", 1, 30, "--assume flag=1"),
        ("fp2_select(&t, &P->x, &P->z, 0);", 1, 30, "which operand fp2_select chooses"),
        ("fp2_sqr(&t, &P->x);\n  while (1) {}", 2, 3, "does this loop ever end"),
        ("fp2_sqr(&t, &P->x);\n#if FAST\n#endif", 2, 1, "preprocessor"),
        ("#define A FAST\nvoid f(fp2 *t) {\n#if A\nfp2_neg(t);\n#endif\n}", 3, 1, "depends on A"),
        ("#ifdef X\n#define g fp2_neg\n#endif\nvoid f(fp2 *t) { g(t); }", 1, 1, "depends on X"),
        ("fp2_sqr(&t, &P->x);\nfp_neg(&t.im, &t.im);", 2, 15, "a part of the field element t"),
        ("fp2_sqr(&t, &P->x);\nfp2_neg(&t) fp2_neg(&t);", 2, 12, "expected ';'"),
        ("fp2_sqr(&t, &P->x);\nfp2_add(&t);", 2, 1, "should have 3 arguments"),
        ("digit_t k = 255 + 1;\nfp2_mul_small(&t, &P->x, k);", 1, 0, "type that is not declared"),
        ("fp2_sqr(&t, &P->x);\nmemcpy(&u, &t, 16);", 2, 16, "types that are not declared"),
        ("fp2_neg(&m[i]);\nfp2_neg(&m[0]);", 1, 10, "may be any item"),
        ("fp2_neg(&t);\nu = fp2_mul(&t, &t);", 2, 5, "declare fp2_mul"),
        ("void f(fp2 *t) { fp2_sqr(t, &P->x); f(t); }", 1, 0, "nested too deeply"),
        ("void f(void) {\n  fp2_sqr(&t, &P->x);", 2, 22, "expected '}'"),
    ],
)
def test_a_fault_has_its_line_and_column(tmp_path, text, line, column, message):
    (tmp_path / "f.c").write_text(text)
    with pytest.raises(
        InputError, match=rf"f\.c, line {line}, column {column or '[0-9]+'}: .*{message}"
    ):
        judge(tmp_path / "f.c", "xdbl", bind=BIND, output="first")


ARRAYS = doubling("@").replace("&", "").replace("fp2 *a24", "fp2 a24")
ARRAYS = ARRAYS.replace("t = s; fp2_mul(t, t", "fp2_mul(t, s")


@pytest.mark.parametrize(
    "middle",
    [
        "s[1] = 0;",
        "s[0] = d[0];",
        "s[1][0] ^= 1;",
        "fp_zero(s[1]);",
        "fp_copy(s[0], d[0]);",
        "fp_copy(s, s);",
        "memcpy(t, s, sizeof(fp)); fp2_copy(s, t);",
        "*(char *)s = 0;",
        "TIDY(s);",
        "assert(tidy(s));",
        "if (DEBUG) fp2_neg(s);",
        "for (digit_t k = 256; k; k = 0) fp2_neg(s);",
        "if (sizeof(s) < 99) fp2_neg(s);",
        "\n#ifndef SLOW\n#else\nfp2_neg(s);\n#endif",
    ],
)
def test_what_only_the_headers_could_tell_is_refused(middle):
    assert verdict(ARRAYS.replace("@", "")).startswith("proved")
    assert re.match(r"refused: the text, line [67], ", verdict(ARRAYS.replace("@", middle)))


def test_only_the_functions_in_use_are_inferred():
    other = "void other(fp2 a) { a->next = a; fp_neg(a[1]); for (k in K) {} }"
    later = "void twice(point *Q, const point *P, const fp2 *a24) { dbl(Q, P, a24); }"
    assert verdict(other + doubling("", later), functions="twice").startswith("proved")


def test_a_header_that_needs_a_missing_one(tmp_path):
    source, own = tmp_path / "a.c", tmp_path / "own.h"
    source.write_text(f'#include "own.h"\n{doubling()}')
    own.write_text('#include "gone.h"\nvoid fp2_sqr(fp2 *, const fp2 *);\n')
    assert re.match("(?s)proved.*gone.h not found", verdict(source))
    own.write_text('#include "gone.h"\nvoid fp2_sqr(fp2 *r, const fp2 *a) { *r = *a; }\n')
    assert "own.h defines fp2_sqr, but is incomplete (gone.h not" in verdict(source)
    own.write_text('#include "gone.h"\n#if SLOW\n#define fp2_sqr fp2_neg\n#endif\n')
    assert "own.h defines fp2_sqr, but is incomplete" in verdict(source)
    own.write_text("#define fp2_sqr fp2_neg\n")
    source.write_text(f'#include "gone.h"\n#include "own.h"\n{doubling()}')
    assert verdict(source).startswith("refuted")
