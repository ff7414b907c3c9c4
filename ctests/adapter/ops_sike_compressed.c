/* Compressed SIKE. */
#include "iso/sike_compressed.h"
#include "kem.h"

static const kem SCHEME = {
    iso_sike_compressed_keypair,
    iso_sike_compressed_enc,
    iso_sike_compressed_dec,
    ISO_SIKE_COMPRESSED_PUBLIC_KEY_BYTES,
    ISO_SIKE_COMPRESSED_SECRET_KEY_BYTES,
    ISO_SIKE_COMPRESSED_CIPHERTEXT_BYTES,
    ISO_SIKE_SHARED_BYTES,
};

static answer keygen(request *r)
{
    return kem_keygen(r, &SCHEME);
}

static answer encaps(request *r)
{
    return kem_encaps(r, &SCHEME);
}

static answer decaps(request *r)
{
    return kem_decaps(r, &SCHEME);
}

const adapter_op adapter_ops_sike_compressed[] = {
    {"sike_compressed_keygen", keygen},
    {"sike_compressed_encaps", encaps},
    {"sike_compressed_decaps", decaps},
    {NULL, NULL},
};
