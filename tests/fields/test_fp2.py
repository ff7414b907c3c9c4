import itertools

import pytest

from isoproof.algebra import cas
from isoproof.algebra.counting import Tally
from isoproof.algebra.ring import Pair
from isoproof.fields.extension import EXTENSIONS, Extension
from isoproof.fields.fp2 import Fp, Fp2
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream

ALL = [*EXTENSIONS, Extension(7, 0), Extension(-6, 0)]


def field_above(start, extension):
    p = cas.ZZ(start).next_prime(proof=False)
    while not extension.applies(p):
        p = p.next_prime(proof=False)
    return Fp2(p, extension)


@pytest.fixture(params=ALL, ids=lambda e: e.name)
def extension(request):
    return request.param


@pytest.mark.parametrize("start", [6, 256, 2**64, 2**440])
def test_formulas_on_coordinates_agree_with_sage(extension, start):
    field, stream = field_above(start, extension), Stream("fields", start)
    edges = [field.element(*c) for c in itertools.product((0, 1, -1), repeat=2)]
    for a in edges + [field.random(stream) for _ in range(4)]:
        b = field.random(stream)
        conjugate = a**field.p
        expected = {"sqr": a * a, "mul": a * b, "conj": conjugate}
        expected |= {"norm": a * conjugate, "trace": a + conjugate, "inverse": a and 1 / a}
        for name, item in extension.formulas.items():
            operation = name.split("_")[1] if name.startswith("c_") else name
            if a or operation != "inverse":
                got = item.function(*map(field.pair, (a, b)[: len(item.parameters)]))
                value = field.element(*got) if isinstance(got, Pair) else field(got)
                assert value == expected[operation], name


def test_the_basis_is_the_one_that_is_named(extension):
    field = field_above(100, extension)
    w = field.sage.gen()
    assert w**2 + extension.c1 * w + extension.c0 == 0
    basis = (1, w) if extension.basis == "polynomial" else (w, w**field.p)
    assert (field.element(1, 0), field.element(0, 1)) == basis
    assert field.element(*extension.one) == 1
    assert field.element(cas.ZZ(-1), field.base(2)) == 2 * basis[1] - basis[0]


@pytest.mark.parametrize("start", [4, 16])
def test_every_element_of_a_small_field(extension, start):
    field = field_above(start, extension)
    elements = {c: field.element(*c) for c in itertools.product(range(field.p), repeat=2)}
    squares = {z * z for z in elements.values()}
    for coordinates, z in elements.items():
        assert field.coordinates(z) == coordinates
        assert field.is_square(z) == (z in squares)
        root = field.sqrt(z)
        if z in squares:
            c0, c1 = field.coordinates(root)
            assert root * root == z and (c0 or c1) % 2 == 0
        else:
            assert root is None


def test_the_root_of_a_non_residue_of_the_prime_field():
    field = Fp2(431, Extension(1, 0))
    assert field.base.sqrt(7) is None
    assert field.coordinates(field.sqrt(field(7))) == (0, 431 - 83)
    assert field.coordinates(field.sqrt(field.element(3, 4))) == (2, 1)


@pytest.mark.parametrize("p", [5, 7, 17, 257])
def test_roots_in_the_prime_field(p):
    field = Fp(p)
    even_roots = {r * r % p: r for r in range(0, p, 2)}
    for x in range(p):
        assert field.sqrt(x) == even_roots.get(x)
        assert field.is_square(field(x)) == (x in even_roots)


def test_bytes_are_little_endian_coordinates():
    field = Fp2(433, Extension(-1, -1))
    assert field.encode(field.element(258, 432)) == bytes.fromhex("0201b001")
    assert field.decode(bytes.fromhex("0201b001")) == field.element(258, 432)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("af010000", "not below p"), ("00000080", "not below p"), ("000000", "4 bytes, not 3")],
)
def test_other_bytes_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Fp2(431, Extension(1, 0)).decode(bytes.fromhex(text))


def test_a_counting_field_computes_the_same_and_leaves_the_plain_one_alone():
    plain, tally = Fp2(431, Extension(1, 0)), Tally()
    field = plain.counting(tally)
    a = field.element(3, 4)
    assert a * field(2) + a**2 == plain.element(-1, 32)
    assert field.sqrt(a) == plain.element(2, 1)
    assert str(tally.cost) == "1M + 1S + 1R + 1a"
    plain.sqrt(plain.element(3, 4) ** 2)
    assert field.is_square(a)
    assert str(tally.cost) == "1M + 1S + 1R + 1a + 2s + 1q + 1a_p"
    assert field == plain and hash(field) == hash(plain) != hash(Fp2(431, Extension(2, 0)))


def test_sage_is_not_made_to_prove_the_prime(monkeypatch):
    field = Fp2(2**607 - 1, Extension(1, 0))
    factory = cas.module("sage.rings.finite_rings.finite_field_constructor").FiniteFieldFactory
    monkeypatch.setattr(factory, "create_key_and_extra_args", lambda *_, **__: pytest.fail("GF"))
    z = field.element(6, 8)
    assert field.coordinates(z / 2) == field.coordinates(z / cas.ZZ(2)) == (3, 4)
    assert field.base(6) / 2 == 3 and 1 / z * z == 1
