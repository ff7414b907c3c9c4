"""Compressed SIKE: the official files, rejection, linking and hostile bytes."""

import hashlib
import subprocess
from pathlib import Path

import pytest
from c_programs import compile_program, run_program

from isoproof.ctests.conformance.process import Adapter
from isoproof.ctests.kat import AdapterKem, heading, records
from isoproof.ctests.toolchain import Toolchain
from isoproof.gen.c.targets import choose_target
from isoproof.gen.kat import known_answers
from isoproof.gen.vectors.families import sike_compressed
from isoproof.gen.vectors.family import Context
from isoproof.params.generate import make_parameters
from isoproof.protocols.compressed_sike import CompressedSike
from isoproof.support.errors import InputError

HERE = Path(__file__).parent
# The SHA-256 of the official files, and the lengths that name them.
OFFICIAL = {
    "p434": (350, "e15889bf6f6449b4e9eb4b148d68560c0c0234f4a99cda91b4780e6f8109a062"),
    "p503": (407, "3654c6ac4c1d484676c639e6cbd78b8dd8dc1826fe844bd859b184c00b15dcd1"),
    "p610": (491, "42d9466c8b94d534a984444cab35c9c9de648f7414066c4822d1aa69b1b57445"),
    "p751": (602, "17c5de64bb7327e22ba3d821ffa64287aaefdbdbcab9f952564e8a437574a744"),
}
NATIVE = choose_target(Toolchain(), None)
CASES = [
    pytest.param(name, target, marks=() if (name, target) == ("p434", NATIVE) else pytest.mark.slow)
    for name in OFFICIAL
    for target in dict.fromkeys((NATIVE, "portable", "portable32"))
]


@pytest.mark.parametrize(("name", "target"), CASES)
def test_c_gives_the_official_file_and_the_model_its_start(library, name, target):
    params = make_parameters(name)
    model = CompressedSike(params)
    whole = (name, target) == ("p434", NATIVE)  # other tests have built that one
    folder = library(name, target=target, only=() if whole else ("sike_compressed",))
    with Adapter([str(folder / "adapter")], 600) as adapter:
        kem = AdapterKem(adapter, "sike_compressed")
        parts = [heading(model.name), *records(kem, model.message_bytes, model.secret_bytes, 100)]
    assert hashlib.sha256("".join(parts).encode()).hexdigest() == OFFICIAL[name][1]
    if target == NATIVE:
        assert known_answers(params, 3, compressed=True) == "".join(parts[:4])


@pytest.mark.parametrize("name", OFFICIAL)
def test_the_digests_are_those_of_the_official_files(shared, name):
    length, expected = OFFICIAL[name]
    data = (shared / f"data/kat/PQCkemKAT_{length}.rsp").read_bytes()
    assert hashlib.sha256(data).hexdigest() == expected


@pytest.fixture(scope="module")
def sike():
    return CompressedSike(make_parameters("p434"))


@pytest.fixture(scope="module")
def context():
    return Context(make_parameters("p434"))


def test_the_model_rejects_as_the_vectors_do_and_reencryption_more(sike, context):
    weak = 0
    for case in sike_compressed.sike_compressed_decaps.cases(context):
        sk, ct = case.arguments
        if case.result == "invalid":
            with pytest.raises(InputError, match="ciphertext has 236 bytes"):
                sike.decapsulate(sk, ct)
            continue
        assert sike.decapsulate(sk, ct) == case.results[0], case.comment
        if sike_compressed.WEAK_CHECK in case.flags:
            weak += 1
            assert sike.decapsulate(sk, ct, reencrypt=True) == hashlib.shake_256(
                sk[:16] + ct
            ).digest(16)
        elif case.comment == "random":
            assert sike.decapsulate(sk, ct, reencrypt=True) == case.results[0]
    assert weak == 3


def test_acceptance_of_an_altered_ciphertext_depends_on_the_secret(sike):
    """Adding 2^(e2 − 2) to γ passes the check exactly if 4 divides the static secret."""
    for k in (4, 6):
        pk, sk = sike.keypair(bytes(16), bytes([k] + [9] * 26))
        ct, _ = sike.encapsulate(pk, b"m" * 16)
        altered = ct[:80] + bytes([(ct[80] + 64) % 256]) + ct[81:]
        secret = b"m" * 16 if k == 4 else bytes(16)
        assert sike.decapsulate(sk, altered) == hashlib.shake_256(secret + altered).digest(16)


def test_bad_input_is_refused(sike):
    for call, cause in [
        (lambda: sike.keypair(bytes(15), bytes(27)), "rejection secret has 16 bytes, not 15"),
        (lambda: sike.keypair(bytes(16), bytes(28)), "secret has 27 bytes"),
        (lambda: sike.encapsulate(bytes(197), b""), "message has 16 bytes"),
        (lambda: sike.encapsulate(bytes(196), bytes(16)), "key has 197 bytes"),
        (lambda: sike.encapsulate(bytes(197), bytes(16)), "dependent"),
        (lambda: sike.encapsulate(b"\xff" * 197, bytes(16)), "not below 3\\^137"),
        (lambda: sike.decapsulate(b"", bytes(236)), "secret key has 350 bytes"),
        (lambda: CompressedSike(make_parameters("p441+")), "has no SIKE"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def test_the_interface_survives_hostile_bytes(library, tmp_path):
    assert run_program(compile_program(library("p434"), HERE / "hostile.c", tmp_path)) == "ok\n"


@pytest.mark.slow
def test_hostile_bytes_under_the_sanitizers(library, tmp_path):
    flags = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    folder = library("p434", target="portable", only=("sike_compressed",), cflags=f"-O1 {flags}")
    program = compile_program(folder, HERE / "hostile.c", tmp_path, *flags.split())
    assert run_program(program) == "ok\n"


@pytest.mark.parametrize(
    ("call", "compresses"),
    [
        ("iso_sike_keypair(b, b)", False),
        ("iso_sike_compressed_dec(b, b, b)", False),
        ("iso_compressed_shared_var(b, &iso_sidh_bob, b, b)", False),
        ("iso_sike_compressed_enc(b, b, b)", True),
    ],
)
def test_only_a_program_that_compresses_links_the_tables(library, tool, tmp_path, call, compresses):
    source = tmp_path / "user.c"
    source.write_text(
        '#include "iso.h"\n'
        "int randombytes(unsigned char *b, unsigned long long n) { return b[n]; }\n"
        f"int main(void) {{ static unsigned char b[999]; return (int){call}; }}\n"
    )
    program = compile_program(library("p434"), source, tmp_path)
    symbols = subprocess.run([tool("nm"), program], capture_output=True, text=True).stdout.split()
    tables = {"iso_two_basis", "iso_three_basis", "iso_two_lines", "iso_three_lines"}
    assert tables & set(symbols) == (tables if compresses else set())


def test_receivers_do_not_branch_on_their_secrets(library, tool, tmp_path):
    valgrind = [tool("valgrind"), "-q", "--error-exitcode=9", "--exit-on-first-error=yes"]
    if not Path("/usr/include/valgrind/memcheck.h").exists():
        pytest.skip("valgrind's headers are not installed")
    program = compile_program(library("p434"), HERE / "receivers.c", tmp_path)
    inputs = subprocess.check_output([program, "send"])  # which is slow under valgrind
    clean, planted = (
        subprocess.run([*valgrind, program, task], input=inputs, capture_output=True)
        for task in ("receive", "compress")
    )
    assert (clean.returncode, clean.stderr) == (0, b"")
    assert planted.returncode == 9  # making a key is variable-time, and the check sees that
