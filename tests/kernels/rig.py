"""Call generated C functions on raw limbs, and say what they should give with Python integers."""

import random
import shutil
import subprocess
from typing import NamedTuple

import pytest

from isoproof.fields.extension import EXTENSIONS, Extension
from isoproof.gen.c.components import field
from isoproof.gen.c.library import written_files
from isoproof.gen.c.text import stamped
from isoproof.support.writing import put_files

DRIVER = """
#include <stdio.h>
#include <string.h>
#include "field_kernels.h"
%(includes)s
static iso_fp slot[12][12];

static int transfer(iso_fp *values, int count, int reading)
{
    for (int i = 0; i < count * ISO_FP_LIMBS; i++) {
        iso_limb *limb = &values[i / ISO_FP_LIMBS].limb[i %% ISO_FP_LIMBS];
        unsigned long long word = *limb;
        if ((reading ? scanf("%%llx", &word) : printf(" %%llx", word)) < 1)
            return 0;
        *limb = (iso_limb)word;
    }
    return 1;
}

int main(void)
{
    int which, at[12];
    while (scanf("%%d", &which) == 1) {
        unsigned long mask = 0;
        memset(slot, 0xa5, sizeof slot);
        switch (which) {
%(cases)s
        }
        printf(" %%lx\\n", mask);
    }
    return 0;
}
"""


class Function(NamedTuple):
    """A C function: the number of F_p coordinates behind each of its pointers."""

    name: str
    outputs: tuple[int, ...]
    inputs: tuple[int, ...]
    returns_mask: bool = False

    def case(self, index):
        sizes = self.outputs + self.inputs
        pointers = ", ".join(f"(void *)slot[at[{i}]]" for i in range(len(sizes)))
        lines = [f'if (scanf("%d", &at[{i}]) < 1) return 1;' for i in range(len(sizes))]
        first = len(self.outputs)
        lines += [f"transfer(slot[at[{i}]], {n}, 1);" for i, n in enumerate(self.inputs, first)]
        lines += [f"{'mask = ' if self.returns_mask else ''}{self.name}({pointers});"]
        lines += [f"transfer(slot[at[{i}]], {n}, 0);" for i, n in enumerate(self.outputs)]
        return f"case {index}:\n" + "\n".join(lines) + "\nbreak;"


def tools(target):
    """Return the compiler and the runner for a target, or skip the test."""
    if target.runs_here():
        return ["cc"], []
    compiler, runner = f"{target.cpu}-linux-gnu-gcc", f"qemu-{target.cpu}"
    if not (shutil.which(compiler) and shutil.which(runner)):
        pytest.skip(f"the {target.name} back end needs {compiler} and {runner} on this machine")
    return [compiler, "-static"], [runner, "-cpu", "max"]


class Rig:
    """The field's sources and any further files, compiled with a driver for some functions."""

    def __init__(self, folder, layout, functions, files=None, cflags=("-O0",)):
        compiler, self.runner = tools(layout.target)
        self.layout, self.functions, self.program = layout, list(functions), folder / "driver"
        files = stamped(files or {})
        headers = [path.removeprefix("include/") for path in files if path.startswith("include/")]
        files["driver.c"] = DRIVER % {
            "includes": "\n".join(f'#include "{header}"' for header in headers),
            "cases": "\n".join(f.case(i) for i, f in enumerate(self.functions)),
        }
        files |= written_files(field.COMPONENT) | stamped(field.field_files(layout))
        put_files(folder, files)
        flags = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Iinclude", "-Isrc"]
        sources = [path for path in files if path.endswith((".c", ".S"))]
        command = [*compiler, *flags, *cflags, *sources, "-o", self.program]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[:3000]

    def run(self, requests):
        """Answer each (function, raw coordinates, aliases) with its raw results and its mask.

        `aliases` maps the index of an output to that of the input which it overwrites.
        """
        modulus, lines = self.layout.modulus, []
        for function, values, aliases in requests:
            first = len(function.outputs)
            slots = [first + aliases[i] if i in aliases else i for i in range(first)]
            slots += range(first, first + len(function.inputs))
            limbs = [f"{limb:x}" for v in values for limb in modulus.split(v, modulus.limbs)]
            lines.append(" ".join([*map(str, [self.functions.index(function), *slots]), *limbs]))
        command = [*self.runner, self.program]
        done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[:3000]
        answers = []
        for line in done.stdout.splitlines():
            *words, mask = (int(word, 16) for word in line.split())
            groups = zip(*[iter(words)] * modulus.limbs, strict=True)
            values = [sum(w << (i * modulus.limb_bits) for i, w in enumerate(g)) for g in groups]
            answers.append((values, mask))
        assert len(answers) == len(lines)
        return answers


class Element:
    """x + y·w, where w² + c1·w + c0 = 0: arithmetic that shares no code with a formula."""

    def __init__(self, layout, x, y=0):
        self.layout, self.x, self.y = layout, x % layout.p, y % layout.p

    @classmethod
    def from_raw(cls, layout, raw):
        plain = [value * pow(layout.modulus.radix, -1, layout.p) for value in raw]
        if len(plain) == 2 and layout.extension.c1:  # w^p = -c1 - w
            return cls(layout, -layout.extension.c1 * plain[1], plain[0] - plain[1])
        return cls(layout, *plain)

    def coordinates(self, degree=2):
        if degree == 1:
            assert self.y == 0
            return [self.x]
        c1, p = self.layout.extension.c1, self.layout.p
        return [(self.y - c1 * self.x) % p, -c1 * self.x % p] if c1 else [self.x, self.y]

    def raw(self, degree=2):
        return [c * self.layout.modulus.radix % self.layout.p for c in self.coordinates(degree)]

    def lift(self, other):
        return other if isinstance(other, Element) else Element(self.layout, other)

    def __eq__(self, other):
        other = self.lift(other)
        return (self.x, self.y) == (other.x, other.y)

    def __repr__(self):
        return f"{self.x:#x} + {self.y:#x}w"

    def __add__(self, other):
        other = self.lift(other)
        return Element(self.layout, self.x + other.x, self.y + other.y)

    def __mul__(self, other):
        other, extension = self.lift(other), self.layout.extension
        top = self.y * other.y
        middle = self.x * other.y + self.y * other.x
        return Element(
            self.layout, self.x * other.x - extension.c0 * top, middle - extension.c1 * top
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __pow__(self, exponent):
        power = self.lift(1)
        for bit in f"{exponent:b}":
            power = power * power * (self if bit == "1" else 1)
        return power

    def conjugate(self):
        return Element(self.layout, self.x - self.layout.extension.c1 * self.y, -self.y)

    def __rtruediv__(self, other):
        norm = (self * self.conjugate()).x
        return self.conjugate() * (pow(norm, -1, self.layout.p) if norm else 0) * other

    def __truediv__(self, other):
        return self * (1 / self.lift(other))


def edge_value(rng, modulus, bound):
    """Return an integer within the bound that is likely to carry, or to sit on a boundary."""
    p, top = modulus.p, (1 << modulus.limb_bits) - 1
    style = rng.randrange(6)
    if style == 0:
        return rng.randint(0, bound)
    if style == 1:
        return max(0, bound - rng.randrange(2))
    if style == 2:
        return min(bound, max(0, rng.randint(0, bound // p + 1) * p + rng.randint(-2, 2)))
    limbs = [rng.choice((0, 1, top // 2 + 1, top, top, top - 1)) for _ in range(modulus.limbs)]
    value = sum(limb << (i * modulus.limb_bits) for i, limb in enumerate(limbs))
    value &= (1 << bound.bit_length()) - 1
    value = value if value <= bound else value & ((1 << bound.bit_length() - 1) - 1)
    return bound - value if style == 3 else value


def is_prime(n):
    """Miller and Rabin's test, to bases that are conclusive below 3·10²⁴."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
    if any(n % b == 0 for b in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    chains = ((pow(b, (n - 1) >> twos, n), b) for b in bases)
    return all(x == 1 or any(pow(x, 1 << i, n) == n - 1 for i in range(twos)) for x, _ in chains)


def random_field(seed, least=8, most=600):
    """Return a prime of a random size and shape, and a random extension that applies to it."""
    rng = random.Random(seed)
    while True:
        bits = rng.randint(least, most)
        if rng.random() < 0.5:  # at most five spare bits
            bits = min(most, max(least, -(-bits // 64) * 64 - rng.randrange(6)))
        twos, sign = rng.choice((1, rng.randint(1, max(1, bits - 16)))), rng.choice((1, -1))
        candidates = (
            ((rng.getrandbits(bits - twos) | 1 << (bits - twos - 1)) << twos) + sign
            for _ in range(2000)
        )
        if p := next(filter(is_prime, candidates), None):
            fields = [*EXTENSIONS, Extension(-9973, 0), Extension(17, 0)]
            if usable := [extension for extension in fields if extension.applies(p)]:
                return p, rng.choice(usable)
