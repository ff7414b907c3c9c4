"""Costs as text, as weighted sums, and in operations of F_p.

In text M, S, I, R, Q, a, h and c are operations of F_p², and m, s, i, r, q, a_p and h_p of F_p.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from isoproof.algebra.counting import Cost, FieldUnit, Unit, symbol
from isoproof.algebra.ring import Kind
from isoproof.fields.extension import Extension
from isoproof.support.errors import InputError

# A `Cost`, a mean of costs, a published figure, or the weight of each unit.
Counts: TypeAlias = Mapping[FieldUnit, int | Fraction]

UNITS: dict[str, FieldUnit] = {
    symbol((kind, unit)): (kind, unit)
    for kind in (Kind.FP2, Kind.FP)
    for unit in Unit
    if (kind, unit) != (Kind.FP, Unit.CONJ)
}

_NUMBER = r"\d{1,12}(?:\.\d{0,12})?|\.\d{1,12}"


def parse_counts(text: str) -> Counts:
    """Return the counts of a text such as "4M + 2S + 6a" or "M + 14.5m"."""
    counts: dict[FieldUnit, Fraction] = {}
    for term in text.split("+"):
        match = re.fullmatch(rf"\s*({_NUMBER})?\s*(\w+)\s*", term)
        if match is None or match[2] not in UNITS:
            raise InputError(f"cannot read {term.strip()!r} in the cost {text!r}")
        key = UNITS[match[2]]
        counts[key] = counts.get(key, 0) + Fraction(match[1] or 1)
    return counts


def parse_weights(text: str) -> Counts:
    """Return the weights of a text such as "M=1, S=0.8, a=1/20"."""
    weights: dict[FieldUnit, Fraction] = {}
    for item in re.sub(r"\s*([=/])\s*", r"\1", re.sub("[,;]", " ", text)).split() or [""]:
        name, _, value = item.partition("=")
        if name not in UNITS:
            known = ", ".join(UNITS)
            raise InputError(f"{name!r} in the weights is no unit; write M=1,S=0.8 with {known}")
        match = re.fullmatch(rf"({_NUMBER})(?:/([1-9]\d{{0,11}}))?", value)
        if match is None:
            raise InputError(f"the weight of {name} must be like 1, 0.8 or 2/3, not {value!r}")
        if UNITS[name] in weights:
            raise InputError(f"the weight of {name} is given twice")
        weights[UNITS[name]] = Fraction(match[1]) / int(match[2] or 1)
    return weights


def number(value: int | Fraction, decimals: int = 4) -> int | float:
    """Return a rounded number, as an integer if it is whole."""
    rounded = round(Fraction(value), decimals)
    return int(rounded) if rounded.denominator == 1 else float(rounded)


def counts_text(counts: Counts) -> str:
    """Return "4M + 2S - 1a", or "0"."""
    terms = [f"{number(counts[key])}{name}" for name, key in UNITS.items() if counts.get(key)]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def weigh(counts: Counts, weights: Counts) -> Fraction:
    """Return the weighted sum. A unit without a weight counts for nothing."""
    return Fraction(sum(n * weights.get(key, 0) for key, n in counts.items()))


def expand(cost: Cost, extension: Extension) -> Cost:
    """Return a cost in operations of F_p, by the field's own programs. Square roots stay."""
    return Cost.total(n * _in_base_field(key, extension) for key, n in cost.items())


def expand_counts(counts: Counts, extension: Extension) -> Counts:
    """Return what `expand` does, for counts that need not be whole."""
    expanded: dict[FieldUnit, int | Fraction] = {}
    for key, n in counts.items():
        for part, times in _in_base_field(key, extension).items():
            expanded[part] = expanded.get(part, 0) + n * times
    return expanded


def _in_base_field(key: FieldUnit, extension: Extension) -> Cost:
    kind, unit = key
    if kind is Kind.FP or unit is Unit.ROOT:
        return Cost({key: 1})
    if unit in (Unit.ADD, Unit.SHIFT):
        return Cost({(Kind.FP, unit): 2})
    if unit is Unit.LEGENDRE:
        return extension.formulas["norm"].program.cost + Cost({(Kind.FP, unit): 1})
    operation = {Unit.MUL: "mul", Unit.SQR: "sqr", Unit.INV: "inverse", Unit.CONJ: "conj"}[unit]
    return extension.formulas[operation].program.cost
