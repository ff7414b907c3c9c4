/* SIDH. Side 0 is Alice, and side 1 is Bob. */
#include "iso/sidh.h"
#include "shared.h"

static const iso_sidh_party *take_party(request *r)
{
    return take_size(r, 1) == 0 ? &iso_sidh_alice : &iso_sidh_bob;
}

void take_encoded(request *r, uint8_t *bytes, size_t elements)
{
    for (size_t i = 0; i < elements; i++) {
        iso_fp2 x;
        take_fp2(r, &x);
        iso_fp2_encode(bytes + i * ISO_FP2_BYTES, &x);
    }
}

void put_encoded(request *r, const uint8_t *bytes, size_t elements)
{
    for (size_t i = 0; i < 2 * elements; i++)
        put_integer(r, bytes + i * ISO_FP_BYTES, ISO_FP_BYTES);
}

static answer sidh_keygen(request *r)
{
    const iso_sidh_party *party = take_party(r);
    integer secret;
    uint8_t public_key[ISO_SIDH_PUBLIC_KEY_BYTES];
    take_integer(r, &secret);
    if (!request_valid(r) || secret.bits > party->secret_bits)
        return ANSWER_REJECT;
    iso_sidh_public_key(public_key, party, secret.bytes);
    put_encoded(r, public_key, 3);
    return ANSWER_OK;
}

static answer sidh_shared(request *r)
{
    const iso_sidh_party *party = take_party(r);
    integer secret;
    uint8_t public_key[ISO_SIDH_PUBLIC_KEY_BYTES], shared[ISO_SIDH_SHARED_BYTES];
    take_integer(r, &secret);
    take_encoded(r, public_key, 3);
    if (!request_valid(r) || secret.bits > party->secret_bits ||
        !iso_sidh_shared(shared, party, secret.bytes, public_key))
        return ANSWER_REJECT;
    put_encoded(r, shared, 1);
    return ANSWER_OK;
}

const adapter_op adapter_ops_sidh[] = {
    {"sidh_keygen", sidh_keygen},
    {"sidh_shared", sidh_shared},
    {NULL, NULL},
};
