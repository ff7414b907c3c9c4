"""The Tate and Weil pairings, and the group in which they take their values."""

from isoproof.gen.c.component import Component
from isoproof.pairings import complete, cubical, curve, cyclotomic, jacobian, lines, zanon

_SOURCES = ("natural", "cyclotomic", "miller", "miller_zanon", "miller_complete", "cubical")

COMPONENT = Component(
    "pairing",
    files=(
        *(f"include/iso/{name}.h" for name in ("pairing", "cyclotomic")),
        *(f"src/{name}.h" for name in ("natural", "pairing_loops")),
        *(f"src/{name}.c" for name in (*_SOURCES, "pairing")),
    ),
    needs=("curve",),
    formulas=(
        *(curve.curve_residual, curve.x_difference),
        *(curve.weierstrass_coefficient, curve.weierstrass_point, jacobian.jacobian_scale),
        *(jacobian.modified_dbl, lines.dbl_value, lines.last_dbl_value),
        *(jacobian.modified_tpl, lines.tpl_value, lines.last_tpl_value),
        *(jacobian.modified_qdl, lines.qdl_value),
        *(jacobian.modified_dbladd, lines.dbladd_value, lines.dblsub_value),
        *(zanon.zanon_dbl, zanon.zanon_dbl_value),
        *(zanon.zanon_tpl, zanon.zanon_tpl_value, zanon.zanon_last_tpl_value),
        *(complete.cubic_derivative, complete.affine_sum, complete.affine_line),
        *(cubical.cubical_start, cubical.cubical_add, cubical.cubical_value),
        cubical.triple_residual,
        *(cyclotomic.gaussian_unit_square, cyclotomic.unit_square, cyclotomic.unit_cube),
        cyclotomic.lucas_step,
    ),
)
