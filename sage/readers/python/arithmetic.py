"""Operators on numbers: Python's integers, Sage's rationals, and the elements of the field."""

import ast
import operator
import re
from fractions import Fraction
from functools import cached_property

from isoproof.readers.c.values import Element
from isoproof.readers.listing import MAX_BITS
from isoproof.readers.operations import names_a_field
from isoproof.readers.python.modulus import Modulus
from isoproof.readers.python.state import State
from isoproof.readers.python.values import Input, Value
from isoproof.readers.trace import Scalar, bounded, constant_power

# By the name in Python's special methods.
OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.Mod: "mod",
    ast.FloorDiv: "floordiv",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
}
_NOT_FOR_ELEMENTS = {
    "xor": "`^` is XOR in Python; write ** for a power, or name a Sage file *.sage",
    "floordiv": "`//` is a division of integers; write / for that of the field",
}


class Arithmetic(State):
    """The part of a machine that computes with numbers."""

    @cached_property
    def modulus(self) -> Modulus:
        return Modulus()

    @cached_property
    def _less_two(self) -> dict[Scalar, Scalar]:
        """Return the p of each p − 2 that has been computed."""
        return {}

    def scalar(self, value: Value) -> Scalar:
        """Return a value that is used as a number."""
        if isinstance(value, Element | int | Fraction):
            return int(value) if isinstance(value, bool) else value
        if not isinstance(self.known(value), Input) or value.origin.startswith("builtins."):
            raise self.error("a field element or an integer is needed here")
        if value.of or value.parts or value.written:
            raise self.error(f"{value.name} is used both as a field element and by its parts")
        if not value.is_element:
            self._refuse_own_field()
            value.is_element = True
        return Element(value.name)

    def _refuse_own_field(self) -> None:
        """The inputs may be of a class in the file, whose arithmetic would then not be read."""
        in_use = {given.of for given in self.inputs.values()}
        for own in self.classes:
            is_field = names_a_field(own.name) or re.search("(?i)field|^f[pq]|^gf|elem", own.name)
            stated = own.name in self.trace.options.operations
            if is_field and own.owner_of("__mul__") and own not in in_use and not stated:
                raise self.error(
                    f"the inputs may be of the class {own.name}, whose arithmetic is not checked; "
                    f"to trust that it is the field's, give --op {own.name}=constant"
                )

    def integer(self, value: Value) -> int:
        return self.trace.integer(self.scalar(value), self.here)

    def copied(self, value: Element) -> Element:
        copy = super().copied(value)
        if value in self.modulus.reduced:
            self.modulus.reduced.add(copy)
        return copy

    def in_a_field(self, what: str) -> None:
        """Note something that elements allow, and integers modulo p do not."""
        self.modulus.faults.append((self.here, f"{what} needs a field's elements"))

    def arithmetic(self, name: str, first: Value, second: Value) -> Scalar:
        left, right, place = self.scalar(first), self.scalar(second), self.here
        if not isinstance(left, Element) and not isinstance(right, Element):
            return self._of_constants(name, left, right)
        if name in ("add", "sub", "mul"):
            result = self.trace.apply(name, [left, right], place)
            if name == "sub" and right == 2:
                self._less_two[result] = left
            return result
        if name == "truediv":
            if right == 0:
                raise self.error("division by zero")
            self.in_a_field("`/`")
            return self.trace.apply("div", [left, right], place)
        if name == "pow":
            exponent = self.integer(right)
            if not isinstance(left, Element):
                return self._of_constants(name, left, exponent)
            if exponent < 0:
                self.in_a_field("a negative power")
            return self.trace.power(left, exponent, place)
        integers = self.trace.known_integer(left), self.trace.known_integer(right)
        is_count = name != "mod" or (integers[1] is not None and integers[1] < 5)
        if integers[0] is not None and integers[1] is not None and is_count:
            return self._of_constants(name, integers[0], integers[1])
        if name == "mod":
            return self._reduced(left, right)
        raise self.error(_NOT_FOR_ELEMENTS.get(name, "this operator is not one of the field"))

    def _reduced(self, value: Scalar, modulus: Scalar) -> Element:
        if isinstance(value, Fraction):
            raise self.error("`%` is given a fraction")
        result = self.trace.apply("copy", [value], self.here)
        self.trace.forget_integer(result)
        self.modulus.reduce(result, modulus, self.here)
        return result

    def modular_power(self, first: Value, second: Value, third: Value) -> Scalar:
        """Return pow(x, e, p). With e = p − 2 it is Fermat's inverse."""
        base, exponent, modulus = map(self.scalar, (first, second, third))
        if isinstance(base, int) and isinstance(exponent, int) and isinstance(modulus, int):
            self.step(exponent.bit_length() * modulus.bit_length() // 4096)
            try:
                return pow(base, exponent, modulus)
            except ValueError as error:
                raise self.error(str(error)) from None
        is_fermat = isinstance(modulus, int) and exponent == modulus - 2
        if self._less_two.get(exponent) == modulus and isinstance(exponent, Element):
            self.trace.incidental.add(exponent.name)
            is_fermat = True
        power = -1 if is_fermat else self.integer(exponent)
        element = self.trace.element(base, self.here)
        return self._reduced(self.trace.power(element, power, self.here), modulus)

    def _of_constants(self, name: str, left: int | Fraction, right: int | Fraction) -> Scalar:
        if name in ("truediv", "floordiv", "mod") and not right:
            raise self.error("division by zero")
        if (name == "truediv" or (name == "pow" and right < 0)) and not self.source.is_sage:
            raise self.error(
                "in Python this is a float; divide an element, or name a Sage file *.sage"
            )
        if name == "truediv":
            self.in_a_field("a fraction")
            return bounded(Fraction(left) / right, self.here)
        if name == "pow":
            if right < 0:
                self.in_a_field("a fraction")
            return constant_power(left, self.integer(right), self.here)
        if name not in ("add", "sub", "mul"):
            left, right = self.integer(left), self.integer(right)
        if name == "matmul" or (name.endswith("shift") and not 0 <= right <= MAX_BITS):
            raise self.error("this operation on integers is not defined, or is too large")
        return bounded(getattr(operator, f"__{name}__")(left, right), self.here)

    def equal_numbers(self, first: Value, second: Value, texts: tuple[str, str]) -> bool:
        left, right = self.scalar(first), self.scalar(second)
        if not isinstance(left, Element) and not isinstance(right, Element):
            return left == right
        if None in (self.trace.known_integer(left), self.trace.known_integer(right)):
            self.modulus.needs_reduced((left, right), "a value that is compared", self.here)
        return self.trace.equal(left, right, texts, self.here)
