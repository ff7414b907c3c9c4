"""Miller's algorithm for all inputs, on y² = x³ + ax + b. It inverts at every step.

Where a line vanishes at Q it contributes its leading coefficient in a local parameter: x − x_Q, or
y if Q has order 2. The product of these is f_{n,P}(Q) if Q ≠ P. If Q = P it is the leading
coefficient of a zero of order n, which a change of parameter multiplies by an n-th power, and which
gives the Tate pairing by Weil reciprocity.
"""

from isoproof.algebra.formula import formula
from isoproof.algebra.ring import R, constant
from isoproof.curves.affine import Affine, affine_sum
from isoproof.fields.fp2 import Element
from isoproof.support.sources import CAI


@formula(f"{CAI}, Section 2")
def cubic_derivative(x: R, a: R) -> R:
    """Return 3x² + a: the slope of the tangent, times 2y."""
    return 3 * x**2 + a


@formula(f"{CAI}, Section 2")
def affine_line(r: Affine[R], slope: R, q: Affine[R]) -> R:
    """Return the monic line through R of the given slope, at Q."""
    return q.y - r.y - slope * (q.x - r.x)


def add(
    r: Affine[Element] | None, p: Affine[Element] | None, a: Element
) -> tuple[Affine[Element] | None, Element | None]:
    """Return R + P, and the slope of their line if none of the three points is O."""
    if r is None or p is None:
        return r or p, None
    if r.x != p.x:
        slope = (r.y - p.y) / (r.x - p.x)
    elif r.y + p.y:
        slope = cubic_derivative(r.x, a) / (2 * r.y)
    else:
        return None, None
    return affine_sum(r, p.x, slope), slope


def miller_function(n: int, p: Affine[Element], q: Affine[Element], a: Element) -> Element | None:
    """Return the leading coefficient of f_{n,P} at Q, or None unless [n]P = O."""
    one = constant(1, a)

    def vertical(r: Affine[Element]) -> Element:
        return q.x - r.x or (one if q.y else 1 / cubic_derivative(q.x, a))

    def step(
        r: Affine[Element] | None, s: Affine[Element] | None
    ) -> tuple[Affine[Element] | None, Element]:
        total, slope = add(r, s, a)
        if r is None or s is None:
            return total, one
        if total is None:
            return None, vertical(r)
        line = affine_line(r, slope, q)
        if line or not q.y:
            return total, (line or one) / vertical(total)
        # The line times its mirror image, which is 2y at Q, is the product of three verticals.
        return total, vertical(r) * vertical(s) / (2 * q.y)

    multiple: Affine[Element] | None = p
    f = one
    for bit in bin(n)[3:]:
        multiple, factor = step(multiple, multiple)
        f = f**2 * factor
        if bit == "1":
            multiple, factor = step(multiple, p)
            f *= factor
    return f if multiple is None else None
