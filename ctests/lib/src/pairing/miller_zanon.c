/* Zanon et al.'s Miller loops. At (X : Y : Z) the Miller function is +-f Z, and h = Z^2 x_Q - X.
 *
 * SPDX-License-Identifier: MIT
 */
#include "pairing_loops.h"

static iso_extended begin(iso_ratio *f, iso_fp2 *h, const iso_miller_input *in)
{
    for (size_t i = 0; i < in->count; i++) {
        f[i].num = f[i].den = iso_fp2_one;
        iso_fp2_sub(&h[i], &in->q[i].x, &in->p.x);
    }
    return (iso_extended){
        .x = in->p.x, .y = in->p.y, .z = iso_fp2_one, .t = iso_fp2_one, .u = in->a};
}

bool iso_zanon_doubling_loop(iso_ratio *f, size_t e, const iso_miller_input *in)
{
    iso_fp2 h[ISO_SHARED];
    iso_extended v = begin(f, h, in);
    while (e-- > 1) {
        iso_zanon_line line;
        iso_zanon_dbl(&v, &line, &v);
        for (size_t i = 0; i < in->count; i++) {
            iso_ratio value;
            iso_zanon_dbl_value(&value, &f[i].num, &h[i], &line, &in->q[i]);
            iso_miller_accumulate(&f[i], 2, &value, in->conjugate);
            h[i] = value.den;
        }
    }
    for (size_t i = 0; i < in->count; i++) {
        iso_fp2_sqr(&f[i].num, &f[i].num);
        iso_fp2_mul(&f[i].num, &f[i].num, &h[i]);
        iso_fp2_sqr(&f[i].den, &f[i].den);
    }
    return iso_fp2_is_zero(&v.y) && !iso_fp2_is_zero(&v.z);
}

bool iso_zanon_tripling_loop(iso_ratio *f, size_t e, const iso_miller_input *in)
{
    iso_fp2 h[ISO_SHARED];
    iso_extended v = begin(f, h, in);
    while (e-- > 0) {
        const iso_fp2 y = v.y;
        iso_parabola lines;
        if (iso_fp2_is_zero(&v.z))
            return false;
        iso_zanon_tpl(&v, &lines, &v);
        for (size_t i = 0; i < in->count; i++) {
            iso_ratio value;
            iso_fp2 cube;
            iso_fp2_sqr(&cube, &f[i].num);
            iso_fp2_mul(&cube, &cube, &f[i].num);
            if (e > 0)
                iso_zanon_tpl_value(&value, &h[i], &cube, &h[i], &lines, &in->q[i]);
            else
                iso_zanon_last_tpl_value(&value, &cube, &h[i], &lines.tangent, &y, &in->q[i]);
            iso_miller_accumulate(&f[i], 3, &value, in->conjugate);
        }
    }
    return iso_fp2_is_zero(&v.z);
}
