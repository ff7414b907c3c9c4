"""The tables of a precomputed basis in C: its lines, and the rows of its logarithms."""

from collections.abc import Callable, Iterable
from typing import Any

from isoproof.compression.lines import ThreePowerLines, TwoPowerLines
from isoproof.compression.logarithm import Logarithm
from isoproof.compression.precomputed_basis import PrecomputedBasis
from isoproof.fields.fp2 import Element
from isoproof.gen.c.component import Context
from isoproof.gen.c.text import braces, constant, static_array, struct

NAMES = {2: "two", 3: "three"}


def words(value: int, count: int) -> str:
    """Return the initialiser of `count` words of 32 bits."""
    return braces(f"{value >> 32 * i & 0xFFFFFFFF:#x}" for i in range(count))


def scalar(value: int, count: int) -> str:
    """Return the initialiser of an `iso_scalar` of `count` words."""
    return struct(word=words(value, count))


def basis_source(context: Context, basis: PrecomputedBasis, size: int) -> str:
    """Return the definition of `iso_two_basis` or `iso_three_basis`, with all its tables."""
    name = NAMES[basis.torsion.prime]
    parts = ['#include "precomputed_basis.h"\n']
    if basis.two_power_lines:
        parts += _two_power_lines(context, basis.two_power_lines)
    if basis.three_power_lines:
        parts += _three_power_lines(context, basis.three_power_lines)
    if basis.torsion.prime == 3:
        tangents = (_record(line, context.fp2) for line in basis.order_three_tangents)
        parts.append(constant("iso_affine_tangent iso_order_three_tangents[4]", braces(tangents)))
    tables, logarithms = _logarithms(context, basis.logarithm)
    a, b, c, d = (scalar(entry, size) for entry in basis.public_matrix)
    members = struct(
        torsion=f"&iso_{name}_torsion",
        order=braces(basis.torsion.order.to_bytes(4 * size, "little")),
        a=context.fp2(basis.a),
        points=braces(struct(x=context.fp2(x), y=context.fp2(y)) for x, y in basis.basis),
        logarithms=logarithms,
        sidh_basis=struct(a=a, b=b, c=c, d=d),
    )
    parts += [*tables, constant(f"iso_precomputed_basis iso_{name}_basis", members)]
    return "\n".join(parts)


def _record(record: Any, element: Callable[[Element], str]) -> str:
    return struct(**{name: element(value) for name, value in record._asdict().items()})


def _two_power_lines(context: Context, tables: Iterable[TwoPowerLines]) -> list[str]:
    arrays, members = [], []
    for name, table in zip(("p_tangents", "q_tangents"), tables, strict=True):
        middle = (_record(line, context.layout.fp) for line in table.middle)
        arrays.append(static_array("iso_rational_tangent_fp", name, middle))
        first, last = _record(table.first, context.fp2), context.fp2(table.last)
        members.append(struct(first=first, middle=name, last=last, twisted=int(table.twisted)))
    return [*arrays, constant("iso_two_power_lines iso_two_lines[2]", braces(members))]


def _three_power_lines(context: Context, table: ThreePowerLines) -> list[str]:
    parabolas = (_record(line, context.layout.fp) for line in table.parabolas)
    members = struct(parabolas="parabolas", last=_record(table.last, context.fp2))
    return [
        static_array("iso_parabola_fp", "parabolas", parabolas),
        constant("iso_three_power_lines iso_three_lines", members),
    ]


def _logarithms(context: Context, log: Logarithm) -> tuple[list[str], str]:
    """Return the static tables, and the initialiser of an `iso_log_table`."""
    field, norm_one = context.params.field, context.params.sign == 1

    def residue(z: Element) -> int:
        return int(field.sage(z).polynomial()[0])

    def root(z: Element) -> str:
        return context.fp2(z) if norm_one else context.layout.fp(residue(z))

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
    tags = (residue(z + 1 / z if norm_one else z) & 0xFFFF for z in leaves)
    tables.append(static_array("uint16_t", "tags", tags))
    return tables, struct(
        modulus=f"&iso_{NAMES[log.prime]}_torsion.modulus",
        digits=count,
        width=width,
        radix=log.prime**width,
        first_radix=log.prime**first_width,
        split="split",
        row_length=len(leaves),
        first_row_length=len(first_rows[0]) if first_rows else 0,
        rows="rows",
        first_rows="first_rows" if first_rows else "NULL",
        leaves=f"rows + {(len(rows) - 1) * len(leaves)}",
        leaf_tags="tags",
    )
