/* The two torsions of a compressed key.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_TORSION_H
#define ISO_TORSION_H

#include "iso/isogeny.h"
#include "scalar.h"

/* The 2-power or the 3-power torsion. Its cofactor is the other's order times `rest`. */
typedef struct {
    iso_modulus modulus;
    iso_chain chain;
    size_t other_exponent;
    const uint8_t *rest;
    size_t rest_bits;
} iso_torsion;

extern const iso_torsion iso_two_torsion, iso_three_torsion;

/* Multiply a point by the torsion's cofactor. */
static inline void iso_clear_cofactor(iso_xz *p, const iso_torsion *torsion, const iso_fp2 *a)
{
    if (torsion->modulus.prime == 2)
        iso_x_tpl_repeat(p, p, torsion->other_exponent, a);
    else
        iso_x_dbl_repeat(p, p, torsion->other_exponent, a);
    if (torsion->rest_bits > 1)
        iso_ladder(p, torsion->rest, torsion->rest_bits, p, a);
}

#endif
