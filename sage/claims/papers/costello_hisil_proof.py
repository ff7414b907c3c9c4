"""The steps of Costello and Hisil's printed proof of Theorem 1.

Here u = Π(x·xᵢ − 1), v = Π(x − xᵢ) and φ = x·u² / v². Steps that do not use the order of the
kernel are proved for up to three indeterminate xᵢ, and the others for the kernel of order 3.
"""

import functools
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from isoproof.algebra import cas
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.curves import odd_forms
from isoproof.curves.xonly import XZ, CurveAC
from isoproof.fields.extension import Extension
from isoproof.fields.fp2 import Fp2
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import COSTELLO_HISIL

_PAPER = Topic("costello-hisil", COSTELLO_HISIL)
_PROOF = "proof of Theorem 1"


def claims() -> list[Claim]:
    """Return each step, and the forms of it that fail."""
    at = _PAPER.at
    return [
        at("Equation 6").proved(
            "equation-6/y", "affine_image gives φ(x) and y·φ′(x), for d ≤ 3.", _free(_affine_image)
        ),
        at("Equation 7").proved(
            "equation-7",
            "u′ = Σᵢ xᵢ·Π_{j≠i}(x·xⱼ − 1), v′ = Σᵢ Π_{j≠i}(x − xⱼ), and "
            "v³φ′ = u²v + 2xu(vu′ − uv′), for d ≤ 3.",
            _free(_derivatives),
        ),
        at("Equation 7").fails(
            "equation-7",
            "u′ = Σᵢ Π_{j≠i} xᵢ(x·xⱼ − 1), with xᵢ inside the product.",
            _free(functools.partial(_derivatives, inside=True)),
        ),
        at(_PROOF).proved(
            "proof/curve-equation",
            "G = B′(y·φ′)² − (φ³ + A′φ² + φ) vanishes on the curve, for ℓ = 3.",
            lambda: _curve_equation(lambda a, f, df: f**3 + a * f**2 + f),
        ),
        at(_PROOF).fails(
            "proof/curve-equation",
            "G = B′(y·φ′)² − φ³ + A′φ′² + φ′ vanishes on the curve.",
            lambda: _curve_equation(lambda a, f, df: f**3 - a * df**2 - df),
        ),
        at(_PROOF).proved(
            "proof/coefficients",
            "v⁶G = c₁x + c₂x² + …, where c₁ = (B′π² − Bπ⁴) / B and, once B′ = Bπ², "
            "c₂ = π²(Aπ² − A′ + 6σπ²), for d ≤ 3.",
            _free(functools.partial(_coefficients, sign=1)),
        ),
        at(_PROOF).fails(
            "proof/coefficients",
            "c₂ = π²(Aπ² − A′ − 6σπ²).",
            _free(functools.partial(_coefficients, sign=-1)),
        ),
        at(_PROOF).fails(
            "proof/simple-zero",
            "G is 0 by its first terms at x = 0. That argument does not use the order of the "
            "kernel, so it would hold for any x₁.",
            lambda: _curve_equation(lambda a, f, df: f**3 + a * f**2 + f, torsion=False),
            correction="theorem-1/3",
        ),
        at(_PROOF).proved(
            "proof/kernel-point",
            "v³φ′ = −2x·u²v′ at a point of the kernel, for d ≤ 3.",
            _free(functools.partial(_at_kernel, power=1)),
        ),
        at(_PROOF).fails(
            "proof/kernel-point",
            "v³φ′ = −2u²v′ at a point of the kernel.",
            _free(functools.partial(_at_kernel, power=0)),
        ),
        at(_PROOF).proved(
            "proof/differential",
            "dφ = φ′·dx, so that dφ / (2y·φ′) = dx / 2y, for d ≤ 3.",
            _free(functools.partial(_differential, printed=False)),
        ),
        at(_PROOF).fails(
            "proof/differential",
            "dφ = x·dφ′.",
            _free(functools.partial(_differential, printed=True)),
        ),
        at("Theorem 1").proved(
            "theorem-1/field",
            "The codomain is defined over K if the kernel is, since A′ and B′ / B are polynomials "
            "in A and in the coefficients of the kernel polynomial, for d ≤ 3.",
            _free(_rational_codomain),
        ),
        at("Theorem 1").fails(
            "theorem-1/field",
            "the codomain is defined over K for any point of order ℓ over the algebraic closure.",
            _irrational_codomain,
        ),
    ]


class _Jet:
    """A power series c[0] + c[1]·ε + c[2]·ε², over any field."""

    def __init__(self, *c: Any) -> None:
        self.c = (*c, 0, 0)[:3]

    def _lift(self, other: Any) -> Self:
        return other if isinstance(other, type(self)) else type(self)(other)

    def __add__(self, other: Any) -> Self:
        return type(self)(*(a + b for a, b in zip(self.c, self._lift(other).c, strict=True)))

    def __sub__(self, other: Any) -> Self:
        return self + self._lift(other) * -1

    def __mul__(self, other: Any) -> Self:
        d = self._lift(other).c
        return type(self)(*(sum(self.c[i] * d[n - i] for i in range(n + 1)) for n in range(3)))

    __rmul__ = __mul__

    def __truediv__(self, other: Self) -> Self:
        a, b, c = other.c
        return self * type(self)(1 / a, -b / a**2, (b**2 - a * c) / a**3)


def _expanded(x: Any, xs: Sequence[Any]) -> tuple[Any, Any, Any]:
    """Return x, u and v at x + ε."""
    near = _Jet(x, 1)
    return near, math.prod(near * t - 1 for t in xs), math.prod(near - t for t in xs)


def _map(x: Any, xs: Sequence[Any]) -> tuple[Any, ...]:
    """Return φ, φ′ and φ″ / 2."""
    near, u, v = _expanded(x, xs)
    return tuple((near * u * u / (v * v)).c)


def _sigma_pi(xs: Sequence[Any]) -> tuple[Any, Any]:
    return sum(1 / t - t for t in xs), math.prod(xs)


def _free(sides: Callable[..., tuple[Any, Any]]) -> Callable[[], Finding]:
    """Return the check of `sides(…, xs)`, for one, two and three indeterminates xs."""
    parameters = list(inspect.signature(sides).parameters)
    n = parameters.index("xs")
    return lambda: all_of(
        identity(
            lambda *v: sides(*v[:n], v[n:]),
            nonzero=lambda *v: v[n:],
            variables=[*parameters[:n], *(f"x{i + 1}" for i in range(d))],
        )
        for d in (1, 2, 3)
    )


def _affine_image(x: Any, y: Any, xs: Sequence[Any]) -> tuple[Any, Any]:
    value, slope, _ = _map(x, xs)
    return odd_forms.affine_image(x, y, xs), (value, y * slope)


def _printed_derivatives(x: Any, xs: Sequence[Any], inside: bool = False) -> tuple[Any, Any]:
    others = [(t, [*xs[:i], *xs[i + 1 :]]) for i, t in enumerate(xs)]
    return (
        sum(t ** (len(r) if inside else 1) * math.prod(x * s - 1 for s in r) for t, r in others),
        sum(math.prod(x - s for s in r) for _, r in others),
    )


def _slope_numerator(x: Any, xs: Sequence[Any]) -> Any:
    """Return v³φ′, in the form that the claim on Equation 7 proves."""
    u, v = math.prod(x * t - 1 for t in xs), math.prod(x - t for t in xs)
    du, dv = _printed_derivatives(x, xs)
    return u * u * v + 2 * x * u * (v * du - u * dv)


def _derivatives(x: Any, xs: Sequence[Any], inside: bool = False) -> tuple[Any, Any]:
    _, u, v = _expanded(x, xs)
    got = (*_printed_derivatives(x, xs, inside), _slope_numerator(x, xs))
    return got, (u.c[1], v.c[1], v.c[0] ** 3 * _map(x, xs)[1])


def _curve_equation(cubic: Callable[..., Any], torsion: bool = True) -> Finding:
    def sides(t: Any, a: Any, x: Any) -> tuple[Any, Any]:
        (sigma, pi), (value, slope, _) = _sigma_pi([t]), _map(x, [t])
        left = pi**2 * (x**3 + a * x**2 + x) * slope**2
        return left, cubic((6 * sigma + a) * pi**2, value, slope)

    relations = {"a": lambda t, a: 3 * t**4 + 4 * a * t**3 + 6 * t**2 - 1} if torsion else None
    return identity(sides, relations, nonzero=lambda a: [a**2 - 4])


def _coefficients(a: Any, new_a: Any, ratio: Any, xs: Sequence[Any], sign: int) -> tuple[Any, Any]:
    """`new_a` is A′, and `ratio` is B′ / B."""
    x, u, v = _expanded(a * 0, xs)
    sigma, pi = _sigma_pi(xs)
    du, dv = (_Jet(s.c[1], 2 * s.c[2]) for s in (u, v))  # their ε² terms reach only ε⁴ below
    slope, top, bottom = u * u * v + x * u * (v * du - u * dv) * 2, x * u * u, v * v
    left = (x * x + x * a + 1) * x * slope * slope
    right = top * (top * top + top * bottom * new_a + bottom * bottom)
    got = ratio * pi**2 - pi**4, pi**2 * (a * pi**2 - new_a + sign * 6 * sigma * pi**2)
    return got, ((left * ratio - right).c[1], (left * pi**2 - right).c[2])


def _at_kernel(xs: Sequence[Any], power: int) -> tuple[Any, Any]:
    x = xs[0]
    _, u, v = _expanded(x, xs)
    return -2 * x**power * u.c[0] ** 2 * v.c[1], _slope_numerator(x, xs)


def _differential(x: Any, xs: Sequence[Any], printed: bool) -> tuple[Any, Any]:
    _, slope, half_second = _map(x, xs)
    stated = _slope_numerator(x, xs) / math.prod(x - t for t in xs) ** 3
    return x * 2 * half_second if printed else stated, slope


def _rational_codomain(a: Any, xs: Sequence[Any]) -> tuple[Any, Any]:
    h = odd_forms.kernel_polynomial([XZ(t, t * 0 + 1) for t in xs])
    sigma, pi = _sigma_pi(xs)
    got = odd_forms.kohel_curve(CurveAC[Any](a, 1), h), h[0] ** 2
    return got, ((6 * sigma + a) * pi**2, 1, pi**2)


def _irrational_codomain() -> Finding:
    field = Fp2(11, Extension(1, 0))

    def cases() -> Iterator[Case]:
        for a in (a for a in map(field, range(11)) if a**2 != 4):
            psi = cas.EllipticCurve([0, a, 0, 1, 0]).division_polynomial(3)
            for t in sorted(psi.roots(multiplicities=False), key=field.coordinates):
                sigma, pi = _sigma_pi([t])
                new_a = (6 * sigma + a) * pi**2
                inputs = {"K": "F_11", "w^2": -1, "A": a, "kernel x": t, "compared": "A′ and A′^11"}
                yield inputs, new_a, new_a**11

    return agree(Verdict.EXHAUSTIVE, "kernels of order 3 over F_121 of curves over F_11", cases())
