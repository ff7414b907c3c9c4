"""Run the body of a field function by itself, to see whether it does what its name says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.memory import Layout, Memory
from isoproof.readers.c.paths import Path, expression_of
from isoproof.readers.c.signatures import Signature
from isoproof.readers.c.syntax import Function
from isoproof.readers.c.trust import Trust
from isoproof.readers.c.values import (
    Block,
    Element,
    FaultError,
    Leaf,
    Location,
    Value,
)
from isoproof.readers.listing import Item, Place
from isoproof.readers.operations import TESTS


@dataclass(frozen=True)
class Call:
    """A call of a field function. Its elements are numbered; two that coincide have one number."""

    function: Function
    signature: Signature
    arguments: tuple[int | None, ...]  # the number of each; None for the integer
    types: tuple[Type, ...]  # by number
    operands: tuple[int, ...]
    targets: tuple[int, ...]  # none if the result is returned
    integer: int
    apart: "Call | None" = None  # if arguments coincide, the same call with none that do


class Behaviour(NamedTuple):
    """What a body was seen to do."""

    exact: bool = False  # whether it was read over F_p, and is not just trusted
    true: int | None = None  # what a test returns for true
    choice: str | None = None  # "first" or "second" operand, or "mixed"; for cswap, into the first


class Machine(Protocol):
    """What runs a body."""

    memory: Memory
    max_steps: int

    def enter(self, function: Function, arguments: Sequence[Value], place: Place) -> Value: ...
    def element(self, value: Value, place: Place) -> Element: ...


class Run(NamedTuple):
    """The leaves of each element after a call, those of its results, and what it returned."""

    after: list[list[Value]]
    results: list[list[Value]]
    returned: Value


class Examination:
    """The examination of one call."""

    def __init__(
        self, call: Call, place: Place, trust: Trust, machine: Callable[[Layout, Path], Machine]
    ) -> None:
        self.call, self.place, self.trust, self.machine = call, place, trust, machine
        self.function, self.operation = call.function, call.signature.operation
        self.element = call.types[0] if call.types else call.function.result

    def belied(self, how: str = "") -> Exception:
        """Return the error for a body that does not do what its name says."""
        numbers = [number for number in self.call.arguments if number is not None]
        shared = " with these arguments the same" if len(set(numbers)) < len(numbers) else ""
        where = f"{self.function.place.source}, line {self.function.place.line}"
        message = f"{self.function.written} ({where}) is taken as {self.operation}"
        message += f", but its body does something else{shared}{how}"
        return FaultError(str(self.place.error(message)))

    def run(
        self, machine: Machine, contents: Sequence[Sequence[Value]], filled: bool = False
    ) -> Run:
        """Run the body. The elements that it reads, or all if `filled`, start with these leaves."""
        call, layout = self.call, machine.memory.layout
        blocks = [Block("its result", declared) for declared in (*call.types, self.function.result)]
        for number in range(len(call.types)) if filled else call.operands:
            for leaf, value in zip(
                leaves_of(layout, call.types[number]), contents[number], strict=True
            ):
                blocks[number].cells[leaf.offset] = leaf.type, value
        arguments: list[Value] = []
        for given, parameter in zip(call.arguments, self.function.parameters or (), strict=False):
            if given is None:
                arguments.append(call.integer)
            elif parameter.type.is_address:
                arguments.append(blocks[given].address)
            else:
                whole = Location(blocks[given].address, call.types[given])
                arguments.append(machine.memory.load(whole, self.place))
        returned = machine.enter(self.function, arguments, self.place)
        targets = call.targets
        if not targets and self.operation not in TESTS:
            machine.memory.store(
                Location(blocks[-1].address, blocks[-1].type), returned, self.place
            )
            targets = (len(call.types),)
        after = [
            [
                block.cells.get(leaf.offset, (None, None))[1]
                for leaf in leaves_of(layout, block.type)
            ]
            for block in blocks
        ]
        return Run(after, [after[number] for number in targets], returned)

    def choice(self, contents: Sequence[Sequence[Value]], run: Run) -> str:
        """Return which operand a run has chosen."""
        first, second = (list(contents[number]) for number in self.call.operands)
        outcomes = {"first": [first, second], "second": [second, first]}
        fitting = (
            name for name, want in outcomes.items() if run.results == want[: len(run.results)]
        )
        return next(fitting, "mixed")

    def spoils_an_operand(self, contents: Sequence[Sequence[Value]], run: Run) -> bool:
        """Return whether a run has changed an operand that is not its result."""
        kept = set(self.call.operands) - set(self.call.targets)
        return any(run.after[number] != list(contents[number]) for number in kept)

    def formula(self) -> Sequence[Item]:
        """Return what the name says, over the numbers of the elements."""
        operands = [Item("name", str(number), self.place) for number in self.call.operands]
        return expression_of(self.operation, operands, self.call.integer, self.place)


def leaves_of(layout: Layout, whole: Type) -> list[Leaf]:
    """Return all the leaves of a type."""
    return layout.leaves(whole, 0, whole.size)
