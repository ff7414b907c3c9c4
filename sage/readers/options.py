"""What a reader is given: the user's sources, and what they do not say themselves."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from isoproof.readers.listing import MAX_BYTES
from isoproof.support import reading
from isoproof.support.errors import InputError

# A `Path` is a file, and a `str` is the text of one.
Source: TypeAlias = Path | str


@dataclass(frozen=True)
class Options:
    """The options of `isoproof prove` that decide how a source is read."""

    functions: Sequence[str] = ()  # to run in this order; by default the only one
    operations: Mapping[str, str] = field(default_factory=dict)  # from --op, by function
    output_first: bool | None = None  # whether a call's result is its first argument, if known
    integers: Mapping[str, int] = field(default_factory=dict)  # names assumed to be integers
    bound: Collection[str] = ()  # the names that --bind gives a meaning at the start
    include: Sequence[Path] = ()  # from -I
    define: Sequence[str] = ()  # from -D, as NAME or NAME=VALUE
    aliases: Sequence[tuple[str, str]] = ()  # pairs of pointer parameters that are one object


def name_of(source: Source) -> str:
    """Return what messages call a source."""
    return str(source) if isinstance(source, Path) else "the text"


def text_of(source: Source) -> str:
    """Return the text of a source, with its lines ending in LF."""
    if isinstance(source, Path):
        return reading.read_text(source, MAX_BYTES)
    if len(source) > MAX_BYTES:
        raise InputError(f"the text is larger than the limit of {MAX_BYTES:,} bytes")
    return source.replace("\r\n", "\n").replace("\r", "\n")
