"""Examine the body of a field function that cannot be run on whole elements.

A body that is made of operations on the two coordinates is compared with the operation of F_p² that
its name says, exactly, with the very arguments coinciding that do in the call. A body that works on
limbs is trusted; but it is run on a few integers, to learn what stands for true in a test or a
choice, and to refuse it if it plainly does something else.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Protocol

from isoproof.readers.c import polynomials
from isoproof.readers.c.caller import StateError
from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.memory import Layout, Memory
from isoproof.readers.c.paths import Path, explore, expression_of
from isoproof.readers.c.polynomials import Quadratic, Ratio
from isoproof.readers.c.syntax import Function, Node
from isoproof.readers.c.trust import Trust
from isoproof.readers.c.values import (
    Block,
    Element,
    Leaf,
    Location,
    OpaqueError,
    Value,
    opaque,
)
from isoproof.readers.listing import Item, Place
from isoproof.readers.operations import CHOICES, TESTS
from isoproof.support.errors import InputError

_LIMBS = Layout({})  # in which nothing is an element
_SAMPLES = 4


@dataclass(frozen=True)
class Call:
    """A call of a field function. Its elements are numbered; two that coincide have one number."""

    function: Function
    operation: str
    arguments: tuple[int | None, ...]  # the number of each; None for the integer
    types: tuple[Type, ...]  # by number
    operands: tuple[int, ...]
    targets: tuple[int, ...]  # none if the result is returned
    integer: int
    stated: bool  # whether --op names the operation


class Behaviour(NamedTuple):
    """What a body was seen to do."""

    exact: bool = False  # whether it was read over F_p, and is not just trusted
    true: int | None = None  # what a test returns for true
    choice: str | None = None  # "first" or "second" operand, or "mixed"; for cswap, into the first


class Machine(Protocol):
    """What runs a body."""

    memory: Memory

    def enter(self, function: Function, arguments: Sequence[Value], place: Place) -> Value: ...
    def element(self, value: Value, place: Place) -> Element: ...


class _Run(NamedTuple):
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
        self.function, self.operation = call.function, call.operation

    def behaviour(self) -> Behaviour:
        """Return what the body does. One that belies its name is refused."""
        element = self.call.types[0] if self.call.types else self.function.result
        inside = {part.identity for part in element.parts() if part is not element}
        for identity, (coordinate, _) in self.trust.signatures.operated(self.function).items():
            if identity in inside:
                layout = self.trust.coordinates.setdefault(identity, Layout({identity: coordinate}))
                leaves = layout.leaves(element, 0, element.size)
                if len(leaves) != 2 or any(leaf.type.identity != identity for leaf in leaves):
                    raise opaque(self.place, f"{element} is no pair of {coordinate}")
                with suppress(OpaqueError):
                    return self._over_coordinates(layout, element)
        try:
            return self._over_limbs(element)
        except (_BeliedError, StateError):
            raise
        except InputError:  # it has assembly, say, or these limbs are none that it takes
            return Behaviour()

    def _belied(self, how: str = "") -> Exception:
        numbers = [number for number in self.call.arguments if number is not None]
        shared = " with these arguments the same" if len(set(numbers)) < len(numbers) else ""
        where = f"{self.function.place.source}, line {self.function.place.line}"
        message = f"{self.function.written} ({where}) is taken as {self.operation}"
        message += f", but its body does something else{shared}{how}"
        return _BeliedError(str(self.place.error(message)))

    def _run(self, machine: Machine, contents: Sequence[Sequence[Value]]) -> _Run:
        """Run the body. The elements that it reads start with these leaves."""
        call, layout = self.call, machine.memory.layout
        blocks = [Block("its result", declared) for declared in (*call.types, self.function.result)]
        for number in call.operands:
            for leaf, value in zip(
                _leaves(layout, call.types[number]), contents[number], strict=True
            ):
                blocks[number].cells[leaf.offset] = leaf.type, value
        arguments: list[Value] = []
        for number, parameter in zip(call.arguments, self.function.parameters or (), strict=False):
            if number is None:
                arguments.append(call.integer)
            elif parameter.type.is_address:
                arguments.append(blocks[number].address)
            else:
                whole = Location(blocks[number].address, call.types[number])
                arguments.append(machine.memory.load(whole, self.place))
        returned = machine.enter(self.function, arguments, self.place)
        targets = call.targets
        if not targets and self.operation not in TESTS:
            machine.memory.store(
                Location(blocks[-1].address, blocks[-1].type), returned, self.place
            )
            targets = (len(call.types),)
        after = [
            [block.cells.get(leaf.offset, (None, None))[1] for leaf in _leaves(layout, block.type)]
            for block in blocks
        ]
        return _Run(after, [after[number] for number in targets], returned)

    def _choice(self, contents: Sequence[Sequence[Value]], run: _Run) -> str:
        first, second = (list(contents[number]) for number in self.call.operands)
        outcomes = {"first": [first, second], "second": [second, first]}
        fitting = (
            name for name, want in outcomes.items() if run.results == want[: len(run.results)]
        )
        return next(fitting, "mixed")

    def _spoils_an_operand(self, contents: Sequence[Sequence[Value]], run: _Run) -> bool:
        kept = set(self.call.operands) - set(self.call.targets)
        return any(run.after[number] != list(contents[number]) for number in kept)

    # Over F_p

    def _over_coordinates(self, layout: Layout, element: Type) -> Behaviour:
        if any(declared.key != element.key for declared in self.call.types):
            raise opaque(self.place, "its arguments are of several types")
        contents = [[Element(f"{n}:0"), Element(f"{n}:1")] for n in range(len(self.call.types))]

        def run(path: Path) -> _Run:
            machine = self.machine(layout, path)
            done = self._run(machine, contents)
            if self._spoils_an_operand(contents, done) or any(None in r for r in done.results):
                raise self._belied()
            results: list[list[Value]] = [
                [machine.element(v, self.place) for v in r] for r in done.results
            ]
            return done._replace(results=results)

        paths = list(explore(run))
        try:
            if self.operation in TESTS:
                return Behaviour(True, true=self._true_value(paths))
            if self.operation in CHOICES:
                choices = {self._choice(contents, done) for _, done in paths}
                mixes = any(s.keyword == "parameter" for path, _ in paths for s in path.statements)
                if not mixes and (len(choices) > 1 or "mixed" in choices):
                    raise self._belied()
                return Behaviour(True, choice="mixed" if mixes else choices.pop())
            if len(paths) > 1:
                raise self._belied(": it tests a value")
            self._compare(element, *paths[0])
        except (OverflowError, ZeroDivisionError):
            raise self._belied() from None
        return Behaviour(True)

    def _true_value(self, paths: list[tuple[Path, _Run]]) -> int:
        """Return what a test gives for true, having checked that it tests both coordinates."""
        left, *right = ([Ratio.of(f"{n}:{k}") for k in (0, 1)] for n in self.call.operands)
        other = right[0] if right else [Ratio.of(int(self.operation == "is_one")), Ratio.of(0)]
        differences = [mine - its for mine, its in zip(left, other, strict=True)]
        trues = set()
        for path, done in paths:
            vanishes = {k: True for k in (0, 1) if not differences[k]}
            for keyword, value in _tests(path):
                fits = [k for k, d in enumerate(differences) if not (value - d and value + d)]
                if not fits:
                    raise self._belied()
                if vanishes.setdefault(fits[0], keyword == "zero") != (keyword == "zero"):
                    break  # no input takes this path
            else:
                holds = len(vanishes) == 2 and all(vanishes.values())
                fails = not all(vanishes.values())
                if not isinstance(done.returned, int) or not (holds if done.returned else fails):
                    raise self._belied()
                trues |= {done.returned} - {0}
        if len(trues) != 1:
            raise self._belied()
        return trues.pop()

    def _compare(self, element: Type, path: Path, done: _Run) -> None:
        read = _values(path)
        c0, c1 = (read(v.name) for v in done.results[0] if isinstance(v, Element))
        self._learn_basis(element.key, c0, c1)
        trace, norm = (self.trust.basis.get((element.key, what), 1) for what in ("trace", "norm"))
        zero = Quadratic(Ratio.of(0), Ratio.of(0), Ratio.of(trace), Ratio.of(norm))

        def operand(name: str | int) -> Quadratic:
            if isinstance(name, int):
                return zero.like(Ratio.of(name), zero.c1)
            return zero.like(Ratio.of(f"{name}:0"), Ratio.of(f"{name}:1"))

        wanted = polynomials.evaluate(self._formula(), operand)
        if wanted.c0 - c0 or wanted.c1 - c1:
            raise self._belied()

    def _formula(self) -> Sequence[Item]:
        operands = [Item("name", str(number), self.place) for number in self.call.operands]
        return expression_of(self.operation, operands, self.call.integer, self.place)

    def _learn_basis(self, key: str, c0: Ratio, c1: Ratio) -> None:
        """Find the trace and norm of i from the result for i, and hold all functions to them."""
        if self.operation not in ("mul", "sqr", "inv", "div", "conj"):
            return
        ones = [f"{number}:1" for number in self.call.operands]
        if self.operation == "div":
            ones[0] = f"{self.call.operands[0]}:0"
        u, v = c0.at(ones), c1.at(ones)
        if self.operation == "conj":
            found = {"trace": u}
        elif self.operation in ("mul", "sqr"):
            found = {"trace": v, "norm": -u}
        else:
            found = {"trace": -u / v, "norm": -1 / v}
        if "norm" in found and _is_square(found["trace"] ** 2 - 4 * found["norm"]):
            raise self._belied(": its i lies in F_p")
        for what, value in found.items():
            if self.trust.basis.setdefault((key, what), value) != value:
                raise self._belied(": it has another i than the functions before it")

    # Over limbs

    def _over_limbs(self, element: Type) -> Behaviour:
        modulus = word_modulus(element, self.trust)
        if self.operation in TESTS:
            return Behaviour(true=self._true_on_limbs(element, modulus))
        if self.operation in (*CHOICES, "copy", "zero"):
            choices = set(map(self._moved, self._samples(element, modulus)))
            if self.operation not in CHOICES and choices != {"first"}:
                raise self._belied()
            choice = choices.pop() if len(choices) == 1 else "mixed"
            if choice == "mixed" and not self.call.integer:
                raise self._belied()
            return Behaviour(choice=choice)
        if modulus and not self.call.stated and self.operation != "conj":
            for contents in self._samples(element, modulus):
                self._compare_word(contents, modulus)
        return Behaviour()

    def _on_limbs(self, contents: Sequence[Sequence[Value]]) -> _Run:
        return self._run(self.machine(_LIMBS, Path()), contents)

    def _samples(self, element: Type, modulus: int | None) -> Iterator[list[list[int]]]:
        """Yield limbs for all the elements. Those of the two operands differ in every bit."""
        stream = random.Random(0)
        widths = [leaf.type.size - leaf.type.signed for leaf in _leaves(_LIMBS, element)]
        widths = [
            1 if leaf.type.boolean else w
            for leaf, w in zip(_leaves(_LIMBS, element), widths, strict=True)
        ]
        widths = [modulus.bit_length() - 1] if modulus else widths
        for _ in range(_SAMPLES):
            contents = [[stream.getrandbits(width) for width in widths] for _ in self.call.types]
            if len(set(self.call.operands)) == 2 and self.operation in CHOICES:
                first, second = self.call.operands
                contents[second] = [
                    limb ^ ((1 << w) - 1) for limb, w in zip(contents[first], widths, strict=True)
                ]
            yield contents

    def _moved(self, contents: list[list[int]]) -> str:
        run = self._on_limbs(contents)
        if self._spoils_an_operand(contents, run):
            raise self._belied()
        if self.operation in CHOICES:
            return self._choice(contents, run)
        in_place = self.call.targets == self.call.operands  # such a copy is a reduction
        wanted = (
            contents[self.call.operands[0]] if self.call.operands else [0] * len(run.results[0])
        )
        reduces = "correction" in self.function.name or in_place
        return (
            "first"
            if run.results[0] == wanted or (reduces and self.operation == "copy")
            else "mixed"
        )

    def _true_on_limbs(self, element: Type, modulus: int | None) -> int | None:
        count = len(_leaves(_LIMBS, element))
        if self.operation == "is_one" and not modulus:
            return None  # the limbs of 1 are not known
        start = {"is_zero": 0, "is_one": 1, "is_equal": 5}[self.operation]
        same = [[start] * count for _ in self.call.types]
        true = self._on_limbs(same).returned
        if not isinstance(true, int) or not true:
            raise self._belied()
        if len(set(self.call.operands)) == len(self.call.operands):
            for limb, step in itertools.product(range(count), (1, 2)):
                changed = [list(limbs) for limbs in same]
                changed[self.call.operands[0]][limb] += step
                if self._on_limbs(changed).returned != 0:
                    raise self._belied()
        return true

    def _compare_word(self, contents: list[list[int]], modulus: int) -> None:
        def read(name: str | int) -> Fraction:
            return Fraction(name if isinstance(name, int) else contents[int(name)][0])

        with suppress(ZeroDivisionError):
            wanted = polynomials.evaluate(self._formula(), read)
            run = self._on_limbs(contents)
            ((result,),) = run.results
            wrong = not isinstance(result, int) or (result - wanted).numerator % modulus
            if wrong or self._spoils_an_operand(contents, run):
                raise self._belied(f" modulo {modulus}")


class _BeliedError(InputError):
    """A body does not do what its name says."""


def word_modulus(element: Type, trust: Trust) -> int | None:
    """Return p, if an element is one integer that the field functions reduce with `% p`."""
    key = "modulus", element.key
    if key not in trust.examined:
        moduli = set()
        if len(_leaves(_LIMBS, element)) == 1:
            for function in (f for unit in trust.program.units for f in unit.definitions()):
                if trust.signatures.operation(function, len(function.parameters or ())):
                    with suppress(InputError):
                        nodes = (n for n in function.body.walk() if n.kind in ("binary", "update"))
                        moduli |= {_constant(n.parts[1]) for n in nodes if n.value == "%"} - {2}
        trust.examined[key] = moduli.pop() if len(moduli) == 1 else None
    modulus: int | None = trust.examined[key]
    return modulus if modulus and modulus > 3 else None


def _constant(node: Node) -> int | None:
    node = node.bare
    if node.kind == "variable" and node.type.const and node.value.initial:
        return _constant(node.value.initial())
    return node.value if node.kind == "number" else None


def _leaves(layout: Layout, whole: Type) -> list[Leaf]:
    return layout.leaves(whole, 0, whole.size)


def _values(path: Path) -> Callable[[str | int], Ratio]:
    """Return what gives the value of any name or number on a path."""
    known: dict[str | int, Ratio] = {"0": Ratio.of(0), "1": Ratio.of(1)}

    def read(name: str | int) -> Ratio:
        return known[name] if name in known else Ratio.of(name)

    for statement in path.statements:
        if statement.keyword == "compute":
            known[statement.left[0][0].value] = polynomials.evaluate(statement.right[0], read)
    return read


def _tests(path: Path) -> list[tuple[str, Ratio]]:
    read, tests = _values(path), (s for s in path.statements if s.keyword in ("zero", "nonzero"))
    return [(test.keyword, polynomials.evaluate(test.right[0], read)) for test in tests]


def _is_square(number: Fraction) -> bool:
    product = number.numerator * number.denominator
    return product >= 0 and math.isqrt(product) ** 2 == product
