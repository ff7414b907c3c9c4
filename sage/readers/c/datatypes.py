"""C's types, with the sizes and offsets of this machine. All of those are counted in bits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from isoproof.readers.c.frontend import ClangType, kind_of

Kind = Literal["void", "integer", "pointer", "array", "struct", "union", "function", "other"]

_SIGNED = ("CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128")
_UNSIGNED = ("BOOL", "CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG", "UINT128")
_KINDS: dict[str, Kind] = {
    "VOID": "void",
    "POINTER": "pointer",
    "CONSTANTARRAY": "array",
    "INCOMPLETEARRAY": "array",
    "VARIABLEARRAY": "array",
    "FUNCTIONPROTO": "function",
    "FUNCTIONNOPROTO": "function",
}
# The type of whatever a fragment uses without saying what it is: an element, or a small integer.
UNDECLARED = "isoproof_undeclared"


class Member(NamedTuple):
    """A member of a struct or union. An anonymous struct or union has the name ""."""

    name: str
    offset: int
    type: "Type"


@dataclass(eq=False)
class Type:
    """A type. Its size is 0 if that is not known when the file is compiled."""

    kind: Kind
    spelling: str
    size: int = 0
    names: tuple[str, ...] = ()  # the typedefs that lead to it, from the outermost
    signed: bool = False
    boolean: bool = False
    const: bool = False
    restrict: bool = False
    length: int | None = None
    members: tuple[Member, ...] = ()
    item: "Type | None" = field(default=None, repr=False)  # of an array, or what is pointed at

    @property
    def target(self) -> "Type":
        """The type of an array's items, or of what a pointer points at."""
        assert self.item is not None
        return self.item

    @property
    def is_record(self) -> bool:
        """Whether it is a struct or a union."""
        return self.kind in ("struct", "union")

    @property
    def is_address(self) -> bool:
        """Whether a value of it is an address. libclang calls an array parameter an array."""
        return self.kind in ("pointer", "array")

    @cached_property
    def key(self) -> str:
        """What two types have in common if they are the same, in any file and however qualified."""
        if self.kind == "array":
            return f"{self.target.key}[{self.length}]"
        if self.is_record:
            inside = ", ".join(f"{member.name}: {member.type.key}" for member in self.members)
            return f"{self.spelling} {{{inside}}}"
        return f"{self.kind} {self.size}"

    @cached_property
    def identity(self) -> str:
        """The key, or for an integer its name: only that tells a one-word element from a count."""
        if self.kind != "integer":
            return self.key
        return UNDECLARED if UNDECLARED in self.names else (*self.names, self.spelling)[0]

    @cached_property
    def has_union(self) -> bool:
        """Whether two of its parts may share their storage."""
        return any(part.kind == "union" for part in self.parts())

    def parts(self) -> Iterator["Type"]:
        """Yield this type, and the types of all that lies inside an object of it."""
        yield self
        if self.kind == "array":
            yield from self.target.parts()
        for member in self.members:
            yield from member.type.parts()

    def member(self, name: str) -> Member | None:
        """Return a member, which may lie in an anonymous one."""
        for member in self.members:
            if member.name == name:
                return member
            if not member.name and (inner := member.type.member(name)):
                return inner._replace(offset=member.offset + inner.offset)
        return None

    def __str__(self) -> str:
        return (*self.names, self.spelling)[0]


INT = Type("integer", "int", 32, signed=True)
VOID = Type("void", "void")


def pointer_to(target: Type) -> Type:
    """Return the type of a pointer."""
    return Type("pointer", f"{target} *", 64, item=target)


def array_of(item: Type, length: int) -> Type:
    """Return the type of an array."""
    size = item.size * length
    return Type("array", f"{item}[{length}]", size, const=item.const, length=length, item=item)


class Types:
    """The types of one translation unit."""

    def __init__(self) -> None:
        self._known: dict[int, Type] = {}

    def of(self, written: ClangType) -> Type:
        """Return the type that one of clang's stands for."""
        address = written.data[0]
        if address in self._known:
            return self._known[address]
        canonical, names, plain = written.get_canonical(), [], written
        while kind_of(plain) in ("ELABORATED", "TYPEDEF"):
            if kind_of(plain) == "TYPEDEF":
                names.append(plain.get_declaration().spelling)
                plain = plain.get_declaration().underlying_typedef_type
            else:
                plain = plain.get_named_type()
        if kind_of(plain) != kind_of(canonical):
            plain = canonical
        spelling = re.sub(r"\b(const|volatile|restrict)\b ?", "", canonical.spelling)
        # It is entered before its parts are, since a struct may point at its own type.
        self._known[address] = found = Type(_KINDS.get(kind_of(canonical), "other"), spelling)
        found.names = tuple(names)
        found.const = canonical.is_const_qualified()
        found.restrict = canonical.is_restrict_qualified()
        if kind_of(canonical) != "INVALID" and found.kind not in ("void", "function"):
            self._fill(found, plain)
        return found

    def _fill(self, found: Type, plain: ClangType) -> None:
        kind = kind_of(plain)
        if kind == "ENUM":
            kind = kind_of(plain.get_declaration().enum_type.get_canonical())
        if kind in _SIGNED or kind in _UNSIGNED:
            found.kind, found.signed, found.boolean = "integer", kind in _SIGNED, kind == "BOOL"
            found.size = 8 * plain.get_size()
        elif kind == "POINTER":
            found.size = 8 * plain.get_size()
            found.item = self.of(plain.get_pointee())
        elif found.kind == "array":
            found.item = self.of(plain.get_array_element_type())
            found.const = found.const or found.item.const
            if kind == "CONSTANTARRAY":
                found.length = plain.get_array_size()
                found.size = found.item.size * plain.get_array_size()
        elif kind == "RECORD":
            found.kind = "union" if kind_of(plain.get_declaration()) == "UNION_DECL" else "struct"
            found.size = 8 * max(plain.get_size(), 0)
            members = (self._member(cursor) for cursor in plain.get_fields())
            found.members = tuple(m for m in members if m.name or m.type.is_record)
        elif kind in ("FLOAT", "DOUBLE", "LONGDOUBLE", "VECTOR"):
            found.size = 8 * plain.get_size()

    def _member(self, cursor: ClangType) -> Member:
        declared = self.of(cursor.type)
        if cursor.is_bitfield():
            # Compilers disagree on arithmetic with a bit-field of a type that is wider than int.
            kind: Kind = "integer" if declared.size <= INT.size else "other"
            declared = replace(declared, kind=kind, size=cursor.get_bitfield_width())
        name = cursor.spelling if cursor.spelling.isidentifier() else ""
        return Member(name, cursor.get_field_offsetof(), declared)
