"""A field function is read if it can be, tried if it works on limbs, and listed if trusted."""

import re

import pytest
from readers.c_doubling import FIELDS, doubling, header, verdict

EACH = "for (int i = 0; i < 3; i++)"
# At O, s and d are equal, so this may choose either of them.
CHOOSE = "fp2_select(&s, &s, &d, fp2_is_zero(&P->z));"


def changed(field, function, old, new):
    body = FIELDS[field][1][function]
    assert old in body
    return field, function, body.replace(old, new)


@pytest.mark.parametrize("field", FIELDS)
def test_right_functions_are_accepted_and_counted_alike(field):
    found = verdict(header(field) + doubling(), alias="Q=P")
    assert found.startswith("proved") and "3M + 2S + 4a" in found


def test_the_verdict_lists_what_is_trusted():
    assert re.search(
        "fp2_add as add, fp2_sub as sub, fp2_mul as mul; these work on limbs",
        verdict(header("word") + doubling()),
    )
    found = verdict(header("coordinates") + doubling())
    assert "found to do what they say, with i² = -1: fp2_add, fp2_sub, fp2_mul" in found
    assert "fp_add as add, fp_sub as sub, fp_mul as mul; these" in found
    renamed = (header() + doubling()).replace("fp2_sub", "minus")
    assert "minus as sub" in verdict(renamed, op="minus=sub")


def test_a_body_of_field_operations_is_read_whatever_op_says():
    text = header(sqr="fp2_add(r, a, a);") + doubling()
    assert verdict(text, op="fp2_sqr=sqr").startswith("refuted")


BELIED = [
    changed("word", "add", "+", "-"),
    changed("word", "sub", "a->v - b->v", "b->v - a->v"),
    changed("word", "mul", "431", "433"),
    ("word", "add", "r->v = (uint8_t)a->v + b->v; r->v %= 431;"),
    ("word", "is_zero", "return -((uint8_t)a->v == 0);"),
    changed("word", "mul", "a->v * b->v", "(short)(a->v * b->v)"),
    ("word", "sqr", "r->v = 2 * a->v % 431;"),
    ("word", "add", "r->v = (r->v + a->v + b->v) % 431;"),
    ("word", "mul", "r->v = 0; r->v = a->v * b->v % 431;"),  # wrong if r is a
    ("word", "mul", "r->v = a->v * b->v % 431; ((fp2 *)b)->v = 0;"),
    ("word", "is_zero", "return -(a->v != 0);"),
    ("word", "is_zero", "return -(a->v < 2);"),
    ("word", "select", "r->v = a0->v + a1->v;"),
    changed("words", "add", "a->im + b->im", "a->im"),
    changed("words", "mul", "- a->im", "+ a->im"),  # i² = 1
    changed("words", "sqr", "2 * a->re", "a->re"),
    changed("words", "sqr", "- a->im", "- 2 * a->im"),
    changed("words", "mul", "long re =", "long re = r->re ="),  # wrong if r is a
    changed("limbs", "add", "i < 3", "i < 2"),
    changed("limbs", "add", "+ b", "- b"),
    changed("limbs", "add", "+ b", "^ b"),
    changed("limbs", "add", "] = a", "] += a"),
    changed("limbs", "sub", "a->v[i] - b->v[i]", "b->v[i] - a->v[i]"),
    changed("limbs", "mul", "* b->v[j]", "+ b->v[j]"),
    changed("limbs", "mul", "{0};", "{0}; r->v[2] = 0;"),  # wrong if r is a
    ("limbs", "add", "*r = (fp2){{a->v[0] + b->v[0], a->v[1] + b->v[1]}};"),
    ("limbs", "sqr", f"{EACH} r->v[i] = 2 * a->v[i];"),
    changed("limbs", "is_zero", " | a->v[2]", ""),
    changed("limbs", "is_zero", "((a", "((uint32_t)(a"),
    changed("limbs", "select", "i < 3", "i < 1"),
    changed("montgomery", "mul", "* get(b)", "+ get(b)"),
    changed("montgomery", "sub", "get(a) + 40961 - get(b)", "get(b) + 40961 - get(a)"),
    changed("coordinates", "add", "fp_add(&r->im", "fp_sub(&r->im"),
    changed("coordinates", "add", "fp_add(&r->im, &a->im, &b->im);", ""),
    changed("coordinates", "mul", "fp_sub(&r->re", "fp_add(&r->re"),
    changed("coordinates", "mul", "&t, &a->im, &b->im);", "&t, &a->im, &b->im); r->re = s;"),
    changed("coordinates", "is_zero", ") & fp", ") | fp"),
]


@pytest.mark.parametrize(("field", "function", "body"), BELIED)
def test_a_body_that_belies_its_name_is_refused(field, function, body):
    chooses = function in ("is_zero", "select")
    middle = CHOOSE.replace("fp2_select(&s", "t = d; fp2_select(&t") + " s = t;" if chooses else ""
    options = {"op": "fp2_select=select:mask"} if field == "coordinates" else {}
    found = verdict(header(field, **{function: body}) + doubling(middle), **options)
    if field == "coordinates" and not found.startswith("refused"):
        assert found.startswith("refuted")
    else:
        assert re.match(r"refused: .*fp2_\w+ .*its body does something else", found)


@pytest.mark.parametrize(
    ("field", "function", "body", "reason"),
    [
        ("word", "sqr", "fp2_mul(r, a, a); r->v ^= 1;", "mixes that with field operations"),
        ("word", "sqr", "double unused = 1; *r = *a;", "to trust its name"),
        ("word", "sqr", "void log(void); log(); *r = *a;", "to trust its name"),
        ("word", "sqr", "static int k; r->v = (a->v * a->v + k++ / 99) % 431;", "keeps state"),
        ("word", "sqr", "long k; r->v = (a->v * a->v + k) % 431;", "before it has a value"),
        (*changed("limbs", "add", "i < 3", "i <= 3"), "outside the bounds"),
        (*changed("limbs", "mul", " = {0}", ""), "before it has a value"),
    ],
)
def test_a_body_that_cannot_be_trusted_is_refused(field, function, body, reason):
    assert re.match(f"refused: .*{reason}", verdict(header(field, **{function: body}) + doubling()))


def test_a_function_that_another_name_stands_for_is_refused():
    text = header().replace("fp2 *b);\nvoid fp2_mul", 'fp2 *b) __asm__("fp2_add");\nvoid fp2_mul')
    assert "stand for something else" in verdict(text + doubling())


def test_scratch_space_that_a_trusted_function_uses_is_refused():
    mul = "g.v = a->v * b->v; r->v = g.v % 431;"
    text = header("word", mul=mul).replace("} point;", "} point; fp2 g;")
    assert verdict(text + doubling()).startswith("proved")
    assert "also used by fp2_mul" in verdict(text + doubling("g = s; fp2_mul(&t, &d, &d); s = g;"))


@pytest.mark.parametrize(
    ("constant", "right"),
    [
        ("static const fp2 one = {1};", True),
        ("extern const fp2 one;", True),
        ("static const fp2 one = {2};", False),
        ("static const fp2 one = {100};", False),
        ("static const fp2 one = {0, 1};", False),
        ("static const fp2 one = {1, 1};", False),
        ("static const fp2 one;", False),
        ("fp2 one = {1};", False),
        ("extern const fp2 a_plus_one;\n#define one a_plus_one", False),
    ],
)
def test_a_constant_is_its_value_before_it_is_its_name(constant, right):
    found = verdict(header("words") + doubling("fp2_mul(&s, &s, &one);", constant))
    assert found.startswith("proved") == right


def test_a_mask_must_be_all_ones():
    choose = "fp2_sub(&t, &d, &d); fp2_select(&t, &t, &d, {}); d = t;"
    word = header("word")
    assert verdict(word + doubling(choose.format("-1"))).startswith("proved")
    for mask in ("1", "0xff", "(uint8_t)-1", "!0", "-!fp2_is_zero(&P->z) >> 31 & 1"):
        assert verdict(word + doubling(choose.format(mask))).startswith("refuted"), mask
    assert verdict(header("limbs") + doubling(choose.format("1"))).startswith("proved")  # c ? :
    # At O the operands are equal, and then any mask will do.
    negated = doubling(CHOOSE.replace("fp2_is", "-fp2_is"))
    assert re.match("(?s)proved.*neither its false nor its true", verdict(word + negated))
    assert verdict(header() + negated).startswith("proved")


def test_a_choice_without_a_body_needs_its_convention():
    text = header() + doubling("fp2_sub(&t, &d, &d); fp2_select(&d, &t, &d, 1);")
    assert "whether true is 1 or all ones" in verdict(text)
    assert verdict(text, op="fp2_select=select:bit").startswith("proved")
    assert verdict(text, op="fp2_select=select_first:bit").startswith("refuted")
    assert verdict(text, op="fp2_select=select:mask").startswith("refuted")
    unknown = header() + doubling("fp2_select(&s, &s, a24, -fp2_is_zero(&P->z));")
    assert re.match("refused: .*whether true is 1 or all ones", verdict(unknown))
    assert "which operand" in verdict((header() + doubling(CHOOSE)).replace("*a1", "*b"))


def test_a_function_of_the_prime_field_does_not_serve_for_the_extension():
    arrays = (
        "typedef unsigned long fp[3]; typedef fp fp2[2]; typedef struct { fp2 x, z; } point;\n"
        "typedef void binary(fp2, const fp2, const fp2); binary fp2_add, fp2_sub, fp2_mul;\n"
        "void fp2_sqr(fp2, const fp2), fp_add(unsigned long *, unsigned long *, unsigned long *);\n"
    )
    right = (
        doubling()
        .replace("&", "")
        .replace("fp2 *a24", "fp2 a24")
        .replace("t = s; fp2_mul(t, t", "fp2_mul(t, s")
    )
    assert verdict(arrays + right).startswith("proved")
    assert verdict(arrays + right.replace("fp2_add(t", "fp_add(t")).startswith("refused")
    fragment = doubling().replace("fp2_add(&t", "fp_add(&t")
    assert re.match("refused: .*of two fields", verdict(fragment))


def test_a_fault_after_work_on_a_coordinate_is_the_one_that_is_named():
    middle = "fp_add(&t.re, &s.re, &s.re); fp_add(&t.re, &t.re, &t.im);"
    assert "t.im is read before" in verdict(header("coordinates") + doubling(middle))
