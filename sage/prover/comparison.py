"""SPECs that ask for what another formula computes: a built-in one, or a second file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from isoproof.algebra.formula import Formula, Shape
from isoproof.algebra.program import Program
from isoproof.algebra.ring import Kind, Op
from isoproof.prover.binding import runner_of, with_conjugate_inputs
from isoproof.prover.spec import Part, Runner, Spec, Values, conjugate_name
from isoproof.prover.specs._montgomery import OnMontgomery
from isoproof.readers.listing import Listing, names


class SameAs(Spec):
    """The outputs of a reference program, on all inputs."""

    oracle = "the other formula"
    domain = "all values at which the other formula has one; its own exceptions are not listed"
    example = ""
    characteristics = ()
    straight_line = True
    reference: Runner  # it gives every part, in order

    def __init__(self, name: str, kinds: Mapping[str, Kind], parts: Sequence[Part]) -> None:
        self.name, self.parts, self._kinds = name, tuple(parts), dict(kinds)
        self.inputs = tuple(kinds)
        self.kind = Kind.FP2 if Kind.FP2 in kinds.values() else Kind.FP
        outputs = ", ".join(name for result in parts for name in result.names)
        self.summary = f"{outputs} from {', '.join(kinds)}"
        spelled = (re.sub(r"[^A-Za-z0-9]", "_", name) for name in kinds)
        self._variables = dict(zip(kinds, spelled, strict=True))
        for i, (given, variable) in enumerate(self._variables.items()):
            if not variable[0].isalpha() or list(self._variables.values()).count(variable) > 1:
                self._variables[given] = f"input_{i}"

    def kind_of(self, name: str) -> Kind:
        return self._kinds[name]

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._spelled().values())

    def _spelled(self) -> dict[str, str]:
        wide = [name for name in self.inputs if self.conjugates and self._kinds[name] is Kind.FP2]
        return self._variables | {
            conjugate_name(n): conjugate_name(self._variables[n]) for n in wide
        }

    def given(self, v: Values) -> Values:
        return {name: v[variable] for name, variable in self._spelled().items()}

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        return [values for _, values in self.reference(self.given(v))]

    def applies(self, p: int) -> bool:
        return not self.conjugates or p % 4 == 3


def like_builtin(formula: Formula) -> SameAs:
    """Return the SPEC of a built-in formula. Names are its own, without underscores."""

    def result(shape: Shape) -> Part:
        leaves = tuple(name.replace("_", "") for name, _ in shape.leaves())
        return Part(shape.name, leaves, (1,) if shape.projective else ())

    program = formula.program
    inputs = tuple(i._replace(name=i.name.replace("_", "")) for i in program.inputs)
    outputs = tuple(o._replace(name=o.name.replace("_", "")) for o in program.outputs)
    spec = SameAs(formula.name, dict(inputs), list(map(result, formula.results)))
    spec.oracle = f"the built-in {formula.name}"
    reference = Program(inputs, program.steps, outputs).pruned()
    spec.conjugates = any(step.op is Op.CONJ for step in reference.steps)
    layout = [(i, part.names) for i, part in enumerate(spec.parts)]
    spec.reference = runner_of(with_conjugate_inputs(reference), layout)
    return spec


def interface_of(listing: Listing) -> SameAs:
    """Return a SPEC without a reference: what a listing reads, and what it leaves or outputs.

    Outputs Xn and Zn without a Yn are one projective point.
    """
    stated = [s for s in listing.statements if s.keyword == "output"]
    unread = [name for name, left in listing.assigned().items() if left and "#" not in name]
    outputs = [item.value for s in stated for item in names(*s.left)] or unread
    # An output that is read again, as X3 is for Y3, is still one.
    for name in () if stated else tuple(outputs):
        if re.fullmatch("[XYZ][0-9]+", name):
            outputs += [c + name[1:] for c in "XYZ" if c + name[1:] in listing.assigned()]
    if not outputs:
        raise listing.end.error("it computes nothing")
    parts = []
    for name in dict.fromkeys(outputs):
        x, y, z = (letter + name[1:] for letter in "XYZ")
        if name[0] not in "XZ" or x not in outputs or z not in outputs or y in outputs:
            parts.append(Part(name, (name,)))
        elif name == x:
            parts.append(Part(f"({x} : {z})", (x, z), (1, 1)))
    spec = SameAs(listing.end.source, dict.fromkeys(_inputs(listing), Kind.FP2), parts)
    spec.oracle = spec.name
    if "a" in spec.inputs and "C" not in spec.inputs:  # so that a24 and the like have a meaning
        spec.parameters, spec.constants = OnMontgomery.parameters, OnMontgomery.constants
    return spec


def _inputs(listing: Listing) -> list[str]:
    """Return the names that a listing takes from outside, with `a` for an undefined a24."""
    assumptions = [s for s in listing.statements if s.keyword == "assume"]
    varying = [s for s in assumptions if any(names(*s.right)) and len(s.left[0]) == 1]
    defined = {item.value for s in varying for item in names(*s.left)}
    others = (s for s in listing.statements if s.keyword != "compute")
    mentioned = [
        i.value for s in others for i in names(*s.right) if i.value not in listing.assigned()
    ]
    found = [name for name in (*listing.free(), *mentioned) if name not in defined]
    return list(dict.fromkeys("a" if name == "a24" else name for name in found)) or ["a"]
