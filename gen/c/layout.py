"""How the C library stores the elements of a field, for one target."""

from dataclasses import dataclass
from functools import cached_property

from isoproof.fields.extension import Extension
from isoproof.gen.c.kernels.catalogue import field_kernels
from isoproof.gen.c.kernels.routine import Modulus, Routine
from isoproof.gen.c.kernels.target import Target
from isoproof.gen.c.text import braces
from isoproof.support.errors import InputError

MAX_BITS = 4096


@dataclass(frozen=True)
class Layout:
    """Saturated little-endian limbs in Montgomery form, with R the power of 2 that they span."""

    p: int
    extension: Extension
    target: Target

    @cached_property
    def modulus(self) -> Modulus:
        return Modulus(self.p, self.target.limb_bits)

    @property
    def kernels(self) -> dict[str, Routine]:
        """The field's kernels, by their names without the prefix."""
        return field_kernels(self.modulus, self.extension)

    def integer(self, value: int) -> str:
        """Return the C initialiser of the limbs of a plain integer below R."""
        return braces(map(hex, self.modulus.split(value, self.modulus.limbs)))

    def fp(self, value: int) -> str:
        """Return the C initialiser of an `iso_fp`."""
        return braces([self.integer(int(value) * self.modulus.radix % self.p)])

    def fp2(self, coordinates: tuple[int, int]) -> str:
        """Return the C initialiser of an `iso_fp2`."""
        return braces(map(self.fp, coordinates))


def layout_for(p: int, extension: Extension, target: Target) -> Layout:
    """Return the layout of F_p and its extension on a target."""
    if (bits := int(p).bit_length()) > MAX_BITS:
        raise InputError(f"the C library takes primes of up to {MAX_BITS} bits, not {bits}")
    return Layout(int(p), extension, target)
