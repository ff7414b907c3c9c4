/* Public non-negative integers, up to somewhat more than p^2: orders, cofactors and exponents.
 *
 * Every function here takes variable time. No result may exceed the capacity. Outputs may alias.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_NATURAL_H
#define ISO_NATURAL_H

#include <stdbool.h>

#include "iso/fp.h"

/* The longest integer that can be decoded. Four more bytes are there to compute with. */
#define ISO_NATURAL_BYTES (2 * ISO_FP_BYTES)
#define ISO_NATURAL_WORDS ((ISO_NATURAL_BYTES + 7) / 4)

typedef struct {
    uint32_t word[ISO_NATURAL_WORDS];
} iso_natural;

/* Read a little-endian integer, and return whether it fits in ISO_NATURAL_BYTES. */
bool iso_natural_decode(iso_natural *r, const uint8_t *bytes, size_t length);

/* Write ISO_NATURAL_BYTES little-endian bytes, and return how many of them are significant. */
size_t iso_natural_encode(uint8_t bytes[ISO_NATURAL_BYTES], const iso_natural *a);

/* Set r = p + k. */
void iso_natural_modulus(iso_natural *r, int32_t k);

/* Return the length of a in bits, and one of these bits. */
size_t iso_natural_bits(const iso_natural *a);
bool iso_natural_bit(const iso_natural *a, size_t index);

/* Return whether a = k, and whether a < b. */
bool iso_natural_is(const iso_natural *a, uint32_t k);
bool iso_natural_less(const iso_natural *a, const iso_natural *b);

/* Set r = a + k, r = k a and r = a b. */
void iso_natural_add_small(iso_natural *r, const iso_natural *a, int32_t k);
void iso_natural_mul_small(iso_natural *r, const iso_natural *a, uint32_t k);
void iso_natural_mul(iso_natural *r, const iso_natural *a, const iso_natural *b);

/* Set r = floor(a / k) for k > 0, and return the remainder. */
uint32_t iso_natural_div_small(iso_natural *r, const iso_natural *a, uint32_t k);

/* Return whether b > 0 divides a, which fits in ISO_NATURAL_BYTES. If it does, set r = a / b. */
bool iso_natural_divide(iso_natural *r, const iso_natural *a, const iso_natural *b);

/* Set r = a / prime^e for a > 0 and the largest e for which that is an integer; return e. */
size_t iso_natural_strip(iso_natural *r, const iso_natural *a, uint32_t prime);

/* The non-adjacent form of a positive integer, below its leading digit. */
typedef struct {
    iso_natural n, triple;
    size_t left; /* the digits that have not been taken */
} iso_naf;

void iso_naf_start(iso_naf *naf, const iso_natural *n);

/* Return the highest digit that is left, and return it and take it. One must be left. */
int iso_naf_peek(const iso_naf *naf);
int iso_naf_take(iso_naf *naf);

#endif
