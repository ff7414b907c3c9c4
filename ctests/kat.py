"""NIST's known-answer files for a KEM: their generator of random bytes, and their layout."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from Crypto.Cipher import AES

from isoproof.ctests.conformance.process import Adapter, AdapterError
from isoproof.support.errors import IsoproofError

_SEED_BYTES = 48


class Drbg:
    """CTR_DRBG of NIST SP 800-90A with AES-256, without derivation function or reseeding."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, length: int) -> bytes:
        """Return random bytes. Two draws differ from one longer draw."""
        drawn = self._blocks(length)
        self._update(bytes(_SEED_BYTES))
        return drawn

    def _blocks(self, length: int) -> bytes:
        counters = bytearray()
        while len(counters) < length:
            self._counter = (self._counter + 1) % 2**128
            counters += self._counter.to_bytes(16, "big")
        return AES.new(self._key, AES.MODE_ECB).encrypt(counters)[:length]

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._blocks(_SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")


class Kem(Protocol):
    """A KEM whose random bytes are arguments."""

    def keypair(self, rejection: bytes, secret: bytes) -> tuple[bytes, bytes]:
        """Return the public and the secret key."""

    def encapsulate(self, public_key: bytes, message: bytes) -> tuple[bytes, bytes]:
        """Return the ciphertext and the shared secret."""

    def decapsulate(self, secret_key: bytes, ciphertext: bytes) -> bytes:
        """Return the shared secret."""


@dataclass(frozen=True)
class AdapterKem:
    """The KEM behind an adapter's requests `<scheme>_keygen`, `_encaps` and `_decaps`."""

    adapter: Adapter
    scheme: str

    def keypair(self, rejection: bytes, secret: bytes) -> tuple[bytes, bytes]:
        public_key, secret_key = self._ask("keygen", rejection, secret)
        return public_key, secret_key

    def encapsulate(self, public_key: bytes, message: bytes) -> tuple[bytes, bytes]:
        ciphertext, shared = self._ask("encaps", public_key, message)
        return ciphertext, shared

    def decapsulate(self, secret_key: bytes, ciphertext: bytes) -> bytes:
        return self._ask("decaps", secret_key, ciphertext)[0]

    def _ask(self, operation: str, *arguments: bytes) -> list[bytes]:
        name = f"{self.scheme}_{operation}"
        try:
            answer = self.adapter.ask(" ".join([name, *(f":{a.hex()}" for a in arguments)]))
        except AdapterError as error:
            raise IsoproofError(f"{name} failed: {self.adapter.stderr or error}") from None
        verdict, *results = answer.split()
        if verdict != "ok":
            raise IsoproofError(f"{name} failed: the library answered '{verdict}'")
        return [bytes.fromhex(word.removeprefix(":")) for word in results]


def records(kem: Kem, message_bytes: int, secret_bytes: int, count: int) -> Iterator[str]:
    """Yield the text of each record, once its ciphertext has decapsulated to its shared secret."""
    seeds = Drbg(bytes(range(_SEED_BYTES)))
    for index in range(count):
        seed = seeds.draw(_SEED_BYTES)
        chance = Drbg(seed)
        pk, sk = kem.keypair(chance.draw(message_bytes), chance.draw(secret_bytes))
        ct, ss = kem.encapsulate(pk, chance.draw(message_bytes))
        if kem.decapsulate(sk, ct) != ss:
            raise IsoproofError(f"record {index}: decapsulation gives another shared secret")
        values = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        lines = [f"{name} = {value.hex().upper()}\n" for name, value in values.items()]
        yield f"count = {index}\n{''.join(lines)}\n"


def heading(name: str) -> str:
    """Return what stands before the records."""
    return f"# {name}\n\n"
