/* Coordinates of points of the starting curve, from pairings with a fixed basis and logarithms.
 *
 * If ISO_TWO_POWER_LINES or ISO_THREE_POWER_LINES is 1, that torsion's basis is nearly defined over
 * F_p and has tables of lines (Naehrig and Renes); the basis of the 3-power torsion then lies on
 * y^2 = x^3 + x. Otherwise the basis is SIDH's, and the pairings are generic.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_PRECOMPUTED_BASIS_H
#define ISO_PRECOMPUTED_BASIS_H

#include "iso/compression_formulas.h"
#include "keys.h"
#include "logarithm.h"

typedef struct {
    const iso_torsion *torsion;
    uint8_t order[ISO_SCALAR_BYTES]; /* little-endian */
    iso_fp2 a;                       /* the curve */
    iso_affine points[2];            /* P and Q */
    iso_log_table logarithms;        /* to the base tate(P, Q) */
    iso_matrix sidh_basis;           /* its coordinates, up to a common unit */
} iso_precomputed_basis;

extern const iso_precomputed_basis iso_two_basis, iso_three_basis;

/* The tangents at the points of order 3 under Q, P, P + Q and P - Q. */
extern const iso_affine_tangent iso_order_three_tangents[4];

/* The lines at T, -[2]T, [4]T, ... for T = P and T = Q. If `twisted`, the middle ones are those of
 * the twist, to be evaluated at (x, -iy). */
typedef struct {
    iso_affine_tangent first;
    const iso_rational_tangent_fp *middle;
    iso_fp2 last; /* the x-coordinate of the point of order 2 */
    bool twisted;
} iso_two_power_lines;

extern const iso_two_power_lines iso_two_lines[2];

/* The parabolas at P, -[3]P, [9]P, ..., and the tangent at the point of order 3. They serve for
 * Q = (-x(P), i y(P)) too. */
typedef struct {
    const iso_parabola_fp *parabolas;
    iso_affine_tangent last;
} iso_three_power_lines;

extern const iso_three_power_lines iso_three_lines;

/* Set r to the point (X : Z), or O to (0, 0), and return whether it is on the curve. Its y is that
 * by which SIKE's ciphertexts choose their sign, and depends on the pair, not only on X / Z. */
iso_mask iso_lift(iso_affine *r, const iso_xz *p, const iso_fp2 *a);

/* Set s to S, from R, x(S) and x(R - S). Requires y(R) != 0. */
void iso_lift_second(iso_affine *s, const iso_affine *r, const iso_xz pair[2], const iso_fp2 *a);

/* Set R and S from their triple in that way. Return whether they are on the curve, with y(R) != 0.
 */
iso_mask iso_lift_both(iso_affine points[2], const iso_xz triple[3], const iso_fp2 *a);

/* Set values[j] to the reduced Tate pairing of the basis's order of p with q[j], for j < count <=
 * 2, on any curve. Return false unless the points are on it, and p is in the torsion. */
bool iso_generic_pairings_var(iso_fp2 *values, const iso_precomputed_basis *basis, const iso_fp2 *a,
                              const iso_affine *p, const iso_affine *q, size_t count,
                              bool as_zanon);

/* Set `values` to the pairings of P and of Q with any point of the precomputed basis's curve. */
void iso_basis_pairings_var(iso_fp2 values[2], const iso_precomputed_basis *basis,
                            const iso_affine *point);

/* Set m and n from the pairings of P and Q with [m]P + [n]Q. Return false if they are no pairings.
 */
bool iso_basis_coordinates_var(iso_scalar *m, iso_scalar *n, const iso_precomputed_basis *basis,
                               const iso_fp2 values[2]);

/* Replace the coordinates of (R, S) in some basis by those of that basis in (R, S), times the
 * determinant. */
void iso_matrix_adjugate(iso_matrix *m, const iso_modulus *n);

#endif
