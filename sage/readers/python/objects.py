"""Attributes, items, iteration, operators and truth, for every kind of object."""

import abc
import ast
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from isoproof.readers.c.values import Element
from isoproof.readers.python.arithmetic import Arithmetic
from isoproof.readers.python.state import KEPT_STATE
from isoproof.readers.python.values import (
    Cached,
    Class,
    Decorated,
    Dict,
    Field,
    Function,
    Input,
    Instance,
    Lazy,
    List,
    Method,
    Unknown,
    Value,
)
from isoproof.readers.trace import MAX_LENGTH

NUMBERS = (Element, int, Fraction, Input)


def class_of(value: Value) -> Class | None:
    """Return the class of an object, if the file defines it."""
    return value.of if isinstance(value, Instance | Input) else None


class Objects(Arithmetic, abc.ABC):
    """The part of a machine that knows Python's data model."""

    @abc.abstractmethod
    def call(self, function: Value, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        """Return the result of a call."""

    def special(self, value: Value, name: str) -> Method | None:
        """Return a method such as __add__ of an object whose class the file defines."""
        own = class_of(value)
        if own is None:
            return None
        if owner := own.owner_of(f"__{name}__"):
            if isinstance(function := self.read(owner, f"__{name}__"), Function):
                return Method(value, function)
            raise self.error(f"__{name}__ of {own.name} is not a plain function")
        if own.foreign:
            raise self.error(f"{own.name} may inherit __{name}__ from a class in another file")
        return None

    # Inputs

    def part(self, whole: Input, suffix: str) -> Value:
        if suffix in whole.written:
            return whole.written[suffix]
        if whole.is_element:
            raise self.error(f"{whole.name} is used both as a field element and by its parts")
        origin = whole.origin and whole.origin + suffix
        return whole.parts.setdefault(suffix, Input(whole.name + suffix, whole.is_global, origin))

    def _write_part(self, whole: Input, suffix: str, value: Value) -> None:
        if whole.origin or (whole.is_global and not self.is_script):
            raise self.error(f"this changes {whole.name}, which outlives the call, {KEPT_STATE}")
        self.part(whole, suffix)
        whole.written[suffix] = value

    def adopt(self, given: Input, own: Class) -> None:
        """Take an input to be of one of the file's classes."""
        if given.is_element:
            raise self.error(f"{given.name} is used both as a field element and as a {own.name}")
        given.of = own
        self.trace.notes[f"{given.name} is taken to be a {own.name}"] = None

    def _find_class(self, given: Input, name: str) -> None:
        """Give an input its class, if an attribute is a method of just one class of the file."""
        if given.of or given.is_element or given.origin:
            return
        code = (Function, Decorated, Cached, Unknown)
        owners = [own for own in self.classes if isinstance(own.slots.get(name), code)]
        if len(owners) > 1:
            raise self.error(
                f"{name} is defined by {' and '.join(own.name for own in owners)}; "
                f"annotate {given.name} with its class"
            )
        if owners:
            self.adopt(given, owners[0])

    # Attributes

    def attribute(self, value: Value, name: str) -> Value:
        if name.startswith("__") and name != "__init__" and not class_of(value):
            raise self.error(f"the attribute {name} is not read")
        if isinstance(self.known(value), Class):
            return self._of_class(value, name, None)
        if isinstance(value, Input):
            self._find_class(value, name)
            owner = value.of and value.of.owner_of(name)
            if value.of and owner:
                is_code = isinstance(owner.slots[name], Function | Decorated | Cached | Unknown)
                is_field = any(
                    name in c.slots.get("__annotations__", ()) for c in value.of.lineage()
                )
                if name not in self.source.stored_attributes and not is_field:
                    return self._of_class(value.of, name, value)
                if is_code:
                    raise self.error(f"{name} is a method, and is also assigned somewhere")
            elif name.startswith("__"):
                raise self.error(f"the attribute {name} is not read")
            return self.part(value, f".{name}")
        if isinstance(value, Instance):
            if name in self.slots(value):
                return self.read(value, name)
            return self._of_class(value.of, name, value)
        raise self.error(f"the attribute {name} of this value is not read")

    def _of_class(self, own: Class, name: str, receiver: Value) -> Value:
        owner = own.owner_of(name)
        if owner is None or (name.startswith("__") and not name.endswith("__")):
            raise self.error(f"{own.name} has no attribute {name} in this file")
        member = self.read(owner, name)
        if isinstance(member, Decorated):
            if member.kind == "property":
                return member if receiver is None else self.call(member.function, [receiver], {})
            return Method(own, member.function) if member.kind == "classmethod" else member.function
        if isinstance(member, Function | Cached) and receiver is not None:
            return Method(receiver, member)
        return member

    def set_attribute(self, target: Value, name: str, value: Value) -> None:
        if isinstance(self.known(target), Input):
            self._find_class(target, name)
        own = class_of(target)
        owner = own and own.owner_of(name)
        is_computed = owner and isinstance(owner.slots[name], Decorated | Unknown)
        if name.startswith("__") or is_computed or (own and own.is_tuple):
            raise self.error(f"an assignment to {name} is not read")
        if isinstance(target, Input):
            self._write_part(target, f".{name}", value)
        elif isinstance(target, Instance | Class):
            self.write(target, name, value)
        else:
            raise self.error(f"an assignment to {name} of this value is not read")

    # Items

    def key(self, value: Value) -> Value:
        """Return the key of a dictionary."""
        return value if isinstance(value, str) else self.integer(value)

    def _index(self, key: Value, length: int | None) -> int:
        index = self.integer(key)
        if length is None and index < 0:
            raise self.error("a negative index needs the length of an input, which is not known")
        if length is not None and not -length <= index < length:
            raise self.error(f"the index {index} is out of range")
        return index % length if length else index

    def item(self, value: Value, key: Value) -> Value:
        if method := self.special(self.known(value), "getitem"):
            return self.call(method, [key], {})
        if isinstance(value, Instance) and value.of.is_tuple:
            value = tuple(self.values(value))
        if isinstance(value, Dict):
            if self.key(key) not in self.slots(value):
                raise self.error(f"the dictionary has no key {self.key(key)!r}")
            return self.read(value, self.key(key))
        if isinstance(value, Input) and not isinstance(key, slice):
            if value.of and value.of.is_tuple and value.of.fields:
                return self.attribute(
                    value, value.of.fields[self._index(key, len(value.of.fields))]
                )
            if isinstance(key, str) and key.isidentifier():
                return self.part(value, f"[{key}]")
            return self.part(value, f"[{self._index(key, value.length)}]")
        if isinstance(value, tuple | str | range):
            return value[key if isinstance(key, slice) else self._index(key, self.length(value))]
        if isinstance(value, List):
            indices = range(self.length(value))
            if isinstance(key, slice):
                return self.new_list([self.read(value, i) for i in indices[key]])
            return self.read(value, self._index(key, len(indices)))
        raise self.error("this value has no items, or its length is not known")

    def set_item(self, target: Value, key: Value, value: Value) -> None:
        if method := self.special(self.known(target), "setitem"):
            self.call(method, [key, value], {})
        elif isinstance(target, Dict):
            self.write(target, self.key(key), value)
        elif isinstance(target, List) and key == slice(None):
            self.refill(target, self.values(value))
        elif isinstance(target, List) and not isinstance(key, slice):
            self.write(target, self._index(key, self.length(target)), value)
        elif isinstance(target, Input) and not target.of and not isinstance(key, slice):
            is_word = isinstance(key, str) and key.isidentifier()
            index = key if is_word else self._index(key, target.length)
            self._write_part(target, f"[{index}]", value)
        else:
            raise self.error("this assignment to an item is not read")

    def refill(self, target: List, values: list[Value]) -> None:
        """Replace all the items of a list, in place."""
        self.resize(target)
        self.fits(len(values))
        self.slots(target).clear()
        target.slots.update(enumerate(values))

    def length(self, value: Value) -> int:
        if method := self.special(self.known(value), "len"):
            return self.integer(self.call(method, [], {}))
        if isinstance(value, List | Dict) or (isinstance(value, Instance) and value.of.is_tuple):
            return len(self.slots(value))
        if isinstance(value, tuple | str) or (isinstance(value, range) and not value[2**60 :]):
            return len(value)
        raise self.error("the length of this value is not known")

    # Iteration

    def iterate(self, value: Value) -> Iterator[Value]:
        """Return an iterator that, like Python's, sees a list change while it runs."""
        own = class_of(self.known(value))
        if method := self.special(value, "iter"):
            return self.iterate(self.call(method, [], {}))
        if own and own.is_tuple and own.fields:
            return iter([self.attribute(value, name) for name in own.fields])
        if isinstance(value, tuple | str | range):
            return iter(value)
        if isinstance(value, List):
            indices = itertools.takewhile(lambda i: i < self.length(value), itertools.count())
            return (self.read(value, i) for i in indices)
        if isinstance(value, Lazy):
            if value.from_loading and not self.loading:
                raise self.error(f"this uses up an iterator that outlives the call, {KEPT_STATE}")
            return value.values
        if isinstance(value, Input):
            raise self.error(f"the length of {value.name} is not known; unpack it, or index it")
        raise self.error("a loop over this value is not read")

    def values(self, value: Value) -> list[Value]:
        found = list(itertools.islice(self.iterate(value), MAX_LENGTH + 1))
        self.fits(len(found))
        return found

    def unpacked(self, value: Value, count: int) -> list[Value]:
        if isinstance(value, Field) and self.source.is_sage:  # F.<i> = GF(…)
            return [value, *[Unknown("a field's generator needs a --bind")] * (count - 1)]
        if isinstance(value, Input) and not value.of:
            if value.length not in (None, count):
                raise self.error(f"{value.name} has {value.length} items elsewhere, not {count}")
            value.length = count
            return [self.part(value, f"[{i}]") for i in range(count)]
        found = list(itertools.islice(self.iterate(value), count + 1))
        if len(found) != count:
            raise self.error(f"this does not unpack into {count} values")
        return found

    # Operators

    def operate(self, name: str, left: Value, right: Value, in_place: bool = False) -> Value:
        own = class_of(self.known(left)), class_of(self.known(right))
        if own[0] or own[1]:
            if own[0] and own[1] and own[0] in own[1].lineage()[1:]:
                raise self.error("an operator between a class and its subclass is not read")
            method = self.special(left, f"i{name}") if in_place else None
            if method := method or self.special(left, name):
                return self.call(method, [right], {})
            if isinstance(left, int) and (method := self.special(right, f"r{name}")):
                return self.call(method, [left], {})
            raise self.error(f"the file defines no __{name}__ for these operands")
        if isinstance(left, NUMBERS) and isinstance(right, NUMBERS):
            return self.arithmetic(name, left, right)
        if name == "mul" and isinstance(left, NUMBERS):
            left, right, in_place = right, left, False
        if isinstance(left, List | tuple) and name == "mul":
            count = self.integer(right)
            self.fits(max(self.length(left), 1) * abs(count))
            items = self.values(left) * count
        elif (name == "add" and (type(left), type(right)) in ((List, List), (tuple, tuple))) or (
            name == "add" and in_place and isinstance(left, List) and not isinstance(right, Lazy)
        ):
            items = self.values(left) + self.values(right)
        else:
            raise self.error("this operator is not read for these operands")
        if isinstance(left, tuple):
            return tuple(items)
        if not in_place:
            return self.new_list(items)
        self.refill(left, items)
        return left

    def truth(self, value: Value, text: ast.AST) -> bool:
        if method := self.special(self.known(value), "bool"):
            return self.truth(self.call(method, [], {}), text)
        if isinstance(value, List | Dict | tuple | str | range) or self.special(value, "len"):
            return bool(self.length(value))
        if value is None or isinstance(value, int):
            return bool(value)
        if isinstance(value, NUMBERS) and not class_of(value):
            return not self.equal_numbers(value, 0, (ast.unparse(text), "0"))
        raise self.error("whether this value is true is not read")

    def equal(self, left: Value, right: Value, texts: tuple[str, str]) -> bool:
        if class_of(self.known(left)) or class_of(self.known(right)):
            method = self.special(left, "eq")
            if method is None or class_of(left) is not class_of(right):
                raise self.error("this comparison of objects is not read")
            return self.truth(self.call(method, [right], {}), self.node)
        if isinstance(left, NUMBERS) and isinstance(right, NUMBERS):
            return self.equal_numbers(left, right, texts)
        if (type(left), type(right)) in ((List, List), (tuple, tuple)):
            first, second = self.values(left), self.values(right)
            pairs = enumerate(zip(first, second, strict=False))
            return len(first) == len(second) and all(
                self.equal(x, y, (f"{texts[0]}[{i}]", f"{texts[1]}[{i}]")) for i, (x, y) in pairs
            )
        if left is None or right is None:
            return self.identical(left, right)
        if isinstance(left, str) and isinstance(right, str):
            return left == right
        raise self.error("this comparison is not read")

    def identical(self, left: Value, right: Value) -> bool:
        pair = self.known(left), self.known(right)
        for given in (value for value in pair if isinstance(value, Input)):
            if given.is_global or not given.name.isidentifier() or None not in pair:
                raise self.error(f"which object {given.name} is cannot be known")
            self.trace.notes[f"{given.name} is taken not to be None"] = None
        if None in pair or any(isinstance(value, List | Dict | Instance) for value in pair):
            return left is right
        if all(isinstance(value, bool) for value in pair):
            return left is right
        raise self.error("`is` is read only with None, and between lists or objects")
