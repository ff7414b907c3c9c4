import json

from isoproof.gen.bench.compression import compression_tables
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.params.generate import make_parameters


def test_the_stages_of_both_compressors_are_timed(isoproof):
    done = isoproof("bench", "2^4*3^3-1", "--only", "compression/", "--seconds", "0.001", "--json")
    stages, sizes = json.loads(done.stdout)["libraries"][0]["tables"]
    names = [row[0] for row in stages["rows"]]
    for compressor in ("zanon", "dual"):
        assert {f"{compressor}/{s}" for s in ("basis", "pairings", "logarithms")} < set(names)
    assert "receiver/decompress" in names
    assert [row[1:3] for row in sizes["rows"]] == [[12, 10], [12, 10]]


def test_overheads_and_sizes_stand_beside_the_published_ones():
    timings = Timings(Subject(make_parameters("p434")), "portable", "cycles")
    times = {"sike/enc": 100, "sike_compressed/enc": 150, "compression/bob/dual/pairings": 7000}
    timings.samples = {name: ([time], []) for name, time in times.items()}
    stages, overhead, sizes = compression_tables(timings)
    assert stages.rows == (("dual/pairings", None, 1954, 7, 1821),)
    assert overhead.rows == (("enc", "50%", "90%", "57%"),)
    assert ("SIKE public key", 330, 197, "330 to 196") in sizes.rows
    timings.samples = {"sike/enc": ([100], [])}
    assert not compression_tables(timings)
