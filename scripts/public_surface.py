"""List all that a release promises to keep, one name or declaration a line.

    .venv/bin/python scripts/public_surface.py BUILT... > tests/release/COMMIT/surface.txt

Each BUILT is a folder that `isoproof build --prefix iso` wrote; between them they must have every
component. A later release may add lines, and may never lose one.
"""

import inspect
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import typer
from clang import cindex

from isoproof import api
from isoproof.cli.main import application

# Of the generated headers, only the formulas on curves are public.
PRIVATE_HEADERS = "*_formulas.h"
PUBLIC_FORMULAS = "curve_formulas.h"
# Include guards, and the lists that the adapter and the benchmark expand.
PRIVATE_MACROS = ("_H", "_DEFINED", "_COMPONENTS")


def options() -> Iterator[str]:
    """Yield each command's options, with whether they take a value and may be repeated."""
    for name, command in typer.main.get_command(application()).commands.items():
        for option in command.params:
            value = "" if getattr(option, "is_flag", False) else " VALUE"
            for spelling in (*option.opts, *option.secondary_opts):
                if spelling.startswith("-"):
                    yield f"option {name} {spelling}{value}"
                    if option.multiple:
                        yield f"option {name} {spelling} repeated"


def python_names() -> Iterator[str]:
    """Yield the names of `isoproof.api`, and the arguments of its functions and methods."""
    found = {name: getattr(api, name) for name in api.__all__}
    for made in (api.parameters(431), api.prove("j = a", "j")):
        public = (name for name in dir(made) if not name.startswith("_"))
        found |= {f"{type(made).__name__}.{name}": getattr(made, name) for name in public}
    for name, value in found.items():
        yield f"python {name}"
        if inspect.isfunction(value) or inspect.ismethod(value):
            for i, argument in enumerate(inspect.signature(value).parameters.values()):
                position = f" at {i}" if argument.kind is argument.POSITIONAL_OR_KEYWORD else ""
                yield f"python {name} takes {argument.replace(annotation=argument.empty)}{position}"


def run_isoproof(*arguments: str) -> subprocess.CompletedProcess:
    command = [Path(sys.executable).with_name("isoproof"), *arguments]
    return subprocess.run(command, capture_output=True, check=True)


def listed_names(run: Callable) -> Iterator[str]:
    """Yield the names of claims, SPECs, formulas, algorithms and tables that commands take."""

    def printed(*arguments: str) -> dict:
        return json.loads(run(*arguments, "--json").stdout)

    yield from (f"claim {claim['name']}" for claim in printed("prove", "--list")["claims"])
    yield from (f"spec {spec['name']}" for spec in printed("prove", "--list-specs")["specs"])
    yield from (f"{row[1]} {row[0]}" for row in printed("cost", "--list")["tables"][0]["rows"])


def c_declarations(built: Path) -> Iterator[str]:
    """Yield the public functions and objects with their types, their structs, and the macros."""
    own = subprocess.check_output(["cc", "-print-file-name=include"], text=True).strip()
    unit = cindex.Index.create().parse(
        built / "include" / "iso.h",
        ["-xc", f"-I{built / 'include'}", f"-isystem{own}"],
        options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    for node in unit.cursor.get_children():
        header = Path(str(node.location.file))
        private = header.match(PRIVATE_HEADERS) and header.name != PUBLIC_FORMULAS
        if private or not node.spelling.lower().startswith("iso_"):
            continue
        if node.kind is cindex.CursorKind.MACRO_DEFINITION:
            if not node.spelling.endswith(PRIVATE_MACROS):
                yield f"c macro {node.spelling}"
        elif node.kind is cindex.CursorKind.FUNCTION_DECL:
            arguments = [argument.type for argument in node.get_arguments()]
            spelled = ", ".join(_pointer_spelling(argument) for argument in arguments)
            yield f"c function {node.result_type.spelling} {node.spelling}({spelled})"
            for argument in arguments:
                yield from _members(argument)
        elif node.kind is cindex.CursorKind.VAR_DECL:
            yield f"c object {node.type.spelling.partition('[')[0]} {node.spelling}"
            yield from _members(node.type)


def _pointer_spelling(argument: cindex.Type) -> str:
    """Return an argument's type; an array is a pointer, whatever its length for this prime."""
    element, bracket, _ = argument.spelling.partition("[")
    return f"{element} *" if bracket else element


def _members(used: cindex.Type) -> Iterator[str]:
    """Yield the members of the struct that a type is or points to, and theirs in turn."""
    used = used.get_canonical()
    if used.kind is cindex.TypeKind.POINTER:
        yield from _members(used.get_pointee())
    elif used.kind in (cindex.TypeKind.CONSTANTARRAY, cindex.TypeKind.INCOMPLETEARRAY):
        yield from _members(used.element_type)
    elif used.kind is cindex.TypeKind.RECORD:
        name = used.spelling.removeprefix("const ")
        for i, member in enumerate(used.get_fields() if name != "iso_fp" else ()):
            yield f"c member {name}.{member.spelling} at {i}: {_pointer_spelling(member.type)}"
            yield from _members(member.type)


def surface(builds: Sequence[Path], run: Callable = run_isoproof) -> list[str]:
    """Return the lines of the public surface, in order. `run` runs the program."""
    declarations = (line for built in builds for line in c_declarations(built))
    return sorted({*options(), *python_names(), *listed_names(run), *declarations})


if __name__ == "__main__":
    print(*surface([Path(folder) for folder in sys.argv[1:]]), sep="\n")
