"""A formula that tests values is proved on every path, with its edge cases."""

import itertools
import random
import re
from collections import Counter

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


# Tests, and what a path does to the output, for random formulas. Each is a polynomial in x, z, a.
TESTS = [
    "x",
    "z",
    "a",
    "x-z",
    "x+z",
    "x*z",
    "x*x-z*z",
    "a-x",
    "a-3",
    "a*a-1",
    "x-2",
    "z-1",
    "x*x+z*z",
    "x*x+a*x*z+z*z",
    "a*x+2*z",
    "X",
    "Z",
    "X-Z",
]
CHANGES = [
    *["X,Z"] * 6,
    *["1,0", "0,1", "x,z", "2*X,2*Z", "x*X,x*Z", "X+x,Z", "X,Z+z", "X+x*z,Z", "X,Z+a", "0,0"],
    *["X,4*x*z*(x*x+z*z)", "X,Z+5*x", "X+(x-z)*(a-3),Z", "X,0", "0,Z"],
]


def random_formula(rng):
    """Return the lines of a Python function with nested tests."""

    def block(depth):
        if depth == 0 or rng.random() < 0.25:
            return [f"return {rng.choice(CHANGES)}"]
        inner = [f"    {line}" for line in block(depth - 1)]
        return [f"if {rng.choice(TESTS)} == 0:", *inner, *(block(0) if depth == 1 else rest(depth))]

    def rest(depth):
        return block(depth - 1) if rng.random() < 0.3 else ["return X,Z"]

    return ["X, Z = (x*x - z*z)**2, 4*x*z*(x*x + a*x*z + z*z)", *block(3)]


def faults_modulo(p, lines):
    """Return what goes wrong at the valid inputs of F_p, by the tangent rule."""
    scope, found = {}, set()
    body = (re.sub("if (.*) == 0", rf"if (\1) % {p} == 0", line) for line in lines)
    exec("\n    ".join(["def f(x, z, a):", *body]), scope)
    for x, z, a in itertools.product(range(p), repeat=3):
        if (a * a - 4) % p and (x or z):
            t = x * pow(z, -1, p) if z else 0
            yy = (t**3 + a * t * t + t) % p
            right = (
                ((3 * t * t + 2 * a * t + 1) ** 2 - 4 * yy * (a + 2 * t), 4 * yy) if z else (1, 0)
            )
            got = [value % p for value in scope["f"](x, z, a)]
            if not any(got):
                found.add("zeros")
            elif (got[0] * right[1] - got[1] * right[0]) % p:
                found.add("wrong")
    return found


@pytest.mark.parametrize("count", [40, pytest.param(2000, marks=pytest.mark.slow)])
def test_a_proof_of_random_paths_holds_at_every_input_of_small_fields(tmp_path, count):
    verdicts = Counter()
    for seed in range(count):
        lines = random_formula(random.Random(seed))
        (tmp_path / "f.py").write_text("\n    ".join(["def f(x, z, a):", *lines]))
        judged = judge(tmp_path / "f.py", "xdbl", bind="x=X1, z=Z1", hints=False)
        verdicts[judged.verdict] += 1
        if judged:
            for p in {3, 5, 7, 11, 13} - set(judged.finding.characteristics):
                allowed = {"zeros"} if judged.finding.exceptional else set()
                assert faults_modulo(p, lines) <= allowed, (seed, p)
        else:
            assert faults_modulo(int(judged.finding.counterexample["p"]), lines), seed
    assert min(verdicts["proved"], verdicts["refuted"]) > count / 5
