/* What the bases of the 2-power and the 3-power torsion share. The curve is y^2 = x^3 + Ax^2 + x,
 * and all is public.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_BASIS_INTERNAL_H
#define ISO_BASIS_INTERNAL_H

#include "iso/basis.h"
#include "iso/basis_formulas.h"

/* Set r = c0 + c1 w, where w is the root of the field's modulus. */
void iso_small_element(iso_fp2 *r, int32_t c0, int32_t c1);

/* Return whether x is the x-coordinate of a point of the curve, and not only of its twist. */
bool iso_is_x_coordinate_var(const iso_fp2 *x, const iso_fp2 *a);

/* Return whether the curve is not singular, and has its points of order 2 over F_p^2. */
bool iso_has_two_torsion_var(const iso_fp2 *a);

/* A place among the elements w, 1 + w, 2w, 2 + w, 1 + 2w, 3w, ...; all zeros is before the first.
 */
typedef struct {
    int32_t diagonal, row;
} iso_plain_search;

/* Set x to the next of these elements that is an x-coordinate. Return false if none is left. */
bool iso_next_x_coordinate_var(iso_fp2 *x, iso_plain_search *search, const iso_fp2 *a);

/* Set the triple of the points at xr and xs for which 4 y(R) y(S) is the even root of its square.
 * Return false if the x-coordinates are equal, or just one is on the twist. */
bool iso_triple_of_var(iso_xz triple[3], const iso_fp2 *xr, const iso_fp2 *xs, const iso_fp2 *a);

#endif
