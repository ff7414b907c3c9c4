/* Cai, Lin and Zhao's Miller loops. A step that meets an exception makes every value vanish.
 *
 * SPDX-License-Identifier: MIT
 */
#include "pairing_loops.h"

int iso_miller_start(iso_naf *naf, const iso_natural *n)
{
    const int digit = iso_natural_bit(n, 0) ? 1 - 2 * iso_natural_bit(n, 1) : 0;
    iso_natural end;
    if (digit)
        iso_natural_add_small(&end, n, -digit);
    else
        iso_natural_div_small(&end, n, 2);
    iso_naf_start(naf, &end);
    return digit;
}

iso_miller_step iso_miller_next(iso_naf *naf)
{
    const int digit = iso_naf_take(naf);
    if (digit)
        return digit > 0 ? ISO_STEP_DBLADD : ISO_STEP_DBLSUB;
    if (naf->left == 0 || iso_naf_peek(naf))
        return ISO_STEP_DBL;
    iso_naf_take(naf);
    return ISO_STEP_QDL;
}

void iso_miller_absorb(iso_ratio *f, unsigned power, const iso_ratio *value, bool conjugate)
{
    iso_fp2 t;
    if (conjugate) {
        iso_fp2_conj(&t, &value->den);
        iso_fp2_mul(&f->num, &value->num, &t);
        return;
    }
    iso_fp2_sqr(&t, &f->den);
    if (power > 2)
        iso_fp2_mul(&t, &t, power == 3 ? &f->den : &t);
    f->num = value->num;
    iso_fp2_mul(&f->den, &t, &value->den);
}

static void take_step(iso_ratio *f, iso_modified *r, iso_miller_step step,
                      const iso_miller_input *in)
{
    iso_tangent tangent;
    iso_two_tangents tangents;
    iso_tangent_chord lines;
    iso_affine addend = in->p;
    if (step == ISO_STEP_DBLSUB)
        iso_fp2_neg(&addend.y, &addend.y);

    if (step == ISO_STEP_DBL)
        iso_modified_dbl(r, &tangent, r);
    else if (step == ISO_STEP_QDL)
        iso_modified_qdl(r, &tangents, r);
    else
        iso_modified_dbladd(r, &lines, r, &addend, &in->a);

    for (size_t i = 0; i < in->count; i++) {
        iso_ratio value;
        if (step == ISO_STEP_DBL)
            iso_dbl_value(&value, &f[i].num, &tangent, &in->q[i]);
        else if (step == ISO_STEP_QDL)
            iso_qdl_value(&value, &f[i].num, &tangents, &in->q[i]);
        else if (step == ISO_STEP_DBLADD)
            iso_dbladd_value(&value, &f[i].num, &lines, &in->q[i], &in->p.x);
        else
            iso_dblsub_value(&value, &f[i].num, &lines, &in->q[i]);
        iso_miller_absorb(&f[i], step == ISO_STEP_QDL ? 4 : 2, &value, in->conjugate);
    }
}

static iso_modified begin(iso_ratio *f, const iso_miller_input *in)
{
    for (size_t i = 0; i < in->count; i++)
        f[i].num = f[i].den = iso_fp2_one;
    return (iso_modified){in->p.x, in->p.y, iso_fp2_one, in->a};
}

/* Return whether R + [digit]P = O, for a digit of +-1. */
static bool cancels(const iso_modified *r, int digit, const iso_affine *p)
{
    iso_affine scaled;
    iso_jacobian_scale(&scaled, p, &r->z);
    if (digit > 0)
        iso_fp2_neg(&scaled.y, &scaled.y);
    return iso_fp2_equal(&scaled.x, &r->x) && iso_fp2_equal(&scaled.y, &r->y);
}

bool iso_miller_loop(iso_ratio *f, const iso_natural *n, const iso_miller_input *in)
{
    iso_modified r = begin(f, in);
    iso_naf naf;
    const int digit = iso_miller_start(&naf, n);
    while (naf.left > 0)
        take_step(f, &r, iso_miller_next(&naf), in);
    if (!(digit ? cancels(&r, digit, &in->p) : iso_fp2_is_zero(&r.y)))
        return false;

    for (size_t i = 0; i < in->count; i++) {
        iso_ratio value;
        if (digit == 0) {
            iso_last_dbl_value(&value, &f[i].num, &r.x, &r.z, &in->q[i]);
            iso_miller_absorb(&f[i], 2, &value, in->conjugate);
        } else if (digit > 0) {
            iso_fp2_sub(&value.num, &in->q[i].x, &in->p.x);
            iso_fp2_mul(&f[i].num, &f[i].num, &value.num);
        }
    }
    return true;
}

bool iso_miller_ternary_loop(iso_ratio *f, size_t e, const iso_miller_input *in)
{
    iso_modified r = begin(f, in);
    while (e-- > 0) {
        iso_tripling lines;
        iso_modified_tpl(&r, &lines, &r);
        for (size_t i = 0; i < in->count; i++) {
            iso_ratio value;
            (e > 0 ? iso_tpl_value : iso_last_tpl_value)(&value, &f[i].num, &lines, &in->q[i]);
            iso_miller_absorb(&f[i], 3, &value, in->conjugate);
        }
    }
    return iso_fp2_is_zero(&r.z);
}
