"""Find the built-in formulas, whichever packages hold them."""

import functools
import importlib
from pathlib import Path

from isoproof.algebra.formula import Formula, registered
from isoproof.fields.extension import EXTENSIONS

# Names that a release gave to formulas, which go on working.
RENAMED = {
    "difference_abscissa": "difference_x",
    "second_ordinate": "second_y",
    "gaussian_unit_square": "gaussian_cyclotomic_square",
    "unit_square": "cyclotomic_square_by_trace",
    "unit_cube": "cyclotomic_cube_by_trace",
    "unit_trace": "cyclotomic_trace",
}


def all_formulas() -> dict[str, Formula]:
    """Return the built-in formulas, then those of the eleven fields, by name."""
    _import_formulas()
    return registered() | {f.name: f for e in EXTENSIONS for f in e.formulas.values()}


@functools.cache
def _import_formulas() -> None:
    """Import each module that declares a formula, which registers it."""
    root = Path(__file__).parents[1]
    for path in sorted(root.rglob("*.py")):
        if b"\n@formula(" in path.read_bytes():
            parts = path.relative_to(root).with_suffix("").parts
            importlib.import_module(".".join(("isoproof", *parts)))
