/* SPDX-License-Identifier: MIT */
#include "scalar.h"

#define WORDS ISO_SCALAR_WORDS

/* Set r = a - b modulo 2^(32 WORDS), and return whether a < b. */
static iso_mask subtract(uint32_t *r, const uint32_t *a, const uint32_t *b)
{
    uint32_t borrow = 0;
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t difference = (uint64_t)a[i] - b[i] - borrow;
        r[i] = (uint32_t)difference;
        borrow = (uint32_t)(difference >> 63);
    }
    return iso_ct_from_bit(borrow);
}

/* Add b to r modulo 2^(32 WORDS), if `wanted`. */
static void add_if(uint32_t *r, const uint32_t *b, iso_mask wanted)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < WORDS; i++) {
        carry += (uint64_t)r[i] + (b[i] & wanted);
        r[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* Reduce a value below twice the modulus. */
static void reduce_once(iso_scalar *r, const iso_modulus *n)
{
    add_if(r->word, n->order.word, subtract(r->word, r->word, n->order.word));
}

/* Set the 2 * size words of r to the product of two integers of `size` words. */
static void multiply(uint32_t *r, const uint32_t *a, const uint32_t *b, size_t size)
{
    for (size_t j = 0; j < size; j++)
        r[j] = 0;
    for (size_t i = 0; i < size; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; j < size; j++) {
            carry += (uint64_t)a[i] * b[j] + r[i + j];
            r[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        r[i + size] = (uint32_t)carry;
    }
}

void iso_scalar_add(iso_scalar *r, const iso_scalar *a, const iso_scalar *b, const iso_modulus *n)
{
    iso_scalar sum = *a;
    add_if(sum.word, b->word, ISO_TRUE);
    reduce_once(&sum, n);
    *r = sum;
}

void iso_scalar_neg(iso_scalar *r, const iso_scalar *a, const iso_modulus *n)
{
    subtract(r->word, n->order.word, a->word);
    reduce_once(r, n);
}

/* Barrett's reduction. The estimated quotient is too small by at most 1. */
void iso_scalar_mul(iso_scalar *r, const iso_scalar *a, const iso_scalar *b, const iso_modulus *n)
{
    uint32_t product[2 * WORDS], estimate[4 * WORDS], multiple[2 * WORDS];
    multiply(product, a->word, b->word, WORDS);
    multiply(estimate, product, n->reciprocal, 2 * WORDS);
    multiply(multiple, estimate + 2 * WORDS, n->order.word, WORDS);
    subtract(r->word, product, multiple);
    reduce_once(r, n);
}

/* A unit is its own inverse modulo 2 and modulo 3, and Newton's step doubles the precision. */
void iso_scalar_inv(iso_scalar *r, const iso_scalar *a, const iso_modulus *n)
{
    const iso_scalar two = {{2}};
    iso_scalar x = *a, factor;
    for (size_t precision = 1; precision < n->exponent; precision *= 2) {
        iso_scalar_mul(&factor, a, &x, n);
        iso_scalar_neg(&factor, &factor, n);
        iso_scalar_add(&factor, &factor, &two, n);
        iso_scalar_mul(&x, &x, &factor, n);
    }
    *r = x;
}

iso_mask iso_scalar_is_unit(const iso_scalar *a, const iso_modulus *n)
{
    iso_scalar product;
    uint32_t any = 0;
    iso_scalar_mul(&product, a, &n->order_over_prime, n);
    for (size_t i = 0; i < WORDS; i++)
        any |= product.word[i];
    return ~iso_ct_is_zero(any);
}

void iso_scalar_cswap(iso_scalar *a, iso_scalar *b, iso_mask swap)
{
    for (size_t i = 0; i < WORDS; i++) {
        const uint32_t first = a->word[i];
        a->word[i] = iso_ct_select(b->word[i], first, swap);
        b->word[i] = iso_ct_select(first, b->word[i], swap);
    }
}

static void read_bits(iso_scalar *r, const uint8_t *bytes, size_t bits)
{
    *r = (iso_scalar){{0}};
    for (size_t i = 0; 8 * i < bits; i++) {
        const uint32_t kept = bits - 8 * i < 8 ? (1u << bits % 8) - 1 : 0xff;
        r->word[i / 4] |= (bytes[i] & kept) << 8 * (i % 4);
    }
}

void iso_scalar_from_bits(iso_scalar *r, const uint8_t *bytes, size_t bits, const iso_modulus *n)
{
    read_bits(r, bytes, bits);
    reduce_once(r, n);
}

/* Horner's rule in two's complement. */
void iso_scalar_from_digits(iso_scalar *r, const int16_t *digits, size_t count,
                            uint32_t first_radix, uint32_t radix, const iso_modulus *n)
{
    *r = (iso_scalar){{0}};
    for (size_t k = count; k-- > 0;) {
        const uint32_t digit = (uint32_t)digits[k], sign = iso_ct_from_bit(digit >> 31);
        uint64_t carry = 0;
        for (size_t i = 0; i < WORDS; i++) {
            carry += (uint64_t)r->word[i] * (k > 0 ? radix : first_radix) + (i > 0 ? sign : digit);
            r->word[i] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    add_if(r->word, n->order.word, iso_ct_from_bit(r->word[WORDS - 1] >> 31));
}

void iso_scalar_encode(uint8_t *out, const iso_scalar *a, const iso_modulus *n)
{
    for (size_t i = 0; i < n->bytes; i++)
        out[i] = (uint8_t)(a->word[i / 4] >> 8 * (i % 4));
}

iso_mask iso_scalar_decode(iso_scalar *r, const uint8_t *in, const iso_modulus *n)
{
    iso_scalar difference;
    read_bits(r, in, 8 * n->bytes);
    return subtract(difference.word, r->word, n->order.word);
}
