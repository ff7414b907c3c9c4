/* Runs of squarings.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ISO_SQUARES_H
#define ISO_SQUARES_H

#include "../field_kernels.h"

/* Set r = a^(2^count), for count > 0. */
static inline void iso_fp_square_times(iso_fp *r, const iso_fp *a, size_t count)
{
    for (; count >= 4; count -= 4, a = r)
        iso_fp_pow16(r, a);
    for (; count > 0; count--, a = r)
        iso_fp_sqr(r, a);
}

static inline void iso_fp2_square_times(iso_fp2 *r, const iso_fp2 *a, size_t count)
{
    for (; count > 0; count--, a = r)
        iso_fp2_sqr(r, a);
}

#endif
