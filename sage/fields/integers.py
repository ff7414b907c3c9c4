"""Scalars and exponents: their signed digits and their prime powers."""

import operator
from typing import SupportsIndex

import gmpy2

from isoproof.support.errors import InputError


def as_int(value: SupportsIndex, name: str) -> int:
    """Return a Python or Sage integer as an `int`."""
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be an integer") from None


def naf(n: int) -> list[int]:
    """Return the non-adjacent form of n > 0, from its leading digit.

    >>> naf(7)
    [1, 0, 0, -1]
    """
    high, low = bin(3 * n)[2:-1], bin(n)[2:-1]
    return [int(a) - int(b) for a, b in zip(high, low.zfill(len(high)), strict=True)]


def last_digit(n: int) -> int:
    """Return the last digit, ±1, of the non-adjacent form of an odd n."""
    return 2 - n % 4


def strip(prime: int, n: int) -> tuple[int, int]:
    """Return (m, e) with n = m·prime^e and m not divisible by the prime, for n > 0."""
    rest, exponent = gmpy2.remove(n, prime)
    return int(rest), exponent


def exponent_of(prime: int, n: int) -> int:
    """Return e if n = prime^e, and 0 otherwise."""
    rest, exponent = strip(prime, n)
    return exponent if rest == 1 else 0
