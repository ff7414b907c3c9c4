"""The isogenies whose kernel contains (0, 0)."""

from collections.abc import Iterator
from typing import Any

from isoproof.claims.checks import Case, Satisfies, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.curves import above_origin, xonly
from isoproof.curves.xonly import XZ, CurveA24
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.sage_isogeny import Quotient
from isoproof.params.generate import make_parameters
from isoproof.prover.finding import Verdict
from isoproof.support.sources import RENES

_TOPIC = Topic("above-origin", RENES).at("the case that its formulas exclude")


def claims() -> list[Claim]:
    """Return the claims for degrees 2 and 4, and for whole chains."""
    four = above_origin.origin4_curve, above_origin.origin4_point
    return [
        _TOPIC.proved(
            "2",
            "origin2_point and origin2_curve are Vélu's isogeny with kernel (0, 0).",
            Satisfies(_degree_2, "isogeny:2:0"),
            above_origin.origin2_curve,
            above_origin.origin2_point,
        ),
        _TOPIC.proved(
            "4/plus",
            "origin4_point and origin4_curve are Vélu's isogeny with a generator at x = 1.",
            Satisfies(_degree_4, "isogeny:4:1"),
            *four,
        ),
        _TOPIC.proved(
            "4/minus",
            "After x ↦ −x and A ↦ −A, they are Vélu's isogeny with a generator at x = −1.",
            Satisfies(_degree_4_negated, "isogeny:4:-1"),
            *four,
        ),
        _TOPIC.exhaustive(
            "chains",
            "two_power_isogeny is Sage's isogeny for each cyclic kernel of order 4, 8, 16 or 32 of "
            "y² = x³ + 6x² + x over F_863², above (0, 0) or not.",
            lambda: agree(Verdict.EXHAUSTIVE, "codomains and three images", _chains()),
        ),
    ]


def _degree_2(X1: Any, Z1: Any, a: Any, s: Any, C: Any) -> Any:
    e, kernel = above_origin.origin2_curve(XZ((s - a) * C, 2 * C))
    return above_origin.origin2_point(XZ(X1, Z1), kernel), xonly.ac_from_a24(e)


def _degree_4(X1: Any, Z1: Any, A24plus: Any, C24: Any) -> Any:
    e = CurveA24(A24plus, C24)
    return above_origin.origin4_point(XZ(X1, Z1), e), xonly.ac_from_a24(
        above_origin.origin4_curve(e)
    )


def _degree_4_negated(X1: Any, Z1: Any, A24minus: Any, C24: Any) -> Any:
    return _degree_4(-X1, Z1, -A24minus, C24)


def _chains() -> Iterator[Case]:
    params = make_parameters("2^5*3^3-1")
    curve, (own, other) = Montgomery(params.A, params.B), params.bases
    start = Quotient.trivial(curve, [other.P, other.Q, other.difference])
    scale = params.field.element(2, 3)
    e, points = xonly.CurveAC(scale * params.A, scale), [*map(xonly.point, other.triple)]
    for exponent in (2, 3, 4, 5):
        order = 2**exponent
        p, q = (curve.to_sage(point) * (32 // order) for point in (own.P, own.Q))
        kernels = [(p, q, k) for k in range(order)] + [(q, p, k) for k in range(0, order, 2)]
        for first, second, k in kernels:
            x = (first + k * second)[0]
            (a, c), images = above_origin.two_power_isogeny(
                e, XZ(scale * x, scale), exponent, points
            )
            expected = start.modulo(first, second, k, order)
            same = expected.has_model(a / c, [image.x / image.z for image in images])
            yield {"p": params.p, "order": order, "kernel x": x}, same, True
