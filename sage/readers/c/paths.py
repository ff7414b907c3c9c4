"""Paths: a run writes down its field operations, and is repeated for each outcome of its tests."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from isoproof.readers.c.values import Element
from isoproof.readers.listing import (
    MAX_PATHS,
    MAX_STATEMENTS,
    Expression,
    Item,
    Place,
    Statement,
    named,
)
from isoproof.readers.operations import OPERATIONS
from isoproof.support.errors import InputError

T = TypeVar("T")
ZERO, ONE = Element("0"), Element("1")  # these two are written into a listing as numbers

_ZERO_IF_ANY_IS = ("mul", "sqr", "neg", "double", "half", "third", "conj", "scale")


class Path:
    """One run. Its first tests come out as `decisions` say, and the others as "not zero"."""

    def __init__(self, decisions: Sequence[bool] = ()) -> None:
        self.decisions = decisions
        self.outcomes: list[tuple[bool, Place]] = []
        self.statements: list[Statement] = []
        self.doubt = ""  # as in a `Listing`
        # Elements that are computed in the same way from the same inputs have the same number.
        self._numbers: dict[Hashable, int] = {}
        self._vanishes: dict[Hashable, bool] = {self._number(ZERO): True, self._number(ONE): False}
        self._arbitrary: set[Element] = set()

    def fork(self, decisions: Sequence[bool]) -> "Path":
        """Return a path that knows what this one knows, and whose statements are its own."""
        other = Path(decisions)
        other.statements, other._numbers = list(self.statements), dict(self._numbers)
        other._vanishes, other._arbitrary = dict(self._vanishes), set(self._arbitrary)
        return other

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _append(self, statement: Statement, place: Place) -> None:
        if len(self.statements) >= MAX_STATEMENTS:
            raise place.error(f"more than {MAX_STATEMENTS:,} statements")
        self.statements.append(statement)

    def compute(
        self, operation: str, operands: Sequence[Item], place: Place, integer: int = 0
    ) -> Element:
        """Write down one of `OPERATIONS`, and return its result."""
        if operation in ("zero", "one") or (operation == "constant" and integer in (0, 1)):
            return ONE if operation == "one" or integer else ZERO
        result = Element(f"#{len(self.statements)}")
        value = expression_of(operation, operands, integer, place)
        self._append(Statement("compute", (named(result.name, place),), (value,)), place)
        elements = [Element(str(operand.value)) for operand in operands]
        number = self._number((operation, integer, *map(self._number, elements)))
        self._numbers[result] = number
        zeros = [self._vanishes.get(self._number(element), False) for element in elements]
        of_zeros = operation in ("add", "sub") and all(zeros)
        if of_zeros or (operation in _ZERO_IF_ANY_IS and any(zeros)):
            self._vanishes[number] = True
        if self._arbitrary.intersection(elements):
            self._arbitrary.add(result)
        return result

    def arbitrary(self, place: Place) -> Element:
        """Return an element of which nothing is known: a proof must hold for all its values."""
        result = Element(f"mixture_{len(self.statements)}")
        self._append(Statement("parameter", (named(result.name, place),), (), result.name), place)
        self._arbitrary.add(result)
        return result

    def _question(self, left: Element, right: Element) -> tuple[Hashable, bool | None]:
        """Return a key for the question whether two elements are equal, and its answer if known."""
        pair = {self._number(left), self._number(right)}
        if len(pair) == 1:
            return None, True
        rest = [number for number in pair if not self._vanishes.get(number)]
        key = rest[0] if len(rest) == 1 else frozenset(pair)
        return key, self._vanishes.get(key) if rest else True

    def known_equal(self, left: Element, right: Element) -> bool:
        """Return whether two elements are equal, by the tests so far."""
        return bool(self._question(left, right)[1])

    def equal(self, left: Element, right: Element, names: tuple[str, str], place: Place) -> bool:
        """Return whether two elements are equal on this path, and write that down."""
        key, known = self._question(left, right)
        if known is not None:
            return known
        if self._arbitrary & {left, right}:
            mixed = "this tests a value that a selection with a bad mask has mixed"
            raise InputError(self.doubt) if self.doubt else place.error(mixed)
        turn = len(self.outcomes)
        if turn >= MAX_PATHS:
            raise _too_many(place)
        self._vanishes[key] = outcome = turn < len(self.decisions) and self.decisions[turn]
        self.outcomes.append((outcome, place))
        value = (item_of(left, place), item_of(right, place), Item("-", None, place))
        again = sum(at.line == place.line for _, at in self.outcomes[:-1])
        where = f"line {place.line}, test {again + 1}" if again else f"line {place.line}"
        text = f"{names[0]} {'=' if outcome else '≠'} {names[1]} ({where})"
        right_side = value[:1] if right == ZERO else value
        self._append(Statement("zero" if outcome else "nonzero", (), (right_side,), text), place)
        return outcome


def expression_of(
    operation: str, operands: Sequence[Item], integer: int, place: Place
) -> Expression:
    """Return one of `OPERATIONS` as it stands in a listing."""
    given = dict(zip("xy", operands, strict=False)) | {"k": Item("number", integer, place)}
    return tuple(
        Item("number", int(word), place)
        if word.isdigit()
        else given.get(word, Item(word, None, place))
        for word in OPERATIONS[operation].split()
    )


def item_of(element: Element, place: Place) -> Item:
    """Return an element as it stands in a listing."""
    if element in (ZERO, ONE):
        return Item("number", int(element.name), place)
    return Item("name", element.name, place)


def explore(
    run: Callable[[Path], T], start: Callable[[Sequence[bool]], Path] = Path
) -> Iterator[tuple[Path, T]]:
    """Yield every path of a run, with its result. The first is that on which no test gives 0."""
    pending: list[list[bool]] = [[]]
    count = 1
    while pending:
        path = start(pending.pop())
        result = run(path)
        taken = [outcome for outcome, _ in path.outcomes]
        for turn in range(len(path.decisions), len(taken)):
            pending.append([*taken[:turn], True])
            count += 1
            if count > MAX_PATHS:
                raise _too_many(path.outcomes[turn][1])
        yield path, result


def _too_many(place: Place) -> Exception:
    return place.error(f"the tests of field elements give more than {MAX_PATHS} paths")
