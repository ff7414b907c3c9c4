"""The Tate and Weil pairings, and the group in which they take their values."""

from isoproof.curves import affine
from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.text import braces, static_array, struct
from isoproof.pairings import complete, cubical, curve, cyclotomic, jacobian, lines, zanon

_TORSION = """\
#include "iso/pairing.h"

typedef struct {
    unsigned prime, exponent;
    uint8_t order[ISO_FP_BYTES];
    iso_point basis[2];
} torsion;
"""


def _bench_inputs(context: Context) -> dict[str, str]:
    """Return the starting curve, and the bases of its two largest torsions, for the benchmark."""
    params, torsions = context.params, []
    for basis in params.bases[:2]:
        points = braces(struct(x=context.fp2(x), y=context.fp2(y)) for x, y in (basis.P, basis.Q))
        order = braces(basis.order.to_bytes(params.field.base.byte_length, "little"))
        torsions.append(
            struct(prime=basis.prime, exponent=basis.exponent, order=order, basis=points)
        )
    coefficients = static_array("iso_fp2", "coefficients", map(context.fp2, (params.A, params.B)))
    text = f"{_TORSION}\n{coefficients}\n{static_array('torsion', 'torsions', torsions)}"
    return {"tools/bench/pairing_inputs.h": text}


COMPONENT = Component(
    "pairing",
    headers=("pairing", "cyclotomic"),
    needs=("curve",),
    formulas=(
        curve.curve_residual, curve.x_difference,
        curve.weierstrass_coefficient, curve.weierstrass_point, jacobian.jacobian_scale,
        jacobian.modified_dbl, lines.dbl_value, lines.last_dbl_value,
        jacobian.modified_tpl, lines.tpl_value, lines.last_tpl_value,
        jacobian.modified_qdl, lines.qdl_value,
        jacobian.modified_dbladd, lines.dbladd_value, lines.dblsub_value,
        zanon.zanon_dbl, zanon.zanon_dbl_value,
        zanon.zanon_tpl, zanon.zanon_tpl_value, zanon.zanon_last_tpl_value,
        complete.cubic_derivative, affine.affine_sum, complete.affine_line,
        cubical.cubical_start, cubical.cubical_add, cubical.cubical_value,
        cubical.triple_residual,
        cyclotomic.gaussian_cyclotomic_square, cyclotomic.lucas_step,
        cyclotomic.cyclotomic_square_by_trace, cyclotomic.cyclotomic_cube_by_trace,
    ),
    generate=_bench_inputs,
)  # fmt: skip
