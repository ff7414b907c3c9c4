/* Naehrig and Renes's Table 3: one KEM, with their compressor and with that of Zanon et al.
 *
 * The slides do not describe their KEM, so this is our reading of it. Alice has the static key, a
 * ciphertext is Bob's compressed key and the masked message, and decapsulation makes that key
 * again. SIKE's final form, which the library has, checks a ciphertext without compressing. */
#include "baselines.h"

#if ISO_HAS_SIKE_COMPRESSED
#include <string.h>

#include "../../src/shake/shake.h"
#include "iso/compression.h"
#include "iso/sike.h"
#include "kem.h"

/* A secret key is the rejection secret, the static secret and the public key. */
enum {
    MESSAGE_BYTES = ISO_SIKE_SHARED_BYTES,
    KEY_BYTES = ISO_COMPRESSED_ALICE_KEY_BYTES,
    SK_SECRET = MESSAGE_BYTES,
    SK_KEY = SK_SECRET + ISO_SIDH_ALICE_SECRET_BYTES,
    CT_MESSAGE = ISO_COMPRESSED_BOB_KEY_BYTES,
    CIPHERTEXT_BYTES = CT_MESSAGE + MESSAGE_BYTES
};

/* Write the compressed key of a party's secret, and return whether it has one. */
typedef bool compressor(uint8_t *key, const iso_sidh_party *party, const uint8_t *secret);

static bool push_and_compress(uint8_t *key, const iso_sidh_party *party, const uint8_t *secret)
{
    uint8_t plain[ISO_SIDH_PUBLIC_KEY_BYTES];
    iso_sidh_public_key(plain, party, secret);
    return iso_compress_var(key, party, plain);
}

static int keypair(compressor *compress, uint8_t *pk, uint8_t *sk)
{
    bench_bytes(sk, SK_KEY);
    if (!compress(pk, &iso_sidh_alice, sk + SK_SECRET))
        return ISO_SIKE_BAD_KEY;
    memcpy(sk + SK_KEY, pk, KEY_BYTES);
    return 0;
}

static int enc(compressor *compress, uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t message[MESSAGE_BYTES], secret[ISO_SIDH_BOB_SECRET_BYTES], j[ISO_SIDH_SHARED_BYTES];
    bench_bytes(message, sizeof message);
    iso_shake256(secret, sizeof secret, message, sizeof message, pk, KEY_BYTES);
    if (!compress(ct, &iso_sidh_bob, secret) ||
        !iso_compressed_shared_var(j, &iso_sidh_bob, secret, pk))
        return ISO_SIKE_BAD_KEY;
    iso_shake256_mask(ct + CT_MESSAGE, message, sizeof message, j, sizeof j);
    iso_shake256(ss, MESSAGE_BYTES, message, sizeof message, ct, CIPHERTEXT_BYTES);
    return 0;
}

/* It meets only honest ciphertexts, and is not constant-time. */
static int dec(compressor *compress, uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    uint8_t message[MESSAGE_BYTES], secret[ISO_SIDH_BOB_SECRET_BYTES], j[ISO_SIDH_SHARED_BYTES];
    uint8_t again[ISO_COMPRESSED_BOB_KEY_BYTES];
    const bool agreed = iso_compressed_shared_var(j, &iso_sidh_alice, sk + SK_SECRET, ct);
    iso_shake256_mask(message, ct + CT_MESSAGE, sizeof message, j, sizeof j);
    iso_shake256(secret, sizeof secret, message, sizeof message, sk + SK_KEY, KEY_BYTES);
    const bool honest =
        agreed && compress(again, &iso_sidh_bob, secret) && memcmp(again, ct, sizeof again) == 0;
    iso_shake256(ss, MESSAGE_BYTES, honest ? message : sk, MESSAGE_BYTES, ct, CIPHERTEXT_BYTES);
    return 0;
}

/* Define the KEM `name`, with NIST's interface, for one compressor. */
#define DEFINE_KEM(name, compress)                                                                 \
    static int name##_keypair(uint8_t *pk, uint8_t *sk)                                            \
    {                                                                                              \
        return keypair(compress, pk, sk);                                                          \
    }                                                                                              \
    static int name##_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)                             \
    {                                                                                              \
        return enc(compress, ct, ss, pk);                                                          \
    }                                                                                              \
    static int name##_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)                       \
    {                                                                                              \
        return dec(compress, ss, ct, sk);                                                          \
    }                                                                                              \
    static const kem name = {name##_keypair, name##_enc, name##_dec}

DEFINE_KEM(dual, iso_compressed_public_key_var);
DEFINE_KEM(zanon, push_and_compress);

void experiment_compressed_kem(void)
{
    bench_kem("experiment/compressed_kem", &dual, &zanon);
}
#endif
