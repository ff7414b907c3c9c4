"""Print routines for a target."""

from collections.abc import Iterable

from isoproof.gen.c.kernels.portable import print_routine
from isoproof.gen.c.kernels.routine import Modulus, Routine


def print_kernels(
    stem: str, routines: Iterable[Routine], modulus: Modulus, target: str
) -> dict[str, str]:
    """Return the source of the routines, by its path in the built folder."""
    functions = [print_routine(routine, modulus) for routine in routines]
    return {f"src/{stem}.c": "\n".join(['#include "wide.h"\n', *functions])}
