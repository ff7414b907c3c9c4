"""The back ends, and all that the generator needs to know about each."""

import platform
import sys
from pathlib import Path
from typing import NamedTuple

from isoproof.gen.c.kernels.aarch64 import AArch64
from isoproof.gen.c.kernels.machine import Machine
from isoproof.gen.c.kernels.x86_64 import X86
from isoproof.support.errors import InputError


class ObjectFormat(NamedTuple):
    """The assembler's directives for one kind of object file. {name} is a function's name."""

    name: str
    macro: str  # which a compiler for it predefines
    system: str  # as `platform.system` names one that runs it
    before_function: tuple[str, ...]
    after_function: str
    before_constants: str
    end_of_file: str


ELF = ObjectFormat(
    name="ELF",
    macro="__ELF__",
    system="Linux",
    before_function=('.section .text.{name}, "ax", %progbits', ".type {name}, %function"),
    after_function=".size {name}, . - {name}",
    before_constants='.section .rodata.{name}, "a", %progbits',
    end_of_file='.section .note.GNU-stack, "", %progbits',
)


class Target(NamedTuple):
    """A back end. Its kernels are assembly if it has a machine, and otherwise C."""

    name: str
    limb_bits: int = 64
    machine: type[Machine] | None = None
    object_format: ObjectFormat = ELF  # of its assembly
    cpu: str = ""  # as `platform.machine` names it
    cpu_flags: frozenset[str] = frozenset()  # what not every such CPU has

    @property
    def macros(self) -> list[str]:
        """What a compiler must predefine to compile the kernels."""
        if self.machine:
            return [f"__{self.cpu}__", self.object_format.macro]
        return ["__SIZEOF_INT128__"] if self.limb_bits == 64 else []

    def runs_here(self) -> bool:
        """Return whether this machine runs the kernels."""
        if not self.machine:
            return self.limb_bits == 32 or sys.maxsize > 2**32
        if (platform.system(), platform.machine()) != (self.object_format.system, self.cpu):
            return False
        cpu = Path("/proc/cpuinfo")
        flags = cpu.read_text().split() if cpu.exists() else ()
        return sys.maxsize > 2**32 and self.cpu_flags.issubset(flags)


# The fastest first.
TARGETS = (
    Target("x86-64-adx", machine=X86, cpu="x86_64", cpu_flags=frozenset({"adx", "bmi2"})),
    Target("aarch64", machine=AArch64, cpu="aarch64"),
    Target("portable"),
    Target("portable32", limb_bits=32),
)


def target_named(name: str) -> Target:
    """Return the back end that `--target` names."""
    targets = {target.name: target for target in TARGETS}
    if name not in targets:
        raise InputError(f"unknown target {name!r}; the targets are {', '.join(targets)}")
    return targets[name]


def host_target() -> Target:
    """Return the fastest back end that this machine runs."""
    return next(target for target in TARGETS if target.runs_here())
