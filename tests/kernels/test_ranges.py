"""The range analysis, against every value that a small case can take."""

import itertools
from math import prod

from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

from isoproof.fields.extension import EXTENSIONS, extension_named
from isoproof.gen.c.kernels.catalogue import field_kernels
from isoproof.gen.c.kernels.ranges import Polynomial, Unknown
from isoproof.gen.c.kernels.routine import (
    ConditionalSub,
    Difference,
    Half,
    Load,
    Modulus,
    Montgomery,
    Sum,
    Wide,
)

UNKNOWNS = (Unknown(0, 5), Unknown(1, 8), Unknown(2, 3))
MONOMIALS = [m for k in range(3) for m in itertools.combinations_with_replacement(UNKNOWNS, k)]


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(MONOMIALS), st.integers(-9, 9)))
def test_bounds_hold_on_the_whole_box(terms):
    points = itertools.product(*(range(u.bound + 1) for u in UNKNOWNS))
    values = [sum(c * prod(x[u.number] for u in m) for m, c in terms.items()) for x in points]
    polynomial = Polynomial(terms)
    assert polynomial.lower_bound() <= min(values) <= max(values) <= polynomial.upper_bound()
    if all(len(set(monomial)) == len(monomial) for monomial in terms):
        assert (polynomial.lower_bound(), polynomial.upper_bound()) == (min(values), max(values))


def test_correlated_factors_are_bounded_together():
    a, b = (Polynomial({(Unknown(i, 100),): 1}) for i in range(2))
    total = Polynomial.combination([(1, a), (1, b)])
    difference = Polynomial.combination([(1, a), (-1, b)], 100)
    assert (total * difference).upper_bound() == 150 * 150  # not 200 * 200


def value_of(node, values, modulus):
    p = modulus.p
    match node:
        case Sum():
            return node.offset + sum(c * values[term] for c, term in node.terms)
        case Difference():
            difference = values.get(node.left, 0) - values[node.right]
            return difference + node.wrap * (difference < 0)
        case ConditionalSub():
            return values[node.value] - node.step * (values[node.value] >= node.step)
        case Half():
            return (values[node.value] + values[node.value] % 2 * p) // 2
        case Wide():
            return sum(values[a] * values[b] for a, b in node.pairs)
    total = values.get(node.addend, 0) + sum(values[a] * values[b] for a, b in node.pairs)
    q = -total * pow(p, -1, modulus.radix) % modulus.radix or modulus.radix  # the larger choice
    return (total + q * p) // modulus.radix


def check_against_program(routine, values, modulus):
    """The results stand for those of the routine's program, which is run on fractions."""
    loads = (mpq(values[node], modulus.radix) for node in values if isinstance(node, Load))
    names = (name for name, _ in routine.program.inputs)
    expected = routine.program.run(dict(zip(names, loads, strict=True))).values()
    for node, result in zip(routine.results, expected, strict=True):
        assert (values[node] - result * modulus.radix).numerator % modulus.p == 0, routine.name


def test_every_node_stays_in_its_range_and_the_results_are_the_programs():
    """Limbs of two to four bits make every case of spare bits small enough to exhaust."""
    checked = 0
    for modulus in (Modulus(7, 3), Modulus(5, 2), Modulus(13, 2), Modulus(5, 4), Modulus(5, 7)):
        for extension in (e for e in EXTENSIONS if e.applies(modulus.p)):
            for routine in field_kernels(modulus, extension).values():
                loads = [node for node in routine.nodes if isinstance(node, Load)]
                if prod(node.bound + 1 for node in loads) > 3000:
                    continue
                for inputs in itertools.product(*(range(node.bound + 1) for node in loads)):
                    values = dict(zip(loads, inputs, strict=True))
                    for node in routine.nodes[len(loads) :]:
                        values[node] = value_of(node, values, modulus)
                        assert 0 <= values[node] <= node.bound, (routine.name, modulus, inputs)
                    check_against_program(routine, values, modulus)
                    checked += 1
    assert checked > 50_000


def test_a_product_subtracts_only_when_the_prime_leaves_no_room():
    def kinds(p):
        product = field_kernels(Modulus(p, 64), extension_named("OEF_x2+1"))["fp2_mul"]
        return [type(node) for node in product.nodes]

    assert kinds(2**216 * 3**137 - 1).count(Montgomery) == 2
    assert ConditionalSub not in kinds(2**216 * 3**137 - 1)
    assert ConditionalSub in kinds(2**64 - 189)
