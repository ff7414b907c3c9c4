/* The compressor of Zanon et al. It finds the new basis in terms of the key's points, so that the
 * logarithms have a fixed base and the basis keeps its cofactor.
 *
 * SPDX-License-Identifier: MIT
 */
#include <string.h>

#include "../sidh/sidh_internal.h"
#include "iso/compression.h"
#include "precomputed_basis.h"

static bool find_key(iso_key *key, const iso_precomputed_basis *basis, const uint8_t *public_key)
{
    iso_sidh_key plain;
    iso_xz triple[3];
    iso_affine given[2], lifted[2];
    if (!iso_sidh_read(&plain, public_key) || !iso_has_two_torsion_var(&plain.a))
        return false;
    *key = (iso_key){.a = plain.a};
    for (size_t i = 0; i < 3; i++)
        iso_xz_from_x(&triple[i], &plain.x[i]);
    if (!iso_lift_both(given, triple, &key->a))
        return false;
    const bool found = basis == &iso_two_basis ? iso_entangled_basis_var(triple, key->hint, &key->a)
                                               : iso_naive_basis_var(triple, key->hint, &key->a);
    if (!found || !iso_lift_both(lifted, triple, &key->a))
        return false;

    iso_fp2 with_p[2], with_q[2];
    if (!iso_generic_pairings_var(with_p, basis, &key->a, &given[0], lifted, 2, true) ||
        !iso_generic_pairings_var(with_q, basis, &key->a, &given[1], lifted, 2, true))
        return false;

    /* The table's base stands in for the pairing of the key's points. That changes the matrix by a
     * common unit only. */
    iso_matrix *m = &key->matrix;
    if (!iso_basis_coordinates_var(&m->a, &m->b, basis, (iso_fp2[]){with_p[0], with_q[0]}) ||
        !iso_basis_coordinates_var(&m->c, &m->d, basis, (iso_fp2[]){with_p[1], with_q[1]}))
        return false;
    iso_matrix_adjugate(m, &basis->torsion->modulus);
    return iso_key_is_basis_var(key, basis->torsion);
}

bool iso_compress_var(uint8_t *key, const iso_sidh_party *party,
                      const uint8_t public_key[ISO_SIDH_PUBLIC_KEY_BYTES])
{
    const iso_precomputed_basis *basis =
        party->chain.prime == 2 ? &iso_three_basis : &iso_two_basis;
    iso_key found;
    memset(key, 0, iso_key_bytes(basis->torsion));
    if (!find_key(&found, basis, public_key))
        return false;
    iso_key_encode_var(key, &found, basis->torsion);
    return true;
}
