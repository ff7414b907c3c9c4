"""Give registers to the limbs of straight-line code, and spill to the stack what does not fit."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush

from isoproof.gen.c.kernels.machine import Instruction, Limb, Machine


def _reads(instruction: Instruction) -> Iterator[tuple[Limb, bool]]:
    """Yield each limb that is needed, and whether it is only a factor that may stay in memory."""
    last = len(instruction.inputs) - 1
    for index, limb in enumerate(instruction.inputs):
        yield limb, index == last and instruction.memory and not instruction.commutes
        if limb.address:
            yield limb.address.pointer, False


class _Allocator:
    def __init__(self, machine: Machine, arguments: Sequence[Limb]) -> None:
        self.machine = machine
        self.lines: list[str] = []
        self.held: dict[Limb, str] = {}
        self.touched: set[str] = set()
        self.spilled: dict[Limb, int] = {}
        self.free_slots: list[int] = []
        self.slots = 0
        self.uses: dict[Limb, deque[tuple[int, bool]]] = defaultdict(deque)
        for time, instruction in enumerate(machine.code):
            for limb, from_memory in _reads(instruction):
                self.uses[limb].append((time, from_memory))

        given = [(a, r) for a, r in zip(arguments, machine.arguments, strict=False) if self.uses[a]]
        self.held = {limb: register for limb, register in given if register in machine.registers}
        for limb, register in given:
            if limb not in self.held:
                self.held[limb] = self.free_register(())
                self.lines.append(machine.move(self.held[limb], register))

    def in_memory(self, limb: Limb) -> bool:
        return limb in self.spilled or limb.address is not None or limb.constant is not None

    def eviction_rank(self, limb: Limb) -> tuple[bool, int]:
        """Prefer what costs no load later; then, by Belady's rule, what is needed last."""
        time, from_memory = self.uses[limb][0]
        return (from_memory and len(self.uses[limb]) > 1) or limb.constant == 0, time

    def free_register(self, keep: Collection[Limb], taken: Collection[str] = ()) -> str:
        busy = {*self.held.values(), *taken}
        register = next((r for r in self.machine.registers if r not in busy), None)
        if register is None:
            victim = max((limb for limb in self.held if limb not in keep), key=self.eviction_rank)
            register = self.held.pop(victim)
            if not self.in_memory(victim):
                self.spilled[victim] = heappop(self.free_slots) if self.free_slots else self.slots
                self.slots = max(self.slots, self.spilled[victim] + 1)
                self.lines.append(self.machine.store(register, self.memory(victim, [])))
        self.touched.add(register)
        return register

    def memory(self, limb: Limb, keep: list[Limb]) -> str:
        if limb.constant is not None:
            return self.machine.stored_constant(limb.constant)
        if limb.address is None:
            return self.machine.stack_slot(self.spilled[limb])
        return self.machine.memory_operand(
            self.register(limb.address.pointer, keep), limb.address.offset
        )

    def fetch(self, limb: Limb, keep: list[Limb]) -> str:
        """Put a copy of the limb in a free register."""
        source = self.held.get(limb)
        if source is None and limb.constant is not None:
            source = self.machine.literal(limb.constant, True)
        spell = self.machine.move if source else self.machine.load
        source = source or self.memory(limb, keep)
        register = self.free_register(keep)
        self.lines.append(spell(register, source))
        return register

    def register(self, limb: Limb, keep: list[Limb]) -> str:
        keep.append(limb)
        if limb not in self.held:
            self.held[limb] = self.fetch(limb, keep)
        return self.held[limb]

    def operand(self, limb: Limb, keep: list[Limb], memory: bool, immediate: bool) -> str:
        if limb not in self.held:
            if limb.constant is not None and (
                text := self.machine.literal(limb.constant, immediate)
            ):
                return text
            if memory:
                return self.memory(limb, keep)
        return self.register(limb, keep)

    def dies(self, limb: Limb, time: int) -> bool:
        """Return whether the limb is in a register that this instruction may overwrite."""
        return limb in self.held and self.uses[limb][-1][0] == time

    def step(self, time: int, instruction: Instruction) -> None:
        inputs = list(instruction.inputs)
        if instruction.commutes:
            inputs.sort(key=lambda limb: (not self.dies(limb, time), limb.constant is not None))
        keep = list(inputs)
        operands = []
        for index, limb in enumerate(inputs):
            last = index == len(inputs) - 1
            memory, immediate = last and instruction.memory, last and instruction.immediate
            if index > 0 or not instruction.tied:
                operands.append(self.operand(limb, keep, memory, immediate))
        outputs = []
        if instruction.tied:
            first = inputs[0]
            outputs.append(self.held[first] if self.dies(first, time) else self.fetch(first, keep))
            operands.insert(0, outputs[0])

        released = []
        for limb, _ in _reads(instruction):
            self.uses[limb].popleft()
            if not self.uses[limb]:
                self.held.pop(limb, None)
                released += [self.spilled.pop(limb)] if limb in self.spilled else []
        while len(outputs) < len(instruction.outputs):
            outputs.append(self.free_register(keep, outputs))
        self.lines.append(instruction.text.format(i=operands, o=outputs))
        for slot in released:  # only now: a spill for an output must not overwrite an operand
            heappush(self.free_slots, slot)
        results = zip(instruction.outputs, outputs, strict=True)
        self.held.update((limb, register) for limb, register in results if self.uses[limb])


def allocate(machine: Machine, arguments: Sequence[Limb]) -> list[str]:
    """Return the lines of the function whose instructions the machine has collected."""
    allocator = _Allocator(machine, arguments)
    for time, instruction in enumerate(machine.code):
        allocator.step(time, instruction)
    saved = [r for r in machine.registers if r in allocator.touched & machine.preserved]
    return machine.with_prologue(allocator.lines, saved, allocator.slots)
