"""Infer the declarations that a fragment lacks, from how it uses its names.

The compiler then reads it like any other file. A wrong inference does not compile, and is refused.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from isoproof.readers.c.datatypes import UNDECLARED
from isoproof.readers.listing import Place
from isoproof.readers.operations import guess, guess_selection, takes_integer
from isoproof.readers.options import Options

_TOKEN = re.compile(r"\w+|->|[-+*/<>=!&|^%]=|&&|\S")
_QUALIFIERS = {
    "const",
    "volatile",
    "restrict",
    "__restrict",
    "static",
    "extern",
    "inline",
    "register",
}
_BASIC = {"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool"}
_KEYWORDS = (
    _QUALIFIERS | _BASIC | {"struct", "union", "enum", "typedef", "sizeof", "return", "goto"}
)
_KEYWORDS |= {"if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue"}
_STANDARD = {
    "bool": "typedef _Bool bool;",
    "true": "enum { true = 1 };",
    "false": "enum { false = 0 };",
    "NULL": "#define NULL ((void *)0)",
    "size_t": "typedef __SIZE_TYPE__ size_t;",
    "ssize_t": "typedef __PTRDIFF_TYPE__ ssize_t;",
    **{
        f"{kind}{bits}_t": f"typedef __{kind.upper()}{bits}_TYPE__ {kind}{bits}_t;"
        for kind in ("int", "uint")
        for bits in (8, 16, 32, 64)
    },
}
_BEFORE_NO_VARIABLE = (".", "->", "goto", "struct", "union", "enum")
_LENGTH = 32  # of an array in a struct, if it is indexed by a variable
_MAX_DEPTH = 12


@dataclass(eq=False)
class _Shape:
    """What the uses of a type or a variable say of it."""

    members: dict[str, "_Shape"] = field(default_factory=dict)
    item: "_Shape | None" = None  # what a subscript, `*` or `->` gives
    length: int = 2  # an array of length 1 stands for an element
    uses: set[str] = field(default_factory=set)  # of "address", "assigned", "passed", "declared"
    merged: "_Shape | None" = None

    def find(self) -> "_Shape":
        shape = self
        while shape.merged is not None:
            shape = shape.merged
        return shape

    def inner(self) -> "_Shape":
        shape = self.find()
        shape.item = shape.item or _Shape()
        return shape.item.find()

    def member(self, name: str) -> "_Shape":
        return self.find().members.setdefault(name, _Shape()).find()

    def object(self) -> "_Shape":
        """Return the shape of what a function works on if it is given this."""
        return self.inner() if self.find().item else self.find()

    def unify(self, other: "_Shape") -> None:
        mine, its = self.find(), other.find()
        if mine is not its:
            its.merged, mine.length = mine, max(mine.length, its.length)
            mine.uses |= its.uses
            for name, member in its.members.items():
                mine.member(name).unify(member)
            if its.item is not None:
                mine.inner().unify(its.item)


def declarations(code: str, known: Collection[str], options: Options, start: Place) -> str:
    """Return the declarations that a fragment lacks. `known` are the names that it has."""
    inference = _Inference(code, known, options)
    try:
        header = inference.header()
    except RecursionError:
        raise start.error("its types cannot be inferred; give its headers with -I") from None
    for shape, offset in inference.subscripts:
        if "passed" in shape.find().uses and "declared" not in shape.find().uses:
            raise start.after(code[:offset]).error(
                "this may be a part of an element, since a field function is given the whole; "
                "give the headers with -I"
            )
    return header


class _Inference:
    """One pass over the tokens, which follows declarations and the uses of members and items."""

    def __init__(self, code: str, known: Collection[str], options: Options) -> None:
        found = list(_TOKEN.finditer(code))
        self.tokens = ["", *(token[0] for token in found), "", ""]
        self.offsets = [0, *(token.start() for token in found)]
        self.known, self.options = known, options
        self.subscripts: list[tuple[_Shape, int]] = []  # what has one, and where in the code
        self.types: dict[str, _Shape] = {}
        self.undeclared: dict[str, _Shape] = {}
        self.scopes: list[dict[str, _Shape]] = [{}]
        self.parameters: dict[str, list[_Shape]] = {}  # of the functions that are declared
        self.calls: list[tuple[str, list[tuple[_Shape, bool] | None]]] = []
        self.roots: list[tuple[str, _Shape]] = []
        self.alike: list[tuple[_Shape, _Shape]] = []  # what must have one type
        self.closing, opened = {}, []
        for at, token in enumerate(self.tokens):
            if token in ("(", "[", "{"):
                opened.append(at)
            elif token in (")", "]", "}") and opened:
                self.closing[opened.pop()] = at

    def _is_name(self, at: int) -> bool:
        return self.tokens[at].isidentifier() and self.tokens[at] not in _KEYWORDS

    def _end(self, at: int) -> int:
        return self.closing.get(at, len(self.tokens) - 3)

    def _skip(self, at: int, tokens: Collection[str]) -> int:
        while self.tokens[at] in tokens:
            at += 1
        return at

    # Declarations

    def _base(self, at: int) -> tuple[_Shape, int] | None:
        """Return the type with which a declaration starts here, and the position after it."""
        tokens, at = self.tokens, self._skip(at, {*_QUALIFIERS, "typedef"})
        if tokens[at] in _BASIC:
            return _Shape(), self._skip(at, _BASIC | _QUALIFIERS)
        name = tokens[at]
        if name in ("struct", "union", "enum"):
            tagged = self._is_name(at + 1)
            name, at = f"{name} {tokens[at + 1]}", at + tagged
            if tokens[at + 1] == "{":
                self._scan(at + 2, self._end(at + 1), nested=name.startswith(("struct", "union")))
                return _Shape(), self._end(at + 1) + 1
        elif not self._is_name(at):
            return None
        after = self._skip(at + 1, {"*", *_QUALIFIERS})
        if not self._is_name(after) or tokens[after + 1] not in ("[", ",", ";", "=", ")", "("):
            return None
        if name in self.known or name in _STANDARD:
            return _Shape(), at + 1
        return self.types.setdefault(name, _Shape()), at + 1

    def _declarator(self, base: _Shape, at: int) -> tuple[_Shape, int]:
        after = self._skip(at, {"*", *_QUALIFIERS})
        depth, name = self.tokens[at:after].count("*"), self.tokens[after]
        at = after + self._is_name(after)
        while self.tokens[at] == "[":
            self._scan(at + 1, self._end(at), statements=False)
            depth, at = depth + 1, self._end(at) + 1
        for _ in range(depth):
            base = _Shape(item=base, uses={"declared"})
        self.scopes[-1][name] = base
        self.roots.append((name, base))
        return base, at

    def _declaration(self, base: _Shape, at: int, stop: int) -> int:
        while at < stop:
            shape, at = self._declarator(base, at)
            if self.tokens[at] == "(":
                return self._function(self.tokens[at - 1], at)
            end = self._until(at, stop, (",", ";"))
            if self.tokens[at] == "=":
                self._assigned(shape, at + 1, end)
                self._scan(at + 1, end, statements=False)
            if self.tokens[end] != ",":
                return end
            at = end + 1
        return at

    def _function(self, name: str, at: int) -> int:
        self.scopes.append({})
        self.parameters[name] = []
        for start, _ in self._arguments(at):
            base, after = self._base(start) or (_Shape(), start)
            self.parameters[name].append(self._declarator(base, after)[0])
        end = self._end(at) + 1
        if self.tokens[end] == "{":
            self._scan(end + 1, self._end(end))
            end = self._end(end) + 1
        self.scopes.pop()
        return end

    def _until(self, at: int, stop: int, ends: Collection[str]) -> int:
        while at < stop and self.tokens[at] not in ends:
            at = self.closing.get(at, at) + 1
        return min(at, stop)

    def _arguments(self, opening: int) -> Iterator[tuple[int, int]]:
        at, stop = opening + 1, self._end(opening)
        while at < stop:
            end = self._until(at, stop, (",",))
            yield at, end
            at = end + 1

    # Uses

    def _scan(self, at: int, stop: int, statements: bool = True, nested: bool = False) -> None:
        tokens = self.tokens
        if nested:
            self.scopes.append({})
        while at < stop:
            starts = tokens[at - 1] in ("", ";", "{", "}") or tokens[at - 2 : at] == ["for", "("]
            if statements and starts and (declared := self._base(at)):
                at = max(self._declaration(*declared, stop), at + 1)
            elif tokens[at] == "{":
                self._scan(at + 1, self._end(at), statements, nested=True)
                at = self._end(at) + 1
            else:
                self._use(at, stop)
                at += 1
        if nested:
            self.scopes.pop()

    def _use(self, at: int, stop: int) -> None:
        tokens = self.tokens
        if not self._is_name(at) or tokens[at - 1] in _BEFORE_NO_VARIABLE:
            return
        if tokens[at + 1] == "(":
            self.calls.append(
                (tokens[at], [self._operand(*span) for span in self._arguments(at + 1)])
            )
        elif tokens[at - 1] in ("(", "const") and tokens[at + 1 : at + 3] == ["*", ")"]:
            if tokens[at] not in (*self.known, *_STANDARD):
                self.types.setdefault(tokens[at], _Shape())
        elif not (tokens[at + 1] == ":" and tokens[at - 1] in (";", "{", "}")):
            unary = tokens[at - 1] == "*" and not re.fullmatch(r"\w+|[])]", tokens[at - 2])
            shape, end = self._path(at)
            shape = shape.inner() if unary else shape
            if tokens[end] == "=":
                shape.uses.add("assigned")
                self._assigned(shape, end + 1, self._until(end, stop, (",", ";", ")")))

    def _assigned(self, target: _Shape, at: int, stop: int) -> None:
        if source := self._operand(at, stop):
            self.alike.append((target.inner() if source[1] else target, source[0]))

    def _variable(self, name: str) -> _Shape:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name].find()
        if name in self.known or name in _STANDARD or name in self.types:
            return _Shape()
        return self.undeclared.setdefault(name, _Shape()).find()

    def _path(self, at: int) -> tuple[_Shape, int]:
        """Return the shape of a name with its members and subscripts, and the position after it."""
        tokens, shape, start = self.tokens, self._variable(self.tokens[at]), at
        at += 1
        while True:
            if tokens[at] == "[":
                index = "".join(tokens[at + 1 : self._end(at)])
                length = int(index) + 2 if re.fullmatch(r"\d{1,3}", index) else _LENGTH
                shape.length = max(shape.length, length)
                self.subscripts.append((shape, self.offsets[at]))
                shape, at = shape.inner(), self._end(at) + 1
            elif tokens[at] in (".", "->"):
                whole = shape.inner() if tokens[at] == "->" else shape
                shape, at = whole.member(tokens[at + 1]), at + 2
            elif (
                tokens[at] == ")"
                and tokens[at + 1] in (".", "->", "[")
                and tokens[start - 2 : start] == ["(", "*"]
            ):
                shape, at, start = shape.inner(), at + 1, 0
            else:
                return shape, at

    def _operand(self, at: int, stop: int) -> tuple[_Shape, bool] | None:
        """Return the shape of what an expression names, and whether it is the address of that."""
        sign = self.tokens[at] if self.tokens[at] in ("&", "*") else ""
        at += bool(sign)
        while self.tokens[at] == "(" and self._end(at) == stop - 1:
            at, stop = at + 1, stop - 1
        if not self._is_name(at) or self.tokens[at + 1] == "(":
            return None
        shape, end = self._path(at)
        if end != stop:
            return None
        if sign == "&":
            shape.uses.add("address")
        return shape.inner() if sign == "*" else shape, sign == "&"

    def _match_calls(self) -> None:
        """Give the arguments of a call the types of the parameters, or of each other."""
        for name, arguments in self.calls:
            if name in self.parameters:
                for parameter, argument in zip(self.parameters[name], arguments, strict=False):
                    if argument is not None:
                        given = argument[0] if argument[1] else argument[0].object()
                        self.alike.append(
                            (parameter.inner() if argument[1] else parameter.object(), given)
                        )
                continue
            operation = self.options.operations.get(name) or guess(name, len(arguments))
            operation = operation or guess_selection(name)
            if operation and operation != "skip":
                has_integer = takes_integer(operation.partition(":")[0])
                operands = [a for a in arguments[: -1 if has_integer else None] if a is not None]
                for shape, is_address in operands:
                    shape.find().uses |= set() if is_address else {"passed"}
                objects = [
                    shape if is_address else shape.object() for shape, is_address in operands
                ]
                self.alike += [(objects[0], other) for other in objects[1:]]

    def _add_given_names(self) -> None:
        """Add the members that only the options mention, since a struct may be copied whole."""
        for name in (*self.options.bound, *self.options.integers):
            root, *steps = re.findall(r"\[\w+\]|\w+", name.rpartition(":")[2]) or [""]
            for _, shape in (
                item for item in (*self.roots, *self.undeclared.items()) if item[0] == root
            ):
                for step in steps if "." in name else ():
                    shape = shape.object() if step.startswith("[") else shape.object().member(step)

    # The header

    def header(self) -> str:
        """Return the declarations."""
        self._scan(1, len(self.tokens) - 2)
        self._match_calls()
        own_uses = {name: set(shape.uses) for name, shape in self.types.items()}
        for shape, other in self.alike:
            shape.unify(other)
        self._add_given_names()
        self.lines = [f"typedef unsigned __int128 {UNDECLARED};"]
        self.lines += [
            line
            for name, line in _STANDARD.items()
            if name in self.tokens and name not in self.known
        ]
        self.structs: dict[_Shape, str] = {}
        for name, shape in self.types.items():
            if " " in name:
                self.structs.setdefault(shape.find(), name)
        self.printed: set[_Shape] = set()
        for name, shape in self.types.items():
            is_array = (own_uses[name] or shape.find().uses) == {"passed"} and not shape.find().item
            declaration = self._declare(shape, f"{name}[1]" if is_array else name)
            self.lines += [] if " " in name else [f"typedef {declaration};"]
        for name, shape in self.undeclared.items():
            if name in self.types or name in self.parameters:
                continue
            number, shape = self.options.integers.get(name), shape.find()
            if number is not None and 0 <= number < 2**15 and not shape.uses and not shape.item:
                self.lines.append(f"#define {name} (({UNDECLARED}){number})")
            else:
                self.lines.append(
                    f"extern {self._declare(shape.object(), f'(*{name})' if shape.item else name)};"
                )
        return "\n".join(self.lines) + "\n"

    def _declare(self, shape: _Shape, declarator: str, depth: int = 0) -> str:
        shape = shape.find()
        if depth > _MAX_DEPTH:
            raise RecursionError
        if shape.item is not None:
            return self._declare(shape.item, f"{declarator}[{shape.length}]", depth + 1)
        if not shape.members and shape not in self.structs:
            return f"{UNDECLARED} {declarator}"
        name = self.structs.setdefault(shape, f"struct inferred_{len(self.structs)}")
        if shape not in self.printed:
            members = "".join(f"{self._member(m, n, depth)}; " for n, m in shape.members.items())
            self.printed.add(shape)
            self.lines.append(f"{name} {{ {members or f'{UNDECLARED} limbs; '}}};")
        return f"{name} {declarator}"

    def _member(self, shape: _Shape, name: str, depth: int) -> str:
        is_array = shape.find().uses == {"passed"} and not shape.find().item
        return self._declare(shape, f"{name}[1]" if is_array else name, depth + 1)
