/* Bases of the 3-power torsion, and the hints that name them.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_THREE_TORSION_H
#define ISO_THREE_TORSION_H

#include "../basis/basis_internal.h"
#include "torsion.h"

#define ISO_HINT_BYTES 3

/* A candidate for a basis of the 3-power torsion, from Elligator 2. */
typedef struct {
    uint8_t counter; /* from 1; 0 is before the first */
    bool twist;
    iso_fp2 x;
} iso_candidate;

/* Move to the next candidate. Return false when a hint could not name it. */
bool iso_next_candidate_var(iso_candidate *c, const iso_fp2 *a);

/* Set the triple and the hint of two candidates; return false if there is none. */
bool iso_three_power_basis_var(iso_xz triple[3], uint8_t hint[ISO_HINT_BYTES],
                               const iso_candidate *r, const iso_candidate *s, const iso_fp2 *a);

/* Do so for the first two candidates whose multiples of order 3 are independent. */
bool iso_naive_basis_var(iso_xz triple[3], uint8_t hint[ISO_HINT_BYTES], const iso_fp2 *a);

/* Set the triple that a hint names. Return false for counters out of order or wrong twist bits. */
bool iso_three_power_from_hint_var(iso_xz triple[3], const uint8_t hint[ISO_HINT_BYTES],
                                   const iso_fp2 *a);

#endif
