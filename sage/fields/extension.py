"""The quadratic extensions, apart from any prime: modulus, basis and formulas on coordinates."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import gmpy2

from isoproof.algebra.formula import Formula
from isoproof.algebra.ring import Kind, Pair, R
from isoproof.fields import interleaved, three_products
from isoproof.support.errors import InputError
from isoproof.support.sources import NANJO


@dataclass(frozen=True)
class Extension:
    """F_p(w) with w² + c1·w + c0 = 0, in the basis (1, w) if c1 = 0, and (w, w^p) otherwise."""

    c0: int
    c1: int

    @property
    def name(self) -> str:
        """The name that Nanjo et al. use, such as "OEF_x2+1"."""
        family, middle = {0: ("OEF", ""), 1: ("AOPF", "+x"), -1: ("EFN", "-x")}[self.c1]
        return f"{family}_x2{middle}{self.c0:+}"

    @property
    def basis(self) -> Literal["polynomial", "normal"]:
        """The kind of basis."""
        return "normal" if self.c1 else "polynomial"

    @property
    def discriminant(self) -> int:
        """The discriminant of the modulus."""
        return self.c1**2 - 4 * self.c0

    @property
    def one(self) -> tuple[int, int]:
        """The coordinates of 1."""
        return (-self.c1, -self.c1) if self.c1 else (1, 0)

    def applies(self, p: int) -> bool:
        """Return whether the modulus is irreducible modulo an odd prime."""
        return bool(gmpy2.jacobi(self.discriminant, int(p)) == -1)

    def condition(self, residue: int = 0, step: int = 1) -> tuple[int, list[int]]:
        """Return the least m, and the residues of the primes modulo m for which this is a field.

        Only primes ≡ `residue` mod `step` count. Then (1, [0]) is all of them, and (1, []) none.
        """
        period = math.lcm(4 * self.discriminant, step)
        units = [r for r in range(residue % step, period, step) if math.gcd(r, period) == 1]
        good = [r for r in units if self.applies(r)]
        for modulus in (m for m in range(1, period + 1) if period % m == 0):
            residues = {r % modulus for r in good}
            if sum(r % modulus in residues for r in units) == len(good):
                break
        return modulus, sorted(residues)

    def require(self, p: int) -> None:
        """Refuse a prime modulo which the modulus is reducible, naming the condition."""
        if self.applies(p):
            return
        modulus, residues = self.condition()
        if p % modulus in residues:
            need = f"a prime other than {p}, since {p} divides its discriminant"
        elif len(residues) > 8:
            need = f"{self.discriminant} to be a non-square mod p"
        else:
            need = f"p ≡ {', '.join(map(str, residues))} mod {modulus}, and p ≡ {p % modulus}"
        raise InputError(f"{self.name} is not a field for this prime: it needs {need}")

    def conj(self, a: Pair[R]) -> Pair[R]:
        """Return a^p."""
        return Pair(a.c1, a.c0) if self.c1 else Pair(a.c0, -a.c1)

    def norm(self, a: Pair[R]) -> R:
        """Return a^(p+1), in F_p."""
        first, second = (a.c0 * a.c1, (a.c0 - a.c1) ** 2) if self.c1 else (a.c0**2, a.c1**2)
        return first + self.c0 * second if self.c0 > 0 else first - -self.c0 * second

    def trace(self, a: Pair[R]) -> R:
        """Return a + a^p, in F_p."""
        return -self.c1 * (a.c0 + a.c1) if self.c1 else 2 * a.c0

    def inverse(self, a: Pair[R]) -> Pair[R]:
        """Return 1 / a, with one inversion in F_p."""
        scale, conjugate = 1 / self.norm(a), self.conj(a)
        return Pair(conjugate.c0 * scale, conjugate.c1 * scale)

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """The formulas over F_p, by operation; C uses one "c_mul…" and one "c_sqr…"."""
        functions: dict[str, Callable[..., Any]] = {}
        for prefix, forms in (("", three_products), ("c_", interleaved)):
            if self.c1:
                functions[prefix + "mul"] = forms.normal_product(self.c0, self.c1)
                functions[prefix + "sqr"] = forms.normal_square(self.c0, self.c1)
            else:
                functions[prefix + "mul"] = forms.polynomial_product(-self.c0)
                functions[prefix + "sqr"] = forms.polynomial_square(-self.c0)
        functions |= interleaved.alternatives(self.c0, self.c1)
        functions |= {"conj": self.conj, "norm": self.norm, "trace": self.trace}
        functions["inverse"] = self.inverse
        return {
            operation: Formula(f"{operation}:{self.name}", function, NANJO, Kind.FP)
            for operation, function in functions.items()
        }


# The eleven fields of Nanjo et al.
EXTENSIONS = (
    *(Extension(c0, 0) for c0 in (1, 2, -2, 3, -3, 4, 5, -5)),
    Extension(1, 1),
    Extension(1, -1),
    Extension(-1, -1),
)


def extension_named(name: str) -> Extension:
    """Return one of the eleven fields, or any OEF_x2±c, by its name."""
    plain = name.strip().replace("−", "-").replace("²", "2").replace("^", "").lower()
    for extension in EXTENSIONS:
        if extension.name.lower() == plain:
            return extension
    if match := re.fullmatch(r"oef_x2([+-][1-9][0-9]{0,3})", plain):
        c0 = int(match[1])
        if c0 < 0 and math.isqrt(-c0) ** 2 == -c0:
            raise InputError(f"{name} is not a field for any prime: {-c0} is a square")
        return Extension(c0, 0)
    known = ", ".join(extension.name for extension in EXTENSIONS)
    raise InputError(f"unknown field {name!r}; the fields are {known} and any OEF_x2±c, c < 10000")
