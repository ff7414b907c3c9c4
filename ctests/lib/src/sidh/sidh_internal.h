/* The parts of SIDH, which SIKE and the benchmark put together in their own ways. They leave their
 * secrets on the stack.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_SIDH_INTERNAL_H
#define ISO_SIDH_INTERNAL_H

#include "iso/sidh.h"

/* A public key, with its curve's coefficient. */
typedef struct {
    iso_fp2 x[3];
    iso_fp2 a;
} iso_sidh_key;

/* Return whether the bytes are three canonical x-coordinates that give an elliptic curve. */
iso_mask iso_sidh_read(iso_sidh_key *key, const uint8_t bytes[ISO_SIDH_PUBLIC_KEY_BYTES]);

/* Return whether the key is a basis of the party's torsion, as iso_sidh_validate describes. */
iso_mask iso_sidh_has_basis(const iso_sidh_party *party, const iso_sidh_key *key);

/* Unless the key is valid, put the party's public basis in its place. Points of a wrong order would
 * drive the chain through zeros at steps that depend on the secret. */
void iso_sidh_neutralise(iso_sidh_key *key, const iso_sidh_party *party, iso_mask valid);

/* Do the work of iso_sidh_public_key, and that of iso_sidh_shared after its validation. */
void iso_sidh_generate(uint8_t public_key[ISO_SIDH_PUBLIC_KEY_BYTES], const iso_sidh_party *party,
                       const uint8_t *secret);
void iso_sidh_agree(uint8_t shared[ISO_SIDH_SHARED_BYTES], const iso_sidh_party *party,
                    const uint8_t *secret, const iso_sidh_key *key);

#endif
