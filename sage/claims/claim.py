"""Claims: statements that come with their check."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

from isoproof.algebra.formula import Formula, formula_of
from isoproof.prover.finding import Finding, Verdict
from isoproof.support.discovery import plugins


@dataclass(frozen=True)
class Claim:
    """A statement with a check, which must return the verdict `expect`."""

    name: str  # "subject/statement", such as "curves/x_dbl" or "costello-hisil/theorem-1/5"
    statement: str
    source: str
    expect: Verdict
    check: Callable[[], Finding]
    formulas: tuple[Formula, ...] = ()  # those that it is about
    correction: str | None = None  # of a printed form that fails: the claim that holds instead
    on_request: bool = False  # too slow to be checked by default


@dataclass(frozen=True)
class Topic:
    """Makes the claims in one folder of names. Each method is named after a kind of evidence.

    >>> claim = Topic("nanjo", "Nanjo et al.").at("Lemma 1").sampled("lemma-1", "It holds.", print)
    >>> claim.name, claim.source, claim.expect.value
    ('nanjo/lemma-1', 'Nanjo et al., Lemma 1', 'sampled')
    """

    folder: str
    source: str = ""  # if there is none, a claim cites the source of its first formula

    def at(self, place: str) -> "Topic":
        """Return the topic for one place in its source, such as "Table 3"."""
        return Topic(self.folder, f"{self.source}, {place}")

    def claim(
        self,
        expect: Verdict,
        name: str,
        statement: str,
        check: Callable[[], Finding],
        *about: Formula | Callable[..., Any],
        correction: str | None = None,
        on_request: bool = False,
    ) -> Claim:
        """Return a claim `about` some formulas, or the functions that are registered as such."""
        formulas = tuple(f if isinstance(f, Formula) else formula_of(f) for f in about)
        source = self.source or formulas[0].source
        name, correction = f"{self.folder}/{name}", correction and f"{self.folder}/{correction}"
        return Claim(name, statement, source, expect, check, formulas, correction, on_request)

    proved = partialmethod[Claim](claim, Verdict.PROVED)
    arithmetic = partialmethod[Claim](claim, Verdict.ARITHMETIC)
    exhaustive = partialmethod[Claim](claim, Verdict.EXHAUSTIVE)
    sampled = partialmethod[Claim](claim, Verdict.SAMPLED)

    def control(
        self, name: str, statement: str, check: Callable[[], Finding], correction: str | None = None
    ) -> Claim:
        """Return a statement that is wrong on purpose, to show that its method can refute."""
        statement = f"Control: {statement}"
        return self.claim(Verdict.REFUTED, name, statement, check, correction=correction)

    def fails(
        self, name: str, statement: str, check: Callable[[], Finding], correction: str | None = None
    ) -> Claim:
        """Return the claim `name`/as-transcribed. Its correction is `name`, unless one is given."""
        printed = f"{name}/as-transcribed", f"As transcribed: {statement}"
        return self.claim(Verdict.REFUTED, *printed, check, correction=correction or name)


def all_claims() -> list[Claim]:
    """Return the built-in claims. Listing them is quick, and does not load Sage."""
    packages = ("isoproof.claims.subjects", "isoproof.claims.papers")
    modules = [claims for package in packages for claims in plugins(package, "claims")]
    return [claim for claims in modules for claim in claims()]
