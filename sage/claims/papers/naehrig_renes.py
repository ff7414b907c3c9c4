"""Naehrig and Renes's compressor: dual isogenies, lifted points and Miller loops from tables."""

import functools
import itertools
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from isoproof.algebra.ring import Pair
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.compression import duals, lines, points
from isoproof.compression.precomputed_basis import precomputed_basis
from isoproof.curves import isogenies
from isoproof.curves.affine import Affine
from isoproof.curves.xonly import XZ
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import PariCurve
from isoproof.oracles.x_line import multiple
from isoproof.params.generate import make_parameters
from isoproof.protocols.compressed_sidh import CompressedSidh
from isoproof.protocols.sidh import Sidh
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import identity
from isoproof.support.seeded import Stream
from isoproof.support.sources import NAEHRIG_RENES

_PAPER = Topic("naehrig-renes", NAEHRIG_RENES)
_ON_CURVE = {"v": lambda a, u, v: v**2 - u**3 - a * u**2 - u}
_BOTH_ON_CURVE = {**_ON_CURVE, "y": lambda a, x, y: y**2 - x**3 - a * x**2 - x}

Map = Callable[[XZ[Any]], XZ[Any]]


def _step(degree: int, k: XZ[Any]) -> tuple[Any, Any, Map, Map]:
    """Return the curve on which k has this order, the step's codomain, the step and its dual."""
    t = k.x / k.z
    if degree == 2:
        _, two = isogenies.isogeny2_curve(k)
        maps = (lambda p: isogenies.isogeny2_point(p, two)), (lambda p: duals.dual2_point(p, k))
        return -t - 1 / t, 2 - 4 * t**2, *maps
    if degree == 3:
        (_, three), back = isogenies.isogeny3_curve(k), duals.dual3_kernel(k)
        there, again = (functools.partial(isogenies.isogeny3_point, k=at) for at in (three, back))
        return (
            (1 - 6 * t**2 - 3 * t**4) / (4 * t**3),
            (1 + 18 * t**2 - 27 * t**4) / (4 * t),
            there,
            again,
        )
    (_, four), dual = isogenies.isogeny4_curve(k), duals.dual4_kernel(k)
    double = (t**2 + 1) / (2 * t)
    maps = (lambda p: isogenies.isogeny4_point(p, four)), (lambda p: duals.dual4_point(p, dual))
    return -double - 1 / double, 4 * t**4 - 2, *maps


def _composition(degree: int, sign: int = 1) -> Finding:
    def sides(t: Any, s: Any, x: Any, z: Any) -> tuple[Any, Any]:
        domain, codomain, step, dual = _step(degree, XZ(t * s, s))
        back, forth = dual(step(XZ(x * z, z))), step(dual(XZ(x * z, z)))
        got = sign * back.x / back.z, forth.x / forth.z
        return got, (multiple(domain, degree, x), multiple(codomain, degree, x))

    return identity(sides, nonzero=lambda t, s, x, z: [t, s, x, z, t**4 - 1, 9 * t**2 - 1])


def _lifting() -> Finding:
    def sides(a: Any, u: Any, v: Any, x: Any, y: Any, z: Any) -> tuple[Any, Any]:
        difference = Montgomery(a, a**0).sub((u, v), (x, y))
        assert difference
        found = points.difference_x(u, x, 4 * v * y, a)
        second = points.second_y(Affine(u, v), x, difference[0], a)
        got = points.y_squared(XZ(x * z, z), a), found.x / found.z, second.num / second.den
        return got, (z**4 * y**2, difference[0], y)

    return identity(sides, _BOTH_ON_CURVE, nonzero=lambda u, x: [u - x])


def _miller_factors(prime: int) -> Finding:
    """Compare a tabulated function with the chords and verticals of Miller's step, at (x, y)."""

    def sides(a: Any, u: Any, v: Any, x: Any, y: Any) -> tuple[Any, Any]:
        double = Montgomery(a, a**0).mul(2, (u, v))
        assert double
        tangent = y - v - (-double[1] - v) / (double[0] - u) * (x - u)  # through T and −[2]T
        if prime == 2:
            return lines.tangent_value(Affine(x, y), lines.tangent(Affine(u, v), a)), tangent
        chord = y - v - (double[1] - v) / (double[0] - u) * (x - u)
        linear, constant, of_y = lines.parabola(Affine(u, v), a)
        return (x**2 + linear * x + constant + of_y * y) * (x - double[0]), tangent * chord

    return identity(sides, _BOTH_ON_CURVE)


def _doubling_step() -> Finding:
    def sides(conjugate: Any, x: Any, y: Any, slope: Any, intercept: Any) -> tuple[Any, Any]:
        f: Any = SimpleNamespace(conjugate=lambda: conjugate)
        got = lines.table_doubling(f, Affine(x, y), lines.RationalTangent(slope, intercept))
        return got, conjugate**2 * lines.tangent_value(
            Affine(x, y), lines.AffineTangent(slope, intercept)
        )

    return identity(sides)


def _tripling_step() -> Finding:
    def sides(*values: Any) -> tuple[Any, Any]:
        *coordinates, a, b, c, i = values
        pairs = [Pair(*coordinates[k : k + 2]) for k in range(0, 10, 2)]
        f, g = (z.c0 - z.c1 * i for z in pairs[:2])
        xx, x, y = (z.c0 + z.c1 * i for z in pairs[2:])
        got = lines.table_tripling(
            pairs[0], pairs[1], pairs[2], pairs[3], pairs[4], lines.Parabola(a, b, c)
        )
        expected = f**3 * (xx + a * x + b + c * y), g**3 * (xx - a * x + b - c * i * y)
        return [z.c0 + z.c1 * i for z in got], expected

    names = [f"{name}{k}" for name in ("f", "g", "xx", "x", "y") for k in (0, 1)]
    return identity(sides, {"i": lambda i: i**2 + 1}, variables=[*names, "a", "b", "c", "i"])


def _coordinates() -> Finding:
    def cases() -> Iterator[Case]:
        for prime in (2, 3):
            fixed = precomputed_basis(make_parameters("2^4*3^3-1"), prime)
            assert fixed.two_power_lines or fixed.three_power_lines
            law, order = Montgomery(fixed.a, fixed.field(1)), fixed.torsion.order
            multiples = [[law.mul(k, point) for k in range(order)] for point in fixed.basis]
            for m, n in list(itertools.product(range(order), repeat=2))[1:]:
                point = law.add(multiples[0][m], multiples[1][n])
                assert point
                yield {"p": 431, "point": point}, fixed.coordinates(Affine(*point)), (m, n)

    return agree(Verdict.EXHAUSTIVE, "every point of order 2^e or 3^e at p = 431", cases())


def _tabulated_pairings() -> Finding:
    def cases() -> Iterator[Case]:
        for name, prime in itertools.product(("p434", "p610"), (2, 3)):
            fixed, stream = (
                precomputed_basis(make_parameters(name), prime),
                Stream("tables", name, prime),
            )
            law = Montgomery(fixed.a, fixed.field(1))
            xs = (fixed.field.random(stream) for _ in itertools.count())
            x = next(x for x in xs if fixed.field.is_square(law.y_squared(x)))
            point, tate = points.lift(fixed.field, fixed.a, x), PariCurve(law).tate
            expected = [tate(fixed.torsion.order, first, point) for first in fixed.basis]
            yield {"prime": name, "point": point}, fixed.pairings(point), expected

    return agree(Verdict.SAMPLED, "PARI's pairings with seeded points at p434 and p610", cases())


def _same_keys(verdict: Verdict, *names: str) -> Finding:
    def cases() -> Iterator[Case]:
        for params in map(make_parameters, names):
            plain, compressed, stream = Sidh(params), CompressedSidh(params), Stream("same keys")
            for party, packer in ((plain.alice, compressed.alice), (plain.bob, compressed.bob)):
                order = party.basis.order
                for k in range(order) if verdict is Verdict.EXHAUSTIVE else [stream.below(order)]:
                    pulled, pushed = packer.public_key(k), packer.compress(party.public_key(k))
                    yield {"p": params.name, party.basis.name: k}, pulled.hex(), pushed.hex()

    which = "every secret" if verdict is Verdict.EXHAUSTIVE else "seeded secrets"
    return agree(verdict, f"{which} at {', '.join(names)}", cases())


def claims() -> list[Claim]:
    """Return the claims."""
    at, partial = _PAPER.at, functools.partial
    dual_formulas: dict[int, tuple[Callable[..., Any], ...]] = {
        2: (duals.dual2_point,),
        3: (duals.dual3_kernel,),
        4: (duals.dual4_kernel, duals.dual4_point),
    }
    isogenies_slide, pairings_slide = "Compression and dual isogenies", "Quadruple Tate pairing"
    same = "pulling the basis back gives the very key of Zanon et al.'s compressor"
    return [
        *(
            at(isogenies_slide).proved(
                f"dual-{degree}",
                f"the {degree}-isogeny and its dual compose to [{degree}], in either order",
                partial(_composition, degree),
                *formulas,
            )
            for degree, formulas in dual_formulas.items()
        ),
        at(isogenies_slide).control(
            "dual-control",
            "the 2-isogeny's dual may land on the negated model",
            partial(_composition, 2, sign=-1),
        ),
        at(isogenies_slide).proved(
            "lifting",
            "one square root lifts R, S and R − S together, and gives x(R − S) from x(R) and x(S)",
            _lifting,
            points.y_squared,
            points.difference_x,
            points.second_y,
        ),
        at(pairings_slide).proved(
            "tangent",
            "a tabulated tangent is the line through T and −[2]T",
            partial(_miller_factors, 2),
            lines.tangent_value,
        ),
        at(pairings_slide).proved(
            "parabola",
            "a tabulated parabola is the tangent at T times the chord to [2]T over the vertical",
            partial(_miller_factors, 3),
        ),
        at(pairings_slide).proved(
            "doubling-step",
            "table_doubling multiplies the conjugate's square by the tangent",
            _doubling_step,
            lines.table_doubling,
        ),
        at(pairings_slide).proved(
            "tripling-step",
            "table_tripling serves P and ψ(P) from one parabola over F_p",
            _tripling_step,
            lines.table_tripling,
        ),
        at("Find α, β, γ, δ").exhaustive(
            "coordinates",
            "at [a]P + [b]Q the tables give τ(P, ·) = τ(P, Q)^b and τ(Q, ·) = τ(P, Q)^−a",
            _coordinates,
        ),
        at(pairings_slide).sampled(
            "pairings",
            "the tables give the reduced Tate pairings with any point",
            _tabulated_pairings,
        ),
        at(isogenies_slide).exhaustive(
            "same-key/small",
            same,
            partial(_same_keys, Verdict.EXHAUSTIVE, "2^4*3^3-1", "2^4*3^3+1", "2^3*3^2*5-1"),
        ),
        at(isogenies_slide).sampled(
            "same-key/large", same, partial(_same_keys, Verdict.SAMPLED, "p434", "p441+")
        ),
    ]
