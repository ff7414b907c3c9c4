/* x-only arithmetic on the Montgomery curve By^2 = x^3 + Ax^2 + x over F_p^2, and on its twist.
 *
 * The types (iso_xz, iso_curve_ac, ...) and the single formulas (iso_x_dbl, iso_isogeny3_point,
 * ...) are in iso/curve_formulas.h. These hold for every function here.
 *
 * Values:   a point is any (X : Z) other than (0 : 0), with Z = 0 for O. A scalar is little-endian,
 *           and only its lowest `bits` bits are read. A curve is not singular.
 * Aliasing: an output may be the same object as any input; no partial overlap.
 * Timing:   no branch or memory address depends on a scalar, a point or a curve. Counts are public.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_CURVE_H
#define ISO_CURVE_H

#include "iso/curve_formulas.h"
#include "iso/fp2.h"

/* Set r = (x : 1). */
void iso_xz_from_x(iso_xz *r, const iso_fp2 *x);

/* Set x[i] to the x-coordinate of points[i] for i < count, or to 0 for O, with one inversion for
 * every eight points.
 *
 * Aliasing: the arrays must not overlap.
 */
void iso_xz_to_x(iso_fp2 *x, const iso_xz *points, size_t count);

/* Return whether p and q have the same x-coordinate. (0 : 0) equals nothing. */
iso_mask iso_xz_equal(const iso_xz *p, const iso_xz *q);

/* Set r = p if choose_p, else q. */
void iso_xz_select(iso_xz *r, const iso_xz *p, const iso_xz *q, iso_mask choose_p);

/* Exchange p and q if swap. */
void iso_xz_cswap(iso_xz *p, iso_xz *q, iso_mask swap);

/* Set a to the coefficient A / C of e, and j to its j-invariant. */
void iso_curve_coefficient(iso_fp2 *a, const iso_curve_ac *e);
void iso_j_invariant(iso_fp2 *j, const iso_curve_ac *e);

/* Set a to the coefficient of the curve on which x[0], x[1] and x[2] are x(P), x(Q) and x(P - Q).
 * Return false, with a = 0, if one of them is 0 or the curve is singular. */
iso_mask iso_coefficient_from_triple(iso_fp2 *a, const iso_fp2 x[3]);

/* Set r = x([2^times]P), and r = x([3^times]P), on the curve with coefficient a. */
void iso_x_dbl_repeat(iso_xz *r, const iso_xz *p, size_t times, const iso_fp2 *a);
void iso_x_tpl_repeat(iso_xz *r, const iso_xz *p, size_t times, const iso_fp2 *a);

/* Set r = x([k]P) on the curve with coefficient a. P may be O or (0, 0). */
void iso_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_xz *p, const iso_fp2 *a);

/* Set r = x(P + [k]Q) from triple = x(P), x(Q), x(P - Q), on the curve with coefficient a.
 *
 * Requires: no P + [m]Q is O or (0, 0). That holds for a basis of an odd torsion, and for a basis
 *           of a 2-power torsion with Q above (0, 0).
 */
void iso_three_point_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_xz triple[3],
                            const iso_fp2 *a);

/* A basis (P, Q) that is known when the library is generated, with x = x([2^i]Q) for each bit i. */
typedef struct {
    iso_fp2 p, difference; /* x(P) and x(P - Q) */
    /* For the first bits, (x + 1) / (x - 1). Each costs 3M + 2S. */
    const iso_fp2 *ratios;
    size_t ratio_count;
    /* For the others, x as iso_three_point_ladder meets it. Each costs 4M + 2S. Without ratios,
     * the result is that function's very pair (X, Z). */
    const iso_xz *multiples;
} iso_fixed_basis;

/* Set r = x(P + [k]Q).
 *
 * Requires: as for iso_three_point_ladder; the tables cover `bits` bits.
 */
void iso_fixed_ladder(iso_xz *r, const uint8_t *k, size_t bits, const iso_fixed_basis *basis);

#endif
