"""Variables, their members, and pointers to them. In all three languages, assignment copies.

A pasted body does not show its types. So `t := k` may copy an element or a pointer, and the two
differ once either is written through. Such a write is refused.
"""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from isoproof.readers.listing import Place
from isoproof.readers.trace import MAX_LENGTH

Value: TypeAlias = Any  # a scalar, a bool, a `Record` or a `Pointer`; None before it is set


@dataclass(eq=False)
class Cell:
    """A variable, or a member of one."""

    value: Value = None
    name: str = ""  # empty if only a pointer leads to it
    parent: "Cell | None" = None
    is_given: bool = False  # whether it lies in an input
    is_written: bool = False
    is_read: bool = False
    holds_no_pointer: bool = False  # if that is known
    copied_at: Place | None = None  # where it, or what it lies in, was copied or became a copy

    def lineage(self) -> list["Cell"]:
        return [self, *(self.parent.lineage() if self.parent else ())]

    def is_changed(self) -> bool:
        members = self.value.members.values() if isinstance(self.value, Record) else ()
        return self.is_written or any(member.is_changed() for member in members)


@dataclass(frozen=True)
class Pointer:
    target: Cell


@dataclass(eq=False)
class Record:
    """A struct, a tuple or a list; or an input or a zero value, whose use shows what it is."""

    members: dict[str, Cell] = field(default_factory=dict)  # by suffix: .x or [0]
    source: str = ""  # the input that gives the members which are not listed
    is_zero: bool = False  # whether those are zero instead
    length: int | None = None
    type: str = ""

    def missing(self, suffix: str) -> "Record | None":
        """Return the value of a member that has not been used yet."""
        if self.source:
            return Record(source=self.source + suffix)
        return Record(is_zero=True) if self.is_zero else None


def record_of(values: list[Value], first: int, place: Place) -> Record:
    """Return a list whose indices start at `first`."""
    if len(values) > MAX_LENGTH:
        raise place.error(f"a list has more than {MAX_LENGTH:,} items")
    members = {f"[{index}]": Cell(value) for index, value in enumerate(values, first)}
    return Record(members, length=len(values))


def size(value: Value) -> int:
    """Return the number of cells in a value."""
    members = value.members.values() if isinstance(value, Record) else ()
    return 1 + sum(size(member.value) for member in members)


def copy(value: Value) -> Value:
    if not isinstance(value, Record):
        return value
    members = {
        suffix: Cell(copy(cell.value), is_written=cell.is_written)
        for suffix, cell in value.members.items()
    }
    return Record(members, value.source, value.is_zero, value.length, value.type)


def target_of(cell: Cell, place: Place) -> Cell:
    """Return what a variable points at, or the variable itself if it is not seen to point."""
    for _ in range(8):
        if not isinstance(cell.value, Pointer):
            return cell
        cell = cell.value.target
    raise place.error("these pointers lead to no value")


def member(whole: Cell, suffix: str, place: Place) -> Cell:
    whole = target_of(whole, place)
    record = whole.value
    if not isinstance(record, Record):
        fault = "has no value yet" if record is None else "is one element, and has no parts"
        raise place.error(f"{whole.name or 'this'} {fault}")
    if suffix not in record.members:
        if (value := record.missing(suffix)) is None:
            raise place.error(f"there is no {whole.name}{suffix}")
        record.members[suffix] = Cell(value)
    found = record.members[suffix]
    found.name, found.parent, found.is_given = whole.name + suffix, whole, whole.is_given
    return found


def refuse_if_aliased(cell: Cell, place: Place, through: bool) -> None:
    """Refuse a write that may reach a copy. `through` says that the cell may be a pointer."""
    lineage = cell.lineage()
    for index, each in enumerate(lineage):
        copied = next((outer.copied_at for outer in lineage[index:] if outer.copied_at), None)
        if copied and (index or through) and not each.holds_no_pointer:
            raise place.error(
                f"line {copied.line} copies {each.name or 'this'} or a pointer to it, and this "
                "write depends on which; give the whole function, or declare its type"
            )


def overwrite(cell: Cell, value: Value, place: Place) -> None:
    """Write a value, but keep the cells of the members, since pointers to them stay valid."""
    old = cell.value
    if isinstance(old, Record) and isinstance(value, Record):
        for suffix, kept in old.members.items():
            given = value.members.get(suffix)
            if (new := given.value if given else value.missing(suffix)) is not None:
                overwrite(kept, new, place)
                value.members[suffix] = kept
        value.type = value.type or old.type
    elif isinstance(old, Record) and old.members and old.length is None:
        raise place.error(f"{cell.name} is used both as a field element and by its parts")
    cell.value, cell.is_written = value, True
