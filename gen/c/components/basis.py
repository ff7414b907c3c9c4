"""Entangled bases of the 2-power torsion."""

from isoproof.compression import entangled, points
from isoproof.fields.integers import strip
from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.text import little_endian, macros, static_array
from isoproof.params.parameter_set import ParameterSet


def _missing(params: ParameterSet) -> str | None:
    return "the curve has no point of order 4" if params.exponent % 4 else None


def _generate(context: Context) -> dict[str, str]:
    field = context.params.field
    rest, threes = strip(3, strip(2, context.params.exponent)[0])
    sizes = {
        "LISTED": entangled.LISTED,
        "ESCAPE": entangled.ESCAPE,
        "DIAGONALS": points.DIAGONALS,
        "COFACTOR_THREES": threes,
        "COFACTOR_REST_BITS": rest.bit_length(),
    }
    w = points.generator(field)
    listed = [r for square in (False, True) for r in entangled.listed(field, square)]
    parts = [
        macros("For basis.c alone.", sizes),
        '#include "iso/fp2.h"\n',
        f"static const iso_fp2 GENERATOR = {context.fp2(w)};",
        f"static const iso_fp2 GENERATOR_PLUS_ONE = {context.fp2(w + 1)};\n",
        "/* For A a non-square, and then for A a square. */",
        static_array("uint8_t", "LISTED_R", listed),
        "/* The odd cofactor without its factors 3. */",
        static_array("uint8_t", "COFACTOR_REST", little_endian(rest)),
    ]
    return {"src/basis/basis_constants.h": "\n".join(parts)}


COMPONENT = Component(
    "basis",
    headers=("basis",),
    needs=("curve",),
    missing=_missing,
    formulas=(points.y_squared, points.difference_x, entangled.entangled_triple),
    generate=_generate,
)
