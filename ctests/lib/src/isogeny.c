/* SPDX-License-Identifier: MIT */
#include "iso/isogeny.h"

#include <stdbool.h>

#include "curve_internal.h"

#define CARRIED 4 /* the caller's points in one walk */
#define HELD 16   /* the points that a strategy may hold back at a time */
#define BATCH (CARRIED + HELD)

void iso_multiples_start(iso_multiples *m, const iso_xz *generator, const iso_curve_a24 *e)
{
    m->generator = m->last = m->current = *generator;
    m->e = e;
    m->index = 1;
}

void iso_multiples_next(iso_multiples *m)
{
    iso_xz next;
    if (m->index++ == 1)
        iso_x_dbl(&next, &m->generator, m->e);
    else
        iso_x_add(&next, &m->current, &m->generator, &m->last);
    m->last = m->current;
    m->current = next;
}

static void a24_from_pm(iso_curve_a24 *r, const iso_curve_pm *e)
{
    r->a24 = e->plus;
    iso_fp2_sub(&r->c24, &e->plus, &e->minus);
}

static void to_sum_diff(iso_sum_diff *r, const iso_xz *p)
{
    iso_fp2_add(&r->plus, &p->x, &p->z);
    iso_fp2_sub(&r->minus, &p->x, &p->z);
}

static int top_bit(uint32_t n)
{
    int top = 0;
    while (n >>= 1)
        top++;
    return top;
}

/* Set r = a^n for n >= 1. Unlike iso_fp2_pow, it spends nothing on tables. */
static void small_power(iso_fp2 *r, const iso_fp2 *a, uint32_t n)
{
    *r = *a;
    for (int i = top_bit(n); i-- > 0;) {
        iso_fp2_sqr(r, r);
        if (n >> i & 1)
            iso_fp2_mul(r, r, a);
    }
}

/* Do iso_odd_isogeny for at most BATCH points. Each kernel point is used as soon as it is known. */
static void odd_batch(iso_curve_pm *codomain, iso_xz *points, size_t count, const iso_curve_pm *e,
                      const iso_xz *generator, uint32_t degree)
{
    iso_sum_diff given[BATCH], kernel, product;
    iso_curve_a24 doubling;
    iso_multiples multiples;
    a24_from_pm(&doubling, e);
    iso_multiples_start(&multiples, generator, &doubling);
    to_sum_diff(&product, generator);
    /* From here on, `points` holds the running products. */
    for (size_t i = 0; i < count; i++) {
        to_sum_diff(&given[i], &points[i]);
        iso_criss_cross(&points[i], &product, &given[i]);
    }
    while (multiples.index < degree / 2) {
        iso_multiples_next(&multiples);
        to_sum_diff(&kernel, &multiples.current);
        for (size_t i = 0; i < count; i++)
            iso_odd_image_step(&points[i], &points[i], &kernel, &given[i]);
        if (codomain) {
            iso_fp2_mul(&product.plus, &product.plus, &kernel.plus);
            iso_fp2_mul(&product.minus, &product.minus, &kernel.minus);
        }
    }
    for (size_t i = 0; i < count; i++) {
        iso_xz twice; /* (2X : 2Z) */
        iso_fp2_add(&twice.x, &given[i].plus, &given[i].minus);
        iso_fp2_sub(&twice.z, &given[i].plus, &given[i].minus);
        iso_odd_image_finish(&points[i], &twice, &points[i]);
    }
    if (codomain) {
        iso_curve_pm powered;
        small_power(&powered.plus, &e->plus, degree);
        small_power(&powered.minus, &e->minus, degree);
        iso_odd_curve_finish(codomain, &powered, &product);
    }
}

void iso_odd_isogeny(iso_curve_pm *codomain, iso_xz *points, size_t count, const iso_curve_pm *e,
                     const iso_xz *generator, uint32_t degree)
{
    const iso_xz kept = *generator; /* it may be among the points */
    for (; count > BATCH; points += BATCH, count -= BATCH)
        odd_batch(NULL, points, BATCH, e, &kept, degree);
    odd_batch(codomain, points, count, e, &kept, degree);
}

/* A walk along a chain. */
typedef struct {
    const iso_chain *chain;
    const iso_chain_observer *observer;
    size_t steps_done;
    iso_mask valid;     /* whether the first step's generator was a proper one */
    iso_curve_a24 even; /* the current curve, if the prime is 2 */
    iso_curve_pm odd;   /* and if it is not */
    bool is_affine;     /* whether `a` is known too */
    iso_fp2 a;
    iso_xz points[BATCH]; /* the caller's, and then those held back */
    size_t count;
} walk;

static void current_curve(iso_curve_ac *e, const walk *w)
{
    if (w->chain->prime == 2)
        iso_ac_from_a24(e, &w->even);
    else
        iso_ac_from_pm(e, &w->odd);
}

/* Replace P by [n]P for an odd n >= 3, by a ladder without its first and last idle operations. */
static void multiply_odd(iso_xz *p, uint32_t n, const iso_curve_a24 *e)
{
    iso_xz pair[2] = {*p};
    iso_x_dbl(&pair[1], p, e);
    for (int i = top_bit(n) - 1; i > 0; i--) {
        iso_xz *doubled = &pair[n >> i & 1], *added = &pair[~n >> i & 1];
        iso_x_dbl_add(doubled, added, doubled, added, p, e);
    }
    iso_x_add(p, &pair[0], &pair[1], p);
}

/* Take P `times` steps closer to the order of one step. */
static void descend(iso_xz *p, size_t times, const walk *w)
{
    const uint32_t prime = w->chain->prime;
    if (prime == 2 && w->is_affine) {
        iso_x_dbl_repeat(p, p, 2 * times, &w->a);
    } else if (prime == 2) {
        for (size_t i = 0; i < 2 * times; i++)
            iso_x_dbl(p, p, &w->even);
    } else if (prime == 3 && w->is_affine) {
        iso_x_tpl_repeat(p, p, times, &w->a);
    } else if (prime == 3) {
        for (size_t i = 0; i < times; i++)
            iso_x_tpl(p, p, &w->odd);
    } else {
        iso_curve_a24 doubling;
        a24_from_pm(&doubling, &w->odd);
        for (size_t i = 0; i < times; i++)
            multiply_odd(p, prime, &doubling);
    }
}

/* Return whether a point has order `degree`, and does not lie above (0, 0). If that holds for the
 * first step's generator, it does for all. */
static iso_mask is_generator(const walk *w, const iso_xz *generator, uint32_t degree)
{
    iso_xz low = *generator, zero;
    if (degree == 4)
        iso_x_dbl(&low, &low, &w->even);
    if (degree % 2 == 0) {
        iso_x_dbl(&zero, &low, &w->even);
    } else {
        zero = low;
        descend(&zero, 1, w);
    }
    return ~iso_fp2_is_zero(&low.x) & ~iso_fp2_is_zero(&low.z) & ~iso_fp2_is_zero(&zero.x) &
           iso_fp2_is_zero(&zero.z);
}

/* Do one step, and map all of the walk's points. */
static void step(walk *w, const iso_xz *generator, uint32_t degree)
{
    iso_sum_diff kernel;
    iso_kernel4 kernel4;
    if (w->steps_done == 0)
        w->valid = is_generator(w, generator, degree);
    switch (degree) {
    case 2:
        iso_isogeny2_curve(&w->even, &kernel, generator);
        for (size_t i = 0; i < w->count; i++)
            iso_isogeny2_point(&w->points[i], &w->points[i], &kernel);
        break;
    case 3:
        iso_isogeny3_curve(&w->odd, &kernel, generator);
        for (size_t i = 0; i < w->count; i++)
            iso_isogeny3_point(&w->points[i], &w->points[i], &kernel);
        break;
    case 4:
        iso_isogeny4_curve(&w->even, &kernel4, generator);
        for (size_t i = 0; i < w->count; i++)
            iso_isogeny4_point(&w->points[i], &w->points[i], &kernel4);
        break;
    default:
        odd_batch(&w->odd, w->points, w->count, &w->odd, generator, degree);
    }
    w->is_affine = false;
    if (w->observer) {
        const iso_chain_step seen = {.index = w->steps_done,
                                     .degree = degree,
                                     .generator = generator,
                                     .even = degree % 2 ? NULL : &w->even,
                                     .odd = degree % 2 ? &w->odd : NULL,
                                     .images = w->points};
        w->observer->see(w->observer->context, &seen);
    }
    w->steps_done++;
}

/* Do the step of degree 2 that an odd exponent starts with, given a point of order 8, which it maps
 * too. Coming only after the first descent, it shares that descent's doublings. */
static void half_step(walk *w, iso_xz *p)
{
    w->points[w->count++] = *p;
    descend(p, 1, w);
    step(w, p, 2);
    *p = w->points[--w->count];
}

static void follow_strategy(walk *w, const iso_xz *generator)
{
    const iso_chain *chain = w->chain;
    const bool even = chain->prime == 2;
    const size_t carried = w->count;
    size_t heights[HELD], height = even ? chain->exponent / 2 : chain->exponent;
    iso_xz p = *generator;
    if (height == 0) {
        if (chain->exponent == 1)
            step(w, &p, 2);
        return;
    }
    for (;;) {
        if (!w->is_affine && chain->affine_from != 0 && height > chain->affine_from) {
            iso_curve_ac e;
            current_curve(&e, w);
            iso_curve_coefficient(&w->a, &e);
            w->is_affine = true;
        }
        while (height > 1) {
            const size_t held = w->count - carried;
            size_t times = chain->split ? chain->split[height] : height / 2;
            if (held + 2 == HELD) /* the last place is half_step's */
                times = height - 1;
            heights[held] = times;
            w->points[w->count++] = p;
            descend(&p, times, w);
            height -= times;
        }
        if (even && chain->exponent % 2 == 1 && w->steps_done == 0)
            half_step(w, &p);
        step(w, &p, even ? 4 : chain->prime);
        if (w->count == carried)
            return;
        p = w->points[--w->count];
        height = heights[w->count - carried];
    }
}

iso_mask iso_isogeny_chain(iso_curve_ac *codomain, iso_xz *points, size_t count, const iso_fp2 *a,
                           const iso_xz *generator, const iso_chain *chain,
                           const iso_chain_observer *observer)
{
    const iso_curve_ac domain = {*a, iso_fp2_one};
    const iso_xz kept = *generator; /* it may be among the points */
    size_t done = 0;
    iso_mask valid;
    do {
        const size_t size = count - done < CARRIED ? count - done : CARRIED;
        walk w = {.chain = chain,
                  .observer = done == 0 ? observer : NULL,
                  .is_affine = true,
                  .a = domain.a,
                  .count = size};
        iso_a24_from_ac(&w.even, &domain);
        iso_pm_from_ac(&w.odd, &domain);
        for (size_t i = 0; i < size; i++)
            w.points[i] = points[done + i];
        follow_strategy(&w, &kept);
        for (size_t i = 0; i < size; i++)
            points[done + i] = w.points[i];
        current_curve(codomain, &w);
        done += size;
        valid = w.valid;
    } while (done < count);
    return valid;
}
