/* libFuzzer's entry for the decoders of keys and ciphertexts.
 *
 * An input is a byte that picks the decoder, and bytes that are XORed into an honest key. Thus an
 * empty input is valid, and short ones are nearly so. Each buffer has exactly its documented size.
 */
#include <stdlib.h>
#include <string.h>

#include "iso.h"

static const uint8_t *noise;
static size_t noise_length;

int randombytes(unsigned char *buffer, unsigned long long length)
{
    memset(buffer, 0x5a, (size_t)length);
    return 0;
}

/* Return a damaged copy that lasts until the next call. Noise is laid on from the end, where the
 * hints are. */
static const uint8_t *damaged(const uint8_t *honest, size_t length)
{
    static uint8_t *copy;
    free(copy);
    copy = malloc(length);
    for (size_t i = 0; i < length; i++)
        copy[length - 1 - i] = honest[length - 1 - i] ^ (i < noise_length ? noise[i] : 0);
    return copy;
}

static void require(int condition)
{
    if (!condition)
        abort();
}

static int is_zero(const uint8_t *bytes, size_t length)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

#if ISO_HAS_SIKE

#define KEM(scheme, SCHEME)                                                                        \
    static void scheme(int decapsulate)                                                            \
    {                                                                                              \
        static uint8_t pk[ISO_##SCHEME##_PUBLIC_KEY_BYTES], sk[ISO_##SCHEME##_SECRET_KEY_BYTES];   \
        static uint8_t ct[ISO_##SCHEME##_CIPHERTEXT_BYTES], ss[ISO_SIKE_SHARED_BYTES];             \
        uint8_t out[sizeof ct], secret[sizeof ss];                                                 \
        if (is_zero(pk, sizeof pk))                                                                \
            require(iso_##scheme##_keypair(pk, sk) == 0 && iso_##scheme##_enc(ct, ss, pk) == 0);   \
        if (decapsulate) {                                                                         \
            const uint8_t *given = damaged(ct, sizeof ct);                                         \
            require(iso_##scheme##_dec(secret, given, sk) == 0);                                   \
            require(!memcmp(given, ct, sizeof ct) == !memcmp(secret, ss, sizeof ss));              \
        } else if (iso_##scheme##_enc(out, secret, damaged(pk, sizeof pk)) != 0) {                 \
            require(is_zero(out, sizeof out) && is_zero(secret, sizeof secret));                   \
        }                                                                                          \
    }
KEM(sike, SIKE)
KEM(sike_compressed, SIKE_COMPRESSED)

static void decode(unsigned choice)
{
    (choice & 2 ? sike_compressed : sike)(choice & 1);
}

#else

static void decode(unsigned choice)
{
    static const iso_sidh_party *const parties[] = {&iso_sidh_alice, &iso_sidh_bob};
    static const size_t sizes[] = {ISO_COMPRESSED_ALICE_KEY_BYTES, ISO_COMPRESSED_BOB_KEY_BYTES};
    static uint8_t plain[2][ISO_SIDH_PUBLIC_KEY_BYTES], compressed[2][ISO_SIDH_PUBLIC_KEY_BYTES];
    const unsigned side = choice & 1;
    const iso_sidh_party *owner = parties[side], *reader = parties[1 - side];
    uint8_t secret[ISO_SIDH_SECRET_BYTES], shared[ISO_SIDH_SHARED_BYTES];
    randombytes(secret, sizeof secret);
    if (is_zero(plain[side], sizeof plain[side])) {
        iso_sidh_public_key(plain[side], owner, secret);
        require(iso_compressed_public_key_var(compressed[side], owner, secret));
    }
    if (choice & 2) {
        const uint8_t *key = damaged(compressed[side], sizes[side]);
        require(iso_compressed_shared_var(shared, reader, secret, key) ||
                is_zero(shared, sizeof shared));
        return;
    }
    const uint8_t *key = damaged(plain[side], sizeof plain[side]);
    const iso_mask valid = iso_sidh_validate(reader, key);
    require(iso_sidh_shared(shared, reader, secret, key) == valid);
    require(valid || is_zero(shared, sizeof shared));
    uint8_t *out = malloc(sizes[side]);
    require(!iso_compress_var(out, owner, key) || valid);
    free(out);
}

#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) {
        noise = data + 1;
        noise_length = size - 1;
        decode(data[0]);
    }
    return 0;
}
