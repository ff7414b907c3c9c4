/* F_p^2 above the generated kernels. Nothing here depends on the basis.
 *
 * SPDX-License-Identifier: MIT
 */
#define MUL_FP iso_fp2_mul_fp
#include "field_generic.h"

const iso_fp2 iso_fp2_zero = {{{0}}, {{0}}};
const iso_fp2 iso_fp2_one = ISO_FP2_ONE;

void iso_fp2_set_small(iso_fp2 *r, int32_t k)
{
    iso_fp value;
    iso_fp_set_small(&value, k);
    iso_fp2_from_fp(r, &value);
}

void iso_fp2_inv(iso_fp2 *r, const iso_fp2 *a)
{
    iso_fp norm;
    iso_fp2_norm(&norm, a);
    iso_fp_inv(&norm, &norm);
    iso_fp2_conj(r, a);
    iso_fp2_mul_fp(r, r, &norm);
}

iso_mask iso_fp2_is_square(const iso_fp2 *a)
{
    iso_fp norm;
    iso_fp2_norm(&norm, a);
    return iso_fp_is_square(&norm);
}

iso_mask iso_fp2_is_zero(const iso_fp2 *a)
{
    return iso_fp_is_zero(&a->c0) & iso_fp_is_zero(&a->c1);
}

void iso_fp2_select(iso_fp2 *r, const iso_fp2 *a, const iso_fp2 *b, iso_mask choose_a)
{
    iso_fp_select(&r->c0, &a->c0, &b->c0, choose_a);
    iso_fp_select(&r->c1, &a->c1, &b->c1, choose_a);
}

void iso_fp2_cswap(iso_fp2 *a, iso_fp2 *b, iso_mask swap)
{
    iso_fp_cswap(&a->c0, &b->c0, swap);
    iso_fp_cswap(&a->c1, &b->c1, swap);
}

void iso_fp2_encode(uint8_t out[ISO_FP2_BYTES], const iso_fp2 *a)
{
    iso_fp_encode(out, &a->c0);
    iso_fp_encode(out + ISO_FP_BYTES, &a->c1);
}

iso_mask iso_fp2_decode(iso_fp2 *r, const uint8_t in[ISO_FP2_BYTES])
{
    const iso_mask canonical = iso_fp_decode(&r->c0, in) & iso_fp_decode(&r->c1, in + ISO_FP_BYTES);
    iso_fp2_select(r, r, &iso_fp2_zero, canonical);
    return canonical;
}
