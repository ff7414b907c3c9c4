"""Turn libclang's cursors into the syntax tree. What is not understood is refused when it runs."""

import re
from functools import cached_property
from typing import Protocol

from isoproof.readers.c import frontend
from isoproof.readers.c.datatypes import INT, Type, Types
from isoproof.readers.c.frontend import Cursor, kind_of
from isoproof.readers.c.initialisers import braces
from isoproof.readers.c.syntax import Function, Node, Variable
from isoproof.readers.listing import Place

_PLAIN = {
    "IF_STMT": "if",
    "SWITCH_STMT": "switch",
    "BREAK_STMT": "break",
    "CONTINUE_STMT": "continue",
    "RETURN_STMT": "return",
}
# Assembly without an instruction, which only hides a variable from the optimiser.
_BARRIER = re.compile(r"""asm (volatile )?\(""( :| "\+[rmg,]+" \(\w+\),?| "memory")*\);""")
_TAKE_HINTS = ("NULL_STMT", "FOR_STMT", "WHILE_STMT", "DO_STMT")  # fallthrough, and unroll
_SIGNS = {"=": "assign", ",": "comma", "&&": "logical", "||": "logical"}


class Names(Protocol):
    """What the declarations of a translation unit mean."""

    types: Types

    def place(self, cursor: Cursor) -> Place: ...
    def variable(self, declaration: Cursor) -> Variable: ...
    def function(self, declaration: Cursor) -> Function: ...


class Lowering:
    """Lowers the body of one function, or the initialiser of one variable."""

    def __init__(self, names: Names, declaration: Cursor) -> None:
        self.names, self.declaration = names, declaration

    @cached_property
    def text(self) -> str:
        """The declaration with its macros expanded, and without strings."""
        return frontend.without_strings(frontend.printed(self.declaration))

    def _unsupported(self, cursor: Cursor, what: str) -> Node:
        return Node("unsupported", self.names.place(cursor), value=what)

    # Statements

    def statement(self, cursor: Cursor) -> Node:
        """Return a statement."""
        kind, place, inner = kind_of(cursor), self.names.place(cursor), list(cursor.get_children())
        match kind:
            case "COMPOUND_STMT" | "NULL_STMT":
                return self._block(place, inner)
            case "DECL_STMT":
                return self._block(place, [cursor])
            case "IF_STMT" | "SWITCH_STMT" | "RETURN_STMT" | "BREAK_STMT" | "CONTINUE_STMT":
                parts = [self.expression(part) for part in inner[:1]]
                parts += [self._scoped(part) for part in inner[1:]]
                return Node(_PLAIN[kind], place, parts=tuple(parts))
            case "WHILE_STMT" | "DO_STMT":
                condition, body = inner if kind == "WHILE_STMT" else inner[::-1]
                loop = (self.expression(condition), self._block(place, []), self._scoped(body))
                return Node("loop", place, parts=loop, value=kind == "WHILE_STMT")
            case "FOR_STMT":
                return self._for(cursor, inner)
            case "LABEL_STMT":
                return Node(
                    "label", place, parts=(self.statement(inner[0]),), value=cursor.spelling
                )
            case "GOTO_STMT" if "__label__" not in self.text:
                return Node("goto", place, value=inner[0].spelling)
            case "DEFAULT_STMT":
                return Node("case", place, parts=(self.statement(inner[0]),))
            case "CASE_STMT":
                value = frontend.constant(inner[0])
                if value is None or len(inner) != 2:
                    raise place.error("this kind of case label is not read")
                return Node("case", place, parts=(self.statement(inner[1]),), value=value)
            case "UNEXPOSED_STMT" if len(inner) == 1 and kind_of(inner[0]) in _TAKE_HINTS:
                return self.statement(inner[0])
            case "ASM_STMT":
                if not re.search(r"\basm\b", _BARRIER.sub("", frontend.printed(self.declaration))):
                    return self._block(place, [])
                return self._unsupported(cursor, "assembly")
        if frontend.is_expression(cursor):
            return Node("discard", place, parts=(self.expression(cursor),))
        return self._unsupported(cursor, "this kind of statement")

    def _scoped(self, cursor: Cursor) -> Node:
        """Return the body of a branch or loop, which is a block even without braces."""
        if kind_of(cursor) == "COMPOUND_STMT":
            return self.statement(cursor)
        return self._block(self.names.place(cursor), [cursor])

    def _block(self, place: Place, cursors: list[Cursor], *more: Node) -> Node:
        parts = []
        for cursor in cursors:
            if kind_of(cursor) == "DECL_STMT":
                parts += [node for part in cursor.get_children() for node in self._declare(part)]
            else:
                parts.append(self.statement(cursor))
        variables = [part.value for part in parts if part.kind == "declare"]
        return Node("block", place, parts=(*parts, *more), value=variables)

    def _declare(self, cursor: Cursor) -> list[Node]:
        if kind_of(cursor) == "TYPEDEF_DECL" and _is_variably_sized(cursor.underlying_typedef_type):
            return [self._unsupported(cursor, "a type whose size is computed")]
        if kind_of(cursor) != "VAR_DECL":
            return []
        variable, inner = self.names.variable(cursor), list(cursor.get_children())
        attributes = any(kind_of(part).endswith("_ATTR") for part in inner)
        if attributes and re.search(r"\b(cleanup|asm)\b", frontend.printed(cursor)):
            return [self._unsupported(cursor, f"the attribute of {variable.name}")]
        if variable.storage != "automatic":
            return []
        if _is_variably_sized(cursor.type):
            lengths = [part for part in inner if frontend.is_expression(part)]
            if variable.type.kind != "array" or not variable.type.target.size or len(lengths) != 1:
                return [self._unsupported(cursor, "an array with several computed lengths")]
            variable.length = self.expression(lengths[0])
        value = frontend.initialiser(cursor)
        parts = () if value is None else (self.initialiser(value, variable.type),)
        return [Node("declare", variable.place, parts=parts, value=variable)]

    def _for(self, cursor: Cursor, inner: list[Cursor]) -> Node:
        place, (*clauses, body) = self.names.place(cursor), inner
        present = [bool(clauses)] * 3 if len(clauses) in (0, 3) else self._clauses(cursor)
        if sum(present) != len(clauses):
            return self._unsupported(cursor, "this loop")
        first, test, step = ([clauses.pop(0)] if there else [] for there in present)
        condition = self.expression(test[0]) if test else Node("number", place, INT, value=1)
        parts = (condition, self._block(place, step), self._scoped(body))
        return self._block(place, first, Node("loop", place, parts=parts, value=True))

    def _clauses(self, loop: Cursor) -> list[bool]:
        """Return which of its three clauses a `for` has. libclang only tells that in print."""
        loops = [part for part in self.declaration.walk_preorder() if kind_of(part) == "FOR_STMT"]
        starts = [match.end() for match in re.finditer(r"\bfor \(", self.text)]
        if len(loops) != len(starts):
            return []
        # Cursors of one statement differ by how they were reached; their hashes do not.
        start = starts[[other.hash for other in loops].index(loop.hash)]
        present, depth = [False], 0
        for character in self.text[start:]:
            depth += (character in "({") - (character in ")}")
            if depth < 0:
                break
            if character == ";" and not depth:
                present.append(False)
            elif not character.isspace():
                present[-1] = True
        return present if len(present) == 3 else []

    # Expressions

    def initialiser(self, cursor: Cursor, target: Type) -> Node:
        """Return the value with which an object starts."""
        if kind_of(cursor) == "INIT_LIST_EXPR":
            place = self.names.place(cursor)
            return braces(cursor, target, self.expression, place, " ... " in self.text)
        if target.kind == "array":
            return self._unsupported(cursor, "this initialiser")
        return self.expression(cursor)

    def expression(self, cursor: Cursor) -> Node:
        """Return an expression."""
        kind, place, result = kind_of(cursor), self.names.place(cursor), self._type(cursor)
        inner = [part for part in cursor.get_children() if frontend.is_expression(part)]

        def node(kind: str, operands: list[Cursor], value: object = None) -> Node:
            return Node(kind, place, result, tuple(map(self.expression, operands)), value)

        match kind:
            case "PAREN_EXPR":
                return self.expression(inner[0])
            case "UNEXPOSED_EXPR" if len(inner) == 1 and inner[0].extent == cursor.extent:
                return node("convert", inner)
            case "CSTYLE_CAST_EXPR" if not _is_variably_sized(cursor.type):
                return node("cast", inner[-1:])
            case "INTEGER_LITERAL" | "CHARACTER_LITERAL" | "CXX_UNARY_EXPR":
                if (number := frontend.constant(cursor)) is not None:
                    return node("size" if kind == "CXX_UNARY_EXPR" else "number", [], number)
            case "STRING_LITERAL":
                return node("string", [])
            case "DECL_REF_EXPR":
                return self._reference(cursor.referenced, place, result)
            case "MEMBER_REF_EXPR" if len(inner) == 1:
                return self._member(cursor, self.expression(inner[0]))
            case "ARRAY_SUBSCRIPT_EXPR":
                return node("index", inner if self._type(inner[0]).is_address else inner[::-1])
            case "UNARY_OPERATOR":
                sign = frontend.unary_operator(cursor)
                if sign == "__extension__":
                    return self.expression(inner[0])
                if sign in ("&", "*"):
                    return node("address" if sign == "&" else "deref", inner)
                if not sign.startswith("__"):
                    return node("step" if "x" in sign else "unary", inner, sign)
            case "BINARY_OPERATOR":
                sign = frontend.binary_operator(cursor)
                return node(_SIGNS.get(sign, "binary"), inner, sign)
            case "COMPOUND_ASSIGNMENT_OPERATOR":
                return node("update", inner, frontend.binary_operator(cursor)[:-1])
            case "CONDITIONAL_OPERATOR":
                return node("choice", inner)
            case "CALL_EXPR":
                return node("call", inner)
            case "COMPOUND_LITERAL_EXPR":
                return Node("literal", place, result, (self.initialiser(inner[-1], result),))
            case "StmtExpr":
                (block,) = cursor.get_children()
                return Node("statements", place, result, (self.statement(block),))
        what = "floating-point arithmetic" if "FLOAT" in kind else "this kind of expression"
        return Node("unsupported", place, result, value=what)

    def _type(self, cursor: Cursor) -> Type:
        return self.names.types.of(cursor.type)

    def _reference(self, declaration: Cursor, place: Place, result: Type) -> Node:
        match kind_of(declaration):
            case "ENUM_CONSTANT_DECL":
                return Node("number", place, result, value=declaration.enum_value)
            case "FUNCTION_DECL":
                return Node("function", place, result, value=self.names.function(declaration))
        return Node("variable", place, result, value=self.names.variable(declaration))

    def _member(self, cursor: Cursor, whole: Node) -> Node:
        if not cursor.spelling.isidentifier():  # an anonymous member: the outer access finds it
            return whole
        if whole.type.is_address:
            whole = Node("deref", whole.place, whole.type.target, (whole,))
        member = whole.type.member(cursor.spelling)
        if member is None:
            return self._unsupported(cursor, f"the member {cursor.spelling}")
        return Node("member", whole.place, self._type(cursor), (whole,), member)


def _is_variably_sized(written: frontend.ClangType) -> bool:
    written = written.get_canonical()
    if kind_of(written) == "POINTER":
        return _is_variably_sized(written.get_pointee())
    if kind_of(written) in ("CONSTANTARRAY", "INCOMPLETEARRAY"):
        return _is_variably_sized(written.get_array_element_type())
    return kind_of(written) == "VARIABLEARRAY"
