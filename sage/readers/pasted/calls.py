"""Calls. A function that the file defines is read; any other is taken by its name, or by --op."""

import re
from collections.abc import Sequence

from isoproof.readers.listing import Place
from isoproof.readers.operations import OPERATIONS, TESTS, guess, guess_selection, names_a_field
from isoproof.readers.pasted.expressions import INTEGER_TYPE, MAX_COUNT
from isoproof.readers.pasted.statements import Returned, Statements
from isoproof.readers.pasted.storage import Cell, Pointer, Value, target_of
from isoproof.readers.pasted.syntax import Definition, Function, Node, has_call, shown, type_name
from isoproof.readers.trace import MAX_CALLS, Scalar, arity, unknown_call

_CONSTANTS = {"ZERO": 0, "ONE": 1, "TWO": 2, "THREE": 3, "FOUR": 4, "MINUS_ONE": -1}
_OTHER_NAMES = {
    **dict.fromkeys(("set", "clone"), "copy"),
    **dict.fromkeys(
        ("from", "from_u32", "from_u64", "from_i32", "from_i64", "set_uint64"), "constant"
    ),
    "squared": "sqr",
}
_IN_PLACE = re.compile(r"set_(\w+)|(\w+)_(?:assign|in_place)")
_NO_FIELD = re.compile(r"(?i)point|curve|isog|theta|kummer|product|basis|structure")
_OPERATOR_METHODS = re.compile(r"(?:add|sub|mul|div|neg)(?:_assign)?")


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def _is_field(name: str) -> bool:
    return names_a_field(name) or name in ("F", "FieldElement", "BaseField", "Field")


def _operation(name: str, arguments: int) -> str | None:
    """Return the operation of a name such as mulRdc, fp2_mul or square."""
    word = _snake(name).removesuffix("_rdc")
    found = _OTHER_NAMES.get(word) or guess(word, arguments) or guess_selection(word)
    if not found and not re.search(r"\d{3}", word):  # mul512 is likely one of integers
        found = guess(f"fp_{word}", arguments) or guess_selection(f"fp_{word}")
    return found if found in (*OPERATIONS, *TESTS) and found != "skip" else None


class Machine(Statements):
    """Runs statements and functions."""

    owner = ""  # the type of the method that is running
    last_return: Sequence[Node] = ()

    def constant(self, node: Node) -> Value:
        kind, _, name = node.value.replace("Self::", f"{self.owner}::").rpartition("::")
        if node.value in ("true", "false"):
            return node.value == "true"
        own = self.parser.constants.get(f"{kind}::{name}".removeprefix("::"), ())
        if name in _CONSTANTS and _is_field(kind) and not own:
            return self.trace.element(_CONSTANTS[name], node.place)
        if not own or self.trace.is_bound(node.value.replace("::", ".")):
            return None
        if len(own) > 1:
            raise node.place.error(f"the file defines {name} more than once")
        (value,) = self.enter(self.parser.constant(own[0]), kind, (), node.place)
        return value

    def refuse_own_operators(self) -> None:
        """Refuse a file that defines + or * for what may be its field."""
        for each in self.parser.definitions if self.language == "Rust" else ():
            is_operator = each.owner and _OPERATOR_METHODS.fullmatch(each.name)
            word = each.name.removesuffix("_assign")
            if is_operator and not _NO_FIELD.search(each.owner):
                if self.trace.options.operations.get(word) != word:
                    raise self.parser.tokens[each.first].place.error(
                        f"the file defines {each.name} for {each.owner}, which may be the field; "
                        f"to trust it, give --op {word}={word}"
                    )
                self.trace.trusted[word] = word

    # Functions with a body

    def _definition(self, node: Node) -> Definition | None:
        """Return the function of the file that a call means, if there is one."""
        kind, name = "", node.value
        if node.kind == "call":
            kind, _, name = (
                node.parts[0].value.replace("Self::", f"{self.owner}::").rpartition("::")
            )
        found = [each for each in self.parser.definitions if each.name == name]
        if name in self.trace.options.operations or not found:
            return None
        if node.kind == "call":
            own = [each for each in found if each.owner == kind]
            found = own or [each for each in found if not each.owner or _is_field(each.owner)]
            if kind and found and not own:
                raise node.place.error(f"whether this is the file's own {name} is not known")
            found = own
        else:
            found = self._methods(node, [each for each in found if each.owner])
        if len(found) > 1 or (found and name in self.parser.globals):
            raise node.place.error(f"the file defines {name} more than once")
        return found[0] if found else None

    def _methods(self, node: Node, found: list[Definition]) -> list[Definition]:
        receiver = node.parts[0]
        kind = ""
        if receiver.kind in ("name", "member") and not has_call(receiver):
            kind = getattr(target_of(self.cell(receiver), node.place).value, "type", "")
            kind = self.owner if kind == "Self" else kind
        own = [each for each in found if each.owner == kind]
        match = _IN_PLACE.fullmatch(node.value)
        if own or not _operation(match[1] or match[2] if match else node.value, 0):
            return own or found
        if doubtful := [each for each in found if not _NO_FIELD.search(each.owner)]:
            raise node.place.error(
                f"this may be the {node.value} that the file defines for {doubtful[0].owner}; "
                f"if it is an operation of the field, say which with --op {node.value}=…"
            )
        return []

    def enter(
        self, function: Function, owner: str, cells: Sequence[Cell], place: Place
    ) -> list[Value]:
        """Run a function on its parameters, and return its results."""
        if self.depth >= MAX_CALLS:
            raise place.error(f"calls are nested more than {MAX_CALLS} deep")
        saved = self.scopes, self.owner
        self.scopes, self.owner = [{cell.name: cell for cell in cells}], owner
        self.depth += 1
        try:
            for result in function.results:
                zero = Node("struct", result.type, (), place)
                made = Cell(name=result.name) if result.is_pointer else self.initial(result, zero)
                self.scopes[0][result.name] = made
            self.run(function.body, is_last=True)
            raise Returned([], ())
        except Returned as returned:
            self.last_return = returned.nodes
            if returned.nodes or not function.results:
                return returned.values
            self.last_return = [Node("name", result.name, (), place) for result in function.results]
            return [self.evaluate(name) for name in self.last_return]
        finally:
            self.scopes, self.owner = saved
            self.depth -= 1

    def call(self, node: Node, discarded: bool = False) -> list[Value]:
        arguments = node.parts
        if node.kind == "call":
            function, arguments = node.parts[0], node.parts[1:]
            if function.kind != "name" or self.declared(function.value):
                raise node.place.error("a call of a variable or of an expression is not read")
        if definition := self._definition(node):
            parsed = self.parser.parsed(definition)
            if len(arguments) != len(parsed.parameters):
                raise node.place.error(
                    f"{definition.name} takes {len(parsed.parameters)} arguments"
                )
            cells = [self.initial(*pair) for pair in zip(parsed.parameters, arguments, strict=True)]
            for cell, parameter in zip(cells, parsed.parameters, strict=True):
                if (
                    isinstance(cell.value, Pointer)
                    and type_name(parameter.type)
                    and not parameter.is_pointer
                ):  # a receiver that is taken by value
                    cell.value = self.content(target_of(cell, node.place), node.place)
                    cell.copied_at = node.place if self.language == "Go" else None
            return self.enter(parsed, definition.owner, cells, node.place)
        if node.kind == "method":
            return self._method(node, discarded)
        return self._function(node.parts[0].value, arguments, node.place, discarded)

    def works_in_place(self, call: Node) -> bool:
        if call.kind == "method":
            return bool(_IN_PLACE.fullmatch(call.value)) and not self._definition(call)
        writes = any(part.value == "&mut" for part in call.parts[1:])
        return writes and call.parts[0].kind == "name" and not self._definition(call)

    # Functions that are taken by their names

    def _named(self, name: str, stem: str, count: int, place: Place) -> str:
        operation = self.trace.options.operations.get(name)
        if operation is None and name in self.parser.globals:
            raise place.error(f"the file gives {name} a value, which is not read; see --op")
        operation = operation or _operation(stem, count)
        is_integer_division = self.language == "Go" and operation == "div"
        if operation is None or (is_integer_division and name not in self.trace.options.operations):
            raise place.error(unknown_call(name))
        if operation not in (*OPERATIONS, *TESTS):
            raise place.error(f"{name} cannot be taken as {operation} in {self.language}")
        return operation

    def _result(self, name: str, operation: str, operands: Sequence[Node], place: Place) -> Value:
        given = [self.evaluate(operand) for operand in operands]
        if operation == "copy" and len(given) == 1:
            self.trace.trusted[name] = operation
            (value,) = given
            return (
                self.content(target_of(value.target, place), place)
                if isinstance(value, Pointer)
                else value
            )
        numbers: list[Scalar] = [self.scalar(value, place) for value in given]
        return self.trace.by_name(
            name, operation, numbers, shown(operands[0]) if operands else "", place
        )

    def _into(self, target: Node, value: Value, place: Place) -> Pointer:
        """Write a result where an argument or a receiver says."""
        cell = self.cell(target)
        if isinstance(value, bool):
            raise place.error("a test has no output")
        through = not isinstance(cell.value, Pointer)
        self.write(cell := target_of(cell, place), value, place, through)
        return Pointer(cell)

    def _function(
        self, path: str, arguments: Sequence[Node], place: Place, discarded: bool
    ) -> list[Value]:
        kind, _, name = path.replace("Self::", f"{self.owner}::").rpartition("::")
        if (
            self.language == "Go"
            and INTEGER_TYPE.fullmatch(name)
            and len(arguments) == 1
            and 0 <= (number := self.integer(arguments[0])) <= MAX_COUNT
        ):
            return [number]
        if kind and not _is_field(kind) and name not in self.trace.options.operations:
            raise place.error(f"what {path} does is not known; see --op")
        operation = self._named(name, name, len(arguments) + (not discarded), place)
        if operation == "skip" and discarded:
            self.trace.trusted[name] = operation
            return []
        count, marked = arity(operation), [a for a in arguments if a.value == "&mut"]
        is_stated = name in self.trace.options.operations or operation in TESTS
        may_write = self.language == "Go" and any(given.value == "&" for given in arguments)
        if not discarded and not marked and (is_stated or not may_write):
            return [self._result(name, operation, arguments, place)]
        in_place = len(arguments) == count and marked == [*arguments[:1]]
        if not discarded or not arguments or not (in_place or len(arguments) == count + 1):
            raise place.error(f"where {name} puts its result is not known")
        is_last = self.trace.options.output_first is False or marked == [arguments[-1]]
        target, *operands = (arguments[-1], *arguments[:-1]) if is_last else arguments
        is_shared = self.language == "Rust" and (target.kind, target.value) == ("unary", "&")
        if (
            marked not in ([], [target])
            or is_shared
            or has_call(target)
            or self.language == "Magma"
        ):
            raise place.error(f"where {name} puts its result is not known")
        if count and not in_place and not marked:
            order = "last" if is_last else "first"
            self.trace.notes[f"a call puts its result in its {order} argument (see --output)"] = (
                None
            )
        self._into(
            target, self._result(name, operation, arguments if in_place else operands, place), place
        )
        return []

    def _method(self, node: Node, discarded: bool) -> list[Value]:
        if self.language == "Go":
            return self._go_method(node, discarded)
        name, (receiver, *arguments), place = node.value, node.parts, node.place
        if name == "unwrap" and receiver.kind == "method" and not arguments and not discarded:
            return [self.scalar(self.evaluate(receiver), place)]
        match = _IN_PLACE.fullmatch(name)
        stem = (match[1] or match[2]) if match else name
        multiple = re.fullmatch("mul([2348])", stem)
        if multiple and not arguments and name not in self.trace.options.operations:
            operation, arguments = "scale", [Node("number", int(multiple[1]), (), place)]
        else:
            operation = self._named(name, stem, len(node.parts) + 1, place)
        if match is None:
            if discarded:
                raise place.error(
                    f"the result of {name} is not used; in some libraries it works in place, "
                    "and in others this does nothing"
                )
            return [self._result(name, operation, [receiver, *arguments], place)]
        if has_call(receiver):
            raise place.error(f"{name} is read only after a variable")
        operands = arguments if len(arguments) == arity(operation) else [receiver, *arguments]
        return [self._into(receiver, self._result(name, operation, operands, place), place)]

    def _go_method(self, node: Node, discarded: bool) -> list[Value]:
        """Run z.Mul(x, y), which writes to z and returns it; or fp.Mul(z, x, y); or x.IsZero()."""
        name, (receiver, *arguments), place = node.value, node.parts, node.place
        operation = self._named(name, name, len(arguments) + 1, place)
        is_undeclared = receiver.kind == "name" and not self.declared(receiver.value)
        count = arity(operation)
        if operation in TESTS:
            operands = arguments if is_undeclared and len(arguments) == count else node.parts
            return [self._result(name, operation, operands, place)]
        if len(arguments) == count + 1 or operation == "skip":
            return self._function(name, arguments, place, discarded)
        may_be_package = is_undeclared and (not discarded or _is_field(receiver.value))
        if len(arguments) != count or may_be_package:
            raise place.error(f"where {name} puts its result is not known")
        if has_call(receiver):
            receiver = Node("name", "#receiver", (), place)
            with self.scope():
                self.scopes[-1][receiver.value] = Cell(self.evaluate(node.parts[0]))
                return [
                    self._into(receiver, self._result(name, operation, arguments, place), place)
                ]
        return [self._into(receiver, self._result(name, operation, arguments, place), place)]
