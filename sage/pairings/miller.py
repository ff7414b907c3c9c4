"""Cai, Lin and Zhao's Miller loops on y² = x³ + ax + b, for points in general position.

A loop has two halves. `miller_lines` takes the first argument through its multiples and keeps the
lines; the others evaluate these at a second argument, as often as there are such arguments.
"""

from typing import Any, NamedTuple

from isoproof.algebra.ring import conj, constant
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import Ratio
from isoproof.fields.fp2 import Element, Fp2
from isoproof.fields.integers import exponent_of, last_digit
from isoproof.pairings import steps
from isoproof.pairings.jacobian import Jacobian, Modified, jacobian_scale
from isoproof.pairings.lines import last_dbl_value, last_tpl_value
from isoproof.pairings.steps import Coordinates, Projective, Step


class MillerLines(NamedTuple):
    """The lines of f_{n,P}. They are of use only if `reaches_infinity` is True."""

    n: int
    p: Affine[Element]
    lines: list[tuple[Step, Any]]
    end: Projective[Element]
    # Whether [n]P = O. None if a step met an exception, which shows that P has an order below n.
    reaches_infinity: bool | None


def miller_lines(
    n: int, p: Affine[Element], a: Element, coordinates: Coordinates = Coordinates.MODIFIED
) -> MillerLines:
    """Return the lines of f_{n,P}, for n > 1: by triplings if n = 3^e, and by its NAF otherwise."""
    one = constant(1, a)
    r: Projective[Element] = (
        Jacobian(*p, one, one) if coordinates is Coordinates.JACOBIAN else Modified(*p, one, a)
    )
    # The last step of a loop reaches O, and is not one of the usual steps.
    triplings = exponent_of(3, n)
    if triplings:
        sequence = (Step.TPL,) * triplings
    else:
        sequence = steps.schedule(n - last_digit(n) if n % 2 else n // 2)
    lines, before = [], r
    for step in sequence:
        before = r
        r, found = steps.advance(step, r, p, a)
        lines.append((step, found))
    reaches_infinity: bool | None
    if triplings:
        reaches_infinity = not r.z if before.z else None
    elif not r.z:
        reaches_infinity = None
    elif n % 2:  # Equation 7, with its signs exchanged, and on both coordinates.
        reaches_infinity = jacobian_scale(p, r.z) == (r.x, -last_digit(n) * r.y)
    else:
        reaches_infinity = not r.y
    return MillerLines(n, p, lines, r, reaches_infinity)


def accumulate(
    f: Ratio[Element], power: int, new: Ratio[Element], conjugate: bool
) -> Ratio[Element]:
    """Return the running value after a step that took `f.num` to `new`.

    With `conjugate` there is no running denominator, and the value is right up to a factor in F_p.
    """
    if conjugate:
        return Ratio(new.num * conj(new.den), f.den)
    return Ratio(new.num, f.den**power * new.den)


def evaluate(loop: MillerLines, q: Affine[Element], conjugate: bool) -> Ratio[Element]:
    """Return f_{n,P}(Q). If a line vanishes at Q, so does the numerator or the denominator."""
    n, p, lines, end, _ = loop
    one = constant(1, q.x)
    f, tripled = Ratio(one, one), lines and lines[-1][0] is Step.TPL
    for step, found in lines[:-1] if tripled else lines:
        f = accumulate(f, step.power, steps.value(step, f.num, found, p, q), conjugate)
    if tripled:
        return accumulate(f, 3, last_tpl_value(f.num, lines[-1][1], q), conjugate)
    if n % 2 == 0:
        return accumulate(f, 2, last_dbl_value(f.num, end.x, end.z, q), conjugate)
    return Ratio(f.num * (q.x - p.x), f.den) if last_digit(n) == 1 else f


def evaluate_twisted(loop: MillerLines, q: Affine[Element], gaussian: Fp2) -> Element:
    """Return f_{n,P}((x, y·i)) in F_p(i), up to F_p*, for odd n, P over F_p and q = (x, y).

    No line vanishes there, unless y = 0.
    """
    f, last = gaussian(1), len(loop.lines) - 1
    for index, (step, found) in enumerate(loop.lines):
        f, below = steps.twisted_value(step, f, found, q, lambda z: gaussian.element(*z))
        # At a point of order 3 the line below is a vertical.
        if below is not None and not (step is Step.TPL and index == last):
            f *= conj(below)
    return f
