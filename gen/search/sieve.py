"""A sieve for the terms of an arithmetic progression, with all its primes in one array."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]

MAX_BOUND = 1 << 24  # products of two residues, and a residue with 32 more bits, fit in 63 bits


class Sieve:
    """Finds the k for which first + step·k has no prime factor below a bound."""

    def __init__(self, first: int, step: int, bound: int) -> None:
        self.first, self.step = first, step
        primes = _primes_below(bound)
        steps = _residues(step, primes)
        self._primes, steps = primes[steps != 0], steps[steps != 0]
        self._roots = (
            _residues(-first, self._primes) * _inverses(steps, self._primes) % self._primes
        )

    def survivors(self, start: int, length: int) -> list[int]:
        """Return the k − start of the terms that may be prime, for `length` values of k."""
        ends = (self.first + self.step * k for k in (start, start + length - 1))
        least = max(min(ends), 0)
        # A prime may strike only terms greater than itself.
        if 1 < math.gcd(self.first, self.step) < least:
            return []
        count = np.searchsorted(self._primes, min(least, MAX_BOUND))
        primes = self._primes[:count]
        offsets = self._roots[:count] - _residues(start, primes)
        offsets += primes * (offsets < 0)

        alive = np.ones(length, dtype=bool)
        repeated = np.searchsorted(primes, length)
        for offset, prime in zip(
            offsets[:repeated].tolist(), primes[:repeated].tolist(), strict=True
        ):
            alive[offset::prime] = False
        alive[offsets[offsets < length]] = False
        return list(np.flatnonzero(alive).tolist())


@functools.lru_cache(maxsize=4)
def _primes_below(bound: int) -> Array:
    is_prime = np.ones(bound, dtype=bool)
    is_prime[:2] = False
    for q in range(2, math.isqrt(bound) + 1):
        if is_prime[q]:
            is_prime[q * q :: q] = False
    return np.flatnonzero(is_prime).astype(np.int64)


def _residues(n: int, primes: Array) -> Array:
    """Return n modulo each prime, by Horner's rule on 32-bit digits."""
    residues = np.zeros_like(primes)
    for shift in reversed(range(0, abs(n).bit_length(), 32)):
        residues = ((residues << 32) + (abs(n) >> shift & 0xFFFFFFFF)) % primes
    return residues if n >= 0 else -residues % primes


def _inverses(values: Array, primes: Array) -> Array:
    """Return each value to the power prime − 2."""
    result, exponents = np.ones_like(primes), primes - 2
    while exponents.any():
        result = np.where(exponents & 1, result * values % primes, result)
        values, exponents = values * values % primes, exponents >> 1
    return result
