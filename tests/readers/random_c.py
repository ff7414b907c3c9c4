"""Random C programs over F_251, to compare the reader with a compiler.

Each has one function `f(Q, P, out, n)`, with helpers, macros and statics of its own. An `@` stands
for the program's number, so that many fit in one file. All that a block declares is folded into the
results when it ends, so that a misreading anywhere shows.
"""

import random
from typing import NamedTuple

PRIME = 251
TYPES = """\
typedef struct { long v; } fp;
typedef struct { fp x, z; } pt;
typedef struct { pt p; fp t[2]; short k; unsigned b : 3; signed c : 4; } box;
typedef union { pt p; fp c[2]; } both;
typedef unsigned mask_t;
typedef void binary(fp *, const fp *, const fp *);
enum colour { RED, GREEN = 5, BLUE, BLACK = -2 };
void *memcpy(void *, const void *, unsigned long), *memset(void *, int, unsigned long);
"""
FIELD = {
    "void fp_add(fp *r, const fp *a, const fp *b)": "r->v = (a->v + b->v) % 251;",
    "void fp_sub(fp *r, const fp *a, const fp *b)": "r->v = (a->v + 251 - b->v) % 251;",
    "void fp_mul(fp *r, const fp *a, const fp *b)": "r->v = a->v * b->v % 251;",
    "void fp_sqr(fp *r, const fp *a)": "fp_mul(r, a, a);",
    "void fp_neg(fp *r, const fp *a)": "r->v = (251 - a->v) % 251;",
    "void fp_copy(fp *r, const fp *a)": "*r = *a;",
    "void fp_mul_small(fp *r, const fp *a, unsigned char k)": "r->v = a->v * k % 251;",
    "mask_t fp_is_zero(const fp *a)": "return -(a->v == 0);",
    "mask_t fp_is_equal(const fp *a, const fp *b)": "return -(a->v == b->v);",
    "void fp_select(fp *r, const fp *a0, const fp *a1, mask_t m)": (
        "r->v = a0->v ^ ((int)m & (a0->v ^ a1->v));"
    ),
    "void fp_cswap(fp *a, fp *b, mask_t m)": (
        "long t = (int)m & (a->v ^ b->v); a->v ^= t; b->v ^= t;"
    ),
}
PROTOTYPES = "".join(f"{head};\n" for head in FIELD)
DEFINITIONS = "".join(f"{head} {{ {body} }}\n" for head, body in FIELD.items())

# Statements that are not well defined, or keep state, and what the refusal of each must say.
FAULTS = {
    "fp u; fp_add(out, out, &u);": "before it has a value",
    "int u; if (u) fp_neg(out, out);": "before it has a value",
    "pt u, v; u.x = *out; v = u; fp_add(out, out, &v.z);": "before it has a value",
    "for (int u = 0; u < 2; u++) { fp w; if (u) fp_neg(out, &w); w = *out; }": "before it has",
    "goto in@; { fp u = *out; in@: fp_neg(out, &u); }": "before it has a value",
    "switch (1) { int u = 1; case 1: fp_mul_small(out, out, u); }": "before it has a value",
    "fp u[2] = {*out, *out}; int j = 2; fp_neg(out, &u[j]);": "outside the bounds",
    "fp u[2][2] = {{*out}}; int j = 2; u[0][j] = *out;": "outside the bounds",
    "pt u = *Q; fp_neg(out, &u.x + 1);": "outside the bounds",
    "fp u[2]; fp *w = u; w--; w++; *w = *out;": "outside the bounds",
    "fp u; int j = 2; memcpy(&u, out, j * sizeof u);": "outside the bounds",
    "fp *w; { fp u = *out; w = &u; } fp_neg(out, w);": "end of its lifetime",
    "fp *w; { w = (fp[]){*out}; } fp_neg(out, w);": "end of its lifetime",
    "fp *w = 0; if (!w) fp_neg(out, w);": "null pointer",
    "int u = 1; fp_mul_small(out, out, u++ + u);": "order that C leaves open",
    "int u = 0; u = u++;": "order that C leaves open",
    "int u = 0; fp_sub(out, &out[u++], &out[u++]);": "order that C leaves open",
    "int u = 2147483647; u++;": "overflows",
    "unsigned short u = 65535; fp_mul_small(out, out, u * u);": "overflows",
    "int u = 32; fp_mul_small(out, out, 1u << u);": "shift",
    "int u = 0; fp_mul_small(out, out, 1 / u);": "divided by zero",
    "static int u; if (u++) fp_neg(out, out);": "keeps state",
    "static fp u; fp_add(&u, &u, out); *out = u;": "keeps state",
    "const fp u = *out; fp_neg((fp *)&u, out);": "is const",
    "fp u[3] = {*out}; memcpy(u + 1, u, 2 * sizeof *u);": "overlap",
}

_NAMES = ["a", "b", "c", "d", "t", "g@"]  # few, so that they hide each other and the global
_INTEGERS = ["int", "unsigned", "long", "unsigned long", "short", "unsigned short", "_Bool"]
_INTEGERS += ["signed char", "unsigned char", "unsigned __int128", "volatile int", "enum colour"]
_NUMBERS = ["0", "1", "2", "3", "7", "-1", "-5", "200", "255", "1u", "-3u", "65535", "0x80000000"]
_NUMBERS += ["5L", "~0ul", "'a'", "010", "BLUE", "BLACK", "sizeof(box)", "K@"]
# What lies inside a variable `$` of each type, with its type. A `#` is a subscript, 0 or 1.
_PARTS = {
    "pt": [("fp", "$.x"), ("fp", "$.z")],
    "box": [("pt", "$.p"), ("fp[2]", "$.t"), ("int", "$.k"), ("int", "$.b"), ("int", "$.c")],
    "both": [("pt", "$.p"), ("fp[2]", "$.c")],
    "fp[2]": [("fp", "$[#]"), ("fp", "(*($ + #))")],
    "pt[2]": [("pt", "$[#]")],
    "int[2]": [("int", "$[#]")],
    "fp*": [("fp", "(*$)"), ("fp", "$[0]")],
    "pt*": [("pt", "(*$)"), ("fp", "$->x"), ("fp", "$->z")],
}
_MACROS = [
    "#define K@ 3",
    "#define TWICE@(x) x + x",  # without parentheses
    "#define SWAP@(x, y) do { fp s_ = x; x = y; y = s_; } while (0)",
    "#define BOTH@(x) fp_neg(x, x); fp_sqr(x, x)",  # two statements, also after an `if`
    "#define CALL@(name, ...) fp_##name(__VA_ARGS__)",
]


class Case(NamedTuple):
    """A program, how it is called, and what its refusal must say if it has a planted fault."""

    seed: int
    text: str
    n: int
    aliased: bool  # whether Q is P
    with_bodies: bool  # whether the reader sees the field functions' bodies
    fault: str | None


def case(seed):
    """Return the program of a seed."""
    writer = _Writer(random.Random(seed))
    draw = writer.random
    fault = None if seed % 8 else list(FAULTS)[seed // 8 % len(FAULTS)]
    text = writer.program(fault).replace("@", f"_{seed}")
    aliased, with_bodies = draw.random() < 0.25, draw.random() < 0.25
    return Case(seed, text, draw.randrange(-2, 6), aliased, with_bodies, FAULTS.get(fault))


class _Writer:
    def __init__(self, stream):
        self.random, self.pick = stream, stream.choice
        self.scopes = [{"g@": ("fp", True), "table@": ("int[2]", False)}]  # type, and if writable
        self.helpers = []
        self.tests = 2  # that are left, so that the paths stay few
        self.loops = self.labels = 0

    # Places and values

    def places(self, kind, text):
        yield kind, text
        for inner, pattern in _PARTS.get(kind, ()):
            yield from self.places(inner, pattern.replace("$", text))

    def place(self, wanted, writes=False):
        visible = {name: entry for scope in self.scopes for name, entry in scope.items()}
        choices = [
            [text for kind, text in self.places(declared, name) if kind == wanted]
            for name, (declared, writable) in visible.items()
            if writable or not writes
        ]
        return self.indexed(self.pick(self.pick([texts for texts in choices if texts])))

    def indexed(self, text):
        while "#" in text:
            index = self.pick("01") if self.random.random() < 0.8 else f"(({self.integer(1)}) & 1)"
            text = text.replace("#", index, 1)
        return text

    def fill(self, *patterns):
        """Return one of some patterns, with a value or a place for each capital in backticks."""
        makers = {
            "E": lambda: self.place("fp"),
            "W": lambda: self.place("fp", writes=True),
            "P": lambda: self.place("pt"),
            "R": lambda: self.place("pt", writes=True),
            "I": lambda: self.integer(2),
            "J": lambda: self.place("int", writes=True),
            "C": self.condition,
            "M": self.mask,
        }
        pieces = self.pick(patterns).split("`")
        return "".join(makers[piece]() if i % 2 else piece for i, piece in enumerate(pieces))

    def integer(self, depth):
        if not depth or self.random.random() < 0.25:
            return self.pick(_NUMBERS) if self.random.random() < 0.45 else self.place("int")
        x, y = self.integer(depth - 1), self.integer(depth - 1)
        sign = self.pick(["+", "-", "&", "|", "^", "<", "<=", ">", "==", "!=", "&&", "||"])
        return self.pick(
            [
                *[f"({x} {sign} {y})"] * 5,
                f"({x} * (signed char){y})",
                f"({x} {self.pick('/%')} (({y} & 6) - 3))",
                f"({x} >> ({y} & 7))",
                f"(({x} + 0u) % 99u << ({y} & 15))",
                f"({self.pick('-~!')} {x})",
                f"(({self.pick(_INTEGERS)}){x})",
                f"({x} ? {y} : {self.pick(_NUMBERS)})",
                f"(2 * TWICE@((signed char){x}))",
            ]
        )

    def mask(self):
        if self.tests and not self.loops and self.random.random() < 0.6:
            self.tests -= 1
            return self.fill("fp_is_zero(&`E`)", "~fp_is_zero(&`E`)", "fp_is_equal(&`E`, &`E`)")
        return self.fill("-!`I`", "-(mask_t)(`I` & 1)")

    def condition(self):
        return self.fill("`I`", "`I` & 1", "`M`")

    # Statements

    def declaration(self):
        name = self.pick([name for name in _NAMES if name not in self.scopes[-1]])
        self.scopes[-1][name] = ("", False)  # it hides the outer one in its own initialiser
        kind, *patterns = self.pick(
            [
                ("fp", "fp $ = `E`;", "fp $; fp_sqr(&$, &`E`);", "static fp $; $ = `E`;"),
                ("fp", "fp $ = `C` ? `E` : `E`;", "fp $ = {0};"),
                ("pt", "pt $ = `P`;", "pt $ = {`E`, `E`};", "pt $ = {.z = `E`};"),
                (
                    "box",
                    "box $ = {`P`, `E`, `E`, `I`, `I`};",
                    "box $ = {.t[1] = `E`, `I`, .c = 9};",
                ),
                ("both", "both $ = {`P`};", "both $ = {.c = {`E`, `E`}};"),
                ("fp[2]", "fp $[] = {`E`, `E`};", "fp $[2] = {[1] = `E`};"),
                ("fp[2]", "fp *$ = (fp[]){`E`, `E`};", "fp $[(`I` & 1) + 2]; $[0] = $[1] = `E`;"),
                ("pt[2]", "pt $[2] = {`P`, {`E`}};", "pt $[2] = {`E`, `E`, `P`};"),
                ("int[2]", "unsigned char $[2] = {`I`, `I`};", "long $[2] = {`I`};"),
                ("fp*", "fp *$ = &`W`;", "fp *$ = `C` ? &`W` : &`W`;"),
                ("pt*", "pt *$ = &`R`;"),
                *[("int", f"{self.pick(_INTEGERS)} $ = `I`;")] * 3,
            ]
        )
        text = self.fill(*patterns).replace("$", name)
        self.scopes[-1][name] = (kind, True)
        return text

    def simple(self):
        operation, sign = self.pick(["add", "sub", "mul"]), self.pick("+-^|&")
        return self.fill(
            *[f"fp_{operation}(&`W`, &`E`, &`E`);"] * 4,
            f"CALL@({operation}, &`W`, &`E`, &`E`);",
            f"{{ binary *op = fp_{operation}; op(&`W`, &`E`, &`E`); }}",
            f"fp_{self.pick(['sqr', 'neg', 'copy'])}(&`W`, &`E`);",
            "fp_mul_small(&`W`, &`E`, `I`);",
            "fp_select(&`W`, &`E`, &`E`, `M`);",
            "fp_cswap(&`W`, &`W`, `M`);",
            "`W` = `E`;",
            "`R` = (pt){`E`, `E`};",
            "SWAP@(`W`, `W`);",
            "if (`C`) BOTH@(&`W`);",
            "{ pt s_ = `P`; memcpy(&`R`, &s_, sizeof s_); }",
            "memset(&`W`, 0, sizeof(fp));",
            "{ long s_ = `I`; `J` = s_; }",
            f"{{ short s_ = `I`; `J` {sign}= s_; }}",
            "h >>= `I` & 3;",
            "{ unsigned char s_ = `I`; s_ *= 77; h += s_++; h += --s_ && s_--; h ^= s_; }",
            "h = (h++, h * 3) + 1;" if self.random.random() < 0.1 else "h -= `I`;",
            "\n#undef K@\n#define K@ " + self.pick("1249") + "\n",
            *self.helpers * 2,
        )

    def statement(self, depth, jumps):
        draw = self.random.random()
        if draw < 0.25 and len(self.scopes[-1].keys() & _NAMES) < 4:
            return self.declaration()
        if draw < 0.31 and jumps:
            return self.fill(f"if (`C`) {self.pick(jumps)}")
        return self.simple() if draw < 0.7 or not depth else self.compound(depth - 1, jumps)

    def compound(self, depth, jumps):
        form = self.pick(["if", "if", "block", "switch", "goto", "loop", "loop"])
        if form == "if":
            head = self.fill("if (`C`)")
            return f"{head} {self.block(depth, jumps)} else {self.block(0, jumps)}"
        if form == "switch":
            text = self.fill("switch ((int)(`I` % 3)) {")
            for label in self.random.sample(["case 0", "case 1", "case -1", "default"], 3):
                text += (
                    f"\n{label}: {self.block(0, [*jumps, 'break;'])} {self.pick(['break;', ''])}"
                )
            return text + "}"
        if form == "goto":
            self.labels += 1
            label = f"end{self.labels}"
            return f"{self.block(depth, [*jumps, f'goto {label};'])} {label}:;"
        if form == "block":
            return self.block(depth, jumps)
        loop = self.pick(
            [
                "for (int i = 0; i < 2; i++) $",
                "for (unsigned char i = 254; i; ++i) $",
                "for (unsigned i = 1; i < 5; i--) $",
                "{ int i = 2; while (i--) $ }",
                "{ int i = 0; do $ while (++i < 2); }",
                "{ int i = 0; for (; i++ < 2;) $ }",
                "for (int i = 0;; i += 2) { if (i > 2) break; $ }",
            ]
        )
        self.scopes.append({"i": ("int", False)})
        self.loops += 1
        body = self.block(depth, [*jumps, "break;", "continue;"])
        self.loops -= 1
        self.scopes.pop()
        return loop.replace("$", body)

    def block(self, depth, jumps, length=(1, 2), given=(), first="", last=""):
        self.scopes.append(dict(given))
        lines = [self.statement(depth, jumps) for _ in range(self.random.randint(*length))]
        for name, (declared, _) in self.scopes[-1].items():
            leaves = [leaf for leaf in self.places(declared, name) if leaf[0] in ("fp", "int")]
            if name not in ("h", "out", "P", "Q"):
                kind, text = self.pick(leaves)
                fold = f"h = 5 * h + {text};" if kind == "int" else f"fp_sub(out, &{text}, out);"
                lines.append(self.indexed(fold))
        lines.append(self.fill(last))
        self.scopes.pop()
        return "\n".join(["{", first, *lines, "}"])

    # Functions

    def function(self, head, given, depth, length, result="", first=""):
        given = {"out": ("fp[2]", True), "h": ("int", True), **given}
        last = f"fp_mul_small(out + 1, out + 1, h % 249 + 1); return {result};"
        jumps = [] if result else ["return;"]
        first = f"unsigned long h = 1; {first}"
        return f"{head}\n{self.block(depth, jumps, length, given, first, last)}"

    def helper(self, name):
        head, given, result, call = self.pick(
            [
                ("void $(pt *R, pt a, unsigned char b", "pt* pt int", "", "$(&`R`, `P`, `I`"),
                ("pt $(pt R, fp *a, long b", "pt fp* int", "`P`", "{ pt s_ = $(`P`, &`W`, `I`"),
                ("fp $(fp R[2], fp a, _Bool b", "fp[2] fp int", "`E`", "g@ = $(out, `E`, `I`"),
                (
                    "short $(box R, pt *a, short b",
                    "box pt* int",
                    "`I`",
                    "h ^= $((box){`P`}, Q, `I`",
                ),
            ]
        )
        given = {n: (kind, True) for n, kind in zip("Rab", given.split(), strict=True)}
        head = f"static {head.replace('$', name)}, pt *Q, fp *out)"
        self.loops += 1  # it may be called in one
        text = self.function(head, {"Q": ("pt*", True), **given}, 1, (1, 2), result)
        self.loops -= 1
        call = f"{call.replace('$', name)}, Q, out);"
        if result == "`E`":
            call = call.replace("g@ =", "{ fp s_ =") + " `W` = s_; }"
        self.helpers.append(call + (" `R` = s_; }" if result == "`P`" else ""))
        return text

    def program(self, fault):
        table = f"static {self.pick(['const ', ''])}short table@[] = {{-7, 300}};"
        lines = [*_MACROS, self.pick(["static fp g@;", "fp g@;"]), table]
        lines += [self.helper(f"helper{k}@") for k in range(self.random.randrange(3))]
        given = {"Q": ("pt*", True), "P": ("pt*", False), "n": ("int", True)}
        first = "g@ = P->z;" + (f" {{ {fault} }}" if fault else "")
        head = "void f@(pt *Q, const pt *P, fp *out, int n)"
        return "\n".join([*lines, self.function(head, given, 2, (3, 6), first=first), ""])
