/* What the requests for binary and ternary bases share. */
#ifndef ADAPTER_BASES_H
#define ADAPTER_BASES_H

#include "adapter.h"
#include "iso/curve.h"

/* Read a whole request: the coefficient A and, unless `hint` is NULL, a hint. Return whether it is
 * well formed, and the curve has full 2-torsion. */
bool take_basis_curve(request *r, iso_fp2 *a, uint8_t *hint, size_t hint_bytes);

answer put_triple(request *r, const iso_xz triple[3]);

#endif
