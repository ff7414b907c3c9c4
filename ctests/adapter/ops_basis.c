/* Entangled bases, on the curve y^2 = x^3 + Ax^2 + x. */
#include "../../src/basis/basis_internal.h"
#include "shared.h"

bool take_basis_curve(request *r, iso_fp2 *a, uint8_t *hint, size_t hint_bytes)
{
    take_fp2(r, a);
    if (hint != NULL)
        take_exact_bytes(r, hint, hint_bytes);
    return request_valid(r) && iso_has_two_torsion_var(a);
}

static answer entangled_basis(request *r)
{
    iso_fp2 a;
    iso_xz triple[3];
    uint8_t hint[ISO_ENTANGLED_HINT_BYTES];
    if (!take_basis_curve(r, &a, NULL, 0) || !iso_entangled_basis_var(triple, hint, &a))
        return ANSWER_REJECT;
    put_bytes(r, hint, sizeof hint);
    return put_points(r, triple, 3);
}

static answer entangled_from_hint(request *r)
{
    iso_fp2 a;
    iso_xz triple[3];
    uint8_t hint[ISO_ENTANGLED_HINT_BYTES];
    if (!take_basis_curve(r, &a, hint, sizeof hint) ||
        !iso_entangled_from_hint_var(triple, hint, &a))
        return ANSWER_REJECT;
    return put_points(r, triple, 3);
}

static answer torsion_basis(request *r)
{
    iso_fp2 a;
    iso_xz triple[3];
    if (!take_basis_curve(r, &a, NULL, 0) || !iso_torsion_basis_var(triple, &a))
        return ANSWER_REJECT;
    return put_points(r, triple, 3);
}

const adapter_op adapter_ops_basis[] = {
    {"entangled_basis", entangled_basis},
    {"entangled_from_hint", entangled_from_hint},
    {"torsion_basis", torsion_basis},
    {NULL, NULL},
};
