"""What the SPECs on Montgomery curves share: the names of the curve's constants, and its forms."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from isoproof.algebra.program import Program
from isoproof.algebra.symbolic import Symbols, ring_of
from isoproof.prover.spec import (
    Constant,
    Convention,
    Form,
    Outputs,
    Part,
    Spec,
    Values,
    point_forms,
)
from isoproof.support.errors import InputError

Matrix: TypeAlias = tuple[Any, Any, Any, Any]

# The forms in which the curve with coefficient A / C is passed, as linear maps of (A, C).
_MATRICES: dict[str, Matrix] = {
    "(A + 2C : 4C)": (1, 2, 0, 4),
    "(A − 2C : 4C)": (1, -2, 0, 4),
    "(A : C)": (1, 0, 0, 1),
    "(A + 2C : A − 2C)": (1, 2, 1, -2),
    "(A − 2C : A + 2C)": (1, -2, 1, 2),
    "(A : 2C)": (1, 0, 0, 2),
    "(4C : A + 2C)": (0, 4, 1, 2),
    "(C : A)": (0, 1, 1, 0),
    "(−A : C)": (-1, 0, 0, 1),
}
# What these names mean at the end of a formula that computes a curve, with or without a prime.
_CURVE_NAMES = {
    "A": "A3",
    "C": "C3",
    "A24plus": "A3+2*C3",
    "A24minus": "A3-2*C3",
    "A24p": "A3+2*C3",
    "A24m": "A3-2*C3",
    "A24": "A3+2*C3",
    "C24": "4*C3",
    "a": "A3",
    "a24": "(A3+2)/4",
}
_CURVE_FORMS = [
    ("A", "C"),
    ("A24plus", "C24"),
    ("A24plus", "A24minus"),
    ("A24minus", "C24"),
    ("A24p", "A24m"),
    ("A24p", "C24"),
    ("A24", "C24"),
    ("A",),
    ("a",),
    ("a24",),
]


class OnMontgomery(Spec):
    """A SPEC with the input a = A / C, the coefficient of By² = x³ + ax² + x."""

    parameters: tuple[str, ...] = ("C",)
    constants: Mapping[str, Constant] = {
        "A": Constant(lambda v: v("a") * v("C"), "parameter", reserved=True),
        "C": Constant(lambda v: v("C"), reserved=True),
        "A24plus": Constant(lambda v: (v("a") + 2) * v("C"), "parameter"),
        "A24minus": Constant(lambda v: (v("a") - 2) * v("C"), "parameter"),
        "C24": Constant(lambda v: 4 * v("C")),
        "a24": Constant(lambda v: (v("a") + 2) / 4, "assume"),
    }
    curve: Mapping[str, tuple[str, ...]] = {"a": ("a", "A")}
    curve_inputs: tuple[tuple[str, ...], ...] = (
        ("A+2*C", "4*C"),
        ("A", "C"),
        ("A+2*C", "A-2*C"),
        ("A-2*C", "4*C"),
        ("(a+2)/4",),
        ("a",),
        ("(a-2)/4",),
        ("A+2*C", "A-2*C", "4*C"),
        ("A", "C", "(a+2)/4"),
    )

    def conventions(self, arguments: Program, given: Iterable[Part]) -> Iterator[Convention]:
        return curve_conventions(self, arguments, given)


def curve_conventions(
    spec: Spec, arguments: Program, given: Iterable[Part]
) -> Iterator[Convention]:
    """Yield the ways in which a formula may mean one form of a curve, and not another."""
    curves = [spec.parts.index(part) for part in given if part.names == ("A3", "C3")]
    sides = [(True, False)] if "a" in arguments.inputs_read() else []
    sides += [(False, True)] if curves else []
    sides += [(True, True)] if len(sides) == 2 else []
    for at_input, at_output in sides:
        for assumed, meant in itertools.permutations(_MATRICES, 2):
            into = _divided(_MATRICES[assumed], _MATRICES[meant]) if at_input else None
            back = _divided(_MATRICES[meant], _MATRICES[assumed]) if at_output else None
            yield Convention(
                functools.partial(_form_words, arguments, into, back, meant),
                functools.partial(_moved_input, into) if into else None,
                functools.partial(_moved_output, back, curves[0]) if back else None,
            )


def point_input(number: int | str) -> Part:
    """Return the input (Xn : Zn)."""
    return Part("a point", (f"X{number}", f"Z{number}"), (1,))


def point_part(label: str, number: int, *sources: int, **options: Any) -> Part:
    """Return the part (Xn : Zn), which a formula may leave in place of some of its inputs."""
    names = point_input(number).names
    forms = point_forms(names, [point_input(source).names for source in sources])
    return Part(label, names, (1, 1), forms=forms)._replace(**options)


def curve_part(label: str, optional: bool = False) -> Part:
    """Return the part (A3 : C3), with the usual names of its forms."""
    forms = [Form(("a3",), ("A3",))]
    for prime, names in itertools.product(("'", ""), _CURVE_FORMS):
        meanings = tuple(_CURVE_NAMES[name] for name in names)
        forms.append(Form(tuple(name + prime for name in names), meanings))
    return Part(label, ("A3", "C3"), (1, 1), optional, affine=True, forms=tuple(forms))


def x_coordinate(v: Values, number: int) -> Any:
    """Return Xn / Zn, or None for O."""
    return v[f"X{number}"] / v[f"Z{number}"] if v[f"Z{number}"] else None


def projective(x: Any) -> tuple[Any, Any]:
    """Return an x-coordinate as (X : Z)."""
    return (1, 0) if x is None else (x, 1)


def special_points(subject: str, v: Values, number: int) -> dict[str, Any]:
    """Return words for the points of order 1, 2 and 4 that formulas tend to fail on."""
    x, z = v[f"X{number}"], v[f"Z{number}"]
    return {
        f"{subject} is O": z,
        f"{subject} is (0, 0)": x,
        f"{subject} is another point of order 2": x**2 + v["a"] * x * z + z**2,
        f"{subject} is at x = 1": x - z,
        f"{subject} is at x = −1": x + z,
    }


def whole_number(text: str, usage: str) -> int:
    """Return the argument of a SPEC's name."""
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}", text):
        raise InputError(f"in {usage}, {text!r} is not a positive integer below 10^18")
    return int(text)


def _divided(left: Matrix, right: Matrix) -> Matrix:
    """Return left⁻¹·right."""
    (a, b, c, d), (e, f, g, h) = left, right
    scale = Fraction(1, a * d - b * c)
    return (
        (d * e - b * g) * scale,
        (d * f - b * h) * scale,
        (a * g - c * e) * scale,
        (a * h - c * f) * scale,
    )


def _applied(matrix: Matrix, x: Any, y: Any) -> tuple[Any, Any]:
    a, b, c, d = (
        v * entry.numerator / entry.denominator
        for v, entry in zip((x, y, x, y), matrix, strict=True)
    )
    return a + b, c + d


def _moved_input(matrix: Matrix, inputs: Values) -> Values:
    scale = inputs.get("C", inputs["a"] ** 0)
    above, below = _applied(matrix, inputs["a"] * scale, scale)
    return {**inputs, "a": above / below, "C": below}


def _moved_output(matrix: Matrix, curve: int, outputs: Outputs) -> Outputs:
    return [(i, _applied(matrix, *values) if i == curve else values) for i, values in outputs]


def _form_words(arguments: Program, into: Matrix | None, back: Matrix | None, form: str) -> str:
    """Return what the formula's own inputs, and its codomain, would have to mean instead."""
    changes = []
    if into:
        variables = {
            name: name if name.isascii() and name.isidentifier() else f"v{i}"
            for i, (name, _) in enumerate(arguments.inputs)
        }
        symbols = Symbols(ring_of(list(dict.fromkeys(["A", *variables.values()]))))
        inputs = {name: symbols[variable] for name, variable in variables.items()}
        if "C" in inputs:
            inputs["a"] = symbols["A"] / symbols["C"]
        old, new = arguments.run(inputs), arguments.run(_moved_input(into, inputs))
        changes += [f"{new[name]} for {name}" for name in old if old[name] != new[name]]
    if back:
        symbols = Symbols(ring_of(["A3", "C3"]))
        above, below = _applied(back, symbols["A3"], symbols["C3"])
        changes.append(f"({above} : {below}) for (A3 : C3)")
    return f"with {' and '.join(changes)}, as for a curve in the form {form}"
