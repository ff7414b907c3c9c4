/* Costello and Hisil's Table 2: x([k]P) by the ladder and by dedicated formulas. As there, the
 * curve is projective, and the ladder takes one step for each bit of k. */
#include "bench.h"
#include "iso/curve.h"
#include "iso/multiples_formulas.h"

void bench_multiples(void);

/* The scalar is public, so this branches on it, as a chain's multiplication by its degree may. */
static void ladder_var(iso_xz *r, unsigned k, const iso_xz *p, const iso_curve_a24 *e)
{
    iso_xz pair[2] = {{iso_fp2_one, iso_fp2_zero}, *p};
    unsigned top = 1;
    while (2 * top <= k)
        top *= 2;
    for (; top > 0; top /= 2) {
        iso_xz *doubled = &pair[(k & top) != 0], *sum = &pair[(k & top) == 0];
        iso_x_dbl_add(doubled, sum, doubled, sum, p, e);
    }
    *r = pair[0];
}

static void require_multiple(const iso_xz *got, unsigned k, const iso_xz *p, const iso_curve_a24 *e)
{
    iso_xz expected;
    iso_fp2 left, right;
    ladder_var(&expected, k, p, e);
    iso_fp2_mul(&left, &got->x, &expected.z);
    iso_fp2_mul(&right, &got->z, &expected.x);
    bench_require(iso_fp2_equal(&left, &right), "a dedicated multiple differs from the ladder's");
}

void bench_multiples(void)
{
    if (!bench_wanted("experiment/multiples/"))
        return;
    iso_xz p, r;
    iso_curve_pm pm;
    iso_curve_a24 e;
    bench_fp2(&p.x);
    bench_fp2(&p.z);
    bench_fp2(&pm.plus);
    bench_fp2(&pm.minus);
    e.a24 = pm.plus;
    iso_fp2_sub(&e.c24, &pm.plus, &pm.minus);

    iso_x_tpl_9m(&r, &p, &pm);
    require_multiple(&r, 3, &p, &e);
    iso_x_mul5(&r, &p, &pm, &e.c24);
    require_multiple(&r, 5, &p, &e);
    iso_x_mul7(&r, &p, &pm, &e.c24);
    require_multiple(&r, 7, &p, &e);

    BENCH("experiment/multiples/x_dbl", iso_x_dbl(&p, &p, &e));
    BENCH("experiment/multiples/x_tpl", iso_x_tpl(&p, &p, &pm));
    BENCH("experiment/multiples/x_tpl_9m", iso_x_tpl_9m(&p, &p, &pm));
    BENCH("experiment/multiples/x_mul5", iso_x_mul5(&p, &p, &pm, &e.c24));
    BENCH("experiment/multiples/x_mul7", iso_x_mul7(&p, &p, &pm, &e.c24));
    for (unsigned k = 3; k <= 17; k += 2)
        BENCH(bench_name("experiment/multiples/ladder/%u", k), ladder_var(&p, k, &p, &e));
}
