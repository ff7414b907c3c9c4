/* The loops behind iso/pairing.h. All but iso_complete_loop are for points in general position.
 *
 * A fast loop sets f[i] to the Miller function f_{n,P} at q[i], for 0 < count <= ISO_SHARED and
 * n > 1. That value is right, and [n]P = O, if the loop returns true and neither the numerator nor
 * the denominator of f[i] is 0. With `conjugate` it multiplies by conjugates
 * instead of dividing, so that f[i] is right up to a factor in F_p. All take variable time.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_PAIRING_LOOPS_H
#define ISO_PAIRING_LOOPS_H

#include "iso/pairing.h"

#include "../curve/xonly_generic.h"
#include "natural.h"

#define ISO_SHARED 4

/* Points of y^2 = x^3 + ax + b. */
typedef struct {
    iso_fp2 a;
    iso_affine p, q[ISO_SHARED];
    size_t count;
    bool conjugate;
} iso_miller_input;

/* Take f to `value`, which a step made from f->num by raising it to a power from 2 to 4. */
void iso_miller_accumulate(iso_ratio *f, unsigned power, const iso_ratio *value, bool conjugate);

/* Cai, Lin and Zhao's loops: for any n by its non-adjacent form, and for n = 3^e. */
bool iso_miller_loop(iso_ratio *f, const iso_natural *n, const iso_miller_input *in);
bool iso_miller_tripling_loop(iso_ratio *f, size_t e, const iso_miller_input *in);

/* Zanon et al.'s loops for n = 2^e and n = 3^e. */
bool iso_zanon_doubling_loop(iso_ratio *f, size_t e, const iso_miller_input *in);
bool iso_zanon_tripling_loop(iso_ratio *f, size_t e, const iso_miller_input *in);

/* The cubical ladder, for points of the Montgomery curve e. It gives f_{N,P} for N = lcm(n, 2), up
 * to an N-th power that is the same when P and q[i] are exchanged. */
bool iso_cubical_loop(iso_ratio *f, const iso_natural *n, const iso_curve_ab *e,
                      const iso_affine *p, const iso_affine *q, size_t count);

/* Set f to the leading coefficient of f_{n,P} at Q on y^2 = x^3 + ax + b, for any n > 0 and any
 * points, and return whether [n]P = O. */
bool iso_complete_loop(iso_fp2 *f, const iso_natural *n, const iso_affine *p, const iso_affine *q,
                       const iso_fp2 *a);

/* Set r[i] = f[i]^((p^2 - 1) / n) for i < count <= ISO_SHARED. n divides p^2 - 1; no part is 0. */
void iso_reduce_ratios(iso_fp2 *r, const iso_ratio *f, size_t count, const iso_natural *n);

/* Return whether n divides p^2 - 1. */
bool iso_is_tate_order(const iso_natural *n);

#endif
