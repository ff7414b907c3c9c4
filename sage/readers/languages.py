"""Hand a user's sources to the reader of their language."""

import re
from collections.abc import Sequence
from pathlib import Path

from isoproof.readers.c import is_c, read_c
from isoproof.readers.latex import is_latex
from isoproof.readers.listing import Reading
from isoproof.readers.options import Options, Source, name_of, text_of
from isoproof.readers.pasted import read_pasted
from isoproof.readers.python import read_python
from isoproof.readers.text import read_text
from isoproof.support.errors import InputError

_SUFFIXES = {
    ".py": "Python",
    ".sage": "Sage",
    ".rs": "Rust",
    ".go": "Go",
    **dict.fromkeys((".m", ".mag", ".magma", ".mgm"), "Magma"),
}
# What gives away the language of a source whose name does not.
_SIGNS = {
    "Python": r"^[ \t]*def \w+\(",
    "Rust": r"^[ \t]*(?:let (?:mut )?[\w(][^=\n]*=.*;|(?:pub )?fn \w+[(<])",
    "Go": r"^[ \t]*(?:func [\w(]|var \w+[, ] ?[\w*\[]|[\w.]+\(&[^;\n]*\)[ \t]*(?://.*)?$)",
    "Magma": r"\bend function\b",
}
# A line that only a text has, whatever its file is called.
_TEXT = re.compile(r"^[ \t]*(?:assume|parameter|compute|require|output) +[\w(]", re.MULTILINE)


def language_of(source: Source) -> str:
    """Return "C", "text", or the name of another language."""
    suffix = source.suffix.lower() if isinstance(source, Path) else ""
    if suffix in (".c", ".h"):
        return "C"
    if suffix == ".tex":
        return "text"
    language = _SUFFIXES.get(suffix)
    try:
        text = text_of(source)
    except InputError:
        if language is None and is_c(source):  # its comments may be in any encoding
            return "C"
        raise
    code = re.sub(r"(?s)/\*.*?\*/|\"\"\".*?\"\"\"|'''.*?'''", "", text)
    signs = [name for name, sign in _SIGNS.items() if re.search(sign, code, re.MULTILINE)]
    is_text = _TEXT.search(code) or (language == "Magma" and ":=" not in code and "=" in code)
    means_the_same = language in ("Sage", "Magma") or (language == "Python" and "^" not in code)
    if is_text and means_the_same and not signs:
        return "text"
    if language is None and is_c(source) and signs[:1] in ([], ["Go"]):
        return "C"
    return language or (*signs, "text")[0]


def keeps_underscores(sources: Sequence[Source]) -> bool:
    """Return whether `t_1` and `t1` are two names, as in a program, or one, as in a paper."""
    return language_of(sources[0]) != "text"


def read(sources: Sequence[Source], options: Options) -> list[Reading]:
    """Return the readings of some sources. There are several only if their meaning is open."""
    language = language_of(sources[0])
    if language == "C":
        return read_c(sources, options)
    name, text = name_of(sources[0]), text_of(sources[0])
    if len(sources) > 1:
        raise InputError(f"only C may be spread over several files, and {name} is not C")
    given = {
        "-I": options.include,
        "-D": options.define,
        "--output": options.output_first is not None and language not in ("Rust", "Go"),
        "--op": language == "text" and options.operations,
        "--function": language == "text" and options.functions and not is_latex(text, name),
        "--alias": language in ("text", "Magma") and options.aliases,
    }
    for option in (option for option, is_given in given.items() if is_given):
        raise InputError(f"{option} does not apply to {name}, which is read as {language}")
    if language == "text":
        return [(read_text(text, name, options.functions),)]
    if language in ("Python", "Sage"):
        reading = read_python(text, name, options, language == "Sage")
    else:
        reading = read_pasted(text, name, options, language)
    if options.aliases and reading[0].visible is None:
        raise InputError(f"--alias needs a function, and {name} is read as bare statements")
    return [reading]
