"""The search for rare carries, and the model of the kernels that guides it."""

from functools import reduce
from operator import or_
from types import SimpleNamespace

import pytest

from isoproof.fields.extension import EXTENSIONS
from isoproof.fields.fp2 import Fp2
from isoproof.gen.c.kernels.catalogue import field_kernels
from isoproof.gen.c.kernels.routine import Modulus
from isoproof.gen.vectors.families import _carries
from isoproof.gen.vectors.families._rows import Kernel, Run
from isoproof.gen.vectors.family import Context
from isoproof.support.seeded import Stream

# Modulo a limb these are -1, 1 and neither; the last has no spare bit.
PRIMES = [2**127 - 1, 2**66 * 3**41 * 5 + 1, 2**128 - 159]
FIELDS = [(p, extension) for p in PRIMES for extension in EXTENSIONS if extension.applies(p)]


def prepared(p, extension, name):
    modulus, field = Modulus(p, 64), Fp2(p, extension)
    context = Context(SimpleNamespace(p=p, field=field))
    return context, Kernel(field_kernels(modulus, extension)[name], modulus)


@pytest.mark.parametrize(("p", "extension"), FIELDS)
def test_the_model_multiplies_the_operands_that_are_found(monkeypatch, p, extension):
    monkeypatch.setattr(_carries, "_TRIALS", 40)
    for name in ("fp2_mul", "fp2_sqr"):
        context, kernel = prepared(p, extension, name)
        found = list(_carries.carrying(context, name))
        assert found
        for form, held in found:
            a, b = (context.field.element(*map(form.element, x)) for x in (held[:2], held[-2:]))
            values = Run(kernel, held).values
            result = tuple(form.element(values[node]) for node in kernel.routine.results)
            assert result == context.field.coordinates(a * b)


def test_the_search_raises_the_carries_of_random_operands_and_more():
    p, extension = FIELDS[-1]
    context, kernel = prepared(p, extension, "fp_mul")
    stream = Stream("random operands")
    usual = reduce(or_, (Run(kernel, [stream.below(p) for _ in "ab"]).carries for _ in range(2000)))
    found = [held for _, held in _carries.carrying(context, "fp_mul")]
    aimed = reduce(or_, (Run(kernel, held).carries for held in found))
    assert len(found) < 20
    assert usual & aimed == usual != aimed


def test_the_first_operand_is_one_that_is_admitted():
    context, _ = prepared(*FIELDS[0], "fp_sqr")
    found = list(_carries.carrying(context, "fp_sqr", lambda a: a % 3 == 0))
    assert {form.element(held[0]) % 3 for form, held in found} == {0}
