/* A value of the strategy is a power of the challenge that depends on a run of digits only. A power
 * of the prime drops the run's last digits, and a product with a table's entry removes its first.
 *
 * SPDX-License-Identifier: MIT
 */
#include "logarithm.h"

#include "iso/cyclotomic.h"

/* enter:        hold z as a root, or return false if it cannot be one
 * raise_once:   raise to the prime
 * remove_digit: multiply by the entry of a digit other than 0
 * trace_of:     what a root shares with its inverse, if digits are signed
 * digit_of:     the digit of a leaf, if the entry for d gives it, and else 0 */
#if ISO_ROOTS_HAVE_NORM_ONE

static bool enter(iso_root *r, const iso_fp2 *z)
{
    iso_fp norm;
    iso_fp2_norm(&norm, z);
    *r = *z;
    return iso_fp_equal(&norm, &iso_fp_one);
}

static bool is_one(const iso_root *x)
{
    return iso_fp2_equal(x, &iso_fp2_one);
}

static void raise_once(iso_root *x, uint32_t prime)
{
    if (prime == 2)
        iso_cyclotomic_sqr(x, x);
    else
        iso_cyclotomic_cube(x, x);
}

static void remove_digit(iso_root *x, const iso_root *row, int32_t digit)
{
    iso_root inverse;
    if (digit < 0)
        iso_fp2_conj(&inverse, &row[-digit - 1]);
    iso_fp2_mul(x, x, digit < 0 ? &inverse : &row[digit - 1]);
}

static void trace_of(iso_fp *trace, const iso_root *x)
{
    iso_fp2_trace(trace, x);
}

static int32_t digit_of(const iso_root *leaf, int32_t d, const iso_log_table *table)
{
    iso_root inverse;
    iso_fp2_conj(&inverse, leaf);
    if (iso_fp2_equal(leaf, &table->leaves[d - 1]))
        return -d;
    return iso_fp2_equal(&inverse, &table->leaves[d - 1]) ? d : 0;
}

#else

static bool enter(iso_root *r, const iso_fp2 *z)
{
    iso_fp2 embedded;
    iso_fp2_trace(r, z);
    iso_fp_half(r, r);
    iso_fp2_from_fp(&embedded, r);
    return iso_fp2_equal(&embedded, z);
}

static bool is_one(const iso_root *x)
{
    return iso_fp_equal(x, &iso_fp_one);
}

static void raise_once(iso_root *x, uint32_t prime)
{
    iso_root square;
    iso_fp_sqr(prime == 2 ? x : &square, x);
    if (prime == 3)
        iso_fp_mul(x, x, &square);
}

static void remove_digit(iso_root *x, const iso_root *row, int32_t digit)
{
    iso_fp_mul(x, x, &row[digit - 1]);
}

static void trace_of(iso_fp *trace, const iso_root *x)
{
    *trace = *x;
}

static int32_t digit_of(const iso_root *leaf, int32_t d, const iso_log_table *table)
{
    return iso_fp_equal(leaf, &table->leaves[d - 1]) ? (int32_t)table->radix - d : 0;
}

#endif

/* Find the digit of a leaf. That of a short digit is among every step-th entry. */
static bool find_digit(int16_t *digit, const iso_root *leaf, int32_t step,
                       const iso_log_table *table)
{
    iso_fp trace;
    uint8_t bytes[ISO_FP_BYTES + 1] = {0};
    *digit = 0;
    if (is_one(leaf))
        return true;
    trace_of(&trace, leaf);
    iso_fp_encode(bytes, &trace);
    const uint16_t tag = (uint16_t)(bytes[0] | bytes[1] << 8);
    for (int32_t d = step; (size_t)d <= table->row_length && *digit == 0; d += step)
        if (table->leaf_tags[d - 1] == tag)
            *digit = (int16_t)(digit_of(leaf, d, table) / step);
    return *digit != 0;
}

bool iso_logarithm_var(iso_scalar *r, const iso_fp2 *z, const iso_log_table *table)
{
    /* Value i depends on the digits from k up to, but without, ends[i]. The last is at work. */
    iso_root values[ISO_LOG_VALUES];
    size_t ends[ISO_LOG_VALUES] = {table->digits}, top = 0;
    int16_t digits[ISO_LOG_DIGITS];
    if (!enter(&values[0], z))
        return false;

    for (size_t k = 0; k < table->digits; k++, top--) {
        for (; ends[top] - k > 1; top++) {
            const size_t dropped = table->split[ends[top] - k];
            values[top + 1] = values[top];
            ends[top + 1] = ends[top] - dropped;
            for (size_t i = 0; i < dropped * table->width; i++)
                raise_once(&values[top + 1], table->modulus->prime);
        }
        const uint32_t step = k == 0 ? table->radix / table->first_radix : 1;
        if (!find_digit(&digits[k], &values[top], (int32_t)step, table))
            return false;
        for (size_t i = 0; i < top && digits[k] != 0; i++) {
            const size_t place = table->digits - ends[i] + k;
            remove_digit(&values[i],
                         k == 0 ? table->first_rows + i * table->first_row_length
                                : table->rows + (place - 1) * table->row_length,
                         digits[k]);
        }
    }
    iso_scalar_from_digits(r, digits, table->digits, table->first_radix, table->radix,
                           table->modulus);
    return true;
}
