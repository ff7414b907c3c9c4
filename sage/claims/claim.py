"""Claims: statements that come with their check."""

from collections.abc import Callable
from dataclasses import dataclass

from isoproof.algebra.formula import Formula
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


def all_claims() -> list[Claim]:
    """Return the built-in claims. Listing them is quick, and does not load Sage."""
    packages = ("isoproof.claims.subjects", "isoproof.claims.papers")
    modules = [claims for package in packages for claims in plugins(package, "claims")]
    return [claim for claims in modules for claim in claims()]
