/* What compressed SIKE's operations share. Decapsulation compresses nothing, and has a file of its
 * own so that it links no table of lines or logarithms.
 *
 * The static key is an isogeny of degree 2^e2 with an even secret, and the ephemeral one has degree
 * 3^e3 and a secret that 3 divides. A secret key is the rejection secret, the static secret, the
 * public key and the x-coordinate of the static kernel. A ciphertext is four scalars, the curve,
 * its hint and the masked message.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_SIKE_COMPRESSED_INTERNAL_H
#define ISO_SIKE_COMPRESSED_INTERNAL_H

#include "../compression/keys.h"
#include "iso/sike_compressed.h"
#include "sike_compressed_config.h" /* SECRET_BYTES, EPHEMERAL_BITS */

#define MESSAGE_BYTES ISO_SIKE_SHARED_BYTES
#define KEY_BYTES ISO_SIKE_COMPRESSED_PUBLIC_KEY_BYTES
#define CIPHERTEXT_BYTES ISO_SIKE_COMPRESSED_CIPHERTEXT_BYTES

/* Offsets in a secret key, and in a ciphertext. */
enum {
    SK_SECRET = MESSAGE_BYTES,
    SK_KEY = SK_SECRET + SECRET_BYTES,
    SK_KERNEL = SK_KEY + KEY_BYTES,
    CT_CURVE = 4 * SECRET_BYTES,
    CT_HINT = CT_CURVE + ISO_FP2_BYTES,
    CT_MESSAGE = CT_HINT + ISO_ENTANGLED_HINT_BYTES
};

extern const iso_fp2 iso_sike_compressed_start;
extern const iso_fixed_basis iso_sike_static_basis;

/* One sign in a ciphertext depends on the very pairs (X, Z) that these give. */
extern const iso_fixed_basis iso_sike_ephemeral_basis;
extern const iso_chain iso_sike_ephemeral_chain;
extern const iso_fp2 iso_sike_ephemeral_outside;

/* Read the static secret, dropping its lowest bit and any above the exponent. */
void iso_sike_static_secret(iso_scalar *secret, const uint8_t *bytes);

/* Derive the ephemeral secret of a message, and the generator of its kernel. */
void iso_sike_ephemeral(iso_scalar *secret, iso_xz *generator, const uint8_t *message,
                        const uint8_t *pk);

#endif
