"""The fast pairing loops against PARI. Where a loop must serve, its fallback is switched off."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from isoproof.claims._miller import Toy, shown, toy
from isoproof.claims.checks import Case, agree
from isoproof.oracles.group_law import Montgomery, Point
from isoproof.oracles.pari_curve import PariCurve
from isoproof.pairings.curve import Curve
from isoproof.pairings.pairing import FallbackError, Method, tate, weil
from isoproof.params.generate import make_parameters
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of

GENERAL_POSITION = (
    "if P has order n, Q is no multiple of P, and none of P, Q and P ± Q is (0, 0), it needs no "
    "fallback"
)


class Arguments(NamedTuple):
    """An order n, a point P that it kills and any Q, on a curve as the model and PARI see it."""

    curve: Curve
    oracle: PariCurve
    n: int
    p: Point
    q: Point

    def shown(self) -> dict[str, object]:
        """Return the inputs by name."""
        return shown(self.curve, self.n, self.p, self.q)

    def are_general(self) -> bool:
        """Return whether the points are in `GENERAL_POSITION`, for a small n."""
        law, multiples = self.oracle.curve, _multiples(self.oracle, self.p)
        near = self.p, self.q, law.add(self.p, self.q), law.sub(self.p, self.q)
        return len(multiples) == self.n > 1 and self.q not in multiples and (0, 0) not in near


@functools.lru_cache(64)
def _multiples(oracle: PariCurve, p: Point) -> list[Point]:
    return [oracle.mul(k, p) for k in range(oracle.order(p))]


def answer(pairing: Callable[..., Any], *arguments: Any, alone: bool) -> Any:
    """Return what a pairing gives, from its fast loop `alone` if that is asked for."""
    try:
        return pairing(*arguments, fallback=not alone)
    except FallbackError:
        return "no value from the fast loop"


def tate_cases(given: Iterable[Arguments], methods: Iterable[Method] = Method) -> Iterator[Case]:
    """Yield the Tate pairing by each method, and PARI's."""
    for at in given:
        expected, general = at.oracle.tate(at.n, at.p, at.q), at.are_general()
        for method in methods:
            got = answer(tate, at.curve, at.n, at.p, at.q, method, alone=general)
            yield at.shown() | {"method": method}, got, expected


def weil_cases(given: Iterable[Arguments]) -> Iterator[Case]:
    """Yield the same for the Weil pairing, where n kills Q too."""
    for at in (at for at in given if at.oracle.mul(at.n, at.q) is None):
        expected = at.oracle.weil(at.n, at.p, at.q)
        general = at.are_general() and at._replace(p=at.q, q=at.p).are_general()
        for method in Method:
            got = answer(weil, at.curve, at.n, at.p, at.q, method, alone=general)
            yield at.shown() | {"method": method}, got, expected


def all_arguments(curve: Toy) -> list[Arguments]:
    """Return every order of a Tate pairing on a toy curve, with every P and Q."""
    return [Arguments(curve.curve, curve.oracle, *case) for case in curve.tate_cases()]


def _bases(*names: str) -> Iterator[Arguments]:
    for params in map(make_parameters, names):
        curve = Curve(params.field, params.A, params.B)
        oracle = PariCurve(Montgomery(params.A, params.B))
        yield from (Arguments(curve, oracle, b.order, b.P, b.Q) for b in params.bases)


LONGER = "n = 16 and 27 at p = 431 and 433, a basis (P, R), and every Q = [j]P and [j]P + R"


def longer_loops() -> list[Arguments]:
    """Return the arguments `LONGER`, on which loops take several doublings or triplings."""
    return [
        at._replace(q=at.oracle.add(multiple, other))
        for at in _bases("2^4*3^3-1", "2^4*3^3+1")
        for multiple in _multiples(at.oracle, at.p)
        for other in (None, at.q)
    ]


def on_toy_curves() -> Finding:
    """Check both pairings by every method, exhaustively."""
    small = [*all_arguments(toy(5, (0, 1))), *all_arguments(toy(5, (1, 0)))]
    parts = {
        LONGER: longer_loops(),
        "all points of two curves over F_5², one of them ordinary": small,
    }
    return all_of(
        agree(Verdict.EXHAUSTIVE, where, itertools.chain(tate_cases(given), weil_cases(given)))
        for where, given in parts.items()
    )


def at_real_size() -> Finding:
    """Check both pairings by every method, with no fallback, on the public bases of two sets."""

    def cases() -> Iterator[Case]:
        for at in _bases("p434", "p441+"):
            for ours, right in ((tate, at.oracle.tate), (weil, at.oracle.weil)):
                expected = right(at.n, at.p, at.q)
                for method in Method:
                    got = answer(ours, at.curve, at.n, at.p, at.q, method, alone=True)
                    yield at.shown() | {"method": method}, got, expected

    return agree(Verdict.SAMPLED, "at p434 and p441+, against PARI", cases())
