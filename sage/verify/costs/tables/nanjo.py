"""The tables of Nanjo et al."""

from isoproof.fields.extension import EXTENSIONS
from isoproof.support.sources import NANJO
from isoproof.verify.costs.table import CostTable, formula_table


def tables() -> list[CostTable]:
    """Return Table 2."""
    entries = [(e.name, e.formulas[op], None) for e in EXTENSIONS for op in ("mul", "sqr")]
    return [formula_table("nanjo/table-2", "Products and squares in each field", NANJO, entries)]
