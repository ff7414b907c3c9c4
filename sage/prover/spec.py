"""SPECs: which inputs are valid, and what an oracle says that the outputs must be."""

import difflib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from isoproof.algebra.ring import Kind
from isoproof.support.discovery import plugins
from isoproof.support.errors import InputError

# The variables of a SPEC by name, in a finite field or a function field.
Values: TypeAlias = Mapping[str, Any]


class Result(NamedTuple):
    """Outputs that are judged together, such as the coordinates of one point."""

    label: str  # "the image"
    names: tuple[str, ...]
    weights: tuple[int, ...] = ()  # (1, 1) for (X : Z), (2, 3, 1) for Jacobian; () for exact values
    optional: bool = False  # a formula may leave all of it out
    affine: bool = False  # a formula may leave out the last name, which is then 1
    aliases: tuple[str, ...] = ()  # other names for the same outputs
    up_to_constant: bool = False  # a quotient (N : D) that may be off by a rational, to be reported


class Spec(ABC):
    """What a formula must compute.

    The valid inputs are the points `given(v)`, where the `variables` v satisfy the `relations` and
    `nonzero`. Those methods and `landmarks` run once, over rational functions; they may divide, and
    only numerators count. `expected` runs over any field, and must use an oracle, not a formula.

    The valid inputs must all lift to characteristic 0, and `expected` must be a morphism on them.
    Then a formula that is right generically is right wherever it is defined and not all zero.
    """

    name: str
    summary: str  # what is computed, with the meaning of the names
    domain: str  # the valid inputs, in words
    example: str  # a formula file that meets it
    inputs: tuple[str, ...]
    results: tuple[Result, ...]
    oracle = "the chord-and-tangent law"  # where the expected values come from
    kind = Kind.FP2  # the field whose operations are counted
    characteristics: tuple[int, ...] = (2,)  # those in which the SPEC means nothing
    montgomery = False  # whether `a` is a Montgomery coefficient, so that A, C, a24, … have meaning
    shortcuts: tuple[tuple[str, int], ...] = ()  # values that formulas often assume, as ("Z1", 1)
    remark = ""  # said of a formula that meets this variant
    miller_power = 0  # of a Miller step: k in f ← f^k·N / D, which a formula may give for N and D
    straight_line = False  # whether `expected` never compares, so that it can stay factored
    conjugates = False  # whether inputs lie in F_p², and x has a partner `conjugate_name(x)`

    def kind_of(self, name: str) -> Kind:
        """Return the field of an input."""
        return self.kind

    @property
    def variables(self) -> tuple[str, ...]:
        """The coordinates of the valid inputs. Fewer and affine ones make for quicker proofs."""
        return self.inputs

    def given(self, v: Values) -> Values:
        """Return the inputs by name."""
        return v

    def relations(self, v: Values) -> Sequence[Any]:
        """Return what vanishes. Each must have a variable that those before it lack."""
        return ()

    def nonzero(self, v: Values) -> Sequence[Any]:
        """Return what does not vanish; for a tuple, not all of it."""
        return ()

    @abstractmethod
    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        """Return the right values of each result. Raise `ZeroDivisionError` if there are none."""

    def landmarks(self, v: Values) -> Mapping[str, Any]:
        """Return words for exceptional inputs ("P is O"), each with what vanishes on just those."""
        return {}

    def applies(self, p: int) -> bool:
        """Return whether a counterexample modulo p would be meaningful."""
        return p not in self.characteristics

    def variants(self) -> Sequence["Spec"]:
        """Return the SPECs, with the same valid inputs, of which a formula must meet one."""
        return (self,)

    def special(self) -> Mapping[str, "Spec"]:
        """Return, by description, other valid inputs; being wrong there is a mere exception."""
        return {}

    def neighbours(self) -> Mapping[str, "Spec"]:
        """Return SPECs with the same valid inputs that a refuted formula may have been meant for.

        Each key completes "it would hold …".
        """
        return {}


class Family(NamedTuple):
    """SPECs with a common name. `build` takes what follows the first colon, or ""."""

    usage: str  # "xmul:N", or "xdbl" if it takes no argument
    build: Callable[[str], Spec]
    sample: str = ""  # an argument, for `--list-specs`


def families() -> list[Family]:
    """Return all families. This does not load Sage."""
    return [family for found in plugins("isoproof.prover.specs", "families") for family in found()]


def spec_named(name: str) -> Spec:
    """Return the SPEC with a name such as "xdbl" or "isogeny:5"."""
    head, colon, argument = name.strip().partition(":")
    known = {family.usage.partition(":")[0].rstrip("["): family for family in families()}
    family = known.get(head.lower())
    if family is None:
        near = difflib.get_close_matches(head.lower(), known, 1)
        hint = f"did you mean {known[near[0]].usage}? " if near else ""
        raise InputError(f"unknown SPEC {name!r}; {hint}`isoproof prove --list-specs` shows them")
    optional = "[" in family.usage
    if (colon and not argument) or not (optional or bool(argument) == (":" in family.usage)):
        raise InputError(f"write the SPEC {name!r} as {family.usage}")
    return family.build(argument)


def conjugate_name(name: str) -> str:
    """Return the variable that stands for the conjugate of another."""
    return f"conj_{name}"
