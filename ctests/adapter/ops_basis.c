/* Entangled bases, on the curve y^2 = x^3 + Ax^2 + x. */
#include "../../src/basis/basis_internal.h"
#include "shared.h"

#define MOST_HINT_BYTES 3

/* Read the coefficient A, and a hint unless `hint_bytes` is 0. Return whether that was all of a
 * well formed request, and the curve has full 2-torsion. */
static bool take_curve(request *r, iso_fp2 *a, uint8_t *hint, size_t hint_bytes)
{
    take_fp2(r, a);
    if (hint_bytes > 0)
        take_exact_bytes(r, hint, hint_bytes);
    return request_valid(r) && iso_has_two_torsion_var(a);
}

answer search_basis(request *r, basis_search *search, size_t hint_bytes)
{
    iso_fp2 a;
    iso_xz triple[3];
    uint8_t hint[MOST_HINT_BYTES];
    if (!take_curve(r, &a, NULL, 0) || !search(triple, hint, &a))
        return ANSWER_REJECT;
    put_bytes(r, hint, hint_bytes);
    return put_points(r, triple, 3);
}

answer follow_hint(request *r, basis_from_hint *from_hint, size_t hint_bytes)
{
    iso_fp2 a;
    iso_xz triple[3];
    uint8_t hint[MOST_HINT_BYTES];
    if (!take_curve(r, &a, hint, hint_bytes) || !from_hint(triple, hint, &a))
        return ANSWER_REJECT;
    return put_points(r, triple, 3);
}

static answer entangled_basis(request *r)
{
    return search_basis(r, iso_entangled_basis_var, ISO_ENTANGLED_HINT_BYTES);
}

static answer entangled_from_hint(request *r)
{
    return follow_hint(r, iso_entangled_from_hint_var, ISO_ENTANGLED_HINT_BYTES);
}

static answer torsion_basis(request *r)
{
    iso_fp2 a;
    iso_xz triple[3];
    if (!take_curve(r, &a, NULL, 0) || !iso_torsion_basis_var(triple, &a))
        return ANSWER_REJECT;
    return put_points(r, triple, 3);
}

const adapter_op adapter_ops_basis[] = {
    {"entangled_basis", entangled_basis},
    {"entangled_from_hint", entangled_from_hint},
    {"torsion_basis", torsion_basis},
    {NULL, NULL},
};
