/* Timings of F_p and F_p^2. */
#include "bench.h"

static void bench_prime_field(void)
{
    iso_fp a, b;
    bench_fp(&a);
    bench_fp(&b);
    BENCH("field/fp_add", iso_fp_add(&a, &a, &b));
    BENCH("field/fp_sub", iso_fp_sub(&a, &a, &b));
    BENCH("field/fp_mul", iso_fp_mul(&a, &a, &b));
    BENCH("field/fp_sqr", iso_fp_sqr(&a, &a));
    BENCH("field/fp_inv", iso_fp_inv(&a, &a));
    BENCH("field/fp_is_square", iso_fp_is_square(&a));
    BENCH("field/fp_sqrt", iso_fp_sqrt(&b, &a));
}

void bench_field(void)
{
    bench_prime_field();
    iso_fp2 a, b;
    bench_fp2(&a);
    bench_fp2(&b);
    BENCH("field/fp2_add", iso_fp2_add(&a, &a, &b));
    BENCH("field/fp2_sub", iso_fp2_sub(&a, &a, &b));
    BENCH("field/fp2_mul", iso_fp2_mul(&a, &a, &b));
    BENCH("field/fp2_sqr", iso_fp2_sqr(&a, &a));
    BENCH("field/fp2_inv", iso_fp2_inv(&a, &a));
    BENCH("field/fp2_is_square", iso_fp2_is_square(&a));
    BENCH("field/fp2_sqrt", iso_fp2_sqrt(&b, &a));
}
