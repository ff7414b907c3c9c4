/* SPDX-License-Identifier: MIT */
#include "iso/cyclotomic.h"

#include "pairing_loops.h"

void iso_cyclotomic_sqr(iso_fp2 *r, const iso_fp2 *a)
{
#if ISO_FP2_C0 == 1 && ISO_FP2_C1 == 0
    iso_gaussian_cyclotomic_square(r, a);
#else
    iso_fp trace;
    iso_fp2_trace(&trace, a);
    iso_cyclotomic_square_by_trace(r, a, &trace);
#endif
}

void iso_cyclotomic_cube(iso_fp2 *r, const iso_fp2 *a)
{
    iso_fp trace;
    iso_fp2_trace(&trace, a);
    iso_cyclotomic_cube_by_trace(r, a, &trace);
}

void iso_lucas_var(iso_fp *r, const iso_fp *t, const uint8_t *k, size_t k_len)
{
    iso_fp v[2]; /* V_j and V_(j+1) */
    iso_fp_add(&v[0], &iso_fp_one, &iso_fp_one);
    v[1] = *t;
    for (size_t i = bit_length(k, k_len); i-- > 0;) {
        const unsigned bit = bit_at(k, i);
        iso_lucas_step(&v[bit], &v[!bit], &v[bit], &v[!bit], t);
    }
    *r = v[0];
}

/* Raise elements of norm 1 to the power k > 0. */
static void cyclotomic_powers(iso_fp2 *z, size_t count, const iso_natural *k)
{
    iso_natural rest;
    const size_t twos = iso_natural_strip(&rest, k, 2);
    const size_t threes = iso_natural_strip(&rest, &rest, 3);
    for (; count > 0; count--, z++) {
        iso_fp2 base = *z, inverse;
        iso_naf naf;
        iso_fp2_conj(&inverse, z);
        for (iso_naf_start(&naf, &rest); naf.left > 0;) {
            const int digit = iso_naf_take(&naf);
            iso_cyclotomic_sqr(z, z);
            if (digit)
                iso_fp2_mul(z, z, digit > 0 ? &base : &inverse);
        }
        for (size_t i = 0; i < threes; i++)
            iso_cyclotomic_cube(z, z);
        for (size_t i = 0; i < twos; i++)
            iso_cyclotomic_sqr(z, z);
    }
}

/* Set k = (p^2 - 1) / n, and return whether that is an integer. */
static bool full_exponent(iso_natural *k, const iso_natural *n)
{
    iso_natural_modulus(k, 0);
    iso_natural_mul(k, k, k);
    iso_natural_add_small(k, k, -1);
    return iso_natural_divide(k, k, n);
}

bool iso_is_tate_order(const iso_natural *n)
{
    iso_natural k;
    return full_exponent(&k, n);
}

/* Set r[i] = f[i]^(p - 1) = conj(g)^2 / norm(g), where g = num conj(den). */
static void to_norm_one(iso_fp2 *r, const iso_ratio *f, size_t count)
{
    iso_fp norms[ISO_SHARED] = {{{0}}}, inverses[ISO_SHARED];
    for (size_t i = 0; i < count; i++) {
        iso_fp2_conj(&r[i], &f[i].num);
        iso_fp2_mul(&r[i], &r[i], &f[i].den);
        iso_fp2_norm(&norms[i], &r[i]);
        iso_fp2_sqr(&r[i], &r[i]);
    }
    iso_fp_batch_inv(inverses, norms, count);
    for (size_t i = 0; i < count; i++)
        iso_fp2_mul_fp(&r[i], &r[i], &inverses[i]);
}

void iso_reduce_ratios(iso_fp2 *r, const iso_ratio *f, size_t count, const iso_natural *n)
{
    iso_natural k;
    iso_natural_modulus(&k, 1);
    if (iso_natural_divide(&k, &k, n)) {
        to_norm_one(r, f, count);
        cyclotomic_powers(r, count, &k);
        return;
    }
    iso_natural_modulus(&k, -1);
    const bool in_subfield = iso_natural_divide(&k, &k, n);
    if (!in_subfield)
        full_exponent(&k, n);
    uint8_t bytes[ISO_NATURAL_BYTES];
    const size_t length = iso_natural_encode(bytes, &k);
    iso_fp2 denominators[ISO_SHARED] = {0};
    for (size_t i = 0; i < count; i++)
        denominators[i] = f[i].den;
    iso_fp2_batch_inv(r, denominators, count);
    for (size_t i = 0; i < count; i++) {
        iso_fp2_mul(&r[i], &r[i], &f[i].num);
        if (in_subfield) {
            iso_fp norm;
            iso_fp2_norm(&norm, &r[i]);
            iso_fp_pow(&norm, &norm, bytes, length);
            iso_fp2_from_fp(&r[i], &norm);
        } else {
            iso_fp2_pow(&r[i], &r[i], bytes, length);
        }
    }
}

bool iso_final_exponentiation_var(iso_fp2 *f, size_t count, const uint8_t *n, size_t n_len)
{
    iso_natural order;
    bool valid = iso_natural_decode(&order, n, n_len) && iso_is_tate_order(&order);
    for (size_t i = 0; i < count; i++)
        valid = valid && !iso_fp2_is_zero(&f[i]);
    for (size_t done = 0; valid && done < count; done += ISO_SHARED) {
        const size_t now = count - done < ISO_SHARED ? count - done : ISO_SHARED;
        iso_ratio ratios[ISO_SHARED];
        for (size_t i = 0; i < now; i++)
            ratios[i] = (iso_ratio){f[done + i], iso_fp2_one};
        iso_reduce_ratios(f + done, ratios, now, &order);
    }
    return valid;
}
