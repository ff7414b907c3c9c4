"""Try a field function that works on limbs on a few integers.

It is trusted all the same. The trials tell what stands for true in a test or a choice, and refuse a
body that plainly does something else. Where p is not known, they ask only what holds for every p,
every radix and Montgomery's representation alike.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import cast

from isoproof.readers.c import polynomials
from isoproof.readers.c.bodies import Behaviour, Examination, Run, leaves_of
from isoproof.readers.c.paths import Path
from isoproof.readers.c.polynomials import Quadratic, Ratio
from isoproof.readers.c.values import FaultError, Unknown, Value
from isoproof.readers.c.words import LIMBS, word_modulus
from isoproof.readers.operations import CHOICES, TESTS
from isoproof.support.errors import InputError

Limbs = list[list[int]]  # of each element of a call

_SAMPLES = 3
_MAX_STEPS = 3000  # a longer body, such as an inversion, is not tried
_SLOPES = {"add": (1, 1), "sub": (1, -1), "neg": (-1,), "double": (2,)}
_SURELY_A_LIMB = 128  # every radix is a multiple of this


class OverLimbs(Examination):
    """The trials of one call."""

    def behaviour(self) -> Behaviour:
        """Return what the body was seen to do."""
        try:
            if self.operation in TESTS:
                return Behaviour(true=self._true())
            if self.operation in CHOICES:
                return Behaviour(choice=self._choice())
            self._try_arithmetic()
        except FaultError:
            raise
        except InputError:  # it has assembly, say, or these limbs are none that it takes
            pass
        return Behaviour()

    @cached_property
    def _modulus(self) -> int | None:
        return word_modulus(self.element, self.trust)

    @cached_property
    def _widths(self) -> list[int]:
        types = (leaf.type for leaf in leaves_of(LIMBS, self.element))
        return [1 if limb.boolean else limb.size - limb.signed for limb in types]

    def _on_limbs(self, contents: Sequence[Sequence[Value]]) -> Run:
        machine = self.machine(LIMBS, Path())
        machine.max_steps = _MAX_STEPS
        run = self.run(machine, contents, filled=True)
        limbs = [limb for result in run.results for limb in result]
        for limb in [run.returned] if self.operation in TESTS else limbs:
            if isinstance(limb, Unknown):
                raise limb.error(self.place)
            if not isinstance(limb, int):
                raise self.place.error("an element holds an address")
        may_reduce = self.operation in TESTS and not self._modulus
        if self.spoils_an_operand(contents, run) and not may_reduce:
            raise self.belied(": it changes an operand")
        return run

    def _samples(self) -> Iterator[Limbs]:
        """Yield limbs for all the elements. In one sample, the operands differ in every bit."""
        stream, p, operands = random.Random(0), self._modulus, self.call.operands
        bounds = [p or 1 << width for width in self._widths]
        for _ in range(_SAMPLES):
            yield [[stream.randrange(bound) for bound in bounds] for _ in self.call.types]
        tops = [1 << ((bound - 1).bit_length() - 1) for bound in bounds]
        extremes = [(tops, [top - 1 for top in tops])]
        if p and self.operation not in CHOICES:
            extremes += [([p - 1] * len(tops), [k] * len(tops)) for k in (1, p - 1)]
        for pair in extremes:
            given = dict(zip(operands, pair, strict=False))
            yield [list(given.get(number, tops)) for number in range(len(self.call.types))]

    # Tests and choices

    def _true(self) -> int | None:
        """Return what a test gives for true, having seen that every limb counts."""
        count, operands = len(self._widths), self.call.operands
        if self.operation == "is_one" and not self._modulus:
            return None  # the limbs of 1 are not known
        limbs = {"is_zero": [0] * count, "is_one": [1, 0][:count], "is_equal": [2] * count}
        same = [limbs[self.operation] for _ in self.call.types]
        true = self._on_limbs(same).returned
        if not isinstance(true, int) or not true:
            raise self.belied()
        for limb, width in enumerate(self._widths) if len(set(operands)) == len(operands) else ():
            high = 1 << 32 if width > 32 and limb < count - 1 else 1
            if self._modulus:
                high = 1 << ((self._modulus - 3).bit_length() - 1)
            for step in {1, high}:
                changed = [list(limbs) for limbs in same]
                changed[operands[0]][limb] += step
                if self._on_limbs(changed).returned != 0:
                    raise self.belied()
        return true

    def _choice(self) -> str:
        first, second = self.call.operands
        samples = (x for x in self._samples() if first == second or x[first] != x[second])
        choices = {self.choice(contents, self._on_limbs(contents)) for contents in samples}
        choice = choices.pop() if len(choices) == 1 else "mixed"
        if choice == "mixed" and not self.call.integer:
            raise self.belied()
        return choice

    # Arithmetic

    def _try_arithmetic(self) -> None:
        call = self.call
        if any(declared.key != self.element.key for declared in call.types):
            return
        reduces = "correction" in self.function.name or call.targets == call.operands
        if self.operation == "zero" or (self.operation == "copy" and not reduces):
            for contents in self._samples():
                wanted = contents[call.operands[0]] if call.operands else [0] * len(self._widths)
                if self._on_limbs(contents).results != [wanted]:
                    raise self.belied()
        elif self._modulus and not call.signature.stated:
            with self._op_overrules():
                self._compare_modulo(self._modulus)
        elif self.operation not in ("inv", "div"):
            key = "laws", self.function
            if key not in self.trust.examined and not call.signature.stated:
                self.trust.examined[key] = True
                with self._op_overrules():
                    self._apart()._try_laws()
            self._try_aliasing()

    @contextmanager
    def _op_overrules(self) -> Iterator[None]:
        """Add advice to a refusal that an unusual representation of elements could cause."""
        try:
            yield
        except FaultError as error:
            option = f"--op {self.function.written}={self.operation}"
            raise FaultError(f"{error}; to trust its name, add {option}") from None

    def _apart(self) -> "OverLimbs":
        """Return the trials of the same call with no two arguments the same."""
        return OverLimbs(self.call.apart or self.call, self.place, self.trust, self.machine)

    def _result(self, *operands: Sequence[int], stale: int = 0) -> list[int]:
        """Return the result for some operands, of which the first limbs are given."""
        count = len(self._widths)
        contents = [[stale] * count for _ in self.call.types]
        for number, limbs in zip(self.call.operands, operands, strict=False):
            contents[number] = [*limbs, *[0] * (count - len(limbs))]
        return cast(list[int], self._on_limbs(contents).results[0])

    def _try_aliasing(self) -> None:
        if self.call.apart is not None:
            contents = [[limb % 97 for limb in limbs] for limbs in next(self._samples())]
            operands = [contents[number] for number in self.call.operands]
            if self._result(*operands) != self._apart()._result(*operands):
                raise self.belied()

    def _try_laws(self) -> None:
        operands = [[3], [1]][: len(self.call.operands)]
        result = self._result(*operands)
        if result != self._result(*operands, stale=1):
            raise self.belied(": it leaves or uses what its result held before")
        if self.operation == "one" and not any(result):
            raise self.belied()
        if self.operation in ("scale", "constant") or not operands:
            return
        last = [3, *[0] * (len(self._widths) - 2), 1][: len(self._widths)]
        if len(last) > 1 and result == self._result(last, *operands[1:]):
            raise self.belied(": it ignores a limb")
        for at, slope in enumerate(_SLOPES.get(self.operation, ())):
            larger = [[limbs[0] + (i == at)] for i, limbs in enumerate(operands)]
            if (_rises(result, self._result(*larger))[0] - slope) % _SURELY_A_LIMB:
                raise self.belied()
        if self.operation == "mul":
            twelve = self._result([2], [6])
            if twelve != self._result([4], [3]) or twelve == result:
                raise self.belied()
        if self.operation == "sqr":
            one, four = self._result([1]), self._result([2])
            if _rises(one, four) == _rises(four, result):
                raise self.belied(": it is linear")

    def _compare_modulo(self, p: int) -> None:
        """Compare with the name modulo p. In F_p², the products of i tell which field it is."""
        operation, key = self.operation, ("trace and norm", self.element.key)
        if len(self._widths) == 2 and operation in ("mul", "sqr"):
            c0, c1 = self._result([0, 1], [0, 1])
            discriminant = c1 * c1 + 4 * c0
            if pow(discriminant, (p - 1) // 2, p) != p - 1:
                raise self.belied(": its i lies in F_p")
            self.trust.examined.setdefault(key, (c1, -c0))
        is_linear = operation not in ("mul", "sqr", "inv", "div", "conj")
        if key not in self.trust.examined and len(self._widths) == 2 and not is_linear:
            return
        if operation == "conj" and len(self._widths) == 1:
            return
        trace, norm = map(Ratio.of, self.trust.examined.get(key, (0, 1)))
        for contents in self._samples():

            def read(name: str | int, contents: Limbs = contents) -> Quadratic:
                c0, c1, *_ = (name, 0) if isinstance(name, int) else (*contents[int(name)], 0)
                return Quadratic(Ratio.of(c0), Ratio.of(c1), trace, norm)

            with suppress(ZeroDivisionError):
                wanted = polynomials.evaluate(self.formula(), read)
                (result,) = self._on_limbs(contents).results
                for limb, exact in zip(result, (wanted.c0.at(()), wanted.c1.at(())), strict=False):
                    wrong = not isinstance(limb, int) or (limb - exact).numerator % p
                    if wrong and exact.denominator % p:
                        raise self.belied(f" modulo {p}")


def _rises(before: Sequence[int], after: Sequence[int]) -> list[int]:
    return [new - old for old, new in zip(before, after, strict=True)]
