"""Compile one file. Where headers are missing it is a fragment, and what it lacks is inferred."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from isoproof.readers.c import fragments, frontend, inference
from isoproof.readers.c.frontend import Cursor, kind_of
from isoproof.readers.listing import MAX_BYTES, Place
from isoproof.readers.options import Options, Source, name_of, text_of
from isoproof.support import reading
from isoproof.support.errors import InputError

BARE = "isoproof_statements"  # the function that is put around bare statements
ASSERT = "isoproof_assert"
_OURS = "/isoproof-built-in"  # a folder that exists only for clang
DECLARATIONS = f"{_OURS}/declarations.h"
_STATEMENTS = f"{_OURS}/statements.c"
_MAX_MISSING = 100
_ASSERT_H = f"""#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
void {ASSERT}(_Bool);
#define assert(...) {ASSERT}(__VA_ARGS__)
#endif
#define static_assert _Static_assert
"""
_COMPILER = re.compile(r"\b__(?:clang|llvm|GNUC|OPTIMIZE|NO_INLINE)\w*")
_OF_THE_PLACE = ("__FILE__", "__FILE_NAME__", "__LINE__", "__func__")  # which no option changes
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


class File:
    """A file's syntax tree, with the compiler's errors."""

    def __init__(
        self,
        source: Source,
        number: int,
        sources: Mapping[Source, str],
        options: Options,
        flags: Sequence[str],
    ) -> None:
        text = sources[source].replace("\u00a0", " ").rstrip("\x1a")
        self.name = name_of(source)
        self.end = Place(self.name, 1, 1).after(text.rstrip())
        self._path = str(source.absolute()) if isinstance(source, Path) else f"{_OURS}/{number}.c"
        self._texts = {self._path: text, f"{_OURS}/assert.h": _ASSERT_H}
        self._flags = [f"-I{_OURS}", *flags]
        self.missing: list[str] = []
        self.doubts: list[tuple[Place, str]] = []  # conditions that a missing header may decide
        self.is_bare = fragments.is_bare(text)
        self._parse(self._path)
        while self._mend_an_include():
            self._parse(self._path)
        self.is_fragment = bool(self.is_bare or self.missing or (self.errors and not self._headers))
        if self.is_fragment:
            used = fragments.reached(sources.values(), options.functions)
            self._drop_incomplete_headers(used)
            self._complete(used, options)

    def _parse(self, path: str) -> None:
        self.tree = frontend.parse(path, self._flags, self._texts)
        self.errors: list[tuple[Place, str]] = []
        for diagnostic in self.tree.diagnostics:
            where = diagnostic.location
            fatal = diagnostic.severity > _ERROR
            if fatal or (diagnostic.severity == _ERROR and not frontend.is_system(where)):
                self.errors.append((self.at(where), diagnostic.spelling))

    def _included(self) -> Iterator[tuple[int, str]]:
        """Yield each file that is included, with the line of this file that leads to it."""
        line = 0
        for included in self.tree.get_includes():
            line = included.location.line if included.depth == 1 else line
            yield line, included.include.name

    @property
    def _headers(self) -> list[str]:
        """The user's own headers."""
        others = (_OURS, *(f"{folder}/" for folder in frontend.system_folders()))
        return [path for _, path in self._included() if not path.startswith(others)]

    def _text(self, path: str) -> str:
        return self._texts.get(path) or Path(path).read_text(errors="replace")

    def _mend_an_include(self) -> bool:
        """Put an empty file for a header that is missing, or decode one that clang cannot."""
        for place, message in self.errors:
            if match := re.search(r"byte order mark detected in '(.*)', but", message):
                if match[1] not in self._texts:
                    self._texts[match[1]] = text_of_c(Path(match[1]))
                    return True
            elif match := re.match("'(.*?)' file not found", message):
                if match[1] in self.missing or len(self.missing) >= _MAX_MISSING:
                    raise place.error(f"{match[1]} is not found; give its folder with -I")
                self._texts[os.path.join(_OURS, match[1])] = ""  # noqa: PTH118, to keep a "./"
                self.missing.append(match[1])
                return True
        return False

    def _drop_incomplete_headers(self, used: set[str]) -> None:
        """Do without each header that needs a missing one, unless it defines what is used."""
        faulty, macros = {place.source for place, _ in self.errors}, self._macros()
        for included in self.tree.get_includes():
            if self._texts.get(included.include.name) == "" and included.depth > 1:
                tested = set(fragments.conditions(self._text(included.source.name)))
                if any(not name.startswith("__") for name in tested - macros):
                    faulty.add(included.source.name)  # what is missing may decide its conditions
        dropped = {line for line, path in self._included() if path in faulty}
        lines, headers = self._texts[self._path].split("\n"), self._headers
        for line, path in self._included() if self.missing else ():
            if line in dropped and path in headers:
                if needed := sorted(fragments.defined_names(self._text(path)) & used):
                    raise Place(self.name, line, 1).error(
                        f"{path} defines {needed[0]}, but is incomplete{self._advice}"
                    )
                lines[line - 1] = ""
        if (text := "\n".join(lines)) != self._texts[self._path]:
            self._texts[self._path] = text
            self._parse(self._path)

    @property
    def _advice(self) -> str:
        return f" ({', '.join(self.missing)} not found; see -I)" if self.missing else ""

    def _complete(self, used: set[str], options: Options) -> None:
        """Compile a fragment, with the declarations that the functions in use lack."""
        start, text, macros = Place(self.name, 1, 1), self._texts[self._path], self._macros()
        known = set(macros)
        for cursor in self.tree.cursor.get_children():
            kind, own = kind_of(cursor), self.place(cursor).source == self.name
            if own and self.is_bare:
                continue  # its statements were taken for declarations
            if kind in ("STRUCT_DECL", "UNION_DECL", "ENUM_DECL") and cursor.is_definition():
                known.add(f"{kind[:-5].lower()} {cursor.spelling}")
                known |= {c.spelling for c in cursor.get_children() if kind == "ENUM_DECL"}
            elif kind == "TYPEDEF_DECL" or (kind == "VAR_DECL" and not own):
                known.add(cursor.spelling)
        text, self.doubts = fragments.settle_conditions(text, macros, start)
        code = fragments.only_bodies_of(text, used)
        self._texts[DECLARATIONS] = inference.declarations(code, known, options, start)
        self._texts[self._path] = fragments.with_prototypes(text)
        self._flags += ["-include", DECLARATIONS, "-Werror=incompatible-pointer-types"]
        self._flags += ["-Wno-incompatible-pointer-types-discards-qualifiers"]
        if self.is_bare:
            self._texts[_STATEMENTS], includes = fragments.without_includes(text)
            body = f'#include "{_STATEMENTS}"'
            self._texts[self._path] = f"{includes}void {BARE}(void) {{\n{body}\n}}"
        self._parse(self._path)
        self.errors = [(place, message + self._advice) for place, message in self.errors]

    # The preprocessor

    def _macros(self) -> set[str]:
        cursors = self.tree.cursor.get_children()
        return {cursor.spelling for cursor in cursors if kind_of(cursor) == "MACRO_DEFINITION"}

    @cached_property
    def tested(self) -> dict[str, bool]:
        """The macros that conditions test and the user's files leave open, and if each is defined.

        Of those in headers, only the ones that the compiler may define count.
        """
        names = fragments.conditions(self._texts.get(_STATEMENTS) or self._texts[self._path])
        in_headers = (
            name for path in self._headers for name in fragments.conditions(self._text(path))
        )
        names += [name for name in in_headers if re.fullmatch(r"__\w+__", name)]
        names = [name for name in names if name.startswith("__") or not self.is_fragment]
        names = [name for name in names if name not in _OF_THE_PLACE]
        macros = self._macros() if names else set()
        return {
            name: name in macros
            for name in names
            if not _COMPILER.match(name) and (name not in macros or re.fullmatch(r"__\w+__", name))
        }

    def asks_for_the_compiler(self) -> tuple[Place, str] | None:
        """Return the first macro in the user's files that tells compilers apart, and its place."""
        for path in (_STATEMENTS if self.is_bare else self._path, *self._headers):
            if found := _COMPILER.search(text := self._text(path)):
                start = Place(path if path in self._headers else self.name, 1, 1)
                return start.after(text[: found.start()]), found[0]
        return None

    # Places

    def at(self, location: Cursor) -> Place:
        """Return one of clang's locations as the user knows it."""
        file = location.file
        path = file.name if file else _OURS
        if path == (_STATEMENTS if _STATEMENTS in self._texts else self._path):
            return Place(self.name, location.line, location.column)
        if path.startswith(_OURS) or path == self._path:
            return self.end
        return Place(path, location.line, location.column)

    def place(self, cursor: Cursor) -> Place:
        """Return where something starts; if a macro wrote it, where that is used."""
        return self.at(cursor.extent.start)
