/* The names with which one source serves both fields. A header named *_generic.h is over F_p^2,
 * or over F_p if OVER_FP is defined before this header is first included.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_EITHER_FIELD_H
#define ISO_EITHER_FIELD_H

#include "iso/fp2.h"

/* The type of an element, the field's own symbols, and the printed formulas and their types. */
#ifdef OVER_FP
#define ELEMENT iso_fp
#define FIELD(name) iso_fp_##name
#define FORMULA(name) iso_##name##_fp
#else
#define ELEMENT iso_fp2
#define FIELD(name) iso_fp2_##name
#define FORMULA(name) iso_##name
#endif

/* Set r = numerator / denominator, or 0 if the denominator is 0. */
static inline void divide(ELEMENT *r, const ELEMENT *numerator, const ELEMENT *denominator)
{
    ELEMENT inverse;
    FIELD(inv)(&inverse, denominator);
    FIELD(mul)(r, numerator, &inverse);
}

#endif
