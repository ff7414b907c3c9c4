/* SIKE, and the requests that every KEM shares. */
#include <string.h>

#include "iso/sike.h"
#include "kem.h"

#define MAX_DRAWS 2
#define MAX_DRAW_BYTES 64
#define MAX_KEY_BYTES 1024

static struct {
    uint8_t bytes[MAX_DRAWS][MAX_DRAW_BYTES];
    size_t lengths[MAX_DRAWS], count, used;
} draws;

static void take_draws(request *r, size_t count)
{
    draws.count = count;
    draws.used = 0;
    for (size_t i = 0; i < count; i++)
        draws.lengths[i] = take_bytes(r, draws.bytes[i], MAX_DRAW_BYTES);
}

/* It fails unless the request holds one more draw, of just this length. */
int randombytes(unsigned char *buffer, unsigned long long length)
{
    if (draws.used == draws.count || draws.lengths[draws.used] != length)
        return -1;
    memcpy(buffer, draws.bytes[draws.used++], (size_t)length);
    return 0;
}

answer kem_keygen(request *r, const kem *scheme)
{
    uint8_t pk[MAX_KEY_BYTES], sk[MAX_KEY_BYTES];
    take_draws(r, 2);
    if (!request_valid(r) || scheme->keypair(pk, sk) != 0)
        return ANSWER_REJECT;
    put_bytes(r, pk, scheme->public_key_bytes);
    put_bytes(r, sk, scheme->secret_key_bytes);
    return ANSWER_OK;
}

answer kem_encaps(request *r, const kem *scheme)
{
    uint8_t pk[MAX_KEY_BYTES], ct[MAX_KEY_BYTES], ss[MAX_DRAW_BYTES];
    take_exact_bytes(r, pk, scheme->public_key_bytes);
    take_draws(r, 1);
    if (!request_valid(r) || scheme->enc(ct, ss, pk) != 0)
        return ANSWER_REJECT;
    put_bytes(r, ct, scheme->ciphertext_bytes);
    put_bytes(r, ss, scheme->shared_bytes);
    return ANSWER_OK;
}

answer kem_decaps(request *r, const kem *scheme)
{
    uint8_t sk[MAX_KEY_BYTES], ct[MAX_KEY_BYTES], ss[MAX_DRAW_BYTES];
    take_exact_bytes(r, sk, scheme->secret_key_bytes);
    take_exact_bytes(r, ct, scheme->ciphertext_bytes);
    if (!request_valid(r) || scheme->dec(ss, ct, sk) != 0)
        return ANSWER_REJECT;
    put_bytes(r, ss, scheme->shared_bytes);
    return ANSWER_OK;
}

static const kem SIKE = {
    iso_sike_keypair,
    iso_sike_enc,
    iso_sike_dec,
    ISO_SIKE_PUBLIC_KEY_BYTES,
    ISO_SIKE_SECRET_KEY_BYTES,
    ISO_SIKE_CIPHERTEXT_BYTES,
    ISO_SIKE_SHARED_BYTES,
};

static answer sike_keygen(request *r)
{
    return kem_keygen(r, &SIKE);
}

static answer sike_encaps(request *r)
{
    return kem_encaps(r, &SIKE);
}

static answer sike_decaps(request *r)
{
    return kem_decaps(r, &SIKE);
}

const adapter_op adapter_ops_sike[] = {
    {"sike_keygen", sike_keygen},
    {"sike_encaps", sike_encaps},
    {"sike_decaps", sike_decaps},
    {NULL, NULL},
};
