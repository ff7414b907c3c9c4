/* The requests of a KEM with NIST's interface, whose randombytes returns what the request holds.
 *
 *     keygen :s :r -> :pk :sk      encaps :pk :m -> :ct :ss      decaps :sk :ct -> :ss */
#ifndef ADAPTER_KEM_H
#define ADAPTER_KEM_H

#include "adapter.h"

typedef struct {
    int (*keypair)(unsigned char *pk, unsigned char *sk);
    int (*enc)(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
    int (*dec)(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
    size_t public_key_bytes, secret_key_bytes, ciphertext_bytes, shared_bytes;
} kem;

answer kem_keygen(request *r, const kem *scheme);
answer kem_encaps(request *r, const kem *scheme);
answer kem_decaps(request *r, const kem *scheme);

#endif
