"""Claims that some function meets a SPEC."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from isoproof.verify.claim import Finding


@dataclass(frozen=True)
class Meets:
    """The check that a function or a text meets a SPEC. The prover is loaded only to run it."""

    formula: Callable[..., Any] | str
    spec: str
    assume: str = ""

    def __call__(self) -> Finding:
        from isoproof.verify.formulas import meets

        return meets(self.formula, self.spec, assume=self.assume or ())
