from isoproof.gen.bench.compression import compression_tables
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.params.generate import make_parameters


def test_tables_1_and_7_of_the_two_papers():
    timings = Timings(Subject(make_parameters("p503")), "portable", "cycles")
    times = {"sike/keypair": 4000, "compression/bob/zanon/compress": 5000}
    times["compression/alice/dual/isogeny_and_basis"] = 3000
    timings.samples = {name: ([time], []) for name, time in times.items()}
    stages, _, added = compression_tables(timings)
    assert stages.rows[1] == ("dual/isogeny_and_basis", 3, 11039, None, 10211)
    assert added.rows == (("keypair", "zanon/compress", "125%", "112%"),)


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


def test_table_7_at_a_prime_without_sike_is_a_share_of_sidh():
    timings = Timings(Subject(make_parameters("2^33*3^19-1")), "portable", "cycles")
    times = {"sidh/bob/public_key": 400, "compression/bob/zanon/compress": 500}
    times |= {"sidh/alice/public_key": 300, "sidh/alice/shared": 250, "sidh/alice/validate": 50}
    times["compression/bob/receiver/decompress"] = 100
    timings.samples = {name: ([time], []) for name, time in times.items()}
    _, _, added = compression_tables(timings)
    assert [row[2:] for row in added.rows] == [("125%", None), ("20%", None)]
    assert "no SIKE" in added.notes[1]
    del timings.samples["sidh/alice/validate"]
    assert [row[0] for row in compression_tables(timings)[2].rows] == ["keypair"]


def test_table_3_gives_the_overhead_of_both_compressors():
    timings = Timings(Subject(make_parameters("p434")), "portable", "cycles")
    timings.samples = {"sike/dec": ([100], []), "experiment/compressed_kem/dec": ([130], [170])}
    _, overheads = compression_tables(timings)
    assert overheads.rows == (("dec", "70%", "65%", "30%", "39%"),)
