"""Costello and Hisil's numbered equations and remarks, and the figures in their text."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from isoproof.algebra import cas
from isoproof.claims.checks import Case, Satisfies, agree, are_prime
from isoproof.claims.claim import Claim, Topic
from isoproof.claims.papers._cusp import horner, prove_for_kernels
from isoproof.claims.papers.costello_hisil_theorem import slope_factor
from isoproof.curves import isogenies, odd_forms, xonly
from isoproof.curves.xonly import XZ
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import PariCurve
from isoproof.oracles.x_line import cubic, multiple
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import COSTELLO_HISIL

_PAPER = Topic("costello-hisil", COSTELLO_HISIL)

# Published in Table 1: cycles for the degrees 3, 5 and 15, at one point and at eight.
_CYCLES = {1: (9_780, 26_450, 110_510), 8: (76_930, 143_670, 477_980)}


def claims() -> list[Claim]:
    """Return the claims of Sections 2, 3, 4 and 6 that are not about an algorithm."""
    at = _PAPER.at
    return [
        at("Equation 1").proved(
            "equation-1",
            "x(P ± Q)·(x_P − x_Q)²·x_P·x_Q = b(x_P·y_Q ∓ x_Q·y_P)².",
            lambda: _two_points(_montgomery_identities),
        ),
        at("Equations 2 and 9").proved(
            "equation-2",
            "x(P + Q)·x(P − Q) = (x_P·x_Q − 1)² / (x_P − x_Q)², and "
            "x([2]P) = (x² − 1)² / 4x(x² + ax + 1).",
            lambda: _two_points(_differential_law),
        ),
        at("Equation 4").proved(
            "equation-4",
            "ψ₃ and ψ₅ as printed are the division polynomials: with f = x³ + ax² + x, "
            "x − x([2]P) = ψ₃ / 4f and x([2]P) − x([3]P) = ψ₅ / 4fψ₃².",
            lambda: identity(_division_polynomials),
        ),
        at("Section 2").exhaustive(
            "cardinality",
            "Supersingular Montgomery curves over F_p² have (p ∓ 1)² points.",
            lambda: _cardinalities(2),
        ),
        at("Section 2").fails(
            "cardinality",
            "supersingular curves over F_p² have p ∓ 1 points.",
            lambda: _cardinalities(1),
        ),
        at("Equation 8").proved(
            "equation-8",
            "φ(Q) = (x_Q·Πx(Q + T), y_Q·Πx_T·y(Q + T) / y_T) over the kernel's points T ≠ O, "
            "for every odd ℓ ≤ 13.",
            _product_form,
        ),
        at("Remark 3").exhaustive(
            "remark-3",
            "Doubling permutes x([i]P) in one cycle for ℓ = 5 and 7, in the cycles (1 2 4 8) and "
            "(3 5 6 7) for ℓ = 17, and never in one cycle for a composite ℓ ≤ 587.",
            lambda: agree(Verdict.EXHAUSTIVE, "orbits of doubling in Z/ℓ up to sign", _cycles()),
        ),
        at("Equation 10").proved(
            "equation-10",
            "The curve with a point of order 2 at α = (X : Z) is (a : 1) = (X² + Z² : −XZ), with "
            "(a − 2 : 4) = (s : t − s) for s, t = (X ± Z)². curve_from_alpha and a24_from_alpha "
            "compute it.",
            lambda: _two_torsion(_from_alpha),
            odd_forms.curve_from_alpha,
            odd_forms.a24_from_alpha,
        ),
        at("Section 5").fails(
            "a-from-alpha",
            "the shared curve's coefficient is the output of a_from_alpha, which is (a − 2) / 4.",
            lambda: _two_torsion(lambda a, k: (_printed_a24(k), a)),
            correction="equation-10",
        ),
        at("Equation 11").proved(
            "equation-11",
            "a = (1 − x_P·x_Q − x_P·x_D − x_Q·x_D)² / 4x_P·x_Q·x_D − x_P − x_Q − x_D for "
            "D = Q − P, and curve_from_points computes it from projective points.",
            lambda: all_of(
                (_two_points(_three_points), Satisfies(_from_points, "curve-of-points")())
            ),
            odd_forms.curve_from_points,
        ),
        at("Equation 12 and Algorithm 1").proved(
            "equation-12",
            "The brackets (X − Z)(Xᵢ + Zᵢ) ± (X + Z)(Xᵢ − Zᵢ), which criss_cross computes, are "
            "twice X·Xᵢ − Z·Zᵢ and X·Zᵢ − Xᵢ·Z.",
            lambda: identity(_brackets),
            isogenies.criss_cross,
        ),
        at("Section 6").arithmetic(
            "ratios",
            "By Table 1, isogenies of degree 5 and 15 cost 2.70 and 11.30 times one of degree 3 at "
            "one point, and 1.87 and 6.21 times at eight.",
            lambda: _ratios("2.70", "11.30", "1.87", "6.21"),
        ),
        at("Section 6").fails(
            "ratios",
            "those ratios are 2.71, 11.40, 2.03 and 7.18.",
            lambda: _ratios("2.71", "11.40", "2.03", "7.18"),
        ),
        at("Section 6").proved(
            "primes",
            "2^372·3^239 − 1 and 2^391·19^88 − 1 are prime.",
            lambda: are_prime("2^372*3^239-1", "2^391*19^88-1"),
        ),
        at("Section 6").fails(
            "primes",
            "2^372·3^329 − 1 is the prime of the benchmarks.",
            lambda: are_prime("2^372*3^329-1"),
        ),
    ]


def _two_points(sides: Callable[..., tuple[Any, Any]]) -> Finding:
    """Check `sides(curve, P, Q, P + Q, P − Q)` for two generic points of a generic curve."""

    def on_curve(a: Any, b: Any, xp: Any, yp: Any, xq: Any, yq: Any) -> tuple[Any, Any]:
        curve, p, q = Montgomery(a, b), (xp, yp), (xq, yq)
        return sides(curve, p, q, curve.add(p, q), curve.sub(p, q))

    relations: dict[str, Callable[..., Any]] = {
        "yp": lambda a, b, xp, yp: yp**2 - Montgomery(a, b).y_squared(xp),
        "yq": lambda a, b, xq, yq: yq**2 - Montgomery(a, b).y_squared(xq),
    }
    return identity(on_curve, relations, nonzero=lambda a: [a**2 - 4])


def _montgomery_identities(curve: Montgomery, p: Any, q: Any, *sums: Any) -> tuple[Any, Any]:
    scale, left, right = (p[0] - q[0]) ** 2 * p[0] * q[0], p[0] * q[1], q[0] * p[1]
    got = curve.b * (left - right) ** 2, curve.b * (left + right) ** 2
    return got, [x * scale for x, _ in sums]


def _differential_law(curve: Any, p: Any, q: Any, total: Any, difference: Any) -> tuple[Any, Any]:
    x, t = p[0], q[0]
    got = (x * t - 1) ** 2 / (x - t) ** 2, (x**2 - 1) ** 2 / (4 * x * (x**2 + curve.a * x + 1))
    return got, (total[0] * difference[0], curve.add(p, p)[0])


def _three_points(curve: Montgomery, p: Any, q: Any, _: Any, difference: Any) -> tuple[Any, Any]:
    x, t, d = p[0], q[0], difference[0]
    return (1 - x * t - x * d - t * d) ** 2 / (4 * x * t * d) - x - t - d, curve.a


def _from_points(X1: Any, Z1: Any, X2: Any, Z2: Any, X3: Any, Z3: Any) -> Any:
    return xonly.ac_from_pm(odd_forms.curve_from_points(XZ(X2, Z2), XZ(X3, Z3), XZ(X1, Z1)))


def _division_polynomials(a: Any, x: Any) -> tuple[Any, Any]:
    psi3 = 3 * x**4 + 4 * a * x**3 + 6 * x**2 - 1
    psi5 = (
        (5 * x**12 + 20 * a * x**11 + (16 * a**2 + 62) * x**10 + 80 * a * x**9 - 105 * x**8)
        - (360 * a * x**7 + 60 * (5 + 4 * a**2) * x**6 + 16 * a * (23 + 4 * a**2) * x**5)
        - (5 * (25 + 32 * a**2) * x**4 + 140 * a * x**3 + 50 * x**2 - 1)
    )
    f, double, triple = cubic(a, x), multiple(a, 2, x), multiple(a, 3, x)
    return (psi3, psi5), (4 * f * (x - double), 4 * f * psi3**2 * (double - triple))


def _cardinalities(power: int) -> Finding:
    def cases() -> Iterator[Case]:
        for p in (7, 11, 13):
            modulus = next(f for c in range(p) if (f := cas.GF(p)["x"]([c, 0, 1])).is_irreducible())
            field = cas.pari_field(p, modulus)
            for a in (a for a in field if a**2 != 4):
                trace = p**2 + 1 - PariCurve(Montgomery(a, field(1))).cardinality()
                for order in (p**2 + 1 - trace, p**2 + 1 + trace) if trace % p == 0 else ():
                    stated = (p + 1 if order > p**2 else p - 1) ** power
                    yield {"p": p, "modulus": modulus, "a": a}, stated, order

    method = "points counted on all such curves and their twists for p = 7, 11 and 13"
    return agree(Verdict.EXHAUSTIVE, method, cases())


def _product_form() -> Finding:
    """Each pair ±T gives one factor. The product of these is an identity in the kernel."""

    def pair(curve: Montgomery, q: Any, t: Any, total: Any, difference: Any) -> tuple[Any, Any]:
        (x, _), (t, y), a = q, t, curve.a
        quadratic = (x * (x + a) + 1) * (t**2 + 1) + (a * x**2 + 4 * x + a) * t
        factor = t * (x * t - 1) * quadratic / ((x - t) ** 3 * (t * (t + a) + 1))
        return t**2 * total[1] * difference[1] / -(y**2), factor

    def product(a: Any, h: Sequence[Any], x: Any) -> tuple[Any, Any]:
        quadratics = _over_roots(h, x * (x + a) + 1, a * x**2 + 4 * x + a)
        return h[0] * quadratics, slope_factor(h, x) * _over_roots(h, 1, a)

    found = [prove_for_kernels(degree, [product]) for degree in range(3, 14, 2)]
    finding = all_of((_two_points(_differential_law), _two_points(pair), *found))
    if finding.verdict is not Verdict.PROVED:
        return finding
    method = "exact identity for one pair ±T; power series at a cusp for their product"
    return Finding(finding.verdict, method, (2,), ("a^2 - 4", "ℓ"))


def _over_roots(h: Sequence[Any], outer: Any, middle: Any) -> Any:
    """Return the product of outer·(t² + 1) + middle·t over the roots t of a monic h."""
    powers = [2, -middle]  # outer^k·(r^k + r^−k), where r is a root of that quadratic
    while len(powers) < len(h):
        powers.append(-middle * powers[-1] - outer**2 * powers[-2])
    sums = [sum(c * d for c, d in zip(h, h[k:], strict=False)) for k in range(len(h))]
    terms = [sums[0], *(n * power for n, power in zip(sums[1:], powers[1:], strict=True))]
    return horner(terms[::-1], outer)


def _cycles() -> Iterator[Case]:
    def cycle(start: int, degree: int) -> list[int]:
        powers = (start * pow(2, k, degree) % degree for k in range(degree))
        return sorted({min(i, degree - i) for i in powers})

    stated = {(1, 5): [1, 2], (1, 7): [1, 2, 3], (1, 17): [1, 2, 4, 8], (3, 17): [3, 5, 6, 7]}
    for (start, degree), members in stated.items():
        yield {"ℓ": degree, "i": start}, members, cycle(start, degree)
    for degree in (n for n in range(3, 588, 2) if not cas.ZZ(n).is_prime()):
        yield {"ℓ": degree}, False, len(cycle(1, degree)) == degree // 2


def _two_torsion(sides: Callable[[Any, XZ[Any]], tuple[Any, Any]]) -> Finding:
    return identity(
        lambda X, Z, a: sides(a, XZ(X, Z)),
        {"a": lambda X, Z, a: X**2 + a * X * Z + Z**2},
        nonzero=lambda a: [a**2 - 4],
    )


def _printed_a24(k: XZ[Any]) -> Any:
    return (k.x + k.z) ** 2 / ((k.x - k.z) ** 2 - (k.x + k.z) ** 2)


def _from_alpha(a: Any, k: XZ[Any]) -> tuple[Any, Any]:
    e, e24 = odd_forms.curve_from_alpha(k), odd_forms.a24_from_alpha(k)
    got = (k.x**2 + k.z**2) / -(k.x * k.z), _printed_a24(k), e.a / e.c, e24.a24 / e24.c24
    return got, (a, (a - 2) / 4, a, (a + 2) / 4)


def _brackets(X: Any, Z: Any, Xi: Any, Zi: Any) -> tuple[Any, Any]:
    first, second = (X - Z) * (Xi + Zi), (X + Z) * (Xi - Zi)
    ours = isogenies.criss_cross(isogenies.sum_diff(XZ(Xi, Zi)), isogenies.sum_diff(XZ(X, Z)))
    plain = 2 * (X * Xi - Z * Zi), 2 * (X * Zi - Xi * Z)
    return (first + second, first - second, ours), (plain, plain)


def _ratios(*stated: str) -> Finding:
    pairs = [(n, cycles, row[0]) for n, row in _CYCLES.items() for cycles in row[1:]]
    cases = (
        ({"points": n, "cycles": f"{top} / {bottom}"}, text, _decimal(Fraction(top, bottom)))
        for (n, top, bottom), text in zip(pairs, stated, strict=True)
    )
    return agree(Verdict.ARITHMETIC, "quotients of the published figures, to two decimals", cases)


def _decimal(value: Fraction) -> str:
    return f"{float(round(value, 2)):.2f}"
