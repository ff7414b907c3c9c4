"""Compare a function of F_p² that is made of operations on the two coordinates with its name.

The comparison is exact, and made with the very arguments coinciding that do in the call.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from isoproof.readers.c import polynomials
from isoproof.readers.c.bodies import Behaviour, Call, Examination, Machine, Run, leaves_of
from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.limbs import OverLimbs
from isoproof.readers.c.memory import Layout
from isoproof.readers.c.paths import Path, explore
from isoproof.readers.c.polynomials import Quadratic, Ratio
from isoproof.readers.c.trust import Trust
from isoproof.readers.c.values import Element, OpaqueError, Value, opaque
from isoproof.readers.listing import Place
from isoproof.readers.operations import CHOICES, TESTS


def examine(
    call: Call, place: Place, trust: Trust, machine: Callable[[Layout, Path], Machine]
) -> Behaviour:
    """Return what a body does, over F_p if possible. One that belies its name is refused."""
    over_coordinates = _OverCoordinates(call, place, trust, machine)
    element = over_coordinates.element
    inside = {part.identity for part in element.parts() if part is not element}
    for identity, (coordinate, _) in trust.signatures.operated(call.function).items():
        if identity in inside:
            layout = trust.coordinates.setdefault(identity, Layout({identity: coordinate}))
            leaves = leaves_of(layout, element)
            if len(leaves) != 2 or any(leaf.type.identity != identity for leaf in leaves):
                raise opaque(place, f"{element} is no pair of {coordinate}")
            with suppress(OpaqueError):
                return over_coordinates.behaviour(layout)
    return OverLimbs(call, place, trust, machine).behaviour()


class _OverCoordinates(Examination):
    def behaviour(self, layout: Layout) -> Behaviour:
        element = self.element
        if any(declared.key != element.key for declared in self.call.types):
            raise opaque(self.place, "its arguments are of several types")
        contents = [[Element(f"{n}:0"), Element(f"{n}:1")] for n in range(len(self.call.types))]

        def run(path: Path) -> Run:
            machine = self.machine(layout, path)
            done = self.run(machine, contents)
            if self.spoils_an_operand(contents, done) or any(None in r for r in done.results):
                raise self.belied()
            results: list[list[Value]] = [
                [machine.element(v, self.place) for v in r] for r in done.results
            ]
            return done._replace(results=results)

        paths = list(explore(run))
        try:
            if self.operation in TESTS:
                return Behaviour(True, true=self._true_value(paths))
            if self.operation in CHOICES:
                choices = {self.choice(contents, done) for _, done in paths}
                mixes = any(s.keyword == "parameter" for path, _ in paths for s in path.statements)
                if not mixes and (len(choices) > 1 or "mixed" in choices):
                    raise self.belied()
                return Behaviour(True, choice="mixed" if mixes else choices.pop())
            if len(paths) > 1:
                raise self.belied(": it tests a value")
            self._compare(element, *paths[0])
        except (OverflowError, ZeroDivisionError):
            raise self.belied() from None
        return Behaviour(True)

    def _true_value(self, paths: list[tuple[Path, Run]]) -> int:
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
                    raise self.belied()
                if vanishes.setdefault(fits[0], keyword == "zero") != (keyword == "zero"):
                    break  # no input takes this path
            else:
                holds = len(vanishes) == 2 and all(vanishes.values())
                fails = not all(vanishes.values())
                if not isinstance(done.returned, int) or not (holds if done.returned else fails):
                    raise self.belied()
                trues |= {done.returned} - {0}
        if len(trues) != 1:
            raise self.belied()
        return trues.pop()

    def _compare(self, element: Type, path: Path, done: Run) -> None:
        read = _values(path)
        c0, c1 = (read(v.name) for v in done.results[0] if isinstance(v, Element))
        self._learn_basis(element.key, c0, c1)
        trace, norm = (self.trust.basis.get((element.key, what), 1) for what in ("trace", "norm"))
        zero = Quadratic(Ratio.of(0), Ratio.of(0), Ratio.of(trace), Ratio.of(norm))

        def operand(name: str | int) -> Quadratic:
            if isinstance(name, int):
                return zero.like(Ratio.of(name), zero.c1)
            return zero.like(Ratio.of(f"{name}:0"), Ratio.of(f"{name}:1"))

        wanted = polynomials.evaluate(self.formula(), operand)
        if wanted.c0 - c0 or wanted.c1 - c1:
            raise self.belied()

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
            raise self.belied(": its i lies in F_p")
        for what, value in found.items():
            if self.trust.basis.setdefault((key, what), value) != value:
                raise self.belied(": it has another i than the functions before it")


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
