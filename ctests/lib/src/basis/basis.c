/* For t = (1 + w) r, the x-coordinates x(R) = -A / (1 + t^2) and x(S) = t^2 x(R) are on the curve
 * together, and if they are non-squares R and S generate E / 2E (Zanon et al., Theorem 1).
 *
 * The first indices name the listed r, which make x(R) a non-square for A's class. Each later index
 * adds 1 to r. The index ESCAPE says that no r served, as at A = 0.
 *
 * SPDX-License-Identifier: MIT
 */
#include "basis_constants.h"
#include "basis_internal.h"

#include "../curve/xonly_generic.h"

void iso_small_element(iso_fp2 *r, int32_t c0, int32_t c1)
{
    iso_fp2 constant;
    iso_fp2_set_small(&constant, c0);
    iso_fp2_mul_small(r, &GENERATOR, c1);
    iso_fp2_add(r, r, &constant);
}

bool iso_is_x_coordinate_var(const iso_fp2 *x, const iso_fp2 *a)
{
    iso_xz point;
    iso_fp2 square;
    iso_xz_from_x(&point, x);
    iso_y_squared(&square, &point, a);
    return iso_fp2_is_square(&square);
}

bool iso_has_two_torsion_var(const iso_fp2 *a)
{
    iso_fp2 d;
    discriminant(&d, a);
    return !iso_fp2_is_zero(&d) && iso_fp2_is_square(&d);
}

bool iso_next_x_coordinate_var(iso_fp2 *x, iso_plain_search *search, const iso_fp2 *a)
{
    do {
        if (search->row == search->diagonal) {
            if (search->diagonal == DIAGONALS)
                return false;
            search->diagonal++;
            search->row = 0;
        }
        search->row++;
        iso_small_element(x, search->diagonal - search->row, search->row);
    } while (!iso_is_x_coordinate_var(x, a));
    return true;
}

bool iso_triple_of_var(iso_xz triple[3], const iso_fp2 *xr, const iso_fp2 *xs, const iso_fp2 *a)
{
    iso_fp2 product, second;
    iso_xz_from_x(&triple[0], xr);
    iso_xz_from_x(&triple[1], xs);
    iso_y_squared(&product, &triple[0], a);
    iso_y_squared(&second, &triple[1], a);
    iso_fp2_mul(&product, &product, &second);
    iso_fp2_mul_small(&product, &product, 16);
    const bool found = iso_fp2_sqrt(&product, &product);
    iso_difference_x(&triple[2], xr, xs, &product, a);
    return found && !iso_fp2_equal(xr, xs);
}

static void candidate(iso_xz triple[3], const iso_fp2 *a, bool square, int32_t index)
{
    const uint8_t *listed = LISTED_R + square * LISTED;
    const int32_t r = index < LISTED ? listed[index] : listed[LISTED - 1] + index - (LISTED - 1);
    iso_fp2 t;
    iso_fp2_mul_small(&t, &GENERATOR_PLUS_ONE, r);
    iso_entangled_triple(&triple[0], &triple[1], &triple[2], a, &t);
}

static bool starts_with_non_square(const iso_xz triple[3])
{
    iso_fp2 product;
    iso_fp2_mul(&product, &triple[0].x, &triple[0].z);
    return !iso_fp2_is_square(&product);
}

/* A non-square x(R) is an x-coordinate if x^2 + Ax + 1 is a non-square too. Up to a square, that
 * value is the first coordinate of x(R - S). */
static bool is_on_curve(const iso_xz triple[3])
{
    return !iso_fp2_is_square(&triple[2].x);
}

/* Find the first two non-square x-coordinates whose points differ modulo 2E, by 2-descent. */
static bool search_plainly(iso_xz triple[3], const iso_fp2 *a)
{
    iso_fp2 order_two, first = iso_fp2_zero, x, shifted;
    discriminant(&order_two, a);
    if (!iso_fp2_sqrt(&order_two, &order_two) || iso_fp2_is_zero(&order_two))
        return false;
    iso_fp2_sub(&order_two, &order_two, a);
    iso_fp2_half(&order_two, &order_two);

    iso_plain_search search = {0};
    iso_mask first_symbol = ISO_FALSE;
    while (iso_next_x_coordinate_var(&x, &search, a)) {
        if (iso_fp2_is_square(&x))
            continue;
        iso_fp2_sub(&shifted, &x, &order_two);
        const iso_mask symbol = iso_fp2_is_square(&shifted);
        if (iso_fp2_is_zero(&first)) {
            first = x;
            first_symbol = symbol;
        } else if (symbol != first_symbol) {
            return iso_triple_of_var(triple, &first, &x, a);
        }
    }
    return false;
}

bool iso_entangled_basis_var(iso_xz triple[3], uint8_t hint[ISO_ENTANGLED_HINT_BYTES],
                             const iso_fp2 *a)
{
    const bool square = iso_fp2_is_square(a);
    hint[0] = square;
    for (hint[1] = iso_fp2_is_zero(a) ? ESCAPE : 0; hint[1] < ESCAPE; hint[1]++) {
        candidate(triple, a, square, hint[1]);
        if (is_on_curve(triple) && (hint[1] < LISTED || starts_with_non_square(triple)))
            return true;
    }
    return search_plainly(triple, a);
}

bool iso_entangled_from_hint_var(iso_xz triple[3], const uint8_t hint[ISO_ENTANGLED_HINT_BYTES],
                                 const iso_fp2 *a)
{
    const bool square = iso_fp2_is_square(a);
    uint8_t found[ISO_ENTANGLED_HINT_BYTES];
    if (hint[0] != square)
        return false;
    if (hint[1] == ESCAPE)
        return iso_entangled_basis_var(triple, found, a) && found[1] == ESCAPE;
    candidate(triple, a, square, hint[1]);
    return is_on_curve(triple) && (hint[1] < LISTED || starts_with_non_square(triple));
}

bool iso_torsion_basis_var(iso_xz triple[3], const iso_fp2 *a)
{
    iso_xz found[3];
    uint8_t hint[ISO_ENTANGLED_HINT_BYTES];
    if (!iso_entangled_basis_var(found, hint, a))
        return false;
    for (size_t i = 0; i < 3; i++) {
        iso_x_tpl_repeat(&triple[i], &found[(3 - i) % 3], COFACTOR_THREES, a);
        if (COFACTOR_REST_BITS > 1)
            iso_ladder(&triple[i], COFACTOR_REST, COFACTOR_REST_BITS, &triple[i], a);
    }
    return true;
}
