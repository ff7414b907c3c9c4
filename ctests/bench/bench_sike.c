/* Timings of SIKE. */
#include "iso/sike.h"
#include "kem.h"

#define OURS(name) iso_sike_##name

void bench_sike(void)
{
    bench_kem("sike", KEM(OURS), NULL);
}
