#include "kem.h"

#include <string.h>

/* The time of a compressed variant depends on its keys, so the rounds take these in turn. */
#define EXCHANGES 4

typedef struct {
    unsigned char pk[1024], sk[1024], ct[1024], ss[64];
} exchange;

static exchange known[EXCHANGES], scratch;

static int keypair(const kem *scheme, exchange *out, size_t index)
{
    bench_seed(2 * index);
    return scheme->keypair(out->pk, out->sk);
}

static int enc(const kem *scheme, exchange *out, size_t index)
{
    bench_seed(2 * index + 1);
    return scheme->enc(out->ct, out->ss, known[index].pk);
}

static int dec(const kem *scheme, exchange *out, size_t index)
{
    return scheme->dec(out->ss, known[index].ct, known[index].sk);
}

static bool reproduces(const kem *scheme, size_t index)
{
    memset(&scratch, 0, sizeof scratch);
    if (keypair(scheme, &scratch, index) != 0 || enc(scheme, &scratch, index) != 0)
        return false;
    memset(scratch.ss, 0, sizeof scratch.ss);
    return dec(scheme, &scratch, index) == 0 &&
           memcmp(&scratch, &known[index], sizeof scratch) == 0;
}

void bench_kem(const char *name, const kem *ours, const kem *peer)
{
    static const struct {
        const char *name;
        int (*run)(const kem *, exchange *, size_t);
    } operations[] = {{"keypair", keypair}, {"enc", enc}, {"dec", dec}};
    if (!bench_wanted(bench_name("%s/", name)))
        return;
    memset(known, 0, sizeof known);
    for (size_t i = 0; i < EXCHANGES; i++) {
        keypair(ours, &known[i], i);
        enc(ours, &known[i], i);
        bench_require(reproduces(ours, i), "the KEM does not recover its own shared secret");
        bench_require(!peer || reproduces(peer, i), "the peer's KEM gives other bytes than ours");
    }
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        const char *row = bench_name("%s/%s", name, operations[i].name);
        if (peer)
            BENCH_PAIR(row, operations[i].run(ours, &scratch, bench_round() % EXCHANGES),
                       operations[i].run(peer, &scratch, bench_round() % EXCHANGES));
        else
            BENCH(row, operations[i].run(ours, &scratch, bench_round() % EXCHANGES));
    }
}
