"""How the C library stores the elements of a field, for one target."""

import platform
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from isoproof.fields.extension import Extension
from isoproof.gen.c.kernels.catalogue import field_kernels
from isoproof.gen.c.kernels.portable import limb_list
from isoproof.gen.c.kernels.routine import Modulus, Routine
from isoproof.support.errors import InputError

TARGETS = ("portable", "portable32", "x86-64-adx", "aarch64")
MAX_BITS = 4096


@dataclass(frozen=True)
class Layout:
    """Saturated little-endian limbs in Montgomery form, with R the power of 2 that they span."""

    p: int
    extension: Extension
    target: str
    cflags: tuple[str, ...] = ()

    @cached_property
    def modulus(self) -> Modulus:
        return Modulus(self.p, 32 if self.target == "portable32" else 64)

    @property
    def limb_bits(self) -> int:
        return self.modulus.limb_bits

    @property
    def limbs(self) -> int:
        return self.modulus.limbs

    @property
    def kernels(self) -> dict[str, Routine]:
        """The field's kernels, by their names without the prefix."""
        return field_kernels(self.modulus, self.extension)

    def integer(self, value: int) -> str:
        """Return the C initialiser of the limbs of a plain integer below R."""
        return limb_list(self.modulus.split(value, self.limbs))

    def fp(self, value: int) -> str:
        """Return the C initialiser of an `iso_fp`."""
        return "{" + self.integer(int(value) * self.modulus.radix % self.p) + "}"

    def fp2(self, coordinates: tuple[int, int]) -> str:
        """Return the C initialiser of an `iso_fp2`."""
        return "{" + ", ".join(map(self.fp, coordinates)) + "}"


def layout_for(p: int, extension: Extension, target: str) -> Layout:
    """Return the layout of F_p and its extension on a target."""
    if target not in TARGETS:
        raise InputError(f"unknown target {target!r}; the targets are {', '.join(TARGETS)}")
    if (bits := int(p).bit_length()) > MAX_BITS:
        raise InputError(f"the C library takes primes of up to {MAX_BITS} bits, not {bits}")
    return Layout(int(p), extension, target)


def host_target() -> str:
    """Return the fastest target that this machine runs."""
    if sys.maxsize < 2**32:
        return "portable32"
    if platform.system() == "Linux":  # the assembly is written for ELF
        if platform.machine() == "aarch64":
            return "aarch64"
        if platform.machine() == "x86_64" and {"adx", "bmi2"} <= _cpu_flags():
            return "x86-64-adx"
    return "portable"


def _cpu_flags() -> set[str]:
    try:
        return set(Path("/proc/cpuinfo").read_text().split())
    except OSError:
        return set()
