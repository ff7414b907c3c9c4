"""Tell a static variable that is only ever read, and so is as good as const, from state."""

from isoproof.readers.c.signatures import is_output
from isoproof.readers.c.syntax import Node, Variable
from isoproof.readers.c.trust import Trust
from isoproof.support.errors import InputError


def never_changes(variable: Variable, trust: Trust) -> bool:
    """Return whether a variable is static, and no code in its file can write to it."""
    if variable.storage != "static":
        return False
    key = "never changes", variable
    if key not in trust.examined:
        unit = next(unit for unit in trust.program.units if unit.owns(variable))
        try:
            trust.examined[key] = all(_only_reads(code, variable) for code in unit.uses())
        except InputError:  # some of the file does not compile
            trust.examined[key] = False
    return bool(trust.examined[key])


def _only_reads(code: Node, variable: Variable) -> bool:
    parents = {part: node for node in code.walk() for part in node.parts}
    if any(node.kind == "unsupported" or _drops_const(node) for node in code.walk()):
        return False
    uses = (node for node in parents if node.kind == "variable" and node.value is variable)
    return all(_is_read(use, parents) for use in uses)


def _drops_const(node: Node) -> bool:
    """Return whether a pointer to const becomes something that may be written through."""
    if node.kind not in ("cast", "convert") or not node.parts[0].type.is_address:
        return False
    stays = node.type.kind == "void" or node.type.boolean
    stays = stays or (node.type.is_address and not is_output(node.type))
    return not stays and not is_output(node.parts[0].type)


def _is_read(place: Node, parents: dict[Node, Node]) -> bool:
    """Return whether an lvalue is loaded, or its address becomes a pointer to const."""
    parent = parents[place]
    if parent.kind == "member":
        return _is_read(parent, parents)
    if parent.kind == "convert" and place.type.kind != "array":
        return True
    outer = parents.get(parent)
    if parent.kind not in ("convert", "address") or outer is None:
        return False
    if outer.kind in ("index", "deref"):
        return _is_read(outer, parents)
    return outer.kind == "convert" and outer.type.is_address and not is_output(outer.type)
