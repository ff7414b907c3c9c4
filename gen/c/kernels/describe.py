"""Put the nodes of a routine into words, for the comments of generated code."""

from collections.abc import Iterable

from isoproof.gen.c.kernels import routine as ir
from isoproof.gen.c.kernels.routine import Node, Routine


def multiple_of_p(bound: int, p: int) -> str:
    """Describe an integer as a multiple of p or p², rounded up to hundredths."""
    unit, symbol = (p, "p") if bound < p << 24 else (p * p, "p^2")
    whole, hundredths = divmod(-(-100 * bound // unit), 100)
    number = f"{whole}.{hundredths:02}".rstrip("0").rstrip(".")
    return symbol if number == "1" else number + symbol


def linear_combination(terms: Iterable[tuple[int, str]]) -> str:
    """Return text such as "a - 2 b"."""
    words = []
    for c, name in terms:
        words += ["-" if c < 0 else "+", name if abs(c) == 1 else f"{abs(c)} {name}"]
    return " ".join(words).removeprefix("+ ") or "0"


def node_names(routine: Routine) -> dict[Node, str]:
    """Name an input by its parameter and coordinate, and the other nodes v0, v1, …"""
    computed = (node for node in routine.nodes if not isinstance(node, ir.Load))
    names = {node: f"v{i}" for i, node in enumerate(computed)}
    for node in routine.nodes:
        if isinstance(node, ir.Load):
            name, degree = node.parameter
            names[node] = name if degree == 1 else f"{name}{node.coordinate}"
    return names


def describe(node: Node, names: dict[Node, str], p: int) -> str:
    """Return what a computed node is, and its bound."""
    match node:
        case ir.Sum(terms=terms, offset=offset):
            text = linear_combination((c, names[term]) for c, term in terms)
            text += f" + {multiple_of_p(offset, p)}" if offset else ""
        case ir.Difference(left=left, right=right, wrap=wrap):
            text = f"{names[left] if left else 0} - {names[right]} mod {multiple_of_p(wrap, p)}"
        case ir.ConditionalSub(value=value, step=step):
            text = f"{names[value]}, less {multiple_of_p(step, p)} if it is that large"
        case ir.Half(value=value):
            text = f"{names[value]} / 2"
        case ir.Wide(pairs=pairs):
            text = " + ".join(f"{names[a]} {names[b]}" for a, b in pairs)
        case ir.Montgomery(pairs=pairs, addend=addend):
            parts = [f"{names[a]} {names[b]}" for a, b in pairs]
            text = f"({' + '.join([names[addend], *parts] if addend else parts)}) / R"
    return f"{names[node]} = {text}; at most {multiple_of_p(node.bound, p)}"
