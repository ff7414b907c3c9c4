"""The papers' methods beside their baselines: measured speed-ups, and those that they print."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from isoproof.costs.table import Cell, Table
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError
from isoproof.support.sources import CAI, COSTELLO_HISIL, NAEHRIG_RENES, ZANON

# The limits of ctests/bench/baselines.h and zanon.c, below which they time nothing.
_LEAST_BITS, _LEAST_EXPONENT = 64, 16


class Stage(NamedTuple):
    """A row of the benchmark, and what the paper prints for it."""

    label: str
    printed: str
    speed_up: float | None = None


class Comparison(NamedTuple):
    """The rows "experiment/NAME/…", each of which alternates a method with its baseline."""

    name: str
    title: str
    source: str
    component: str  # the one that has the method
    prime: str  # at which the printed figures hold
    heads: tuple[str, str]  # of the baseline's column, and of the method's
    stages: dict[str, Stage]
    notes: tuple[str, ...]

    @property
    def prefix(self) -> str:
        """The start of its rows' names."""
        return f"experiment/{self.name}/"

    def subjects(self, params: ParameterSet) -> list[Subject]:
        """Return the library to time; refuse a prime at which the baseline would be unreliable."""
        if self is DOLISKANI and params.p.bit_length() < _LEAST_BITS:
            raise InputError(f"Doliskani's test may err in a field of under {_LEAST_BITS} bits")
        if self is ZANON_STAGES and params.sidh:
            exponents = [basis.exponent for basis in params.sidh]
            if params.sign < 0 or min(exponents) < _LEAST_EXPONENT:
                raise InputError(
                    f"the earlier compression needs p = 2^a·3^b·f − 1 with a, b ≥ {_LEAST_EXPONENT}"
                )
        return [Subject(params, components=(self.component,))]

    def rows(self, timings: Timings) -> Iterator[tuple[Cell, ...]]:
        """Yield each stage that was timed: both times, the speed-up, and the paper's figures."""
        measured, as_printed = timings.rows, timings.subject.params.name == self.prime
        for name, stage in self.stages.items():
            if row := measured.get(self.prefix + name):
                assert row.peer is not None and row.ratio is not None
                high, middle, low = (1 / ratio for ratio in row.ratio)
                times = round(row.peer / 1e3), round(row.time / 1e3)
                printed = (stage.speed_up, stage.printed) if as_printed else (None, None)
                yield stage.label, *times, round(middle, 2), f"{low:.2f} to {high:.2f}", *printed

    def table(self, timings: Timings) -> Table:
        """Return the table of those rows."""
        title = f"{timings.subject.params.name}: {self.title}, in thousands of {timings.unit}"
        columns = ("stage", *self.heads, "speed-up", "quartiles", "printed", "printed from")
        notes = (*self.notes, f"The printed figures are for {self.prime}.")
        return Table(self.name, title, self.source, columns, tuple(self.rows(timings)), notes)

    def draw(self, figure: Any, results: Sequence[Timings]) -> None:
        """Draw each measured speed-up as a bar, and mark the printed one on it."""
        rows = [(t.subject.params.name, *row) for t in results for row in self.rows(t)]
        labels = [f"{prime}  {label}" for prime, label, *_ in rows]
        axes = figure.subplots()
        axes.bar_label(axes.barh(labels, [row[4] for row in rows], label="measured"), padding=3)
        marks = [(row[6], label) for row, label in zip(rows, labels, strict=True) if row[6]]
        if marks:
            axes.plot(*zip(*marks, strict=True), "k|", markersize=12, label="printed")
        axes.invert_yaxis()
        axes.set_xlabel(f"time of {self.heads[0]} / time of {self.heads[1]}")
        axes.legend(frameon=False)


def _zanon(label: str, table: int, earlier: float, theirs: float, ratio: float) -> Stage:
    return Stage(label, f"Table {table}: {earlier:.2f} / {theirs:.2f} Mcycles", ratio)


ZANON_STAGES = Comparison(
    "zanon",
    "Zanon et al.'s compression beside the earlier one",
    f"{ZANON}, Tables 4 to 6",
    "compression",
    "p751",
    ("earlier", "Zanon et al."),
    {
        "2/logarithms": _zanon("2^e: four logarithms", 4, 4 * 5.88, 4 * 2.57, 2.3),
        "2/pairings": _zanon("2^e: pairings", 4, 33.23, 25.37, 1.3),
        "2/compress": _zanon("2^e: compression", 4, 75.49, 37.07, 2.0),
        "2/decompress": _zanon("2^e: decompression", 4, 28.76, 8.97, 3.2),
        "3/logarithms": _zanon("3^e: four logarithms", 4, 4 * 4.71, 4 * 1.17, 4.0),
        "3/pairings": _zanon("3^e: pairings", 4, 37.72, 29.04, 1.3),
        "3/compress": _zanon("3^e: compression", 4, 79.33, 54.14, 1.5),
        "3/decompress": _zanon("3^e: decompression", 4, 25.95, 12.91, 2.0),
        "3/search": _zanon("3^e: naive basis", 5, 19.98, 17.33, 1.2),
        "3/tested_hint": _zanon("3^e: from the hint, tested", 5, 19.98, 13.63, 1.5),
        "3/hint": _zanon("3^e: from the hint", 5, 19.98, 7.26, 2.8),
        "2/search": _zanon("2^e: entangled basis", 6, 23.77, 1.60, 14.9),
        "2/hint": _zanon("2^e: from the hint", 6, 23.77, 0.83, 28.6),
    },
    (
        "Both sides use this library's field arithmetic. A time is a mean over the same keys.",
        "A logarithm's digits have 5 bits or 3 trits here, and 2 bits or 6 trits in the paper.",
    ),
)


def _naehrig_renes(label: str, earlier: int, theirs: int) -> Stage:
    return Stage(label, f"Table 3: {earlier:,} / {theirs:,} kcycles", round(earlier / theirs, 2))


COMPRESSED_KEM = Comparison(
    "compressed_kem",
    "a KEM with Naehrig and Renes's compressor, and with Zanon et al.'s",
    f"{NAEHRIG_RENES}, Table 3",
    "sike_compressed",
    "p434",
    ("Zanon et al.", "Naehrig and Renes"),
    {
        "keypair": _naehrig_renes("key generation", 16397, 10849),
        "enc": _naehrig_renes("encapsulation", 20056, 16600),
        "dec": _naehrig_renes("decapsulation", 18622, 15682),
        "total": _naehrig_renes("all three", 16397 + 20056 + 18622, 10849 + 16600 + 15682),
    },
    ("Decapsulation compresses the ephemeral key again, as it did before SIKE's final form.",),
)
DOLISKANI = Comparison(
    "doliskani",
    "validation by one pairing beside Doliskani's test",
    f"{CAI}, Section 4.4",
    "csidh",
    "csidh-512",
    ("Doliskani", "pairing"),
    {"validate": Stage("a valid key", "15.3% fewer products", round(1 / (1 - 0.153), 2))},
    ("The pairing's time is a mean over keys, and includes its retries.",),
)
# The paper times no whole run of Algorithm 5. Table 5 is of a chain like the library's.
_KEY, _SHARED = "Table 5: 37.43 Mcycles with 3-isogenies", "Table 5: 38.05 Mcycles, likewise"
ALGORITHM_5 = Comparison(
    "algorithm_5",
    "Bob's isogeny by the library's chain beside Algorithm 5",
    f"{COSTELLO_HISIL}, Algorithm 5",
    "sidh",
    "p751",
    ("Algorithm 5", "chain"),
    {
        "public_key/printed": Stage("3 images, as printed", _KEY),
        "public_key/strategy": Stage("3 images, by the strategy", _KEY),
        "shared/printed": Stage("no image, as printed", _SHARED),
        "shared/strategy": Stage("no image, by the strategy", _SHARED),
    },
    (
        "The paper does not time Algorithm 5. Its Table 5 is of Bob's whole key generation and "
        "shared secret, by a chain like the library's.",
    ),
)


def baseline_tables(timings: Timings) -> list[Table]:
    """Return the table of each comparison that has a timed row."""
    comparisons = ZANON_STAGES, COMPRESSED_KEM, DOLISKANI, ALGORITHM_5
    tables = (item.table(timings) for item in comparisons)
    return [table for table in tables if table.rows]
