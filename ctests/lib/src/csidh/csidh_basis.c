/* Torsion bases (Cai, Lin and Zhao, Sections 4.1 and 4.3).
 *
 * The twist of the curve a is handled as the curve -a, through (x, y) -> (-x, y).
 *
 * SPDX-License-Identifier: MIT
 */
#include "csidh_internal.h"
#include "iso/cyclotomic.h"

static iso_csidh_point mirror(const iso_affine_fp *q)
{
    iso_csidh_point r = {.at = *q};
    iso_fp_neg(&r.at.x, &q->x);
    return r;
}

/* Return whether the element of norm 1 with this trace has every prime of `among` in its order. */
static bool is_primitive(const iso_fp *trace, const iso_prime_set *among)
{
    iso_prime_set found = {{false}};
    iso_trace_order(&found, trace, among, false);
    found = iso_primes_without(among, &found);
    return iso_primes_empty(&found);
}

static bool is_power_of_generator(const iso_fp *trace, const uint8_t *lambda, size_t length)
{
    iso_natural exponent, quotient;
    iso_fp expected;
    bool is_unit = iso_natural_decode(&exponent, lambda, length);
    for (size_t i = 0; is_unit && i < ISO_CSIDH_PRIMES; i++)
        is_unit = iso_natural_div_small(&quotient, &exponent, iso_csidh_primes[i]) != 0;
    if (!is_unit)
        return false;
    iso_lucas_var(&expected, &iso_csidh_generator_trace, lambda, length);
    return iso_fp_equal(&expected, trace);
}

/* Return whether a point of the twist of a supersingular curve, with x != 0, is a multiple of 4.
 * It is a double if x^2 + ax + 1 is a square w^2, and its halves are if w - x - 1 is no square. */
static bool has_odd_order(const iso_affine_fp *q, const iso_fp *a)
{
    iso_fp w;
    iso_fp_add(&w, &q->x, a);
    iso_fp_mul(&w, &w, &q->x);
    iso_fp_add(&w, &w, &iso_fp_one);
    const bool is_double = iso_fp_sqrt(&w, &w);
    iso_fp_sub(&w, &w, &q->x);
    iso_fp_sub(&w, &w, &iso_fp_one);
    return is_double && !iso_fp_is_square(&w);
}

static bool lies_on(const iso_affine_fp *p, const iso_fp *a, int32_t b)
{
    iso_curve_ab_fp e = {.a = *a};
    iso_fp residual;
    iso_fp_set_small(&e.b, b);
    iso_curve_residual_fp(&residual, p, &e);
    return iso_fp_is_zero(&residual);
}

bool iso_csidh_verify_basis_var(const iso_csidh_basis *basis, const iso_fp *a,
                                const uint8_t *lambda, size_t lambda_len)
{
    const iso_prime_set all = iso_primes_from(0);
    iso_fp trace;
    return iso_csidh_is_elliptic(a) && lies_on(&basis->p, a, 1) && lies_on(&basis->q, a, -1) &&
           !iso_fp_is_zero(&basis->q.y) &&
           iso_csidh_pairing(&trace, basis, a, &all, 1, NULL) == ENDS_AT_O &&
           (lambda ? is_power_of_generator(&trace, lambda, lambda_len)
                   : is_primitive(&trace, &all)) &&
           has_odd_order(&basis->q, a);
}

/* Add Q to P, where their orders are coprime. */
static void add_coprime(iso_csidh_point *p, const iso_csidh_point *q, const iso_fp *a)
{
    if (p->infinite || q->infinite) {
        *p = p->infinite ? *q : *p;
        return;
    }
    iso_fp slope, t;
    iso_fp_sub(&t, &p->at.x, &q->at.x);
    iso_fp_sub(&slope, &p->at.y, &q->at.y);
    divide(&slope, &slope, &t);
    iso_fp_add(&t, &q->at.x, a);
    iso_affine_sum_fp(&p->at, &p->at, &t, &slope);
}

/* Take from `missing` the primes of the order of P, which divides their product. */
static void strike(iso_prime_set *missing, const iso_csidh_point *p, const iso_fp *a)
{
    iso_prime_set found = {{false}};
    if (!p->infinite)
        iso_point_order(&found, &(iso_xz_fp){p->at.x, iso_fp_one}, a, missing, false);
    *missing = iso_primes_without(missing, &found);
}

/* Set r = [k]P, where k is the product of the primes of `all` that are not `kept`. */
static void project(iso_csidh_point *r, const iso_csidh_point *p, const iso_fp *a,
                    const iso_prime_set *all, const iso_prime_set *kept)
{
    const iso_prime_set others = iso_primes_without(all, kept);
    iso_natural k;
    iso_primes_product(&k, &others);
    iso_csidh_multiply(r, &k, p, a);
}

#define SPARE_POINTS 8

/* Algorithm 5, between its stages. */
typedef struct {
    iso_fp a, mirrored;
    iso_csidh_point p, q;               /* Q on the mirrored curve */
    iso_csidh_point p_v;                /* P's part for the doubtful primes */
    iso_prime_set doubtful;             /* those that the first pairing does not show */
    iso_prime_set missing_p, missing_q; /* from the orders of P and Q */
    uint32_t u;                         /* Elligator's counter */
    iso_affine_fp spare[SPARE_POINTS];  /* points of the twist that came with those for P */
    size_t spares;
} generation;

/* Lines 1 to 7. Return whether the curve is supersingular. */
static bool first_points(generation *g)
{
    const iso_prime_set all = iso_primes_from(0);
    const iso_natural four = {{4}};
    iso_prime_set present = {{false}};
    iso_csidh_basis pair;
    iso_fp trace;
    if (!iso_csidh_is_elliptic(&g->a) || !iso_csidh_elligator(&pair, &g->u, &g->a))
        return false;
    g->q = mirror(&pair.q);
    iso_csidh_multiply(&g->p, &four, &(iso_csidh_point){.at = pair.p}, &g->a);
    iso_csidh_multiply(&g->q, &four, &g->q, &g->mirrored);
    pair.p = g->p.at;
    const bool paired =
        !g->p.infinite && iso_csidh_pairing(&trace, &pair, &g->a, &all, 1, NULL) == ENDS_AT_O;
    if (paired)
        iso_trace_order(&present, &trace, &all, false);
    if (!iso_primes_suffice(&present) && !iso_csidh_validate_var(&g->a))
        return false;

    g->missing_p = g->missing_q = g->doubtful = iso_primes_without(&all, &present);
    if (iso_primes_empty(&g->doubtful))
        return true;
    project(&g->p_v, &g->p, &g->a, &all, &g->doubtful);
    strike(&g->missing_p, &g->p_v, &g->a);
    /* What the pairing lacks and P has, Q lacks: only the other primes need a look at Q. */
    const iso_prime_set unknown = paired ? g->missing_p : g->doubtful;
    if (!iso_primes_empty(&unknown)) {
        iso_csidh_point q_v;
        project(&q_v, &g->q, &g->mirrored, &all, &unknown);
        strike(&g->missing_q, &q_v, &g->mirrored);
    }
    return true;
}

/* Lines 8 to 15. This and the next return false only if Elligator runs out of points. */
static bool complete_p(generation *g)
{
    while (!iso_primes_empty(&g->missing_p)) {
        iso_csidh_basis pair;
        iso_csidh_point patch;
        iso_natural cofactor;
        if (!iso_csidh_elligator(&pair, &g->u, &g->a))
            return false;
        if (g->spares < SPARE_POINTS)
            g->spare[g->spares++] = pair.q;
        iso_primes_cofactor(&cofactor, &g->missing_p);
        iso_csidh_multiply(&patch, &cofactor, &(iso_csidh_point){.at = pair.p}, &g->a);
        strike(&g->missing_p, &patch, &g->a);
        add_coprime(&g->p, &patch, &g->a);
        add_coprime(&g->p_v, &patch, &g->a);
    }
    return true;
}

/* Lines 16 to 26. */
static bool complete_q(generation *g)
{
    if (iso_primes_empty(&g->missing_q))
        return true;
    iso_csidh_point p_q, patch;
    iso_csidh_basis pair;
    iso_line_cache cache = {0};
    iso_fp trace;
    size_t tried = 0;
    project(&p_q, &g->p_v, &g->a, &g->doubtful, &g->missing_q);
    do {
        if (tried < g->spares)
            pair.q = g->spare[tried++];
        else if (!iso_csidh_elligator(&pair, &g->u, &g->a))
            return false;
        pair.p = p_q.at;
        iso_csidh_pairing(&trace, &pair, &g->a, &g->missing_q, 1, &cache);
    } while (!is_primitive(&trace, &g->missing_q));
    iso_natural cofactor;
    iso_primes_cofactor(&cofactor, &g->missing_q);
    patch = mirror(&pair.q);
    iso_csidh_multiply(&patch, &cofactor, &patch, &g->mirrored);
    add_coprime(&g->q, &patch, &g->mirrored);
    return true;
}

bool iso_csidh_generate_basis_var(iso_csidh_basis *basis, const iso_fp *a)
{
    generation g = {.a = *a, .u = 2};
    iso_fp_neg(&g.mirrored, a);
    if (!first_points(&g) || !complete_p(&g) || !complete_q(&g))
        return false;
    *basis = (iso_csidh_basis){.p = g.p.at, .q = mirror(&g.q.at).at};
    return true;
}
