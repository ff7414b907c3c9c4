/* Costello and Hisil's Table 2: x([k]P) by the ladder and by dedicated formulas. As there, the
 * curve is projective, and the ladder takes one step for each bit of k. */
#include "bench.h"
#include "iso/curve.h"
#include "iso/multiples_formulas.h"

#include "../../src/curve/xonly_generic.h"

/* The scalar is public, so this branches on it, as a chain's multiplication by its degree may. */
static void ladder_var(iso_xz *r, uint8_t k, const iso_xz *p, const iso_curve_a24 *e)
{
    const ladder_input in = {.form = PROJECTIVE, .p = p, .e = e};
    iso_xz pair[2] = {{iso_fp2_one, iso_fp2_zero}, *p};
    ladder_steps(pair, &k, bit_length(&k, 1), 0, &in);
    *r = pair[0];
}

static void require_multiple(const iso_xz *got, uint8_t k, const iso_xz *p, const iso_curve_a24 *e)
{
    iso_xz expected;
    ladder_var(&expected, k, p, e);
    bench_require(iso_xz_equal(got, &expected), "a dedicated multiple differs from the ladder's");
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
    a24_from_pm(&e, &pm);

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
    for (uint8_t k = 3; k <= 17; k += 2)
        BENCH(bench_name("experiment/multiples/ladder/%u", k), ladder_var(&p, k, &p, &e));
}
