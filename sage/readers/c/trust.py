"""What the runs of one reading share: the conventions that are assumed, and what was trusted."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from isoproof.readers.c.memory import Layout
from isoproof.readers.c.program import Program
from isoproof.readers.c.signatures import Signatures
from isoproof.readers.c.syntax import Function, Variable
from isoproof.readers.listing import Place
from isoproof.readers.options import Options


class Restart(Exception):
    """A function has turned out to work on limbs, so the reading begins again with that known."""


@dataclass
class Trust:
    """One guess at what the code does not say itself, and what reading under it has found."""

    program: Program
    options: Options
    signatures: Signatures
    output_first: bool  # where a result goes, if no prototype says
    truth: str  # "bit" or "mask": what stands for true, if no body says
    # Whether those two were needed; for the second, by which function and where.
    order_matters: bool = False
    truth_matters: tuple[Function, Place] | None = None

    summarised: set[tuple[Function, Layout]] = field(default_factory=set)  # not run line by line
    examined: dict[Hashable, Any] = field(default_factory=dict)  # what their bodies were seen to do
    coordinates: dict[str, Layout] = field(default_factory=dict)  # by the identity of F_p's type
    basis: dict[tuple[str, str], Fraction] = field(default_factory=dict)  # the trace and norm of i
    hidden: dict[Variable, Function] = field(default_factory=dict)  # variables that they use
    indexed: set[str] = field(default_factory=set)  # the parameters that are arrays

    by_name: dict[str, str] = field(default_factory=dict)  # the operation of each trusted function
    orders: dict[str, None] = field(default_factory=dict)  # "first", "last" or "returned"
    checked: dict[str, None] = field(default_factory=dict)  # the functions read over F_p
    # The lines at which a choice is given neither false nor true; and whether that is sure.
    bad_masks: dict[tuple[str, bool], set[int]] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)

    def notes(self) -> tuple[str, ...]:
        """Return all that was taken on trust, in words."""
        notes = [*self.program.notes(), *self.remarks]
        for (name, sure), lines in self.bad_masks.items():
            notes.append(
                f"at line {' and '.join(map(str, sorted(lines)))}, {name} "
                f"{'is' if sure else 'may be'} given a condition that is neither its false nor its "
                "true: the result is taken to be arbitrary, unless its operands are equal"
            )
        if self.checked:
            squares = [_square(self.basis, key) for key, what in self.basis if what == "norm"]
            where = f", with i² = {' and '.join(squares)}" if squares else ""
            notes.append(
                f"read over F_p, and found to do what they say{where}: {', '.join(self.checked)}"
            )
        order = " or ".join(self.orders) or ("first" if self.output_first else "last")
        calls = "".join(f", {name} as {operation}" for name, operation in self.by_name.items())
        why = "; these work on limbs or have no body, and are trusted" if calls else ""
        return (*notes, f"read as C with the output {order}{calls}{why}")


def _square(basis: dict[tuple[str, str], Fraction], key: str) -> str:
    trace, norm = basis[key, "trace"], basis[key, "norm"]
    return f"{trace}·i + {-norm}".replace("+ -", "- ") if trace else str(-norm)
