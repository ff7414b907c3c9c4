/* The SIKE key encapsulation with compressed keys and ciphertexts, with NIST's interface.
 *
 * WARNING: SIKE IS BROKEN, with or without compression, and must protect nothing; see iso/sike.h.
 *
 * Each function returns 0, or one of the errors of iso/sike.h with its outputs set to zero. The
 * shared secret has ISO_SIKE_SHARED_BYTES bytes.
 *
 * Aliasing: the buffers must not overlap.
 * Timing:   VARIABLE. It follows the public key and the ciphertext, made or given. Key generation
 *           and encapsulation also branch on whether some secret points are exceptional. In
 *           decapsulation no branch or memory address depends on a secret. No secret stays on the
 *           stack.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_SIKE_COMPRESSED_H
#define ISO_SIKE_COMPRESSED_H

#include "iso/sike.h"
/* ISO_SIKE_COMPRESSED_NAME, and ISO_SIKE_COMPRESSED_{PUBLIC_KEY,SECRET_KEY,CIPHERTEXT}_BYTES */
#include "iso/sike_compressed_sizes.h"

/* Generate a key pair. */
int iso_sike_compressed_keypair(unsigned char *pk, unsigned char *sk);

/* Generate a shared secret, and its ciphertext for the owner of pk.
 *
 * A key that is not written canonically, has a wrong hint or dependent points, or gives a kernel of
 * the wrong order, is ISO_SIKE_BAD_KEY.
 */
int iso_sike_compressed_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);

/* Recover the shared secret. It always returns 0: a ciphertext that fails the check gives a value
 * that only the owner of sk can compute.
 *
 * The check is SIKE's: that the ciphertext gives the right kernel. That is weaker than encrypting
 * again. It accepts some altered ciphertexts, and which ones depends on the secret key.
 */
int iso_sike_compressed_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#endif
