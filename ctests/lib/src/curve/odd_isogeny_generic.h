/* Isogenies of odd degree, over either field. Include the formulas over that field first.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_ODD_ISOGENY_GENERIC_H
#define ISO_ODD_ISOGENY_GENERIC_H

#include "xonly_generic.h"

#define SUM_DIFF FORMULA(sum_diff)

/* Return x([n]K), when called for n = 2, 3, ... in turn. `last` keeps the last two multiples, each
 * at the parity of its n. None of the earlier multiples may be O or (0, 0). */
static inline const XZ *next_multiple(XZ last[2], uint32_t n, const XZ *k, const CURVE_A24 *e)
{
    XZ *r = &last[n % 2];
    if (n == 2)
        FORMULA(x_dbl)(r, k, e);
    else
        FORMULA(x_add)(r, &last[(n - 1) % 2], k, n == 3 ? k : r);
    return r;
}

static inline size_t top_bit(uint32_t n)
{
    size_t top = 0;
    while (n >>= 1)
        top++;
    return top;
}

/* Set r = a^n for n >= 1 and r != a. Unlike the field's pow, it spends nothing on tables. */
static inline void small_power(ELEMENT *r, const ELEMENT *a, uint32_t n)
{
    *r = *a;
    for (size_t i = top_bit(n); i-- > 0;) {
        FIELD(sqr)(r, r);
        if (n >> i & 1)
            FIELD(mul)(r, r, a);
    }
}

/* Do what iso_odd_isogeny does, with `given` as working space for `count` points. The generator
 * must not be among them. Each kernel point is used as soon as it is known. */
static inline void odd_isogeny(CURVE_PM *codomain, XZ *points, SUM_DIFF *given, size_t count,
                               const CURVE_PM *e, const XZ *generator, uint32_t degree)
{
    SUM_DIFF kernel, product;
    CURVE_A24 doubling;
    XZ multiples[2];
    a24_from_pm(&doubling, e);
    FORMULA(to_sum_diff)(&product, generator);
    /* From here on, `points` holds the running products. */
    for (size_t i = 0; i < count; i++) {
        FORMULA(to_sum_diff)(&given[i], &points[i]);
        FORMULA(criss_cross)(&points[i], &product, &given[i]);
    }
    for (uint32_t n = 2; n <= degree / 2; n++) {
        FORMULA(to_sum_diff)(&kernel, next_multiple(multiples, n, generator, &doubling));
        for (size_t i = 0; i < count; i++)
            FORMULA(odd_image_step)(&points[i], &points[i], &kernel, &given[i]);
        if (codomain) {
            FIELD(mul)(&product.plus, &product.plus, &kernel.plus);
            FIELD(mul)(&product.minus, &product.minus, &kernel.minus);
        }
    }
    for (size_t i = 0; i < count; i++) {
        XZ twice; /* (2X : 2Z) */
        FIELD(add)(&twice.x, &given[i].plus, &given[i].minus);
        FIELD(sub)(&twice.z, &given[i].plus, &given[i].minus);
        FORMULA(odd_image_finish)(&points[i], &twice, &points[i]);
    }
    if (codomain) {
        CURVE_PM powered;
        small_power(&powered.plus, &e->plus, degree);
        small_power(&powered.minus, &e->minus, degree);
        FORMULA(odd_curve_finish)(codomain, &powered, &product);
    }
}

#endif
