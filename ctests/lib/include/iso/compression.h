/* SIDH with compressed public keys.
 *
 * WARNING: SIDH IS BROKEN, with or without compression; see iso/sidh.h.
 *
 * Secrets and shared secrets are those of iso/sidh.h. A compressed key is three scalars, the
 * curve's coefficient and three bytes of hints. Alice's has ISO_COMPRESSED_ALICE_KEY_BYTES bytes,
 * and Bob's ISO_COMPRESSED_BOB_KEY_BYTES. `party` is &iso_sidh_alice or &iso_sidh_bob. On failure
 * the output is zeros. Only a program that makes compressed keys links the tables of lines and
 * logarithms.
 *
 * Aliasing: the buffers must not overlap.
 * Timing:   variable, in searches for bases and in logarithms, which follow the public keys.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_COMPRESSION_H
#define ISO_COMPRESSION_H

#include <stdbool.h>

#include "iso/compression_sizes.h"
#include "iso/sidh.h"

/* Write the compressed key of a party's secret, by Naehrig and Renes's dual isogenies. Return false
 * if the hint cannot name a basis, which for a prime of cryptographic size has a chance below
 * 2^-350.
 *
 * Timing: its pairings also branch on whether some secret points are exceptional.
 */
bool iso_compressed_public_key_var(uint8_t *key, const iso_sidh_party *party,
                                   const uint8_t *secret);

/* Write the same bytes from the party's plain key, by the method of Zanon et al., which is slower
 * but needs no secret. Return false if the other party's iso_sidh_validate would refuse the key. */
bool iso_compress_var(uint8_t *key, const iso_sidh_party *party,
                      const uint8_t public_key[ISO_SIDH_PUBLIC_KEY_BYTES]);

/* Write the secret that `party` shares with the owner of a compressed key. Return false if that key
 * is not written canonically, has a wrong hint or dependent points, or gives a kernel of the wrong
 * order. The last depends on the secret.
 *
 * Timing: no branch or memory address depends on the secret.
 */
iso_mask iso_compressed_shared_var(uint8_t shared[ISO_SIDH_SHARED_BYTES],
                                   const iso_sidh_party *party, const uint8_t *secret,
                                   const uint8_t *key);

#endif
