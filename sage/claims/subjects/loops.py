"""The ladders and the chains of isogenies: loops around proved formulas."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

from isoproof.algebra import cas
from isoproof.claims.checks import Case, Satisfies, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.curves.chain import isogeny_chain
from isoproof.curves.ladders import ladder, ladder_pair, three_point_ladder
from isoproof.curves.xonly import XZ, CurveA24, CurveAC
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.sage_isogeny import Quotient
from isoproof.oracles.x_line import cubic, multiple
from isoproof.params.generate import make_parameters
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of
from isoproof.support.seeded import Stream
from isoproof.support.sources import MONTGOMERY, SIKE

_SCALARS = range(2, 8)
# A prime, the degree's prime, and by how much its exponent falls short of the torsion's.
_CHAINS = (("p434", 2, 1), ("p441+", 3, 0))


def claims() -> list[Claim]:
    """Return the ladders for small scalars and over small fields, and the chains at full size."""
    topic = Topic("curves", MONTGOMERY)
    ladders = [
        topic.proved(
            "ladder/generic",
            f"ladder_pair gives x([k]P) for k = {_SCALARS[0]} to {_SCALARS[-1]}.",
            lambda: all_of(Satisfies(_fixed_ladder(k), f"xmul:{k}")() for k in _SCALARS),
        ),
        topic.exhaustive(
            "ladder/small-fields",
            "ladder gives x([k]P), for O and (0, 0) too.",
            lambda: agree(Verdict.EXHAUSTIVE, "every a, x and −2 ≤ k ≤ 20 over F_13", _ladders(13)),
        ),
        topic.exhaustive(
            "three-point-ladder",
            "three_point_ladder gives x(P + [k]Q), if no P + [m]Q is O or (0, 0).",
            lambda: agree(Verdict.EXHAUSTIVE, "every a, P, Q and k < 8 over F_11", _triples(11)),
        ),
    ]
    chains = [
        Topic("curves", SIKE).sampled(
            f"chain/{preset}-{prime}",
            f"At {preset}, isogeny_chain gives Sage's codomain and images, for a kernel of "
            + (f"order {prime}^(e − {less})." if less else f"the full order {prime}^e."),
            functools.partial(_chain, preset, prime, less),
        )
        for preset, prime, less in _CHAINS
    ]
    return [*ladders, *chains]


def _fixed_ladder(k: int) -> Any:
    return lambda X1, Z1, A24plus, C24: ladder_pair(k, XZ(X1, Z1), CurveA24(A24plus, C24))[0]


def _projective(x: Any, scale: Any) -> XZ[Any]:
    return XZ(scale, 0 * scale) if x is None else XZ(x * scale, scale)


def _affine(p: XZ[Any]) -> Any:
    return p.x / p.z if p.z else None if p.x else "(0 : 0)"


def _ladders(p: int) -> Iterator[Case]:
    field = cas.GF(p)
    for a, x, k in itertools.product(field, [None, *field], range(-2, 21)):
        if a**2 != 4:
            got = ladder(k, _projective(x, field(3)), CurveA24(2 * (a + 2), field(8)))
            yield {"p": p, "a": a, "x": x, "k": k}, _affine(got), multiple(a, k, x)


def _triples(p: int) -> Iterator[Case]:
    field = cas.GF(p)
    for a in (a for a in field if a**2 != 4):
        curve = Montgomery(a, field(1))
        points: list[Point] = [(x, y) for x in field for y in field if y**2 == cubic(a, x)]
        for first, second in itertools.product(points, [None, *points]):
            coset = [first]
            while len(coset) < 8 or coset[-1] != first:
                coset.append(curve.add(coset[-1], second))
            if all(point and point[0] for point in coset):
                triple = (first, second, curve.sub(first, second))
                given = [_projective(point and point[0], field(2)) for point in triple]
                for k, point in enumerate(coset[:8]):
                    got = three_point_ladder(k, given[0], given[1], given[2], (a + 2) / 4)
                    inputs = {"p": p, "a": a, "P": first, "Q": second, "k": k}
                    yield inputs, _affine(got), point and point[0]


def _chain(preset: str, prime: int, less: int) -> Finding:
    params, stream = make_parameters(preset), Stream("chain", preset)
    own, other = params.bases[:2] if params.bases[0].prime == prime else params.bases[1::-1]
    curve, k = Montgomery(params.A, params.B), stream.below(own.order)
    p, q = (prime**less * curve.to_sage(point) for point in (own.P, own.Q))
    points = [other.P, other.Q, other.difference]
    expected = Quotient.trivial(curve, points).modulo(p, q, k, own.order // prime**less)

    kernel: Any = curve.from_sage(p + cas.ZZ(k) * q)
    generator, *given = (_projective(x, params.field.random(stream)) for x, _ in (kernel, *points))
    start = CurveAC(*_projective(params.A, params.field.random(stream)))
    codomain, images = isogeny_chain(start, generator, prime, own.exponent - less, given)
    same = expected.has_model(codomain.a / codomain.c, [_affine(image) for image in images])
    method = 'one seeded kernel and three points, against isogeny(algorithm="factored")'
    return agree(Verdict.SAMPLED, method, [({"p": preset, "k": k}, same, True)])
