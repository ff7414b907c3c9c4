"""Key compression for SIDH: both compressors, and decompression."""

from isoproof.compression import duals, keys, lines, points, three_torsion
from isoproof.compression.points import Torsion
from isoproof.compression.precomputed_basis import precomputed_basis, unsupported
from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.components import _frames
from isoproof.gen.c.components._frames import NAMES, braces, definition, words
from isoproof.gen.c.components.basis import byte_array
from isoproof.gen.c.components.curve import chain
from isoproof.gen.c.text import size_header


def _torsion(context: Context, torsion: Torsion, other: Torsion, size: int) -> list[str]:
    name, order = NAMES[torsion.prime], torsion.order
    split, steps = chain(context, name, torsion.prime, torsion.exponent)
    modulus = [
        *(torsion.prime, torsion.exponent, (order - 1).bit_length(), torsion.scalar_bytes),
        *(braces([words(value, size)]) for value in (order, order // torsion.prime)),
        words((1 << 64 * size) // order, 2 * size),
    ]
    rest_bits = (torsion.cofactor // other.order).bit_length()
    members = [braces(modulus), steps, other.exponent, "rest", rest_bits]
    return [split, definition(f"iso_torsion iso_{name}_torsion", members)]


def _generate(context: Context) -> dict[str, str]:
    params = context.params
    frames = even, odd = [precomputed_basis(params, prime, context.window) for prime in (2, 3)]
    two, three, size = even.torsion, odd.torsion, _frames.scalar_words(frames)
    sizes = {
        "ISO_COMPRESSED_ALICE_KEY_BYTES": keys.key_bytes(three),
        "ISO_COMPRESSED_BOB_KEY_BYTES": keys.key_bytes(two),
        "ISO_COMPRESSED_KEY_BYTES": max(map(keys.key_bytes, (two, three))),
    }
    config = {
        "ISO_TWO_EXPONENT": two.exponent,
        "ISO_THREE_EXPONENT": three.exponent,
        "ISO_SCALAR_WORDS": size,
        "ISO_ROOTS_ARE_UNITARY": int(params.sign == 1),
        "ISO_LOG_DIGITS": max(frame.logarithm.strategy.length for frame in frames),
        "ISO_LOG_VALUES": max(_frames.most_values(frame.logarithm) for frame in frames),
        "ISO_TWO_POWER_LINES": int(bool(even.two_power_lines)),
        "ISO_THREE_POWER_LINES": int(odd.on_e0),
        "ISO_NON_SQUARE_OFFSET": three_torsion.non_square_offset(params.field),
        "ISO_REPEATED_COUNTER": three_torsion.REPEATED,
        "ISO_LAST_FIRST_COUNTER": three_torsion.LAST_FIRST,
    }
    torsions = [
        '#include "keys.h"\n',
        byte_array("rest", two.cofactor // three.order),
        *_torsion(context, two, three, size),
        *_torsion(context, three, two, size),
    ]
    return {
        "include/iso/compression_sizes.h": size_header(
            "ISO_COMPRESSION_SIZES_H", "The lengths of compressed keys, and the larger one.", sizes
        ),
        "src/compression_config.h": size_header(
            "ISO_COMPRESSION_CONFIG_H", "The sizes and methods of key compression.", config
        ),
        "src/torsions.c": "\n".join(torsions),
        "src/two_frame.c": _frames.frame_source(context, even, size),
        "src/three_frame.c": _frames.frame_source(context, odd, size),
    }


COMPONENT = Component(
    "compression",
    files=(
        "include/iso/compression.h",
        *(f"src/{n}.{x}" for n in ("scalar", "logarithm", "keys", "frames", "duals") for x in "hc"),
        *("src/ternary.c", "src/zanon.c"),
    ),
    needs=("sidh", "basis", "pairing"),
    missing=unsupported,
    formulas=(
        *(duals.dual2_point, duals.dual3_kernel, duals.dual4_kernel, duals.dual4_point),
        *(lines.tangent_value, lines.table_doubling, lines.table_tripling),
        points.second_y,
    ),
    generate=_generate,
)
