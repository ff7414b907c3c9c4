/* Points, isogenies and the pairing of a curve over F_p.
 *
 * SPDX-License-Identifier: MIT
 */
#include "csidh_internal.h"
#include "iso/cyclotomic.h"

bool iso_csidh_is_elliptic(const iso_fp *a)
{
    iso_curve_pm_fp e;
    iso_csidh_curve(&e, a);
    return !iso_fp_is_zero(&e.plus) && !iso_fp_is_zero(&e.minus);
}

void iso_csidh_cubic(iso_fp *r, const iso_fp *x, const iso_fp *a)
{
    iso_curve_residual_fp(r, &(iso_affine_fp){*x, iso_fp_zero}, &(iso_curve_ab_fp){*a, iso_fp_one});
}

void iso_csidh_curve(iso_curve_pm_fp *r, const iso_fp *a)
{
    iso_pm_from_ac_fp(r, &(iso_curve_ac_fp){*a, iso_fp_one});
}

static iso_curve_a24_fp for_doubling(const iso_curve_pm_fp *e)
{
    iso_curve_a24_fp r = {e->plus, e->plus};
    iso_fp_sub(&r.c24, &e->plus, &e->minus);
    return r;
}

void iso_csidh_ladder_var(iso_xz_fp *r, const uint8_t *k, size_t k_len, const iso_xz_fp *p,
                          const iso_curve_pm_fp *e)
{
    const iso_curve_a24_fp doubling = for_doubling(e);
    iso_xz_fp v[2] = {{iso_fp_one, iso_fp_zero}, *p};
    if (iso_fp_is_zero(&p->x) || iso_fp_is_zero(&p->z)) {
        *r = v[k_len > 0 && k[0] & 1];
        return;
    }
    size_t bits = 8 * k_len;
    while (bits > 0 && !(k[(bits - 1) / 8] >> (bits - 1) % 8 & 1))
        bits--;
    while (bits-- > 0) {
        const int bit = k[bits / 8] >> bits % 8 & 1;
        iso_x_dbl_add_fp(&v[bit], &v[!bit], &v[bit], &v[!bit], p, &doubling);
    }
    *r = v[0];
}

void iso_csidh_ladder(iso_xz_fp *r, const iso_natural *k, const iso_xz_fp *p,
                      const iso_curve_pm_fp *e)
{
    uint8_t bytes[ISO_NATURAL_BYTES];
    iso_csidh_ladder_var(r, bytes, iso_natural_encode(bytes, k), p, e);
}

void iso_csidh_multiply(iso_csidh_point *r, const iso_natural *k, const iso_csidh_point *p,
                        const iso_fp *a)
{
    *r = *p;
    if (r->infinite || iso_fp_is_zero(&r->at.y)) {
        r->infinite = r->infinite || !iso_natural_bit(k, 0);
        return;
    }
    iso_xz_fp v[2] = {{iso_fp_one, iso_fp_zero}, {r->at.x, iso_fp_one}};
    iso_fp a24;
    iso_fp_half(&a24, a);
    iso_fp_add(&a24, &a24, &iso_fp_one);
    iso_fp_half(&a24, &a24);
    for (size_t i = iso_natural_bits(k); i-- > 0;) {
        const int bit = iso_natural_bit(k, i);
        iso_x_dbl_add_unit_fp(&v[bit], &v[!bit], &v[bit], &v[!bit], &r->at.x, &a24);
    }
    r->infinite = iso_fp_is_zero(&v[0].z);
    if (iso_fp_is_zero(&v[1].z)) {
        iso_fp_neg(&r->at.y, &r->at.y);
    } else if (!r->infinite) {
        iso_xyz_fp multiple;
        iso_recover_y(&multiple, &r->at, &v[0], &v[1], a);
        iso_fp_inv(&multiple.z, &multiple.z);
        iso_fp_mul(&r->at.x, &multiple.x, &multiple.z);
        iso_fp_mul(&r->at.y, &multiple.y, &multiple.z);
    }
}

static void to_sum_diff(iso_sum_diff_fp *r, const iso_xz_fp *p)
{
    iso_fp_add(&r->plus, &p->x, &p->z);
    iso_fp_sub(&r->minus, &p->x, &p->z);
}

static void small_power(iso_fp *r, uint32_t n)
{
    iso_fp square = *r;
    for (*r = iso_fp_one; n > 0; n >>= 1) {
        if (n & 1)
            iso_fp_mul(r, r, &square);
        iso_fp_sqr(&square, &square);
    }
}

void iso_csidh_isogeny_var(iso_curve_pm_fp *e, iso_xz_fp *p, const iso_xz_fp *generator,
                           uint32_t degree)
{
    const iso_curve_a24_fp doubling = for_doubling(e);
    iso_xz_fp last = *generator, current = *generator, image;
    iso_sum_diff_fp given, kernel, product;
    to_sum_diff(&given, p);
    to_sum_diff(&product, generator);
    iso_criss_cross_fp(&image, &product, &given);
    for (uint32_t i = 2; i <= degree / 2; i++) {
        iso_xz_fp next;
        if (i == 2)
            iso_x_dbl_fp(&next, generator, &doubling);
        else
            iso_x_add_fp(&next, &current, generator, &last);
        last = current;
        current = next;
        to_sum_diff(&kernel, &current);
        iso_odd_image_step_fp(&image, &image, &kernel, &given);
        iso_fp_mul(&product.plus, &product.plus, &kernel.plus);
        iso_fp_mul(&product.minus, &product.minus, &kernel.minus);
    }
    iso_odd_image_finish_fp(p, p, &image);
    small_power(&e->plus, degree);
    small_power(&e->minus, degree);
    iso_odd_curve_finish_fp(e, e, &product);
}

bool iso_csidh_elligator(iso_csidh_basis *pair, uint32_t *u, const iso_fp *a)
{
    iso_natural modulus, root;
    uint8_t exponent[ISO_NATURAL_BYTES];
    iso_natural_modulus(&modulus, 0);
    iso_natural_modulus(&root, 1);
    iso_natural_div_small(&root, &root, 4);
    const size_t length = iso_natural_encode(exponent, &root);
    while (*u < INT32_MAX && iso_natural_less(&(iso_natural){{2 * *u}}, &modulus)) {
        /* The abscissae are x = A / (u^2 - 1) and -u^2 x, or +-u if A = 0. */
        iso_affine_fp first, second;
        iso_fp scale, cubic, square;
        iso_fp_set_small(&scale, (int32_t)(*u)++);
        if (iso_fp_is_zero(a)) {
            first.x = scale;
            scale = iso_fp_one;
        } else {
            iso_fp_sqr(&first.x, &scale);
            iso_fp_sub(&first.x, &first.x, &iso_fp_one);
            iso_fp_inv(&first.x, &first.x);
            iso_fp_mul(&first.x, &first.x, a);
        }
        iso_csidh_cubic(&cubic, &first.x, a);
        if (iso_fp_is_zero(&cubic))
            continue;
        iso_fp_pow(&first.y, &cubic, exponent, length);
        iso_fp_add(&second.x, &first.x, a);
        iso_fp_neg(&second.x, &second.x);
        iso_fp_mul(&second.y, &first.y, &scale);
        iso_fp_sqr(&square, &first.y);
        *pair = iso_fp_equal(&square, &cubic) ? (iso_csidh_basis){first, second}
                                              : (iso_csidh_basis){second, first};
        return true;
    }
    return false;
}

static void advance(iso_csidh_lines *lines, iso_modified_fp *r, iso_affine_fp p, const iso_fp *a)
{
    if (lines->step == ISO_STEP_DBLSUB)
        iso_fp_neg(&p.y, &p.y);
    if (lines->step == ISO_STEP_DBL)
        iso_modified_dbl_fp(r, &lines->of.dbl, r);
    else if (lines->step == ISO_STEP_QDL)
        iso_modified_qdl_fp(r, &lines->of.qdl, r);
    else
        iso_modified_dbladd_fp(r, &lines->of.dbladd, r, &p, a);
}

/* f and the lines are elements of F_p(i), whichever field iso/fp2.h has. */
static void evaluate(iso_fp2 *f, const iso_csidh_lines *lines, const iso_affine_fp *q)
{
    iso_fp2 above, below;
    if (lines->step == ISO_STEP_DBL)
        iso_dbl_lines(&above, &lines->of.dbl, q);
    else if (lines->step == ISO_STEP_QDL)
        iso_qdl_lines(&above, &below, &lines->of.qdl, q);
    else
        iso_dbladd_lines(&above, &below, &lines->of.dbladd, q);
    iso_gaussian_square(f, f);
    iso_gaussian_product(f, f, &above);
    if (lines->step == ISO_STEP_QDL)
        iso_gaussian_square(f, f);
    if (lines->step != ISO_STEP_DBL) {
        iso_fp_neg(&below.c1, &below.c1);
        iso_gaussian_product(f, f, &below);
    }
}

/* Multiply f by the Miller function of P at Q, for an odd length, on y^2 = x^3 + ax + b. */
static iso_loop_end walk(iso_fp2 *f, const iso_natural *length, const iso_csidh_basis *pair,
                         const iso_fp *a, iso_line_cache *cache)
{
    iso_modified_fp r = {pair->p.x, pair->p.y, iso_fp_one, *a};
    iso_naf naf;
    const int digit = iso_miller_start(&naf, length);
    size_t count = 0;
    for (; naf.left > 0; count++) {
        iso_csidh_lines passing;
        iso_csidh_lines *lines = cache && count < ISO_KEPT_STEPS ? &cache->lines[count] : &passing;
        lines->step = iso_miller_next(&naf);
        advance(lines, &r, pair->p, a);
        evaluate(f, lines, &pair->q);
    }
    if (iso_fp_is_zero(&r.z))
        return ISO_LOOP_EXCEPTION;
    iso_affine_fp end;
    iso_jacobian_scale_fp(&end, &pair->p, &r.z);
    if (digit > 0)
        iso_fp_neg(&end.y, &end.y);
    if (!iso_fp_equal(&end.x, &r.x) || !iso_fp_equal(&end.y, &r.y))
        return ISO_LOOP_OPEN;
    if (cache)
        cache->count = count;
    return ISO_LOOP_CLOSED;
}

iso_loop_end iso_csidh_pairing(iso_fp *trace, const iso_csidh_basis *pair, const iso_fp *a,
                               const iso_prime_set *order, uint32_t multiplier,
                               iso_line_cache *cache)
{
    const iso_curve_ab_fp model = {*a, iso_fp_one};
    iso_csidh_basis images;
    iso_fp2 f = {iso_fp_one, iso_fp_zero};
    iso_natural n;
    iso_weierstrass_point_fp(&images.q, &pair->q, &model);
    if (cache && cache->count > 0 && cache->count <= ISO_KEPT_STEPS) {
        for (size_t i = 0; i < cache->count; i++)
            evaluate(&f, &cache->lines[i], &images.q);
    } else {
        iso_fp coefficient;
        iso_weierstrass_coefficient_fp(&coefficient, &model);
        iso_weierstrass_point_fp(&images.p, &pair->p, &model);
        iso_primes_product(&n, order);
        iso_natural_mul_small(&n, &n, multiplier);
        const iso_loop_end end = walk(&f, &n, &images, &coefficient, cache);
        if (end != ISO_LOOP_CLOSED)
            return end;
    }
    iso_ratio_fp ratio;
    uint8_t bytes[ISO_NATURAL_BYTES];
    iso_cyclotomic_trace(&ratio, &f);
    iso_fp_inv(trace, &ratio.den);
    iso_fp_mul(trace, trace, &ratio.num);
    iso_primes_cofactor(&n, order);
    iso_lucas_var(trace, trace, bytes, iso_natural_encode(bytes, &n));
    return ISO_LOOP_CLOSED;
}
