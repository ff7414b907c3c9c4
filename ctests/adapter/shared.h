/* Arguments and results that the requests of several components have. */
#ifndef ADAPTER_SHARED_H
#define ADAPTER_SHARED_H

#include "adapter.h"
#include "iso/curve.h"

/* Read pairs (X : Z), and return whether each is a point, unlike (0 : 0). */
bool take_pairs(request *r, iso_xz *points, size_t count);
answer put_points(request *r, const iso_xz *points, size_t count);

/* Read the coefficient A and, unless `hint` is NULL, a hint. Return whether that was all of a well
 * formed request, and the curve has full 2-torsion. */
bool take_basis_curve(request *r, iso_fp2 *a, uint8_t *hint, size_t hint_bytes);

/* Read elements of F_p^2 into their encoding, and write them from it. */
void take_encoded(request *r, uint8_t *bytes, size_t elements);
void put_encoded(request *r, const uint8_t *bytes, size_t elements);

#endif
