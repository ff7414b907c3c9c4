"""Arithmetic in the quadratic extensions, on coordinates."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from isoproof.algebra.ring import Kind
from isoproof.fields.extension import EXTENSIONS, Extension, extension_named
from isoproof.oracles.quadratic import Quadratic
from isoproof.prover.spec import Counts, Family, Form, Part, Spec, Values

# Each operation in words, with an example over OEF_x2+1.
_OPERATIONS = {
    "mul": ("(u0, u1) = (a0, a1)·(b0, b1)", "u0 = a0*b0 - a1*b1, u1 = a0*b1 + a1*b0"),
    "sqr": ("(u0, u1) = (a0, a1)²", "u0 = (a0 + a1)*(a0 - a1), u1 = 2*a0*a1"),
    "inv": ("(u0, u1) = 1 / (a0, a1)", "n = 1/(a0^2 + a1^2), u0 = a0*n, u1 = -a1*n"),
    "conj": ("(u0, u1) = (a0, a1)^p", "u0 = a0, u1 = -a1"),
    "norm": ("u0 = (a0, a1)^(p+1)", "u0 = a0^2 + a1^2"),
    "trace": ("u0 = (a0, a1) + (a0, a1)^p", "u0 = 2*a0"),
}
_ALIASES = (("v0", "v1"), ("c0", "c1"), ("r0", "r1"))
_FORMS = (Form(("a0'", "a1'"), ("u0", "u1")), Form(("a0", "a1"), ("u0", "u1"), Counts.IF_ALONE))


def _bases(field: Extension) -> dict[str, tuple[tuple[int, int], tuple[int, int]]]:
    """Return the usual bases of a field, its own first."""
    polynomial = {"(1, w)": ((1, 0), (0, 1)), "(w, 1)": ((0, 1), (1, 0))}
    if not field.c1:
        return polynomial
    normal = {"(w, w^p)": ((0, 1), (-field.c1, -1)), "(w, w²)": ((0, 1), (-field.c0, -field.c1))}
    return normal | polynomial


class FieldOperation(Spec):
    """One operation of one field, in its own basis unless another is given."""

    oracle = "arithmetic of polynomials in w"
    kind = Kind.FP
    characteristics = ()

    def __init__(self, operation: str, field: Extension, basis: str | None = None) -> None:
        basis = basis or next(iter(_bases(field)))
        self.operation, self.field = operation, field
        self.algebra = Quadratic(field.c0, field.c1, _bases(field)[basis])
        self.name = f"fp2-{operation}:{field.name}"
        words, example = _OPERATIONS[operation]
        self.summary = f"{words} in {field.name}, in the basis {basis}"
        self.example = example if field == EXTENSIONS[0] else ""
        self.domain = "all values but 0" if operation == "inv" else "all values"
        self.inputs = ("a0", "a1", "b0", "b1") if operation == "mul" else ("a0", "a1")
        if operation in ("norm", "trace"):
            self.parts = (Part("the result", ("u0",)),)
        else:
            self.parts = (Part("the result", ("u0", "u1"), aliases=_ALIASES, forms=_FORMS),)

    def nonzero(self, v: Values) -> Sequence[Any]:
        return [self.algebra.norm((v["a0"], v["a1"]))] if self.operation == "inv" else []

    def expected(self, v: Values) -> Sequence[Sequence[Any]]:
        a = v["a0"], v["a1"]
        match self.operation:
            case "mul" | "sqr":
                return [self.algebra.product(a, (v["b0"], v["b1"]) if "b0" in self.inputs else a)]
            case "inv":
                return [self.algebra.inverse(a)]
            case "conj":
                return [self.algebra.conjugate(a)]
        return [[self.algebra.norm(a) if self.operation == "norm" else self.algebra.trace(a)]]

    def applies(self, p: int) -> bool:
        return self.field.applies(p)

    def neighbours(self) -> Mapping[str, Spec]:
        own = {
            f"in the basis {basis}": FieldOperation(self.operation, self.field, basis)
            for basis in list(_bases(self.field))[1:]
        }
        others = (field for field in EXTENSIONS if field != self.field)
        return own | {f"in {f.name}": FieldOperation(self.operation, f) for f in others}


def _spec(operation: str, field: str) -> Spec:
    return FieldOperation(operation, extension_named(field))


def families() -> list[Family]:
    return [
        Family(f"fp2-{operation}:FIELD", functools.partial(_spec, operation), EXTENSIONS[0].name)
        for operation in _OPERATIONS
    ]
