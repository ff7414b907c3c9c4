/* This library beside one of Microsoft's PQCrypto-SIDH v3.5.1, of which it declares what it calls.
 * PEER_COMPRESSED is 1 for a library of the compressed variant. */
#include <string.h>

#include "kem.h"

#if PEER_COMPRESSED
#include "iso/sike_compressed.h"
#define SCHEME "sike_compressed"
#define OURS(operation) iso_sike_compressed_##operation
#define SUFFIX _compressed
#else
#include "iso/sike.h"
#define SCHEME "sike"
#define OURS(operation) iso_sike_##operation
#define SUFFIX
#endif

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)
#define PEER_KEM(operation) JOIN(crypto_kem_##operation##_SIKEp, ISO_FP_BITS, SUFFIX)
#define PEER_FIELD(operation) JOIN(fp2##operation, ISO_FP_BITS, _mont)

typedef struct {
    uint64_t coordinate[2][(ISO_FP_BITS + 63) / 64];
} peer_fp2;

int PEER_KEM(keypair)(unsigned char *pk, unsigned char *sk);
int PEER_KEM(enc)(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int PEER_KEM(dec)(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
void PEER_FIELD(mul)(const peer_fp2 *a, const peer_fp2 *b, peer_fp2 *r);
void PEER_FIELD(sqr)(const peer_fp2 *a, peer_fp2 *r);
void PEER_FIELD(inv)(peer_fp2 *a);

/* Draw an element for each side. The peer's is another one, which changes no time. */
static void draw(iso_fp2 *ours, peer_fp2 *theirs)
{
    bench_fp2(ours);
    memset(theirs, 0, sizeof *theirs);
    iso_fp_encode((uint8_t *)theirs->coordinate[0], &ours->c0);
    iso_fp_encode((uint8_t *)theirs->coordinate[1], &ours->c1);
}

void bench_peer(void)
{
    if (!PEER_COMPRESSED) {
        iso_fp2 a, b;
        peer_fp2 x, y;
        draw(&a, &x);
        draw(&b, &y);
        BENCH_PAIR("field/fp2_mul", iso_fp2_mul(&a, &a, &b), PEER_FIELD(mul)(&x, &y, &x));
        BENCH_PAIR("field/fp2_sqr", iso_fp2_sqr(&a, &a), PEER_FIELD(sqr)(&x, &x));
        BENCH_PAIR("field/fp2_inv", iso_fp2_inv(&a, &a), PEER_FIELD(inv)(&x));
    }
    bench_kem(SCHEME, KEM(OURS), KEM(PEER_KEM));
}
