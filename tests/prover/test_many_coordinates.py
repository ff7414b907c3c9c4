"""A SPEC that has nothing of a Montgomery curve: four coordinates, and its own Gröbner basis."""

import pytest

from isoproof.algebra import variety
from isoproof.prover.formulas import judge
from isoproof.prover.spec import Part, Spec

POINT = Part("the point", ("x3", "y3", "z3", "t3"), (1,))


def hadamard(x, y, z, t):
    return x + y + z + t, x - y + z - t, x + y - z - t, x - y - z + t


def squared(point):
    return hadamard(*(c**2 for c in point))


def times(p, q):
    return [a * b for a, b in zip(p, q, strict=True)]


def inverse(x, y, z, t):
    return y * z * t, x * z * t, x * y * t, x * y * z


class Inverse(Spec):
    name, domain, characteristics, straight_line = "inverse", "all", (), True
    inputs, parts = ("x", "y", "z", "t"), (POINT,)

    def expected(self, v):
        return [[1 / v[name] for name in self.inputs]]


class ThetaDoubling(Spec):
    """Doubling on the Kummer surface with null point (a : b : c : d) and dual (e : f : g : h)."""

    name, domain, straight_line, groebner_block = "theta", "a Jacobian", True, 4
    inputs, parts = (*"efgh", *"abcd", *"xyzt"), (POINT,)

    def relations(self, v):
        constants = squared([v[name] for name in "abcd"])
        return [v[name] ** 2 - value for name, value in zip("efgh", constants, strict=True)]

    def nonzero(self, v):
        return [v[name] for name in "abcdefgh"]

    def expected(self, v):
        null, point = [v[name] for name in "abcd"], squared([v[name] for name in "xyzt"])
        middle = times(inverse(*squared(null)), times(point, point))
        return [times(inverse(*null), hadamard(*middle))]


def test_all_coordinates_decide_where_a_point_vanishes():
    assert judge(lambda x, y, z, t: inverse(x, y, z, t), Inverse()).finding.exceptional == ()
    scaled = judge(lambda x, y, z, t: [(x - z) * c for c in inverse(x, y, z, t)], Inverse())
    assert scaled.finding.exceptional == ("it gives (0 : 0 : 0 : 0) when x - z = 0",)


def through_the_isogeny(last):
    def doubling(a, b, c, d, e, f, g, h, x, y, z, t):
        image = times(inverse(e, f, g, h), squared((x, y, z, t)))
        return times(times(inverse(a, b, c, d), squared(image)), (1, 1, 1, last))

    return doubling


def test_an_isogeny_and_its_dual_are_doubling_modulo_the_given_basis(monkeypatch):
    monkeypatch.setattr(variety, "_MAX_TERMS", 1000)  # the exceptional set outgrows either bound
    judged = judge(through_the_isogeny(1), ThetaDoubling())
    assert judged and "modulo the equations" in judged.finding.method
    assert judged.finding.exceptional[0].startswith("not determined within the limits")
    assert judge(through_the_isogeny(2), ThetaDoubling(), hints=False).verdict == "refuted"


def test_relations_that_are_no_groebner_basis_are_noticed():
    spec = ThetaDoubling()
    spec.inputs = (*"abcd", *"efgh", *"xyzt")
    with pytest.raises(ValueError, match="no Gröbner basis"):
        judge(through_the_isogeny(1), spec)
