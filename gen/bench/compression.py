"""Key compression's timings and sizes, beside the figures that its papers publish."""

from collections.abc import Iterator, Mapping

from isoproof.compression import keys
from isoproof.compression.points import Torsion
from isoproof.costs.table import Cell, Table
from isoproof.gen.bench.baselines import COMPRESSED_KEM
from isoproof.gen.bench.measure import Measurement, Timings
from isoproof.params.parameter_set import ParameterSet
from isoproof.protocols.compressed_sike import CompressedSike
from isoproof.protocols.sike import Sike

# Published, in thousands of cycles, for Alice's key and for Bob's. Zanon et al., Tables 4 to 6, are
# at p751; their logarithm is counted four times here. Naehrig and Renes's: Tables 1 and 2.
_ZANON = {
    "zanon/basis": (17330, 1600),
    "zanon/pairings": (29040, 25370),
    "zanon/logarithms": (4 * 1170, 4 * 2570),
    "zanon/compress": (54140, 37070),
    "receiver/basis": (7260, 830),
    "receiver/decompress": (12910, 8970),
}
_PUBLISHED: dict[str, Mapping[str, tuple[int, int]]] = {
    "p434": {"zanon/pairings": (5821, 4921), "dual/pairings": (1954, 1821)},
    "p503": {"zanon/pairings": (8033, 6716), "dual/pairings": (2676, 2486)},
    "p610": {"zanon/pairings": (13458, 11365), "dual/pairings": (4525, 4214)},
    "p751": {**_ZANON, "dual/pairings": (7348, 6727)},
}
_ISOGENY_AND_BASIS = {  # with Zanon et al.'s compressor, and with the dual one
    "p434": ((9649, 7062), (7921, 7368)),
    "p503": ((13332, 9859), (11039, 10211)),
    "p610": ((24238, 16830), (20269, 17497)),
    "p751": ((35294, 28258), (30922, 29397)),
}
# Zanon et al.'s Table 7: compression of Bob's key beside KeyGen, and decompression beside Encaps.
_P503, _P751, _P964 = 2**250 * 3**159 - 1, 2**372 * 3**239 - 1, 2**486 * 3**301 - 1
_TABLE_7 = {
    "keypair": ("zanon/compress", {_P503: "112%", _P751: "115%", _P964: "2.2%"}),
    "enc": ("receiver/decompress", {_P503: "20%", _P751: "20%", _P964: "0.4%"}),
}
# Each of SIKE's operations as a signed sum of SIDH's rows, which leaves out only its hashing. The
# row "shared" includes a validation that encapsulation does not make.
_SIKE_FROM_SIDH = {
    "keypair": {"sidh/bob/public_key": 1},
    "enc": {"sidh/alice/public_key": 1, "sidh/alice/shared": 1, "sidh/alice/validate": -1},
}
# Naehrig and Renes's Table 3, at p434: the overhead in percent with Zanon et al.'s compressor, and
# with their own; and the bytes of a plain and of a compressed key.
_PUBLISHED_OVERHEAD = {"keypair": (153, 67), "enc": (90, 57), "dec": (65, 39)}
_PUBLISHED_KEY = "330 to 196"
_OTHER_MACHINES = "The published figures come from other code on Skylake processors."


def compression_tables(timings: Timings) -> list[Table]:
    """Return the stages, the sizes and the overheads on SIKE, as far as their rows were timed."""
    params, rows = timings.subject.params, timings.rows
    if timings.subject.peer:
        return []
    stages, overheads = tuple(_stages(params, rows)), tuple(_overheads(params, rows))
    compared = tuple(_overheads_by_compressor(params, rows))
    tables = []
    if stages:
        columns = ("stage", "Alice's key", "published", "Bob's key", "published")
        title = f"{params.name}: key compression, in thousands of {timings.unit}"
        notes = (
            "zanon: Zanon et al.'s compressor. dual: Naehrig and Renes's, whose public_key "
            "includes the isogeny. receiver: the other party; decompress ends at the kernel.",
            _OTHER_MACHINES,
        )
        tables.append(Table("compression", title, "", columns, stages, notes))
    if overheads:
        heads = ("operation", "overhead", "published: Zanon et al.", "published: Naehrig and Renes")
        title = f"{params.name}: compressed SIKE beside plain SIKE"
        tables.append(Table("overhead", title, "", heads, overheads, (_OTHER_MACHINES,)))
    if tables or compared:
        names = ("object", "plain", "compressed", "published")
        title = f"{params.name}: sizes in bytes"
        tables.append(Table("sizes", title, "", names, tuple(_sizes(params)), ()))
    if compared:
        title = f"{params.name}: each compressor's overhead on SIKE, if decapsulation compresses"
        both = ("operation", "Zanon et al.", "published", "Naehrig and Renes", "published")
        tables.append(Table("table-3", title, "", both, compared, (_OTHER_MACHINES,)))
    if added := tuple(_added_to_sike(params, rows)):
        title = f"{params.name}: Zanon et al.'s stages on Bob's key, as a share of plain SIKE"
        titles = ("operation", "stage", "overhead", "published")
        tables.append(Table("table-7", title, "", titles, added, _notes_on_table_7(params)))
    return tables


def _published(prime: str) -> dict[str, tuple[int, int]]:
    stages = ("zanon/isogeny_and_basis", "dual/isogeny_and_basis")
    table_1 = zip(stages, _ISOGENY_AND_BASIS.get(prime, ()), strict=False)
    return {**_PUBLISHED.get(prime, {}), **dict(table_1)}


def _stages(params: ParameterSet, rows: Mapping[str, Measurement]) -> Iterator[tuple[Cell, ...]]:
    timed = (name.split("/", 2)[2] for name in rows if name.startswith("compression/"))
    for stage in dict.fromkeys(timed):
        found = (rows.get(f"compression/{party}/{stage}") for party in ("alice", "bob"))
        alice, bob = (row and round(row.time / 1e3) for row in found)
        published = _published(params.name).get(stage, (None, None))
        yield stage, alice or None, published[0], bob or None, published[1]


def _overheads(params: ParameterSet, rows: Mapping[str, Measurement]) -> Iterator[tuple[Cell, ...]]:
    for operation, percents in _PUBLISHED_OVERHEAD.items():
        plain, compressed = (rows.get(f"{kem}/{operation}") for kem in ("sike", "sike_compressed"))
        if plain and compressed:
            published = (f"{percent}%" if params.name == "p434" else None for percent in percents)
            yield operation, f"{compressed.time / plain.time - 1:.0%}", *published


def _overheads_by_compressor(
    params: ParameterSet, rows: Mapping[str, Measurement]
) -> Iterator[tuple[Cell, ...]]:
    for operation, percents in _PUBLISHED_OVERHEAD.items():
        plain, kem = rows.get(f"sike/{operation}"), rows.get(COMPRESSED_KEM.prefix + operation)
        if plain and kem and kem.peer:
            zanon, dual = (f"{time / plain.time - 1:.0%}" for time in (kem.peer, kem.time))
            published = [f"{percent}%" if params.name == "p434" else None for percent in percents]
            yield operation, zanon, published[0], dual, published[1]


def _added_to_sike(
    params: ParameterSet, rows: Mapping[str, Measurement]
) -> Iterator[tuple[Cell, ...]]:
    for operation, (stage, published) in _TABLE_7.items():
        terms = {f"sike/{operation}": 1} if params.is_sike else _SIKE_FROM_SIDH[operation]
        added = rows.get(f"compression/bob/{stage}")
        if added and terms.keys() <= rows.keys():
            plain = sum(sign * rows[name].time for name, sign in terms.items())
            yield operation, stage, f"{added.time / plain:.0%}", published.get(params.p)


def _notes_on_table_7(params: ParameterSet) -> tuple[str, ...]:
    notes = [_OTHER_MACHINES]
    if not params.is_sike:
        notes.append("This prime has no SIKE, so SIDH's steps stand in for it, without hashing.")
    if params.p == _P964:
        notes.append("The published share is of a SIKE whose isogenies take quadratic time.")
    return tuple(notes)


def _sizes(params: ParameterSet) -> Iterator[tuple[Cell, ...]]:
    assert params.sidh
    for own, other in (params.sidh, params.sidh[::-1]):
        size = keys.key_bytes(Torsion(params.field, params.sign, other.prime, other.exponent))
        yield f"{own.name.title()}'s SIDH key", 6 * params.field.base.byte_length, size, None
    if params.is_sike:
        plain, compressed = Sike(params), CompressedSike(params)
        published = _PUBLISHED_KEY if params.name == "p434" else None
        yield "SIKE public key", plain.public_key_bytes, compressed.public_key_bytes, published
        yield "SIKE ciphertext", plain.ciphertext_bytes, compressed.ciphertext_bytes, None
        yield "SIKE secret key", plain.secret_key_bytes, compressed.secret_key_bytes, None
