"""Read C, by running libclang's syntax tree. docs/reference/c-files.md says what that means.

| Module                              | Job                                                       |
|-------------------------------------|-----------------------------------------------------------|
| frontend, program, fragments        | compile and link the files; infer what a fragment lacks   |
| datatypes, syntax, lowering, …      | the types and the tree that is run                        |
| integers, values, memory            | C's arithmetic and storage, without undefined behaviour   |
| expressions, statements, machine    | run the tree                                              |
| signatures, field, bodies, trust    | field functions: which they are, and why they are believed |
| caller, statics                     | inputs, outputs and state                                 |
| paths, reader                       | one listing for each outcome of the tests                 |
"""

from collections.abc import Sequence

from isoproof.readers.c.fragments import looks_like_c
from isoproof.readers.c.program import Program, text_of_c
from isoproof.readers.c.reader import Reader
from isoproof.readers.listing import Reading
from isoproof.readers.options import Options, Source, name_of
from isoproof.support.errors import InputError


def is_c(written: Source) -> bool:
    """Return whether a source is C, by its name or else by its statements."""
    return name_of(written).endswith((".c", ".h")) or looks_like_c(text_of_c(written))


def read_c(sources: Sequence[Source], options: Options) -> list[Reading]:
    """Return one reading, or two if calls may put their result first or last."""
    try:
        return Reader(Program(sources, options), options).readings()
    except RecursionError:
        raise InputError(f"{name_of(sources[0])}: the code is nested too deeply") from None
