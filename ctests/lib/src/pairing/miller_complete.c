/* Miller's algorithm for all inputs, in affine coordinates. A line that vanishes at Q contributes
 * its leading coefficient in the local parameter x - x_Q, or y if Q has order 2.
 *
 * SPDX-License-Identifier: MIT
 */
#include "pairing_loops.h"

typedef struct {
    iso_affine multiple;
    bool infinite; /* the multiple is O */
    iso_ratio f;
    const iso_affine *q;
    const iso_fp2 *a;
} loop;

/* Multiply above / below by the vertical at R. */
static void times_vertical(iso_fp2 *above, iso_fp2 *below, const loop *s, const iso_affine *r)
{
    iso_fp2 value;
    iso_fp2_sub(&value, &s->q->x, &r->x);
    if (!iso_fp2_is_zero(&value)) {
        iso_fp2_mul(above, above, &value);
    } else if (iso_fp2_is_zero(&s->q->y)) {
        iso_cubic_derivative(&value, &s->q->x, s->a);
        iso_fp2_mul(below, below, &value);
    }
}

/* Add P, which is not O, to the multiple, and multiply f by the function of that step. */
static void add(loop *s, iso_affine p)
{
    const iso_affine r = s->multiple;
    iso_fp2 *above = &s->f.num, *below = &s->f.den, slope, run, line;
    if (s->infinite) {
        s->multiple = p;
        s->infinite = false;
        return;
    }
    iso_fp2_sub(&slope, &r.y, &p.y);
    iso_fp2_sub(&run, &r.x, &p.x);
    if (iso_fp2_is_zero(&run)) {
        iso_cubic_derivative(&slope, &r.x, s->a);
        iso_fp2_add(&run, &r.y, &p.y);
    }
    if (iso_fp2_is_zero(&run)) {
        s->infinite = true;
        times_vertical(above, below, s, &r);
        return;
    }
    divide(&slope, &slope, &run);
    iso_affine_sum(&s->multiple, &r, &p.x, &slope);
    iso_affine_line(&line, &r, &slope, s->q);

    if (iso_fp2_is_zero(&line) && !iso_fp2_is_zero(&s->q->y)) {
        /* The line times its mirror image, which is 2y at Q, is the product of three verticals. */
        times_vertical(above, below, s, &r);
        times_vertical(above, below, s, &p);
        iso_fp2_add(&line, &s->q->y, &s->q->y);
        iso_fp2_mul(below, below, &line);
        return;
    }
    if (!iso_fp2_is_zero(&line))
        iso_fp2_mul(above, above, &line);
    times_vertical(below, above, s, &s->multiple);
}

bool iso_complete_loop(iso_fp2 *f, const iso_natural *n, const iso_affine *p, const iso_affine *q,
                       const iso_fp2 *a)
{
    loop s = {.multiple = *p, .f = {iso_fp2_one, iso_fp2_one}, .q = q, .a = a};
    for (size_t i = iso_natural_bits(n) - 1; i-- > 0;) {
        iso_fp2_sqr(&s.f.num, &s.f.num);
        iso_fp2_sqr(&s.f.den, &s.f.den);
        if (!s.infinite)
            add(&s, s.multiple);
        if (iso_natural_bit(n, i))
            add(&s, *p);
    }
    divide(f, &s.f.num, &s.f.den);
    return s.infinite;
}
