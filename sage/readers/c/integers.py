"""C's integer arithmetic. What the standard leaves undefined is refused."""

import operator
from collections.abc import Callable

from isoproof.readers.c.datatypes import INT, Type
from isoproof.readers.listing import Place

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def convert(number: int, target: Type) -> int:
    """Return a number as a type holds it. A signed type wraps around, as in GCC and Clang."""
    if target.boolean:
        return int(number != 0)
    number &= (1 << target.size) - 1
    return number - (1 << target.size) if target.signed and number >> (target.size - 1) else number


def promoted(narrow: Type) -> Type:
    """Return the type in which C computes with an integer."""
    return INT if narrow.size < INT.size else narrow


def binary(sign: str, left: int, right: int, common: Type, place: Place) -> int:
    """Return the result of an operator on numbers that already have the type `common`."""
    if sign in COMPARISONS:
        return int(COMPARISONS[sign](left, right))
    if sign in ("/", "%"):
        if not right:
            raise place.error("an integer is divided by zero")
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        _fitted(quotient, common, place)
        return quotient if sign == "/" else left - quotient * right
    if sign in ("<<", ">>") and not 0 <= right < common.size:
        raise place.error(f"a shift of {common.size} bits by {right} is undefined")
    if sign == "<<" and left < 0:
        raise place.error("a left shift of a negative number is undefined")
    return _fitted(_ARITHMETIC[sign](left, right), common, place)


def unary(sign: str, number: int, common: Type, place: Place) -> int:
    """Return the result of +, - or ~."""
    return _fitted({"+": number, "-": -number, "~": ~number}[sign], common, place)


def _fitted(number: int, target: Type, place: Place) -> int:
    result = convert(number, target)
    if target.signed and result != number:
        raise place.error(f"{number} overflows the signed type {target}, which is undefined")
    return result
