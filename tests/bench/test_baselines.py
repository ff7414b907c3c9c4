"""The papers' baselines: they are right, a wrong one is not timed, and their tables. No speeds."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from isoproof.gen.bench.baselines import (
    ALGORITHM_5,
    COMPRESSED_KEM,
    DOLISKANI,
    ZANON_STAGES,
    baseline_tables,
)
from isoproof.gen.bench.experiments import EXPERIMENTS
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.params.generate import make_parameters
from isoproof.support.errors import InputError

SIDH, CSIDH, SIKE = "2^33*3^19-1", "4*P(53)*97-1", "p434"
COMPONENTS = {SIDH: "compression", CSIDH: "csidh", SIKE: "sike_compressed"}
CASES = {
    "zanon": (ZANON_STAGES, SIDH),
    "doliskani": (DOLISKANI, CSIDH),
    "algorithm_5": (ALGORITHM_5, SIDH),
    "compressed_kem": (COMPRESSED_KEM, SIKE),
}


@pytest.fixture(scope="module")
def benchmark(library, once):
    def get(prime):
        def fill(folder):
            only = (COMPONENTS[prime],)
            shutil.copytree(library(prime, only=only, cflags="-O1"), folder, dirs_exist_ok=True)
            make(folder)

        return once(("benchmark", prime), fill)

    return get


def make(folder):
    subprocess.run(["make", "-s", "benchmark", "CFLAGS=-O0 -Werror"], cwd=folder, check=True)


def run(folder, comparison):
    command = [folder / "benchmark", "--samples", "--seconds", "0.001", comparison.prefix]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    "name",
    [
        "zanon",
        "algorithm_5",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("doliskani", "compressed_kem")),
    ],
)
def test_each_baseline_passes_its_check_and_every_stage_is_timed(benchmark, name):
    comparison, prime = CASES[name]
    done = run(benchmark(prime), comparison)
    assert done.returncode == 0, done.stderr
    timings = Timings(Subject(make_parameters(prime)), "")
    timings.add(done.stdout)
    assert set(timings.rows) == {comparison.prefix + stage for stage in comparison.stages}
    (table,) = baseline_tables(timings)
    printed = {row[-2:] for row in table.rows}
    if prime == comparison.prime:
        assert all(speed_up and source for speed_up, source in printed)
    else:
        assert printed == {(None, None)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file", "right", "wrong", "message"),
    [
        ("zanon", "earlier_pairings.c", "l->scale = d", "l->scale = e", "wrong secret"),
        ("zanon", "earlier_pairings.c", "&r->t, &fg, &h", "&r->t, &g, &h", "wrong secret"),
        ("zanon", "earlier_logarithms.c", "? 1 : 2", "? 1 : 0", "wrong secret"),
        ("zanon", "earlier_bases.c", "(iso_xz_equal(low, &s->under_first))", "(!low)", "secret"),
        ("doliskani", "doliskani.c", "p[0] |= 1;", "", "refuses a valid key"),
        (
            "doliskani",
            "doliskani.c",
            "    uint8_t p[ISO_FP_BYTES];",
            "    uint8_t p[ISO_FP_BYTES]; if (a) return true;",
            "accepts a random curve",
        ),
        ("algorithm_5", "algorithm_5.c", "s.points[1 + i]", "s.points[i]", "disagree"),
        (
            "compressed_kem",
            "compressed_kem.c",
            "(plain, party, secret)",
            "(plain, party, secret + 1)",
            "other bytes",
        ),
        (
            "compressed_kem",
            "compressed_kem.c",
            "sk + SK_KEY, KEY_BYTES",
            "sk, KEY_BYTES",
            "its own shared secret",
        ),
    ],
)
def test_a_wrong_baseline_is_not_timed(benchmark, tmp_path, name, file, right, wrong, message):
    comparison, prime = CASES[name]
    shutil.copytree(benchmark(prime), tmp_path, dirs_exist_ok=True)
    path = tmp_path / "tools/bench" / file
    assert path.read_text().count(right) == 1
    path.write_text(path.read_text().replace(right, wrong))
    make(tmp_path)
    done = run(tmp_path, comparison)
    assert done.returncode == 1 and message in done.stderr


def test_a_speed_up_stands_beside_the_printed_one():
    timings = Timings(Subject(make_parameters("p751")), "portable")
    row = "experiment/zanon/2/search"
    timings.add(f"cycles\n{row} 0 0 2000 2000 2000 4000\n{row} 1 0 20000 24000 30000 32000")
    (table,) = baseline_tables(timings)
    label, printed = "2^e: entangled basis", (14.9, "Table 6: 23.77 / 1.60 Mcycles")
    assert table.rows == ((label, 20, 2, 10.0, "8.00 to 12.00", *printed),)
    plot = ElementTree.fromstring(EXPERIMENTS["compression"].plot([timings]))
    assert all(word in "".join(plot.itertext()) for word in (label, "printed", "measured"))


@pytest.mark.parametrize(
    ("comparison", "prime", "cause"),
    [(DOLISKANI, "419", "64 bits"), (ZANON_STAGES, "431", "≥ 16"), (ZANON_STAGES, "p441+", "− 1")],
)
def test_a_prime_that_a_baseline_cannot_serve_is_refused(comparison, prime, cause):
    with pytest.raises(InputError, match=cause):
        comparison.subjects(make_parameters(prime))


@pytest.mark.slow
def test_algorithm_5_at_a_degree_above_3(isoproof):
    options = "--experiment", "algorithm-5", "--seconds", "0.001", "--cflags=-O0", "--json"
    done = isoproof("bench", "2^45*5^19*29-1", *options)
    (table,) = json.loads(done.stdout)["libraries"][0]["tables"]
    assert len(table["rows"]) == 4 and all(row[3] > 0 for row in table["rows"])
