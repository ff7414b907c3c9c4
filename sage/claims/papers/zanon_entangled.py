"""Zanon et al.'s Theorem 1 step by step, and the algorithms that rest on it."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

from isoproof.claims._small_curves import curves_of, described, triple_generates
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.compression import baselines, entangled
from isoproof.compression.points import Torsion
from isoproof.costs.compression import walked_curves
from isoproof.fields.extension import Extension
from isoproof.fields.fp2 import Element, Fp2
from isoproof.fields.integers import strip
from isoproof.oracles.group_law import Montgomery
from isoproof.params.bases import Group
from isoproof.params.generate import make_parameters
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import identity
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream
from isoproof.support.sources import ZANON

_PAPER = Topic("zanon", ZANON)
_THEOREM_PRIMES = (11, 13, 19, 23, 37)
_SEARCH_PRIMES = (11, 13, 23, 37, 47, 71, 73, 107, 383, 431, 433)
_HINT_PRIMES = (23, 37)


class _Setting:
    """The theorem's symbols: P1 = (x1, y), P2 = (t²x1, t·y) and (u, v) = P1 − P2."""

    def __init__(self, t: Any, x1: Any, y: Any) -> None:
        self.t, self.x1, self.y, self.a = t, x1, y, -x1 * (1 + t**2)
        self.curve = Montgomery(self.a, t**0)
        self.slope = -y / ((t - 1) * x1)
        difference = self.curve.sub((x1, y), (t**2 * x1, t * y))
        assert difference
        self.u, self.v = difference
        self.w = self.u - t * x1


def _step(sides: Callable[[_Setting], tuple[Any, Any]]) -> Callable[[], Finding]:
    return lambda: identity(
        lambda t, x1, y: sides(_Setting(t, x1, y)),
        {"y": lambda t, x1, y: y**2 - x1 * (1 - t**2 * x1**2)},
        nonzero=lambda t, x1, y: [t, t**2 - 1, t**2 + 1, x1, y],
    )


def _triple(s: _Setting) -> tuple[Any, Any]:
    triple = entangled.entangled_triple(s.a, s.t)
    quadratic = (1 + s.t**2) ** 2 * (s.x1**2 + s.a * s.x1 + 1)
    return ([p.x / p.z for p in triple], triple[2].x), ([s.x1, s.t**2 * s.x1, s.u], quadratic)


def _halving() -> Finding:
    def sides(a: Any, x: Any, y: Any) -> tuple[Any, Any]:
        double = Montgomery(a, a**0).mul(2, (x, y))
        assert double
        u, z = double[0], x + 1 / x
        return (u, z**2), ((x**2 - 1) ** 2 / (4 * y**2), 4 * u * z + 4 * (a * u + 1))

    return identity(sides, {"y": lambda a, x, y: y**2 - x**3 - a * x**2 - x})


def _halving_roots() -> Finding:
    def sides(a: Any, u: Any, w: Any, x: Any) -> tuple[Any, Any]:
        quartic = (x**2 - 1) ** 2 - 4 * u * x * (x**2 + a * x + 1)
        return quartic, (x**2 - 2 * (u + w) * x + 1) * (x**2 - 2 * (u - w) * x + 1)

    return identity(sides, {"w": lambda a, u, w: w**2 - u**2 - a * u - 1})


_STEPS: dict[str, tuple[str, Callable[[], Finding]]] = {
    "second-point": (
        "x2 = −x1 − A is t²·x1, and (x2, t·y1) is on the curve",
        _step(
            lambda s: (
                (-s.x1 - s.a, s.curve.y_squared(s.t**2 * s.x1)),
                (s.t**2 * s.x1, (s.t * s.y) ** 2),
            )
        ),
    ),
    "difference": (
        "P1 − P2 = (u, v) = (λ², −λ(u − t·x1)), where λ = −y1 / ((t − 1)·x1)",
        _step(lambda s: ((s.u, s.v), (s.slope**2, -s.slope * s.w))),
    ),
    "w": (
        "w = u − t·x1 is a square root of u² + Au + 1",
        _step(lambda s: (s.w**2, s.u**2 + s.a * s.u + 1)),
    ),
    "first-factor": (
        "1 − (u − w)² = x1² + A·x1 + 1, which times x1 is y1²",
        _step(
            lambda s: (
                (1 - (s.u - s.w) ** 2, s.y**2 / s.x1),
                (s.x1**2 + s.a * s.x1 + 1,) * 2,
            )
        ),
    ),
    "product": (
        "(1 − (u + w)²)(1 − (u − w)²) = u²(A² − 4)",
        _step(
            lambda s: (
                (1 - (s.u + s.w) ** 2) * (1 - (s.u - s.w) ** 2),
                s.u**2 * (s.a**2 - 4),
            )
        ),
    ),
    "halving": (
        "if u = x([2](x, y)) and z = x + 1/x, then z² − 4uz − 4(Au + 1) = 0",
        _halving,
    ),
    "halving-roots": (
        "the x-coordinate of a half of (u, v) is a root of x² − 2(u ± w)x + 1",
        _halving_roots,
    ),
}


def _theorem_case(group: Group, t: Element, square: bool = False) -> Iterator[Case]:
    a, field = group.curve.a, group.field
    if a * t * (1 + t**2) != 0 and field.is_square(x := -a / (1 + t**2)) == square:  # noqa: SIM102
        if r := group.lift(x):
            is_basis = group.generates(2, r, (-x - a, t * r[1]))
            yield {"p": field.p, "A": a, "t": t}, "a basis" if is_basis else "no basis", "a basis"


def _theorem_exhaustively(square: bool = False) -> Finding:
    cases = (
        case
        for _, group, _ in curves_of(_THEOREM_PRIMES)
        for c0, c1 in itertools.product(range(group.field.p), range(group.field.p // 2 + 1))
        for case in _theorem_case(group, group.field.element(c0, c1), square)
    )
    return agree(Verdict.EXHAUSTIVE, f"{described(_THEOREM_PRIMES)}, and every ±t", cases)


def _theorem_sampled() -> Finding:
    def cases(name: str) -> Iterator[Case]:
        params, stream = make_parameters(name), Stream("zanon theorem", name)
        for a in itertools.islice(walked_curves(params), 6):
            group = Group(params.field, a, params.field(1), params.sign)
            ts = (params.field.random(stream) for _ in itertools.count())
            yield next(case for t in ts for case in _theorem_case(group, t))

    both = itertools.chain(cases("p751"), cases("sqisign2-i"))
    return agree(Verdict.SAMPLED, "seeded curves and t at p751 and 5·2^248 − 1", both)


def _printed_root(field: Fp2, z: Element, latin: Element | None) -> Element | str:
    """Lines 7 to 10 of Algorithm 3.1. Line 10 as transcribed has Re A, `latin`, twice for α."""
    c, d = field.pair(z)
    s = (c**2 + d**2) ** ((field.p + 1) // 4)
    real = (c + s) / 2
    alpha = real ** ((field.p + 1) // 4)
    if alpha == 0:
        return "a division by 0"
    beta, a = d / (2 * alpha), alpha if latin is None else latin
    return (field.element(alpha, beta) if a**2 == real else field.element(-beta, -a)) ** 2


def _roots(square_of_root: Callable[[Fp2, Element], Any], primes: tuple[int, ...]) -> Finding:
    cases = (
        ({"p": p, "y²": z}, square_of_root(field, z), z if field.is_square(z) else None)
        for p in primes
        for field in [Fp2(p, Extension(1, 0))]
        for z in itertools.starmap(field.element, itertools.product(range(p), repeat=2))
    )
    return agree(Verdict.EXHAUSTIVE, f"every element of F_p(i) for p in {primes}", cases)


def _printed_line(latin: bool) -> Finding:
    def square_of_root(field: Fp2, z: Element) -> Any:
        if not field.is_square(z) or z == 0:
            return z if z == 0 else None
        return _printed_root(field, z, field.base(6) if latin else None)

    return _roots(square_of_root, (23,))


def _printed_loop() -> Finding:
    def cases() -> Iterator[Case]:
        for at, group, a in curves_of((383,)):
            xs = (-a / (1 + group.field.element(0, 2 * r * r)) for r in range(1, 383))
            ends = any(not group.field.is_square(x) and group.lift(x) for x in xs)
            if a != 0:
                yield at, "some r gives a point" if ends else "no r does", "some r gives a point"

    return agree(Verdict.EXHAUSTIVE, described((383,)), cases())


def _searches() -> Finding:
    def cases() -> Iterator[Case]:
        for at, group, a in curves_of(_SEARCH_PRIMES):
            field = group.field
            r, s, hint = entangled.entangled_points(field, a)
            basis = entangled.entangled_basis(field, a)
            found = group.generates(2, r, s), triple_generates(group, 2, basis.triple), hint
            yield at, found, (True, True, basis.hint)

    return agree(Verdict.EXHAUSTIVE, described(_SEARCH_PRIMES), cases())


def _plain_search() -> Finding:
    def cases() -> Iterator[Case]:
        for at, group, a in curves_of(_SEARCH_PRIMES[:8]):
            exponent = strip(2, group.exponent)[1]
            torsion = Torsion(group.field, group.sign, 2, exponent)
            p, q = baselines.plain_two_power_basis(torsion, a)
            yield at, (group.generates(2, p, q), group.mul(torsion.order, p)), (True, None)

    return agree(Verdict.EXHAUSTIVE, described(_SEARCH_PRIMES[:8]), cases())


def _printed_hint() -> Finding:
    def cases() -> Iterator[Case]:
        for at, group, a in curves_of((23,)):
            for square, index in itertools.product((False, True), range(entangled.LISTED)):
                t = entangled.parameter(group.field, square, index)
                if a != 0 and (r := group.lift(-a / (1 + t**2))):  # else line 6 aborts
                    is_basis = group.generates(2, r, (t**2 * r[0], t * r[1]))
                    got = "a basis" if is_basis else "no basis, and no abort"
                    yield at | {"bit": int(square), "t": t}, got, "a basis"

    return agree(Verdict.EXHAUSTIVE, described((23,)), cases())


def _hints() -> Finding:
    def verdict(check: Callable[[], bool]) -> str:
        try:
            return "a basis" if check() else "no basis"
        except InputError:
            return "refused"

    def case(group: Group, a: Element, hint: bytes) -> tuple[str, str]:
        field = group.field
        return (
            verdict(lambda: group.generates(2, *entangled.entangled_points(field, a, hint)[:2])),
            verdict(
                lambda: triple_generates(group, 2, entangled.entangled_from_hint(field, a, hint))
            ),
        )

    def cases() -> Iterator[Case]:
        for at, group, a in curves_of(_HINT_PRIMES):
            own = entangled.entangled_basis(group.field, a).hint
            # The later indices repeat these r modulo p.
            for hint in map(bytes, itertools.product((0, 1), (*range(17 + at["p"]), 255))):
                got = case(group, a, hint)
                right = "a basis" if hint == own or got[0] != "refused" else "refused"
                yield at | {"hint": hint.hex()}, got, (right, right)

    return agree(Verdict.EXHAUSTIVE, f"{described(_HINT_PRIMES)}, both classes, every r", cases())


def claims() -> list[Claim]:
    """Return the claims."""
    at = _PAPER.at
    theorem = "if x1 = −A / (1 + t²) is a non-square x-coordinate, P1 and P2 generate E / 2E"
    return [
        *(at("Theorem 1").proved(f"theorem-1/{name}", *step) for name, step in _STEPS.items()),
        at("Theorem 1").proved(
            "theorem-1/triple",
            "entangled_triple gives x(P1), x(P2) and x(P1 − P2), with no square root",
            _step(_triple),
            entangled.entangled_triple,
        ),
        at("Theorem 1").exhaustive("theorem-1/small", theorem, _theorem_exhaustively),
        at("Theorem 1").sampled("theorem-1/large", theorem, _theorem_sampled),
        at("Theorem 1").control(
            "theorem-1/control",
            "the same holds if x1 is a square",
            lambda: _theorem_exhaustively(square=True),
        ),
        at("Algorithm 3.1").exhaustive(
            "algorithm-3.1/root",
            "with α for a in line 10, and c for (c + s)/2 if that is 0, lines 7 to 10 give a root",
            lambda: _roots(lambda f, z: (y := entangled.square_root(f, z)) and y**2, (23, 47)),
        ),
        at("Algorithm 3.1").fails(
            "algorithm-3.1/line-9",
            "line 9 can always divide by 2α",
            lambda: _printed_line(latin=False),
            "algorithm-3.1/root",
        ),
        at("Algorithm 3.1").fails(
            "algorithm-3.1/line-10",
            "y = α + βi if a² = z, and else −β − ai, where a = Re A (here 6)",
            lambda: _printed_line(latin=True),
            "algorithm-3.1/root",
        ),
        at("Algorithm 3.1").exhaustive(
            "algorithm-3.1",
            "with a plain search where no r serves, the algorithm ends with a basis on every curve",
            _searches,
        ),
        at("Algorithm 3.1").fails(
            "algorithm-3.1", "for A ≠ 0 and u = 2i, the loop ends", _printed_loop
        ),
        at("Algorithm 4.1").exhaustive(
            "algorithm-4.1",
            "with a test that x is a non-square, each hint is refused or gives a basis, and the "
            "sender's own is accepted",
            _hints,
        ),
        at("Algorithm 4.1").fails("algorithm-4.1", "it aborts or returns a basis", _printed_hint),
        at("Section 3").exhaustive(
            "section-3/plain-basis",
            "the plain search, the baseline of the costs, gives a basis of the 2-power torsion",
            _plain_search,
        ),
    ]
