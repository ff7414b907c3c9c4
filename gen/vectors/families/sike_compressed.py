"""Compressed SIKE, written out again over the oracles of compression and of its format."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from isoproof.fields.fp2 import Element
from isoproof.gen.vectors.families.bases import END_OF_TABLE
from isoproof.gen.vectors.families.compression import beyond_table, damaged, on_ordinary_curve
from isoproof.gen.vectors.families.encoding import wrong_lengths
from isoproof.gen.vectors.families.isogeny import WRONG_ORDER
from isoproof.gen.vectors.families.sike import IMPLICIT_REJECTION
from isoproof.gen.vectors.families.xonly import SCALAR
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
from isoproof.oracles.compressed_sike import SikeFormat
from isoproof.oracles.compression import KeyParts, PlainKey
from isoproof.protocols.sike import scalar, shake

WEAK_CHECK = Flag(
    "WeakCheck",
    "Encapsulation does not make this ciphertext, but it gives the right kernel, so SIKE's check "
    "accepts it. An implementation that encrypts again rejects it, and should exclude this flag.",
    "MODIFIED_PARAMETER",
)
DEGENERATE = Flag(
    "Degenerate",
    "The ciphertext leads to the non-point (0 : 0), which a projective comparison finds equal to "
    "anything.",
    "MISSING_STEP",
)

# By the exponent of 3: the bytes of a message, and the bytes and bits of an ephemeral secret.
LENGTHS = {137: (16, 28, 215), 159: (24, 32, 250), 192: (24, 38, 299), 239: (32, 48, 376)}


class _Pair(NamedTuple):
    s: bytes
    r: bytes
    key: PlainKey
    parts: KeyParts
    pk: bytes
    sk: bytes


class _Kem:
    """The scheme, with one key pair and one message."""

    def __init__(self, context: Context) -> None:
        assert context.params.sidh
        self.context, self.stream = context, context.stream("compressed sike")
        self.two, self.three = context.params.sidh
        self.format = SikeFormat(context.field.sage, self.two, self.three)
        self.n, self.ephemeral_bytes, self.ephemeral_bits = LENGTHS[self.three.exponent]
        self.pair = self.keygen(self.stream.bytes((self.two.exponent + 7) // 8))
        self.m = self.stream.bytes(self.n)
        self.ephemeral, self.parts, self.c1 = self.encrypt(self.pair.pk, self.m)
        self.ct = self.parts.encoded() + self.c1

    def keygen(self, r: bytes) -> _Pair:
        s, k = self.stream.bytes(self.n), scalar(r, self.two.exponent) // 2 * 2
        start, basis = self.format.ephemeral
        key = self.format.static.image(self.two, k, start.triple(*basis))
        parts = key.compressed(self.three)
        pk, kernel = parts.encoded(), self.context.field.encode(self.format.static.kernel(k))
        return _Pair(s, r, key, parts, pk, s + k.to_bytes(len(r), "little") + pk + kernel)

    def encrypt(self, pk: bytes, m: bytes) -> tuple[PlainKey, KeyParts, bytes]:
        """Encrypt to the key pair, whose public key is encoded as `pk`."""
        k = 3 * scalar(shake(m + pk, self.ephemeral_bytes), self.ephemeral_bits)
        return *self.format.ephemeral_key(k), self.masked(m, self.pair.key.shared(self.three, k))

    def masked(self, m: bytes, j: Element) -> bytes:
        pad = shake(self.context.field.encode(j), self.n)
        return bytes(x ^ y for x, y in zip(m, pad, strict=True))

    def encaps(self, pk: bytes, m: bytes) -> list[bytes]:
        _, parts, c1 = self.encrypt(pk, m)
        ct = parts.encoded() + c1
        return [ct, shake(m + ct, self.n)]


@lru_cache(1)
def _kem(context: Context) -> _Kem | None:
    return _Kem(context) if context.params.is_sike else None


@operation("kem", "s:bytes r:bytes -> pk:bytes sk:bytes")
def sike_compressed_keygen(context: Context) -> Iterator[Case]:
    """Compressed SIKE's key pair from its two draws: the rejection secret s, then the secret."""
    if not (kem := _kem(context)):
        return
    size = len(kem.pair.r)
    for pair, comment, flag in (
        (kem.pair, "random", RANDOM),
        (kem.keygen(b"\xff" * size), "all ff: the lowest and the spare bits are masked", SCALAR),
        (kem.keygen(bytes(size)), "all zero", SCALAR),
    ):
        yield valid([pair.s, pair.r], [pair.pk, pair.sk], comment, flag)
    yield invalid([kem.pair.s, kem.pair.r + b"\0"], "the secret is too long", WRONG_LENGTH)


@operation("kem", "pk:bytes m:bytes -> ct:bytes ss:bytes")
def sike_compressed_encaps(context: Context) -> Iterator[Case]:
    """Compressed SIKE's encapsulation, with the message m as its random draw.

    Reject a key as `sidh_compressed_shared` does. SIKE itself validates nothing here.
    """
    if not (kem := _kem(context)):
        return
    pair, m = kem.pair, kem.m
    yield valid([pair.pk, m], [kem.ct, shake(m + kem.ct, kem.n)], "random", RANDOM)
    for other in (bytes(kem.n), kem.stream.bytes(kem.n)):
        yield valid([pair.pk, other], kem.encaps(pair.pk, other), "another message", RANDOM)
    later = pair.key.compressed(kem.three, beyond_table(pair.key, 3)).encoded()
    yield valid([later, m], kem.encaps(later, m), "hand-set counters above 20", END_OF_TABLE)
    for bad, comment, flag in damaged(context, pair.parts):
        yield invalid([bad, m], comment, flag)
    ordinary = on_ordinary_curve(context, kem.three, 0).encoded()
    yield invalid([ordinary, m], "an ordinary curve", WRONG_ORDER)
    for bad, comment in wrong_lengths(pair.pk):
        yield invalid([bad, m], comment, WRONG_LENGTH)


@operation("kem", "sk:bytes ct:bytes -> ss:bytes")
def sike_compressed_decaps(context: Context) -> Iterator[Case]:
    """Compressed SIKE's decapsulation. A bad ciphertext gives the hash of all of s and of itself.

    That includes one with a scalar, a coordinate or a hint that is not written canonically.
    """
    if not (kem := _kem(context)):
        return
    sk, parts, c1, order = kem.pair.sk, kem.parts, kem.c1, kem.two.order

    def answered(ct: bytes, secret: bytes, comment: str, *flags: Flag) -> Case:
        return valid([sk, ct], [shake(secret + ct, kem.n)], comment, *flags)

    def rejected(ct: bytes, comment: str, *flags: Flag) -> Case:
        return answered(ct, kem.pair.s, comment, IMPLICIT_REJECTION, *flags)

    yield answered(kem.ct, kem.m, "random", RANDOM)
    later = kem.ephemeral.expressed(kem.two, beyond_table(kem.ephemeral, 2))
    for altered, comment, flags in (
        (parts.scaled(-1), "all four scalars negated", ()),
        (parts.with_scalar(2, parts.scalars[2] ^ order // 2), "γ's top bit flipped", ()),
        (later, "a hand-set index above 16", (END_OF_TABLE,)),
    ):
        yield answered(altered.encoded() + c1, kem.m, comment, WEAK_CHECK, *flags)

    # These two decrypt to the true message, so only the last comparison can refuse them.
    tripled = parts.scaled(3)
    yield rejected(tripled.encoded() + c1, "all four scalars tripled")
    halfway = parts.scaled(1 + order // 2)
    yield rejected(halfway.encoded() + c1, "the kernel's generator moved by a point of order 2")
    for index in (0, kem.n - 1):
        flipped = c1[:index] + bytes([c1[index] ^ 1]) + c1[index + 1 :]
        yield rejected(parts.encoded() + flipped, f"byte {index} of the masked message differs")
    yield rejected(parts._replace(a=(0, 0)).encoded() + c1, "A = 0", DEGENERATE)
    for bad, comment, flag in damaged(context, parts):
        yield rejected(bad + (bad[: kem.n] if len(set(bad)) == 1 else c1), comment, flag)
    for bad, comment in wrong_lengths(kem.ct):
        yield invalid([sk, bad], comment, WRONG_LENGTH)


OPERATIONS = [sike_compressed_keygen, sike_compressed_encaps, sike_compressed_decaps]
