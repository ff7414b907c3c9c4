"""What a check finds: a verdict, with its evidence."""

from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    """The kind of evidence. A weaker kind is never reported under a stronger name."""

    PROVED = "proved"  # an exact identity, or an exact count of a straight-line program
    ARITHMETIC = "arithmetic"  # exact, but only on the figures that a paper gives
    EXHAUSTIVE = "exhaustive"  # all cases over named small fields
    SAMPLED = "sampled"  # seeded cases at real size
    REFUTED = "refuted"  # with a counterexample
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Finding:
    """What a check found. It holds text and integers only, since it crosses processes."""

    verdict: Verdict
    method: str  # one line: how, and over which fields or how many cases
    characteristics: tuple[int, ...] = ()  # those that a proof excludes
    conditions: tuple[str, ...] = ()  # what a proof assumes not to vanish
    exceptional: tuple[str, ...] = ()  # inputs on which the formula gives (0 : 0), or is wrong
    counterexample: dict[str, str] = field(default_factory=dict)  # "p", inputs, "got", "expected"
    notes: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()  # the formula's results that no part of the SPEC judged
    caveats: tuple[str, ...] = ()  # what the first line must add to the verdict

    def rows(self) -> list[tuple[str, str]]:
        """Return the evidence as labelled lines, for people."""
        rows = [("unchecked", ", ".join(self.unchecked))] if self.unchecked else []
        rows.append(("method", self.method))
        if self.characteristics:
            rows.append(("excludes", f"characteristic {', '.join(map(str, self.characteristics))}"))
        if self.conditions:
            rows.append(("non-zero", ", ".join(self.conditions)))
        rows += [("exceptional", text) for text in self.exceptional]
        values = dict(self.counterexample)
        results = [(label, values.pop(label)) for label in ("got", "expected") if label in values]
        if values:
            rows.append(("counterexample", ", ".join(f"{k} = {v}" for k, v in values.items())))
        return rows + results + [("note", text) for text in self.notes]
