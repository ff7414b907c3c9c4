/* Timings of SIKE. */
#include "iso/sike.h"
#include "kem.h"

void bench_sike(void);

void bench_sike(void)
{
    bench_kem("sike", &(kem){iso_sike_keypair, iso_sike_enc, iso_sike_dec}, NULL);
}
