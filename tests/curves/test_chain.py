import math

import pytest

from isoproof.curves import xonly
from isoproof.curves.chain import isogeny_chain
from isoproof.curves.strategy import Strategy
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.sage_isogeny import Quotient
from isoproof.params.generate import make_parameters
from isoproof.support.errors import InputError

# Even and odd exponents of 2, both signs, and steps of degree 3, 5 and 7.
PRIMES = ["2^4*3^3-1", "2^4*3^3+1", "2^5*3^3-1", "4*3^4*5^3-1", "2^6*7^2+1"]


def chain_of(params, basis, exponent, points, **options):
    curve = Montgomery(params.A, params.B)
    kernel = curve.mul(basis.prime ** (basis.exponent - exponent), basis.P)
    pairs = [xonly.point(point[0]) for point in points]
    generator, start = xonly.point(kernel[0]), xonly.curve(params.A)
    e, images = isogeny_chain(start, generator, basis.prime, exponent, pairs, **options)
    return kernel, e.a / e.c, [image.x / image.z for image in images]


@pytest.mark.parametrize("prime", PRIMES)
def test_every_length_agrees_with_sage(prime):
    params = make_parameters(prime)
    curve = Montgomery(params.A, params.B)
    for basis, other in (params.sidh, params.sidh[::-1]):
        points = [other.P, other.Q, other.difference]
        for exponent in range(1, basis.exponent + 1):
            kernel, a, images = chain_of(params, basis, exponent, points)
            generator = curve.to_sage(kernel)
            start = Quotient.trivial(curve, points)
            expected = start.modulo(generator, generator, 0, basis.prime**exponent)
            assert expected.has_model(a, images)
            assert not expected.has_model(a + 1, images)
            assert not expected.has_model(a, [*images[:2], images[2] + 1])


@pytest.mark.parametrize("split", [lambda h: 1, lambda h: h - 1], ids=["hold", "redo"])
def test_the_strategy_changes_no_result(split):
    params = make_parameters("4*3^4*5^3-1")
    for basis, other in (params.sidh, params.sidh[::-1]):
        length = basis.exponent
        strategy = Strategy(length, {h: split(h) for h in range(2, length + 1)})
        usual = chain_of(params, basis, length, [other.P])
        assert chain_of(params, basis, length, [other.P], strategy=strategy) == usual


def test_an_observer_sees_each_step():
    params = make_parameters("2^5*3^3-1")
    alice, bob = params.sidh
    steps = []
    _, a, (image,) = chain_of(params, alice, 5, [bob.P], observe=steps.append)
    assert [step.degree for step in steps] == [2, 4, 4]
    assert math.prod(step.degree for step in steps) == alice.order
    last = xonly.ac_from_a24(steps[-1].codomain)
    assert (last.a / last.c, steps[-1].images[0].x / steps[-1].images[0].z) == (a, image)


@pytest.mark.parametrize("prime", ["2^4*3^3-1", "2^5*3^3-1"])
def test_a_kernel_above_the_origin_is_refused(prime):
    params = make_parameters(prime)
    basis = params.sidh[0]
    with pytest.raises(InputError, match=r"holds \(0, 0\)"):
        isogeny_chain(xonly.curve(params.A), xonly.point(basis.Q[0]), 2, basis.exponent)
