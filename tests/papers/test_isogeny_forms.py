import itertools

import pytest

from isoproof.algebra import cas
from isoproof.curves import above_origin, odd_forms, xonly
from isoproof.curves.xonly import XZ
from isoproof.support.errors import InputError


def test_a_kernel_of_order_two():
    field = cas.GF(431)
    e, point = xonly.curve(field(6)), xonly.point(field(5))
    with pytest.raises(InputError, match="another point of order 2"):
        above_origin.two_power_isogeny(e, xonly.point(field(0)), 1)
    alpha = field(8).sqrt() - 3
    (a, c), (image,) = above_origin.two_power_isogeny(e, xonly.point(alpha), 1, [point])
    assert (a / c, image.x / image.z) == (2 - 4 * alpha**2, 5 * (5 * alpha - 1) / (5 - alpha))


def test_a_kernel_polynomial_without_rational_roots():
    field, checked = cas.GF(101), 0
    for a in map(field, range(3, 30)):
        curve = cas.EllipticCurve([0, a, 0, 1, 0])
        for isogeny in curve.isogenies_prime_degree(7):
            h = isogeny.kernel_polynomial()
            if not h.is_irreducible():
                continue
            checked += 1
            scaled, velu = [5 * c for c in h], isogeny.x_rational_map()
            new_a, c = odd_forms.kohel_curve(xonly.curve(a), scaled)
            other = cas.EllipticCurve([0, new_a / c, 0, 1, 0])
            assert other.j_invariant() == isogeny.codomain().j_invariant()
            for x in map(field, range(0, 101, 10)):
                top, bottom = odd_forms.kohel_point(XZ(2 * x, field(2)), scaled)
                assert top / bottom == (velu(x) - velu(0)) / (velu(1) - velu(0))
    assert checked


@pytest.mark.parametrize("form", [odd_forms.simultaneous_images, odd_forms.low_storage_images])
def test_every_x_has_an_image_and_the_kernel_goes_to_infinity(form):
    field = cas.GF(419)
    curve = cas.EllipticCurve(field, [1, 0])
    by_order = {point.order(): point for point in sorted(curve.points())}
    points = [XZ(field(1), field(0)), *map(xonly.point, field)]
    for degree in (3, 5, 7, 15, 35):
        generator = by_order[degree]
        kernel = {(i * generator)[0] for i in range(1, degree)}
        images = form(degree, xonly.point(generator[0]), xonly.CurveA24(field(2), field(4)), points)
        assert all(map(any, images))
        at_infinity = itertools.compress(points, (not image.z for image in images))
        assert {p.x for p in at_infinity if p.z} == kernel and not images[0].z
