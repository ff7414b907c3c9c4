/* Integers modulo 2^e or 3^e, the order of one of SIDH's torsions.
 *
 * Values:   a scalar is below the modulus.
 * Aliasing: an output may be the same object as any input.
 * Timing:   no branch or memory address depends on a scalar.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_SCALAR_H
#define ISO_SCALAR_H

#include "compression_config.h" /* ISO_SCALAR_WORDS, which leave a bit to spare */
#include "iso/ct.h"

#define ISO_SCALAR_BYTES (4 * ISO_SCALAR_WORDS)

typedef struct {
    uint32_t word[ISO_SCALAR_WORDS];
} iso_scalar;

typedef struct {
    uint32_t prime;
    size_t exponent;
    size_t bits, bytes;                        /* of the largest scalar */
    iso_scalar order, order_over_prime;        /* as plain integers */
    uint32_t reciprocal[2 * ISO_SCALAR_WORDS]; /* floor(2^(64 ISO_SCALAR_WORDS) / order) */
} iso_modulus;

/* Set r = a + b, -a, a * b. */
void iso_scalar_add(iso_scalar *r, const iso_scalar *a, const iso_scalar *b, const iso_modulus *n);
void iso_scalar_neg(iso_scalar *r, const iso_scalar *a, const iso_modulus *n);
void iso_scalar_mul(iso_scalar *r, const iso_scalar *a, const iso_scalar *b, const iso_modulus *n);

/* Set r = 1 / a if a is a unit, and to a value that is no unit otherwise. */
void iso_scalar_inv(iso_scalar *r, const iso_scalar *a, const iso_modulus *n);

/* Return whether the prime does not divide a. */
iso_mask iso_scalar_is_unit(const iso_scalar *a, const iso_modulus *n);

/* Exchange a and b if swap. */
void iso_scalar_cswap(iso_scalar *a, iso_scalar *b, iso_mask swap);

/* Set r to the lowest bits <= n->bits of a little-endian integer, reduced. */
void iso_scalar_from_bits(iso_scalar *r, const uint8_t *bytes, size_t bits, const iso_modulus *n);

/* Set r = digits[0] + first_radix (digits[1] + radix (digits[2] + ...)), which must lie strictly
 * between the modulus and its negative. */
void iso_scalar_from_digits(iso_scalar *r, const int16_t *digits, size_t count,
                            uint32_t first_radix, uint32_t radix, const iso_modulus *n);

/* Write n->bytes bytes, little-endian. Read them, and return whether they are below the modulus. */
void iso_scalar_encode(uint8_t *out, const iso_scalar *a, const iso_modulus *n);
iso_mask iso_scalar_decode(iso_scalar *r, const uint8_t *in, const iso_modulus *n);

#endif
