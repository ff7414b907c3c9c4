import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoproof.algebra import cas
from isoproof.compression.logarithm import Logarithm, NoLogarithmError, Table
from isoproof.compression.precomputed_basis import digit_width, precomputed_basis
from isoproof.compression.roots_of_unity import Plain, Torus, Unitary
from isoproof.fields.extension import Extension
from isoproof.fields.fp2 import Fp2
from isoproof.params.generate import make_parameters
from isoproof.support.errors import InputError


@pytest.fixture(scope="module")
def toy():
    field = Fp2(431, Extension(1, 0))
    return field, field.element(14, 294)


def test_an_element_outside_the_group_has_no_logarithm(toy):
    field, g = toy
    for form in (Unitary, Plain):
        logarithm = Logarithm(field, g, 3, 3, 2, form=form)
        assert logarithm(g**26) == 26
        for z in (field.element(13, 302), field(-1), field(0), field(5)):
            with pytest.raises(NoLogarithmError):
                logarithm(z)


@given(st.sampled_from((2, 3)), st.integers(1, 5), st.booleans(), st.integers(0, 2**220))
def test_logarithms_at_p434(prime, window, short_first, k):
    fixed = precomputed_basis(make_parameters("p434"), prime)
    g, torsion = fixed.logarithm.base, fixed.torsion
    logarithm = Logarithm(fixed.field, g, prime, torsion.exponent, window, short_first=short_first)
    assert logarithm(g**k) == k % torsion.order


def test_sage_integers_are_arguments(toy):
    field, g = toy
    assert Logarithm(field, g, cas.ZZ(3), cas.ZZ(3), cas.ZZ(2))(g**7) == 7


def test_the_tables_have_their_sizes():
    fixed = precomputed_basis(make_parameters("p434"), 2)
    field, g = fixed.field, fixed.logarithm.base
    sizes = {table: Logarithm(field, g, 2, 216, 4, table=table).entries() for table in Table}
    assert sizes == {Table.FULL: 54 * 15, Table.SIGNED: 54 * 8, Table.SINGLE: 53 + 15}
    # A short last digit needs a second table, and a short first one does not.
    first, last = (Logarithm(field, g, 2, 216, 5, short_first=s).entries() for s in (True, False))
    assert first < 44 * 16 < 1.5 * 44 * 16 < last


def test_a_window_is_in_bits():
    assert [digit_width(3, bits) for bits in range(1, 11)] == [1, 1, 1, 2, 3, 3, 4, 5, 5, 6]


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((3, 2), {}, "does not have order 3\\^2"),
        ((3, 4), {}, "does not have order 3\\^4"),
        ((3, 3, 0), {}, "window of 1 or more"),
        ((3, 30, 20), {}, "use a smaller window"),
        ((27, 1), {}, "needs a prime"),
        ((3, 3), {"form": Torus}, "power of 2"),
        ((3, 3), {"form": Plain, "table": Table.SIGNED}, "signed digits"),
    ],
)
def test_bad_arguments(toy, arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        Logarithm(*toy, *arguments, **options)


def test_a_form_must_suit_the_group():
    fixed = precomputed_basis(make_parameters("2^4*3^3+1"), 2)
    with pytest.raises(InputError, match="divide p \\+ 1"):
        Logarithm(fixed.field, fixed.logarithm.base, 2, 4, form=Unitary)
    with pytest.raises(InputError, match="OEF_x2\\+1"):
        Logarithm(fixed.field, fixed.logarithm.base, 2, 4, form=Torus)
    fixed = precomputed_basis(make_parameters("2^4*3^3-1"), 2)
    with pytest.raises(InputError, match="single array"):
        Logarithm(fixed.field, fixed.logarithm.base, 2, 4, form=Torus, table=Table.SINGLE)
