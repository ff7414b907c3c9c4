"""Whichever output of a formula is changed or zeroed, a proof that lists the formula fails."""

import contextlib
import dataclasses
import types

import pytest

from isoproof.algebra.formula import flatten
from isoproof.claims import runner
from isoproof.fields.extension import extension_named
from isoproof.prover.builtin import all_formulas
from isoproof.prover.finding import Verdict

FAULTS = {"plus 1": lambda value: value + 1, "zero": lambda value: value - value}
PROOFS = [claim for claim in runner.select() if claim.expect is Verdict.PROVED]


def with_fault(formula, function, places, fault):
    def faulty(*arguments, **named):
        values = enumerate(flatten(function(*arguments, **named)))
        leaves = (fault(value) if i in places else value for i, value in values)
        results = [shape.pack(leaves) for shape in formula.results]
        return results[0] if len(results) == 1 else tuple(results)

    return faulty


@contextlib.contextmanager
def broken(formula, places, fault):
    """Put a fault into some outputs, for all who call the function or read its program."""
    function, (operation, _, field) = formula.function, formula.name.partition(":")
    with pytest.MonkeyPatch.context() as patch:
        if field:
            # A field's claim goes through all its formulas; the sound ones would only cost time.
            changed = dataclasses.replace(
                formula, function=with_fault(formula, function, places, fault)
            )
            patch.setitem(vars(extension_named(field)), "formulas", {operation: changed})
        else:
            # Tables and other modules hold the function itself, so its code is what must change.
            sound = types.FunctionType(function.__code__, function.__globals__)
            patch.setitem(function.__globals__, "faulty", with_fault(formula, sound, places, fault))
            names = ", ".join(shape.name for shape in formula.parameters)
            patch.setattr(function, "__code__", eval(f"lambda {names}: faulty({names})").__code__)
            patch.delitem(vars(formula), "program")
        yield


def fails(claim):
    try:
        return claim.check().verdict is not claim.expect
    except (ZeroDivisionError, AssertionError):  # which the runner reports as failures too
        return True


@pytest.fixture(scope="module", autouse=True)
def programs():
    """Record every program now, so that none is recorded with another formula's fault."""
    return [formula.program for formula in all_formulas().values()]


@pytest.mark.parametrize("formula", all_formulas().values(), ids=all_formulas())
def test_a_proof_notices_each_fault(formula):
    proofs = [c for c in PROOFS if formula.name in (listed.name for listed in c.formulas)]
    proofs.sort(key=lambda claim: len(claim.formulas))  # a claim about few formulas is quick
    outputs, unnoticed = [name for name, _ in formula.program.outputs], []
    faults = [([i], kind) for i in range(len(outputs)) for kind in FAULTS]
    # With all outputs 0, a comparison of cross products would hold.
    for places, kind in [*faults, (range(len(outputs)), "zero")]:
        with broken(formula, places, FAULTS[kind]):
            if not any(map(fails, proofs)):
                unnoticed.append(([outputs[i] for i in places], kind))
    assert not unnoticed


@pytest.mark.parametrize("name", ["x_dbl_add", "norm:OEF_x2+1"])
def test_a_change_that_is_none_fails_no_proof(name):
    formula = all_formulas()[name]
    proofs = [claim for claim in PROOFS if formula in claim.formulas]
    with broken(formula, [0], lambda value: value):
        assert proofs and not any(map(fails, proofs))
