/* Timings of compressed SIKE. */
#include "iso/sike_compressed.h"
#include "kem.h"

void bench_sike_compressed(void);

void bench_sike_compressed(void)
{
    const kem ours = {iso_sike_compressed_keypair, iso_sike_compressed_enc,
                      iso_sike_compressed_dec};
    bench_kem("sike_compressed", &ours, NULL);
}
