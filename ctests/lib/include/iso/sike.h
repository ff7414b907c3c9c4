/* The SIKE key encapsulation, with the interface of NIST's post-quantum project.
 *
 * WARNING: SIKE IS BROKEN, with the SIDH beneath it. A secret key follows from its public key in
 * minutes (Castryck and Decru; Maino et al.; Robert; all 2022). It is here as a yardstick and must
 * protect nothing.
 *
 * Each function returns 0, or one of the errors below with its outputs set to zero.
 *
 * Aliasing: the buffers must not overlap.
 * Timing:   no branch or memory address depends on a secret or on a ciphertext, and no secret stays
 *           on the stack.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_SIKE_H
#define ISO_SIKE_H

/* ISO_SIKE_NAME, and ISO_SIKE_{PUBLIC_KEY,SECRET_KEY,CIPHERTEXT,SHARED}_BYTES */
#include "iso/sike_sizes.h"

#define ISO_SIKE_NO_RANDOMNESS (-1) /* randombytes failed */
#define ISO_SIKE_BAD_KEY (-2)

/* Supplied by a program that calls this interface: fill the buffer with random bytes and return 0,
 * or return anything else. */
int randombytes(unsigned char *buffer, unsigned long long length);

/* Generate a key pair. */
int iso_sike_keypair(unsigned char *pk, unsigned char *sk);

/* Generate a shared secret, and its ciphertext for the owner of pk.
 *
 * A key that is not written canonically, or gives no elliptic curve, is ISO_SIKE_BAD_KEY. As SIKE
 * specifies, the orders of its points are not checked; iso_sidh_validate(&iso_sidh_alice, pk) does.
 */
int iso_sike_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);

/* Recover the shared secret. It always returns 0: a ciphertext that iso_sike_enc did not make gives
 * a value that only the owner of sk can compute. */
int iso_sike_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#endif
