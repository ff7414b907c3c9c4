"""Match a back end to a compiler, and write a library for the pair."""

from collections.abc import Collection
from pathlib import Path

from isoproof.ctests.toolchain import Toolchain
from isoproof.gen.c.component import Context
from isoproof.gen.c.layout import host_target, layout_for
from isoproof.gen.c.library import Library, generate_library
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError
from isoproof.support.writing import put_files

# What a compiler must predefine to compile a back end.
_NEEDS = {
    "x86-64-adx": {"__x86_64__", "__ELF__"},
    "aarch64": {"__aarch64__", "__ELF__"},
    "portable": {"__SIZEOF_INT128__"},
}


def choose_target(toolchain: Toolchain, target: str | None) -> str:
    """Return the fastest back end for the toolchain, or `target` if it can compile that."""
    macros = toolchain.macros()

    def fits(name: str) -> bool:
        return _NEEDS.get(name, set()) <= macros

    if target is None:
        native = () if toolchain.runner else (host_target(),)
        return next(name for name in (*native, "aarch64", "portable", "portable32") if fits(name))
    if not fits(target):
        raise InputError(
            f"{toolchain.cc} cannot compile the {target} back end; "
            "choose another --target, or a cross compiler with --cc"
        )
    return target


def write_library(
    folder: Path,
    params: ParameterSet,
    target: str,
    *,
    prefix: str | None = None,
    window: int | None = None,
    only: Collection[str] = (),
) -> Library:
    """Write the sources of a library into a scratch folder, ready for `Toolchain.make`."""
    layout = layout_for(params.p, params.field.extension, target)
    library = generate_library(Context(params, layout, window), prefix, only)
    put_files(folder, library.files)
    return library
