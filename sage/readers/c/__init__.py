"""Read C."""

from collections.abc import Sequence

from isoproof.readers.c import reader, source
from isoproof.readers.listing import Reading
from isoproof.readers.options import Options, Source, name_of, text_of
from isoproof.support.errors import InputError


def is_c(written: Source) -> bool:
    """Return whether a source is C, by its name or else by its statements."""
    return name_of(written).endswith((".c", ".h")) or source.looks_like_c(text_of(written))


def read_c(sources: Sequence[Source], options: Options) -> list[Reading]:
    """Return one reading, or two if calls may put their result first or last."""
    parsed = source.Source(text_of(sources[0]), name_of(sources[0]))
    readings: list[Reading] = []
    errors = []
    for first in (True, False) if options.output_first is None else (options.output_first,):
        dialect = reader.Dialect(
            options.functions, first, options.operations, options.integers, options.bound
        )
        try:
            readings.append((reader.read_c(parsed, dialect),))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings
