"""Compressed SIDH in the model and in C, on primes of both signs and on several fields."""

import itertools

import pytest

from isoproof.compression import entangled, three_torsion
from isoproof.compression.precomputed_basis import precomputed_basis
from isoproof.ctests.conformance.run import run_vectors
from isoproof.gen.vectors.families import bases, compression
from isoproof.gen.vectors.family import Context
from isoproof.gen.vectors.generate import vector_files
from isoproof.params.generate import make_parameters
from isoproof.protocols.compressed_sidh import CompressedSidh
from isoproof.protocols.sidh import Sidh
from isoproof.support.errors import InputError
from isoproof.support.seeded import Stream
from isoproof.support.writing import put_files

TOYS = ("2^4*3^3-1", "2^4*3^3+1")
slow = pytest.mark.slow


def sides(params):
    """Yield the sender's side, and the plain and compressing sender and receiver."""
    plain, compressed = Sidh(params), CompressedSidh(params)
    yield 0, plain.alice, compressed.alice, plain.bob, compressed.bob
    yield 1, plain.bob, compressed.bob, plain.alice, compressed.alice


def words(params, *values):
    return " ".join(f"{c:x}" for z in values for c in params.field.coordinates(z))


def check_exchanges(params, secrets, folder=None, ask=None):
    requests, expected = [], []
    for side, sender, packer, receiver, unpacker in sides(params):
        for k in secrets(sender.basis.order):
            triple, key = sender.public_key(k), packer.public_key(k)
            assert packer.compress(triple) == key
            requests += [f"sidh_compressed_keygen {side} {k:x}"]
            requests += [f"sidh_compress {side} {words(params, *triple)}"]
            expected += [f"ok :{key.hex()}"] * 2
            for other in secrets(receiver.basis.order):
                j = receiver.shared(other, triple, validate=False)
                assert unpacker.shared(other, key) == j
                requests.append(f"sidh_compressed_shared {1 - side} {other:x} :{key.hex()}")
                expected.append(f"ok {words(params, j)}")
    if folder:
        assert ask(folder, *requests) == expected


@pytest.mark.parametrize("prime", TOYS)
def test_every_secret_at_a_toy_prime(library, ask, prime):
    check_exchanges(make_parameters(prime), range, library(prime), ask)


@pytest.mark.slow
def test_seeded_secrets_at_p441_plus(library, ask):
    stream = Stream("compressed p441+")

    def secrets(order):
        return [stream.below(order) for _ in range(2)]

    check_exchanges(make_parameters("p441+"), secrets, library("p441+"), ask)


@pytest.mark.parametrize(
    ("prime", "field", "window"),
    [
        ("2^5*3^4*5-1", None, 3),  # odd exponent, a cofactor, a short first digit
        pytest.param("2^5*3^4*5-1", None, 1, marks=slow),
        pytest.param("2^5*3^4*5-1", None, 10, marks=slow),
        ("2^4*3^3-1", "AOPF_x2+x+1", 2),  # p + 1 without the shortcuts, in a normal basis
        pytest.param("2^2*3^2*5-1", None, None, marks=slow),  # lines of order 3^e only
        pytest.param("2^2*3^2+1", None, None, marks=slow),
        pytest.param("2^5*3^4+1", "OEF_x2+5", 4, marks=slow),
        pytest.param("2^32*3^20*23-1", None, 7, marks=slow),  # an order that fills a word
    ],
)
def test_other_primes_fields_and_windows(library, ask, tmp_path, prime, field, window):
    params = make_parameters(prime, field)
    folder = library(prime, field, only=("compression",), window=window, cflags="-O0")
    check_exchanges(params, lambda order: range(0, order, 1 + order // 7), folder, ask)
    put_files(tmp_path, vector_files(params, only=("basis", "logarithm", "compression")))
    report = run_vectors(tmp_path, [str(folder / "adapter")])
    assert report.ok and not report.skipped, report.text()


@pytest.mark.parametrize("prime", TOYS)
def test_the_model_passes_the_vectors(prime):
    params = make_parameters(prime)
    field, context, sidh = params.field, Context(params), CompressedSidh(params)
    parties = sidh.alice, sidh.bob

    def hinted(function, size):
        def run(a, hint):
            if len(hint) != size or a**2 == 4 or not field.is_square(a**2 - 4):
                raise InputError("a key's decoder refuses these first")
            return [(p.x / p.z, 1) for p in function(field, a, hint)]

        return run

    for operation, model in (
        (bases.entangled_from_hint, hinted(entangled.entangled_from_hint, 2)),
        (bases.ternary_from_hint, hinted(three_torsion.basis_from_hint, 3)),
        (compression.sidh_compress, lambda side, *xs: [parties[side].compress(xs)]),
        (compression.sidh_compressed_keygen, lambda side, k: [parties[side].public_key(k)]),
        (compression.sidh_compressed_shared, lambda side, k, key: [parties[side].shared(k, key)]),
    ):
        for case in operation.cases(context):
            if case.result == "invalid":
                with pytest.raises(InputError):
                    model(*case.arguments)
            else:
                assert model(*case.arguments) == list(case.results), case.comment


@pytest.mark.parametrize("prime", TOYS)
def test_c_and_the_model_agree_on_any_byte_of_a_key(library, ask, prime):
    params = make_parameters(prime)
    for side, _, packer, _, unpacker in sides(params):
        key, requests, expected = packer.public_key(5), [], []
        for index, value in itertools.product(range(len(key)), range(256)):
            changed = key[:index] + bytes([value]) + key[index + 1 :]
            requests.append(f"sidh_compressed_shared {1 - side} 7 :{changed.hex()}")
            try:
                expected.append(f"ok {words(params, unpacker.shared(7, changed))}")
            except InputError:
                expected.append("reject")
        assert ask(library(prime), *requests) == expected


def test_the_rare_branches_have_vectors():
    for name in ("p434", "p441+"):
        _, key = bases.rare_key(Context(make_parameters(name)))
        assert entangled.entangled_basis(make_parameters(name).field, key.curve.a).hint[1] > 16


def test_a_short_table_does_not_end_the_search(monkeypatch):
    params = make_parameters("p434")
    _, key = bases.rare_key(Context(params))
    expected = entangled.entangled_basis(params.field, key.curve.a).triple
    monkeypatch.setattr(entangled, "LISTED", 2)
    monkeypatch.setattr(entangled, "listed", entangled.listed.__wrapped__)
    assert entangled.entangled_basis(params.field, key.curve.a).triple == expected


def test_which_sets_have_tables_of_lines():
    def tabulated(*arguments):
        even, odd = (precomputed_basis(make_parameters(*arguments), prime) for prime in (2, 3))
        return bool(even.two_power_lines), bool(odd.three_power_lines)

    assert tabulated("2^4*3^3-1") == tabulated("2^5*3^4*5-1") == (True, True)
    assert tabulated("2^2*3^2*5-1") == (False, True)
    assert tabulated("2^4*3^3+1") == tabulated("2^4*3^3-1", "AOPF_x2+x+1") == (False, False)


def test_bad_input_is_refused():
    toy = make_parameters(TOYS[0])
    alice = CompressedSidh(toy).alice
    for call, cause in [
        (lambda: CompressedSidh(make_parameters("419")), "needs SIDH"),
        (lambda: CompressedSidh(make_parameters("4*3^3*5^2-1")), "degree 2\\^a and 3\\^b"),
        (lambda: CompressedSidh(toy, window=0), "from 1 to 10"),
        (lambda: CompressedSidh(toy, window=11), "from 1 to 10"),
        (lambda: alice.shared(1, b""), "has 10 bytes, not 0"),
        (lambda: alice.compress([toy.field(1)]), "three x-coordinates"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
