"""Link the functions and variables of the user's files by name."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from isoproof.readers.c import frontend
from isoproof.readers.c.datatypes import Types
from isoproof.readers.c.files import BARE, DECLARATIONS, File, text_of_c
from isoproof.readers.c.frontend import Cursor, kind_of
from isoproof.readers.c.initialisers import all_zero
from isoproof.readers.c.lowering import Lowering
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.listing import Place
from isoproof.readers.options import Options, Source, name_of
from isoproof.support.errors import InputError


class Program:
    """All the files together."""

    def __init__(
        self, sources: Sequence[Source], options: Options, flags: Sequence[str] = ()
    ) -> None:
        for folder in options.include:
            if not folder.is_dir():
                raise InputError(f"-I {folder}: there is no such folder")
        for macro in options.define:
            if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?", macro):
                raise InputError(f"-D {macro!r}: write NAME or NAME=VALUE")
        self.flags = [*flags, *(f"-I{folder}" for folder in options.include)]
        self.flags += [f"-D{macro}" for macro in options.define]
        self.options = options
        self.texts = {source: text_of_c(source) for source in sources}
        self.units = [Unit(self, source, number) for number, source in enumerate(self.texts)]
        self.externals: dict[str, Variable] = {}
        self.is_fragment = any(unit.file.is_fragment for unit in self.units)
        self.end = self.units[0].file.end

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
        """Return what was inferred or settled, because it is not in the files."""
        notes = []
        if missing := dict.fromkeys(name for unit in self.units for name in unit.file.missing):
            taken = "taken to hold only the declarations that are used"
            notes.append(f"{', '.join(missing)} not found (see -I): {taken}")
        tested = {name: state for unit in self.units for name, state in unit.file.tested.items()}
        for state, word in ((True, "defined"), (False, "not defined (see -D)")):
            if macros := [name for name in tested if tested[name] == state]:
                notes.append(f"read with {', '.join(macros)} {word}")
        return notes


def _only(definitions: Sequence[Function]) -> Function:
    """Return the one definition among some, of which several may come from one header."""
    first, *others = definitions
    for other in others:
        if _resolved(other.place) != _resolved(first.place):
            raise other.place.error(f"{other.written} is defined twice; remove one")
    return first


def _resolved(place: Place) -> Place:
    return place._replace(source=os.path.realpath(place.source))


class Unit:
    """One file, with all that it includes."""

    def __init__(self, program: Program, source: Source, number: int) -> None:
        self.program, self.name, self.types = program, name_of(source), Types()
        self.file = File(source, number, program.texts, program.options, program.flags)
        self.tree, self.place = self.file.tree, self.file.place
        self._variables: dict[tuple[int, str], Variable] = {}
        self._functions: dict[str, Function] = {}  # that are defined here
        self._linked: dict[str, Function] = {}  # that are used here
        for place, message in self.file.errors:
            if self.file.is_bare or not any(self._holds(body, place) for body in self._bodies):
                raise place.error(message)

    def _holds(self, cursor: Cursor, place: Place) -> bool:
        start, end = self.place(cursor), self.file.at(cursor.extent.end)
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
            and not frontend.is_system(cursor.location)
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
        place, result = self.file.at(cursor.location), self.types.of(cursor.result_type)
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
        for place, message in (*self.file.doubts, *self.file.errors):
            if self.file.is_bare or self._holds(cursor, place):
                raise place.error(message)
        *_, body = (part for part in cursor.get_children() if kind_of(part) == "COMPOUND_STMT")
        return Lowering(self, cursor).statement(body)

    def function(self, declaration: Cursor) -> Function:
        """Return the function that a declaration refers to, with its body if a file has it."""
        name = declaration.spelling
        if name not in self._linked and not frontend.is_system(declaration.location):
            self._refuse_renaming(declaration)
        if name not in self._linked:
            found = [self._definition(name)] if name in self._defined else []
            if _is_external(declaration):  # even then another file may define it, if it is weak
                units = (unit for unit in self.program.units if name in unit._defined)
                found += [u._definition(name) for u in units if _is_external(u._defined[name])]
            self._linked[name] = _only(found) if found else self._described(declaration)
        return self._linked[name]

    def _refuse_renaming(self, declaration: Cursor) -> None:
        if any(kind_of(part).endswith("_ATTR") for part in declaration.get_children()):
            head = frontend.without_strings(frontend.printed(declaration)).partition("{")[0]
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
        name, place = cursor.spelling, self.file.at(cursor.location)
        variable = Variable(name, self.types.of(cursor.type), place)
        if kind_of(cursor) != "VAR_DECL" or not frontend.has_static_storage(cursor):
            return variable
        self._refuse_renaming(cursor)
        if _is_external(cursor):
            if name in self.program.externals:
                return self.program.externals[name]
            self.program.externals[name] = variable
            made_up = cursor.location.file.name == DECLARATIONS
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

    def printed(self) -> list[str]:
        """Return the user's declarations as the compiler has understood them."""
        cursors = (c for c in self.tree.cursor.get_children() if kind_of(c).endswith("_DECL"))
        return [frontend.printed(c) for c in cursors if not frontend.is_system(c.location)]

    def owns(self, variable: Variable) -> bool:
        """Return whether a variable is declared here."""
        return variable in self._variables.values()


def _is_external(declaration: Cursor) -> bool:
    return bool(declaration.linkage.name == "EXTERNAL")
