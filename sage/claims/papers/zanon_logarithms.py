"""Zanon et al.'s Section 6: Pohlig–Hellman with optimal strategies, and Table 3."""

import functools
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from isoproof.algebra.ring import Pair
from isoproof.claims.checks import Case, agree
from isoproof.claims.claim import Claim, Topic
from isoproof.compression import roots_of_unity
from isoproof.compression.logarithm import Logarithm, NoLogarithmError, Table, edge_costs
from isoproof.compression.roots_of_unity import Torus
from isoproof.costs import compression
from isoproof.costs.tables.zanon_compression import AS_PRINTED, TABLE_3
from isoproof.fields.fp2 import Element, Fp2
from isoproof.params.generate import cheapest_extension, make_parameters
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import identity
from isoproof.support.seeded import Stream
from isoproof.support.sources import ZANON

_PAPER = Topic("zanon", ZANON)
# p, and a prime power that divides p + 1 or, in the last two, p − 1.
_GROUPS = ((127, 2, 7), (971, 3, 5), (499, 5, 3), (97, 7, 2), (193, 2, 6), (163, 3, 4))
_ALL = "every power and window in groups of order " + ", ".join(f"{q}^{e}" for _, q, e in _GROUPS)


@functools.cache
def _generator(p: int, prime: int, exponent: int) -> tuple[Fp2, Element]:
    field, stream, order = Fp2(p, cheapest_extension(p)), Stream("logarithms", p), prime**exponent
    while (g := field.random(stream) ** ((p * p - 1) // order)) ** (order // prime) in (0, 1):
        pass
    return field, g


def _everywhere(
    make: Callable[[Fp2, Element, int, int, int], Callable[[Element], Any]],
    wanted: Callable[[int, int, int, int], bool] = lambda *_: True,
) -> Finding:
    """Run a logarithm on every power of g, for the (p, prime, exponent, window) that are wanted."""

    def cases() -> Iterator[Case]:
        for p, prime, exponent in _GROUPS:
            field, g = _generator(p, prime, exponent)
            for window in (w for w in range(1, exponent + 1) if wanted(p, prime, exponent, w)):
                logarithm = make(field, g, prime, exponent, window)
                for k in range(prime**exponent):
                    at = {"p": p, "g": g, "order": f"{prime}^{exponent}", "w": window, "c": g**k}
                    yield at, logarithm(g**k), k

    return agree(Verdict.EXHAUSTIVE, f"where it applies, {_ALL}", cases())


def _divides(_: int, __: int, exponent: int, window: int) -> bool:
    return exponent % window == 0


def _does_not_divide(*group: int) -> bool:
    return not _divides(*group)


def _algorithm_6_1(_: Fp2, g: Element, prime: int, exponent: int, w: int) -> Callable[..., int]:
    radix, e = prime**w, exponent // w
    leaves = {g ** (radix ** (e - 1) * digit): digit for digit in range(radix)}

    def logarithm(r: Element) -> int:
        d = 0
        for k in range(e):
            digit = leaves[r ** (radix ** (e - 1 - k))]
            d, r = d + digit * radix**k, r * g ** (-(radix**k) * digit)
        return int(d)

    return logarithm


def _opt_path(left: Any, right: Any, leaves: int) -> tuple[dict[int, Any], dict[int, int]]:
    """Algorithm 6.2: the costs C and the path P, by binary search."""
    cost, path = {1: 0}, {1: 0}

    def total(k: int, j: int) -> Any:
        return cost[j] + cost[k - j] + (k - j) * left + j * right

    for k in range(2, leaves + 1):
        j, z = 1, k - 1
        while j < z:
            m = j + (z - j) // 2
            j, z = (j, m) if total(k, m) <= total(k, m + 1) else (m + 1, z)
        cost[k], path[k] = total(k, j), j
    return cost, path


def _optimal_paths() -> Finding:
    def cases() -> Iterator[Case]:
        for left, right in itertools.product(range(1, 9), repeat=2):
            least = {1: 0}
            for k in range(2, 65):
                least[k] = min(
                    least[j] + least[k - j] + (k - j) * left + j * right for j in range(1, k)
                )
            ours = compression.strategy_cost(64, left, right)
            yield {"p": left, "q": right}, (_opt_path(left, right, 64)[0], ours), (least, least[64])

    method = "the quadratic recurrence, for all edge costs from 1 to 8 and up to 64 leaves"
    return agree(Verdict.EXHAUSTIVE, method, cases())


class _Traversal:
    """Algorithm 6.4, which is Algorithm 6.3 if the window divides the exponent."""

    def __init__(
        self, _: Fp2, g: Element, prime: int, m: int, w: int, *, printed: str | None = None
    ) -> None:
        self.g, self.prime, self.m, self.w, self.printed = g, prime, m, w, printed
        self.short, self.leaves = m % w or w, -(-m // w)
        self.path = _opt_path(*edge_costs(prime, w), m)[1]
        self.orders: list[int] = []

    def entry(self, j: int, u: int, digit: int) -> Element:
        """Return T1[u][digit] if j = 0, and else T2[u][digit]."""
        place = u * self.w if j == 0 or u == 0 else self.short + (u - 1) * self.w
        return self.g ** (-digit * self.prime**place)

    def __call__(self, r: Element) -> int | str:
        digits: list[int] = []
        self.orders = []
        try:
            self.traverse(r, 0, self.m if self.printed == "start" else self.leaves, digits)
        except StopIteration:
            return "no digit matches"
        return int(sum(digit * self.prime ** (self.w * k) for k, digit in enumerate(digits)))

    def traverse(self, r: Element, j: int, z: int, digits: list[int]) -> None:
        if z == 1:
            self.orders.append(next(i for i in itertools.count() if r ** (self.prime**i) == 1))
            sought = r if self.printed == "match" else 1 / r
            ts = range(self.prime ** (self.w if j else self.short))
            digits.append(next(t for t in ts if self.entry(j, self.leaves - 1, t) == sought))
            return
        t, k = self.path[z], len(digits)
        places = self.w * (z - t) if j else self.short + (z - t - 1) * self.w
        self.traverse(r ** (self.prime**places), j + z - t, t, digits)
        for h in range(k, k + t):
            r *= self.entry(j, j + h, digits[h])
        self.traverse(r, j, z - t, digits)


def _printed(fault: str, wanted: Callable[..., bool]) -> Callable[[], Finding]:
    return lambda: _everywhere(functools.partial(_Traversal, printed=fault), wanted)


def _lemma(exact: bool) -> Finding:
    def cases() -> Iterator[Case]:
        for p, prime, m in _GROUPS[:2]:
            field, g = _generator(p, prime, m)
            for w, k in itertools.product(range(2, m), range(prime**m)):
                traversal = _Traversal(field, g, prime, m, w)
                traversal(g**k)
                stated = [w] * (traversal.leaves - 1) + [m % w]
                got = traversal.orders if exact else list(map(max, traversal.orders, stated))
                at = {"p": p, "g": g, "order": f"{prime}^{m}", "w": w, "d": k}
                yield at, [prime**i for i in got], [prime**i for i in stated]

    return agree(Verdict.EXHAUSTIVE, "every power and window, for orders 2^7 and 3^5", cases())


def _ours(**options: Any) -> Callable[..., Logarithm]:
    return functools.partial(Logarithm, **options)


def _unitary(p: int, prime: int, exponent: int, _: int) -> bool:
    return bool((p + 1) % prime**exponent == 0)


def _refusals() -> Finding:
    def answer(logarithm: Logarithm, z: Element) -> int | None:
        try:
            return logarithm(z)
        except NoLogarithmError:
            return None

    def cases() -> Iterator[Case]:
        for p, prime, exponent, form in ((23, 2, 3, None), (23, 2, 3, Torus), (19, 3, 2, None)):
            field, g = _generator(p, prime, exponent)
            logarithm = Logarithm(field, g, prime, exponent, 2, form=form)
            powers = {g**k: k for k in range(prime**exponent)}
            for z in itertools.starmap(field.element, itertools.product(range(p), repeat=2)):
                yield {"p": p, "g": g, "c": z}, answer(logarithm, z), powers.get(z)

    return agree(Verdict.EXHAUSTIVE, "every element of F_p² for p = 19 and 23", cases())


def _torus() -> Finding:
    def sides(u: Any, v: Any, t: Any, i: Any) -> tuple[Any, Any]:
        def value(x: Pair[Any]) -> Any:
            return (x.c0 + x.c1 * i) / (x.c0 - x.c1 * i)

        x = Pair(u, v)
        got = value(roots_of_unity.torus_square(x)), value(roots_of_unity.torus_times(x, t))
        return got, (value(x) ** 2, value(x) * (t + i) / (t - i))

    return identity(sides, {"i": lambda i: i**2 + 1})


def _table_3(free_zeros: bool) -> Finding:
    def cost(prime: int, exponent: int, window: int) -> Fraction:
        if free_zeros:
            return compression.model_cost(prime, exponent, window)
        return compression.strategy_cost(-(-exponent // window), edge_costs(prime, window)[0], 3)

    cases = (
        ({"order": f"{key[0]}^{key[1]}", "w": key[2]}, published, f"{float(cost(*key)):.1f}")
        for key, published in TABLE_3.items()
    )
    return agree(Verdict.ARITHMETIC, "the optimal strategy for the paper's edge costs", cases)


def _table_3_counted() -> Finding:
    field, notes = make_parameters("p751").field, []

    def cases() -> Iterator[Case]:
        for key, published in TABLE_3.items():
            costs, _ = compression.counted_logarithms(field, *key, 3, **AS_PRINTED)
            found = compression.mean([compression.products(cost, field) for cost in costs]).value
            notes.append(f"{key[0]}^{key[1]}, w = {key[2]}: {found:.1f}m, published {published}m")
            yield {"counted": notes[-1]}, abs(found / float(published) - 1) < 0.04, True

    finding = agree(Verdict.SAMPLED, "means of 3 counted runs at p751", cases())
    return Finding(
        finding.verdict, finding.method, counterexample=finding.counterexample, notes=tuple(notes)
    )


def _ratios(second: str) -> Finding:
    stated = ("0.60", second, "0.25", "0.56", "0.33", "0.22")
    earlier = {2: 8271.6, 3: 7999.2}
    cases = (
        ({"prime": key[0], "w": key[2]}, ratio, f"{float(cost) / earlier[key[0]]:.2f}")
        for (key, cost), ratio in zip(TABLE_3.items(), stated, strict=True)
    )
    return agree(Verdict.ARITHMETIC, "arithmetic on the table's own figures", cases)


def claims() -> list[Claim]:
    """Return the claims."""
    at = _PAPER.at

    def finds(name: str, place: str, what: str, *run: Any) -> Claim:
        return at(place).exhaustive(name, f"{what} finds the logarithm", lambda: _everywhere(*run))

    match = "a leaf r is matched against the table's last row"
    return [
        finds("algorithm-6.1", "Algorithm 6.1", "basic Pohlig–Hellman", _algorithm_6_1, _divides),
        at("Algorithm 6.2").exhaustive(
            "algorithm-6.2",
            "the binary search finds the least cost, and so does optimal_strategy",
            _optimal_paths,
        ),
        finds("algorithm-6.3", "Algorithm 6.3", "matching 1/r, Traverse", _Traversal, _divides),
        at("Algorithm 6.3").fails("algorithm-6.3", match, _printed("match", _divides)),
        finds(
            "algorithm-6.4",
            "Algorithm 6.4",
            "matching 1/r and starting with ⌈m/w⌉ leaves, TraverseW",
            _Traversal,
            _does_not_divide,
        ),
        at("Algorithm 6.4").fails("algorithm-6.4", match, _printed("match", _does_not_divide)),
        at("Algorithm 6.4").fails(
            "algorithm-6.4/start",
            "the first call has m leaves",
            _printed("start", _does_not_divide),
            "algorithm-6.4",
        ),
        at("Lemma 2").exhaustive(
            "lemma-2",
            "the leaves' orders divide ℓ^w, and the last one's divides ℓ^(m mod w)",
            lambda: _lemma(exact=False),
        ),
        at("Lemma 2").fails(
            "lemma-2", "the leaves have just those orders", lambda: _lemma(exact=True)
        ),
        finds(
            "section-6/full-table",
            "Section 6",
            "with the paper's tables, Logarithm",
            _ours(**AS_PRINTED),
        ),
        finds(
            "section-6/single-array",
            "Section 6.1",
            "with one entry a row, Logarithm",
            _ours(table=Table.SINGLE),
        ),
        finds(
            "section-6/signed-digits",
            "Section 6",
            "with half the entries, Logarithm",
            _ours(),
            _unitary,
        ),
        finds(
            "section-6/torus",
            "Section 6",
            "on the torus, Logarithm",
            _ours(form=Torus),
            lambda p, *_: p == 127,
        ),
        at("Section 6").proved(
            "section-6/torus-formulas",
            "torus_square and torus_times square and multiply (u + vi) / (u − vi)",
            _torus,
            roots_of_unity.torus_square,
            roots_of_unity.torus_times,
        ),
        at("Section 6").exhaustive(
            "section-6/no-logarithm",
            "Logarithm refuses exactly the elements that are no powers of the base",
            _refusals,
        ),
        at("Table 3").arithmetic(
            "table-3",
            "the costs are those of a right edge of 3(1 − ℓ^−w) products: a digit 0 is free",
            lambda: _table_3(free_zeros=True),
        ),
        at("Table 3").fails(
            "table-3",
            "the costs are those of a right edge of 3 products",
            lambda: _table_3(free_zeros=False),
        ),
        at("Table 3").sampled(
            "table-3/counted", "counted runs cost what the table says, within 4%", _table_3_counted
        ),
        at("Table 3").arithmetic(
            "table-3/ratios", "the second ratio is 0.38", lambda: _ratios("0.38")
        ),
        at("Table 3").fails("table-3/ratios", "the second ratio is 0.39", lambda: _ratios("0.39")),
    ]
