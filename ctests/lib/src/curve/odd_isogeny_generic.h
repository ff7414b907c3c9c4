/* Isogenies of odd degree, over either field. Include the formulas over that field first.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_ODD_ISOGENY_GENERIC_H
#define ISO_ODD_ISOGENY_GENERIC_H

#include "xonly_generic.h"

#define SUM_DIFF FORMULA(sum_diff)

/* The multiples x(K), x([2]K), x([3]K), ... of a point, one after another. */
typedef struct {
    XZ generator, last, current;
    const CURVE_A24 *e;
    uint32_t index; /* of `current` */
} multiples;

static inline multiples first_multiple(const XZ *k, const CURVE_A24 *e)
{
    return (multiples){.generator = *k, .current = *k, .e = e, .index = 1};
}

/* No multiple that has been passed may be O or (0, 0). */
static inline void next_multiple(multiples *m)
{
    const XZ passed = m->current;
    if (m->index++ == 1)
        FORMULA(x_dbl)(&m->current, &m->generator, m->e);
    else
        FORMULA(x_add)(&m->current, &passed, &m->generator, &m->last);
    m->last = passed;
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

/* Do what iso_odd_isogeny does, with `given` as working space for `count` points. Each kernel point
 * is used as soon as it is known. */
static inline void odd_isogeny(CURVE_PM *codomain, XZ *points, SUM_DIFF *given, size_t count,
                               const CURVE_PM *e, const XZ *generator, uint32_t degree)
{
    SUM_DIFF kernel, product;
    CURVE_A24 doubling;
    a24_from_pm(&doubling, e);
    multiples m = first_multiple(generator, &doubling);
    FORMULA(to_sum_diff)(&product, generator);
    /* From here on, `points` holds the running products. */
    for (size_t i = 0; i < count; i++) {
        FORMULA(to_sum_diff)(&given[i], &points[i]);
        FORMULA(criss_cross)(&points[i], &product, &given[i]);
    }
    while (m.index < degree / 2) {
        next_multiple(&m);
        FORMULA(to_sum_diff)(&kernel, &m.current);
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
