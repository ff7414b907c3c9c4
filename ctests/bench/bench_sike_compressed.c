/* Timings of compressed SIKE. */
#include "iso/sike_compressed.h"
#include "kem.h"

#define OURS(name) iso_sike_compressed_##name

void bench_sike_compressed(void)
{
    bench_kem("sike_compressed", KEM(OURS), NULL);
}
