"""What the claims about a paper's printed statements share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from isoproof.algebra.counting import Cost
from isoproof.algebra.formula import formula_of
from isoproof.claims.claim import Claim
from isoproof.costs.units import counts_text, parse_counts
from isoproof.params import primality
from isoproof.params.expression import parse
from isoproof.params.smooth import factor_smooth
from isoproof.prover.finding import Finding, Verdict


@dataclass(frozen=True)
class Paper:
    """Makes the claims of one paper, whose names start with its `subject`."""

    subject: str
    source: str

    def holds(
        self,
        name: str,
        place: str,
        statement: str,
        check: Callable[[], Finding],
        *functions: Callable[..., Any],
        expect: Verdict = Verdict.PROVED,
        on_request: bool = False,
    ) -> Claim:
        """Return a claim that holds, about some registered formulas."""
        source, formulas = f"{self.source}, {place}", tuple(map(formula_of, functions))
        name = f"{self.subject}/{name}"
        return Claim(name, statement, source, expect, check, formulas, on_request=on_request)

    def fails(
        self,
        name: str,
        place: str,
        statement: str,
        check: Callable[[], Finding],
        correction: str | None = None,
    ) -> Claim:
        """Return the claim `name`/as-transcribed. Its correction is `name`, unless one is given."""
        return Claim(
            f"{self.subject}/{name}/as-transcribed",
            f"As transcribed: {statement}",
            f"{self.source}, {place}",
            Verdict.REFUTED,
            check,
            correction=f"{self.subject}/{correction or name}",
        )


# The inputs of a case by name, what the statement gives for it, and what is right.
Case = tuple[Mapping[str, object], object, object]


def agree(verdict: Verdict, method: str, cases: Iterable[Case]) -> Finding:
    """Return `verdict` if there are cases and all agree, or else the first that does not."""
    count = 0
    for inputs, got, expected in cases:
        count += 1
        if got != expected:
            values = {**inputs, "got": got, "expected": expected}
            shown = {name: str(value) for name, value in values.items()}
            return Finding(Verdict.REFUTED, method, counterexample=shown)
    if not count:
        return Finding(Verdict.UNDECIDED, f"{method}: no case")
    return Finding(verdict, f"{method}, {count} cases" if count > 1 else method)


def counts_agree(cases: Iterable[tuple[Mapping[str, object], str, Cost]]) -> Finding:
    """Compare costs as they are stated with those that straight-line programs have."""
    return agree(
        Verdict.PROVED,
        "exact count of operations",
        ((at, counts_text(parse_counts(stated)), counts_text(cost)) for at, stated, cost in cases),
    )


def are_prime(*expressions: str) -> Finding:
    """Prove some numbers prime by certificates that are checked, or show one to be composite."""

    def status(n: int) -> str:
        if factor := min(factor_smooth(n).powers.keys() - {n}, default=None):
            return f"divisible by {factor}"
        if pow(5, n - 1, n) != 1:
            return "composite, since 5^(n − 1) ≠ 1 mod n"
        certificate = primality.certify(n, ecpp=True)
        return primality.fault(n, certificate) or "prime"

    cases = (({"n": text}, "prime", status(parse(text).value())) for text in expressions)
    return agree(Verdict.PROVED, "certificate of primality", cases)
