import math

import pytest

from isoproof.algebra import cas
from isoproof.fields.extension import EXTENSIONS, Extension, extension_named
from isoproof.support.errors import InputError

OTHERS = [Extension(c0, 0) for c0 in (6, -6, 7, -13, 9, 1001)]


def irreducible(extension, p):
    return all((x * x + extension.c1 * x + extension.c0) % p for x in range(p))


@pytest.mark.parametrize("extension", [*EXTENSIONS, *OTHERS], ids=lambda e: e.name)
def test_applies_and_its_condition_agree_with_a_search_for_roots(extension):
    modulus, residues = extension.condition()
    for p in map(int, cas.prime_range(3, 400)):
        assert extension.applies(p) == irreducible(extension, p)
        if extension.discriminant % p:
            assert (p % modulus in residues) == irreducible(extension, p)


def test_applies_takes_large_primes_and_sage_integers():
    p = cas.ZZ(2) ** 216 * 3**137 * 139 + 1
    found = [e.name for e in EXTENSIONS if e.applies(p)]
    assert found == [e.name for e in EXTENSIONS if cas.ZZ(e.discriminant).kronecker(p) == -1]
    assert found == ["OEF_x2+5", "OEF_x2-5", "EFN_x2-x-1"]


@pytest.mark.parametrize("residue", [r for r in range(-1, 24) if math.gcd(r, 24) == 1])
def test_a_condition_within_one_class_of_primes(residue):
    primes = [int(p) for p in cas.prime_range(7, 1500) if (p - residue) % 24 == 0]
    for extension in EXTENSIONS:
        modulus, residues = extension.condition(residue, 24)
        assert modulus in (1, 5)
        assert [p % modulus in residues for p in primes] == [
            irreducible(extension, p) for p in primes
        ]


@pytest.mark.parametrize("extension", [*EXTENSIONS, *OTHERS], ids=lambda e: e.name)
def test_a_name_reads_back(extension):
    assert extension_named(extension.name) == extension


@pytest.mark.parametrize("name", ["efn_x2-x-1", " EFN_x²−x−1 ", "EFN_x^2-x-1"])
def test_names_as_people_type_them(name):
    assert extension_named(name) == Extension(-1, -1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("OEF_x2-4", "4 is a square"),
        ("OEF_x2+0", "unknown field"),
        ("OEF_x2+10000", "c < 10000"),
        ("EFN_x2+x-1", "unknown field"),
        ("", "unknown field"),
    ],
)
def test_bad_names_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        extension_named(name)


@pytest.mark.parametrize(
    ("name", "p", "cause"),
    [
        ("OEF_x2+1", 433, "needs p ≡ 3 mod 4, and p ≡ 1"),
        ("OEF_x2+2", 17, "needs p ≡ 5, 7 mod 8, and p ≡ 1"),
        ("EFN_x2-x-1", 5, "needs p ≡ 2, 3 mod 5, and p ≡ 0"),
        ("OEF_x2+1001", 5, "-4004 to be a non-square"),
        ("OEF_x2+25", 5, "needs p ≡ 3 mod 4, and p ≡ 1"),
        ("OEF_x2+49", 7, "7 divides its discriminant"),
    ],
)
def test_a_reducible_modulus_is_refused_with_its_condition(name, p, cause):
    with pytest.raises(InputError, match=cause):
        extension_named(name).require(p)
