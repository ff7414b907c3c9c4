/* Compressed SIKE. */
#include "iso/sike_compressed.h"

#define KEM(name) iso_sike_compressed_##name
#define BYTES(name) ISO_SIKE_COMPRESSED_##name##_BYTES
#include "kem_operations.h"

const adapter_op adapter_ops_sike_compressed[] = {
    {"sike_compressed_keygen", keygen},
    {"sike_compressed_encaps", encaps},
    {"sike_compressed_decaps", decaps},
    {NULL, NULL},
};
