/* Compressed keys: their bases, their bytes, and the secret that one shares with another party.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_KEYS_H
#define ISO_KEYS_H

#include "three_torsion.h"

/* Two points as combinations of two others: [a]R + [b]S and [c]R + [d]S. */
typedef struct {
    iso_scalar a, b, c, d;
} iso_matrix;

/* The curve, the hint that names its basis (R, S), and the coordinates of the key's points, up to
 * the cofactor and a common unit. An entangled basis leaves the hint's last byte 0. */
typedef struct {
    iso_fp2 a;
    uint8_t hint[ISO_HINT_BYTES];
    iso_matrix matrix;
} iso_key;

/* Set r = ad - bc. */
void iso_matrix_determinant(iso_scalar *r, const iso_matrix *m, const iso_modulus *n);

/* Divide every entry by a unit, which may be one of them. */
void iso_matrix_divide(iso_matrix *m, const iso_scalar *unit, const iso_modulus *n);

/* Return the length of a key whose points are in this torsion. */
size_t iso_key_bytes(const iso_torsion *torsion);

/* Write three ratios, A and the hint. Read them, and return false for any other spelling. */
void iso_key_encode_var(uint8_t *out, const iso_key *key, const iso_torsion *torsion);
bool iso_key_decode_var(iso_key *key, const uint8_t *in, const iso_torsion *torsion);

/* Return whether the points are independent and, if their order is even, the second is above
 * (0, 0). */
bool iso_key_is_basis_var(const iso_key *key, const iso_torsion *torsion);

/* Set the triple of the key's basis, and return whether it passes all checks that need no secret.
 */
bool iso_key_open_var(iso_xz triple[3], const iso_key *key, const iso_torsion *torsion);

/* The kernel [tau](P + [k]Q) that a secret k makes of a key's points. */
typedef struct {
    iso_xz generator;
    iso_scalar tau;
} iso_kernel;

/* Set the kernel of an opened key, in constant time. */
void iso_key_kernel(iso_kernel *kernel, const iso_key *key, const iso_xz triple[3],
                    const iso_scalar *secret, const iso_torsion *torsion);

/* Write the j-invariant of the key's curve modulo the kernel, and return whether the kernel has the
 * torsion's order; in constant time. */
iso_mask iso_key_agree(uint8_t j[ISO_FP2_BYTES], const iso_key *key, const iso_kernel *kernel,
                       const iso_torsion *torsion);

#endif
