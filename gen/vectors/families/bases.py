"""Bases of the 2^e- and the 3^e-torsion, and their hints."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

from isoproof.compression.precomputed_basis import unsupported
from isoproof.fields.fp2 import Element
from isoproof.gen.vectors.families._curves import Draw, generic_curve
from isoproof.gen.vectors.families.xonly import SINGULAR
from isoproof.gen.vectors.family import (
    RANDOM,
    WRONG_LENGTH,
    Case,
    Context,
    Flag,
    invalid,
    operation,
    valid,
)
from isoproof.oracles import velu
from isoproof.oracles.compression import KeyCurve, NamedBasis, PlainKey
from isoproof.oracles.x_line import j_invariant
from isoproof.params.supersingular import is_supersingular

END_OF_TABLE = Flag(
    "EndOfTable",
    "The basis lies beyond the entries that implementations tabulate: an index above 16, which "
    "about one curve in 130,000 needs, or a counter above 20. The search must go on, and the "
    "numbering changes there.",
)
NO_CANDIDATE = Flag(
    "NoCandidate",
    "Elligator gives no basis on this curve, as at A = 0 or where Re(A²) = 2. A search that waits "
    "for one never ends. SIKE's format does not provide for these curves.",
)
WRONG_HINT = Flag(
    "WrongHint",
    "The hint names no basis. It must not be trusted, least of all as an index into a table.",
    "MODIFIED_PARAMETER",
)
NO_TORSION = Flag(
    "NoTwoTorsion",
    "A² − 4 is not a square, so the curve is not supersingular.",
    "MISSING_STEP",
)

# The least t for which Bob's secret 3^(e − 13)·t leads to an index above 16. Finding one takes
# about 2^17 curves, so these were searched for once; `rare_key` checks them.
_RARE = {"p434": 473426, "p441+": 222423, "p503": 36812, "p610": 47428, "p751": 52573}
_LARGEST_BITS = 4096


def has_compression(context: Context) -> bool:
    """Return whether the set gets vectors of compression, whose oracles are slow."""
    return unsupported(context.params) is None and context.p.bit_length() <= 1024


def public_key(context: Context, side: int, k: int) -> PlainKey:
    """Return the plain key of one side's secret."""
    assert context.params.sidh
    own, other = context.params.sidh[side], context.params.sidh[1 - side]
    start = PlainKey.of_triple(context.params.A, context.params.exponent, own.triple)
    return start.image(own, k, other.triple)


@lru_cache(1)
def rare_key(context: Context) -> tuple[int, PlainKey] | None:
    """Return a secret of Bob's whose curve needs an index above 16, with its key."""
    params = context.params
    if params.name not in _RARE or not params.sidh:
        return None
    secret = 3 ** (params.sidh[1].exponent - 13) * _RARE[params.name]
    key = public_key(context, 1, secret)
    # Over another field, or from other bases, the same secret gives an ordinary index.
    return (secret, key) if key.curve.entangled().hint[1] > 16 else None


@lru_cache(1)
def _curves(context: Context) -> list[tuple[KeyCurve, str, Flag]]:
    """Return supersingular curves with full 4-torsion, if the set has them."""
    params, field = context.params, context.field
    if params.exponent % 4 or context.p.bit_length() > _LARGEST_BITS:
        return []
    draw, a, curves = Draw(context, "bases"), generic_curve(context), []
    for _ in range(context.count(6)):
        curves.append(
            (
                KeyCurve(a, context.params.exponent),
                "a seeded curve",
                RANDOM if a != 0 else NO_CANDIDATE,
            )
        )
        a, _ = velu.isogeny(a, draw.of_order(a, 3), 3, 1, [])
    if params.sign == 1:
        curves.append((KeyCurve(field(0), context.params.exponent), "A = 0", NO_CANDIDATE))
    if context.p < 1000 and field.extension.name == "OEF_x2+1":
        roots = ((field.base.sqrt(c**2 + 2), c) for c in range(context.p))
        for a in (field.element(root, c) for root, c in roots if root is not None):
            if a**2 != 4 and is_supersingular(field, j_invariant(a)):
                curves.append((KeyCurve(a, context.params.exponent), "Re(A²) = 2", NO_CANDIDATE))
                break
    if rare := rare_key(context):
        curves.append((rare[1].curve, "the first 17 candidates fail", END_OF_TABLE))
    return curves


def unusable_curves(context: Context) -> Iterator[tuple[Element, str, Flag]]:
    """Yield coefficients that every basis search and decompression must refuse."""
    field, draw = context.field, Draw(context, "unusable curves")
    yield field(2), "A = 2", SINGULAR
    yield field(-2), "A = −2", SINGULAR
    while field.is_square((a := draw.unit()) ** 2 - 4):
        pass
    yield a, "only one point of order 2", NO_TORSION


def _triple(curve: KeyCurve, named: NamedBasis) -> list[tuple[Element, Element]]:
    return [(x, curve.a**0) for x in curve.triple(named.R, named.S)]


def _refused(context: Context, hint: bytes | None = None) -> Iterator[Case]:
    for a, comment, flag in unusable_curves(context):
        if hint is None:
            yield invalid([a], comment, flag)
        elif len(hint) == 3:  # the twist bits that a check of the hint alone would accept
            yield invalid([a, hint], comment, flag)
        else:
            yield invalid([a, bytes([context.field.is_square(a), hint[1]])], comment, flag)


@operation("basis", "A:fp2 -> hint:bytes R:xz S:xz D:xz")
def entangled_basis(context: Context) -> Iterator[Case]:
    """Zanon et al.'s basis of E / 2E on y² = x³ + Ax² + x, as x(R), x(S) and D = x(R − S).

    With w the root of the field's modulus and t = (1 + w)·r, x(R) = −A / (1 + t²) is a non-square
    and S = (t²·x(R), t·y(R)). The hint is whether A is a square, and the least index that gives a
    point. Indices 0 to 16 are the least r ≥ 1 that give non-squares; each later one adds 1 to r.
    Index 255 is the fallback of docs/reference/compression.md. Reject a curve without full
    2-torsion.
    """
    for curve, comment, flag in _curves(context):
        named = curve.entangled()
        assert curve.generates(2, named.R, named.S)
        yield valid([curve.a], [named.hint, *_triple(curve, named)], comment, flag)
    if _curves(context):
        yield from _refused(context)


@operation("basis", "A:fp2 hint:bytes -> R:xz S:xz D:xz")
def entangled_from_hint(context: Context) -> Iterator[Case]:
    """The basis that a hint of `entangled_basis` names; its index need not be the least.

    Reject a hint that names no basis, the index 255 where another serves, and a curve as there.
    """
    curves = _curves(context)
    for curve, comment, flag in curves:
        named = curve.entangled()
        yield valid([curve.a, named.hint], _triple(curve, named), comment, flag)
        yield invalid([curve.a, bytes([1 - named.hint[0], named.hint[1]])], "class", WRONG_HINT)
        if named.hint[1] == 255:
            yield invalid([curve.a, bytes([named.hint[0], 0])], comment, WRONG_HINT, flag)
    usual = [curve for curve, _, _ in curves if curve.entangled().hint[1] < 255]
    classes = {curve.entangled().hint[0]: curve for curve in usual}
    for square, curve in sorted(classes.items()):
        for index in [*range(14, 22), 254][: context.count(9)]:
            hint, comment = bytes([square, index]), f"the index {index}"
            if other := curve.entangled_at(index):
                yield valid([curve.a, hint], _triple(curve, other), comment, END_OF_TABLE)
            else:
                yield invalid([curve.a, hint], comment, WRONG_HINT, END_OF_TABLE)
    for curve in usual[:1]:
        square, index = hint = curve.entangled().hint
        for bad in ([square, 255], [square + 2, index], [square + 128, index], [255, 255]):
            yield invalid([curve.a, bytes(bad)], f"the hint {bytes(bad).hex()}", WRONG_HINT)
        yield invalid([curve.a, hint + b"\0"], "three bytes", WRONG_LENGTH)
        yield from _refused(context, hint)


@operation("basis", "A:fp2 -> P:xz Q:xz D:xz")
def torsion_basis(context: Context) -> Iterator[Case]:
    """A basis of the whole 2-power torsion with Q above (0, 0), and D = x(P − Q).

    P and Q are the multiples of R and R − S of `entangled_basis` by the odd part of p ± 1.
    """
    odd = context.params.exponent // (context.params.exponent & -context.params.exponent)
    for curve, comment, flag in _curves(context)[-context.count(4) :]:
        _, r, s = curve.entangled()
        p, q = (curve.mul(odd, point) for point in (r, curve.curve.sub(r, s)))
        assert curve.under(q, 2) == (0, 0)
        yield valid([curve.a], _triple(curve, NamedBasis(b"", p, q)), comment, flag)
    if _curves(context):
        yield from _refused(context)


@operation("basis", "A:fp2 -> hint:bytes R:xz S:xz D:xz")
def ternary_basis(context: Context) -> Iterator[Case]:
    """The first two Elligator candidates that generate E / 3E, as in compressed SIKE's public key.

    Counter c = 1, 2, … gives x = −A / (1 + U·r²), or −x − A with a twist bit, where U = k + w is
    the first non-square with k ≥ 2, and r = c up to 20 and c − 1 after. 4·y(R)·y(S) is the even
    root of its square. The hint is the two counters, and R's twist bit plus twice that of S.
    """
    if not has_compression(context):
        return
    for curve, comment, flag in _curves(context):
        named = curve.elligator()
        flag = flag if curve.a == 0 else RANDOM
        yield valid([curve.a], [named.hint, *_triple(curve, named)], comment, flag)
    yield from _refused(context)


@operation("basis", "A:fp2 hint:bytes -> R:xz S:xz D:xz")
def ternary_from_hint(context: Context) -> Iterator[Case]:
    """The points that a hint of `ternary_basis` names, whether or not they are the first.

    Reject unless 1 ≤ first ≤ 127, first < second, the twist bits are right and x(R) ≠ x(S).
    """
    if not has_compression(context):
        return
    for curve, comment, flag in _curves(context):
        named = curve.elligator()
        flag = flag if curve.a == 0 else RANDOM
        yield valid([curve.a, named.hint], _triple(curve, named), comment, flag)
    curve = next(curve for curve, _, _ in _curves(context) if curve.a != 0)
    for counters in ((19, 20), (20, 22), (21, 22), (127, 255), (20, 21), (128, 129)):
        named, comment = curve.elligator_at(*counters), "the counters {} and {}".format(*counters)
        assert named.R and named.S
        if named.R[0] != named.S[0] and counters[0] < 128:
            yield valid([curve.a, named.hint], _triple(curve, named), comment, END_OF_TABLE)
        else:
            yield invalid([curve.a, named.hint], comment, WRONG_HINT, END_OF_TABLE)
    first, second, twists = hint = curve.elligator().hint
    wrong = [[first, second, twists ^ bit] for bit in (1, 2, 4, 128)]
    wrong += [list(curve.elligator_at(second, first).hint), [255, 255, 255]]
    wrong += [[c, second, bits] for c, bits in itertools.product((0, second), (twists, twists ^ 1))]
    for bad in map(bytes, wrong):
        yield invalid([curve.a, bad], f"the hint {bad.hex()}", WRONG_HINT)
    yield invalid([curve.a, hint[:2]], "two bytes", WRONG_LENGTH)
    yield from _refused(context, hint)


OPERATIONS = [entangled_basis, entangled_from_hint, torsion_basis, ternary_basis, ternary_from_hint]
