/* Timing a KEM with NIST's interface. */
#ifndef BENCH_KEM_H
#define BENCH_KEM_H

#include "bench.h"

typedef struct {
    int (*keypair)(unsigned char *pk, unsigned char *sk);
    int (*enc)(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
    int (*dec)(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
} kem;

/* The KEM whose functions a macro names, as NAME(keypair). */
#define KEM(NAME) (&(kem){.keypair = NAME(keypair), .enc = NAME(enc), .dec = NAME(dec)})

/* Time the rows <name>/keypair, /enc and /dec. Unless `peer` is NULL, first require that it gives
 * the same bytes, and then time it in turn, on the same inputs. */
void bench_kem(const char *name, const kem *ours, const kem *peer);

#endif
