"""The cost of SIDH on any prime that has it."""

from collections.abc import Iterator

from isoproof.costs.exchange import exchange_stages
from isoproof.costs.table import CostTable, Row, Settings
from isoproof.params.files import load
from isoproof.support.sources import SIKE


def tables() -> list[CostTable]:
    """Return the table of one exchange."""
    notes = (
        "keygen_iso pushes three points through the chain, and keyshare_iso none. kernel_gen is "
        "the three-point ladder, as a mean over all keys. Normalising and j are not counted.",
    )
    return [CostTable("sidh/exchange", "The stages of SIDH", SIKE, _rows, notes, prime="p434")]


def _rows(settings: Settings) -> Iterator[Row]:
    if settings.field:
        settings.field.require(load(settings.prime).p)
    for name, cost, runs in exchange_stages(settings.prime):
        yield Row({"stage": name}, cost, runs=runs)
