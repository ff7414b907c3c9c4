"""The values of a run, and the storage that holds them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from isoproof.readers.c.datatypes import Type
from isoproof.readers.c.syntax import Function
from isoproof.readers.listing import Place
from isoproof.support.errors import InputError


class UnreadError(InputError):
    """The code does what is not read, such as computing with floating-point numbers."""


class OpaqueError(UnreadError):
    """The code works on limbs, or hands elements to what has no body."""


class FaultError(InputError):
    """The code has an unset value, a bad address or state, whatever the size of its numbers."""


def opaque(place: Place, message: str) -> OpaqueError:
    """Return the error for code that only the name of a function around it can explain."""
    return OpaqueError(str(place.error(message)))


def unread(place: Place, message: str) -> UnreadError:
    """Return the error for code that only --op can explain."""
    return UnreadError(str(place.error(message)))


def fault(place: Place, message: str) -> FaultError:
    """Return the error for code that is refused even inside a function that works on limbs."""
    return FaultError(str(place.error(message)))


@dataclass(frozen=True)
class Element:
    """A field element, under its name in the listing."""

    name: str


@dataclass(frozen=True)
class Unknown:
    """A value that may be copied, but is refused for this reason if anything depends on it."""

    reason: str
    unset: bool = False
    input: str = ""  # its name, if it is an integer input
    refusal: Callable[[Place, str], InputError] = Place.error  # makes the kind of error that fits

    def error(self, place: Place) -> InputError:
        """Return the error for depending on it."""
        return (fault if self.unset else self.refusal)(place, self.reason)

    def derived(self) -> "Unknown":
        """Return what arithmetic makes of it."""
        return Unknown(self.reason, refusal=self.refusal)


@dataclass(frozen=True)
class Pointer:
    """An address, with the bounds of the array or member that it may move in."""

    block: "Block"
    offset: int
    low: int
    high: int | None  # None for a parameter, whose length only the caller knows

    def narrowed(self, offset: int, size: int) -> "Pointer":
        """Return a pointer to a part of what this one points at."""
        start = self.offset + offset
        return Pointer(self.block, start, start, start + size if size else self.block.size)


class Leaf(NamedTuple):
    """A part of an object that is not taken apart: an element, an integer or a pointer."""

    offset: int
    type: Type
    path: str  # such as ".K[1].x"

    @property
    def end(self) -> int:
        """The offset that follows it."""
        return self.offset + self.type.size


@dataclass(frozen=True)
class Aggregate:
    """The value of a struct, a union or an array: that of each leaf, by its offset."""

    cells: tuple[tuple[int, Type, "Value"], ...]


# None is the value of a void expression, and the null pointer is 0.
Value: TypeAlias = int | Element | Unknown | Pointer | Function | Aggregate | None


@dataclass(eq=False)
class Block:
    """The storage of a variable, or what a pointer that the caller gave points at."""

    name: str
    type: Type
    count: int | None = 1  # of objects of that type; None if only the caller knows
    pointed: bool = False  # whether the name is that of a pointer to it
    start: Callable[["Block", Leaf, Place], Value] | None = None  # gives what was never written
    const: bool = False
    alive: bool = True
    cells: dict[int, tuple[Type, Value]] = field(default_factory=dict)
    written: dict[int, Place] = field(default_factory=dict)

    @property
    def size(self) -> int | None:
        """Its size, if that is known."""
        return None if self.count is None else self.count * self.type.size

    @property
    def address(self) -> Pointer:
        """A pointer to its start."""
        return Pointer(self, 0, 0, self.size)

    def spelled(self, leaf: Leaf) -> str:
        """Return the name of a leaf as C spells it."""
        if self.pointed and leaf.path.startswith("[0]."):
            return f"{self.name}->{leaf.path[4:]}"
        return self.name if self.pointed and leaf.path == "[0]" else self.name + leaf.path


class Location(NamedTuple):
    """What an lvalue stands for."""

    pointer: Pointer
    type: Type
