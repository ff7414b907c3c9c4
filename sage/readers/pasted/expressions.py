"""The variables and the expressions of Rust, Go and Magma, each with its own meaning."""

import abc
import operator
import re
from fractions import Fraction

from isoproof.readers.c.paths import ZERO
from isoproof.readers.c.values import Element
from isoproof.readers.listing import Place
from isoproof.readers.pasted.storage import (
    Cell,
    Pointer,
    Record,
    Value,
    copy,
    member,
    overwrite,
    record_of,
    refuse_if_aliased,
    size,
    target_of,
)
from isoproof.readers.pasted.syntax import Node, Parser, Variable, has_call, shown, type_name
from isoproof.readers.trace import MAX_LENGTH, MAX_STEPS, Scalar, Trace, bounded, constant_power

INTEGER_TYPE = re.compile(r"u?int(?:8|16|32|64)?|byte")
MAX_COUNT = 127  # Rust's and Go's integer types all agree from 0 up to here
_FIELD = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_WHOLE = {"div": operator.floordiv, "mod": operator.mod, "%": operator.mod}
_ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
PLACES = ("name", "member", "index")


class Expressions(abc.ABC):
    """The part of a machine that keeps its variables, and evaluates."""

    def __init__(self, parser: Parser, trace: Trace, is_script: bool, steps: int) -> None:
        self.parser, self.trace, self.is_script, self.steps = parser, trace, is_script, steps
        self.language = parser.language
        self.scopes: list[dict[str, Cell]] = [{}]
        self.given: dict[str, Cell] = {}  # the names that nothing declares
        self.depth = 0

    @abc.abstractmethod
    def call(self, node: Node, discarded: bool = False) -> list[Value]:
        """Return the results of a call of a function or a method."""

    @abc.abstractmethod
    def constant(self, node: Node) -> Value:
        """Return the value of a name such as Fq::ONE, or None."""

    def step(self, place: Place, count: int = 1) -> None:
        self.steps += count
        if self.steps > MAX_STEPS:
            raise place.error(f"more than {MAX_STEPS:,} steps")

    # Variables

    def declared(self, name: str) -> Cell | None:
        return next((scope[name] for scope in reversed(self.scopes) if name in scope), None)

    def _variable(self, node: Node) -> Cell:
        name = node.value
        if found := self.declared(name):
            return found
        if (constant := self.constant(node)) is not None:
            return Cell(constant)
        is_defined = name in self.parser.globals and (self.depth or self.language != "Magma")
        name = name.replace("::", ".")
        if is_defined and (self.is_script or not self.trace.is_bound(name)):
            raise node.place.error(
                f"the file gives {name} a value outside this function, which is not read; "
                "with --function, say what it holds with --bind"
            )
        return self.given.setdefault(name, Cell(Record(source=name), name, is_given=True))

    def cell(self, node: Node) -> Cell:
        """Return the storage that an expression stands for; a new cell if it is only a value."""
        self.step(node.place)
        if node.kind == "name":
            return self._variable(node)
        if node.kind == "group":
            return self.cell(node.parts[0])
        if node.kind == "member":
            return member(self.cell(node.parts[0]), f".{node.value}", node.place)
        if node.kind == "index":
            whole, index = self.cell(node.parts[0]), self.integer(node.parts[1])
            length = getattr(target_of(whole, node.place).value, "length", None)
            if (
                not 0
                <= index - self.parser.first_index
                < (MAX_LENGTH if length is None else length)
            ):
                raise node.place.error(f"the index {index} is out of range")
            return member(whole, f"[{index}]", node.place)
        if (node.kind, node.value) == ("unary", "*"):
            found = self.cell(node.parts[0])
            return found.value.target if isinstance(found.value, Pointer) else found
        return Cell(self.evaluate(node), holds_no_pointer=node.kind == "struct")

    def content(self, cell: Cell, place: Place) -> Value:
        if cell.value is None:
            raise place.error(f"{cell.name or 'this'} is read before it has a value")
        for each in cell.lineage():
            each.is_read = True
        self.step(place, size(cell.value) - 1)
        return copy(cell.value)

    def write(self, cell: Cell, value: Value, place: Place, through: bool = False) -> None:
        if cell.lineage()[-1] in self.given.values() and not self.is_script:
            raise place.error(f"this changes the global {cell.name}, which outlives the call")
        if self.is_script and isinstance(value, Element):
            value = self.trace.apply("copy", [value], place)  # so that its reads can be told apart
        refuse_if_aliased(cell, place, through)
        overwrite(cell, value, place)
        cell.is_read = False

    def may_alias(self, node: Node) -> bool:
        """Mark the variables in an expression that is copied, and may be or hold a pointer."""
        if node.kind in ("group", "list", "struct", "field", "values"):
            return any([self.may_alias(part) for part in node.parts])  # noqa: C419
        is_target = (node.kind, node.value) == ("unary", "*")
        if self.language == "Magma" or not (node.kind in PLACES or is_target):
            return self.language == "Go" and node.kind in ("call", "method")
        if has_call(node):
            raise node.place.error("assign the result of the call to a variable first")
        source = self.cell(node)
        if isinstance(source.value, Pointer):
            return False
        # Rust's rules of borrowing leave only the move of a `&mut` that has been written through.
        if self.language == "Rust" and (is_target or not (source.is_given and source.is_changed())):
            return False
        source.holds_no_pointer |= is_target and not source.is_given
        source.copied_at = node.place
        return True

    def holds_no_pointer(self, node: Node) -> bool:
        if node.kind in PLACES and not has_call(node):
            return self.cell(node).holds_no_pointer
        return node.kind == "struct" or (node.kind, node.value) == ("unary", "*")

    def initial(self, variable: Variable, node: Node) -> Cell:
        """Return a new variable or parameter, with the value of an expression."""
        if variable.is_pointer:
            source = self.cell(node)
            if isinstance(source.value, Pointer):
                return Cell(source.value, variable.name)
            if self.language == "Go":
                refuse_if_aliased(source, node.place, through=True)
            return Cell(Pointer(source), variable.name)
        made = Cell(name=variable.name)
        self.write(made, self.evaluate(node), node.place)
        made.holds_no_pointer = bool(variable.type) or self.holds_no_pointer(node)
        made.copied_at = node.place if self.may_alias(node) else None
        if isinstance(made.value, Record):
            made.value.type = type_name(variable.type) or made.value.type
        return made

    # Expressions

    def evaluate(self, node: Node) -> Value:
        place = node.place
        self.step(place)
        match node.kind:
            case "number":
                return bounded(node.value, place)
            case "group":
                return self.evaluate(node.parts[0])
            case "unary" if node.value != "*":
                return self._unary(node)
            case "binary":
                return self._binary(node)
            case "call" | "method":
                results = self.call(node)
                if not results or (len(results) > 1 and self.language != "Magma"):
                    raise place.error(f"this call gives {len(results)} values, and one is needed")
                return results[0]
            case "list":
                return self._list([self.evaluate(part) for part in node.parts], node)
            case "repeat":
                value, count = self.evaluate(node.parts[0]), self.integer(node.parts[1])
                self.step(place, max(count, 0) * size(value))
                return record_of([copy(value) for _ in range(count)], 0, place)
            case "struct":
                return self._struct(node)
        return self.content(self.cell(node), place)

    def _list(self, values: list[Value], node: Node) -> Record:
        constants = [isinstance(value, int | Fraction) for value in values]
        if node.value and not all(constants):  # Magma puts the items of a sequence into one ring
            pairs = zip(values, constants, strict=True)
            values = [self.trace.element(v, node.place) if lift else v for v, lift in pairs]
        return record_of(values, self.parser.first_index, node.place)

    def _struct(self, node: Node) -> Value:
        if INTEGER_TYPE.fullmatch(node.value):
            return 0
        members = {
            f".{part.value}" if part.kind == "field" else f"[{index}]": Cell(
                self.evaluate(part.parts[0] if part.kind == "field" else part)
            )
            for index, part in enumerate(node.parts)
        }
        length = re.match(r"\[(\d*)\]", node.value)
        count = None if length is None else int(length[1] or len(members))
        return Record(members, "", self.language == "Go", count, type_name(node.value))

    def scalar(self, value: Value, place: Place) -> Scalar:
        """Return a value that is used as a number, following a pointer to it."""
        if isinstance(value, Pointer):
            value = self.content(target_of(value.target, place), place)
        if (
            isinstance(value, Record)
            and not value.members
            and value.length is None
            and (value.source or value.is_zero)
        ):
            return Element(value.source) if value.source else ZERO
        if not isinstance(value, Element | int | Fraction) or isinstance(value, bool):
            raise place.error("a field element or an integer is needed here")
        return value

    def number(self, node: Node) -> Scalar:
        return self.scalar(self.evaluate(node), node.place)

    def integer(self, node: Node) -> int:
        return self.trace.integer(self.number(node), node.place)

    def holds(self, node: Node) -> bool:
        value = self.evaluate(node)
        if isinstance(value, bool):
            return value
        return bool(self.trace.integer(self.scalar(value, node.place), node.place))

    def _unary(self, node: Node) -> Value:
        (operand,) = node.parts
        if node.value in ("&", "&mut"):
            target = self.cell(operand)
            may_write = node.value == "&mut" or self.language == "Go"
            if may_write and (operand.kind, operand.value) == ("unary", "*"):  # &*p is p
                refuse_if_aliased(target, node.place, through=True)
            return Pointer(target)
        if node.value in ("!", "not"):
            value = self.evaluate(operand)
            if not isinstance(value, bool):
                raise node.place.error(f"`{node.value}` is read only before a test")
            return not value
        number = self.number(operand)
        if node.value == "+" or not isinstance(number, Element):
            return number if node.value == "+" else -number  # type: ignore[operator]
        self._has_operators(node.place)
        return self.trace.apply("neg", [number], node.place)

    def _has_operators(self, place: Place) -> None:
        """Refuse an operator on elements, where it cannot be taken as the field's."""
        if self.language == "Go":
            raise place.error("Go's operators work on machine integers, and not in the field")

    def _binary(self, node: Node) -> Value:
        sign, (first, second), place = node.value, node.parts, node.place
        if sign in ("&&", "and"):
            return self.holds(first) and self.holds(second)
        if sign in ("||", "or"):
            return self.holds(first) or self.holds(second)
        if sign == "!":
            return self._coerced(first, second)
        if sign in _ORDERS or sign in _ORDERS.values():
            return getattr(operator, _ORDERS.get(sign, sign))(
                self.integer(first), self.integer(second)
            )
        if sign in ("==", "!=", "eq", "ne"):
            return self._equal(first, second, place) == (sign in ("==", "eq"))
        return self.arithmetic(sign, self.number(first), self.number(second), place)

    def _coerced(self, ring: Node, value: Node) -> Element:
        is_parent = ring.kind == "call" and ring.parts[0].value == "Parent"
        if not is_parent and not re.fullmatch(r"[FKk]\w*", str(ring.value)):
            raise ring.place.error("`!` is read only after a field's name, such as F, Fp2 or K")
        self.trace.notes[f"{ring.value or 'Parent(…)'} is taken to be the field of the inputs"] = (
            None
        )
        return self.trace.element(self.number(value), value.place)

    def _equal(self, first: Node, second: Node, place: Place) -> bool:
        left, right = self.evaluate(first), self.evaluate(second)
        if isinstance(left, bool):
            if right != 0:
                raise place.error("a test is compared only with 0: true may be 1 or all ones")
            return not left
        left, right = self.scalar(left, place), self.scalar(right, place)
        if None in (self.trace.known_integer(left), self.trace.known_integer(right)):
            self._has_operators(place)
        return self.trace.equal(left, right, (shown(first), shown(second)), place)

    def arithmetic(self, sign: str, left: Scalar, right: Scalar, place: Place) -> Scalar:
        if sign == "^":
            exponent = self.trace.integer(right, place)
            if isinstance(left, Element):
                return self.trace.power(left, exponent, place)
            return constant_power(left, exponent, place)
        if sign in ("/", *_WHOLE) and right == 0:
            raise place.error("division by zero")
        if isinstance(left, Element) or isinstance(right, Element):
            are_integers = None not in map(self.trace.known_integer, (left, right))
            if are_integers and sign == "/" and self.language == "Rust":
                raise place.error("whether `/` divides integers or elements here is not known")
            if sign in _FIELD and not (are_integers and self.language == "Go"):
                self._has_operators(place)
                return self.trace.apply(_FIELD[sign], [left, right], place)
        elif self.language == "Magma" and sign in _FIELD:
            exact = Fraction(left) / right if sign == "/" else _EXACT[sign](left, right)
            return bounded(exact, place)
        return self._of_integers(sign, left, right, place)

    def _of_integers(self, sign: str, left: Scalar, right: Scalar, place: Place) -> int:
        first, second = self.trace.known_integer(left), self.trace.known_integer(right)
        if first is None or second is None:
            raise place.error(f"`{sign}` is an operation of integers, and not of the field")
        if sign not in _EXACT and (first < 0 or second <= 0):
            raise place.error(f"`{sign}` is read only for positive integers")
        result: int = (_EXACT.get(sign) or _WHOLE.get(sign, operator.floordiv))(first, second)
        if self.language != "Magma" and not 0 <= result <= MAX_COUNT:
            raise place.error(f"{result} may not fit its type; results from 0 to {MAX_COUNT} do")
        return result
