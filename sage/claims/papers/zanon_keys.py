"""Zanon et al.'s decomposition of keys, bases of order 3^e, costs of searches, and tripling."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from isoproof.algebra.formula import formula_of
from isoproof.claims._small_curves import (
    curves_of,
    described,
    supersingular_curves,
    triple_generates,
)
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.compression import baselines, three_torsion
from isoproof.compression.points import Torsion
from isoproof.compression.precomputed_basis import Matrix
from isoproof.costs import compression
from isoproof.costs.tables.zanon_compression import RATIOS
from isoproof.curves import xonly
from isoproof.curves.xonly import XZ
from isoproof.fields.integers import strip
from isoproof.oracles import velu
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import PariCurve
from isoproof.params.bases import Group
from isoproof.params.generate import make_parameters
from isoproof.protocols.compressed_sidh import CompressedSidh
from isoproof.protocols.sidh import Sidh
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.sources import ZANON

_PAPER = Topic("zanon", ZANON)
_BASIS_PRIMES = (23, 37, 47, 71, 73, 107, 109)
_TOY_SETS = ("2^4*3^3-1", "2^4*3^3+1")
_M, _N = 372, 239


def _decomposition() -> Finding:
    def cases() -> Iterator[Case]:
        params = make_parameters(_TOY_SETS[0])
        assert params.sidh
        start = Montgomery(params.A, params.B)
        for own, other in (params.sidh, params.sidh[::-1]):
            n, public = other.order, PariCurve(start).tate(other.order, other.P, other.Q)
            for k in range(own.order):
                kernel = start.add(own.P, start.mul(k, own.Q))
                assert kernel
                a, xs = velu.isogeny(params.A, kernel[0], own.prime, own.exponent, other.triple)
                group = Group(params.field, a, params.field(1), params.sign)
                law, tate = group.curve, functools.partial(group.tate, n)
                p, q = group.lift_triple(xs)
                # S is any point, and R its multiple in the torsion.
                s, h0, cofactor = next(group.seeded_points()), tate(p, q), group.exponent // n
                logarithm = {h0**e: e for e in range(n)}
                c, d = (cofactor * logarithm[z] for z in (1 / tate(q, s), tate(p, s)))
                got = h0, law.add(group.mul(c, p), group.mul(d, q))
                yield (
                    {"p": params.p, "order": n, "k": k},
                    got,
                    (public**own.order, group.mul(cofactor, s)),
                )

    return agree(
        Verdict.EXHAUSTIVE, "PARI's pairings, for every key of both sides at p = 431", cases()
    )


def _transmitted(printed: bool) -> Finding:
    def sides(c0: Any, d0: Any, c1: Any, d1: Any) -> tuple[Any, Any]:
        a0, b0, a1, b1 = inverse = Matrix(c0, d0, c1, d1).adjugate()
        product = inverse.times(Matrix(c0, d0, c1, d1))
        sent = (d0 / c0, c1 / c0, d1 / c0) if printed else (-d0 / d1, -c1 / d1, c0 / d1)
        scalar = (c0 * d1 - c1 * d0, 0 * c0, 0 * c0, c0 * d1 - c1 * d0)
        return (sent, tuple(product)), ((b0 / a0, a1 / a0, b1 / a0), scalar)

    return identity(sides, nonzero=lambda c0, d0, c1, d1: [c0, d1, c0 * d1 - c1 * d0])


def _printed_kernel() -> Finding:
    def cases() -> Iterator[Case]:
        sidh = CompressedSidh(make_parameters(_TOY_SETS[0]))
        for k, secret in itertools.product(range(27), range(16)):
            key = sidh.bob.public_key(k)  # its second byte is a1/a0, unless the swap bit is set
            if key[-3] < 128:
                got = "a unit" if (1 + secret * key[1]) % 2 else "no unit"
                yield {"p": 431, "a1/a0": key[1], "sk": secret}, got, "a unit"

    return agree(Verdict.EXHAUSTIVE, "every pair of keys at p = 431", cases())


def _exchanges() -> Finding:
    def cases() -> Iterator[Case]:
        for params in map(make_parameters, _TOY_SETS):
            plain, compressed = Sidh(params), CompressedSidh(params)
            sides = (plain.alice, compressed.alice), (plain.bob, compressed.bob)
            for (sender, packer), (receiver, unpacker) in (sides, sides[::-1]):
                for k in range(sender.basis.order):
                    triple = sender.public_key(k)
                    key = packer.compress(triple)
                    for secret in range(receiver.basis.order):
                        at = {"p": params.p, sender.basis.name: k, receiver.basis.name: secret}
                        expected = receiver.shared(secret, triple, validate=False)
                        yield at, unpacker.shared(secret, key), expected

    return agree(Verdict.EXHAUSTIVE, "every pair of secrets at p = 431 and p = 433", cases())


def _three_power_bases() -> Finding:
    def cases() -> Iterator[Case]:
        for at, group, a in curves_of(_BASIS_PRIMES):
            torsion = Torsion(group.field, group.sign, 3, strip(3, group.exponent)[1])
            triple, hint = three_torsion.naive_basis(torsion, a)
            p, q = baselines.descent_basis(torsion, a)
            got = triple_generates(group, 3, triple), group.generates(3, p, q)
            yield (
                at,
                (got, three_torsion.basis_from_hint(group.field, a, hint)),
                ((True, True), triple),
            )

    return agree(Verdict.EXHAUSTIVE, described(_BASIS_PRIMES), cases())


def _figures(*cases: tuple[str, str, float | Fraction]) -> Finding:
    """Compare stated figures with computed ones, to the stated number of decimals."""
    return agree(
        Verdict.ARITHMETIC,
        f"arithmetic on the paper's own formulas, at m = {_M}, n = {_N}",
        (
            ({"figure": name}, stated, f"{float(value):.{len(stated.partition('.')[2])}f}")
            for name, stated, value in cases
        ),
    )


def _entangled_ratio(stated: str, hinted: bool) -> Finding:
    m, n = _M, _N
    plain = 0.8 * (10 * m + 10 * n + 6) + 48 * m + 106 * n + 54 + 200
    search = 0.8 * (4 * m + 4 * n + 2) + 4 * n + 23 + 100
    from_hint = 0.8 * 2 * (m + n) + 2 * n + 15 + 100
    return _figures(("speed-up", stated, plain / (from_hint if hinted else search)))


def _naive_ratio(printed: bool) -> Finding:
    """Section 4's totals, with an inversion as 100 products and a sum as 0.1."""
    m, n = _M, _N
    naive = 200 + 39.425 * m + 82.8 * n + 18.05 + 0.1 * (76.125 * m + 160.125 * n - 2.29)
    itemised = 0.8 + 13 + 3 * 1.6  # the multiple of m in L + m·D + 3E
    filtered = 4 / 3 * (17.8 * m + 37.8 * n + 45.3) + (17.8 * m + 37.8 * n + 39.3) / 9
    sums = 4 / 3 * (29 * m + 61 * n + 67.5) + (29 * m + 61 * n + 57.5) / 9 + 29 * m + 61 * n + 126
    first = (31.2 if printed else itemised) * m + 39.6 * n + 78.2
    return _figures(("ratio", "0.89", naive / (100 * (8 + 1 / 3) + filtered + first + 0.1 * sums)))


def _overflow(first: str) -> Finding:
    bits = (255 * math.log2(rejected) for rejected in (9, 3))
    return _figures(*zip(("first point", "second point"), (first, "404.2"), bits, strict=True))


def _counted_ratios(runs: int) -> Finding:
    params = make_parameters("p751")
    means = {
        name: compression.mean([compression.products(cost, params.field) for cost in costs])
        for name, costs in compression.basis_costs(params, runs).items()
    }
    notes, cases = [], []
    for name, (baseline, published) in RATIOS.items():
        gain = means[baseline] / means[name]
        notes.append(
            f"{baseline} / {name}: {gain.value:.2f} ± {gain.error:.2f}"
            + (f", published {published}" if published else "")
        )
        if published and baseline == "plain":
            cases.append(({"ratio": notes[-1]}, abs(gain.value - published) < 3 * gain.error, True))
    finding = agree(Verdict.SAMPLED, f"counted runs on {runs} seeded curves at p751", cases)
    return dataclasses.replace(finding, notes=tuple(notes))


def _tripling(tripled: Callable[[XZ[Any], Any], XZ[Any]]) -> Finding:
    def sides(a: Any, x: Any, z: Any) -> tuple[Any, Any]:
        curve = Montgomery(a, x / z * ((x / z) ** 2 + a * x / z + 1))
        triple = curve.mul(3, (x / z, x**0))
        assert triple
        got = tripled(XZ(x, z), a)
        return got.x / got.z, triple[0]

    return identity(sides, nonzero=lambda a, x, z: [a**2 - 4, x, z])


def _algorithm_7_1(p: XZ[Any], a: Any, factor: int) -> XZ[Any]:
    t1, t2 = p.x**2, p.z**2
    t3 = t1 + t2
    t4 = 2 * a * ((p.x + p.z) ** 2 - t3) + factor * t3
    t3 = (t1 - t2) ** 2
    return XZ(p.x * (t2 * t4 - t3) ** 2, p.z * (t1 * t4 - t3) ** 2)


def _corrected_tripling() -> Finding:
    counts = str(formula_of(xonly.x_tpl_affine).program.cost).split(" + ")[:2]
    return all_of(
        [
            _tripling(functools.partial(_algorithm_7_1, factor=4)),
            _tripling(lambda p, a: xonly.x_tpl_affine(p, a / 2)),
            agree(Verdict.PROVED, "exact count of operations", [({}, counts, ["5M", "6S"])]),
        ]
    )


def _distorted(group: Group, p: Any) -> Any:
    return -p[0], group.field.element(0, 1) * p[1]


def _span(printed: bool) -> Finding:
    def cases() -> Iterator[Case]:
        for p in (23, 47, 71):
            group = next(g for g in supersingular_curves(p) if g.curve.a == 0)
            m, law = strip(2, p + 1)[1], group.curve
            rational = (x for x in range(p) if group.field.base.is_square(x**3 + x))
            for point in (group.lift(group.field(x)) for x in rational):
                if group.mul(2**m, point) is None and group.mul(2 ** (m - 1), point):
                    multiples = [
                        [law.mul(k, q) for k in range(2**m)]
                        for q in (point, _distorted(group, point))
                    ]
                    size = len(set(itertools.starmap(law.add, itertools.product(*multiples))))
                    yield {"p": p, "P": point}, 2 ** (2 * m - 1 - printed), size

    return agree(Verdict.EXHAUSTIVE, "every P of order 2^m over F_p, for p = 23, 47, 71", cases())


def _section_8_basis() -> Finding:
    field = make_parameters("p751").field
    group = Group(field, field(0), field(1), 1)
    point = group.lift(field.element(5, 1))
    cases: list[Case] = [({}, group.generates(2, point, _distorted(group, point)), True)]
    return agree(Verdict.PROVED, "PARI's multiples of the two points at p751", cases)


def claims() -> list[Claim]:
    """Return the claims."""
    at = _PAPER.at
    partial = functools.partial
    counted = "counted runs give the speed-ups 15.92 and 29.9, within three standard errors"
    return [
        at("Sections 2 and 3.1").exhaustive(
            "equation-4",
            "h0 is the public pairing to the power deg φ, and two more pairings give a point's "
            "coordinates, whose cofactor need not be cleared",
            _decomposition,
        ),
        at("Sections 2 and 3.1").proved(
            "section-3.1/triple",
            "the ratios that decompression needs are (−d0, −c1, c0) / d1, without the determinant",
            partial(_transmitted, printed=False),
        ),
        at("Section 3.1").fails(
            "section-3.1/triple", "they are (d0, c1, d1) / c0", partial(_transmitted, printed=True)
        ),
        at("Section 3.1").exhaustive(
            "section-3.1/kernel",
            "dividing by whichever coefficient is a unit, decompression keeps the shared secret",
            _exchanges,
        ),
        at("Section 3.1").fails(
            "section-3.1/kernel", "1 + sk·a1/a0 can be inverted", _printed_kernel
        ),
        at("Section 3").arithmetic(
            "section-3/speed-up",
            "the cost formulas make the entangled basis 15.92 times as fast as the plain one",
            partial(_entangled_ratio, "15.92", hinted=False),
        ),
        at("Section 4.2").arithmetic(
            "section-4.2/speed-up",
            "with the hint, they make it 30.8 times as fast",
            partial(_entangled_ratio, "30.8", hinted=True),
        ),
        at("Section 4.2").fails(
            "section-4.2/speed-up",
            "with the hint, the cost formulas make it 29.9 times as fast",
            partial(_entangled_ratio, "29.9", hinted=True),
        ),
        at("Sections 3 and 4").sampled(
            "section-4/counted", counted, partial(_counted_ratios, 200), on_request=True
        ),
        at("Sections 4 and 4.1").exhaustive(
            "section-4/bases",
            "the naive search and 3-descent end with a basis, and the hint rebuilds the naive one",
            _three_power_bases,
        ),
        at("Section 4").arithmetic(
            "section-4/ratio",
            "with the 18.6m of its itemised steps, the naive search costs 0.89 of 3-descent",
            partial(_naive_ratio, printed=False),
        ),
        at("Section 4").fails(
            "section-4/ratio",
            "with 31.2m in the cost of 3-descent, the ratio is 0.89",
            partial(_naive_ratio, printed=True),
        ),
        at("Section 4.1").arithmetic(
            "section-4.1/overflow",
            "255 candidates fail with the chances 2^−808.3 and 2^−404.2",
            partial(_overflow, "808.3"),
        ),
        at("Section 4.1").fails(
            "section-4.1/overflow", "the first chance is 2^−811.5", partial(_overflow, "811.5")
        ),
        at("Algorithm 7.1").proved(
            "algorithm-7.1",
            "with 4·t3 in line 3 it triples a point, as x_tpl_affine does in 5M + 6S",
            _corrected_tripling,
            xonly.x_tpl_affine,
        ),
        at("Algorithm 7.1").fails(
            "algorithm-7.1",
            "it triples a point",
            lambda: _tripling(partial(_algorithm_7_1, factor=1)),
        ),
        at("Section 8").exhaustive(
            "section-8/span",
            "P over F_p of order 2^m and its distortion image span 2^(2m−1) points",
            partial(_span, printed=False),
        ),
        at("Section 8").fails(
            "section-8/span",
            "they span the 2^(2m−2) points of E[2^(m−1)]",
            partial(_span, printed=True),
        ),
        at("Section 8").proved(
            "section-8/basis",
            "the point at 5 + i and its distortion image give a basis of the 2^372-torsion",
            _section_8_basis,
        ),
    ]
