"""The formulas of the eleven quadratic extensions, against arithmetic of polynomials."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from isoproof.algebra.formula import Formula
from isoproof.algebra.ring import Pair
from isoproof.claims.checks import Case, Satisfies, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.fields.extension import EXTENSIONS, Extension
from isoproof.fields.fp2 import Fp2
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of
from isoproof.support.sources import NANJO

_PRIMES = (3, 5, 7, 11, 13, 17, 19)


def claims() -> list[Claim]:
    """Return one claim for each field, one for all square roots, and a control."""
    topic = Topic("fields", NANJO)
    fields = [
        topic.proved(
            field.name,
            f"In {field.name}, each product, square, conjugate, norm, trace and inverse is that "
            "of polynomials in w modulo the field's modulus.",
            functools.partial(_all_formulas, field),
            *field.formulas.values(),
        )
        for field in EXTENSIONS
    ]
    roots = topic.exhaustive(
        "square-roots",
        "In each field, sqrt gives the root whose first non-zero coordinate is even, and none of "
        "a non-square.",
        lambda: agree(Verdict.EXHAUSTIVE, f"every element, for p ≤ {_PRIMES[-1]}", _roots()),
    )
    control = topic.control(
        "control-basis",
        "the product of EFN_x2-x-1 in the basis (1, w) is that in its normal basis.",
        Satisfies("u0 = a0*b0 + a1*b1, u1 = a0*b1 + a1*b0 + a1*b1", "fp2-mul:EFN_x2-x-1"),
    )
    return [*fields, roots, control]


def check_of(formula: Formula) -> Satisfies:
    """Return the check of one of `Extension.formulas`, whose name says what it computes."""
    key, _, field = formula.name.partition(":")
    operation = key.removeprefix("c_").partition("_")[0].replace("inverse", "inv")

    def binary(a0: Any, a1: Any, b0: Any, b1: Any) -> Any:
        return formula.function(Pair(a0, a1), Pair(b0, b1))

    def unary(a0: Any, a1: Any) -> Any:
        return formula.function(Pair(a0, a1))

    return Satisfies(binary if operation == "mul" else unary, f"fp2-{operation}:{field}")


def _all_formulas(field: Extension) -> Finding:
    found = {key: check_of(formula)() for key, formula in field.formulas.items()}
    for key, finding in found.items():
        if finding.verdict is not Verdict.PROVED:
            return replace(finding, notes=(f"the formula is {key}", *finding.notes))
    halving = [key for key, finding in found.items() if finding.characteristics]
    notes = ["inverse needs a norm that is not 0, which in a field only 0 lacks"]
    notes += [f"only {' and '.join(halving)} exclude a characteristic"] if halving else []
    return replace(all_of(found.values()), notes=tuple(notes))


def _roots() -> Iterator[Case]:
    for extension in EXTENSIONS:
        for p in filter(extension.applies, _PRIMES):
            field = Fp2(p, extension)
            pairs = [(c0, c1) for c0 in range(p) for c1 in range(p)]
            even = (field.element(*pair) for pair in pairs if (pair[0] or pair[1]) % 2 == 0)
            roots = {root**2: root for root in even}
            for pair in pairs:
                z = field.element(*pair)
                yield {"p": p, "field": extension.name, "z": pair}, field.sqrt(z), roots.get(z)
