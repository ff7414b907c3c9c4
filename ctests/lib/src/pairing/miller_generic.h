/* Cai, Lin and Zhao's Miller loop along a non-adjacent form, over either field. It moves the point
 * and finds the lines, which its caller evaluates. Include the formulas over that field first.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_MILLER_GENERIC_H
#define ISO_MILLER_GENERIC_H

#include "../field/either_field.h"
#include "natural.h"

#define AFFINE FORMULA(affine)
#define MODIFIED FORMULA(modified)

/* A step from R to [2]R, [4]R, [2]R + P or [2]R - P, and its lines. */
typedef struct {
    enum { STEP_DBL, STEP_QDL, STEP_DBLADD, STEP_DBLSUB } kind;
    union {
        FORMULA(tangent) dbl;
        FORMULA(two_tangents) qdl;
        FORMULA(tangent_chord) dbladd;
    } lines;
} miller_step;

/* Whether [n]P = O. A loop may instead meet an exception, if P has an order below n. */
typedef enum { ENDS_AT_O, ENDS_ELSEWHERE, MEETS_EXCEPTION } miller_end;

/* Return the last digit of the non-adjacent form of n. */
static inline int last_digit(const iso_natural *n)
{
    return iso_natural_bit(n, 0) ? 1 - 2 * iso_natural_bit(n, 1) : 0;
}

/* Take R over the next digit, or over the next two if both are 0. */
static inline void take_step(miller_step *step, MODIFIED *r, iso_naf *naf, const AFFINE *p,
                             const ELEMENT *a)
{
    const int digit = iso_naf_take(naf);
    if (digit != 0) {
        AFFINE addend = *p;
        if (digit < 0)
            FIELD(neg)(&addend.y, &addend.y);
        step->kind = digit > 0 ? STEP_DBLADD : STEP_DBLSUB;
        FORMULA(modified_dbladd)(r, &step->lines.dbladd, r, &addend, a);
    } else if (naf->left > 0 && iso_naf_peek(naf) == 0) {
        iso_naf_take(naf);
        step->kind = STEP_QDL;
        FORMULA(modified_qdl)(r, &step->lines.qdl, r);
    } else {
        step->kind = STEP_DBL;
        FORMULA(modified_dbl)(r, &step->lines.dbl, r);
    }
}

/* Run the loop of length n > 1 for a point P of y^2 = x^3 + ax + b, and hand each step to
 * `accumulate`. The last line is vertical, and is left to the caller: the loop stops at
 * R = [n / 2]P if n is even, and at R = [n - last_digit(n)]P if n is odd. */
static inline miller_end miller_loop(MODIFIED *r, const iso_natural *n, const AFFINE *p,
                                     const ELEMENT *a,
                                     void (*accumulate)(void *, const miller_step *), void *context)
{
    const int digit = last_digit(n);
    iso_natural stop;
    if (digit != 0)
        iso_natural_add_small(&stop, n, -digit);
    else
        iso_natural_div_small(&stop, n, 2);
    *r = (MODIFIED){.x = p->x, .y = p->y, .z = FIELD(one), .t = *a};
    iso_naf naf;
    for (iso_naf_start(&naf, &stop); naf.left > 0;) {
        miller_step step;
        take_step(&step, r, &naf, p, a);
        accumulate(context, &step);
    }
    if (FIELD(is_zero)(&r->z))
        return MEETS_EXCEPTION;
    if (digit == 0)
        return FIELD(is_zero)(&r->y) ? ENDS_AT_O : ENDS_ELSEWHERE;

    AFFINE expected; /* -[digit]P, with the Z of R */
    FORMULA(jacobian_scale)(&expected, p, &r->z);
    if (digit > 0)
        FIELD(neg)(&expected.y, &expected.y);
    if (!FIELD(equal)(&expected.x, &r->x) || !FIELD(equal)(&expected.y, &r->y))
        return ENDS_ELSEWHERE;
    return ENDS_AT_O;
}

#endif
