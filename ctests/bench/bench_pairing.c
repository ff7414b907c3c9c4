/* Timings of pairings, on the public bases of the starting curve's two largest torsions. */
#include "bench.h"
#include "iso/cyclotomic.h"
#include "iso/pairing.h"
#include "pairing_inputs.h" /* coefficients and torsions */

static const char *row(const torsion *t, const char *name, const char *method)
{
    return bench_name("pairing/%u^%u/%s%s", t->prime, t->exponent, name, method);
}

static void bench_torsion(const iso_curve_ab *e, const torsion *t)
{
    static const char *const names[] = {"/cubical", "/miller", "/zanon"};
    const iso_point *p = &t->basis[0], seconds[] = {t->basis[1], t->basis[1]};
    const size_t length = sizeof t->order;
    iso_fp2 r[2];
    for (iso_pairing_method m = ISO_PAIRING_CUBICAL; m <= ISO_PAIRING_ZANON; m++) {
        bench_require(iso_weil_var(r, e, p, seconds, t->order, length, m), "a basis was refused");
        BENCH(row(t, "tate", names[m]), iso_tate_var(r, e, p, seconds, 1, t->order, length, m));
        BENCH(row(t, "two_tate", names[m]), iso_tate_var(r, e, p, seconds, 2, t->order, length, m));
        BENCH(row(t, "weil", names[m]), iso_weil_var(r, e, p, seconds, t->order, length, m));
    }
    BENCH(row(t, "final_exponentiation", ""),
          (r[0] = p->y, iso_final_exponentiation_var(r, 1, t->order, length)));
    if (t->prime == 2) {
        iso_xz triple[3];
        iso_xz_from_x(&triple[0], &p->x);
        iso_xz_from_x(&triple[1], &seconds->x);
        iso_x_difference(&triple[2], &(iso_affine){p->x, p->y},
                         &(iso_affine){seconds->x, seconds->y}, e);
        BENCH("pairing/weil_2e", iso_weil_2e(r, triple, &e->a, t->exponent));
    }
}

void bench_pairing(void)
{
    const iso_curve_ab e = {coefficients[0], coefficients[1]};
    for (size_t i = 0; bench_wanted("pairing/") && i < sizeof torsions / sizeof *torsions; i++)
        bench_torsion(&e, &torsions[i]);
}
