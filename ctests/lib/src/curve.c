/* SPDX-License-Identifier: MIT */
#include "iso/curve.h"

#include "curve_internal.h"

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
    iso_fp2_cswap(&p->x, &q->x, swap);
    iso_fp2_cswap(&p->z, &q->z, swap);
}

void iso_divide(iso_fp2 *r, const iso_fp2 *numerator, const iso_fp2 *denominator)
{
    iso_fp2 inverse;
    iso_fp2_inv(&inverse, denominator);
    iso_fp2_mul(r, numerator, &inverse);
}

void iso_curve_coefficient(iso_fp2 *a, const iso_curve_ac *e)
{
    iso_divide(a, &e->a, &e->c);
}

void iso_j_invariant(iso_fp2 *j, const iso_curve_ac *e)
{
    iso_ratio ratio;
    iso_j_ratio(&ratio, e);
    iso_divide(j, &ratio.num, &ratio.den);
}

iso_mask iso_coefficient_from_triple(iso_fp2 *a, const iso_fp2 x[3])
{
    iso_curve_ac e;
    iso_fp2 square, four;
    iso_curve_from_triple(&e, &x[0], &x[1], &x[2]);
    iso_curve_coefficient(a, &e);
    iso_fp2_sqr(&square, a);
    iso_fp2_set_small(&four, 4);
    const iso_mask valid = ~iso_fp2_is_zero(&e.c) & ~iso_fp2_equal(&square, &four);
    iso_fp2_select(a, a, &iso_fp2_zero, valid);
    return valid;
}

void iso_a24_from_a(iso_fp2 *a24, const iso_fp2 *a)
{
    iso_fp2_half(a24, a);
    iso_fp2_add(a24, a24, &iso_fp2_one);
    iso_fp2_half(a24, a24);
}

void iso_x_dbl_repeat(iso_xz *r, const iso_xz *p, size_t times, const iso_fp2 *a)
{
    iso_fp2 a24;
    iso_a24_from_a(&a24, a);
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

static iso_mask bit(const uint8_t *k, size_t i)
{
    return iso_ct_from_bit((uint32_t)k[i / 8] >> i % 8);
}

void iso_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_xz *p, const iso_fp2 *a)
{
    const iso_xz infinity = {iso_fp2_one, iso_fp2_zero};
    const int unit = bits >= UNIT_LADDER_BITS;
    iso_xz low = infinity, high = *p;
    iso_fp2 a24, x = iso_fp2_zero;
    iso_mask swapped = ISO_FALSE;
    iso_a24_from_a(&a24, a);
    if (unit)
        iso_divide(&x, &p->x, &p->z);
    for (size_t i = bits; i-- > 0;) {
        iso_xz_cswap(&low, &high, swapped ^ bit(k, i));
        swapped = bit(k, i);
        if (unit)
            iso_x_dbl_add_unit(&low, &high, &low, &high, &x, &a24);
        else
            iso_x_dbl_add_affine(&low, &high, &low, &high, p, &a24);
    }
    iso_xz_cswap(&low, &high, swapped);

    /* O and (0, 0) are no differences to add with; their multiples go by the parity of k. */
    iso_xz_select(&high, p, &infinity, bits > 0 ? bit(k, 0) : ISO_FALSE);
    iso_xz_select(r, &high, &low, iso_fp2_is_zero(&p->x) | iso_fp2_is_zero(&p->z));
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
    iso_a24_from_a(&a24, a);
    for (size_t i = 0; i < bits; i++) {
        iso_xz_cswap(&moving, &fixed, swapped ^ ~bit(k, i));
        swapped = ~bit(k, i);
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
        iso_xz_cswap(&moving, &fixed, swapped ^ ~bit(k, i));
        swapped = ~bit(k, i);
        if (i < basis->ratio_count)
            iso_x_add_fixed(&moving, &basis->ratios[i], &moving, &fixed);
        else
            iso_x_add(&moving, &basis->multiples[i - basis->ratio_count], &moving, &fixed);
    }
    iso_xz_select(r, &fixed, &moving, swapped);
}
