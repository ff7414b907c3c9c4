"""Pieces of C text that generated constants and tables share."""

from collections.abc import Iterable, Mapping
from textwrap import indent, wrap


def static_array(element_type: str, name: str, items: Iterable[object]) -> str:
    """Return the definition of a constant array that is private to its file."""
    lines = "\n".join(wrap(", ".join(map(str, items)), 96))
    return f"static const {element_type} {name}[] = {{\n{indent(lines, '    ')}}};\n"


def size_header(guard: str, remark: str, macros: Mapping[str, object]) -> str:
    """Return a header that defines each macro, after a comment."""
    lines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    return f"/* {remark} */\n#ifndef {guard}\n#define {guard}\n\n{lines}\n#endif\n"
