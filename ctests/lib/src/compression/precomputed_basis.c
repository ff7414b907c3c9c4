/* The Miller loops step from T to -[2]T or -[3]T, so that they need no vertical lines. In return
 * each step conjugates the running value, and an even number of steps ends with the conjugate.
 *
 * SPDX-License-Identifier: MIT
 */
#include "precomputed_basis.h"

#include "../field/either_field.h"
#include "iso/cyclotomic.h"
#include "iso/pairing.h"

iso_mask iso_lift(iso_affine *r, const iso_xz *p, const iso_fp2 *a)
{
    iso_fp2 root, opposite, inverse;
    iso_fp coordinate;
    iso_y_squared(&root, p, a);
    const iso_mask found = iso_fp2_sqrt(&root, &root);

    /* If the roots are squares, take that whose c0 is a square; if not, that whose c1 is not. */
    const iso_mask square = iso_fp2_is_square(&root);
    iso_fp_select(&coordinate, &root.c0, &root.c1, square);
    iso_fp2_neg(&opposite, &root);
    iso_fp2_select(&root, &opposite, &root, square ^ iso_fp_is_square(&coordinate));

    iso_fp2_inv(&inverse, &p->z);
    iso_fp2_mul(&r->x, &p->x, &inverse);
    iso_fp2_sqr(&inverse, &inverse);
    iso_fp2_mul(&r->y, &root, &inverse);
    return found;
}

void iso_lift_second(iso_affine *s, const iso_affine *r, const iso_xz pair[2], const iso_fp2 *a)
{
    iso_fp2 x[2];
    iso_ratio y;
    iso_xz_to_x(x, pair, 2);
    iso_second_y(&y, r, &x[0], &x[1], a);
    s->x = x[0];
    divide(&s->y, &y.num, &y.den);
}

iso_mask iso_lift_both(iso_affine points[2], const iso_xz triple[3], const iso_fp2 *a)
{
    const iso_mask found = iso_lift(&points[0], &triple[0], a);
    iso_lift_second(&points[1], &points[0], &triple[1], a);
    return found & ~iso_fp2_is_zero(&points[0].y);
}

bool iso_generic_pairings_var(iso_fp2 *values, const iso_precomputed_basis *basis, const iso_fp2 *a,
                              const iso_affine *p, const iso_affine *q, size_t count, bool as_zanon)
{
    const iso_curve_ab curve = {*a, iso_fp2_one};
    const iso_point first = {.x = p->x, .y = p->y};
    iso_point second[2];
    for (size_t i = 0; i < count; i++)
        second[i] = (iso_point){.x = q[i].x, .y = q[i].y};
    return iso_tate_var(values, &curve, &first, second, count, basis->order, sizeof basis->order,
                        as_zanon ? ISO_PAIRING_ZANON : ISO_PAIRING_CUBICAL);
}

#if ISO_TWO_POWER_LINES || ISO_THREE_POWER_LINES
/* Set r = -i z. */
static void rotate(iso_fp2 *r, const iso_fp2 *z)
{
    iso_fp2 rotated = {z->c1, z->c0};
    iso_fp_neg(&rotated.c1, &rotated.c1);
    *r = rotated;
}

static void finish(iso_fp2 values[2], const iso_precomputed_basis *basis)
{
    for (size_t i = 0; i < 2; i++) {
        if (basis->torsion->modulus.exponent % 2 == 0)
            iso_fp2_conj(&values[i], &values[i]);
        /* A line vanishes only at a multiple of its point, where the pairing is 1. */
        iso_fp2_select(&values[i], &iso_fp2_one, &values[i], iso_fp2_is_zero(&values[i]));
    }
    iso_final_exponentiation_var(values, 2, basis->order, sizeof basis->order);
}
#endif

#if ISO_TWO_POWER_LINES
static void two_power_loops(iso_fp2 values[2], const iso_affine *point)
{
    iso_affine at[2] = {*point, *point};
    for (size_t i = 0; i < 2; i++) {
        iso_tangent_value(&values[i], point, &iso_two_lines[i].first);
        if (iso_two_lines[i].twisted)
            rotate(&at[i].y, &point->y);
    }
    for (size_t k = 0; k < iso_two_torsion.modulus.exponent - 2; k++)
        for (size_t i = 0; i < 2; i++)
            iso_table_doubling(&values[i], &values[i], &at[i], &iso_two_lines[i].middle[k]);
    for (size_t i = 0; i < 2; i++) {
        iso_fp2 vertical;
        iso_fp2_sub(&vertical, &point->x, &iso_two_lines[i].last);
        iso_fp2_conj(&values[i], &values[i]);
        iso_fp2_sqr(&values[i], &values[i]);
        iso_fp2_mul(&values[i], &values[i], &vertical);
    }
}
#endif

#if ISO_THREE_POWER_LINES
static void three_power_loops(iso_fp2 values[2], const iso_affine *point)
{
    iso_affine at[2] = {*point, *point};
    iso_fp2 xx;
    iso_fp2_sqr(&xx, &point->x);
    values[0] = values[1] = iso_fp2_one;
    for (size_t k = 0; k < iso_three_torsion.modulus.exponent - 1; k++)
        iso_table_tripling(&values[0], &values[1], &values[0], &values[1], &xx, &point->x,
                           &point->y, &iso_three_lines.parabolas[k]);
    iso_fp2_neg(&at[1].x, &point->x);
    rotate(&at[1].y, &point->y);
    for (size_t i = 0; i < 2; i++) {
        iso_fp2 tangent, square;
        iso_tangent_value(&tangent, &at[i], &iso_three_lines.last);
        iso_fp2_conj(&values[i], &values[i]);
        iso_fp2_sqr(&square, &values[i]);
        iso_fp2_mul(&values[i], &values[i], &square);
        iso_fp2_mul(&values[i], &values[i], &tangent);
    }
}
#endif

void iso_basis_pairings_var(iso_fp2 values[2], const iso_precomputed_basis *basis,
                            const iso_affine *point)
{
#if ISO_TWO_POWER_LINES
    if (basis == &iso_two_basis) {
        two_power_loops(values, point);
        finish(values, basis);
        return;
    }
#endif
#if ISO_THREE_POWER_LINES
    if (basis == &iso_three_basis) {
        three_power_loops(values, point);
        finish(values, basis);
        return;
    }
#endif
    for (size_t i = 0; i < 2; i++)
        iso_generic_pairings_var(&values[i], basis, &basis->a, &basis->points[i], point, 1, false);
}

bool iso_basis_coordinates_var(iso_scalar *m, iso_scalar *n, const iso_precomputed_basis *basis,
                               const iso_fp2 values[2])
{
    if (!iso_logarithm_var(n, &values[0], &basis->logarithms) ||
        !iso_logarithm_var(m, &values[1], &basis->logarithms))
        return false;
    iso_scalar_neg(m, m, &basis->torsion->modulus);
    return true;
}

void iso_matrix_adjugate(iso_matrix *m, const iso_modulus *n)
{
    iso_scalar_cswap(&m->a, &m->d, ISO_TRUE);
    iso_scalar_neg(&m->b, &m->b, n);
    iso_scalar_neg(&m->c, &m->c, n);
}
