/* The quadratic extension F_p^2, in the basis that iso/field.h names.
 *
 * The rules of iso/fp.h on values, aliasing and timing hold here too. The basis may be normal:
 * then 1 is not (1, 0), and a coordinate is not a "real part".
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_FP2_H
#define ISO_FP2_H

#include "iso/fp.h"

#define ISO_FP2_BYTES (2 * ISO_FP_BYTES)

/* c0 + c1 w in a polynomial basis, c0 w + c1 w^p in a normal one. */
typedef struct {
    iso_fp c0, c1;
} iso_fp2;

extern const iso_fp2 iso_fp2_zero;
extern const iso_fp2 iso_fp2_one;

/* Set r = k mod p. */
void iso_fp2_set_small(iso_fp2 *r, int32_t k);

/* Set r to the element a of the subfield. */
void iso_fp2_from_fp(iso_fp2 *r, const iso_fp *a);

/* Set r = a + b, a - b, -a, a / 2, a * b, a^2, a^p. */
void iso_fp2_add(iso_fp2 *r, const iso_fp2 *a, const iso_fp2 *b);
void iso_fp2_sub(iso_fp2 *r, const iso_fp2 *a, const iso_fp2 *b);
void iso_fp2_neg(iso_fp2 *r, const iso_fp2 *a);
void iso_fp2_half(iso_fp2 *r, const iso_fp2 *a);
void iso_fp2_mul(iso_fp2 *r, const iso_fp2 *a, const iso_fp2 *b);
void iso_fp2_sqr(iso_fp2 *r, const iso_fp2 *a);
void iso_fp2_conj(iso_fp2 *r, const iso_fp2 *a);

/* Set r = a^(p + 1), and r = a + a^p. */
void iso_fp2_norm(iso_fp *r, const iso_fp2 *a);
void iso_fp2_trace(iso_fp *r, const iso_fp2 *a);

/* Set r = a * b for b in the subfield.
 *
 * Aliasing: b may also be a coordinate of r or a.
 */
void iso_fp2_mul_fp(iso_fp2 *r, const iso_fp2 *a, const iso_fp *b);

/* Set r = k * a.
 *
 * Timing: depends on k, which must be public.
 */
void iso_fp2_mul_small(iso_fp2 *r, const iso_fp2 *a, int32_t k);

/* Set r = a^e, where e is a little-endian integer of len bytes; 0^0 = 1.
 *
 * Timing: depends on e, which must be public.
 */
void iso_fp2_pow(iso_fp2 *r, const iso_fp2 *a, const uint8_t *e, size_t len);

/* Set r = 1 / a, or 0 if a = 0. */
void iso_fp2_inv(iso_fp2 *r, const iso_fp2 *a);

/* Set r[i] = 1 / a[i] for i < count, with one inversion and 3 (count - 1) products. A zero gives
 * zero and does not disturb the others.
 *
 * Aliasing: the arrays r and a must not overlap.
 */
void iso_fp2_batch_inv(iso_fp2 *r, const iso_fp2 *a, size_t count);

/* Return whether a is a square; 0 and every element of F_p are. */
iso_mask iso_fp2_is_square(const iso_fp2 *a);

/* Return whether a is a square. Set r to the root whose first non-zero coordinate is even as an
 * integer in [0, p), or to 0 if there is none. */
iso_mask iso_fp2_sqrt(iso_fp2 *r, const iso_fp2 *a);

/* Return whether a = b, and whether a = 0. */
iso_mask iso_fp2_equal(const iso_fp2 *a, const iso_fp2 *b);
iso_mask iso_fp2_is_zero(const iso_fp2 *a);

/* Set r = a if choose_a, else b. */
void iso_fp2_select(iso_fp2 *r, const iso_fp2 *a, const iso_fp2 *b, iso_mask choose_a);

/* Exchange a and b if swap. */
void iso_fp2_cswap(iso_fp2 *a, iso_fp2 *b, iso_mask swap);

/* Write c0 and then c1, each as iso_fp_encode does. */
void iso_fp2_encode(uint8_t out[ISO_FP2_BYTES], const iso_fp2 *a);

/* Read c0 and then c1, and return whether both are below p. If not, set r = 0. */
iso_mask iso_fp2_decode(iso_fp2 *r, const uint8_t in[ISO_FP2_BYTES]);

#endif
