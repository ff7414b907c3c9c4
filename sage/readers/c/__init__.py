"""Read C, by running libclang's syntax tree. docs/reference/c-files.md says what that means.

| Module                              | Job                                                       |
|-------------------------------------|-----------------------------------------------------------|
| frontend, files, program            | compile and link the files                                |
| fragments, inference                | find what a file without its headers lacks                |
| datatypes, syntax, lowering, …      | the types and the tree that is run                        |
| integers, values, memory            | C's arithmetic and storage, without undefined behaviour   |
| expressions, statements, machine    | run the tree                                              |
| signatures, field, trust            | field functions: which they are, and what is trusted      |
| bodies, coordinates, limbs, words   | compare their bodies with their names                     |
| caller, statics                     | inputs, outputs and state                                 |
| paths, reader                       | one listing for each outcome of the tests                 |
"""

from collections.abc import Sequence
from contextlib import suppress

from isoproof.readers.c.files import text_of_c
from isoproof.readers.c.fragments import looks_like_c
from isoproof.readers.c.program import Program
from isoproof.readers.c.reader import Reader, steps_of
from isoproof.readers.listing import Reading
from isoproof.readers.options import Options, Source, name_of
from isoproof.support.errors import InputError

# The front end is Clang without optimisation. With these, the preprocessor is an optimising GCC's.
_AS_GCC = [f"-U__{name}__" for name in ("clang", "clang_major", "llvm", "GNUC", "NO_INLINE")]
_AS_GCC += ["-D__GNUC__=14", "-D__OPTIMIZE__"]


def is_c(written: Source) -> bool:
    """Return whether a source is C, by its name or else by its statements."""
    return name_of(written).endswith((".c", ".h")) or looks_like_c(text_of_c(written))


def read_c(sources: Sequence[Source], options: Options) -> list[Reading]:
    """Return one reading, or two if calls may put their result first or last."""
    try:
        as_gcc = any(macro.startswith("__GNUC__") for macro in options.define)
        program = Program(sources, options, _AS_GCC if as_gcc else ())
        readings = Reader(program).readings()
        _refuse_another_meaning_for_gcc(program, readings)
        return readings
    except RecursionError:
        raise InputError(f"{name_of(sources[0])}: the code is nested too deeply") from None


def _refuse_another_meaning_for_gcc(program: Program, readings: list[Reading]) -> None:
    asked = next(filter(None, (unit.file.asks_for_the_compiler() for unit in program.units)), None)
    chosen = any(macro.startswith(("__clang__", "__GNUC__")) for macro in program.options.define)
    if asked is None or chosen:
        return
    with suppress(InputError):
        other = Program(list(program.texts), program.options, _AS_GCC)
        if [unit.printed() for unit in other.units] == [unit.printed() for unit in program.units]:
            return
        if list(map(steps_of, Reader(other).readings())) == list(map(steps_of, readings)):
            return
    place, macro = asked
    raise place.error(
        f"the formula is another for GCC than for Clang, because of {macro} or a macro like it; "
        "choose one with -D __clang__ or -D __GNUC__=14"
    )
