"""Compile the user's files, and link their functions and variables by name."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from isoproof.readers.c import fragments, frontend
from isoproof.readers.c.datatypes import Types
from isoproof.readers.c.frontend import Cursor, kind_of
from isoproof.readers.c.initialisers import all_zero
from isoproof.readers.c.lowering import Lowering
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.listing import MAX_BYTES, Place
from isoproof.readers.options import Options, Source, name_of, text_of
from isoproof.support import reading
from isoproof.support.errors import InputError

BARE = "isoproof_statements"  # the function that is put around bare statements
ASSERT = "isoproof_assert"
_OURS = "/isoproof-built-in"  # a folder that exists only for clang
_DECLARATIONS = f"{_OURS}/declarations.h"
_ASSERT_H = f"""#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
void {ASSERT}(_Bool);
#define assert(...) {ASSERT}(__VA_ARGS__)
#endif
#define static_assert _Static_assert
"""
_ERROR = 3  # the severity of a diagnostic


def text_of_c(source: Source) -> str:
    """Return the text of a source, whose comments may be in any encoding."""
    try:
        return text_of(source)
    except InputError:
        if not isinstance(source, Path) or not source.is_file():
            raise
        if source.stat().st_size > MAX_BYTES:
            raise
        try:
            data = source.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        return reading.decode(data.decode(errors="replace").encode(), str(source))


class Program:
    """All the files together."""

    def __init__(self, sources: Sequence[Source], options: Options) -> None:
        for folder in options.include:
            if not folder.is_dir():
                raise InputError(f"-I {folder}: there is no such folder")
        for macro in options.define:
            if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?", macro):
                raise InputError(f"-D {macro!r}: write NAME or NAME=VALUE")
        self.units = [Unit(self, s, n, options) for n, s in enumerate(dict.fromkeys(sources))]
        self.externals: dict[str, Variable] = {}
        self.is_fragment = any(unit.is_fragment for unit in self.units)
        self.end = self.units[0].end

    def chosen(self, names: Sequence[str]) -> list[tuple[str, Function]]:
        """Return the functions to run, each with the name that the user knows it by."""
        own = [f for unit in self.units for f in unit.definitions() if f.place.source == unit.name]
        known = ", ".join(dict.fromkeys(f.written for f in own if f.name != BARE)) or "none"
        whole = Place(self.units[0].name)
        if not names:
            every = own or [f for unit in self.units for f in unit.definitions() if f.name == BARE]
            if len(every) != 1:
                advice = f"choose one of its functions with --function: {known}"
                raise whole.error(advice if every else "it defines no function")
            return [("" if every[0].name == BARE else every[0].written, every[0])]
        chosen = []
        for name in names:
            defined = [f for unit in self.units for f in unit.definitions()]
            found = [f for f in defined if f.name == name]
            found = found or [f for f in defined if f.written == name]
            if not found:
                raise whole.error(f"there is no function {name}; it defines {known}")
            chosen.append((name, _only(found)))
        return chosen

    def notes(self) -> list[str]:
        """Return what was inferred, because it is not in the files."""
        missing = ", ".join(dict.fromkeys(name for unit in self.units for name in unit.missing))
        if not missing:
            return []
        return [f"{missing} not found (see -I): taken to hold only the declarations that are used"]


def _only(definitions: Sequence[Function]) -> Function:
    """Return the one definition among some, of which several may come from one header."""
    first, *others = definitions
    for other in others:
        if other.place != first.place:
            raise other.place.error(f"{other.written} is defined twice; remove one")
    return first


class Unit:
    """One file, with all that it includes."""

    def __init__(self, program: Program, source: Source, number: int, options: Options) -> None:
        self.program, self.name, self.types = program, name_of(source), Types()
        text = text_of_c(source).replace("\u00a0", " ").rstrip("\x1a")
        self.end = Place(self.name, 1, 1).after(text.rstrip())
        self.path = str(source.absolute()) if isinstance(source, Path) else f"{_OURS}/{number}.c"
        self.texts = {self.path: text, f"{_OURS}/assert.h": _ASSERT_H}
        self.flags = [f"-I{_OURS}", *(f"-I{folder}" for folder in options.include)]
        self.flags += [f"-D{macro}" for macro in options.define]
        self.missing: list[str] = []
        self.doubts: list[tuple[Place, str]] = []  # conditions that a missing header may decide
        self.is_fragment = self.is_bare = fragments.is_bare(text)
        self._variables: dict[tuple[int, str], Variable] = {}
        self._functions: dict[str, Function] = {}
        self._compile(options)
        for place, message in self.errors:
            if self.is_bare or not any(self._holds(body, place) for body in self._bodies):
                raise place.error(message)

    # Compiling

    def _compile(self, options: Options) -> None:
        if self.is_bare:
            self.texts[self.path], self.missing = fragments.without_includes(self.texts[self.path])
        self._parse(self.path if not self.is_bare else f"{_OURS}/assert.h")
        while self._mend_an_include():
            self._parse(self.path)
        headers = (included.include.name for included in self.tree.get_includes())
        stands_alone = all(self._is_system(name) for name in headers)
        if self.is_bare or self.missing or (stands_alone and self.errors):
            self._complete(options)

    def _parse(self, path: str) -> None:
        self.tree = frontend.parse(path, self.flags, self.texts)
        self.errors: list[tuple[Place, str]] = []
        for diagnostic in self.tree.diagnostics:
            where = diagnostic.location
            fatal = diagnostic.severity > _ERROR
            if fatal or (diagnostic.severity == _ERROR and not where.is_in_system_header):
                self.errors.append((self._place(where), diagnostic.spelling))

    def _is_system(self, path: str) -> bool:
        return path.startswith((_OURS, *frontend.system_folders()))

    def _mend_an_include(self) -> bool:
        """Do without a header that is missing, or decode one that clang cannot."""
        for place, message in self.errors:
            if match := re.search(r"byte order mark detected in '(.*)', but", message):
                if match[1] not in self.texts:
                    self.texts[match[1]] = text_of_c(Path(match[1]))
                    return True
            elif match := re.match("'(.*?)' file not found", message):
                lines = self.texts[self.path].split("\n")
                if place.source != self.name or match[1] not in lines[place.line - 1]:
                    raise place.error(f"{match[1]} is not found; give its folder with -I")
                lines[place.line - 1] = ""
                self.texts[self.path] = "\n".join(lines)
                self.missing.append(match[1])
                return True
        return False

    def _complete(self, options: Options) -> None:
        """Compile a fragment, with the declarations that it lacks."""
        self.is_fragment = True
        known, macros = set(), set()
        for cursor in self.tree.cursor.get_children():
            kind = kind_of(cursor)
            if kind == "MACRO_DEFINITION":
                macros.add(cursor.spelling)
            elif kind in ("STRUCT_DECL", "UNION_DECL", "ENUM_DECL") and cursor.is_definition():
                known.add(f"{kind[:-5].lower()} {cursor.spelling}")
                known |= {c.spelling for c in cursor.get_children() if kind == "ENUM_DECL"}
            elif kind == "TYPEDEF_DECL" or (kind == "VAR_DECL" and not self._is_own(cursor)):
                known.add(cursor.spelling)
        start = Place(self.name, 1, 1)
        text, self.doubts = fragments.settle_conditions(self.texts[self.path], macros, start)
        self.texts[self.path] = text
        self.texts[_DECLARATIONS] = fragments.declarations(text, known | macros, options, start)
        self.flags += ["-include", _DECLARATIONS, "-Werror=incompatible-pointer-types"]
        self.flags += ["-Wno-incompatible-pointer-types-discards-qualifiers"]
        if self.is_bare:
            self.texts[f"{_OURS}/text.c"] = text
            self.texts[f"{_OURS}/bare.c"] = f'void {BARE}(void) {{\n#include "text.c"\n}}\n'
        self._parse(f"{_OURS}/bare.c" if self.is_bare else self.path)
        if self.missing:
            advice = f" ({', '.join(self.missing)} not found; see -I)"
            self.errors = [(place, message + advice) for place, message in self.errors]

    def _is_own(self, cursor: Cursor) -> bool:
        return self.place(cursor).source == self.name

    # Places

    def _place(self, location: Cursor) -> Place:
        path = location.file.name if location.file else _OURS
        if path in (self.path, f"{_OURS}/text.c"):
            return Place(self.name, location.line, location.column)
        if path.startswith(_OURS):
            return self.end
        return Place(path, location.line, location.column)

    def place(self, cursor: Cursor) -> Place:
        """Return where something starts; if a macro wrote it, where that is used."""
        return self._place(cursor.extent.start)

    def _holds(self, cursor: Cursor, place: Place) -> bool:
        start, end = self.place(cursor), self._place(cursor.extent.end)
        return start.source == place.source and start <= place <= end

    # Declarations

    @cached_property
    def _declared(self) -> list[Cursor]:
        """The variables and the definitions of functions, outside the system's headers."""
        return [
            cursor
            for cursor in self.tree.cursor.get_children()
            if kind_of(cursor) in ("FUNCTION_DECL", "VAR_DECL")
            and (kind_of(cursor) == "VAR_DECL" or cursor.is_definition())
            and not cursor.location.is_in_system_header
        ]

    @cached_property
    def _defined(self) -> dict[str, Cursor]:
        return {c.spelling: c for c in self._declared if kind_of(c) == "FUNCTION_DECL"}

    @cached_property
    def _bodies(self) -> list[Cursor]:
        parts = (part for cursor in self._defined.values() for part in cursor.get_children())
        return [part for part in parts if kind_of(part) == "COMPOUND_STMT"]

    def definitions(self) -> Iterator[Function]:
        """Yield the functions that have a body here."""
        return map(self._definition, self._defined)

    def _definition(self, name: str) -> Function:
        if name not in self._functions:
            self._functions[name] = self._described(self._defined[name])
            self._functions[name].read = partial(self._body, self._defined[name])
        return self._functions[name]

    def _described(self, cursor: Cursor) -> Function:
        parameters = tuple(map(self.variable, cursor.get_arguments()))
        prototype = kind_of(cursor.type.get_canonical()) == "FUNCTIONPROTO"
        place, result = self._place(cursor.location), self.types.of(cursor.result_type)
        known = parameters if prototype or cursor.is_definition() else None
        return Function(cursor.spelling, self._written(cursor), place, result, known)

    def _written(self, cursor: Cursor) -> str:
        """Return the name of a function as it stands in the file, where a macro may replace it."""
        word = frontend.word_at(cursor)
        return (
            word if word != cursor.spelling and word in self._plain_macros else str(cursor.spelling)
        )

    @cached_property
    def _plain_macros(self) -> set[str]:
        cursors = (c for c in self.tree.cursor.get_children() if kind_of(c) == "MACRO_DEFINITION")
        return {cursor.spelling for cursor in cursors if not frontend.takes_arguments(cursor)}

    def _body(self, cursor: Cursor) -> Node:
        for place, message in (*self.doubts, *self.errors):
            if self.is_bare or self._holds(cursor, place):
                raise place.error(message)
        *_, body = (part for part in cursor.get_children() if kind_of(part) == "COMPOUND_STMT")
        return Lowering(self, cursor).statement(body)

    def function(self, declaration: Cursor) -> Function:
        """Return the function that a declaration refers to, with its body if a file has it."""
        name = declaration.spelling
        if name not in self._functions and not declaration.location.is_in_system_header:
            self._refuse_renaming(declaration)
        if name in self._defined:
            return self._definition(name)
        if name not in self._functions:
            others = [
                unit._definition(name)
                for unit in self.program.units
                if name in unit._defined and _is_external(unit._defined[name])
            ]
            linked = others and _is_external(declaration)
            self._functions[name] = _only(others) if linked else self._described(declaration)
        return self._functions[name]

    def _refuse_renaming(self, declaration: Cursor) -> None:
        if any(kind_of(part).endswith("_ATTR") for part in declaration.get_children()):
            head = frontend.printed(declaration).partition("{")[0]
            if re.search(r"\b(asm|alias|weakref|ifunc|overloadable) ?[()]", head):
                message = f"an attribute makes {declaration.spelling} stand for something else"
                raise self.place(declaration).error(message)

    def variable(self, declaration: Cursor) -> Variable:
        """Return the variable that a declaration refers to."""
        first = declaration.canonical
        key = first.data[0], first.spelling
        if key not in self._variables:
            self._variables[key] = self._variable(declaration)
        return self._variables[key]

    def _variable(self, cursor: Cursor) -> Variable:
        name, place = cursor.spelling, self._place(cursor.location)
        variable = Variable(name, self.types.of(cursor.type), place)
        if kind_of(cursor) != "VAR_DECL" or not frontend.has_static_storage(cursor):
            return variable
        self._refuse_renaming(cursor)
        if _is_external(cursor):
            if name in self.program.externals:
                return self.program.externals[name]
            self.program.externals[name] = variable
            made_up = cursor.location.file.name == _DECLARATIONS
            variable.storage = "undeclared" if made_up else "external"
            found = [(u, c) for u in self.program.units for c in u._named(name) if _is_external(c)]
        else:
            variable.storage = "static"
            variable.at_file_scope = cursor.linkage.name != "NO_LINKAGE"
            found = [(self, c) for c in (self._named(name) if variable.at_file_scope else [cursor])]
        given = [(unit, c) for unit, c in found if frontend.initialiser(c) is not None]
        if len({unit.place(c) for unit, c in given}) > 1:
            raise given[1][0].place(given[1][1]).error(f"{name} is defined twice; remove one")
        tentative = [(unit, c) for unit, c in found if c.storage_class.name != "EXTERN"]
        for unit, definition in (given or tentative)[-1:]:
            variable.type = unit.types.of(definition.type)
            variable.initial = partial(unit._initial, definition)
        return variable

    def _named(self, name: str) -> list[Cursor]:
        return [c for c in self._declared if kind_of(c) == "VAR_DECL" and c.spelling == name]

    def _initial(self, cursor: Cursor) -> Node:
        value, declared = frontend.initialiser(cursor), self.types.of(cursor.type)
        if value is None:
            return all_zero(declared, self.place(cursor))
        return Lowering(self, cursor).initialiser(value, declared)

    def uses(self) -> Iterator[Node]:
        """Yield all the code of the file: the bodies of its functions, and its initialisers."""
        for cursor in self._declared:
            if kind_of(cursor) == "VAR_DECL":
                yield self._initial(cursor)
            else:
                yield self._definition(cursor.spelling).body
                inner = (c for c in cursor.walk_preorder() if kind_of(c) == "VAR_DECL")
                yield from (self._initial(c) for c in inner if frontend.has_static_storage(c))

    def owns(self, variable: Variable) -> bool:
        """Return whether a variable is declared here."""
        return variable in self._variables.values()


def _is_external(declaration: Cursor) -> bool:
    return bool(declaration.linkage.name == "EXTERNAL")
