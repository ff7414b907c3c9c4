"""Identities as the checks of claims."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from isoproof.algebra.identity import Counterexample, Identity
from isoproof.prover.finding import Finding, Verdict


def identity(
    sides: Callable[..., tuple[Any, Any]],
    relations: Mapping[str, Callable[..., Any]] | None = None,
    nonzero: Callable[..., Any] | None = None,
    projective: bool = False,
    variables: Sequence[str] | None = None,
) -> Finding:
    """Prove or refute an `Identity`, whose docstring explains the arguments.

    >>> identity(lambda x, y: (y**4, x**2), {"y": lambda x, y: y**2 - x}).verdict
    <Verdict.PROVED: 'proved'>
    """
    result = Identity(sides, relations, nonzero, projective, variables).decide()
    if result is None:
        return Finding(Verdict.UNDECIDED, "neither a proof nor a counterexample was found")
    if isinstance(result, Counterexample):
        values = {"p": result.p, **result.values}
        shown = {name: str(value) for name, value in values.items()}
        for name, side in (("got", result.got), ("expected", result.expected)):
            text = (" : " if projective else ", ").join(map(str, side))
            shown[name] = f"({text})" if len(side) > 1 else text
        return Finding(Verdict.REFUTED, f"evaluated over F_{result.p}", counterexample=shown)
    method = "exact identity of " + ("rational functions" if result.conditions else "polynomials")
    if result.relations:
        method += f", modulo {len(result.relations)} relation{'s' * (len(result.relations) > 1)}"
    return Finding(Verdict.PROVED, method, result.characteristics, result.conditions)


def all_of(findings: Iterable[Finding]) -> Finding:
    """Return the evidence for a conjunction: its first failure, or else its weakest kind."""
    found = []
    for finding in findings:
        if finding.verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            return finding
        found.append(finding)

    def joined(field: str) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(item for finding in found for item in getattr(finding, field)))

    return Finding(
        max((finding.verdict for finding in found), key=list(Verdict).index),
        "; ".join(dict.fromkeys(finding.method for finding in found)),
        tuple(sorted(joined("characteristics"))),
        joined("conditions"),
        joined("exceptional"),
        notes=joined("notes"),
    )
