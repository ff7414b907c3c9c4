"""Costello and Hisil's Theorem 1, and that the functions which run compute its isogeny.

With u = Π(x·xᵢ − 1) and v = Π(x − xᵢ), the map is φ(x) = x·u² / v².
"""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from isoproof.algebra.formula import flatten
from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import apply
from isoproof.claims.claim import Claim, Topic
from isoproof.claims.papers._cusp import horner, prove_for_kernels
from isoproof.curves import isogenies, odd_forms
from isoproof.curves.isogenies import SumDiff
from isoproof.curves.xonly import XZ, CurveA24, CurveAC, CurvePM
from isoproof.oracles.x_line import cubic, multiple
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import COSTELLO_HISIL

_DEFAULT_DEGREE, _LARGEST_DEGREE = 13, 21


def claims() -> list[Claim]:
    """Return the theorem for each degree, and the control of its proof."""
    topic = Topic("costello-hisil", COSTELLO_HISIL).at("Theorem 1")
    parts: list[Any] = [isogenies.sum_diff, isogenies.criss_cross, isogenies.odd_image_step]
    parts += [isogenies.odd_image_finish, isogenies.odd_curve_finish]
    theorem = [
        topic.proved(
            f"theorem-1/{degree}",
            f"For a kernel of order {degree}, (φ(x), y·φ′(x)) maps the curve to that of Equation "
            "5, and is Vélu's isogeny followed by (X, Y) ↦ (π²(X − X(0)), π²Y). odd_kernel, "
            "odd_isogeny_point, odd_isogeny_curve and the kernel-polynomial form compute it.",
            functools.partial(_theorem, degree),
            *parts,
            on_request=degree > _DEFAULT_DEGREE,
        )
        for degree in range(3, _LARGEST_DEGREE + 1, 2)
    ]
    control = topic.control(
        "theorem-1/control",
        "for a kernel of order 5, the codomain is A′ = (A + 5σ)π², with 5 in place of 6.",
        lambda: prove_for_kernels(5, [functools.partial(lands_on_codomain, less=1)]),
        correction="theorem-1/5",
    )
    return [*theorem, control]


def _theorem(degree: int) -> Finding:
    d = degree // 2
    main = prove_for_kernels(degree, [lands_on_codomain, equals_velu, edwards_codomain])
    links = (_kohel_term(), _kernel_steps(d), _images(d), _codomains(d), _edwards_steps(d))
    finding = all_of((main, *links))
    if finding.verdict is not Verdict.PROVED:
        return finding
    # The links divide only by what a point of this odd order keeps from vanishing.
    return replace(
        finding,
        method=f"{main.method}; exact identities that tie each function to it",
        conditions=main.conditions,
        notes=(f"The generator must have order exactly {degree}; nothing checks that.",),
    )


def _derivative(h: Sequence[Any]) -> list[Any]:
    return [i * c for i, c in enumerate(h)][1:]


def _with_slope(a: Any, x: Any) -> tuple[Any, Any]:
    """Return x³ + ax² + x and its derivative."""
    return cubic(a, x), x * (3 * x + 2 * a) + 1


def slope_factor(h: Sequence[Any], x: Any) -> Any:
    """Return (−1)ᵈ·v³·φ′ / u, from the coefficients of v."""
    u, du = horner(h[::-1], x), horner(_derivative(h[::-1]), x)  # (−1)ᵈ·u and its derivative
    v, dv = horner(h, x), horner(_derivative(h), x)
    return u * v + 2 * x * (v * du - u * dv)


def lands_on_codomain(a: Any, h: Sequence[Any], x: Any, less: int = 0) -> tuple[Any, Any]:
    """Return both sides of B′(y·φ′)² = φ³ + A′φ² + φ, times v⁶ / (x·u²), where B′ = B·π².

    The control takes `less`·σπ² from A′.
    """
    codomain = odd_forms.kohel_curve(CurveAC[Any](a, 1), h).a - less * (h[-2] * h[0] - h[1]) * h[0]
    w, (top, bottom) = slope_factor(h, x), odd_forms.kohel_point(XZ[Any](x, 1), h)
    return h[0] ** 2 * (x * (x + a) + 1) * w**2, top * (top + codomain * bottom) + bottom**2


def equals_velu(a: Any, h: Sequence[Any], x: Any) -> tuple[Any, Any]:
    """Return both sides of φ(x) = π²(X(x) − X(0)), times v², where X is Vélu's x-map.

    Both y-maps are y times the derivative of the x-map, so they and the codomains agree too.
    """

    def velu(x: Any) -> Any:
        """Return X·v² in Kohel's form: the sum of `_kohel_term` over the kernel, plus x."""
        v, dv, ddv = (horner(c, x) for c in (h, _derivative(h), _derivative(_derivative(h))))
        f, df = _with_slope(a, x)
        linear = (2 * len(h) - 1) * x + 2 * h[-2]
        return (linear * v - 2 * df * dv - 4 * f * ddv) * v + 4 * f * dv**2

    image = odd_forms.kohel_point(XZ[Any](x, 1), h)
    return image.x, h[0] ** 2 * velu(x) - velu(0) * image.z


def edwards_codomain(a: Any, h: Sequence[Any], _: Any) -> tuple[Any, Any]:
    """Return the cross products of the codomain of Equation 5 and that by the Edwards model."""
    degree = 2 * len(h) - 1
    plus, minus = isogenies.odd_curve_finish(
        CurvePM((a + 2) ** degree, (a - 2) ** degree), SumDiff(horner(h, -1), horner(h, 1))
    )
    codomain = odd_forms.kohel_curve(CurveAC[Any](a, 1), h).a
    return plus * (codomain - 2), minus * (codomain + 2)


def _kohel_term() -> Finding:
    """Vélu's term for the kernel point at t, as a function of x."""

    def sides(a: Any, x: Any, t: Any) -> tuple[Any, Any]:
        (f, df), (g, dg) = _with_slope(a, x), _with_slope(a, t)
        return (
            2 * (x - t) - 2 * df / (x - t) + 4 * f / (x - t) ** 2,
            2 * dg / (x - t) + 4 * g / (x - t) ** 2,
        )

    return identity(sides)


def _kernel_names(d: int) -> list[str]:
    """Return the variables of d projective kernel points."""
    return [f"{coordinate}{i}" for i in range(1, d + 1) for coordinate in "XZ"]


def _pairs(values: Sequence[Any]) -> list[XZ[Any]]:
    """Return the points whose coordinates are listed."""
    return [XZ(x, z) for x, z in zip(values[::2], values[1::2], strict=True)]


def _kernel_steps(d: int) -> Finding:
    """Each point of `odd_kernel` follows by the group law from the earlier ones, however scaled.

    The recorded program runs with new variables in place of each point that it has computed.
    """
    recorder, names = Recorder(), _kernel_names(d)
    e = CurveA24(recorder.input("A24"), recorder.input("C24"))
    listed = isogenies.odd_kernel(2 * d + 1, XZ(recorder.input("X1"), recorder.input("Z1")), e)
    program = recorder.program(dict(zip(names, flatten(listed), strict=True)))

    def sides(*values: Any) -> tuple[Any, Any]:
        nodes, computed = list(values[:4]), dict(enumerate(values[:4]))
        fresh = {node: v for (_, node), v in zip(program.outputs, values[2:], strict=True)}
        for node, step in enumerate(program.steps, len(nodes)):
            computed[node] = apply(step.op, [nodes[i] for i in step.args], step.constants, nodes[0])
            nodes.append(fresh.get(node, computed[node]))
        xs = [k.x / k.z for k in _pairs(values[2:])]
        a, t = 4 * values[0] / values[1] - 2, xs[0]
        sums = [(x * t - 1) ** 2 / ((x - t) ** 2 * w) for w, x in itertools.pairwise(xs[:-1])]
        got = [k.x / k.z for k in _pairs([computed[node] for _, node in program.outputs])]
        return got, [t, multiple(a, 2, t), *sums][:d]  # the sums are those of Equation 2

    return identity(sides, variables=["A24", "C24", *names])


def _images(d: int) -> Finding:
    """`odd_isogeny_point` and `kohel_point` are Equation 6, in projective form."""

    def sides(*values: Any) -> tuple[Any, Any]:
        p, *kernel = _pairs(values)
        u = math.prod(p.x * k.x - p.z * k.z for k in kernel)
        v = math.prod(p.x * k.z - p.z * k.x for k in kernel)
        image = XZ(p.x * u**2, p.z * v**2)
        fast = isogenies.odd_isogeny_point(p, [isogenies.sum_diff(k) for k in kernel])
        kohel = odd_forms.kohel_point(p, odd_forms.kernel_polynomial(kernel))
        return (fast, kohel), (4**d * image.x, 4**d * image.z, image)

    return identity(sides, variables=["X", "Z", *_kernel_names(d)])


def _codomains(d: int) -> Finding:
    """`curve_from_kernel` and `kohel_curve` are Equation 5, and h(∓1) is ±Π(Xᵢ ± Zᵢ)."""

    def sides(*values: Any) -> tuple[Any, Any]:
        e, kernel = CurveAC(*values[:2]), _pairs(values[2:])
        h, xs = odd_forms.kernel_polynomial(kernel), [k.x / k.z for k in kernel]
        expected = (6 * sum(1 / x - x for x in xs) + e.a / e.c) * math.prod(xs) ** 2
        curves = (odd_forms.curve_from_kernel(e, kernel), odd_forms.kohel_curve(e, h))
        products = [math.prod(part) for part in zip(*map(isogenies.sum_diff, kernel), strict=True)]
        return (
            ([a / c for a, c in curves], products),
            (expected, expected, (-1) ** d * horner(h, -1), (-1) ** d * horner(h, 1)),
        )

    return identity(sides, variables=["A", "C", *_kernel_names(d)])


def _edwards_steps(d: int) -> Finding:
    """`odd_isogeny_curve` is the homogeneous form of what `edwards_codomain` is about."""

    def sides(*values: Any) -> tuple[Any, Any]:
        e, kernel = CurvePM(*values[:2]), [SumDiff(*k) for k in _pairs(values[2:])]
        products = SumDiff[Any](math.prod(values[2::2]), math.prod(values[3::2]))
        powered = CurvePM(e.plus ** (2 * d + 1), e.minus ** (2 * d + 1))
        homogeneous = [power * part**8 for power, part in zip(powered, products, strict=True)]
        got = isogenies.odd_isogeny_curve(e, kernel), isogenies.odd_curve_finish(powered, products)
        return got, (homogeneous, homogeneous)

    return identity(sides, variables=["P", "M", *_kernel_names(d)])
