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

# A digit counts the arguments. Libraries disagree on whether mul2 and sq2 double, so those are out.
_SPELLINGS = {
    "add": "add[23]?",
    "sub": "sub[23]?",
    "mul": "mul3?|mult|multiply",
    "div": "div",
    "sqr": "sqr?1?|square",
    "neg": "neg[12]?|negate",
    "inv": "inv|invert|inverse",
    "double": "dbl|double",
    "half": "half|halve|div2|div_by_2",
    "third": "div3",
    "conj": "conj|conjugate",
    "scale": "mul_small|mul_int|mul_ui",
    "copy": "copy|cpy|correction",
    "zero": "zero|set_?zero|set0",
    "one": "one|set_?one|set1",
    "constant": "set_small|set_int|set_ui",
}
# A guess needs the name of a field in front: xADD and ec_add are no sums of field elements.
_FIELD = r"(?:[a-z0-9]+_)*?(?:fp2?|fq2?|mp2?|fe\d*|gf\d*|felem|field)_?"
_VARIANT = r"(?:_mont|_p[24]|_asm|_c|_?fast|_lazy)*"
_COPY = r"copy_(?:\w+_)?(?:point|curve)"


def guess(function: str, arguments: int) -> str | None:
    """Return the operation that a function's name stands for, if that is plain."""
    if function == "assert":
        return "skip"
    if re.fullmatch(_COPY, function):
        return "copy"
    for operation, spellings in _SPELLINGS.items():
        if match := re.fullmatch(f"{_FIELD}({spellings}){_VARIANT}", function.lower()):
            counted = re.fullmatch(r"(?:add|sub|mul|sqr?|neg)(\d)", match[1])
            return None if counted and int(counted[1]) != arguments else operation
    return None


def read_operations(options: Iterable[str]) -> dict[str, str]:
    """Return the operations by function, from options such as "my_diff=sub"."""
    operations = {}
    for option in (part for text in options for part in text.split(",")):
        function, _, operation = (word.strip() for word in option.partition("="))
        if not function.isidentifier() or operation not in OPERATIONS:
            raise InputError(f"--op {option!r}: write FUNCTION= and one of {', '.join(OPERATIONS)}")
        operations[function] = operation
    return operations
