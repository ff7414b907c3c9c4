/* Timings of compressed SIKE. */
#include "baselines.h"
#include "iso/sike_compressed.h"
#include "kem.h"

#define OURS(name) iso_sike_compressed_##name

void bench_sike_compressed(void)
{
    experiment_compressed_kem();
    bench_kem("sike_compressed", KEM(OURS), NULL);
}
