"""The tables of a frame in C: its lines, and the rows of its logarithms."""

from collections.abc import Iterable

from isoproof.compression.lines import ThreePowerLines, TwoPowerLines
from isoproof.compression.logarithm import Logarithm
from isoproof.compression.precomputed_basis import PrecomputedBasis
from isoproof.fields.fp2 import Element
from isoproof.gen.c.component import Context
from isoproof.gen.c.text import static_array

NAMES = {2: "two", 3: "three"}


def braces(members: Iterable[object], separator: str = ", ") -> str:
    """Return the initialiser of a struct or an array."""
    return "{" + separator.join(map(str, members)) + "}"


def definition(declaration: str, members: Iterable[object]) -> str:
    """Return the definition of a constant struct, one member a line."""
    return f"const {declaration} = " + braces(members, ",\n    ").replace("{", "{\n    ", 1) + ";\n"


def words(value: int, count: int) -> str:
    """Return the initialiser of `count` words of 32 bits."""
    return braces(f"{value >> 32 * i & 0xFFFFFFFF:#x}" for i in range(count))


def scalar_words(frames: Iterable[PrecomputedBasis]) -> int:
    """Return the words of a scalar, with a bit to spare for a sum or a sign."""
    return max(frame.torsion.order.bit_length() for frame in frames) // 32 + 1


def most_values(logarithm: Logarithm) -> int:
    """Return how many values a logarithm holds at once."""
    return 1 + max(map(len, logarithm.held_ends()))


def frame_source(context: Context, frame: PrecomputedBasis, size: int) -> str:
    """Return the definition of `iso_two_frame` or `iso_three_frame`, with all its tables."""
    torsion = frame.torsion
    name = NAMES[torsion.prime]
    parts = ['#include "frames.h"\n']
    if frame.two_power_lines:
        parts += _two_power_lines(context, frame.two_power_lines)
    if frame.three_power_lines:
        parts += _three_power_lines(context, frame.three_power_lines)
    if torsion.prime == 3:
        tangents = (braces(map(context.fp2, line)) for line in frame.order_three_tangents)
        parts.append(definition("iso_affine_tangent iso_order_three_tangents[4]", tangents))
    tables, logarithms = _logarithms(context, frame.logarithm)
    members = [
        f"&iso_{name}_torsion",
        braces(torsion.order.to_bytes(4 * size, "little")),
        context.fp2(frame.a),
        braces(braces(map(context.fp2, point)) for point in frame.basis),
        logarithms,
        braces(braces([words(entry, size)]) for entry in frame.public_matrix),
    ]
    return "\n".join([*parts, *tables, definition(f"iso_frame iso_{name}_frame", members)])


def _over_fp(context: Context, line: Iterable[Element]) -> str:
    return braces(context.layout.fp(int(c)) for c in line)


def _two_power_lines(context: Context, tables: Iterable[TwoPowerLines]) -> list[str]:
    arrays, members = [], []
    for name, table in zip(("p_tangents", "q_tangents"), tables, strict=True):
        middle = (_over_fp(context, line) for line in table.middle)
        arrays.append(static_array("iso_rational_tangent_fp", name, middle))
        first = braces(map(context.fp2, table.first))
        members.append(braces([first, name, context.fp2(table.last), int(table.twisted)]))
    return [*arrays, definition("iso_two_power_lines iso_two_lines[2]", members)]


def _three_power_lines(context: Context, table: ThreePowerLines) -> list[str]:
    parabolas = (_over_fp(context, line) for line in table.parabolas)
    members = ["parabolas", braces(map(context.fp2, table.last))]
    return [
        static_array("iso_parabola_fp", "parabolas", parabolas),
        definition("iso_three_power_lines iso_three_lines", members),
    ]


def _logarithms(context: Context, log: Logarithm) -> tuple[list[str], str]:
    """Return the static tables, and the initialiser of an `iso_log_table`."""
    field, unitary = context.params.field, context.params.sign == 1

    def residue(z: Element) -> int:
        return int(field.sage(z).polynomial()[0])

    def root(z: Element) -> str:
        return context.fp2(z) if unitary else context.layout.fp(residue(z))

    count, width, first_width = log.strategy.length, log.window, log.places[1]
    leaves = log.row(log.exponent - width, width)
    first_rows = [log.row(log.place(end, 0), first_width) for end in next(log.held_ends())]
    rows = [log.row(place, width) for place in log.places[1:-1]] or [leaves]
    split = [log.strategy.split.get(height, 0) for height in range(count + 1)]
    tables = [
        static_array("uint16_t", "split", split),
        static_array("iso_root", "rows", (root(z) for row in rows for z in row)),
    ]
    if first_rows:
        firsts = (root(z) for row in first_rows for z in row)
        tables.append(static_array("iso_root", "first_rows", firsts))
    tags = (residue(z + 1 / z if unitary else z) & 0xFFFF for z in leaves)
    tables.append(static_array("uint16_t", "tags", tags))
    last_row = f"rows + {(len(rows) - 1) * len(leaves)}"
    members = [
        f"&iso_{NAMES[log.prime]}_torsion.modulus",
        *(count, width, log.prime**width, log.prime**first_width, "split"),
        *(len(leaves), len(first_rows[0]) if first_rows else 0),
        *("rows", "first_rows" if first_rows else "NULL", last_row, "tags"),
    ]
    return tables, braces(members)
