"""Field elements as bytes. Expected values are those of Python's `int.to_bytes`."""

from collections.abc import Iterator

from isoproof.gen.vectors.families._limbs import BOUNDARY, CARRY, boundary, forms, plain_form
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

NON_CANONICAL = Flag(
    "NonCanonical",
    "The bytes hold p or more. A decoder that reduces them gives one element two encodings; one "
    "that compares with p must look at every limb, and must refuse p itself.",
    "MISSING_STEP",
)
SPARE_BITS = Flag(
    "SpareBits",
    "A bit above the length of p is set. A decoder must refuse it, not mask it.",
    "MISSING_STEP",
)


def encoded(context: Context, *values: int) -> bytes:
    """Return integers one after another, each little-endian in the fewest bytes that hold p."""
    return b"".join(value.to_bytes(context.field.base.byte_length, "little") for value in values)


def _canonical(context: Context) -> Iterator[tuple[int, str, Flag]]:
    p, stream = context.p, context.stream("encoding")
    for value in boundary(p):
        yield value, "ends of the range", BOUNDARY
    for _ in range(2):
        yield stream.below(p), "random", RANDOM
    for form in forms(context):
        for held in (1, p - 1, form.pattern(stream), form.pattern(stream)):
            yield form.element(held), f"{form}", CARRY
    for edge in plain_form(context).edges():
        yield p - edge, "one limb is below that of p", CARRY
        if (below := p // edge * edge - 1) < p:
            yield below, "one limb is below that of p, over all ones", CARRY


def _too_large(context: Context) -> Iterator[tuple[int, str, Flag]]:
    p, size = context.p, context.field.base.byte_length
    large = [(p, "p"), (p + 1, "p + 1"), (2 * p, "2p"), ((1 << p.bit_length()) - 1, "all ones")]
    for edge in plain_form(context).edges():
        large.append(((p // edge + 1) * edge, "one limb is above that of p, over zeros"))
    for value, comment in [*large, (256**size - 1, "all ff")]:
        if value < 256**size:
            yield value, comment, NON_CANONICAL
    for bit in range(p.bit_length(), 8 * size):
        yield 1 << bit | 1, f"bit {bit} is set", SPARE_BITS


def wrong_lengths(data: bytes) -> Iterator[tuple[bytes, str]]:
    """Yield damaged copies of a valid string, each with its comment."""
    yield b"", "empty"
    yield data[:-1], "a byte short"
    yield data + b"\0", "a zero byte too many"


@operation("encoding", "a:fp -> data:bytes")
def fp_encode(context: Context) -> Iterator[Case]:
    """a as a little-endian integer, in the fewest bytes that hold p."""
    for a, comment, flag in _canonical(context):
        yield valid([a], [encoded(context, a)], comment, flag)


@operation("encoding", "data:bytes -> a:fp")
def fp_decode(context: Context) -> Iterator[Case]:
    """The inverse of `fp_encode`. Reject a wrong length, and an integer that is not below p."""
    for a, comment, flag in _canonical(context):
        yield valid([encoded(context, a)], [a], comment, flag)
    for a, comment, flag in _too_large(context):
        yield invalid([encoded(context, a)], comment, flag)
    for data, comment in wrong_lengths(encoded(context, 1)):
        yield invalid([data], comment, WRONG_LENGTH)


def _pairs(context: Context) -> Iterator[tuple[tuple[int, int], str, Flag]]:
    p, stream = context.p, context.stream("fp2 encoding")
    for pair in ((0, 0), (1, 0), (0, 1), (p - 1, p - 1)):
        yield pair, "ends of the range", BOUNDARY
    for _ in range(3):
        yield (stream.below(p), stream.below(p)), "random", RANDOM


@operation("encoding", "a:fp2 -> data:bytes")
def fp2_encode(context: Context) -> Iterator[Case]:
    """The two coordinates of a, each as `fp_encode` gives it."""
    for a, comment, flag in _pairs(context):
        yield valid([a], [encoded(context, *a)], comment, flag)


@operation("encoding", "data:bytes -> a:fp2")
def fp2_decode(context: Context) -> Iterator[Case]:
    """The inverse of `fp2_encode`. Reject a wrong length, and a coordinate that is not below p."""
    for a, comment, flag in _pairs(context):
        yield valid([encoded(context, *a)], [a], comment, flag)
    for value, comment, flag in _too_large(context):
        yield invalid([encoded(context, value, 1)], f"a0: {comment}", flag)
        yield invalid([encoded(context, 1, value)], f"a1: {comment}", flag)
    yield invalid([encoded(context, 1)], "one coordinate", WRONG_LENGTH)
    for data, comment in wrong_lengths(encoded(context, 1, 1)):
        yield invalid([data], comment, WRONG_LENGTH)


OPERATIONS = [fp_encode, fp_decode, fp2_encode, fp2_decode]
