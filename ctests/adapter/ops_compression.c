/* Key compression, stage by stage. Side 0 is Alice, and side 1 is Bob. */
#include <string.h>

#include "../../src/compression/duals.h"
#include "iso/compression.h"
#include "shared.h"

static answer three_power_basis(request *r)
{
    return search_basis(r, iso_naive_basis_var, ISO_HINT_BYTES);
}

static answer three_power_from_hint(request *r)
{
    return follow_hint(r, iso_three_power_from_hint_var, ISO_HINT_BYTES);
}

/* Read an order, and return the precomputed basis of that order or NULL. */
static const iso_precomputed_basis *take_basis_of_order(request *r)
{
    integer order;
    take_integer(r, &order);
    const iso_precomputed_basis *basis =
        order.bytes[0] % 2 == 0 ? &iso_two_basis : &iso_three_basis;
    const bool same = order.bits <= 8 * sizeof basis->order &&
                      memcmp(order.bytes, basis->order, sizeof basis->order) == 0;
    return same ? basis : NULL;
}

/* The library's base is fixed, so the logarithm to any other is a quotient of two. */
static answer logarithm(request *r)
{
    const iso_precomputed_basis *basis = take_basis_of_order(r);
    iso_fp2 g, h;
    take_fp2(r, &g);
    take_fp2(r, &h);
    if (!request_valid(r))
        return ANSWER_REJECT;
    if (basis == NULL)
        return ANSWER_UNSUPPORTED;

    const iso_modulus *n = &basis->torsion->modulus;
    iso_scalar below, above;
    uint8_t bytes[ISO_SCALAR_BYTES];
    if (!iso_logarithm_var(&below, &g, &basis->logarithms) || !iso_scalar_is_unit(&below, n) ||
        !iso_logarithm_var(&above, &h, &basis->logarithms))
        return ANSWER_REJECT;
    iso_scalar_inv(&below, &below, n);
    iso_scalar_mul(&above, &above, &below, n);
    iso_scalar_encode(bytes, &above, n);
    put_integer(r, bytes, n->bytes);
    return ANSWER_OK;
}

/* Only the precomputed points have tables, so any other first argument is unsupported. */
static answer fixed_pairings(request *r)
{
    const iso_precomputed_basis *basis = take_basis_of_order(r);
    iso_fp2 a, values[2];
    iso_affine points[3];
    take_fp2(r, &a);
    for (size_t i = 0; i < 3; i++) {
        take_fp2(r, &points[i].x);
        take_fp2(r, &points[i].y);
    }
    if (!request_valid(r))
        return ANSWER_REJECT;
    if (basis == NULL || !iso_fp2_equal(&a, &basis->a))
        return ANSWER_UNSUPPORTED;
    for (size_t i = 0; i < 2; i++)
        if (!iso_fp2_equal(&points[i].x, &basis->points[i].x) ||
            !iso_fp2_equal(&points[i].y, &basis->points[i].y))
            return ANSWER_UNSUPPORTED;

    iso_y_squared(&values[0], &(iso_xz){points[2].x, iso_fp2_one}, &a);
    iso_fp2_sqr(&values[1], &points[2].y);
    if (!iso_fp2_equal(&values[0], &values[1]))
        return ANSWER_REJECT;
    iso_basis_pairings_var(values, basis, &points[2]);
    put_fp2(r, &values[0]);
    put_fp2(r, &values[1]);
    return ANSWER_OK;
}

static const iso_sidh_party *take_party(request *r)
{
    return take_size(r, 1) == 0 ? &iso_sidh_alice : &iso_sidh_bob;
}

static size_t key_bytes(bool of_alice)
{
    return of_alice ? ISO_COMPRESSED_ALICE_KEY_BYTES : ISO_COMPRESSED_BOB_KEY_BYTES;
}

static answer dual_isogeny(request *r)
{
    static iso_dual_chain duals;
    const iso_sidh_party *party = take_party(r);
    integer secret;
    iso_xz point, generator;
    take_integer(r, &secret);
    if (!take_pairs(r, &point, 1) || !request_valid(r) || secret.bits > party->secret_bits)
        return ANSWER_REJECT;
    iso_fixed_ladder(&generator, secret.bytes, party->secret_bits, &party->basis);
    iso_dual_chain_compute(&duals, &iso_sidh_start, &generator, &party->chain, NULL);
    iso_pull_back(&point, 1, &duals);
    return put_points(r, &point, 1);
}

static answer sidh_compress(request *r)
{
    const iso_sidh_party *party = take_party(r);
    uint8_t public_key[ISO_SIDH_PUBLIC_KEY_BYTES], key[ISO_COMPRESSED_KEY_BYTES];
    take_encoded(r, public_key, 3);
    if (!request_valid(r) || !iso_compress_var(key, party, public_key))
        return ANSWER_REJECT;
    put_bytes(r, key, key_bytes(party == &iso_sidh_alice));
    return ANSWER_OK;
}

static answer sidh_compressed_keygen(request *r)
{
    const iso_sidh_party *party = take_party(r);
    integer secret;
    uint8_t key[ISO_COMPRESSED_KEY_BYTES];
    take_integer(r, &secret);
    if (!request_valid(r) || secret.bits > party->secret_bits ||
        !iso_compressed_public_key_var(key, party, secret.bytes))
        return ANSWER_REJECT;
    put_bytes(r, key, key_bytes(party == &iso_sidh_alice));
    return ANSWER_OK;
}

static answer sidh_compressed_shared(request *r)
{
    const iso_sidh_party *party = take_party(r);
    integer secret;
    uint8_t key[ISO_COMPRESSED_KEY_BYTES], shared[ISO_SIDH_SHARED_BYTES];
    take_integer(r, &secret);
    take_exact_bytes(r, key, key_bytes(party != &iso_sidh_alice));
    if (!request_valid(r) || secret.bits > party->secret_bits ||
        !iso_compressed_shared_var(shared, party, secret.bytes, key))
        return ANSWER_REJECT;
    put_encoded(r, shared, 1);
    return ANSWER_OK;
}

const adapter_op adapter_ops_compression[] = {
    {"ternary_basis", three_power_basis},
    {"ternary_from_hint", three_power_from_hint},
    {"logarithm", logarithm},
    {"fixed_pairings", fixed_pairings},
    {"dual_isogeny", dual_isogeny},
    {"sidh_compress", sidh_compress},
    {"sidh_compressed_keygen", sidh_compressed_keygen},
    {"sidh_compressed_shared", sidh_compressed_shared},
    {NULL, NULL},
};
