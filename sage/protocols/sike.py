"""The SIKE key encapsulation (Jao et al.), without compression.

SIKE is broken with SIDH, and must protect nothing. Nothing here draws random bytes: the caller
passes what NIST's interface would draw.
"""

import hashlib

from isoproof.params.parameter_set import ParameterSet
from isoproof.protocols.sidh import Sidh, decode_triple, encode_triple
from isoproof.support.errors import InputError

# The bytes of a message and of a shared secret, by the bits of p; Jao et al. fix them.
_MESSAGE_BYTES = {434: 16, 503: 24, 610: 24, 751: 32}


def shake(data: bytes, length: int) -> bytes:
    """Return the first bytes of SHAKE256."""
    return hashlib.shake_256(data).digest(length)


def scalar(data: bytes, bits: int) -> int:
    """Return the lowest bits of a little-endian integer."""
    return int.from_bytes(data, "little") % (1 << bits)


def require_length(what: str, data: bytes, length: int) -> None:
    """Refuse a byte string of another length."""
    if len(data) != length:
        raise InputError(f"{what} has {length} bytes, not {len(data)}")


class Sike:
    """One of the four sets. Bob holds the static key, and Alice encapsulates."""

    def __init__(self, params: ParameterSet) -> None:
        if not params.is_sike:
            raise InputError(f"{params.name} has no SIKE: {params.left_out['sike']}")
        self.field, self.sidh = params.field, Sidh(params)
        self.name = f"SIKEp{params.p.bit_length()}"
        self.message_bytes = _MESSAGE_BYTES[params.p.bit_length()]
        self.secret_bits = self.sidh.bob.secret_bits - 1
        self.secret_bytes = (self.secret_bits + 7) // 8
        self.public_key_bytes = 6 * self.field.base.byte_length
        self.secret_key_bytes = self.message_bytes + self.secret_bytes + self.public_key_bytes
        self.ciphertext_bytes = self.public_key_bytes + self.message_bytes

    def keypair(self, rejection: bytes, secret: bytes) -> tuple[bytes, bytes]:
        """Return a public and a secret key, from `message_bytes` and `secret_bytes` of chance."""
        require_length("the rejection secret", rejection, self.message_bytes)
        require_length("the secret", secret, self.secret_bytes)
        k = scalar(secret, self.secret_bits)
        public_key = encode_triple(self.field, self.sidh.bob.public_key(k))
        return public_key, rejection + k.to_bytes(self.secret_bytes, "little") + public_key

    def encapsulate(self, public_key: bytes, message: bytes) -> tuple[bytes, bytes]:
        """Return a ciphertext and its shared secret. The orders of the key's points are trusted."""
        require_length("the message", message, self.message_bytes)
        k = self._ephemeral(message, public_key)
        j = self.sidh.alice.shared(k, decode_triple(self.field, public_key), validate=False)
        c0 = encode_triple(self.field, self.sidh.alice.public_key(k))
        ciphertext = c0 + self._masked(message, self.field.encode(j))
        return ciphertext, shake(message + ciphertext, self.message_bytes)

    def decapsulate(self, secret_key: bytes, ciphertext: bytes) -> bytes:
        """Return the shared secret, or for a ciphertext that is not honest the rejection value."""
        require_length("a secret key", secret_key, self.secret_key_bytes)
        require_length("a ciphertext", ciphertext, self.ciphertext_bytes)
        n, size = self.message_bytes, self.public_key_bytes
        rejection, secret, public_key = secret_key[:n], secret_key[n:-size], secret_key[-size:]
        c0, c1 = ciphertext[:size], ciphertext[size:]
        try:
            j = self.sidh.bob.shared(
                scalar(secret, self.secret_bits), decode_triple(self.field, c0)
            )
        except InputError:
            return shake(rejection + ciphertext, n)
        message = self._masked(c1, self.field.encode(j))
        again = self.sidh.alice.public_key(self._ephemeral(message, public_key))
        honest = encode_triple(self.field, again) == c0
        return shake((message if honest else rejection) + ciphertext, n)

    def _ephemeral(self, message: bytes, public_key: bytes) -> int:
        bits = self.sidh.alice.secret_bits
        return scalar(shake(message + public_key, (bits + 7) // 8), bits)

    def _masked(self, message: bytes, j: bytes) -> bytes:
        return bytes(a ^ b for a, b in zip(message, shake(j, self.message_bytes), strict=True))
