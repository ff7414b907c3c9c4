"""Which schemes a prime supports, and why not the others."""

from isoproof.params.smooth import factor_smooth

MAX_DEGREE = 1 << 13  # of one isogeny step, whose cost is linear in it


def sidh_primes(p: int, sign: int) -> tuple[int, int] | str:
    """Return Alice's and Bob's primes, those of the two largest torsions, or why there are none."""
    factored = factor_smooth(p + sign)
    powers = [(q, e) for q, e in factored.by_size() if e >= 2 and q < MAX_DEGREE]
    if len(powers) < 2:
        return f"SIDH needs two small primes whose squares divide p {'+' if sign > 0 else '-'} 1"
    (large, e), (small, f) = powers[:2]
    if small ** (2 * f) < large**e:
        return f"SIDH needs balanced torsions, and {small}^{f} is below the root of {large}^{e}"
    return min(large, small), max(large, small)


def csidh_primes(p: int, sign: int) -> tuple[int, ...] | str:
    """Return the odd primes of p + 1, or why there is no CSIDH."""
    factored = factor_smooth(p + 1)
    odd = tuple(q for q in factored.powers if q > 2)
    shape = factored.powers == {2: 2} | dict.fromkeys(odd, 1) and factored.rough == 1
    if not shape or odd[-1] >= MAX_DEGREE:
        return (
            f"CSIDH needs p + 1 to be 4 times a product of distinct odd primes below {MAX_DEGREE}"
        )
    return odd if sign == 1 else "CSIDH needs the curve with (p + 1)^2 points"
