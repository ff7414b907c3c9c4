"""Nanjo et al. on their fields and primes: Lemma 1, Tables 2 and 3, Section 3.3, Appendix C."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from isoproof.algebra import cas
from isoproof.algebra.counting import Cost, Unit
from isoproof.algebra.ring import Kind, Pair
from isoproof.claims.checks import Case, agree, are_prime
from isoproof.claims.claim import Claim, Topic
from isoproof.costs.tables import _nanjo_published as published
from isoproof.costs.tables._nanjo_published import Condition
from isoproof.costs.units import parse_counts
from isoproof.curves import models
from isoproof.fields.extension import EXTENSIONS, Extension, extension_named
from isoproof.params.expression import parse
from isoproof.params.generate import make_parameters
from isoproof.params.primality import is_probable_prime
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import NANJO

_PAPER = Topic("nanjo", NANJO)

_PRIMES = {434: "2^216*3^137-1", 441: "2^216*3^137*139+1"}
_EARLIER_PRIMES = {758: "2^378*3^237*17-1", 759: "2^378*3^236*89+1"}
_WITHOUT_COFACTOR = {453: "2^220*3^147+1", 535: "2^268*3^168+1", 747: "2^372*3^236+1"}

# Appendix C: the words of the coefficient a that are legible.
_LEGIBLE = (
    "00627426 b720ddfa 4e7970c2 25f07717 f583111e 9cba318c 9bba7fcd d4e49249 "
    "24924924 92492492 49249249 24924924 92492492"
)


def claims() -> list[Claim]:
    """Return the claims of Sections 3 and 4.1 and of Appendix C."""
    at = _PAPER.at
    lemma = published.LEMMA_1 | {"OEF_x2+2": (8, [5, 7])}
    minus, plus = published.TABLE_3[-1], published.TABLE_3[1]
    swapped = minus | {"OEF_x2+3": minus["OEF_x2-3"], "OEF_x2-3": minus["OEF_x2+3"]}
    return [
        at("Lemma 1").proved(
            "lemma-1",
            "Each of the eleven moduli is irreducible exactly for the residues of p in the lemma's "
            "proof, with p ≡ 5, 7 mod 8 for x² + 2. Extension.condition derives them.",
            lambda: _conditions(lemma),
        ),
        at("Lemma 1").fails(
            "lemma-1",
            "x² + 2 is irreducible exactly if p ≡ 5, 7 mod 12.",
            lambda: _conditions(published.LEMMA_1),
        ),
        at("Table 3").proved(
            "table-3",
            "For p = 2^a·3^b·f ± 1 with a ≥ 3 and b ≥ 1, the fields apply as in the table, except "
            "that for the sign − x² + 3 applies and x² − 3 does not.",
            lambda: all_of((_conditions(swapped, -1, 24), _conditions(plus, 1, 24))),
        ),
        at("Table 3").fails(
            "table-3",
            "for p = 2^a·3^b·f − 1, x² − 3 applies and x² + 3 does not.",
            lambda: _conditions(minus, -1, 24),
        ),
        at("Table 2").proved(
            "table-2/counts",
            "Each field's product and square take the published products and squares, and no more "
            "additions and shifts together.",
            lambda: agree(Verdict.PROVED, "exact count of operations", _table_2()),
        ),
        at("Section 3.1").proved(
            "normal-basis",
            "The product of Appendix B for x² − x − 1 is right in the basis (γ, γ^p = 1 − γ).",
            lambda: _in_basis("EFN_x2-x-1", -1, -1, lambda g: 1 - g),
        ),
        at("Section 3.1").fails(
            "normal-basis",
            "an element of an EFN is a₀γ + a₁γ².",
            lambda: _in_basis("EFN_x2-x-1", -1, -1, lambda g: g**2),
        ),
        at("Section 4.2").proved(
            "same-cost-field",
            "The EFN whose product costs what that of x² + x + 1 does is x² − x + 1.",
            lambda: _in_basis("EFN_x2-x+1", 1, -1, lambda g: 1 - g),
        ),
        at("Section 4.2").fails(
            "same-cost-field",
            "that product is one of the field x² + x − 1.",
            lambda: _in_basis("EFN_x2-x+1", -1, 1, lambda g: -1 - g),
        ),
        at("Section 3.3").proved(
            "reduction",
            "For p = k ± 1, Montgomery's quotient (a + m·p) / R is (a ± m + k·m) / R.",
            lambda: _reduction(divided=True),
        ),
        at("Section 3.3").fails(
            "reduction", "that quotient is (a ± m) / R + k·m.", lambda: _reduction(divided=False)
        ),
        at("Equations 16 and 17, and Section 1").proved(
            "primes",
            "p434−, p441+, p758− and p759+ are primes of those lengths and ≡ 2, 3 mod 5, and 139 "
            "is the least cofactor f that makes 2^216·3^137·f + 1 prime.",
            lambda: all_of((_primes(_PRIMES | _EARLIER_PRIMES), _least_cofactor())),
        ),
        at("Section 5").proved(
            "primes-without-cofactor",
            "The paper asks for primes 2^a·3^b + 1. Those with (a, b) = (220, 147), (268, 168) and "
            "(372, 236) are prime and ≡ 2, 3 mod 5, so that x² − x − 1 applies.",
            lambda: _primes(_WITHOUT_COFACTOR),
        ),
        at("Appendix C").proved(
            "appendix-c",
            "For p441+ the legible words of a are those of −125/28, with b = −a and j = −3375. For "
            "δ = (γ + 2)³ and each of its cube roots, y² = x³ + δ^(2/3)·a·x + δ·b is isomorphic to "
            "the Montgomery curve of the parameter set, which has (p − 1)² points.",
            lambda: agree(Verdict.PROVED, "isomorphisms, and bases of all torsion", _twist()),
        ),
    ]


def _conditions(stated: Mapping[str, Condition], residue: int = 0, step: int = 1) -> Finding:
    """Compare conditions with Sage's factoring, at the least prime of each class that matters."""

    def cases() -> Iterator[Case]:
        for extension in EXTENSIONS:
            modulus, residues = stated[extension.name]
            period = math.lcm(4 * extension.discriminant, modulus, step)
            classes = (r for r in range(residue % step, period, step) if math.gcd(r, period) == 1)
            for p in sorted(_least_prime(r, period) for r in classes):
                polynomial = cas.GF(p)["x"]([extension.c0, extension.c1, 1])
                inputs = {"field": extension.name, "p": p, "factors": polynomial.factor()}
                yield inputs, _word(p % modulus in residues), _word(polynomial.is_irreducible())
            yield {"field": extension.name}, (modulus, residues), extension.condition(residue, step)

    method = "by reciprocity only p mod 4|D| matters; factored at one prime of each class"
    return agree(Verdict.PROVED, method, cases())


def _least_prime(residue: int, period: int) -> int:
    return next(n for n in itertools.count(residue, period) if n > 5 and is_probable_prime(n))


def _word(irreducible: bool) -> str:
    return "irreducible" if irreducible else "reducible"


def _table_2() -> Iterator[Case]:
    for extension, operation in itertools.product(EXTENSIONS, ("mul", "sqr")):
        item = extension.formulas[operation]
        counts = parse_counts(published.TABLE_2[extension.name][operation == "sqr"])
        stated, cost = Cost({key: int(n) for key, n in counts.items()}), item.program.cost
        excess = cost - stated
        inputs = {"formula": item.name, "counted": cost}
        yield inputs, (0, 0), (excess.of(Unit.MUL, Kind.FP), excess.of(Unit.SQR, Kind.FP))
        yield inputs, 0, max(0, excess.of(Unit.ADD) + excess.of(Unit.SHIFT))


def _in_basis(name: str, c0: int, c1: int, second: Any) -> Finding:
    """Check a field's product in the basis (γ, second(γ)), where γ² + c1·γ + c0 = 0."""
    product = extension_named(name).formulas["mul"].function

    def sides(a0: Any, a1: Any, b0: Any, b1: Any, gamma: Any) -> tuple[Any, Any]:
        a, b = Pair(a0, a1), Pair(b0, b1)
        got, left, right = (z.c0 * gamma + z.c1 * second(gamma) for z in (product(a, b), a, b))
        return got, left * right

    return identity(sides, {"gamma": lambda gamma: gamma**2 + c1 * gamma + c0})


def _reduction(divided: bool) -> Finding:
    def sides(sign: int, a: Any, m: Any, k: Any, R: Any) -> tuple[Any, Any]:
        return (a + sign * m) / R + (k * m / R if divided else k * m), (a + m * (k + sign)) / R

    return all_of(identity(functools.partial(sides, sign)) for sign in (1, -1))


def _primes(by_length: Mapping[int, str]) -> Finding:
    def cases() -> Iterator[Case]:
        for bits, text in by_length.items():
            p = parse(text).value()
            yield {"p": text}, (bits, True), (p.bit_length(), Extension(-1, -1).applies(p))

    return all_of((are_prime(*by_length.values()), agree(Verdict.PROVED, "computed", cases())))


def _least_cofactor() -> Finding:
    least = next(f for f in itertools.count(1) if is_probable_prime(2**216 * 3**137 * f + 1))
    return agree(Verdict.PROVED, "each smaller one fails a test of primality", [({}, 139, least)])


def _twist() -> Iterator[Case]:
    params = make_parameters("p441+", "EFN_x2-x-1")
    field, p = params.field, params.p
    a, b = map(int, models.weierstrass_with_j(field.base(-3375)))
    legible = _LEGIBLE.replace(" ", "")
    yield {"a": "−125/28"}, (legible, 0), (f"{a:0112x}"[: len(legible)], (28 * a + 125) % p)
    # Making the set has proved each basis by its pairing, so Hasse's bound leaves one order.
    yield {"torsion": "with a basis"}, p - 1, math.prod(basis.order for basis in params.bases)
    root = field.sage.gen() + 2
    yield {"δ": "(γ + 2)³"}, "no square", "a square" if field.is_square(root**3) else "no square"
    a4, a6 = models.weierstrass_curve(params.A, params.B)
    unity = field.sage["x"]([1, 1, 1]).any_root()
    for k in range(3):
        twisted4, twisted6 = (root * unity**k) ** 2 * a, root**3 * b
        scale = (a6 / twisted6) / (
            a4 / twisted4
        )  # u², if (x, y) ↦ (u²x, u³y) maps one to the other
        expected = twisted4 * scale**2 == a4 and field.is_square(scale)
        yield {"cube root": f"(γ + 2)·ω^{k}"}, True, expected
