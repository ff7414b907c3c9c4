/* What the curve layer's files share.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_CURVE_INTERNAL_H
#define ISO_CURVE_INTERNAL_H

#include "iso/curve.h"

/* Set r = numerator / denominator, or 0 if the denominator is 0. */
void iso_divide(iso_fp2 *r, const iso_fp2 *numerator, const iso_fp2 *denominator);

/* Set a24 = (a + 2) / 4. */
void iso_a24_from_a(iso_fp2 *a24, const iso_fp2 *a);

/* The multiples x(K), x([2]K), x([3]K), ... of a point, one after another. */
typedef struct {
    iso_xz generator, last, current;
    const iso_curve_a24 *e;
    uint32_t index; /* of `current` */
} iso_multiples;

/* Start at x(K), and move to the next multiple. No multiple passed may be O or (0, 0). */
void iso_multiples_start(iso_multiples *m, const iso_xz *generator, const iso_curve_a24 *e);
void iso_multiples_next(iso_multiples *m);

#endif
