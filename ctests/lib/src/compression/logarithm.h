/* Pohlig-Hellman logarithms to a fixed base g of order 2^e or 3^e (Zanon et al., Section 6).
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_LOGARITHM_H
#define ISO_LOGARITHM_H

#include <stdbool.h>

#include "iso/fp2.h"
#include "scalar.h"

/* A root of unity. If its order divides p + 1 it has norm 1, its inverse is its conjugate, and so
 * digits are signed and a row holds only the positive half. Otherwise it lies in F_p. */
#if ISO_ROOTS_HAVE_NORM_ONE
typedef iso_fp2 iso_root;
#else
typedef iso_fp iso_root;
#endif

/* All digits have `width` places in base `prime`, but the first, which may be shorter. The row of a
 * place u holds g^(-d prime^u) for d = 1, 2, ... */
typedef struct {
    const iso_modulus *modulus;
    size_t digits, width;
    uint32_t radix, first_radix;
    const uint16_t *split; /* the strategy, as in iso_chain */
    size_t row_length, first_row_length;
    const iso_root *rows;       /* at the places of the digits from the second on */
    const iso_root *first_rows; /* for the first digit: one row for each value then held back */
    const iso_root *leaves;     /* at the place e - width */
    const uint16_t *leaf_tags;  /* the lowest bits of their traces, or in F_p of themselves */
} iso_log_table;

/* Set r to the logarithm of any z, or return false if there is none.
 *
 * Timing: depends on z.
 */
bool iso_logarithm_var(iso_scalar *r, const iso_fp2 *z, const iso_log_table *table);

#endif
