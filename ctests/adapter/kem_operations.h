/* The requests of a KEM with NIST's interface, whose randombytes returns what the request holds.
 * Before including this file, define KEM(name) as its functions and BYTES(name) as its sizes.
 *
 *     keygen :s :r -> :pk :sk      encaps :pk :m -> :ct :ss      decaps :sk :ct -> :ss */
#include "adapter.h"

/* Read the byte strings that randombytes is to return. */
void take_draws(request *r, size_t count);

static answer keygen(request *r)
{
    uint8_t pk[BYTES(PUBLIC_KEY)], sk[BYTES(SECRET_KEY)];
    take_draws(r, 2);
    if (!request_valid(r) || KEM(keypair)(pk, sk) != 0)
        return ANSWER_REJECT;
    put_bytes(r, pk, sizeof pk);
    put_bytes(r, sk, sizeof sk);
    return ANSWER_OK;
}

static answer encaps(request *r)
{
    uint8_t pk[BYTES(PUBLIC_KEY)], ct[BYTES(CIPHERTEXT)], ss[ISO_SIKE_SHARED_BYTES];
    take_exact_bytes(r, pk, sizeof pk);
    take_draws(r, 1);
    if (!request_valid(r) || KEM(enc)(ct, ss, pk) != 0)
        return ANSWER_REJECT;
    put_bytes(r, ct, sizeof ct);
    put_bytes(r, ss, sizeof ss);
    return ANSWER_OK;
}

static answer decaps(request *r)
{
    uint8_t sk[BYTES(SECRET_KEY)], ct[BYTES(CIPHERTEXT)], ss[ISO_SIKE_SHARED_BYTES];
    take_exact_bytes(r, sk, sizeof sk);
    take_exact_bytes(r, ct, sizeof ct);
    if (!request_valid(r) || KEM(dec)(ss, ct, sk) != 0)
        return ANSWER_REJECT;
    put_bytes(r, ss, sizeof ss);
    return ANSWER_OK;
}
