/* Key validation and the class-group action.
 *
 * SPDX-License-Identifier: MIT
 */
#include "csidh_internal.h"

#define PAIRING_ATTEMPTS 3

/* Decide by the orders of x = 2, 3, ... on the curve or its twist. The search ends: unless the
 * curve is supersingular, one of the two groups has an exponent that does not divide p + 1. */
static bool point_order_test(const iso_fp *a)
{
    const iso_prime_set all = iso_primes_from(0);
    iso_prime_set known = {{false}};
    iso_curve_pm_fp e;
    iso_xz_fp p = {iso_fp_one, iso_fp_one}, multiple;
    iso_csidh_curve(&e, a);
    do {
        iso_fp_add(&p.x, &p.x, &iso_fp_one);
        iso_csidh_ladder(&multiple, &(iso_natural){{4}}, &p, &e);
        if (!iso_point_order(&known, &multiple, a, &all, true))
            return false;
    } while (!iso_primes_suffice(&known));
    return true;
}

bool iso_csidh_validate_var(const iso_fp *a)
{
    if (!iso_csidh_is_elliptic(a))
        return false;
    const iso_prime_set order = iso_primes_from(iso_csidh_test_first);
    iso_prime_set known = {{false}};
    iso_natural cofactor;
    iso_csidh_basis pair;
    uint32_t u = 2;
    iso_primes_cofactor(&cofactor, &order);
    for (int i = 0; i < PAIRING_ATTEMPTS && iso_csidh_elligator(&pair, &u, a); i++) {
        iso_csidh_point p = {.at = pair.p};
        iso_fp trace;
        iso_csidh_multiply(&p, &cofactor, &p, a);
        if (p.infinite)
            continue;
        pair.p = p.at;
        const miller_end end =
            iso_csidh_pairing(&trace, &pair, a, &order, iso_csidh_test_multiplier, NULL);
        if (end == ENDS_ELSEWHERE)
            return false;
        if (end == ENDS_AT_O)
            iso_trace_order(&known, &trace, &order, true);
        if (iso_primes_suffice(&known))
            return true;
    }
    return point_order_test(a);
}

/* Take the steps for which the point x provides kernels, and count them off `left`. */
static void round_of(iso_fp *a, int left[ISO_CSIDH_PRIMES], const iso_fp *x)
{
    iso_fp cubic;
    iso_csidh_cubic(&cubic, x, a);
    const int sign = iso_fp_is_square(&cubic) ? 1 : -1;
    iso_prime_set wanted;
    for (size_t i = 0; i < ISO_CSIDH_PRIMES; i++)
        wanted.has[i] = left[i] * sign > 0;
    if (iso_primes_empty(&wanted))
        return;

    iso_curve_pm_fp e;
    iso_xz_fp p = {*x, iso_fp_one}, generator;
    iso_natural order;
    iso_csidh_curve(&e, a);
    iso_primes_cofactor(&order, &wanted);
    iso_csidh_ladder(&p, &order, &p, &e);
    iso_primes_product(&order, &wanted);
    for (size_t i = ISO_CSIDH_PRIMES; i-- > 0;) {
        if (!wanted.has[i])
            continue;
        iso_natural_div_small(&order, &order, iso_csidh_primes[i]);
        iso_csidh_ladder(&generator, &order, &p, &e);
        if (!iso_fp_is_zero(&generator.z)) {
            iso_csidh_isogeny_var(&e, &p, &generator, iso_csidh_primes[i]);
            left[i] -= sign;
        }
    }
    iso_curve_ac_fp codomain;
    iso_ac_from_pm_fp(&codomain, &e);
    divide(a, &codomain.a, &codomain.c);
}

bool iso_csidh_action_var(iso_fp *r, const int8_t exponents[ISO_CSIDH_PRIMES], const iso_fp *a)
{
    if (!iso_csidh_validate_var(a))
        return false;
    int left[ISO_CSIDH_PRIMES];
    for (size_t i = 0; i < ISO_CSIDH_PRIMES; i++)
        left[i] = exponents[i];
    *r = *a;
    iso_fp x = iso_fp_one;
    for (size_t i = 0; i < ISO_CSIDH_PRIMES; i++)
        while (left[i] != 0) {
            iso_fp_add(&x, &x, &iso_fp_one);
            round_of(r, left, &x);
        }
    return true;
}
