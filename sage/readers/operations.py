"""What the field functions of C libraries do, by their names."""

import re
from collections.abc import Iterable

from isoproof.support.errors import InputError

# Each operation in postfix, over its operands x and y and an integer argument k.
OPERATIONS = {
    "add": "x y +",
    "sub": "x y -",
    "mul": "x y *",
    "div": "x y /",
    "sqr": "x 2 ^",
    "neg": "x neg",
    "inv": "1 x /",
    "add_one": "x 1 +",
    "double": "x 2 *",
    "half": "x 2 /",
    "third": "x 3 /",
    "conj": "x conj",
    "scale": "x k *",
    "copy": "x",
    "zero": "0",
    "one": "1",
    "constant": "k",
    "skip": "",
}

# Tests of elements, and choices by an integer c, with the number of elements that each reads.
# select(r, a, b, c) gives b if c is true, and select_first gives a; cmov(r, a, c) may copy a to r.
TESTS = {"is_zero": 1, "is_one": 1, "is_equal": 2}
CHOICES = {"select": 2, "select_first": 2, "cmov": 2, "cswap": 2}
# What stands for true in a test's result or in c, as in is_zero:mask. False is always 0.
TRUTHS = {"bit": "1", "mask": "all ones"}

# A digit counts the arguments. Libraries disagree on whether mul2 and sq2 double, so those are out.
_SPELLINGS = {
    "add": "add[23]?",
    "sub": "sub[23]?",
    "mul": "mul3?|mult|multiply",
    "div": "div",
    "sqr": "sqr?1?|square",
    "neg": "neg[12]?|negate|opp",
    "inv": "inv|invert|inverse",
    "add_one": "add_one",
    "double": "dbl|double[12]?",
    "half": "half|halve|div2|div_by_2",
    "third": "div3",
    "conj": "conj|conjugate|(?<=p2_)frob(?:enius)?",
    "scale": "mul_small|mul_int|mul_ui",
    "copy": "copy|cpy|correction",
    "zero": "zero|set_?zero|set0",
    "one": "one|set_?one|set1",
    "constant": "set_small|set_int|set_ui",
}
_SELECTION_SPELLINGS = {
    "is_zero": "is_?zero|is0",
    "is_one": "is_?one|is1",
    "is_equal": "is_?equal|equals?|eq",
    "select": "c?select|csel|cond_select",
    "cmov": "cmove?|cond_move?|cond_copy",
    "cswap": "cswap|cond_swap",
}
# A guess needs the name of a field in front: xADD and ec_add are no sums of field elements.
_FIELD = r"(?:[a-z0-9]+_)*?(?:fp2?|fq2?|mp2?|fe\d*|gf\d*|felem|field|fiat_p\d+)_?"
# Three or four digits are the length of a prime, as in fp2mul434_mont.
_VARIANT = r"(?:_?\d{3,4})?(?:_mont|_p[24]|_asm|_c|_ct|_?fast|_lazy)*"
_CONSTANT = f"(?:{_FIELD})?(?:mont_|montgomery_)?(one|zero)(?:_mont)?|{_FIELD}_([01])"
_COPY = r"copy_(?:\w+_)?(?:point|curve)"


def operand_count(operation: str) -> int:
    """Return the number of elements that an operation reads."""
    if operation in OPERATIONS:
        return sum(word in ("x", "y") for word in OPERATIONS[operation].split())
    return (TESTS | CHOICES)[operation]


def takes_integer(operation: str) -> bool:
    """Return whether an operation has an integer argument."""
    return operation in CHOICES or "k" in OPERATIONS.get(operation, "").split()


def guess(function: str, arguments: int) -> str | None:
    """Return the operation that a function's name stands for, if that is plain."""
    if re.fullmatch(_COPY, function):
        return "copy"
    for operation, spellings in _SPELLINGS.items():
        if match := re.fullmatch(f"{_FIELD}({spellings}){_VARIANT}", function.lower()):
            counted = re.fullmatch(r"(?:add|sub|mul|sqr?|neg|double)(\d)", match[1])
            return None if counted and int(counted[1]) != arguments else operation
    return None


def guess_selection(function: str) -> str | None:
    """Return the test or the choice that a function's name stands for, if that is plain."""
    for operation, spellings in _SELECTION_SPELLINGS.items():
        if re.fullmatch(f"{_FIELD}(?:{spellings}){_VARIANT}", function.lower()):
            return operation
    return None


def guess_constant(name: str) -> int | None:
    """Return 0 or 1, if that is plainly what the name of a constant stands for."""
    match = re.fullmatch(_CONSTANT, name.lower())
    return None if match is None else int((match[1] or match[2]) in ("one", "1"))


def guess_degree(function: str) -> int | None:
    """Return 1 or 2, if a function's name says that it works in F_p or in F_p²."""
    match = re.search(r"(?:^|_)[fm]p(2?)(?!\d)", function.lower())
    return None if match is None else int(match[1] or 1)


def is_about_squares(function: str) -> bool:
    """Return whether a function's name is that of a square root, or of a test for squares."""
    return bool(re.fullmatch(f"{_FIELD}(?:sqrt|is_?square|legendre)\\w*", function.lower()))


def names_a_field(name: str) -> bool:
    """Return whether the name of a type is one that libraries give to field elements."""
    return bool(re.fullmatch(f"(?:{_FIELD}|f2?elm_)(?:t|elem|element)?", name.lower()))


def read_operations(options: Iterable[str]) -> dict[str, str]:
    """Return the operations by function, from options such as "my_diff=sub"."""
    operations = {}
    for option in (part for text in options for part in text.split(",")):
        function, _, operation = (word.strip() for word in option.partition("="))
        selection, colon, truth = operation.partition(":")
        selects = selection in TESTS | CHOICES and (not colon or truth in TRUTHS)
        if not function.isidentifier() or not (operation in OPERATIONS or selects):
            raise InputError(
                f"--op {option!r}: write FUNCTION= and one of {', '.join(OPERATIONS)}; "
                f"or one of {', '.join(TESTS | CHOICES)}, which :bit or :mask may follow"
            )
        operations[function] = operation
    return operations
