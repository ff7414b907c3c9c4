"""Which results of a formula are the parts of a SPEC, and which are left unchecked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from isoproof.prover.spec import Counts, Form, Part, Spec
from isoproof.readers.listing import (
    Expression,
    Item,
    Listing,
    Reading,
    Statement,
    evaluate,
    lone_name,
    named,
    names,
)
from isoproof.readers.text import read_equations
from isoproof.support.errors import InputError


class UnboundError(InputError):
    """A name has no meaning, or an output has no name: a binding may mend it."""


class GivenPart(NamedTuple):
    """One of a formula's results. A formula may give the same part more than once."""

    part: int  # its index in the SPEC
    values: Mapping[str, Expression]  # by the SPEC's names, in the formula's names at the end
    note: str = ""  # how it was found, if that is not plain


def output_names(spec: Spec) -> set[str]:
    """Return the names that a binding or an `output` line may give a result."""
    return {name for part in spec.parts for spelling in _spellings(part) for name in spelling}


def _spellings(part: Part) -> list[tuple[str, ...]]:
    always = (form.meanings for form in part.forms if form.counts is Counts.ALWAYS)
    return [part.names, *part.aliases, *dict.fromkeys(always)]


def is_output(bind: Statement, spec: Spec) -> bool:
    """Return whether a binding says what a name holds at the end, and not at the start."""
    own = output_names(spec) - set(spec.inputs)
    return any(item.value in own for item in names(*bind.right))


def with_returns_named(reading: Reading) -> Reading:
    """Return the paths with a name of its own for each returned value, such as `return[0]`."""
    lists = {tuple(map(lone_name, listing.returned())) for listing in reading}
    if len({len(found) for found in lists}) > 1:
        raise reading[0].end.error("the paths return different numbers of values")

    # A value keeps the name that it has on every path, unless an earlier value has it too.
    kept = next(iter(lists)) if len(lists) == 1 else ()

    def rewritten(statement: Statement) -> Iterator[Statement]:
        if statement.keyword == "return":
            left = tuple(
                value
                if kept and kept[i] not in (None, *kept[:i])
                else named(f"return[{i}]", value[0].place)
                for i, value in enumerate(statement.right)
            )
            for name, value in zip(left, statement.right, strict=True):
                if name is not value:
                    yield Statement("compute", (name,), (value,))
            statement = statement._replace(right=left)
        yield statement

    return tuple(
        replace(listing, statements=tuple(new for s in listing.statements for new in rewritten(s)))
        for listing in reading
    )


class Results:
    """The results of a formula on all its paths. `binds` are the bindings of outputs."""

    def __init__(self, reading: Reading, spec: Spec, binds: Sequence[Statement]) -> None:
        self.reading, self.spec, self.end = reading, spec, reading[0].end
        self.returned = [item.value for item in names(*reading[0].returned())]
        self.free = {name for listing in reading for name in listing.free()}
        self.assigned: dict[str, None] = {}  # the names that could be results
        self.unread: dict[str, None] = {}  # those that look like results
        for listing in reading:
            assigned = {n: unread for n, unread in listing.assigned().items() if "#" not in n}
            if listing.visible is not None:
                assigned = dict.fromkeys(listing.visible, True)
            assigned |= dict.fromkeys(self.returned, True)
            self.assigned |= dict.fromkeys(assigned)
            self.unread |= {name: None for name, unread in assigned.items() if unread}
        self.stated = self._stated(binds)
        # A name that is bound to one output is not also the output of its own name.
        self.taken = {item.value for bind in binds for item in names(*bind.left)}
        self.renamed: dict[str, str] = {}

    def _stated(self, binds: Sequence[Statement]) -> dict[str, Expression]:
        """Return the outputs that bindings and `output` lines give."""
        for item in names(*(bind.left[0] for bind in binds)):
            if item.value not in self.assigned:
                hidden = any(listing.visible is not None for listing in self.reading)
                where = " where its caller can see it" if hidden else ""
                raise item.place.error(f"the formula never assigns {item.value}{where}")
        stated = solve(binds, self.spec)
        for statement in self.reading[0].statements:
            if statement.keyword == "output":
                for (item,), expression in zip(statement.left, statement.right, strict=True):
                    if item.value not in output_names(self.spec):
                        fault = f"{self.spec.name} has no output {item.value}"
                        raise item.place.error(f"{fault}; {self._wanted()}")
                    if item.value in stated:
                        raise item.place.error(f"the output {item.value} is given twice")
                    stated[item.value] = expression
        return stated

    def find(self, renamed: Mapping[str, str]) -> list[GivenPart]:
        """Return the results. `renamed` has the formula's own name for some inputs of the SPEC."""
        self.renamed = dict(renamed)
        found = [result for i in range(len(self.spec.parts)) for result in self._of_part(i)]
        found += self._primed(found)
        found += [*self._reordered(found), *self._by_position(found)]
        for i, part in enumerate(self.spec.parts):
            if not part.optional and all(result.part != i for result in found):
                raise self._missing(f" {part.names[0]}")
        if not found:
            raise self._missing("")
        return found

    def _missing(self, name: str) -> UnboundError:
        return UnboundError(str(self.end.error(f"missing output{name}; {self._wanted()}")))

    def _wanted(self) -> str:
        joiner = " or " if all(part.optional for part in self.spec.parts) else " and "
        wanted = joiner.join(", ".join(part.names) for part in self.spec.parts)
        return f"{self.spec.name} asks for {wanted}"

    def _of_part(self, index: int) -> list[GivenPart]:
        part, available = self.spec.parts[index], self.assigned.keys() - self.taken

        def score(spelling: Sequence[str]) -> tuple[int, int, int]:
            own = available.intersection(spelling)
            return len(self.stated.keys() & spelling), len(self.unread.keys() & own), len(own)

        spelling = max(_spellings(part), key=score)
        if score(spelling)[0]:  # the user has said which names are meant
            return [self._spelled(index, spelling)]
        for form in part.forms:
            if form.counts is Counts.ALWAYS and available.issuperset(form.names):
                return [self._in_form(index, form, form.names)]
        found = [self._spelled(index, spelling)] if any(score(spelling)) else []
        found += self._in_forms(index, Counts.IF_UNREAD, set(self.unread))
        alone = [] if found else self._in_forms(index, Counts.IF_ALONE, set(self.unread))
        return found or (alone if len(alone) == 1 else [])

    def _primed(self, found: Sequence[GivenPart]) -> list[GivenPart]:
        """Return the missing parts under names such as A′, if only unjudged values read those."""
        primed = {name for name in self.assigned if "'" in name} - self._used(found)
        missing = sorted(set(range(len(self.spec.parts))) - {result.part for result in found})
        return [result for i in missing for result in self._in_forms(i, Counts.IF_UNREAD, primed)]

    def _spelled(self, index: int, spelling: Sequence[str]) -> GivenPart:
        """Return a part that is given under its own names, or under their aliases."""
        part, values = self.spec.parts[index], {}
        own = part.names if spelling in part.aliases else spelling
        for name, written in zip(own, spelling, strict=True):
            if written in self.stated:
                values[name] = self.stated[written]
            elif written in self.assigned and written not in self.taken:
                values[name] = named(written, self.end)
                self.taken.add(written)
            elif not (part.affine and name == part.names[-1]):
                raise self._missing(f" {written}")
        return GivenPart(index, values)

    def _in_forms(self, index: int, counts: Counts, results: set[str]) -> list[GivenPart]:
        """Return a part in each of its conventional forms that holds one of some results."""
        present = []
        for form in self.spec.parts[index].forms:
            for written in dict.fromkeys([form.names, tuple(map(self._own_name, form.names))]):
                if form.counts is counts and all(self._has(name) for name in written):
                    present.append((form, written))
        # Of A24plus, A24minus and C24, one may be a temporary; the unread ones are the result.
        present.sort(key=lambda pair: self._doubt(pair[1]))
        found = []
        for form, written in present:
            if (results - self.taken).intersection(written):
                found.append(self._in_form(index, form, written))
        return found

    def _has(self, name: str) -> bool:
        return name in self.assigned or (name in self.free and "'" not in name)

    def _doubt(self, written: Sequence[str]) -> tuple[int, int, int]:
        unread, assigned = (len(known.keys() & written) for known in (self.unread, self.assigned))
        return -unread, -len(written), -assigned

    def _own_name(self, name: str) -> str:
        """Return X′ for X1′, and X for X1, if the formula's X is bound to the input X1."""
        stem = name.rstrip("'")
        return self.renamed.get(stem, stem) + name[len(stem) :]

    def _in_form(self, index: int, form: Form, written: Sequence[str]) -> GivenPart:
        self.taken.update(written)
        note = " and ".join(f"{n} = {m}" for n, m in zip(written, form.meanings, strict=True))
        binds = bindings(written, form.meanings)
        return GivenPart(index, solve(binds, self.spec), f"at the end, {note}")

    def _reordered(self, found: Sequence[GivenPart]) -> Iterator[GivenPart]:
        """Yield the results whose coordinates `return` lists in another order, in that order."""
        for result in found:
            written = [lone_name(value) for value in result.values.values()]
            listed = [name for name in self.returned if name in written]
            if len(listed) == len(written) and listed != written:
                yield self._listed(result.part, listed)

    def _by_position(self, found: Sequence[GivenPart]) -> Iterator[GivenPart]:
        """Yield the parts that `return` lists under names that mean nothing to the SPEC."""
        rest, parts = list(self.returned), dict(enumerate(self.spec.parts))
        for result in found:
            written = judged_names([result])
            if written <= set(self.returned):
                rest = [name for name in rest if name not in written]
                parts.pop(result.part, None)
        # An optional part need not be returned, so beside a result other values may be anything.
        required = [i for i, part in parts.items() if not part.optional]
        mixed = [result.part for result in found if judged_names([result]).intersection(rest)]
        wanted = sorted({*required, *mixed} & parts.keys()) if found else list(parts)
        for i in wanted if rest else ():
            size = len(parts[i].names)
            quotient = size == 2 and set(parts[i].weights) == {1}  # X/Z may stand for (X : Z)
            if len(rest) >= size or (len(rest) == size - 1 and (parts[i].affine or quotient)):
                yield self._listed(i, rest[:size])
                rest = rest[size:]
            elif rest or not parts[i].optional:
                raise self.end.error(f"`return` lists too few values; {self._wanted()}")

    def _listed(self, index: int, listed: Sequence[str]) -> GivenPart:
        part = self.spec.parts[index]
        values = {n: named(name, self.end) for n, name in zip(part.names, listed, strict=False)}
        return GivenPart(index, values, f"`return` gives {', '.join(listed)} as {part.label}")

    def unchecked(self, found: Sequence[GivenPart]) -> tuple[str, ...]:
        """Return the results that are no part, and from which no part is computed."""
        used, returned = self._used(found), set(self.returned) - judged_names(found)
        used |= {name for listing in self.reading for name in _handed_to(listing, used)}
        return tuple(name for name in self.unread if name in returned or name not in used)

    def _used(self, found: Sequence[GivenPart]) -> set[str]:
        """Return the names that are parts, or from which parts are computed."""
        judged = judged_names(found)
        return judged.union(*(_needed(listing, judged) for listing in self.reading))


def judged_names(found: Sequence[GivenPart]) -> set[str]:
    """Return the formula's names that make up some parts."""
    return {item.value for result in found for item in names(*result.values.values())}


def _handed_to(listing: Listing, used: set[str]) -> Iterator[str]:
    """Yield the results of one function from which a later one computes some used names."""
    if listing.handed_on:
        last = listing.statements[-1]
        for (item,), value in zip(last.left, last.right, strict=True):
            if item.value in listing.handed_on and lone_name(value) in used:
                yield item.value


def _needed(listing: Listing, results: set[str]) -> set[str]:
    """Return the names whose last value goes into some results, or into a test."""
    live, needed, overwritten = set(results), set[str](), set[str]()
    for statement in reversed(listing.statements):
        if statement.keyword == "compute":
            targets = [item.value for item in names(*statement.left)]
            wanted = {n: v for n, v in zip(targets, statement.right, strict=True) if n in live}
            needed |= wanted.keys() - overwritten
            overwritten.update(targets)
            live.difference_update(targets)
            live.update(item.value for item in names(*wanted.values()))
        elif statement.keyword in ("zero", "nonzero", "require"):
            live.update(item.value for item in names(*statement.left, *statement.right))
    return needed


def bindings(written: Sequence[str], meanings: Sequence[str]) -> list[Statement]:
    """Return the bindings of a formula's names, as they are spelled, to meanings in text."""
    parsed = (read_equations(f"x = {meaning}", "a convention")[0] for meaning in meanings)
    return [
        bind._replace(left=(named(name, bind.left[0][0].place),))
        for name, bind in zip(written, parsed, strict=True)
    ]


def solve(binds: Sequence[Statement], spec: Spec) -> dict[str, Expression]:
    """Return the outputs, from bindings that give some names as linear functions of them."""
    unknowns = sorted({item.value for bind in binds for item in names(*bind.right)})
    own = output_names(spec)
    # Each row has the slopes in the unknowns, then a combination of the names and of 1.
    rows = []
    for i, bind in enumerate(binds):
        ((item,),), (expression,) = bind.left, bind.right
        if not _is_linear(expression) or any(n.value not in own for n in names(expression)):
            raise item.place.error("bind an output to a linear function of the SPEC's outputs")
        offset = _at(expression, None)
        slopes = [_at(expression, name) - offset for name in unknowns]
        rows.append([*slopes, *(Fraction(i == j) for j in range(len(binds))), -offset])
    for column, name in enumerate(unknowns):
        pivot = next((i for i in range(column, len(rows)) if rows[i][column]), None)
        if pivot is None:
            raise binds[-1].left[0][0].place.error(f"the bindings do not determine {name}")
        rows[column], rows[pivot] = rows[pivot], rows[column]
        top = [entry / rows[column][column] for entry in rows[column]]
        rows = [[x - row[column] * y for x, y in zip(row, top, strict=True)] for row in rows]
        rows[column] = top
    if len(rows) > len(unknowns):
        raise binds[-1].left[0][0].place.error("two names are bound to the same output")
    terms = [bind.left[0] for bind in binds]
    solved = {
        name: _combination(row[len(rows) :], terms)
        for name, row in zip(unknowns, rows, strict=True)
    }
    order = [name for part in spec.parts for spelling in _spellings(part) for name in spelling]
    return {name: solved[name] for name in order if name in solved}


def _combination(coefficients: Sequence[Fraction], terms: Sequence[Expression]) -> Expression:
    """Return the sum of multiples of some terms; the last coefficient is added as it is."""
    place = terms[0][0].place
    times, plus = Item("*", None, place), Item("+", None, place)
    summands = [
        term if factor == 1 else (*term, Item("number", factor, place), times)
        for factor, term in zip(coefficients, terms, strict=False)
        if factor
    ]
    if coefficients[-1]:
        summands.append((Item("number", coefficients[-1], place),))
    return (*summands[0], *(item for summand in summands[1:] for item in (*summand, plus)))


def _at(expression: Expression, name: str | None) -> Fraction:
    """Return the value of an expression in which one name is 1, and the others are 0."""
    value = evaluate(expression, lambda item: Fraction(item.value == name))
    assert isinstance(value, Fraction)
    return value


def _is_linear(expression: Expression) -> bool:
    varies: list[bool] = []
    for item in expression:
        if item.op in ("name", "number"):
            varies.append(item.op == "name")
        elif item.op != "neg":
            right = varies.pop()
            left = item.op == "conj" or varies.pop()
            if {"*": left and right, "/": right, "^": left or right, "conj": True}.get(item.op):
                return False
            varies.append(left or right)
    return True
