"""The dedicated formulas for [3]P, [5]P and [7]P, which the benchmark sets beside the ladder."""

from isoproof.curves import multiples
from isoproof.gen.c.component import Component

COMPONENT = Component(
    "multiples",
    needs=("curve",),
    formulas=(multiples.x_tpl_9m, multiples.x_mul5, multiples.x_mul7),
)
