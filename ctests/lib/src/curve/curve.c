/* SPDX-License-Identifier: MIT */
#include "iso/curve.h"

#include "xonly_generic.h"

#define BATCH 8
/* From this many bits, an inversion that saves one product per bit pays for itself. */
#define UNIT_LADDER_BITS 48

void iso_xz_from_x(iso_xz *r, const iso_fp2 *x)
{
    r->x = *x;
    r->z = iso_fp2_one;
}

void iso_xz_to_x(iso_fp2 *x, const iso_xz *points, size_t count)
{
    for (size_t done = 0; done < count; done += BATCH) {
        const size_t size = count - done < BATCH ? count - done : BATCH;
        iso_fp2 z[BATCH] = {iso_fp2_zero};
        for (size_t i = 0; i < size; i++)
            z[i] = points[done + i].z;
        iso_fp2_batch_inv(x + done, z, size);
        for (size_t i = done; i < done + size; i++)
            iso_fp2_mul(&x[i], &x[i], &points[i].x);
    }
}

static iso_mask is_no_point(const iso_xz *p)
{
    return iso_fp2_is_zero(&p->x) & iso_fp2_is_zero(&p->z);
}

iso_mask iso_xz_equal(const iso_xz *p, const iso_xz *q)
{
    iso_fp2 left, right;
    iso_fp2_mul(&left, &p->x, &q->z);
    iso_fp2_mul(&right, &p->z, &q->x);
    return iso_fp2_equal(&left, &right) & ~is_no_point(p) & ~is_no_point(q);
}

void iso_xz_select(iso_xz *r, const iso_xz *p, const iso_xz *q, iso_mask choose_p)
{
    iso_fp2_select(&r->x, &p->x, &q->x, choose_p);
    iso_fp2_select(&r->z, &p->z, &q->z, choose_p);
}

void iso_xz_cswap(iso_xz *p, iso_xz *q, iso_mask swap)
{
    xz_cswap(p, q, swap);
}

void iso_curve_coefficient(iso_fp2 *a, const iso_curve_ac *e)
{
    divide(a, &e->a, &e->c);
}

void iso_j_invariant(iso_fp2 *j, const iso_curve_ac *e)
{
    iso_ratio ratio;
    iso_j_ratio(&ratio, e);
    divide(j, &ratio.num, &ratio.den);
}

iso_mask iso_coefficient_from_triple(iso_fp2 *a, const iso_fp2 x[3])
{
    iso_curve_ac e;
    iso_fp2 d;
    iso_curve_from_triple(&e, &x[0], &x[1], &x[2]);
    iso_curve_coefficient(a, &e);
    discriminant(&d, a);
    const iso_mask valid = ~iso_fp2_is_zero(&e.c) & ~iso_fp2_is_zero(&d);
    iso_fp2_select(a, a, &iso_fp2_zero, valid);
    return valid;
}

void iso_x_dbl_repeat(iso_xz *r, const iso_xz *p, size_t times, const iso_fp2 *a)
{
    iso_fp2 a24;
    a24_from_a(&a24, a);
    *r = *p;
    while (times-- > 0)
        iso_x_dbl_affine(r, r, &a24);
}

void iso_x_tpl_repeat(iso_xz *r, const iso_xz *p, size_t times, const iso_fp2 *a)
{
    iso_fp2 half_a;
    iso_fp2_half(&half_a, a);
    *r = *p;
    while (times-- > 0)
        iso_x_tpl_affine(r, r, &half_a);
}

void iso_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_xz *p, const iso_fp2 *a)
{
    iso_fp2 x, a24;
    ladder_input in = {.form = AFFINE_CURVE, .p = p, .x = &x, .a24 = &a24, .secret = true};
    a24_from_a(&a24, a);
    if (bits >= UNIT_LADDER_BITS) {
        in.form = ALL_AFFINE;
        divide(&x, &p->x, &p->z);
    }
    ladder_multiple(r, k, bits, &in);
}

/* The two ladders below read k from its lowest bit. With the bits below i read as m, they hold
 * P + [m]Q and P + [m - 2^i]Q. A set bit adds [2^i]Q to the first, a clear one takes it from the
 * second, and each time the other is the known difference. */

void iso_three_point_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_xz triple[3],
                            const iso_fp2 *a)
{
    iso_xz moving = triple[0], multiple = triple[1], fixed = triple[2];
    iso_fp2 a24;
    iso_mask swapped = ISO_FALSE;
    a24_from_a(&a24, a);
    for (size_t i = 0; i < bits; i++) {
        const iso_mask clear = ~iso_ct_from_bit(bit_at(k, i));
        iso_xz_cswap(&moving, &fixed, swapped ^ clear);
        swapped = clear;
        iso_x_dbl_add_affine(&multiple, &moving, &multiple, &moving, &fixed, &a24);
    }
    iso_xz_select(r, &fixed, &moving, swapped);
}

void iso_fixed_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_fixed_basis *basis)
{
    iso_xz moving, fixed;
    iso_mask swapped = ISO_FALSE;
    iso_xz_from_x(&moving, &basis->p);
    iso_xz_from_x(&fixed, &basis->difference);
    for (size_t i = 0; i < bits; i++) {
        const iso_mask clear = ~iso_ct_from_bit(bit_at(k, i));
        iso_xz_cswap(&moving, &fixed, swapped ^ clear);
        swapped = clear;
        if (i < basis->ratio_count)
            iso_x_add_fixed(&moving, &basis->ratios[i], &moving, &fixed);
        else
            iso_x_add(&moving, &basis->multiples[i - basis->ratio_count], &moving, &fixed);
    }
    iso_xz_select(r, &fixed, &moving, swapped);
}
