import pytest

from isoproof.curves import xonly
from isoproof.curves.ladders import doublings, ladder, three_point_ladder
from isoproof.curves.xonly import XZ, CurveAC
from isoproof.oracles.group_law import Montgomery
from isoproof.params.generate import make_parameters
from isoproof.support.seeded import Stream

TOYS = ["2^4*3^3-1", "2^4*3^3+1"]


def affine_x(pair):
    assert pair.x or pair.z
    return pair.x / pair.z if pair.z else None


def x_of(point):
    return point and point[0]


@pytest.mark.parametrize("prime", TOYS)
def test_ladder_on_every_multiple_of_scaled_inputs(prime):
    params = make_parameters(prime)
    curve, scale = Montgomery(params.A, params.B), params.field.element(3, 5)
    e = xonly.a24_from_ac(CurveAC(params.A * scale, scale))
    alice, bob = params.sidh
    origin = curve.mul(alice.order // 2, alice.Q)
    assert origin[0] == 0
    for point in (curve.add(alice.P, bob.P), alice.Q, origin, None):
        pair = XZ(point[0] * scale, scale) if point else XZ(scale, 0 * scale)
        multiple = curve.mul(-3, point)
        for k in range(-3, params.exponent + 3):
            assert affine_x(ladder(k, pair, e)) == x_of(multiple)
            multiple = curve.add(multiple, point)


@pytest.mark.parametrize("prime", TOYS)
def test_three_point_ladder_on_every_secret_and_beyond(prime):
    params = make_parameters(prime)
    curve, a24 = Montgomery(params.A, params.B), (params.A + 2) / 4
    for basis in params.sidh:
        for k in [*range(2 * basis.order + 1), Stream("long").below(2**90)]:
            got = three_point_ladder(k, *map(xonly.point, basis.triple), a24)
            assert affine_x(got) == curve.add(basis.P, curve.mul(k, basis.Q))[0]


def test_doublings():
    params = make_parameters(TOYS[0])
    curve, q = Montgomery(params.A, params.B), params.sidh[0].Q
    for count in (0, 1, 6):
        got = doublings(xonly.point(q[0]), count, (params.A + 2) / 4)
        assert [affine_x(pair) for pair in got] == [x_of(curve.mul(2**i, q)) for i in range(count)]
