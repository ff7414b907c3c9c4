"""Make the listings of a program: every path, under each convention that it leaves open."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from isoproof.readers.c.caller import Caller, Output, keeps_state
from isoproof.readers.c.machine import Machine
from isoproof.readers.c.memory import Layout
from isoproof.readers.c.paths import Path, explore, item_of
from isoproof.readers.c.program import Program
from isoproof.readers.c.signatures import Signatures
from isoproof.readers.c.statics import never_changes
from isoproof.readers.c.trust import Restart, Trust
from isoproof.readers.c.values import Element, OpaqueError, Unknown
from isoproof.readers.listing import Expression, Listing, Reading, Statement, named, names
from isoproof.support.errors import InputError

MAX_STEPS = 2_000_000  # on all paths together


class _Run(NamedTuple):
    """One path, and the elements that it leaves."""

    path: Path
    caller: Caller
    outputs: dict[str, Output]


class Reader:
    """Reads the chosen functions of a program."""

    def __init__(self, program: Program) -> None:
        self.program, self.options = program, program.options
        self.functions = program.chosen(self.options.functions)
        self.signatures = Signatures(self.options.operations)
        self.layouts = self.signatures.layouts([function for _, function in self.functions])
        self.order_matters = False

    def readings(self) -> list[Reading]:
        """Return one reading, or two if calls may put their result first or last."""
        readings, errors = [], []
        given = self.options.output_first
        for first in (True, False) if given is None else (given,):
            try:
                readings.append(self._at_the_right_level(first))
            except InputError as error:
                errors.append(error)
            if not self.order_matters:
                break
        if not readings:
            raise errors[0]
        return readings

    def _at_the_right_level(self, first: bool) -> Reading:
        """Read with whole elements, unless the code or the bindings take them apart."""
        whole, *others = self.layouts
        try:
            reading = self._for_either_truth(whole, first)
        except InputError as error:
            for layout in others:
                try:
                    reading = self._for_either_truth(layout, first)
                except InputError as finer:
                    # If coordinates explain what whole elements did not, the cause lies further on.
                    if isinstance(error, OpaqueError) and not isinstance(finer, OpaqueError):
                        raise finer from None
                    break
                if not _has_part(_inputs(reading), of=self.options.bound):
                    return reading
            raise error from None
        if others and _has_part(self.options.bound, of=_inputs(reading)):
            return self._for_either_truth(others[0], first)
        return reading

    def _for_either_truth(self, layout: Layout, first: bool) -> Reading:
        """Read with true as all ones; where nothing says so, it must make no difference."""
        trust, reading = self._read(layout, first, "mask")
        if trust.truth_matters is not None:
            other_trust, other = self._read(layout, first, "bit")
            if steps_of(reading) != steps_of(other):
                function, place = trust.truth_matters
                name, operation = function.written, trust.by_name.get(function.written, "is_zero")
                raise place.error(
                    f"the result depends on whether true is 1 or all ones for {name}; give the "
                    f"file that defines it, or say it with --op {name}={operation}:bit or :mask"
                )
            trust.remarks |= other_trust.remarks
            trust.bad_masks |= other_trust.bad_masks
        return tuple(replace(listing, notes=trust.notes()) for listing in reading)

    def _read(self, layout: Layout, first: bool, truth: str) -> tuple[Trust, Reading]:
        trust = Trust(self.program, self.options, self.signatures, first, truth)
        while True:
            try:
                return trust, self._listings(trust, self._runs(trust, layout))
            except Restart:
                pass
            finally:
                self.order_matters |= trust.order_matters

    def _runs(self, trust: Trust, layout: Layout) -> list[_Run]:
        steps = 0

        def run(path: Path) -> _Run:
            nonlocal steps
            machine = Machine(trust, layout, path)
            caller = machine.run(self.functions)
            steps += machine.steps
            if steps > MAX_STEPS:
                raise machine.here.error(f"more than {MAX_STEPS:,} steps on all paths together")
            outputs = {
                name: output._replace(value=machine.element(output.value, output.place))
                for name, output in caller.outputs.items()
                if not self._is_padding(name, output)
            }
            return _Run(path, caller, outputs)

        runs = [done for _, done in explore(run)]
        self._refuse_state(trust, [done.caller for done in runs])
        for pair in self.options.aliases:
            if pair not in runs[0].caller.aliased:
                raise InputError(f"--alias {'='.join(pair)}: no function has both as parameters")
        return runs

    def _is_padding(self, name: str, output: Output) -> bool:
        """Return whether this may be past the end of an array whose length had to be guessed."""
        unset = isinstance(output.value, Unknown) and output.value.unset
        return unset and self.program.is_fragment and name.endswith("]") and "." in name

    def _refuse_state(self, trust: Trust, callers: Sequence[Caller]) -> None:
        """Refuse a global that one call writes and the next reads, on whichever paths."""
        blocks = [item for caller in callers for item in caller.globals.items()]
        written = {(variable, offset) for variable, block in blocks for offset in block.written}
        for caller in callers:
            for (variable, offset), place in caller.read_first.items():
                if (variable, offset) in written:
                    raise place.error(keeps_state(variable.name))
        for variable, _ in blocks:
            if variable in trust.hidden and not never_changes(variable, trust):
                user = trust.hidden[variable].written
                raise variable.place.error(
                    f"{variable.name} is also used by {user}, which is not read line by line"
                )

    def _listings(self, trust: Trust, runs: Sequence[_Run]) -> Reading:
        computed = (i.value for run in runs for s in run.path.statements for i in names(*s.right))
        known = {*computed, *(name.removesuffix("[0]") for name in self.options.bound)}
        origins = {name: output.origin for run in runs for name, output in run.outputs.items()}
        end, listings = self.program.end, []
        for path, caller, outputs in runs:
            values = {}
            for name, origin in origins.items():
                output = outputs.get(name)
                if (
                    name not in caller.outputs and origin and origin in known
                ):  # only other paths change it
                    values[name] = named(origin, end)
                elif output is not None and isinstance(output.value, Element):
                    # The copy of a struct may carry members along that have no meaning here.
                    source = output.value.name
                    carried = self.options.bound and "." in source and not {source, origin} & known
                    if not carried:
                        values[name] = (item_of(output.value, output.place),)
            left = tuple(
                named(name, outputs[name].place if name in outputs else end) for name in values
            )
            last = [Statement("compute", left, tuple(values.values()))] if values else []
            statements = tuple(self._spelled(s, trust.indexed) for s in (*path.statements, *last))
            visible = tuple(self._spelling(name, trust.indexed) for name in values)
            handed_on = frozenset(
                self._spelling(name, trust.indexed)
                for name, output in caller.outputs.items()
                if any(output is read for read in caller.handed_on)
            )
            listings.append(
                Listing(statements, end, visible=visible, handed_on=handed_on, doubt=path.doubt)
            )
        return tuple(listings)

    def _spelling(self, name: str, indexed: Collection[str]) -> str:
        """Return `k[0]` for what k points at, if the code or the bindings treat k as an array."""
        is_array = name.rpartition(":")[2] in indexed and name not in self.options.bound
        return f"{name}[0]" if is_array or f"{name}[0]" in self.options.bound else name

    def _spelled(self, statement: Statement, indexed: Collection[str]) -> Statement:
        def respelled(expression: Expression) -> Expression:
            return tuple(
                item._replace(value=self._spelling(item.value, indexed))
                if item.op == "name"
                else item
                for item in expression
            )

        left, right = (tuple(map(respelled, side)) for side in (statement.left, statement.right))
        return statement._replace(left=left, right=right)


def steps_of(reading: Reading) -> list[object]:
    """Return what each path computes, apart from where it is written and the notes on it."""
    return [
        (s.keyword, [[item[:2] for item in side] for side in (*s.left, *s.right)], listing.visible)
        for listing in reading
        for s in listing.statements
    ]


def _inputs(reading: Reading) -> set[str]:
    return {name for listing in reading for name in listing.free()}


def _has_part(candidates: Collection[str], of: Collection[str]) -> bool:
    """Return whether one of some names is that of a part of one of some others."""
    wholes = {name[: cut.start()] for name in candidates for cut in re.finditer(r"[.[]", name)}
    return not wholes.isdisjoint(of)
