/* SIKE, and the random source of every KEM. */
#include <string.h>

#include "iso/sike.h"

#define KEM(name) iso_sike_##name
#define BYTES(name) ISO_SIKE_##name##_BYTES
#include "kem_operations.h"

#define MAX_DRAWS 2
#define MAX_DRAW_BYTES 64

static struct {
    uint8_t bytes[MAX_DRAWS][MAX_DRAW_BYTES];
    size_t lengths[MAX_DRAWS], count, used;
} draws;

void take_draws(request *r, size_t count)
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

const adapter_op adapter_ops_sike[] = {
    {"sike_keygen", keygen},
    {"sike_encaps", encaps},
    {"sike_decaps", decaps},
    {NULL, NULL},
};
