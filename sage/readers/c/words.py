"""Fields so small that an element, or each of its two coordinates, is one integer."""

from collections import Counter
from contextlib import suppress

from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.memory import Layout
from isoproof.readers.c.syntax import Node
from isoproof.readers.c.trust import Trust
from isoproof.support.errors import InputError

LIMBS = Layout({})  # in which nothing is an element
_RING = ("add", "sub", "mul", "sqr")


def word_modulus(element: Type, trust: Trust) -> int | None:
    """Return p, if an element is one or two integers that its functions reduce with `% p`."""
    key = "modulus", element.key
    if key not in trust.examined:
        leaves = LIMBS.leaves(element, 0, element.size)
        moduli: Counter[int | None] = Counter()
        functions = (f for unit in trust.program.units for f in unit.definitions())
        for function in functions if len(leaves) <= 2 else ():
            types = [parameter.type for parameter in function.parameters or ()]
            keys = {part.key for t in types for part in (t, t.item or t)}
            if element.key in keys and trust.signatures.operation(function, len(types)) in _RING:
                with suppress(InputError):
                    moduli.update(_moduli(function.body, set()))
        fitting = (p for p, _ in moduli.most_common() if p and 3 < p < 1 << leaves[0].type.size)
        trust.examined[key] = next((p for p in fitting if pow(2, p - 1, p) == 1), None)
    modulus: int | None = trust.examined[key]
    return modulus


def _moduli(body: Node, seen: set[Node]) -> set[int | None]:
    """Return what stands after `%` in a body, and in the functions that it calls."""
    seen.add(body)
    found = set()
    for node in body.walk():
        if node.kind in ("binary", "update") and node.value == "%":
            found.add(_constant(node.parts[1]))
        elif node.kind == "function" and node.value.read and node.value.body not in seen:
            found |= _moduli(node.value.body, seen)
    return found


def _constant(node: Node) -> int | None:
    if node.kind in ("convert", "cast"):
        return _constant(node.parts[0])
    if node.kind == "variable" and node.type.const and node.value.initial:
        return _constant(node.value.initial())
    return node.value if node.kind == "number" else None
