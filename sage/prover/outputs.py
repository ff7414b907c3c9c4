"""Which values of a listing are the outputs of a SPEC, and how they convert to them."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from isoproof.algebra.program import Program
from isoproof.algebra.record import Recorder, Value
from isoproof.algebra.ring import Op, apply
from isoproof.prover.spec import Result, Spec
from isoproof.readers.listing import (
    Expression,
    Item,
    Listing,
    Operand,
    Place,
    Statement,
    evaluate,
    named,
    names,
)
from isoproof.readers.text import read_equations

# Two of these, left over at the end, give a curve that has no other name.
_CURVE_FORMS = {"A24plus": "A3 + 2*C3", "A24minus": "A3 - 2*C3", "C24": "4*C3"}


def _own_names(spec: Spec) -> set[str]:
    found = {name for result in spec.results for name in (*result.names, *result.aliases)}
    return found | {"f3"} if spec.miller_power else found


def is_output(bind: Statement, spec: Spec) -> bool:
    """Return whether a binding says what a name holds at the end, and not at the start."""
    own = _own_names(spec) - set(spec.inputs)
    return any(item.value in own for item in names(*bind.right))


def find(
    listing: Listing, spec: Spec, binds: Sequence[Statement], final: Callable[[Item], Value]
) -> tuple[dict[str, Operand], list[str]]:
    """Return the outputs by the SPEC's names, and remarks. `final` reads a name at the end."""
    assigned = listing.assigned()
    for item in names(*(bind.left[0] for bind in binds)):
        if item.value not in assigned:
            raise item.place.error(f"the formula never assigns {item.value}")
    stated: dict[str, Operand] = dict(_solve(binds, spec, final))
    for statement in listing.statements:
        if statement.keyword == "output":
            for (item,), expression in zip(statement.left, statement.right, strict=True):
                if item.value not in _own_names(spec):
                    raise item.place.error(
                        f"{spec.name} has no output {item.value}; {_wanted(spec)}"
                    )
                if item.value in stated:
                    raise item.place.error(f"the output {item.value} is given twice")
                stated[item.value] = evaluate(expression, final)
    # A name that is bound to one output is not also the output of its own name.
    taken = {item.value for bind in binds for item in names(*bind.left)}
    available = {name for name in assigned if name not in taken}

    def value(name: str) -> Operand:
        return stated[name] if name in stated else final(named(name, listing.end)[0])

    found, notes = {}, []
    for result in spec.results:
        if result.names == ("A3", "C3") and not {"A3", "C3"} & {*stated, *available}:
            curve = _curve_binds({name: assigned[name] for name in available})
            stated |= _solve(curve, spec, final)
            notes += [f"at the end, {' and '.join(b.text for b in curve)}"] if curve else []
        chosen = _spelling(result, set(stated), available)
        if result.up_to_constant and spec.miller_power and _gives_f(result, stated, available):
            found["f"] = value("f3" if "f3" in stated else "f")
            notes.append("a conjugate counts as an inverse, which it is up to a factor in F_p")
            continue
        if not chosen and result.optional:
            continue
        missing = [name for name in chosen or result.names if name not in {*stated, *available}]
        if missing and not (result.affine and missing == [result.names[-1]]):
            raise listing.end.error(f"missing output {missing[0]}; {_wanted(spec)}")
        for name, spelled in zip(result.names, chosen, strict=True):
            found[name] = Fraction(1) if spelled in missing else value(spelled)
    if not found:
        raise listing.end.error(f"missing output; {_wanted(spec)}")
    return found, notes


def _gives_f(result: Result, stated: Mapping[str, Operand], assigned: set[str]) -> bool:
    """Return whether a Miller step updates f, so that N and D are at most its temporaries."""
    return "f3" in stated or ("f" in assigned and not stated.keys() & set(result.names))


def _wanted(spec: Spec) -> str:
    joiner = " or " if all(result.optional for result in spec.results) else " and "
    return f"{spec.name} asks for " + joiner.join(", ".join(r.names) for r in spec.results)


def _spelling(result: Result, stated: set[str], assigned: set[str]) -> tuple[str, ...]:
    """Return the names or the aliases of a result: those that the formula has more of, if any."""

    def score(spelling: tuple[str, ...]) -> tuple[int, int]:
        return len(stated & set(spelling)), len(assigned & set(spelling))

    best = max((result.names, result.aliases), key=score)
    return best if any(score(best)) else ()


def _curve_binds(unread: Mapping[str, bool]) -> list[Statement]:
    for mark in ("'", ""):
        present = [name + mark for name in _CURVE_FORMS if name + mark in unread]
        if len(present) == 2 and any(unread[name] for name in present):
            text = ", ".join(f"{name} = {_CURVE_FORMS[name.rstrip(mark)]}" for name in present)
            return read_equations(text, "the codomain")
    return []


def _solve(
    binds: Sequence[Statement], spec: Spec, final: Callable[[Item], Value]
) -> dict[str, Value]:
    """Return the outputs, from bindings that give some names as linear functions of them."""
    unknowns = list(dict.fromkeys(item.value for bind in binds for item in names(*bind.right)))
    rows = []
    for bind in binds:
        ((item,),), (expression,) = bind.left, bind.right
        if not _is_linear(expression) or any(
            i.value not in _own_names(spec) for i in names(expression)
        ):
            raise item.place.error("bind an output to a linear function of the SPEC's outputs")
        offset, value = _at(expression, None), final(item)
        slopes = [_at(expression, name) - offset for name in unknowns]
        rows.append((slopes, value - _scaled(value.lift(1), offset) if offset else value))
    for column, name in enumerate(unknowns):
        pivot = next((i for i in range(column, len(rows)) if rows[i][0][column]), None)
        if pivot is None:
            raise binds[-1].left[0][0].place.error(f"the bindings do not determine {name}")
        rows[column], rows[pivot] = rows[pivot], rows[column]
        top, value = rows[column]
        for i, (row, other) in enumerate(rows):
            if i != column and (factor := row[column] / top[column]):
                remainder = [mine - factor * its for mine, its in zip(row, top, strict=True)]
                rows[i] = remainder, other - _scaled(value, factor)
    if len(rows) > len(unknowns):
        raise binds[-1].left[0][0].place.error("two names are bound to the same output")
    return {name: _scaled(rows[i][1], 1 / rows[i][0][i]) for i, name in enumerate(unknowns)}


def _scaled(value: Value, factor: Fraction) -> Value:
    return value * factor.numerator / factor.denominator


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


def quotient_form(program: Program, power: int, place: Place) -> Program:
    """Return a Miller step that gives f ← f^power·N·conj(D) as one that gives N and D."""
    recorder = Recorder()
    inputs = {name: recorder.input(name, kind) for name, kind in program.inputs}
    if "f" not in inputs:
        raise place.error("f must be computed from the f before the step")
    one = inputs["f"].lift(1)
    nodes: list[tuple[Value, Value | None]] = [(value, None) for value in inputs.values()]
    for op, args, constants, _ in program.steps:
        above, below = [nodes[i][0] for i in args], [nodes[i][1] for i in args]
        filled = [one if value is None else value for value in below]
        if op is Op.CONJ:
            nodes.append((filled[0], above[0]))
        elif all(value is None for value in below):
            nodes.append((apply(op, above, constants, one), None))
        elif op in (Op.MUL, Op.SQR, Op.INV):
            nodes.append((apply(op, above, (), one), apply(op, filled, (), one)))
        elif op in (Op.NEG, Op.SCALE, Op.HALF):
            nodes.append((apply(op, above, constants, one), filled[0]))
        else:
            raise place.error("a conjugate may only be a factor of f, not a term of a sum")
    found = {name: nodes[node] for name, node in program.outputs}
    numerator, denominator = found.pop("f")
    if any(below is not None for _, below in found.values()):
        raise place.error("a conjugate may only be a factor of f, not a part of the point")
    scaled = inputs["f"] ** power * (one if denominator is None else denominator)
    values = {name: above for name, (above, _) in found.items()}
    return recorder.program(values | {"N": numerator, "D": scaled}).pruned()
