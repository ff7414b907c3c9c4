"""An adapter in Python, for F_p(i) with any prime p = 3 mod 4. Put your own code in its functions.

    isoproof check vectors/toy-431 -- python3 examples/adapters/adapter.py 431

SPDX-License-Identifier: MIT
"""

import sys

P = int(sys.argv[1], 0)
SIZE = (P.bit_length() + 7) // 8


class Reject(Exception):
    """The input must be refused."""


def fp_mul(a, b):
    return a * b % P


def fp_sqrt(a):
    root = pow(a, (P + 1) // 4, P)
    if fp_mul(root, root) != a:
        raise Reject
    return root


def fp_decode(data):
    a = int.from_bytes(data, "little")
    if len(data) != SIZE or a >= P:
        raise Reject
    return a


def add(a, b):
    return (a[0] + b[0]) % P, (a[1] + b[1]) % P


def sub(a, b):
    return (a[0] - b[0]) % P, (a[1] - b[1]) % P


def mul(a, b):
    real = fp_mul(a[0], b[0]) - fp_mul(a[1], b[1])
    return real % P, (fp_mul(a[0], b[1]) + fp_mul(a[1], b[0])) % P


def xdbl(a, c, x, z):
    s, t = mul(add(x, z), add(x, z)), mul(sub(x, z), sub(x, z))
    scaled = mul(mul((4, 0), c), t)
    return *mul(scaled, s), *mul(add(scaled, mul(add(a, add(c, c)), sub(s, t))), sub(s, t))


def pairs(numbers):
    return zip(numbers[::2], numbers[1::2], strict=True)


OPERATIONS = {
    "params": lambda: [1, P, 1, 0, "polynomial"],
    "fp_add": lambda a, b: [(a + b) % P],
    "fp_sub": lambda a, b: [(a - b) % P],
    "fp_mul": lambda a, b: [fp_mul(a, b)],
    "fp_equal": lambda a, b: [int(a == b)],
    "fp_sqrt": lambda a: [fp_sqrt(a)],
    "fp_encode": lambda a: [":" + a.to_bytes(SIZE, "little").hex()],
    "fp_decode": lambda data: [fp_decode(data)],
    "fp2_mul": lambda *numbers: mul(*pairs(numbers)),
    "xdbl": lambda *numbers: xdbl(*pairs(numbers)),
}


def answer(line):
    name, *words = line.split()
    if name not in OPERATIONS:
        return "unsupported"
    arguments = [bytes.fromhex(word[1:]) if word[0] == ":" else int(word, 16) for word in words]
    try:
        results = OPERATIONS[name](*arguments)
    except Reject:
        return "reject"
    return " ".join(["ok", *(r if isinstance(r, str) else f"{r:x}" for r in results)])


def serve():
    for line in sys.stdin:
        print(answer(line), flush=True)


if __name__ == "__main__":
    serve()
