"""Claims that some function meets a SPEC."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from isoproof.prover.finding import Finding


@dataclass(frozen=True)
class Meets:
    """The check that a function or a text meets a SPEC. The prover is loaded only to run it."""

    formula: Callable[..., Any] | str
    spec: str
    assume: str = ""

    def __call__(self) -> Finding:
        from isoproof.prover.formulas import satisfies

        return satisfies(self.formula, self.spec, assume=self.assume or ())
