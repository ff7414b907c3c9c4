"""Call libclang, including the few functions that its Python bindings leave out."""

import ctypes
import functools
import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from clang import cindex  # type: ignore[import-untyped]

from isoproof.support.errors import InputError

Cursor: TypeAlias = Any
ClangType: TypeAlias = Any
TranslationUnit: TypeAlias = Any

# In the order of libclang's CXBinaryOperatorKind and CXUnaryOperatorKind.
_BINARY = "? .* ->* * / % + - << >> <=> < > <= >= == != & ^ | && || = *= /= %= += -= <<= >>= &= ^="
_BINARY += " |= ,"
_UNARY = "? x++ x-- ++x --x & * + - ~ ! __real __imag __extension__ co_await"
_INTEGER_RESULT = 1  # CXEval_Int


@functools.cache
def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = cindex.conf.lib[f"clang_{name}"]
    function.restype, function.argtypes = result, arguments
    return function


@functools.cache
def system_folders() -> tuple[str, ...]:
    """Return the folders in which the C compiler looks for <headers>; none if there is none."""
    try:
        command = [*shlex.split(os.environ.get("CC") or "cc"), "-E", "-v", "-xc", "-"]
        run = subprocess.run(command, input="", capture_output=True, text=True, timeout=30)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return ()
    return tuple(re.findall(r"^ (/\S+)$", run.stderr, re.MULTILINE))


def is_system(location: Cursor) -> bool:
    """Return whether something is in a header of the system, and not in one that says it is."""
    return bool(location.is_in_system_header and location.file.name.startswith(system_folders()))


def parse(name: str, arguments: Sequence[str], texts: Mapping[str, str]) -> TranslationUnit:
    """Return a file's syntax tree. `texts` stand in for the files of those names."""
    flags = ["-xc", "-std=gnu17", "-ferror-limit=0", "-fno-spell-checking", "-fno-builtin"]
    flags += ["-Wno-implicit-function-declaration", *arguments]
    flags += [f"-isystem{folder}" for folder in system_folders()]
    files = [(path, text.encode(errors="replace")) for path, text in texts.items()]
    with_macros = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    try:
        return cindex.Index.create().parse(name, flags, files, with_macros)
    except cindex.TranslationUnitLoadError:
        raise InputError(f"{name}: the C front end cannot read it") from None


def kind_of(node: Cursor | ClangType) -> str:
    """Return the name of a cursor's or a type's kind, also of one that the bindings lack."""
    try:
        return str(node.kind.name)
    except ValueError:
        return "UNKNOWN"


def is_expression(cursor: Cursor) -> bool:
    """Return whether a cursor is an expression."""
    return kind_of(cursor) == "UNKNOWN" or bool(cursor.kind.is_expression())


def binary_operator(cursor: Cursor) -> str:
    """Return the sign of a binary operator, even if a macro wrote it."""
    number: int = _function("getCursorBinaryOperatorKind", ctypes.c_int, cindex.Cursor)(cursor)
    return _BINARY.split()[number]


def unary_operator(cursor: Cursor) -> str:
    """Return the sign of a unary operator; an x stands for the operand of ++ and --."""
    number: int = _function("getCursorUnaryOperatorKind", ctypes.c_int, cindex.Cursor)(cursor)
    return _UNARY.split()[number]


def constant(cursor: Cursor) -> int | None:
    """Return the value of a constant integer expression of at most 64 bits."""
    result = _function("Cursor_Evaluate", ctypes.c_void_p, cindex.Cursor)(cursor)
    if not result:
        return None

    def ask(question: str, answer: Any) -> int:
        return int(_function(f"EvalResult_{question}", answer, ctypes.c_void_p)(result) or 0)

    value = None
    if ask("getKind", ctypes.c_int) == _INTEGER_RESULT and cursor.type.get_size() <= 8:
        unsigned = ask("isUnsignedInt", ctypes.c_uint)
        value = (
            ask("getAsUnsigned", ctypes.c_ulonglong)
            if unsigned
            else ask("getAsLongLong", ctypes.c_longlong)
        )
    ask("dispose", None)
    return value


def initialiser(variable: Cursor) -> Cursor | None:
    """Return the expression that a declaration gives its variable."""
    found = _function("Cursor_getVarDeclInitializer", cindex.Cursor, cindex.Cursor)(variable)
    return cindex.Cursor.from_cursor_result(found, None, [variable])


def printed(declaration: Cursor) -> str:
    """Return a declaration as clang prints it, with its macros expanded."""
    call = _function("getCursorPrettyPrinted", cindex._CXString, cindex.Cursor, ctypes.c_void_p)
    return str(cindex._CXString.from_result(call(declaration, None)))


def without_strings(text: str) -> str:
    """Return C with a 0 for each string and character."""
    return re.sub(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", "0", text)


def has_static_storage(variable: Cursor) -> bool:
    """Return whether a variable lives as long as the program."""
    return bool(_function("Cursor_hasVarDeclGlobalStorage", ctypes.c_int, cindex.Cursor)(variable))


def takes_arguments(macro: Cursor) -> bool:
    """Return whether a macro is used like a function."""
    return bool(_function("Cursor_isMacroFunctionLike", ctypes.c_uint, cindex.Cursor)(macro))


def word_at(cursor: Cursor) -> str:
    """Return the word that stands in the file where a declaration has its name."""
    where, tree = cursor.location, cursor.translation_unit
    if where.file is None:
        return ""
    start = cindex.SourceLocation.from_offset(tree, where.file, where.offset)
    tokens = tree.get_tokens(extent=cindex.SourceRange.from_locations(start, start))
    return next((str(token.spelling) for token in tokens), "")
