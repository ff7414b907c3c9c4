from fractions import Fraction
from typing import Generic, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.algebra.counting import Cost, Tally, Unit
from isoproof.algebra.formula import Formula, flatten
from isoproof.algebra.record import Recorder
from isoproof.algebra.ring import Base, Kind, Pair, R, conj, constant, half, sum_of_products
from isoproof.fields.extension import extension_named
from isoproof.fields.fp2 import Fp2
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream


def everything(x, y):
    return [
        (x + y) ** 2 - x * y,
        -x + 7 * y - y * -3,
        half(x) + y / 8 + x / 3,
        2 - x + (1 + y) ** 5,
        3 / y + y**-2 + x**0 + 0 * x,
        sum_of_products((-1, x, y), (1, y, y), (-1, x, x)),
        constant(5, x),
    ]


def recorded(function, *kinds):
    recorder = Recorder()
    inputs = [recorder.input(f"x{i}", kind) for i, kind in enumerate(kinds)]
    return recorder.program({f"y{i}": y for i, y in enumerate(flatten(function(*inputs)))})


@given(st.fractions(), st.fractions().filter(bool))
def test_a_program_computes_what_its_function_does(x, y):
    program = recorded(everything, Kind.FP2, Kind.FP2)
    assert list(program.run({"x0": x, "x1": y}).values()) == everything(x, y)


def test_a_counted_run_has_the_values_of_a_plain_one_and_the_cost_of_the_program():
    def function(x, y):
        return [*everything(x, y), conj(x)]

    field, tally, stream = Fp2(433, extension_named("EFN_x2-x-1")), Tally(), Stream("count")
    x, y = field.random(stream), field.random(stream)
    assert function(tally.value(x), tally.value(y)) == [*everything(x, y), x**433]
    assert tally.cost == recorded(function, Kind.FP2, Kind.FP2).cost


@pytest.mark.parametrize(
    ("function", "cost"),
    [
        (lambda x: x * x, "1S"),
        (lambda x: 2 * x, "1a"),
        (lambda x: 3 * x, "2a"),
        (lambda x: 4 * x, "1h"),
        (lambda x: 5 * x, "1a + 1h"),
        (lambda x: -6 * x, "4a"),
        (lambda x: cas.ZZ(16) * x, "1h"),
        (lambda x: x**5, "1M + 2S"),
        (lambda x: 1 / conj(x), "1I + 1c"),
        (lambda x: sum_of_products((-1, x, x), (-1, x, x)), "2M + 2a"),
        (lambda x: 1 * x, "0"),
    ],
)
def test_costs(function, cost):
    assert str(recorded(function, Kind.FP2).cost) == cost


def test_mixed_costs_keep_the_fields_apart():
    program = recorded(lambda z, t: (z * t + t * t) * z + conj(t), Kind.FP2, Kind.FP)
    assert str(program.cost) == "1M + 2m + 1s + 2a_p"
    assert program.cost.of(Unit.MUL, Kind.FP) == 2
    assert str(program.cost - 2 * Cost({(Kind.FP, Unit.SQR): 1})) == "1M + 2m - 1s + 2a_p"


def test_pruning_drops_only_dead_steps():
    program = recorded(lambda x, y: [x * y, x + y, x - y][1] ** 2, Kind.FP2, Kind.FP2)
    assert str(program.cost) == "1M + 1S + 2a"
    assert str(program.pruned()) == "t0 = x0 + x1\nt1 = t0^2\ny0 = t1"
    assert program.pruned().run({"x0": Fraction(2), "x1": Fraction(3)}) == {"y0": 25}


@pytest.mark.parametrize("function", [lambda x: x if x else -x, lambda x: x if x == 0 else -x])
def test_a_branch_cannot_be_recorded(function):
    with pytest.raises(InputError, match="straight-line"):
        recorded(function, Kind.FP2)


class Line(NamedTuple, Generic[R]):
    slope: Base
    at: Pair[R]


def test_a_signature_gives_the_shape_of_a_program():
    def function(line: Line[R], t: Pair[Base]) -> tuple[R, Base]:
        return line.at.c0 * line.slope, t.c0 * t.c1

    program = Formula("function", function, "").program
    assert program.inputs == (
        ("line.slope", Kind.FP),
        ("line.at.c0", Kind.FP2),
        ("line.at.c1", Kind.FP2),
        ("t.c0", Kind.FP),
        ("t.c1", Kind.FP),
    )
    kinds = {name: program.kind(node) for name, node in program.outputs}
    assert kinds == {"out0": Kind.FP2, "out1": Kind.FP}
