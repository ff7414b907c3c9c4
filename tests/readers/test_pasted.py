"""Rust, Go and Magma: right code as people write it, and wrong code that looks right."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.verdicts import assert_outcome, outcome

from isoproof.prover.formulas import judge
from isoproof.readers.options import Options
from isoproof.readers.pasted import read_pasted
from isoproof.support.errors import InputError

RUST = """\
let u = (&*X1 + &*Z1).square(); // a comment
let mut v: Fq = X1 - Z1;
v.set_square();
let d = &u - &v;
let mut X3 = u * v;
let mut Z3 = d * (v + a24 * d);
"""
GO = """\
var u, v, d, X3, Z3 fp
addRdc(&u, X1, Z1)
subRdc(&v, X1, Z1)
sqr(&u, &u)
v.Square(&v)
fp2.Sub(&d, &u, &v)
mulRdc(&X3, &u, &v)
Z3.Mul(a24, &d).Add(&Z3, &v).Mul(&Z3, &d)
"""
MAGMA = """\
u := (X1 + Z1)^2; v := (X1 - Z1)^2; /* a comment */
X3 := u; X3 *:= v;
Z3 := (u - v)*(v + 1/4*(a + 2)*(u - v));
"""


def rust_function(more="", result="(X3, Z3)"):
    return f"pub fn dbl(X1: &Fq, Z1: &Fq, a24: &Fq) -> (Fq, Fq) {{\n{RUST}{more}\n{result}\n}}\n"


def go_function(more="", result="X3, Z3"):
    return f"package p\nfunc dbl(X1, Z1, a24 *fp) (fp, fp) {{\n{GO}{more}\nreturn {result}\n}}\n"


def magma_function(more="", result="X3, Z3"):
    return f"dbl := function(X1, Z1, a)\n{MAGMA}{more}\nreturn {result};\nend function;\n"


SOURCES = {
    "rs": {
        "a body": (RUST, "proved"),
        "a function": (rust_function(), "proved"),
        "small multiples": (RUST + "X3 = X3.mul8().half(); Z3.set_mul_small(4);", "proved"),
        "constants": (RUST + "X3 *= Fq::ONE + Fq::from(2u64); Z3 = Z3.mul3();", "proved"),
        "calls": (RUST + "let t = X3; mul(&mut X3, &t, &u); Z3.mul_assign(&u);", "proved"),
        "a tail in the wrong order": (RUST + "(Z3, X3)", "refuted"),
        "a tail that works in place": (RUST + "X3.set_neg()", "refuted"),
        "xor": (RUST.replace(".square()", " ^ 2"), "XOR"),
        "integer division": (RUST + "X3 *= Fq::from(3 / 2 * 2); Z3 *= 3;", "refuted"),
        "an integer that may wrap": (RUST + "X3 *= 200u8 + 57;", "may not fit"),
        "a cast": (RUST + "X3 *= 257 as u8;", "'as' is not read"),
        "shadowing": (RUST + "let X3 = u;", "refuted"),
        "shadowing in a block": (RUST + "{ let X3 = u; }", "proved"),
        "a mending in a block": (RUST + "X3 = u; { let X3 = u * v; }", "refuted"),
        "a result that is dropped": (RUST.replace("set_square", "square"), "is not used"),
        "a method that returns": (RUST + "let t = X3.square(); Z3 *= t; X3 *= t;", "proved"),
        "a method in place": (RUST + "let t = X3.square_in_place();", "refuted"),
        "a reference": (RUST + "let r = &mut X3; *r += u;", "refuted"),
        "a method through it": (RUST + "let r = &mut X3; r.set_neg();", "refuted"),
        "a copy": (RUST + "let mut t = X3; t += u; X3 += t - t;", "proved"),
        "a moved reference": (RUST + "*out = u; let r = out; r.set_neg();", "or a pointer"),
        "a store through a copy": (RUST + "let r = X1; *r = u;", "is not known"),
        "a nested comment": (RUST + "X3 = u; /* /* */ X3 = u * v; // */", "refuted"),
        "a helper with a false name": (
            "fn sqr(x: Fq) -> Fq { x + x }\n" + RUST + "X3 = sqr(X3); Z3 *= Z3;",
            "refuted",
        ),
        "its own square": ("impl Fq { fn square(self) -> Fq { self } }\n" + RUST, "may be the"),
        "its own product": ("impl Mul for Fq { fn mul(self, b: Fq) -> Fq { b } }" + RUST, "--op"),
        "its own ONE": (
            "impl Fq { const ONE: Fq = Fq::TWO; }" + rust_function("X3 *= Fq::ONE;"),
            "refuted",
        ),
        "its own a24": (
            "static a24: Fq = A;\n" + rust_function().replace(", a24: &Fq", ""),
            "outside",
        ),
        "cfg": (RUST + "X3 = u; #[cfg(test)] { X3 = u * v; }", "'#' is not read"),
        "an output that is shared": (RUST + "mul(&X3, &u, out);", "is not known"),
        "a dropped square": (RUST + "sqr(X3);", "is not known"),
        "a macro": (RUST + "swap!(X3, Z3);", "macro"),
        "a closure": (RUST + "let f = || X3 = u;", "is not read"),
        "a right edge": (
            rust_function("if Z1.iszero() != 0 { return (Fq::ONE, Fq::ZERO); }"),
            "proved",
        ),
        "a wrong edge": (
            rust_function(result="if X1.is_zero() { (*X1, *Z1) } else { (X3, Z3) }"),
            "refuted",
        ),
        "a mask compared with 1": (RUST + "if Z1.iszero() == 1 { X3 = u; }", "all ones"),
        "an inclusive loop": (RUST + "for _ in 0..=0 { X3 = u; }", "refuted"),
        "an empty loop": (RUST + "for _ in 0..0 { X3 = u; }", "proved"),
        "an index out of range": (RUST + "let t = [u; 2]; X3 += t[2];", "out of range"),
        "no value yet": (RUST + "let t; X3 += t;", "before it has a value"),
    },
    "go": {
        "a body": (GO, "proved"),
        "a function": (go_function(), "proved"),
        "a zero value": (GO + "var t fp\nadd(&X3, &X3, &t)", "proved"),
        "new": (GO + "t := new(fp).Set(&u)\nmul(&X3, &X3, t)\nmul(&Z3, &Z3, t)", "proved"),
        "return in the wrong order": (go_function(result="Z3, X3"), "refuted"),
        "xor": (GO + "k := u ^ 2", "XOR"),
        "operators": ("X3 := X1 * X1\nZ3 := Z1", "machine integers"),
        "octal": (GO + "mulSmall(&X3, &X3, 010)\nmulSmall(&Z3, &Z3, 10)", "refuted"),
        "a pointer": (GO + "p := &X3\nadd(p, p, &u)", "refuted"),
        "a pointer to a member": (
            GO + "var R pt\np := &R.x\nR = pt{x: u}\nadd(&X3, &X3, p)",
            "refuted",
        ),
        "a copy": (GO + "t := X3\nadd(&t, &t, &u)\nsub(&t, &t, &t)\nadd(&X3, &X3, &t)", "proved"),
        "a pointer that a method returns": (GO + "p := X3.Set(&X3)\np.Neg(p)", "refuted"),
        "what may be a pointer": ("t := X1\nadd(t, t, Z1)\n" + GO, "or a pointer"),
        "a receiver that may be one": ("t := X1\nt.Add(t, Z1)\n" + GO, "or a pointer"),
        "a struct that may be one": ("Q := P\nadd(&Q.x, X1, Z1)\n" + GO, "or a pointer"),
        "the original of a copy": ("t := X1\nadd(X1, X1, Z1)\n" + GO, "or a pointer"),
        "an input overwritten": ("add(X1, X1, Z1)\n" + GO, "refuted"),
        "a declaration in a block": (GO + "X3 = u\n{\nX3 := v\nmul(&X3, &X3, &u)\n}", "refuted"),
        "one operand of a product": (GO + "X3.Mul(&u)", "is not known"),
        "a product of integers": (GO + "mul512(&X3, &X3, &u)", "is not known"),
        "a quotient of integers": (GO + "X3.Div(&X3, &u)", "is not known"),
        "a result that may be its operand": (GO + "t := neg(&X3)", "is not known"),
        "limbs": (GO + "one := fp{1}\nmul(&X3, &X3, &one)", "limbs"),
        "a helper with a false name": (go_function() + "func sqr(z, x *fp) { *z = *x }", "refuted"),
        "a helper that takes a copy": (
            go_function("spoil(X3)") + "func spoil(x fp) { sqr(&x, &x) }",
            "proved",
        ),
        "a function in a variable": (go_function() + "var sqr = cube", "gives sqr a value"),
        "a global": (go_function("mul(&X3, &X3, &one)") + "var one = two", "outside"),
        "state": (go_function("add(&total, &total, &u)"), "outlives the call"),
        "an embedded struct": (
            "type in struct { x fp }\n" + go_function("var R out\nR.in.x = u"),
            "embedded",
        ),
        "defer": (go_function("defer neg(&X3, &X3)"), "'defer' is not read"),
        "a loop": (GO + "for i := 0; i < 3; i++ {\nneg(&X3, &X3)\n}", "refuted"),
        "an even loop": (GO + "for i := uint32(0); i <= 3; i++ {\nneg(&X3, &X3)\n}", "proved"),
    },
    "m": {
        "a body": (MAGMA, "proved"),
        "a function": (magma_function("if Z3 eq 0 then return 1, 0; end if;"), "proved"),
        "a wrong edge": (magma_function("if Z3 eq 0 then return 0, 1; end if;"), "refuted"),
        "a sequence": (magma_function("P := [X3, Z3]; Q := P; Q[1] := u;", "P"), "proved"),
        "indices from 1": (MAGMA + "P := [X3, Z3]; X3 := P[0];", "out of range"),
        "Explode": (MAGMA + "Z3, X3 := Explode(<X3, Z3>);", "refuted"),
        "a power and a sign": (MAGMA + "X3 *:= -2^2; Z3 *:= F!4;", "refuted"),
        "a negative power": (MAGMA + "X3 *:= 2^-1; Z3 /:= 2;", "proved"),
        "div": (MAGMA + "X3 *:= 3 div 2; Z3 *:= 3/2;", "refuted"),
        "div of an element": (MAGMA + "X3 := 2*X3 div 2;", "of integers"),
        "mod": (MAGMA + "X3 := X3 mod 7;", "of integers"),
        "an equation": (MAGMA + "X3 := u; X3 = u*v;", "':=' was expected"),
        "a line that goes on": (MAGMA + "X3 := X3\n- u;", "refuted"),
        "into the integers": (MAGMA + "X3 := Integers()!X3;", "a field's name"),
        "a loop": (MAGMA + "for i in [1..1] do X3 := u; end for;", "refuted"),
        "a helper's first value": (
            "function two(x) return x, 2*x; end function;\n" + MAGMA + "X3 := two(X3);",
            "proved",
        ),
        "a captured value": (
            "k := 2; f := function(x) return k*x; end function; k := 1;\n" + MAGMA + "X3 := f(X3);",
            "outside this function",
        ),
        "a helper defined twice": (
            "f := function(x) return x; end function;" * 2 + MAGMA + "X3 := f(X3);",
            "more than once",
        ),
        "a procedure": (MAGMA + "Negate(~X3);", "is not read"),
    },
}


@pytest.mark.parametrize(("suffix", "kind"), [(s, kind) for s in SOURCES for kind in SOURCES[s]])
def test_sources(tmp_path, suffix, kind):
    text, expected = SOURCES[suffix][kind]
    functions = ["dbl"] * ("func dbl" in text)
    assert_outcome(outcome(tmp_path, f"f.{suffix}", text, functions=functions), expected)


@pytest.mark.parametrize("text", [RUST, GO, go_function(), magma_function()])
def test_a_text_shows_its_language(text):
    assert judge(text, "xdbl")


def test_a_struct_is_judged_by_its_members_names(tmp_path):
    bind = "return.x=X3, return.z=Z3"
    right, wrong = (
        rust_function(result=f"Point {{ {r} }}") for r in ("z: Z3, x: X3", "z: X3, x: Z3")
    )
    assert outcome(tmp_path, "f.rs", right, bind=bind) == "proved"
    assert outcome(tmp_path, "f.rs", wrong, bind=bind) == "refuted"


def test_a_literal_zeroes_the_members_that_it_leaves_out(tmp_path):
    edge = "if P.x.IsZero() {\n*P = pt{%s}\nreturn\n}\n"
    text = f"func dbl(P *pt, a24 *fp) {{\n{edge}X1, Z1 := &P.x, &P.z\n{GO}P.x, P.z = X3, Z3\n}}"
    options = {"bind": "P.x=X1, P.z=Z1, P.x=X3, P.z=Z3, one=1"}
    assert outcome(tmp_path, "f.go", text % "x: one", **options) == "proved"
    assert outcome(tmp_path, "f.go", text % "z: one", **options) == "refuted"


def test_an_output_may_be_an_input(tmp_path):
    text = "func dbl(Q, P *pt, a24 *fp) {\nX1, Z1 := &P.x, &P.z\n" + GO + "Q.x = X3\nQ.z = Z3\n%s}"
    options = {"bind": "P.x=X1, P.z=Z1, Q.x=X3, Q.z=Z3", "alias": "Q=P"}
    assert outcome(tmp_path, "f.go", text % "", **options) == "proved"
    late = text % "mul(&Q.x, &Q.x, X1)\nmul(&Q.z, &Q.z, X1)\n"
    assert outcome(tmp_path, "f.go", late, bind=options["bind"]) == "proved"
    assert outcome(tmp_path, "f.go", late, **options) == "refuted"


WORDS = [*"()[]{}<>=+-*/^,;:.&!#\n", "X1", "u", "2", "0", ":=", "::", "..", "let ", "mut ", "var "]
WORDS += [
    "fn ",
    "func ",
    "function",
    "end ",
    "if ",
    "for ",
    "return ",
    "impl ",
    "const ",
    "mul",
    "f",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_text_is_read_or_refused(words):
    for language, body in (("Rust", RUST), ("Go", GO), ("Magma", MAGMA)):
        try:
            assert read_pasted(body + "".join(words), "f", Options(), language)
        except InputError as error:
            assert str(error).startswith("f")
