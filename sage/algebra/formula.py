"""Formulas: plain functions over any ring, whose signatures give the shape of their programs."""

import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, TypeAlias, TypeVar

from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import Kind

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
# A result that stands for a projective point: `isoproof prove --as NAME` accepts any multiple.
UpToScale: TypeAlias = Annotated[T, "projective"]


@dataclass(frozen=True)
class Shape:
    """A parameter or result: one value of some `kind`, a NamedTuple `record`, or an array.

    The `fields` of an array are its elements, which are named "[0]", "[1]" and so on.
    """

    name: str
    kind: Kind | None = None
    record: type | None = None
    fields: tuple["Shape", ...] = ()
    projective: bool = False

    @property
    def is_array(self) -> bool:
        """Whether it is an array."""
        return self.record is tuple

    def leaves(self) -> Iterator[tuple[str, Kind]]:
        """Yield the name and the kind of each value, such as "p.x" or "m[2]"."""
        if self.kind is not None:
            yield self.name, self.kind
        stem = self.name if self.is_array else f"{self.name}."
        for field in self.fields:
            yield from ((stem + name, kind) for name, kind in field.leaves())

    def pack(self, values: Iterator[Any]) -> Any:
        """Return an object of this shape, from its values in the order of `leaves`."""
        if self.record is None:
            return next(values)
        packed = [field.pack(values) for field in self.fields]
        return tuple(packed) if self.is_array else self.record(*packed)


def flatten(value: Any) -> list[Any]:
    """Return the ring values in nested tuples and lists, in order."""
    if isinstance(value, tuple | list):
        return [leaf for item in value for leaf in flatten(item)]
    return [value]


@dataclass(frozen=True)
class Formula:
    """A straight-line function, with its source in the literature.

    Each parameter is annotated as `R`, as `Base`, as a NamedTuple of these, or as an array such as
    `Annotated[tuple[R, ...], 4]`. So is the result, which may also be a `tuple[…]` of several.
    `R` stands for the field `over`.
    """

    name: str
    function: Callable[..., Any]
    source: str
    over: Kind = Kind.FP2

    @cached_property
    def parameters(self) -> tuple[Shape, ...]:
        """The shapes of the arguments."""
        names = inspect.signature(self.function).parameters
        return tuple(_shape(name, self._hints[name], self.over, {}) for name in names)

    @cached_property
    def results(self) -> tuple[Shape, ...]:
        """The shapes of the results: `out`, or `out0`, `out1`, … for a plain tuple."""
        hint = self._hints["return"]
        if typing.get_origin(hint) is tuple:
            parts = enumerate(typing.get_args(hint))
            return tuple(_shape(f"out{i}", part, self.over, {}) for i, part in parts)
        return (_shape("out", hint, self.over, {}),)

    @cached_property
    def program(self) -> Program:
        """The recorded program, whose inputs and outputs are the shapes' leaves."""
        recorder = Recorder()
        arguments = [
            shape.pack(recorder.input(*leaf) for leaf in shape.leaves())
            for shape in self.parameters
        ]
        names = [name for shape in self.results for name, _ in shape.leaves()]
        return recorder.program(dict(zip(names, flatten(self.function(*arguments)), strict=True)))

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return typing.get_type_hints(self.function, include_extras=True)


def _shape(name: str, hint: Any, over: Kind, bound: Mapping[Any, Any]) -> Shape:
    hint = bound.get(hint, hint)
    if isinstance(hint, TypeVar):
        return Shape(name, over)
    origin = typing.get_origin(hint) or hint
    if origin is Annotated:
        annotated, *inner_marks, mark = typing.get_args(hint)  # nested marks are flattened
        annotated = Annotated[annotated, *inner_marks] if inner_marks else annotated
        if isinstance(mark, Kind):
            return Shape(name, mark)
        if isinstance(mark, int):
            element = _shape(name, typing.get_args(annotated)[0], over, bound)
            elements = tuple(replace(element, name=f"[{i}]") for i in range(mark))
            return Shape(name, None, tuple, elements)
        return replace(_shape(name, annotated, over, bound), projective=True)
    if not hasattr(origin, "_fields"):
        raise TypeError(f"{name} must be annotated as R, Base or a NamedTuple, not {hint}")
    given = [bound.get(argument, argument) for argument in typing.get_args(hint)]
    inner = dict(zip(getattr(origin, "__parameters__", ()), given, strict=False))
    hints = typing.get_type_hints(origin, include_extras=True)
    fields = tuple(_shape(field, hints[field], over, inner) for field in origin._fields)
    return Shape(name, None, origin, fields)


_REGISTRY: dict[str, Formula] = {}


def formula(source: str, over: Kind = Kind.FP2) -> Callable[[F], F]:
    """Register a function as a built-in formula. The function itself is left as it is."""

    def register(function: F) -> F:
        name = function.__name__
        if name in _REGISTRY and _REGISTRY[name].function.__module__ != function.__module__:
            raise ValueError(f"two formulas are named {name}")
        _REGISTRY[name] = Formula(name, function, source, over)
        return function

    return register


def formula_of(function: Callable[..., Any]) -> Formula:
    """Return the formula that a function was registered as."""
    return _REGISTRY[function.__name__]


def registered() -> dict[str, Formula]:
    """Return the formulas of all modules that have been imported, by name."""
    return dict(sorted(_REGISTRY.items()))
