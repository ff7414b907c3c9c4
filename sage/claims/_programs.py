"""Formulas and programs as a paper prints them, for the prover that users' files meet."""

from dataclasses import dataclass, replace

from isoproof.claims._printed import Paper, counts_agree
from isoproof.claims.claim import Claim
from isoproof.prover.finding import Finding
from isoproof.prover.identities import all_of


@dataclass(frozen=True)
class Printed:
    """A text that meets `spec` under `bind`, as with `isoproof prove FILE --as SPEC --bind …`."""

    spec: str
    text: str
    bind: str = ""
    cost: str | None = None

    def check(self) -> Finding:
        """Prove or refute the text, and its cost if it has one."""
        from isoproof.prover.formulas import judge  # listing the claims need not load it

        judged = judge(self.text, self.spec, bind=self.bind or ())
        if self.cost is None:
            return judged.finding
        return all_of((judged.finding, counts_agree([({}, self.cost, judged.cost)])))

    def with_steps(self, *changes: tuple[str, str]) -> "Printed":
        """Return the program with some parts, each of which occurs once, replaced."""
        text = self.text
        for old, new in changes:
            if text.count(old) != 1:
                raise ValueError(f"{old!r} does not occur exactly once")
            text = text.replace(old, new)
        return replace(self, text=text)

    def claim(self, paper: Paper, name: str, place: str, subject: str) -> Claim:
        """Return the claim that it holds."""
        cost = f", and takes {self.cost}" if self.cost else ""
        return paper.holds(name, place, f"{subject} meets {self.spec}{cost}.", self.check)
