"""All supersingular Montgomery curves over small fields, for the exhaustive claims on bases."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from isoproof.algebra import cas
from isoproof.fields.fp2 import Element, Fp2
from isoproof.params.bases import Group
from isoproof.params.generate import cheapest_extension


@functools.cache
def supersingular_curves(p: int) -> list[Group]:
    """Return every supersingular y² = x³ + Ax² + x over F_p². Its exponent is a multiple of 4."""
    field = Fp2(p, cheapest_extension(p))
    # The Hasse invariant is the coefficient of x^((p − 1) / 2) in (x² + Ax + 1)^((p − 1) / 2).
    m = (p - 1) // 2
    terms = {m - 2 * k: cas.binomial(m, k) * cas.binomial(m - k, k) for k in range(m // 2 + 1)}
    hasse = cas.pari.Polrev([terms.get(degree, 0) for degree in range(m + 1)])
    roots = map(field, cas.pari.polrootsmod(hasse * cas.pari(field(1))))
    sign = 1 if p % 4 == 3 else -1
    return [Group(field, a, field(1), sign) for a in sorted(roots, key=field.coordinates)]


def curves_of(primes: Iterable[int]) -> Iterator[tuple[dict[str, Any], Group, Element]]:
    """Yield a description, the group and the coefficient of each such curve."""
    for p in primes:
        for group in supersingular_curves(p):
            yield {"p": p, "A": group.curve.a}, group, group.curve.a


def described(primes: Iterable[int]) -> str:
    """Return the words for these curves."""
    return f"every supersingular Montgomery curve for p = {', '.join(map(str, primes))}"


def triple_generates(group: Group, prime: int, triple: Iterable[Any]) -> bool:
    """Return whether three projective x-coordinates are x(R), x(S) and x(R − S) of such points."""
    xs = [p.x / p.z for p in triple]
    r, s = group.lift_triple(xs)
    return group.generates(prime, r, s) and group.triple(r, s) == xs
