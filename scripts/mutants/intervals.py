"""Find the instructions of a kernel whose incoming carry is always zero.

Dropping such a carry changes nothing, so it is no mutant. The analysis follows each limb as an
interval with a count of low zero bits. It assumes only a limit on the top limb of each input, and
a run checks it: a carry that it rules out must never be seen.
"""

import re
from typing import NamedTuple

WORD = 1 << 64


class Range(NamedTuple):
    low: int
    high: int
    zeros: int = 0  # the value is a multiple of 2^zeros


ANY, BIT = Range(0, WORD - 1), Range(0, 1)


def exactly(n):
    n %= WORD
    return Range(n, n, (n & -n).bit_length() - 1 if n else 64)


def _split(low, high, zeros):
    """Return the low word of a value, and what lies above it."""
    zeros = min(zeros, 64)
    above = Range(low // WORD, high // WORD)
    if above.low == above.high:
        return Range(low % WORD, high % WORD, zeros), above
    return Range(0, WORD - (1 << zeros), zeros), above


def add(a, b, carry):
    zeros = 0 if carry.high else min(a.zeros, b.zeros)
    return _split(a.low + b.low + carry.low, a.high + b.high + carry.high, zeros)


def subtract(a, b, borrow):
    word, above = _split(a.low - b.high - borrow.high, a.high - b.low - borrow.low, 0)
    return word, Range(-above.high, -above.low)


def multiply(a, b):
    return _split(a.low * b.low, a.high * b.high, a.zeros + b.zeros)


def either(a, b):
    return Range(min(a.low, b.low), max(a.high, b.high), min(a.zeros, b.zeros))


class Machine:
    """The registers, stack slots and flags of one kernel."""

    def __init__(self, text, limbs, top):
        self.limbs, self.top = limbs, top
        self.values = {
            name: exactly(int(n, 0)) for name, n in re.findall(r"(\.L\w+): \.quad (\w+)", text)
        }
        self.values |= {"xzr": exactly(0), "CF": BIT, "OF": BIT}

    def __getitem__(self, operand):
        operand = operand.removesuffix("(%rip)")
        if operand[0] in "$#":
            return exactly(int(operand[1:], 0))
        if operand in self.values or "sp" in operand:
            return self.values.get(operand, ANY)
        if match := re.fullmatch(r"(\d*)\(%\w+\)|\[x\d+, #(\d+)\]", operand):
            index = int(match[1] or match[2] or 0) // 8
            return Range(0, self.top) if (index + 1) % self.limbs == 0 else ANY
        return ANY

    def __setitem__(self, operand, value):
        is_result = operand[-1] in ")]" and "sp" not in operand
        if operand != "xzr" and not is_result:
            self.values[operand] = value

    def x86(self, name, operands):
        """Follow one instruction, and return whether it may take a carry."""
        flag = "OF" if name == "adox" else "CF"
        carry = self[flag] if name in ("adc", "adcx", "adox", "sbb") else exactly(0)
        source, target = operands[0], operands[-1]
        if name in ("add", "adc", "adcx", "adox", "sub", "sbb"):
            operation = add if name[0] == "a" else subtract
            self[target], self[flag] = operation(self[target], self[source], carry)
            if name not in ("adcx", "adox"):
                self["OF"] = BIT
        elif name == "mulx":
            self[operands[1]], self[target] = multiply(self["%rdx"], self[source])
        elif name in ("mov", "movq"):
            self[target] = self[source]
        elif name == "cmovc":
            self[target] = either(self[target], self[source])
        elif name == "xor" and source == target:
            self[target] = self["CF"] = self["OF"] = exactly(0)
        elif name == "lea" and (twice := re.fullmatch(r"\((%\w+),\1\)", source)):
            self[target] = multiply(self[twice[1]], exactly(2))[0]
        else:
            self[target], self["CF"], self["OF"] = ANY, BIT, BIT
        return carry.high > 0

    def aarch64(self, name, operands):
        """Likewise. After a subtraction, "CF" holds the borrow."""
        carry = self["CF"] if name[:3] in ("adc", "sbc") or name == "csetm" else exactly(0)
        target, *sources = operands
        if name in ("adds", "adcs", "subs", "sbcs"):
            operation = add if name[0] == "a" else subtract
            self[target], self["CF"] = operation(self[sources[0]], self[sources[1]], carry)
        elif name in ("mul", "umulh"):
            self[target] = multiply(self[sources[0]], self[sources[1]])[name == "umulh"]
        elif name in ("mov", "ldr"):
            self[target] = self[sources[0]]
        elif name == "str":
            self[sources[0]] = self[target]
        elif name == "csel":
            self[target] = either(self[sources[0]], self[sources[1]])
        elif name == "lsl":
            self[target] = multiply(self[sources[0]], exactly(1 << self[sources[1]].low))[0]
        else:
            self[target] = ANY
        return carry.high > 0
