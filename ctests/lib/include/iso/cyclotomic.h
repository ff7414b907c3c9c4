/* The elements of norm 1 in F_p^2, where pairings of an order dividing p + 1 take their values.
 *
 * The rules of iso/fp.h on values, aliasing and timing hold here. Integers are little-endian.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_CYCLOTOMIC_H
#define ISO_CYCLOTOMIC_H

#include <stdbool.h>

#include "iso/fp2.h"

/* Set r = a^2, and r = a^3.
 *
 * Requires: a has norm 1.
 */
void iso_cyclotomic_sqr(iso_fp2 *r, const iso_fp2 *a);
void iso_cyclotomic_cube(iso_fp2 *r, const iso_fp2 *a);

/* Set r = V_k(t), where V_0 = 2, V_1 = t and V_(j+1) = t V_j - V_(j-1): if t is the trace of an
 * element of norm 1, the trace of its k-th power.
 *
 * Timing: depends on k.
 */
void iso_lucas_var(iso_fp *r, const iso_fp *t, const uint8_t *k, size_t k_len);

/* Raise each of `count` values to the power (p^2 - 1) / n, with one inversion for every four.
 * Return false, and leave them as they are, if one is 0 or n does not divide p^2 - 1.
 *
 * Timing: depends on n and on the values.
 */
bool iso_final_exponentiation_var(iso_fp2 *f, size_t count, const uint8_t *n, size_t n_len);

#endif
