/* Isogenies that remember their steps, and the compressor of Naehrig and Renes, which undoes them.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_DUALS_H
#define ISO_DUALS_H

#include "precomputed_basis.h"

/* It is secret, and too large for iso_call_and_wipe: erase it with iso_dual_chain_wipe. */
typedef struct {
    uint32_t prime;
    iso_fp2 codomain;
    iso_xz half_step; /* the kernel of the first step, if the exponent of 2 is odd */
    union {
        iso_dual4 four[ISO_TWO_EXPONENT / 2];
        iso_sum_diff three[ISO_THREE_EXPONENT];
    } steps;
} iso_dual_chain;

/* Compute the isogeny of degree 2^e or 3^e from the curve with coefficient a, in constant time.
 *
 * `outside` is NULL, or the x-coordinate of a point of order 3 outside the kernel, whose images are
 * then the kernels of the duals. SIKE's ciphertexts depend on these very representatives. */
void iso_dual_chain_compute(iso_dual_chain *duals, const iso_fp2 *a, const iso_xz *generator,
                            const iso_chain *chain, const iso_fp2 *outside);

/* Replace the `count` points by their images under the dual isogeny, in constant time. */
void iso_pull_back(iso_xz *points, size_t count, const iso_dual_chain *duals);

/* Do so for an isogeny from the starting curve, and go on to the curve of the other torsion's
 * precomputed basis. */
void iso_pull_to_basis_curve(iso_xz *points, size_t count, const iso_dual_chain *duals);

void iso_dual_chain_wipe(iso_dual_chain *duals);

/* Set the key of the images of the other torsion's precomputed basis under an isogeny from the
 * starting curve. For the 2-power torsion they are exactly the degree times the key's points.
 *
 * Timing: variable. It follows the key and its logarithms, which are public. The points pulled back
 *         are secret, and the pairings branch on whether they are exceptional.
 */
bool iso_dual_compress_var(iso_key *key, const iso_dual_chain *duals);

#endif
