/* On a basis, every method must succeed by its fast loop. The complete loop would hide a broken one
 * behind right answers, so this program links one that always fails in its place. */
#include <stdio.h>

#include "pairing/pairing_loops.h"
#include "tools/bench/pairing_inputs.h"

bool iso_complete_loop(iso_fp2 *f, const iso_natural *n, const iso_affine *p, const iso_affine *q,
                       const iso_fp2 *a)
{
    (void)f, (void)n, (void)p, (void)q, (void)a;
    return false;
}

int main(void)
{
    const iso_curve_ab e = {coefficients[0], coefficients[1]};
    int passed = 0;
    for (const torsion *t = torsions; t < torsions + 2; t++)
        for (iso_pairing_method m = ISO_PAIRING_CUBICAL; m <= ISO_PAIRING_ZANON; m++) {
            const iso_point *p = &t->basis[0], q[] = {t->basis[1], t->basis[1]};
            iso_fp2 r[2];
            passed += iso_tate_var(r, &e, p, q, 2, t->order, sizeof t->order, m);
            /* The multiples of the order bring additions and subtractions into the loop. */
            static const uint32_t multiples[] = {1, 5, 7};
            for (size_t i = 0; i < 3; i++) {
                uint8_t bytes[ISO_NATURAL_BYTES];
                iso_natural n;
                iso_natural_decode(&n, t->order, sizeof t->order);
                iso_natural_mul_small(&n, &n, multiples[i]);
                passed += iso_weil_var(r, &e, p, q, bytes, iso_natural_encode(bytes, &n), m);
            }
        }
    printf("%d\n", passed);
    return 0;
}
