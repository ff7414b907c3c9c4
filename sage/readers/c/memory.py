"""Read and write storage. An access must be in bounds, alive, and to a whole leaf."""

import functools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from isoproof.readers.c import integers
from isoproof.readers.c.datatypes import UNDECLARED, Type
from isoproof.readers.c.values import (
    Aggregate,
    Block,
    Element,
    Leaf,
    Location,
    Pointer,
    Unknown,
    Value,
    fault,
    opaque,
)
from isoproof.readers.listing import Place

MAX_LEAVES = 100_000  # in one copy or initialiser


class Access(NamedTuple):
    """A read or a write. A write is `pending` until the function that made it returns."""

    block: Block
    offset: int
    writes: bool
    pending: bool


class Layout:
    """How objects divide into leaves, once it is settled which types are field elements."""

    def __init__(self, elements: Mapping[str, Type]) -> None:
        self.elements = elements  # by their identity
        self.leaves = functools.cache(self._leaves)

    def is_element(self, candidate: Type) -> bool:
        """Return whether a type is that of field elements."""
        return candidate.identity in self.elements

    def is_leaf(self, candidate: Type) -> bool:
        """Return whether an object of a type is read and written as a whole."""
        return self.is_element(candidate) or not (candidate.is_record or candidate.kind == "array")

    def _leaves(self, whole: Type, start: int, stop: int) -> list[Leaf]:
        """Return the leaves that meet a range; in a union, those of every member."""
        if self.is_leaf(whole):
            return [Leaf(0, whole, "")]
        if whole.length == 1 and whole.target.identity == UNDECLARED:
            return [Leaf(0, whole.target, "")]  # a fragment's element that is passed as an array
        if whole.kind == "array":
            return self._of_items(whole.target, start, min(stop, whole.size))
        found = []
        for name, offset, part in whole.members:
            if offset < stop and start < offset + part.size:
                found += self._moved(part, offset, start, stop, f".{name}" if name else "")
        return found

    def _of_items(self, item: Type, start: int, stop: int) -> list[Leaf]:
        indices = range(start // item.size, -(-stop // item.size)) if item.size else ()
        return [x for i in indices for x in self._moved(item, i * item.size, start, stop, f"[{i}]")]

    def _moved(self, part: Type, offset: int, start: int, stop: int, path: str) -> list[Leaf]:
        inner = self.leaves(part, max(start - offset, 0), min(stop - offset, part.size))
        return [Leaf(offset + leaf.offset, leaf.type, path + leaf.path) for leaf in inner]

    def within(self, block: Block, start: int, stop: int) -> list[Leaf]:
        """Return the leaves of a block that meet a range."""
        if block.pointed:
            return self._of_items(block.type, start, stop)
        return self.leaves(block.type, start, stop)


class Memory:
    """The accesses of one run."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.log: list[Access] = []

    def check(self, pointer: Pointer, size: int, place: Place) -> None:
        """Refuse an access that is out of bounds, or to storage that has ended."""
        if not pointer.block.alive:
            raise fault(place, f"{pointer.block.name} is used after the end of its lifetime")
        beyond = pointer.high is not None and pointer.offset + size > pointer.high
        if pointer.offset < pointer.low or beyond:
            if pointer.offset < 0 or pointer.offset + size > (pointer.block.size or math.inf):
                raise fault(place, f"this is outside the bounds of {pointer.block.name}")
            raise place.error(f"this is outside the bounds of a part of {pointer.block.name}")

    def leaf(self, location: Location, place: Place) -> Leaf:
        """Return the leaf that a location is."""
        pointer, wanted = location
        self.check(pointer, wanted.size, place)
        block = pointer.block
        found = self.layout.within(block, pointer.offset, pointer.offset + max(wanted.size, 1))
        for leaf in found:
            if leaf.offset == pointer.offset and leaf.type.key == wanted.key:
                return leaf
        for leaf in found:
            if self.layout.is_element(leaf.type):
                name = block.spelled(leaf)
                raise opaque(place, f"this works on a part of the field element {name}")
        raise opaque(place, f"{block.name} is used as {wanted}, which it is not")

    def load(self, location: Location, place: Place) -> Value:
        """Return the value at a location."""
        if not self.layout.is_leaf(location.type):
            if not self._cuts_nothing(location):
                self.leaf(location, place)
            return self.read(location.pointer, location.type.size, place)
        value = self._get(location.pointer.block, self.leaf(location, place), place)
        if isinstance(value, int) and location.type.kind == "integer":
            return integers.convert(value, location.type)  # it may have been stored with a sign
        return value

    def _cuts_nothing(self, location: Location) -> bool:
        pointer, stop = location.pointer, location.pointer.offset + location.type.size
        found = self.layout.within(pointer.block, pointer.offset, pointer.offset + 1)
        return not found or any(pointer.offset <= x.offset and x.end <= stop for x in found)

    def store(self, location: Location, value: Value, place: Place) -> None:
        """Put a value at a location."""
        if isinstance(value, Aggregate):
            self.write(location.pointer, location.type.size, value, place)
        elif self.layout.is_leaf(location.type):
            self._put(location.pointer.block, self.leaf(location, place), value, place)
        else:
            reason = value.reason if isinstance(value, Unknown) else f"this is no {location.type}"
            raise place.error(reason)

    def span(self, pointer: Pointer, size: int, place: Place) -> list[Leaf]:
        """Return the leaves that a range consists of."""
        self.check(pointer, size, place)
        block, start, stop = pointer.block, pointer.offset, pointer.offset + size
        if size > 64 * MAX_LEAVES:
            raise place.error(f"more than {8 * MAX_LEAVES:,} bytes are copied or set at once")
        found = self.layout.within(block, start, stop) if size else []
        whole = [leaf for leaf in found if start <= leaf.offset and leaf.end <= stop]
        for leaf in found if len(whole) < len(found) else ():
            cut = leaf.offset < start or stop < leaf.end
            held = block.cells.get(leaf.offset, (None, None))[0] is leaf.type
            if cut and (held or block.start or not block.type.has_union):
                raise opaque(place, f"this works on a part of {block.spelled(leaf)}")
        return whole

    def read(self, pointer: Pointer, size: int, place: Place) -> Aggregate:
        """Return the contents of a range."""
        block = pointer.block
        leaves = self.active(block, self.span(pointer, size, place))
        cells = ((x.offset - pointer.offset, x.type, self._get(block, x, place)) for x in leaves)
        return Aggregate(tuple(cells))

    def active(self, block: Block, leaves: list[Leaf]) -> Iterator[Leaf]:
        """Yield leaves that do not overlap: first those that were written, then elements."""

        def rank(leaf: Leaf) -> tuple[bool, bool]:
            held = block.cells.get(leaf.offset)
            return not (held and held[0].key == leaf.type.key), not self.layout.is_element(
                leaf.type
            )

        if not block.type.has_union:
            yield from leaves
            return
        chosen: list[Leaf] = []
        for leaf in sorted(leaves, key=rank):
            if not any(leaf.offset < other.end and other.offset < leaf.end for other in chosen):
                chosen.append(leaf)
                yield leaf

    def write(self, pointer: Pointer, size: int, value: Aggregate, place: Place) -> None:
        """Replace the contents of a range."""
        block = pointer.block
        leaves = {
            (x.offset - pointer.offset, x.type.key): x for x in self.span(pointer, size, place)
        }
        given = {(offset, part.key): inner for offset, part, inner in value.cells}
        may_differ = block.type.has_union and not block.start
        if given.keys() - leaves.keys() or (len(given) < len(leaves) and not may_differ):
            raise opaque(place, f"what is copied to {block.name} is not of its type")
        for key in leaves.keys() - given.keys():
            self._evict(block, leaves[key])
        for key, inner in given.items():
            self._put(block, leaves[key], inner, place)

    def _get(self, block: Block, leaf: Leaf, place: Place) -> Value:
        self.log.append(Access(block, self._key(block, leaf), False, False))
        held = block.cells.get(leaf.offset)
        if held is not None and held[0].key == leaf.type.key:
            return held[1]
        if block.type.has_union and self._overlapping(block, leaf):
            raise opaque(place, f"{block.spelled(leaf)} was written as another type")
        if block.start is not None:
            return block.start(block, leaf, place)
        return Unknown(f"{block.spelled(leaf)} is read before it has a value", unset=True)

    def _put(self, block: Block, leaf: Leaf, value: Value, place: Place) -> None:
        if block.const:
            raise fault(place, f"{block.name} is const, and is written")
        if isinstance(value, Element) and leaf.type.kind in ("pointer", "other"):
            raise opaque(place, "a field element is stored as another type")
        if block.type.has_union:
            others = self.layout.within(block, leaf.offset, leaf.end) if block.start else []
            if any((x.offset, x.type.key) != (leaf.offset, leaf.type.key) for x in others):
                raise opaque(place, f"{block.spelled(leaf)} shares its storage with another type")
            self._evict(block, leaf)
        self.log.append(Access(block, self._key(block, leaf), True, True))
        block.cells[leaf.offset] = leaf.type, value
        block.written[leaf.offset] = place

    def _key(self, block: Block, leaf: Leaf) -> int:
        """Return an offset that is the same for any two leaves that overlap."""
        return 0 if block.type.has_union else leaf.offset

    def _overlapping(self, block: Block, leaf: Leaf) -> list[int]:
        cells = block.cells.items()
        return [at for at, (held, _) in cells if at < leaf.end and leaf.offset < at + held.size]

    def _evict(self, block: Block, leaf: Leaf) -> None:
        for offset in self._overlapping(block, leaf):
            del block.cells[offset]

    # The order of evaluation

    def refuse_conflicts(self, marks: list[int], place: Place) -> None:
        """Refuse operands whose order matters. `marks` are the log's lengths between them."""
        if not any(access.writes for access in self.log[marks[0] :]):
            return
        seen: dict[tuple[Block, int], bool] = {}
        for start, stop in zip(marks, [*marks[1:], len(self.log)], strict=True):
            accesses = self.log[start:stop]
            for block, offset, writes, _ in accesses:
                if (block, offset) in seen and (writes or seen[block, offset]):
                    raise _unordered(block, place)
            for block, offset, writes, _ in accesses:
                seen[block, offset] = writes or seen.get((block, offset), False)

    def refuse_second_write(self, mark: int, last: int, place: Place) -> None:
        """Refuse the writes from `last` on, if the operands before them write the same leaf."""
        pending = {access[:2] for access in self.log[mark:last] if access.pending}
        for access in self.log[last:] if pending else ():
            if access[:2] in pending:
                raise _unordered(access.block, place)

    def settle(self, mark: int) -> None:
        """Note a sequence point: the writes since `mark` are complete."""
        kept = (
            Access(a.block, a.offset, a.writes, False) for a in self.log[mark:] if a.block.alive
        )
        self.log[mark:] = dict.fromkeys(kept)


def _unordered(block: Block, place: Place) -> Exception:
    return fault(place, f"{block.name} is changed and used in an order that C leaves open")
