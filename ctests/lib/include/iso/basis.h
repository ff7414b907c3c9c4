/* Entangled bases of the 2-power torsion (Zanon et al.), without a square root or an inversion.
 *
 * The curve is y^2 = x^3 + Ax^2 + x, and its points over F_p^2 form (Z / (p +- 1))^2 as on the
 * starting curve. On any other curve the results are meaningless, but there is no other harm.
 *
 * Timing: depends on A and on the hint, which must be public.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_BASIS_H
#define ISO_BASIS_H

#include <stdbool.h>

#include "iso/curve.h"

/* Whether A is a square, and the index of the candidate that gave the basis. */
#define ISO_ENTANGLED_HINT_BYTES 2

/* Set triple = x(R), x(S), x(R - S) for two points that generate E / 2E, so that their multiples by
 * the odd cofactor are a basis, with R - S above (0, 0). Write the hint that saves another party
 * the search. Return false only if the curve is not as required. */
bool iso_entangled_basis_var(iso_xz triple[3], uint8_t hint[ISO_ENTANGLED_HINT_BYTES],
                             const iso_fp2 *a);

/* Set the triple that a hint names, and return whether it is such a basis. Any bytes are safe. */
bool iso_entangled_from_hint_var(iso_xz triple[3], const uint8_t hint[ISO_ENTANGLED_HINT_BYTES],
                                 const iso_fp2 *a);

/* Set triple = x(P), x(Q), x(P - Q) for a basis of the whole 2-power torsion with Q above (0, 0):
 * the multiples of R, R - S and S by the cofactor. Return as iso_entangled_basis_var does. */
bool iso_torsion_basis_var(iso_xz triple[3], const iso_fp2 *a);

#endif
