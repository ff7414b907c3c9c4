"""Prove an identity in the kernel polynomial of a generic odd isogeny, by one power series.

Let F be a polynomial over Z in a and in the coefficients of the monic kernel polynomial h of a
cyclic subgroup of order ℓ of y² = x³ + ax² + x. There are m such subgroups, and the product N(a) of
F over all of them is a polynomial in a, since every division polynomial is monic up to a constant.

1. The degree of N is bounded by running F on degrees. The product of all h is a known product of
   division polynomials, whose degree in a bounds, by Gauss's lemma, the growth of all h together.
2. Near the singular curve a = −2, one subgroup is found as power series in s, where a + 2 is a
   series in s^ℓ of order ℓ. Theta series only suggest it: Hensel's lemma makes it a true root of
   the division polynomial. Turning s by the ℓ-th roots of unity gives ℓ different subgroups.
3. So N vanishes at a = −2 at least to the order of F in s. If that exceeds the bound, N is 0.
4. Then F is 0 at one subgroup, and so at all, since the points of order ℓ are conjugate over Q(a).

The identity then holds in every characteristic that does not divide 2ℓ: there the curves with a
point of order ℓ form a flat family over Z. The code checks every premise of steps 1 to 4.
"""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from isoproof.algebra import cas
from isoproof.oracles.x_line import multiple
from isoproof.prover.finding import Finding, Verdict
from isoproof.support.errors import IsoproofError

# Returns both sides of an identity from a, the coefficients of h (the constant one first) and x.
# It may only add, subtract and multiply.
Sides: TypeAlias = Callable[[Any, Sequence[Any], Any], tuple[Any, Any]]


def prove_for_kernels(degree: int, identities: Sequence[Sides]) -> Finding:
    """Prove identities for every cyclic kernel of an odd degree, or refute one of them."""
    sizes = [_degrees(sides, degree // 2) for sides in identities]
    subgroups, growth = _subgroups(degree), _growth(degree)
    bounds = [size.a * subgroups + size.h * growth for size in sizes]
    a, h = _generic_kernel(degree, max(bounds) + 1)
    for sides, size, bound in zip(identities, sizes, bounds, strict=True):
        short_a, *short_h = (series.add_bigoh(bound + 1) for series in (a, *h))
        for x in range(-(size.x // 2), size.x - size.x // 2 + 1):
            got, expected = sides(short_a, short_h, x)
            if (got - expected).valuation() <= bound:
                return _refute(degree, sides)
    return Finding(
        Verdict.PROVED,
        f"power series at a cusp, past a bound of {max(bounds)} on the number of zeros",
        tuple(int(p) for p in cas.ZZ(2 * degree).prime_divisors()),
        ("a^2 - 4",),
    )


@dataclass(frozen=True)
class _Degrees:
    """Upper bounds on the degrees of a polynomial: in a, in all coefficients of h, and in x."""

    a: int = 0
    h: int = 0
    x: int = 0

    def __add__(self, other: "_Degrees | int") -> "_Degrees":
        if isinstance(other, int):
            return self
        return _Degrees(max(self.a, other.a), max(self.h, other.h), max(self.x, other.x))

    def __mul__(self, other: "_Degrees | int") -> "_Degrees":
        if isinstance(other, int):
            return self
        return _Degrees(self.a + other.a, self.h + other.h, self.x + other.x)

    def __pow__(self, n: int) -> "_Degrees":
        _require(n >= 0, "an identity must not divide")
        return _Degrees(n * self.a, n * self.h, n * self.x)

    def __neg__(self) -> "_Degrees":
        return self

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__


def _degrees(sides: Sides, d: int) -> _Degrees:
    got, expected = sides(_Degrees(a=1), [_Degrees(h=1)] * d + [_Degrees()], _Degrees(x=1))
    return _Degrees() + got + expected  # type: ignore[no-any-return]


@functools.cache
def _exact_order(order: int) -> Any:
    """Return the polynomial in x over Z[a] whose roots belong to the points of this odd order."""
    ring = cas.ZZ["a"]["x"]
    psi = cas.pari("n -> elldivpol(ellinit([0, 'a, 0, 1, 0]), n)")(order)
    for divisor in cas.ZZ(order).divisors()[1:-1]:
        psi /= cas.pari(_exact_order(int(divisor)))
    result = ring([ring.base_ring()(c.Vecrev().sage()) for c in psi.Vecrev()])
    _require(result.leading_coefficient().is_constant(), "the x-coordinates are integral over Q[a]")
    return result


def _subgroups(order: int) -> int:
    """Return the number of cyclic subgroups of an odd order."""
    return int(2 * _exact_order(order).degree() // cas.euler_phi(order))


def _growth(degree: int) -> int:
    """Return the degree in a of the product of all kernel polynomials."""
    return sum(
        _subgroups(degree) // _subgroups(order) * max(int(c.degree()) for c in _exact_order(order))
        for order in map(int, cas.ZZ(degree).divisors()[1:])
    )


def _generic_kernel(degree: int, terms: int) -> tuple[Any, list[Any]]:
    """Return a and the coefficients of one kernel polynomial, as series with so many terms."""
    psi = _exact_order(degree)
    sample = cas.QQ["x"]([c(3) for c in psi])
    _require(sample.is_irreducible(), "the points of this order are conjugate")

    lost = psi.degree()  # at most, in Hensel's lemma; the group law loses a few terms at each step
    precision = max(terms + 8 * degree, lost + 1) + lost
    t, double = (_theta_x(degree, i, precision) for i in (1, 2))
    a = (t**2 - 1) ** 2 / (4 * t**2 * double) - t - 1 / t
    _require((a + 2).valuation() == degree, "a + 2 has order ℓ")
    _require(all(n % degree == 0 for n in a.exponents()), "a is a series in s^ℓ")

    slope = _evaluate(psi.derivative(), a.add_bigoh(lost + 1), t.add_bigoh(lost + 1))
    order = _evaluate(psi, a, t).valuation()
    _require(slope != 0 and order > 2 * slope.valuation(), "Hensel's lemma applies")
    root = t.add_bigoh(order - slope.valuation()).laurent_series()
    h = [c.power_series() for c in _kernel_polynomial(a.laurent_series(), root, degree)]
    _require(min(c.prec() for c in h) >= terms, "the series are long enough")
    _require(h[-2][1] != 0, "the ℓ turned subgroups differ")
    return a, h


def _theta_x(degree: int, i: int, precision: int) -> Any:
    """Return x = (θ(−z) / θ(z))² at z = sⁱ, on Tate's curve with q = s^ℓ."""
    ring = cas.PowerSeriesRing(cas.QQ, "s")
    even, odd = [0] * precision, [0] * precision
    for k in range(-math.isqrt(precision) - 1, math.isqrt(precision) + 2):
        if (exponent := degree * k * (k - 1) // 2 + i * k) < precision:
            (odd if k % 2 else even)[exponent] += 1
    plus, minus = ring(even, precision), ring(odd, precision)
    return ((plus + minus) / (plus - minus)) ** 2


def _evaluate(psi: Any, a: Any, x: Any) -> Any:
    powers = [a.parent().one()]
    while len(powers) <= max(c.degree() for c in psi):
        powers.append(powers[-1] * a)
    return horner([sum(n * powers[i] for i, n in c.dict().items()) for c in psi], x)


def horner(coefficients: Sequence[Any], x: Any) -> Any:
    """Return the value at x of a polynomial, whose constant coefficient comes first."""
    return functools.reduce(lambda value, c: value * x + c, reversed(coefficients), 0)


def _kernel_polynomial(a: Any, t: Any, degree: int) -> list[Any]:
    """Return the coefficients of h for the generator with x-coordinate t, by the group law."""
    h = [t.parent().one()]
    for i in range(1, degree // 2 + 1):
        root = multiple(a, i, t)
        h = [low - root * high for low, high in zip([0, *h], [*h, 0], strict=True)]
    return h


def _refute(degree: int, sides: Sides) -> Finding:
    """Return a case over the smallest prime field in which the sides differ."""
    for p in cas.prime_range(5, 400):
        field = cas.GF(p)
        for a in (a for a in field if a**2 != 4 and degree % p):
            psi = field["x"]([c(a) for c in _exact_order(degree)])
            for t in sorted(psi.roots(multiplicities=False)):
                h = _kernel_polynomial(a, t, degree)
                for x in field:
                    got, expected = sides(a, h, x)
                    if got != expected:
                        values = {"p": p, "a": a, "kernel x": t, "x": x}
                        values |= {"got": got, "expected": expected}
                        shown = {name: str(value) for name, value in values.items()}
                        method = f"a power series at a cusp is not 0; evaluated over F_{p}"
                        return Finding(Verdict.REFUTED, method, counterexample=shown)
    return Finding(Verdict.UNDECIDED, "the series is not 0, but no small counterexample was found")


def _require(holds: bool, premise: str) -> None:
    if not holds:
        raise IsoproofError(f"a premise of the proof at a cusp fails: {premise}")
