"""The vectors' oracles, against Sage's own isogenies and SIKE's official files."""

import re

import pytest

from isoproof.ctests.kat import Drbg
from isoproof.gen.vectors.families._curves import Draw, generic_curve
from isoproof.gen.vectors.families.sike_compressed import LENGTHS
from isoproof.gen.vectors.family import Context
from isoproof.oracles.compressed_sike import SikeFormat
from isoproof.oracles.group_law import Montgomery
from isoproof.oracles.pari_curve import x_multiple
from isoproof.oracles.velu import isogeny
from isoproof.oracles.x_line import j_invariant
from isoproof.params.generate import make_parameters
from isoproof.protocols.sike import scalar, shake


@pytest.mark.parametrize(
    ("degree", "steps", "above_origin"),
    [(2, 1, False), (4, 1, False), (2, 5, False), (3, 3, False), (15, 1, False), (2, 3, True)],
)
def test_codomain_and_images_are_sage_s_up_to_isomorphism(degree, steps, above_origin):
    context = Context(make_parameters("2^5*3^3*5*3-1"))
    draw, field, a = Draw(context, "test"), context.field, generic_curve(context)
    kernel = draw.of_order(a, degree, steps)
    if above_origin:
        a, basis = context.params.A, next(b for b in context.params.bases if b.prime == 2)
        kernel = x_multiple(a, basis.order // 2**steps, basis.Q[0])
    curve = Montgomery(a, context.params.B)
    points = [curve.sage.lift_x(curve.b * x) for x in (draw.of_order(a, 3, 3), draw.of_order(a, 5))]
    theirs = curve.sage.isogeny(curve.sage.lift_x(curve.b * kernel), algorithm="factored")
    assert theirs.degree() == degree**steps

    xs = [curve.from_sage(point)[0] for point in points]
    codomain, images = isogeny(a, kernel, degree, steps, xs)
    assert j_invariant(codomain) == theirs.codomain().j_invariant()
    model = Montgomery(codomain, field(1))
    assert any(
        images == [(image := model.from_sage(iso(theirs(point)))) and image[0] for point in points]
        for iso in theirs.codomain().isomorphisms(model.sage)
    )


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("p434", 350),
        pytest.param("p503", 407, marks=pytest.mark.slow),
        pytest.param("p610", 491, marks=pytest.mark.slow),
        pytest.param("p751", 602, marks=pytest.mark.slow),
    ],
)
def test_the_ciphertexts_of_compressed_sike_have_the_official_sign(shared, name, length):
    params, text = make_parameters(name), (shared / f"data/kat/PQCkemKAT_{length}.rsp").read_text()
    two, three = params.sidh
    oracle, (n, size, bits) = SikeFormat(params.field.sage, two, three), LENGTHS[three.exponent]
    columns = (re.findall(rf"^{key} = (\w+)", text, re.M)[:6] for key in ("seed", "pk", "ct"))
    for seed, pk, ct in zip(*(map(bytes.fromhex, column) for column in columns), strict=True):
        *_, message = map(Drbg(seed).draw, (n, (two.exponent + 7) // 8, n))
        _, parts = oracle.ephemeral_key(3 * scalar(shake(message + pk, size), bits))
        assert parts.encoded() == ct[:-n]
