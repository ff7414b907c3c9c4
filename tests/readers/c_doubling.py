"""A right doubling in C over several fields' code, which tests spoil in one place."""

from isoproof.prover.formulas import judge
from isoproof.support.errors import InputError

BIND = "P->x=X1, P->z=Z1, Q->x=X3, Q->z=Z3"
HEADS = {
    "add": "void fp2_add(fp2 *r, const fp2 *a, const fp2 *b)",
    "sub": "void fp2_sub(fp2 *r, const fp2 *a, const fp2 *b)",
    "mul": "void fp2_mul(fp2 *r, const fp2 *a, const fp2 *b)",
    "sqr": "void fp2_sqr(fp2 *r, const fp2 *a)",
    "is_zero": "uint32_t fp2_is_zero(const fp2 *a)",
    "select": "void fp2_select(fp2 *r, const fp2 *a0, const fp2 *a1, uint32_t c)",
}
_STANDARD = (  # the system's headers would take most of the time
    "typedef unsigned char uint8_t; typedef int int32_t; typedef unsigned uint32_t; "
    "typedef unsigned long uint64_t, uintptr_t, size_t; "
    "void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);"
)
_EACH = "for (int i = 0; i < 3; i++)"
# The type of an element, and the bodies that the reader sees.
FIELDS = {
    "prototypes": ("typedef struct { uint64_t v[3]; } fp2;", {}),
    "word": (
        "typedef struct { long v; } fp2;",
        {
            "add": "r->v = (a->v + b->v) % 431;",
            "sub": "r->v = (a->v - b->v + 431) % 431;",
            "mul": "r->v = a->v * b->v % 431;",
            "sqr": "fp2_mul(r, a, a);",
            "is_zero": "return -(a->v == 0);",
            "select": "r->v = a0->v ^ ((int32_t)c & (a0->v ^ a1->v));",
        },
    ),
    "words": (
        "typedef struct { long re, im; } fp2;",
        {
            "add": "*r = (fp2){(a->re + b->re) % 431, (a->im + b->im) % 431};",
            "sub": "*r = (fp2){(a->re - b->re) % 431, (a->im - b->im) % 431};",
            "mul": "long re = (a->re * b->re - a->im * b->im) % 431; "
            "r->im = (a->re * b->im + a->im * b->re) % 431; r->re = re;",
            "sqr": "*r = (fp2){(a->re * a->re - a->im * a->im) % 431, 2 * a->re * a->im % 431};",
        },
    ),
    "limbs": (  # polynomials modulo t³ − 2, with no carry
        "typedef struct { uint64_t v[3]; } fp2;",
        {
            "add": f"{_EACH} r->v[i] = a->v[i] + b->v[i];",
            "sub": f"{_EACH} r->v[i] = a->v[i] - b->v[i];",
            "mul": f"uint64_t t[6] = {{0}}; {_EACH} for (int j = 0; j < 3; j++) "
            f"t[i + j] += a->v[i] * b->v[j]; {_EACH} r->v[i] = t[i] + 2 * t[i + 3];",
            "is_zero": "return -((a->v[0] | a->v[1] | a->v[2]) == 0);",
            "select": f"{_EACH} r->v[i] = c ? a1->v[i] : a0->v[i];",
        },
    ),
    "montgomery": (  # two limbs of 8 bits modulo 40,961, with R = 2¹⁶, and a % that is not modulo p
        "typedef struct { uint8_t v[2]; } fp2; static long get(const fp2 *a) "
        "{ return a->v[0] + 256 * a->v[1]; } static fp2 put(long x) "
        "{ x -= x < 40961 ? 0 : 40961; return (fp2){{x % 256, x / 256}}; } "
        "static long redc(long x) { return (x + (x * 40959 & 65535) * 40961) >> 16; }",
        {
            "add": "*r = put(get(a) + get(b));",
            "sub": "*r = put(get(a) + 40961 - get(b));",
            "mul": "*r = put(redc(get(a) * get(b)));",
            "sqr": "*r = put(redc(get(a) * get(a)));",
        },
    ),
    "coordinates": (
        "typedef struct { uint64_t v[3]; } fp; typedef struct { fp re, im; } fp2; "
        "typedef void binary(fp *, const fp *, const fp *); binary fp_add, fp_sub, fp_mul; "
        "uint32_t fp_is_zero(const fp *);",
        {
            "add": "fp_add(&r->re, &a->re, &b->re); fp_add(&r->im, &a->im, &b->im);",
            "sub": "fp_sub(&r->re, &a->re, &b->re); fp_sub(&r->im, &a->im, &b->im);",
            "mul": "fp s, t, u; fp_mul(&s, &a->re, &b->re); fp_mul(&t, &a->im, &b->im); "
            "fp_mul(&u, &a->re, &b->im); fp_mul(&r->im, &a->im, &b->re); "
            "fp_add(&r->im, &r->im, &u); fp_sub(&r->re, &s, &t);",
            "sqr": "fp2_mul(r, a, a);",
            "is_zero": "return fp_is_zero(&a->re) & fp_is_zero(&a->im);",
        },
    ),
}


def header(field="prototypes", **bodies):
    """Return the declarations of a field, with other bodies for some of its functions."""
    element, own = FIELDS[field]
    bodies = own | bodies
    lines = ["#include <assert.h>", _STANDARD, element]
    lines.append("typedef struct { fp2 x, z; } point;")
    lines += [
        f"static inline {head} {{ {bodies[name]} }}" if name in bodies else f"{head};"
        for name, head in HEADS.items()
    ]
    return "\n".join(lines) + "\n"


def doubling(middle="", before=""):
    """Return the function `dbl`, which is right if `middle` leaves s and d as they are."""
    return f"""{before}
void dbl(point *Q, const point *P, const fp2 *a24) {{
    fp2 s, d, t;
    fp2_add(&s, &P->x, &P->z); fp2_sub(&d, &P->x, &P->z);
    fp2_sqr(&s, &s); fp2_sqr(&d, &d);
{middle}
    fp2_mul(&Q->x, &s, &d); fp2_sub(&s, &s, &d);
    t = s; fp2_mul(&t, &t, a24); fp2_add(&t, &t, &d); fp2_mul(&Q->z, &t, &s);
}}
"""


def verdict(formula, spec="xdbl", **options):
    """Return what `isoproof prove` prints, on either stream."""
    try:
        return str(
            judge(formula, spec, hints=False, **{"bind": BIND, "functions": "dbl"} | options)
        )
    except InputError as error:
        return f"refused: {error}"
