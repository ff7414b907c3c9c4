"""What `isoproof bench` reports and refuses. No test here depends on a speed."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from isoproof.gen.bench.experiments import EXPERIMENTS, is_plot
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.gen.bench.peers import find_peers
from isoproof.params.generate import make_parameters

TOY = "2^4*3^3-1"
QUICK = ("--seconds", "0.001")

# A stand-in with a peer's entry points. It does the work with our own library.
STAND_IN = """
int iso_sike_keypair(unsigned char *, unsigned char *);
int iso_sike_enc(unsigned char *, unsigned char *, const unsigned char *);
int iso_sike_dec(unsigned char *, const unsigned char *, const unsigned char *);
int crypto_kem_keypair_SIKEp434(unsigned char *pk, unsigned char *sk)
{ return iso_sike_keypair(pk, sk); }
int crypto_kem_enc_SIKEp434(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{ return iso_sike_enc(ct, ss, pk); }
int crypto_kem_dec_SIKEp434(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{ int status = iso_sike_dec(ss, ct, sk); ss[0] ^= SLIP; return status; }
void fp2mul434_mont(void) {}
void fp2sqr434_mont(void) {}
void fp2inv434_mont(void) {}
"""


def stand_in(folder, slip=0):
    folder.mkdir()
    compiler = ["cc", f"-DSLIP={slip}", "-c", "-xc", "-", "-o", "peer.o"]
    subprocess.run(compiler, input=STAND_IN, text=True, cwd=folder, check=True)
    subprocess.run(["ar", "rcs", "libsidh.a", "peer.o"], cwd=folder, check=True)
    return folder


def test_every_row_of_a_library(isoproof):
    (library,) = json.loads(isoproof("bench", TOY, "--json", *QUICK).stdout)["libraries"]
    rows = {row["name"]: row for row in library["operations"]}
    assert {"field/fp2_mul", "curve/x_dbl", "sidh/bob/shared", "theta/chain"} <= rows.keys()
    assert not any(name.startswith("experiment/") for name in rows)
    assert all(row["time"] > 0 for row in rows.values())
    assert rows["sidh/bob/shared"]["stack"] > 4096 > rows["field/fp2_mul"]["stack"]

    stages, sizes, table_7 = library["tables"]
    assert [row[0] for row in table_7["rows"]] == ["keypair", "enc"]
    for stage, alice, _, bob, _ in stages["rows"]:
        times = (rows[f"compression/{party}/{stage}"]["time"] for party in ("alice", "bob"))
        assert [alice or 0, bob or 0] == pytest.approx([time / 1000 for time in times], abs=0.51)
    names = {row[0] for row in stages["rows"]}
    for compressor in ("zanon", "dual"):
        assert {f"{compressor}/{stage}" for stage in ("basis", "pairings", "logarithms")} < names
    assert "receiver/decompress" in names
    # Six coordinates of two bytes; or three scalars of one byte, two coordinates and a hint.
    assert [row[1:3] for row in sizes["rows"]] == [[6 * 2, 3 + 2 * 2 + 3]] * 2


def test_beside_a_peer(isoproof, tmp_path):
    peer = stand_in(tmp_path / "a peer's $folder")
    lines = isoproof("bench", "--against", peer, "--only", "sike/", *QUICK).stdout.splitlines()
    assert "p434 over OEF_x2+1" in lines[2] and "against PQCrypto-SIDH" in lines[2]
    names = [line.split()[0] for line in lines[6:]]
    assert names == ["sike/keypair", "sike/enc", "sike/dec", "sike/total"]
    assert "only for p434" in isoproof("bench", "p503", "--against", peer, status=2).stderr


@pytest.mark.slow
def test_a_peer_with_other_results_is_not_timed(isoproof, tmp_path):
    done = isoproof("bench", "--against", stand_in(tmp_path / "peer", slip=1), *QUICK, status=1)
    assert "other bytes" in done.stderr
    assert not done.stdout


def test_sqisign_is_recognised_by_its_parts(tmp_path):
    for part in ("gf_lvl1", "precomp_lvl1", "ec_lvl1", "mp_generic", "gf_lvl3", "precomp_lvl3"):
        (tmp_path / f"libsqisign_{part}.a").write_bytes(b"!<arch>\n_broadwell_fp2_mul_c0\0")
    (tmp_path / "libsqisign_gf_lvl5.a").write_bytes(b"!<arch>\n_ref_fp2_mul\0")
    (tmp_path / "libsqisign_precomp_lvl5.a").write_bytes(b"!<arch>\n")
    found = [(peer.prime, peer.macros["PEER_CURVES"]) for peer in find_peers([tmp_path])]
    assert found == [("sqisign2-i", 1), ("sqisign2-iii", 0), ("sqisign2-v", 0)]
    assert [peer.macros["PEER_PORTABLE"] for peer in find_peers([tmp_path])] == [0, 0, 1]

    for part in ("lvl1", "verification_lvl1", "hd_lvl1", "common_sys"):
        assert not any(peer.macros["PEER_VERIFIER"] for peer in find_peers([tmp_path]))
        (tmp_path / f"libsqisign_{part}.a").write_bytes(b"!<arch>\n")
    assert [peer.macros["PEER_VERIFIER"] for peer in find_peers([tmp_path])] == [1, 0, 0]


def test_highctidh_is_recognised_by_its_shared_libraries(tmp_path):
    for name, symbols in (
        ("libhighctidh_512.so", b"highctidh_512_csidh"),
        ("libhighctidh_512.a", b"highctidh_512_csidh"),
        ("libhighctidh_511.so", b"highctidh_511_csidh"),  # another key space
        ("libhighctidh_2048.so", b"highctidh_2048_csidh\0fiat_p2048_mul"),
    ):
        (tmp_path / name).write_bytes(b"\x7fELF\0" + symbols + b"\0")
    found = [(peer.name, peer.prime) for peer in find_peers([tmp_path])]
    assert found == [("highctidh (portable C)", "ctidh-2048"), ("highctidh", "csidh-512")]


@pytest.mark.slow
def test_a_highctidh_with_other_results_is_not_timed(isoproof, tmp_path):
    stubs = "csidh_private", "csidh", "fp_mul3", "fp_sq2"
    source = "".join(f"int highctidh_512_{name}(void) {{ return 1; }}" for name in stubs)
    compiler = ["cc", "-shared", "-xc", "-", "-o", tmp_path / "libhighctidh_512.so"]
    subprocess.run(compiler, input=source, text=True, check=True)
    assert "other bytes" in isoproof("bench", "--against", tmp_path, *QUICK, status=1).stderr


def test_a_row_of_random_work_has_its_mean():
    timings = Timings(Subject(make_parameters(TOY)), "portable")
    timings.add("cycles\nx/work_mean 0 64 1 1 1 9\nx/work_mean 1 64 4 4 4 4")
    assert timings.rows["x/work_mean"] == ("x/work_mean", 3, 64, 4, (0.25, 0.75, 2.25))


def test_quantiles_ratios_and_totals():
    timings = Timings(Subject(make_parameters(TOY)), "portable")
    lines = ["cycles"]
    for name, ours, theirs in (("keypair", 1, 2), ("enc", 3, 3), ("dec", 10, 5)):
        # One round in ten is disturbed on one side, and one on both.
        lines.append(f"kem/{name} 0 64" + f" {ours}" * 8 + f" {9 * ours}" * 2)
        lines.append(f"kem/{name} 1 64" + f" {theirs}" * 9 + f" {9 * theirs}")
    timings.add("\n".join(lines))
    assert timings.rows["kem/keypair"] == ("kem/keypair", 1, 64, 2, (0.5, 0.5, 0.5))
    assert timings.rows["kem/total"] == ("kem/total", 14, None, 10, (1.4, 1.4, 1.4))


@pytest.mark.slow
def test_an_experiment_with_its_plot(isoproof, tmp_path):
    plot = tmp_path / "odd.svg"
    done = isoproof("bench", TOY, "--experiment", "odd-isogenies", "--plot", plot, *QUICK)
    assert "experiment/odd_isogeny/301/8" in done.stdout
    assert f"{TOY}, 8 points" in "".join(ElementTree.parse(plot).getroot().itertext())
    assert is_plot(plot.read_text())


def test_the_plot_of_fields_has_a_bar_for_each():
    experiment, results = EXPERIMENTS["fields"], []
    for scale, subject in enumerate(experiment.subjects(make_parameters(TOY)), 4):
        results.append(Timings(subject, "portable"))
        results[-1].add("\n".join(["ns", *(f"{row} 0 0 {scale}" for row in experiment.rows)]))
    text = "".join(ElementTree.fromstring(experiment.plot(results)).itertext())
    assert all(word in text for word in ("OEF_x2+1", "AOPF_x2+x+1", "1.25"))
    assert "EFN_x2-x-1" not in text  # 5 is a square modulo 431


def test_the_model_beside_sage(isoproof):
    done = isoproof("bench", TOY, "--experiment", "model", "--json", *QUICK)
    rows = json.loads(done.stdout)["libraries"][0]["operations"]
    assert [row["name"] for row in rows] == ["sidh/alice/public_key", "sidh/bob/public_key"]
    assert all(row["quartiles"][0] <= row["ratio"] <= row["quartiles"][1] for row in rows)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["435"], "435"),
        (["--experiment", "speed"], "unknown experiment"),
        (["--experiment", "fields", "--only", "field/"], "no --against or --only"),
        (["--experiment", "fields", "--field", "OEF_x2+1"], "fixes the fields"),
        (["419", "--experiment", "fields"], "has no"),
        (["--plot", "x.svg"], "draws an experiment"),
        (["--against", "absent.a"], "no such file"),
        (["--against", "."], "no known peer"),
        (["--seconds", "0"], "--seconds"),
        (["--seconds", "nan"], "--seconds"),
        (["--only", "-x"], "no operation"),
        pytest.param(["7", "--only", "nothing/"], "no operation", marks=pytest.mark.slow),
    ],
)
def test_bad_arguments(isoproof, tmp_path, arguments, cause):
    assert cause in isoproof("bench", *arguments, status=2, cwd=tmp_path).stderr
