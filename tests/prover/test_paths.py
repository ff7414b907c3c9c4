"""A formula that tests values is proved on every path, with its edge cases."""

import pytest

from isoproof.prover.formulas import judge

FIELD = """\
typedef struct { unsigned long limb[8]; } fp2;
typedef struct { fp2 x, y, z; } point;
void fp2_add(fp2 *, const fp2 *, const fp2 *), fp2_sub(fp2 *, const fp2 *, const fp2 *);
void fp2_mul(fp2 *, const fp2 *, const fp2 *), fp2_sqr(fp2 *, const fp2 *);
void fp2_inv(fp2 *), fp2_set_one(fp2 *), fp2_set_zero(fp2 *);
int fp2_is_zero(const fp2 *), fp2_is_equal(const fp2 *, const fp2 *);
static fp2 add(fp2 a, fp2 b) { fp2_add(&a, &a, &b); return a; }
static fp2 sub(fp2 a, fp2 b) { fp2_sub(&a, &a, &b); return a; }
static fp2 mul(fp2 a, fp2 b) { fp2_mul(&a, &a, &b); return a; }
static fp2 sqr(fp2 a) { fp2_sqr(&a, &a); return a; }
static fp2 twice(fp2 a) { return add(a, a); }
"""
COMPLETE = """\
static point doubled(point p, fp2 a)
{
    fp2 xx = sqr(p.x), m = add(add(twice(xx), xx), mul(a, sqr(sqr(p.z))));
    fp2 yy = twice(sqr(p.y)), s = twice(mul(p.x, yy)), x = sub(sqr(m), twice(s));
    return (point){x, sub(mul(m, sub(s, x)), twice(sqr(yy))), twice(mul(p.y, p.z))};
}
void f(point *R, const point *P, const point *Q, const fp2 *a)
{
    if (fp2_is_zero(&P->z)) { *R = *Q; return; }
    if (fp2_is_zero(&Q->z)) { *R = *P; return; }
    fp2 u = mul(P->x, sqr(Q->z)), s = mul(P->y, mul(Q->z, sqr(Q->z)));
    fp2 h = sub(mul(Q->x, sqr(P->z)), u), r = sub(mul(Q->y, mul(P->z, sqr(P->z))), s);
    if (fp2_is_zero(&h) && fp2_is_zero(&r)) { *R = doubled(*P, *a); return; }
    fp2 v = mul(u, sqr(h)), w = mul(h, sqr(h));
    R->z = mul(h, mul(P->z, Q->z));
    R->x = sub(sub(sqr(r), w), twice(v));
    R->y = sub(mul(r, sub(v, R->x)), mul(s, w));
}
"""
POINTS = ", ".join(f"{p}->{c}={c.upper()}{n}" for n, p in enumerate("PQR", 1) for c in "xyz")


def addition(old="", new="", spec="jacobian-add", **options):
    assert old in COMPLETE
    source = FIELD + COMPLETE.replace(old, new)
    return judge(source, spec, functions="f", bind=POINTS, hints=False, **options)


def test_a_complete_addition_has_no_exception():
    judged = addition()
    assert judged and judged.finding.exceptional == ()
    assert "on each of the 5 paths" in judged.finding.method


def test_o_may_be_written_as_the_spec_says():
    assert addition(spec="jacobian-add:o=010").finding.exceptional == ()
    both = "fp2_is_zero(&P->z) && fp2_is_zero(&P->x)"
    judged = addition("fp2_is_zero(&P->z)", both, "jacobian-add:o=010")
    assert judged.verdict == "refuted" or judged.finding.exceptional


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("*R = *Q;", "*R = *P;"),
        ("*R = *P;", "*R = *P; R->y = sub(R->y, twice(R->y));"),
        ("doubled(*P, *a)", "doubled(*P, twice(*a))"),
        ("doubled(*P, *a)", "*P"),
        ("fp2_is_zero(&h) && fp2_is_zero(&r)", "fp2_is_zero(&h)"),
        ("fp2_is_zero(&h) && fp2_is_zero(&r)", "fp2_is_zero(&r)"),
        ("fp2_is_zero(&Q->z)", "fp2_is_zero(&Q->z) || fp2_is_zero(&Q->x)"),
        ("fp2_is_zero(&Q->z)", "fp2_is_zero(&Q->z) || fp2_is_equal(&Q->x, a)"),
        ("fp2_is_zero(&Q->z)", "fp2_is_zero(&Q->z) || fp2_is_zero(&Q->y) && fp2_is_zero(&P->y)"),
    ],
)
def test_a_wrong_edge_case_is_refuted(old, new):
    judged = addition(old, new)
    assert judged.verdict == "refuted"
    assert judged.finding.notes[0].startswith("this input takes the path on which")


@pytest.mark.parametrize(
    ("old", "words"),
    [("fp2_is_zero(&h) && fp2_is_zero(&r)", "when P = Q"), ("fp2_is_zero(&Q->z)", "when Q is O")],
)
def test_an_edge_case_that_is_left_out_is_an_exception(old, words):
    (sentence,) = addition(old, "0").finding.exceptional
    assert "(0 : 0 : 0)" in sentence and words in sentence


def test_an_output_may_be_an_input_only_if_that_call_is_proved():
    assert "also proved when called with R=P" in addition(alias=["R=P", "R=Q"]).finding.notes
    late = ("mul(s, w)", "mul(mul(P->y, mul(Q->z, sqr(Q->z))), w)")
    assert addition(*late, alias="R=P")
    assert addition(*late, alias="R=Q").finding.method.endswith("when called with R=Q")


def doubling(body, **options):
    source = f"""{FIELD}void f(point *Q, const point *P, const fp2 *a) {{
        fp2 one, xx = sqr(P->x), zz = sqr(P->z), xz = mul(P->x, P->z);
        fp2_set_one(&one);
        Q->x = sqr(sub(xx, zz));
        Q->z = mul(twice(twice(xz)), add(add(xx, zz), mul(*a, xz)));
        {body}
    }}"""
    bind = "P->x=X1, P->z=Z1, Q->x=X3, Q->z=Z3"
    return judge(source, "xdbl", functions="f", bind=bind, hints=False, **options)


@pytest.mark.parametrize(
    "body",
    [
        "if (fp2_is_equal(&xx, &one)) Q->x = one;",
        "if (fp2_is_equal(&xx, a) && fp2_is_equal(&zz, &one)) Q->z = twice(Q->z);",
        "fp2 t = add(sqr(*a), one); if (fp2_is_zero(&t)) Q->z = twice(Q->z);",
        "if (fp2_is_zero(a) && fp2_is_equal(&P->x, &one) && fp2_is_zero(&P->z)) Q->z = one;",
    ],
)
def test_a_fault_on_however_few_inputs_is_refuted(body):
    assert doubling(body).verdict == "refuted"


def test_a_path_that_no_valid_input_takes_may_do_anything():
    assert doubling("if (fp2_is_zero(&P->x) && fp2_is_zero(&P->z)) Q->x = Q->z = one;")
    assert doubling("fp2 t = twice(one); if (fp2_is_equal(a, &t)) Q->x = one;")
    assert doubling("if (fp2_is_zero(&P->z)) Q->z = one;", assume="Z1=1")


@pytest.mark.parametrize(
    "test",
    [
        "fp2_is_zero(&seven)",
        "fp2_is_equal(a, &one) && fp2_is_equal(a, &eight)",
        "fp2_is_equal(&xx, &one) && fp2_is_equal(&xx, &eight)",
        "fp2_is_equal(&xx, a) && fp2_is_zero(&t) && fp2_is_equal(&zz, &xx)",
    ],
)
def test_a_path_that_opens_modulo_one_prime_excludes_that_prime(test):
    values = "fp2 eight = twice(twice(twice(one))), seven = sub(eight, one);"
    values += "fp2 t = sub(sub(sqr(xx), sqr(*a)), seven);"
    judged = doubling(f"{values} if ({test}) Q->x = one;")
    assert judged and 7 in judged.finding.characteristics


def test_a_normalisation_must_treat_o():
    affine = "fp2 t = Q->z; fp2_inv(&t); Q->x = mul(Q->x, t); Q->z = one;"
    assert "divides by zero" in doubling(affine).finding.exceptional[0]
    assert doubling(f"if (!fp2_is_zero(&Q->z)) {{ {affine} }}").finding.exceptional == ()


def test_a_formula_that_gives_no_point_on_most_inputs_is_refuted():
    zero = "fp2_set_zero(&Q->x); fp2_set_zero(&Q->z);"
    assert doubling(f"if (!fp2_is_zero(a)) {{ {zero} }}").verdict == "refuted"
    (sentence,) = doubling(f"if (fp2_is_zero(a)) {{ {zero} }}").finding.exceptional
    assert sentence.startswith("it gives (0 : 0) when")
