/* Bases of the 3-power torsion (Zanon et al., Section 4).
 *
 * Counter c gives the x-coordinate x = -A / (1 + U r^2), or -x - A with the twist bit set. As in
 * SIKE's format, r = c up to ISO_REPEATED_COUNTER and c - 1 after it. At A = 0 that would be 0
 * throughout, so there counter c names the c-th x-coordinate of the plain search.
 *
 * SPDX-License-Identifier: MIT
 */
#include "three_torsion.h"

#include "../field/either_field.h"

bool iso_next_candidate_var(iso_candidate *c, const iso_fp2 *a)
{
    if (c->counter == UINT8_MAX)
        return false;
    c->counter++;
    c->twist = false;
    if (iso_fp2_is_zero(a)) {
        iso_plain_search search = {0};
        for (size_t i = 0; i < c->counter; i++)
            if (!iso_next_x_coordinate_var(&c->x, &search, a))
                return false;
        return true;
    }

    const int32_t r = c->counter - (c->counter > ISO_REPEATED_COUNTER);
    iso_fp2 denominator, opposite;
    iso_small_element(&denominator, 1 + ISO_NON_SQUARE_OFFSET * r * r, r * r);
    divide(&opposite, a, &denominator);
    iso_fp2_neg(&c->x, &opposite);
    c->twist = !iso_is_x_coordinate_var(&c->x, a);
    if (c->twist)
        iso_fp2_sub(&c->x, &opposite, a);
    return true;
}

bool iso_three_power_basis_var(iso_xz triple[3], uint8_t hint[ISO_HINT_BYTES],
                               const iso_candidate *r, const iso_candidate *s, const iso_fp2 *a)
{
    hint[0] = r->counter;
    hint[1] = s->counter;
    hint[2] = (uint8_t)(r->twist + 2 * s->twist);
    return r->counter <= ISO_LAST_FIRST_COUNTER && iso_triple_of_var(triple, &r->x, &s->x, a);
}

/* Move to the next candidate that has a multiple of order 3, and set that multiple. */
static bool next_usable(iso_xz *low, iso_candidate *c, const iso_fp2 *a)
{
    while (iso_next_candidate_var(c, a)) {
        iso_xz_from_x(low, &c->x);
        iso_clear_cofactor(low, &iso_three_torsion, a);
        iso_x_tpl_repeat(low, low, iso_three_torsion.modulus.exponent - 1, a);
        if (!iso_fp2_is_zero(&low->z))
            return true;
    }
    return false;
}

bool iso_naive_basis_var(iso_xz triple[3], uint8_t hint[ISO_HINT_BYTES], const iso_fp2 *a)
{
    iso_candidate r = {0};
    iso_xz under_r, under_s;
    if (!next_usable(&under_r, &r, a))
        return false;
    for (iso_candidate s = r; next_usable(&under_s, &s, a);)
        if (!iso_xz_equal(&under_r, &under_s))
            return iso_three_power_basis_var(triple, hint, &r, &s, a);
    return false;
}

bool iso_three_power_from_hint_var(iso_xz triple[3], const uint8_t hint[ISO_HINT_BYTES],
                                   const iso_fp2 *a)
{
    if (hint[0] == 0 || hint[0] >= hint[1])
        return false;
    iso_candidate r = {.counter = (uint8_t)(hint[0] - 1)}, s = {.counter = (uint8_t)(hint[1] - 1)};
    uint8_t again[ISO_HINT_BYTES];
    return iso_next_candidate_var(&r, a) && iso_next_candidate_var(&s, a) &&
           iso_three_power_basis_var(triple, again, &r, &s, a) && again[2] == hint[2];
}
