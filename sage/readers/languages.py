"""Hand a user's sources to the reader of their language."""

from collections.abc import Sequence

from isoproof.readers.c import is_c, read_c
from isoproof.readers.listing import Reading
from isoproof.readers.options import Options, Source, name_of, text_of
from isoproof.readers.text import read_text
from isoproof.support.errors import InputError


def keeps_underscores(sources: Sequence[Source]) -> bool:
    """Return whether `t_1` and `t1` are two names, as in a program, or one, as in a paper."""
    return is_c(sources[0])


def read(sources: Sequence[Source], options: Options) -> list[Reading]:
    """Return the readings of some sources. There are several only if their meaning is open."""
    if is_c(sources[0]):
        return read_c(sources, options)
    name = name_of(sources[0])
    if len(sources) > 1:
        raise InputError(f"only C may be spread over several files, and {name} is not C")
    if options.operations or options.functions or options.output_first is not None:
        raise InputError(f"--op, --function and --output are for C, and {name} is not C")
    if options.include or options.define or options.aliases:
        raise InputError(f"-I, -D and --alias are for C, and {name} is not C")
    return [(read_text(text_of(sources[0]), name),)]
