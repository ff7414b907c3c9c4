/* Square roots in F_p with one exponentiation, and in F_p^2 with two.
 *
 * Write p - 1 = 2^ISO_TWO_ADICITY m with m odd. The element delta of F_p^2 has trace 0, so its
 * square D is a non-residue of F_p, and D^m generates the subgroup of order 2^ISO_TWO_ADICITY.
 *
 * SPDX-License-Identifier: MIT
 */
#include "squares.h"

/* Set r = a^((m - 1) / 2). That exponent is 2^k - 1 + 2^k h, with k = ISO_ROOT_ONES and
 * h = ISO_ROOT_HEAD, and the run of k ones costs about log k products. */
static void root_power(iso_fp *r, const iso_fp *a)
{
    static const uint8_t head[] = ISO_ROOT_HEAD;
    iso_fp run = iso_fp_one, shifted; /* a^(2^ones - 1) */
    unsigned ones = 0;
    for (unsigned bit = 16; bit-- > 0;) {
        if (ones > 0) {
            iso_fp_square_times(&shifted, &run, ones);
            iso_fp_mul(&run, &run, &shifted);
            ones *= 2;
        }
        if (ISO_ROOT_ONES >> bit & 1) {
            if (ones++ == 0) {
                run = *a;
            } else {
                iso_fp_sqr(&run, &run);
                iso_fp_mul(&run, &run, a);
            }
        }
    }
    iso_fp_mul(&shifted, &run, a);
    iso_fp_pow(&shifted, &shifted, head, sizeof head);
    iso_fp_mul(r, &run, &shifted);
}

/* Multiply h by g^k, given the count bits of k, one in each byte, and set g = g^(2^count). */
static void multiply_by_power(iso_fp *h, iso_fp *g, const uint8_t *bits, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        iso_fp product;
        iso_fp_mul(&product, h, g);
        iso_fp_select(h, &product, h, iso_ct_from_bit(bits[i]));
        iso_fp_sqr(g, g);
    }
}

/* Find the count bits of the k with h g^k = 1, where g has order 2^count. Halving the problem takes
 * count log count products, where Tonelli and Shanks's method takes count^2 / 2. */
static void cancel(uint8_t *bits, const iso_fp *h, const iso_fp *g, unsigned count)
{
    iso_fp rest = *h, base = *g;
    while (count > 1) {
        const unsigned low = count / 2;
        iso_fp small_rest, small_base;
        count -= low;
        iso_fp_square_times(&small_rest, &rest, count);
        iso_fp_square_times(&small_base, &base, count);
        cancel(bits, &small_rest, &small_base, low);
        multiply_by_power(&rest, &base, bits, low);
        bits += low;
    }
    *bits = ~iso_fp_equal(&rest, &iso_fp_one) & 1;
}

/* Set r so that r^2 a = 1 and return true, or so that r^2 a D = 1 and return false. For a = 0 both
 * r and the answer are arbitrary. */
static iso_mask inverse_root(iso_fp *r, const iso_fp *a)
{
    static const iso_fp generator = ISO_SYLOW_GENERATOR; /* D^m */
    static const iso_fp twist = ISO_ROOT_TWIST;          /* D^((m - 1) / 2) */
    iso_fp root, defect;
    root_power(&root, a);
    iso_fp_sqr(&defect, &root);
    iso_fp_mul(&defect, &defect, a);

    uint8_t bits[ISO_TWO_ADICITY];
    cancel(bits, &defect, &generator, ISO_TWO_ADICITY);
    iso_fp base = generator, twisted;
    multiply_by_power(&root, &base, bits + 1, ISO_TWO_ADICITY - 1);
    const iso_mask is_square = ~iso_ct_from_bit(bits[0]);
    iso_fp_mul(&twisted, &root, &twist);
    iso_fp_select(r, &root, &twisted, is_square);
    return is_square;
}

static iso_mask is_odd(const iso_fp *a)
{
    uint8_t bytes[ISO_FP_BYTES];
    iso_fp_encode(bytes, a);
    return iso_ct_from_bit(bytes[0]);
}

/* As iso_fp_sqrt, but r is either root, and arbitrary if there is none. */
static iso_mask any_root(iso_fp *r, const iso_fp *a)
{
    iso_fp inverse;
    const iso_mask is_square = inverse_root(&inverse, a) | iso_fp_is_zero(a);
    iso_fp_mul(r, a, &inverse);
    return is_square;
}

iso_mask iso_fp_sqrt(iso_fp *r, const iso_fp *a)
{
    iso_fp root, opposite;
    const iso_mask is_square = any_root(&root, a);
    iso_fp_neg(&opposite, &root);
    iso_fp_select(&root, &opposite, &root, is_odd(&root));
    iso_fp_select(r, &root, &iso_fp_zero, is_square);
    return is_square;
}

/* Let a = x + y delta have the norm n^2, and t = (x + n) / 2. If s^2 = t, then s + y / (2 s) delta
 * is a root of a; if D s^2 = t, then y / (2 s) + s delta is. One inverse root of t gives both s and
 * 1 / s in either case. */
iso_mask iso_fp2_sqrt(iso_fp2 *r, const iso_fp2 *a)
{
    static const iso_fp2 delta = ISO_DELTA, quarter_over_delta = ISO_QUARTER_OVER_DELTA;
    static const iso_fp delta_squared = ISO_DELTA_SQUARED;
    iso_fp2 root, other;
    iso_fp x, half_y, n, t;
    iso_fp2_trace(&x, a);
    iso_fp_half(&x, &x);
    iso_fp2_mul(&other, a, &quarter_over_delta);
    iso_fp2_trace(&half_y, &other);
    iso_fp2_norm(&n, a);
    const iso_mask is_square = any_root(&n, &n);
    iso_fp_select(&n, &x, &n, iso_fp_is_zero(&half_y)); /* n = -x would make t zero */
    iso_fp_add(&t, &x, &n);
    iso_fp_half(&t, &t);

    iso_fp inverse, s, quotient, twisted;
    const iso_mask t_is_square = inverse_root(&inverse, &t);
    iso_fp_mul(&s, &t, &inverse);
    iso_fp_mul(&quotient, &half_y, &inverse);
    iso_fp_mul(&twisted, &quotient, &delta_squared);
    iso_fp_select(&quotient, &quotient, &twisted, t_is_square);
    iso_fp_cswap(&s, &quotient, ~t_is_square);
    iso_fp2_from_fp(&root, &s);
    iso_fp2_mul_fp(&other, &delta, &quotient);
    iso_fp2_add(&root, &root, &other);

    iso_fp leading;
    iso_fp_select(&leading, &root.c1, &root.c0, iso_fp_is_zero(&root.c0));
    iso_fp2_neg(&other, &root);
    iso_fp2_select(&root, &other, &root, is_odd(&leading));
    iso_fp2_select(r, &root, &iso_fp2_zero, is_square);
    return is_square;
}
