/* Timings of the basis of the 2-power torsion. */
#include "bench.h"
#include "iso/basis.h"

/* The search's time depends on how many candidates it tries, and on nothing else of the curve. So
 * any curve serves whose second candidate is the first to succeed, which is the mean. */
void bench_basis(void)
{
    iso_fp2 a;
    iso_xz triple[3];
    uint8_t hint[ISO_ENTANGLED_HINT_BYTES];
    if (!bench_wanted("basis/"))
        return;
    for (size_t tries = 0; tries < 100; tries++) {
        bench_fp2(&a);
        if (iso_entangled_basis_var(triple, hint, &a) && hint[1] == 1)
            break;
    }
    BENCH("basis/entangled", iso_entangled_basis_var(triple, hint, &a));
    BENCH("basis/from_hint", iso_entangled_from_hint_var(triple, hint, &a));
    BENCH("basis/torsion", iso_torsion_basis_var(triple, &a));
}
