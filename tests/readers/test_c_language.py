"""C that means something else than it seems to: it is read as a compiler reads it, or refused."""

import re

import pytest
from readers.c_doubling import BIND, doubling, header, verdict

SPOIL = "fp2_add(&s, &s, &s);"
HELPER = "static void spoil(fp2 *a) { fp2_add(a, a, a); }"

# The statements in the middle of a right doubling, and what stands before it.
WRONG = {
    "a line continued in a comment": (f"{SPOIL} // undone \\\n s = t;", ""),
    "a dangling else": (f"if (1) if (0) t = s; else {SPOIL}", ""),
    "an octal number": (f"if (010 != 10) {SPOIL}", ""),
    "a comparison of signed and unsigned": (f"if (-1 > 1u) {SPOIL}", ""),
    "a promotion": (f"uint8_t k = 0; if (~k != 255) {SPOIL}", ""),
    "a bit-field that wraps": (f"struct {{ unsigned b : 1; }} f = {{1}}; if (!++f.b) {SPOIL}", ""),
    "a signed bit-field": (f"struct {{ signed b : 1; }} f = {{1}}; if (f.b != 1) {SPOIL}", ""),
    "a bool": (f"_Bool k = 256; if (k) {SPOIL}", ""),
    "an enum that goes on": (f"enum {{ A = 3, B }}; if (B == 4) {SPOIL}", ""),
    "falling through": (f"switch (1) {{ case 1: t = s; case 2: {SPOIL} }}", ""),
    "a goto": (f"t = s; {SPOIL} goto on; s = t; on:;", ""),
    "a goto backwards": (f"int k = 0; up: if (k) {SPOIL} if (!k++) goto up;", ""),
    "an operand of sizeof": (f"t = s; {SPOIL} (void)sizeof(s = t);", ""),
    "a short circuit": (f"t = s; {SPOIL} (void)(0 && (s = t, 1));", ""),
    "a shadow": (f"t = s; {SPOIL} {{ fp2 s; s = t; }}", ""),
    "a function pointer": ("void (*fp2_copy)(fp2 *) = spoil; fp2_copy(&s);", HELPER),
    "a table of functions": ("ops[0](&s);", HELPER + " void (*const ops[])(fp2 *) = {spoil};"),
    "a macro for a field function": ("\n#define fp2_sub fp2_add\n", ""),
    "a macro for a variable": ("t = s;\n#define d t\n", ""),
    "a statement expression": (f"(void)({{ {SPOIL} 0; }});", ""),
    "a union": ("union { fp2 a, b; } u = {s}; spoil(&u.b); s = u.a;", HELPER),
    "a volatile flag": (f"volatile int k = 1; if (k) {SPOIL}", ""),
    "a barrier": (f'int k = 1; __asm__ volatile("" : "+r"(k)); if (k) {SPOIL}', ""),
    "a helper named as a copy": (
        "point u = {s, d}; copy_point(&u, &u); s = u.x;",
        "void copy_point(point *r, const point *a) { r->x = a->z; }",
    ),
    "a helper named memcpy": (
        "move(&s, &s, sizeof s);",
        "void *own(void *r, const void *a, size_t n) { fp2_add(r, a, a); return r; }\n"
        "#define move own",
    ),
    "memset": ("memset(&d, 0, sizeof d);", ""),
    "a fault at one point only": ("if (fp2_is_zero(&P->z)) d = P->z;", ""),
    "a fault where two values meet": (f"fp2_sub(&t, &d, a24); if (fp2_is_zero(&t)) {SPOIL}", ""),
    "an early return": ("if (fp2_is_zero(&P->x)) { *Q = *P; return; }", ""),
    "a result that is overwritten": ("point u; Q->x = s; Q->z = d; Q = &u;", ""),
}
REFUSED = {
    "an unset value": ("fp2_add(&s, &s, &t);", "", "t is read before it has a value"),
    "an unset value on one path": (
        "if (!fp2_is_zero(&d)) t = d; fp2_sqr(&d, &t);",
        "",
        "t is read before",
    ),
    "a missing return": ("s = same(s);", "fp2 same(fp2 a) { }", "returns no value"),
    "a dangling pointer": ("s = *at(s);", "fp2 *at(fp2 a) { fp2 *p = &a; return p; }", "lifetime"),
    "the next member": ("point u = {s, d}; d = (&u.x)[1];", "", "outside the bounds"),
    "a negative index": ("fp2 u[1] = {s}; int k = -1; s = u[k];", "", "outside the bounds"),
    "unsequenced arguments": (
        "fp2 u[] = {s, d}, *p = u; fp2_sub(&t, p++, p++);",
        "",
        "order that C leaves open",
    ),
    "calls in an open order": (
        "int k = 0; if (up(&k) < up(&k)) t = s;",
        "int up(int *k) { return ++*k; }",
        "order that C leaves open",
    ),
    "restrict": (
        "both(&s, &s);",
        "void both(fp2 *restrict r, const fp2 *restrict a) { *r = *a; }",
        "restrict",
    ),
    "a write to a constant": ("const fp2 c = s; *(fp2 *)&c = d;", "", "is const"),
    "a first call": (f"static int seen; if (seen) {SPOIL} seen = 1;", "", "keeps state"),
    "a counter": (f"if (++calls == 1000) {SPOIL}", "static int calls;", "keeps state"),
    "a global of the last call": ("t = last; last = s; s = t;", "fp2 last;", "keeps state"),
    "a static that another function sets": (
        f"if (mode) {SPOIL}",
        "static int mode; void set(void) { mode = 1; }",
        "keeps state",
    ),
    "a static that is set through a pointer to const": (
        f"if (mode) {SPOIL}",
        "static int mode; void set(void) { const int *p = &mode; *(int *)p = 1; }",
        "keeps state",
    ),
    "a global flag": (f"if (mode) {SPOIL}", "int mode = 0;", "depends on mode"),
    "a register of a device": (f"if (*(volatile int *)4096) {SPOIL}", "", "used as an address"),
    "an address": (f"if ((uintptr_t)Q & 16) {SPOIL}", "", "used as an integer"),
    "a limb": ("s.v[0] ^= 1;", "", "a part of the field element s"),
    "a limb in a test": (f"if (s.v[1] == 7) {SPOIL}", "", "a part of the field element s"),
    "a byte": ("((char *)&s)[3] = 0;", "", "a part of the field element s"),
    "memcpy of a part": ("memcpy(&s, &d, 8);", "", "a part of d"),
    "memcpy of a pointer's size": ("memcpy(&t, &s, sizeof &s); s = t;", "", "a part of s"),
    "memset of a part": ("memset(&s, 0, sizeof s - 1);", "", "a part of s"),
    "memset with ones": ("memset(&s, 1, sizeof s);", "", "fills a fp2 with bytes"),
    "memcmp": (f"if (!memcmp(&s, &d, sizeof s)) {SPOIL}", "", "unknown function memcmp"),
    "a union with bytes": (
        "union { fp2 e; char c[24]; } u = {s}; u.c[0] = 1; s = u.e;",
        "",
        "written as another type",
    ),
    "assembly": ('__asm__("incq %0" : "+m"(s));', "", "assembly is not read"),
    "assembly that sets a value": (
        f'int k = 0; __asm__("" : "=r"(k)); if (k) {SPOIL}',
        "",
        "assembly is not read",
    ),
    "variadic arguments": ("all(1, &s);", "void all(int n, ...) { }", "takes 1 arguments"),
    "a function that is not known": ("hook(&s);", "void (*hook)(fp2 *);", "is not known"),
    "a function without a body": ("tidy(&s);", "void tidy(fp2 *);", "unknown function tidy"),
    "a computed goto": (f"void *p = &&on; goto *p; {SPOIL} on:;", "", "is not read"),
    "a generic selection": (f"if (_Generic(1L, long: 1, default: 0)) {SPOIL}", "", "is not read"),
    "a choice without its middle": (f"int k = 1; if (k ?: 0) {SPOIL}", "", "is not read"),
    "a range of cases": (f"switch (2) {{ case 1 ... 3: {SPOIL} }}", "", "is not read"),
    "floating point": (f"if (0.1 + 0.2 != 0.3) {SPOIL}", "", "is not read"),
    "a cleanup": (
        "{ __attribute__((cleanup(end))) fp2 *p = &s; }",
        "void end(fp2 **p) { fp2_sqr(*p, *p); }",
        "attribute of p",
    ),
    "an assertion with an effect": ("assert((s = d, 1));", "", "NDEBUG matters"),
    "an assertion that calls what may write": (
        "assert(is_tidy(&s));",
        "int is_tidy(fp2 *);",
        "unknown function is_tidy",
    ),
    "a failing assertion": ("assert(sizeof s == 1);", "", "assertion fails"),
    "an endless loop": ("for (;;) {}", "", "does this loop ever end"),
    "too many paths": (
        "t = s; for (int i = 0; i < 9; i++) { fp2_add(&t, &t, &d); fp2_is_zero(&t); }",
        "",
        "more than 256 paths",
    ),
    "a square root": ("fp2_sqrt(&s);", "void fp2_sqrt(fp2 *);", "square roots"),
    "code for one compiler": (f"#ifndef __clang__\n{SPOIL}\n#endif", "", "another for GCC"),
    "code for a newer compiler": (f"if (__GNUC__ > 4) {SPOIL}", "", "another for GCC"),
    "code for an optimiser": (f"#ifdef __OPTIMIZE__\n{SPOIL}\n#endif", "", "another for GCC"),
    "the sign of char": (f"char k = 200; if (k > 0) {SPOIL}", "", "whether char is signed"),
    "a builtin": (f"if (__builtin_constant_p(a24)) {SPOIL}", "", "unknown function"),
}
RIGHT = {
    "while and switch": (
        f"int k = 3; while (k--) switch (k) {{ case 7: {SPOIL} default: continue; }}",
        "",
    ),
    "a struct by value": ("point u = {s, d}; f(u); s = u.x;", "void f(point u) { u.x = u.z; }"),
    "scratch space": ("scratch = s; s = scratch;", "static fp2 scratch;"),
    "a static table": (f"if (table[1] != 4) {SPOIL}", "static int table[] = {3, 4};"),
    "counters": ("static int calls; calls++; products += 3;", "long products;"),
    "a hint to unroll": ("#pragma GCC unroll 2\nfor (int i = 0; i < 2; i++) t = s;", ""),
    "printing": ('printf("%d", 1);', "int printf(const char *, ...);"),
    "a selection that changes nothing": ("t = P->z; if (fp2_is_zero(&t)) s = d;", ""),
    "a compiler's macro that changes nothing": (
        "MAYBE int k;",
        "#ifdef __clang__\n#define MAYBE __attribute__((unused))\n#else\n#define MAYBE\n#endif",
    ),
    "an error in another function": ("", "void other(void) { no_such_variable++; }"),
}


@pytest.mark.parametrize(("middle", "before"), WRONG.values(), ids=WRONG)
def test_wrong_code_is_refuted(middle, before):
    assert verdict(header() + doubling(middle, before)).startswith("refuted")


@pytest.mark.parametrize(("middle", "before", "reason"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_known_is_refused_at_its_line(middle, before, reason):
    text = header() + doubling(middle, before)
    found = re.fullmatch(rf"refused: the text, line (\d+), column \d+: .*{reason}.*", verdict(text))
    assert found, verdict(text)
    line = text.split("\n")[int(found[1]) - 1]
    assert line and (line in f"{middle}\n{before}" or "fp2_mul(&Q->x" in line)


@pytest.mark.parametrize(("middle", "before"), RIGHT.values(), ids=RIGHT)
def test_right_code_is_proved(middle, before):
    assert verdict(header() + doubling(middle, before)).startswith("proved")


def test_a_path_that_leaves_a_result_unwritten_is_not_proved():
    text = header() + doubling("if (fp2_is_zero(&P->z)) return;")
    assert re.match(r"refused: .*Q\.x gets no value if P->z = 0", verdict(text))


def test_the_configuration_is_chosen_and_named():
    text = header() + doubling(f"#if defined(FAST) || defined(__AVX512F__)\n{SPOIL}\n#endif")
    assert re.match("(?s)proved.*read with FAST, __AVX512F__ not defined", verdict(text))
    assert verdict(text, define="FAST").startswith("refuted")
    text = header() + doubling(f"#ifndef __clang__\n{SPOIL}\n#endif")
    assert verdict(text, define="__clang__").startswith("proved")
    assert verdict(text, define="__GNUC__=14").startswith("refuted")


def test_a_flag_in_a_struct_and_a_returned_value():
    text = (header() + doubling()) + (
        "enum form { RAW, NORMAL }; typedef struct { fp2 a24; enum form normalized; } curve;\n"
        "point twice(point P, const curve *E) { point Q; dbl(&Q, &P, &E->a24);\n"
        "    return E->normalized == NORMAL ? Q : P; }"
    )
    options = {"functions": "twice", "bind": BIND.replace("Q->", "return.") + ", E->a24=(a+2)/4"}
    assert verdict(text, assume="E->normalized=1", **options).startswith("proved")
    assert verdict(text, assume="E->normalized=0", **options).startswith("refuted")
    assert "--assume 'E->normalized=1'" in verdict(text, **options)
    assert "cannot hold" in verdict(text, assume="E->normalized=2^32+1", **options)


def test_an_output_may_be_an_input():
    safe, unsafe = doubling(), doubling("Q->z = s; fp2_sub(&d, &P->x, &P->z); fp2_sqr(&d, &d);")
    assert "also proved when called with Q=P" in verdict(header() + safe, alias="Q=P")
    assert verdict(header() + unsafe).startswith("proved")
    assert re.match("(?s)refuted.*Q=P", verdict(header() + unsafe, alias="Q=P"))
    assert verdict(header() + unsafe, alias="P=Q").startswith("refuted")
    overwrites = header() + doubling()  # Q->x is written before a24 is read
    assert verdict(overwrites, alias="Q->x=a24").startswith("refuted")
    assert verdict(overwrites, alias="Q->z=a24").startswith("proved")
    compares = header() + doubling(f"if (Q == P) {SPOIL}")
    assert verdict(compares, alias="Q=P").startswith("refuted")
    assert "no function has both" in verdict(header() + safe, alias="Q=R")


@pytest.fixture
def files(tmp_path):
    def write(**texts):
        (tmp_path / "field.h").write_text(header())
        for name, text in texts.items():
            (tmp_path / f"{name}.c").write_text(f'#include "field.h"\n{text}')
        return [tmp_path / f"{name}.c" for name in texts]

    return write


def test_each_file_has_its_own_statics(files):
    own = "static const int k = 0; static void step(fp2 *a) { if (k) fp2_sqr(a, a); }"
    other = own.replace("= 0", "= 1") + " void far(fp2 *a) { step(a); }"
    assert verdict(files(b=other, a=doubling("step(&s);", own))).startswith("proved")
    far = doubling("far(&s);", own + " void far(fp2 *);")
    assert verdict(files(a=far, b=other)).startswith("refuted")
    hidden = doubling("step(&s);", "void step(fp2 *);")
    assert "unknown function step" in verdict(files(a=hidden, b=other))


def test_a_header_that_calls_itself_the_system_s_is_read(files):
    (source,) = files(a=doubling())
    source.with_name("field.h").write_text("#pragma GCC system_header\n" + header(sqr="*r = *a;"))
    assert verdict(source).startswith("refuted")


def test_a_body_in_another_file_is_read(files):
    cube = "void fp2_sqr(fp2 *r, const fp2 *a) { fp2 t; fp2_mul(&t, a, a); fp2_mul(r, &t, a); }"
    assert verdict(files(a=doubling(), b=cube)).startswith("refuted")
    weak = "__attribute__((weak)) void fp2_sqr(fp2 *r, const fp2 *a) { fp2_mul(r, a, a); }"
    assert "fp2_sqr is defined twice" in verdict(files(a=doubling("", weak), b=cube))
    narrow = doubling("far(&s, 1);", "void far(fp2 *, long);")
    assert "not declared as it is defined" in verdict(
        files(a=narrow, b="void far(fp2 *a, int k) {}")
    )


@pytest.mark.parametrize("encoding", ["latin-1", "shift-jis", "utf-16", "utf-8-sig"])
def test_comments_may_be_in_any_encoding(tmp_path, encoding):
    comment = "/* ×° */\r\n"
    (tmp_path / "field.h").write_bytes((comment + header()).encode(encoding))
    (tmp_path / "a.c").write_bytes(f'{comment}#include "field.h"\n{doubling()}'.encode(encoding))
    assert verdict(tmp_path / "a.c").startswith("proved")


@pytest.mark.parametrize(("middle", "left"), [("d = *kept;", None), ("t = *kept;", "kept")])
def test_what_is_handed_on_is_unchecked_unless_a_part_is_computed_from_it(middle, left):
    prepare = "void prepare(fp2 *kept, const point *P) { fp2 u; fp2_sub(&u, &P->x, &P->z); "
    text = header() + doubling(middle, prepare + "fp2_sqr(kept, &u); }")
    text = text.replace("const fp2 *a24)", "const fp2 *a24, const fp2 *kept)")
    found = verdict(text, functions=["prepare", "dbl"])
    assert found.startswith("proved")
    assert re.findall(r"unchecked: +(\w+)", found) == ([left] if left else [])


def test_the_notes_list_the_macros_that_are_left_open():
    before = "#ifndef __LINE__\n#error\n#endif\n#ifdef FAST\n#error\n#endif"
    found = verdict(header() + doubling(before=before))
    assert found.startswith("proved") and "read with FAST not defined (see -D)" in found
