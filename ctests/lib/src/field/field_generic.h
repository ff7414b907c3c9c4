/* The functions that F_p and F_p^2 define alike. Before including this file, define MUL_FP as the
 * field's product by an iso_fp.
 *
 * SPDX-License-Identifier: MIT
 */
#include "bits.h"
#include "either_field.h"
#include "squares.h"

void FIELD(mul_small)(ELEMENT *r, const ELEMENT *a, int32_t k)
{
    iso_fp factor;
    iso_fp_set_small(&factor, k);
    MUL_FP(r, a, &factor);
}

iso_mask FIELD(equal)(const ELEMENT *a, const ELEMENT *b)
{
    ELEMENT difference;
    FIELD(sub)(&difference, a, b);
    return FIELD(is_zero)(&difference);
}

/* Sliding windows, from the top bit down. */
void FIELD(pow)(ELEMENT *r, const ELEMENT *a, const uint8_t *e, size_t len)
{
    enum { WIDEST = 5 };
    const size_t bits = bit_length(e, len);
    const size_t window = bits > 240 ? WIDEST : bits > 80 ? 4 : bits > 24 ? 3 : 1;

    ELEMENT odd_powers[1 << (WIDEST - 1)], power = FIELD(one);
    odd_powers[0] = *a;
    if (window > 1) {
        ELEMENT square;
        FIELD(sqr)(&square, a);
        for (size_t i = 1; i < (size_t)1 << (window - 1); i++)
            FIELD(mul)(&odd_powers[i], &odd_powers[i - 1], &square);
    }

    size_t done = bits; /* power is a^(e >> done) */
    for (size_t top = bits; top > 0;) {
        if (!bit_at(e, top - 1)) {
            top--;
            continue;
        }
        size_t bottom = top > window ? top - window : 0, digit = 0;
        while (!bit_at(e, bottom))
            bottom++;
        for (size_t i = top; i > bottom; i--)
            digit = 2 * digit + bit_at(e, i - 1);
        if (top == bits) {
            power = odd_powers[digit / 2];
        } else {
            FIELD(square_times)(&power, &power, done - bottom);
            FIELD(mul)(&power, &power, &odd_powers[digit / 2]);
        }
        done = top = bottom;
    }
    if (done > 0)
        FIELD(square_times)(&power, &power, done);
    *r = power;
}

/* Montgomery's trick, with 1 standing in for each zero. */
void FIELD(batch_inv)(ELEMENT *r, const ELEMENT *a, size_t count)
{
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        FIELD(select)(&r[i], &FIELD(one), &a[i], FIELD(is_zero)(&a[i]));
        if (i > 0)
            FIELD(mul)(&r[i], &r[i], &r[i - 1]);
    }

    ELEMENT inverse; /* of the product of a[0], ..., a[i] */
    FIELD(inv)(&inverse, &r[count - 1]);
    for (size_t i = count - 1; i > 0; i--) {
        const iso_mask is_zero = FIELD(is_zero)(&a[i]);
        ELEMENT factor;
        FIELD(select)(&factor, &FIELD(one), &a[i], is_zero);
        FIELD(mul)(&r[i], &inverse, &r[i - 1]);
        FIELD(select)(&r[i], &FIELD(zero), &r[i], is_zero);
        FIELD(mul)(&inverse, &inverse, &factor);
    }
    FIELD(select)(&r[0], &FIELD(zero), &inverse, FIELD(is_zero)(&a[0]));
}
