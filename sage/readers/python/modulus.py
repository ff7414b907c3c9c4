"""Code that computes with integers and reduces them with `% p`.

Sums and products commute with the reduction, so it can be left out, provided that there is one
prime modulus, that `/` is not used, and that whatever is compared or returned has been reduced.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

import gmpy2

from isoproof.readers.c.values import Element
from isoproof.readers.listing import Item, Place
from isoproof.readers.results import Run
from isoproof.readers.trace import Scalar, is_input

_NAME = re.compile(r"(?i)(?:.*\.)?_*(?:[pqn]|\w+\[\d+\]|p_?\d{3,}|\w*prime|mod|\w*modulus|char\w*)")
_SMALL = 1000  # the largest numerator or denominator that a large constant is recognised by


class Modulus:
    """What one run has reduced, and what it has done that integers would not allow."""

    def __init__(self) -> None:
        self.used: dict[Scalar, Place] = {}
        self.reduced: set[Element] = set()
        self.faults: list[tuple[Place, str]] = []
        self.compared: list[tuple[Scalar, Place]] = []

    def reduce(self, value: Element, modulus: Scalar, place: Place) -> None:
        """Note that a value is the result of `% modulus`."""
        if isinstance(modulus, Element):
            if not is_input(modulus) or not _NAME.fullmatch(modulus.name):
                raise place.error(
                    "`%` is read only by a prime, or by an input with a name such as p"
                )
        elif modulus not in self.used and (
            not isinstance(modulus, int) or modulus < 5 or not gmpy2.is_prime(modulus)
        ):
            raise place.error("`%` is read only by a prime, from 5 on; this modulus is none")
        self.used.setdefault(modulus, place)
        self.reduced.add(value)

    def needs_reduced(self, values: Iterable[Scalar], what: str, place: Place) -> None:
        """Note that some values are used in a way that tells congruent integers apart."""
        for value in values:
            if not isinstance(value, Element) or is_input(value):
                self.compared.append((value, place))
            elif "#" in value.name and value not in self.reduced:
                self.faults.append((place, f"{what} is not reduced, as others are"))


def settle(moduli: Sequence[Modulus], runs: Sequence[Run]) -> None:
    """Refuse runs whose reductions cannot be left out, and write their constants modulo p."""
    used = {modulus: place for each in moduli for modulus, place in each.used.items()}
    if not used:
        return
    (modulus, first), *others = used.items()
    if others:
        raise others[0][1].error(f"this modulus is not that of line {first.line}")
    for place, fault in (fault for each in moduli for fault in each.faults):
        raise place.error(f"{fault}: line {first.line} computes with integers modulo a prime")
    size = 5 if isinstance(modulus, Element) else modulus
    for value, place in (pair for each in moduli for pair in each.compared):
        if value == modulus or not (isinstance(value, Element) or 0 <= value < size):
            shown = getattr(value, "name", value)
            raise place.error(f"{shown} may not be reduced, as values are at line {first.line}")
    name = modulus.name if isinstance(modulus, Element) else f"the prime of line {first.line}"
    for run in runs:
        run.trace.notes[f"the inputs are taken to be reduced integers modulo {name}"] = None
        statements = run.trace.path.statements
        statements[:] = [
            s._replace(right=tuple(_constants(side, modulus) for side in s.right))
            for s in statements
        ]


def _constants(side: Sequence[Item], modulus: Scalar) -> tuple[Item, ...]:
    if isinstance(modulus, Element):
        zero = {modulus.name}
        return tuple(Item("number", 0, i.place) if i.value in zero else i for i in side)
    if side[-1].op == "^" or modulus < 2**64:
        return tuple(side)
    return tuple(
        i._replace(value=_small(i.value, int(modulus))) if i.op == "number" else i for i in side
    )


def _small(constant: int, prime: int) -> int | Fraction:
    """Return −1 for p − 1, and 1/4 for the inverse of 4, so that the proof needs no p."""
    for denominator in range(1, _SMALL) if abs(constant) > 2**32 else ():
        numerator = (constant * denominator + _SMALL) % prime - _SMALL
        if numerator <= _SMALL:
            return Fraction(numerator, denominator)
    return constant
