"""Print routines for a target: as assembly where it has a machine, and otherwise as C."""

from collections.abc import Iterable

from isoproof.gen.c.kernels.aarch64 import AArch64
from isoproof.gen.c.kernels.allocate import allocate
from isoproof.gen.c.kernels.limbs import lower_routine, lower_row
from isoproof.gen.c.kernels.machine import Limb, Machine
from isoproof.gen.c.kernels.portable import print_routine
from isoproof.gen.c.kernels.routine import Modulus, Routine
from isoproof.gen.c.kernels.x86_64 import X86

MACHINES: dict[str, type[Machine]] = {"x86-64-adx": X86, "aarch64": AArch64}

# Beyond this many limbs unrolled kernels outgrow the instruction cache, so they are loops in C
# around one row in assembly.
MOST_UNROLLED = 16


def has_row_kernel(modulus: Modulus, target: str) -> bool:
    """Return whether the kernels are C, with `iso_limbs_row` as their inner loop."""
    return target in MACHINES and modulus.limbs > MOST_UNROLLED


def _function(machine: Machine, arguments: list[Limb], summary: str) -> str:
    name, body = machine.name, allocate(machine, arguments)
    lines = [f'.section .text.{name}, "ax", %progbits', ".p2align 6"]
    lines += [f".globl {name}", f".type {name}, %function", f"{name}:", ".cfi_startproc"]
    lines += [*body, ".cfi_endproc", f".size {name}, . - {name}"]
    if machine.pool:
        lines += [f'.section .rodata.{name}, "a", %progbits'] * machine.reaches_data
        lines += [".p2align 3", *(f"{label}: .quad {k:#x}" for k, label in machine.pool.items())]
    text = "\n".join(
        line if line.partition(" ")[0].endswith(":") else f"    {line}" for line in lines
    )
    return f"/* {summary} */\n{text}\n"


def _assembly(target: str, functions: Iterable[str]) -> str:
    guard = (
        f"#if !defined({MACHINES[target].architecture}) || !defined(__ELF__)\n"
        f'#error "these kernels are for {target} and ELF: build again with --target portable"\n'
        "#endif\n"
    )
    return "\n".join([guard, *functions, '    .section .note.GNU-stack, "", %progbits\n'])


def print_row_kernel(target: str) -> dict[str, str]:
    """Return the source of `iso_limbs_row`, by its path in the built folder."""
    machine = MACHINES[target]("iso_limbs_row")
    function = _function(machine, lower_row(machine), "t += k a + carry, and return the new carry")
    return {"src/limbs_row.S": _assembly(target, [function])}


def print_kernels(
    stem: str, routines: Iterable[Routine], modulus: Modulus, target: str
) -> dict[str, str]:
    """Return the source of the routines, by its path in the built folder."""
    if target not in MACHINES or has_row_kernel(modulus, target):
        functions = [print_routine(routine, modulus) for routine in routines]
        return {f"src/{stem}.c": "\n".join(['#include "wide.h"\n', *functions])}
    functions = []
    for routine in routines:
        machine = MACHINES[target](routine.name)
        arguments = lower_routine(routine, modulus, machine)
        functions.append(_function(machine, arguments, f"{routine.prototype}: {routine.summary}"))
    return {f"src/{stem}.S": _assembly(target, functions)}
