/* The Tate pairing of a point of a curve over F_p with one of its twist.
 *
 * SPDX-License-Identifier: MIT
 */
#include "csidh_internal.h"
#include "iso/cyclotomic.h"

/* The Miller function at Q. It lies in F_p(i), whichever field iso/fp2.h has. */
typedef struct {
    iso_fp2 f;
    iso_affine_fp q;
    iso_line_cache *cache; /* where to keep the steps, or NULL */
} evaluation;

static void accumulate(void *context, const miller_step *step)
{
    evaluation *at = context;
    iso_fp2 above, below;
    if (at->cache && at->cache->count++ < ISO_KEPT_STEPS)
        at->cache->steps[at->cache->count - 1] = *step;
    if (step->kind == STEP_DBL)
        iso_dbl_lines(&above, &step->lines.dbl, &at->q);
    else if (step->kind == STEP_QDL)
        iso_qdl_lines(&above, &below, &step->lines.qdl, &at->q);
    else
        iso_dbladd_lines(&above, &below, &step->lines.dbladd, &at->q);
    iso_gaussian_square(&at->f, &at->f);
    iso_gaussian_product(&at->f, &at->f, &above);
    if (step->kind == STEP_QDL)
        iso_gaussian_square(&at->f, &at->f);
    if (step->kind != STEP_DBL) {
        iso_fp_neg(&below.c1, &below.c1);
        iso_gaussian_product(&at->f, &at->f, &below);
    }
}

miller_end iso_csidh_pairing(iso_fp *trace, const iso_csidh_basis *pair, const iso_fp *a,
                             const iso_prime_set *order, uint32_t multiplier, iso_line_cache *cache)
{
    const iso_curve_ab_fp model = {.a = *a, .b = iso_fp_one};
    evaluation at = {.f = {iso_fp_one, iso_fp_zero}};
    iso_natural n;
    iso_weierstrass_point_fp(&at.q, &pair->q, &model);
    if (cache && cache->complete) {
        for (size_t i = 0; i < cache->count; i++)
            accumulate(&at, &cache->steps[i]);
    } else {
        iso_fp coefficient;
        iso_affine_fp p;
        iso_modified_fp r;
        iso_weierstrass_coefficient_fp(&coefficient, &model);
        iso_weierstrass_point_fp(&p, &pair->p, &model);
        iso_primes_product(&n, order);
        iso_natural_mul_small(&n, &n, multiplier);
        if (cache) {
            cache->count = 0;
            at.cache = cache;
        }
        /* n is odd, and the last vertical line has its value in F_p, so it drops out. */
        const miller_end end = miller_loop(&r, &n, &p, &coefficient, accumulate, &at);
        if (end != ENDS_AT_O)
            return end;
        if (cache)
            cache->complete = cache->count <= ISO_KEPT_STEPS;
    }
    iso_ratio_fp ratio;
    uint8_t bytes[ISO_NATURAL_BYTES];
    iso_cyclotomic_trace(&ratio, &at.f);
    divide(trace, &ratio.num, &ratio.den);
    iso_primes_cofactor(&n, order);
    iso_lucas_var(trace, trace, bytes, iso_natural_encode(bytes, &n));
    return ENDS_AT_O;
}
