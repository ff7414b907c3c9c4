/* Cai, Lin and Zhao's Miller loops. A step that meets an exception makes every value vanish.
 *
 * SPDX-License-Identifier: MIT
 */
#include "pairing_loops.h"

#include "miller_generic.h"

void iso_miller_accumulate(iso_ratio *f, unsigned power, const iso_ratio *value, bool conjugate)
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

/* The Miller function at each of the input's points q[i]. */
typedef struct {
    iso_ratio *f;
    const iso_miller_input *in;
} evaluation;

static void accumulate(void *context, const miller_step *step)
{
    const evaluation *at = context;
    const iso_miller_input *in = at->in;
    for (size_t i = 0; i < in->count; i++) {
        iso_ratio *f = &at->f[i], value;
        if (step->kind == STEP_DBL)
            iso_dbl_value(&value, &f->num, &step->lines.dbl, &in->q[i]);
        else if (step->kind == STEP_QDL)
            iso_qdl_value(&value, &f->num, &step->lines.qdl, &in->q[i]);
        else if (step->kind == STEP_DBLADD)
            iso_dbladd_value(&value, &f->num, &step->lines.dbladd, &in->q[i], &in->p.x);
        else
            iso_dblsub_value(&value, &f->num, &step->lines.dbladd, &in->q[i]);
        iso_miller_accumulate(f, step->kind == STEP_QDL ? 4 : 2, &value, in->conjugate);
    }
}

bool iso_miller_loop(iso_ratio *f, const iso_natural *n, const iso_miller_input *in)
{
    iso_modified r;
    for (size_t i = 0; i < in->count; i++)
        f[i].num = f[i].den = iso_fp2_one;
    if (miller_loop(&r, n, &in->p, &in->a, accumulate, &(evaluation){.f = f, .in = in}) !=
        ENDS_AT_O)
        return false;

    const int digit = last_digit(n);
    for (size_t i = 0; i < in->count; i++) {
        iso_ratio value;
        if (digit == 0) {
            iso_last_dbl_value(&value, &f[i].num, &r.x, &r.z, &in->q[i]);
            iso_miller_accumulate(&f[i], 2, &value, in->conjugate);
        } else if (digit > 0) {
            iso_fp2_sub(&value.num, &in->q[i].x, &in->p.x);
            iso_fp2_mul(&f[i].num, &f[i].num, &value.num);
        }
    }
    return true;
}

bool iso_miller_tripling_loop(iso_ratio *f, size_t e, const iso_miller_input *in)
{
    iso_modified r = {.x = in->p.x, .y = in->p.y, .z = iso_fp2_one, .t = in->a};
    for (size_t i = 0; i < in->count; i++)
        f[i].num = f[i].den = iso_fp2_one;
    while (e-- > 0) {
        iso_tripling lines;
        iso_modified_tpl(&r, &lines, &r);
        for (size_t i = 0; i < in->count; i++) {
            iso_ratio value;
            (e > 0 ? iso_tpl_value : iso_last_tpl_value)(&value, &f[i].num, &lines, &in->q[i]);
            iso_miller_accumulate(&f[i], 3, &value, in->conjugate);
        }
    }
    return iso_fp2_is_zero(&r.z);
}
