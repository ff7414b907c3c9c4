"""Key compression for SIDH: both compressors, and decompression."""

from isoproof.compression import duals, keys, lines, points, three_torsion
from isoproof.compression.points import Torsion
from isoproof.compression.precomputed_basis import precomputed_basis, unsupported
from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.components._precomputed_basis import NAMES, basis_source, scalar, words
from isoproof.gen.c.components.curve import chain
from isoproof.gen.c.text import constant, little_endian, macros, static_array, struct


def _torsion(context: Context, torsion: Torsion, other: Torsion, size: int) -> list[str]:
    name, order = NAMES[torsion.prime], torsion.order
    split, steps = chain(context, name, torsion.prime, torsion.exponent)
    modulus = struct(
        prime=torsion.prime,
        exponent=torsion.exponent,
        bits=(order - 1).bit_length(),
        bytes=torsion.scalar_bytes,
        order=scalar(order, size),
        order_over_prime=scalar(order // torsion.prime, size),
        reciprocal=words((1 << 64 * size) // order, 2 * size),
    )
    bits = (torsion.cofactor // other.order).bit_length()
    members = struct(
        modulus=modulus, chain=steps, other_exponent=other.exponent, rest="rest", rest_bits=bits
    )
    return [split, constant(f"iso_torsion iso_{name}_torsion", members)]


def _generate(context: Context) -> dict[str, str]:
    params = context.params
    bases = even, odd = [precomputed_basis(params, prime, context.window) for prime in (2, 3)]
    two, three, logs = even.torsion, odd.torsion, [basis.logarithm for basis in bases]
    size = max(two.order, three.order).bit_length() // 32 + 1  # with a bit for a sum or a sign
    sizes = {
        "ISO_COMPRESSED_ALICE_KEY_BYTES": keys.key_bytes(three),
        "ISO_COMPRESSED_BOB_KEY_BYTES": keys.key_bytes(two),
        "ISO_COMPRESSED_KEY_BYTES": max(map(keys.key_bytes, (two, three))),
    }
    config = {
        "ISO_TWO_EXPONENT": two.exponent,
        "ISO_THREE_EXPONENT": three.exponent,
        "ISO_SCALAR_WORDS": size,
        "ISO_ROOTS_HAVE_NORM_ONE": int(params.sign == 1),
        "ISO_LOG_DIGITS": max(log.strategy.length for log in logs),
        "ISO_LOG_VALUES": 1 + max(len(held) for log in logs for held in log.held_ends()),
        "ISO_TWO_POWER_LINES": int(bool(even.two_power_lines)),
        "ISO_THREE_POWER_LINES": int(odd.on_e0),
        "ISO_NON_SQUARE_OFFSET": three_torsion.non_square_offset(params.field),
        "ISO_REPEATED_COUNTER": three_torsion.REPEATED,
        "ISO_LAST_FIRST_COUNTER": three_torsion.LAST_FIRST,
    }
    torsions = [
        '#include "torsion.h"\n',
        static_array("uint8_t", "rest", little_endian(two.cofactor // three.order)),
        *_torsion(context, two, three, size),
        *_torsion(context, three, two, size),
    ]
    return {
        "include/iso/compression_sizes.h": macros("The lengths of keys, and the larger.", sizes),
        "src/compression/compression_config.h": macros("Sizes and methods.", config),
        "src/compression/torsions.c": "\n".join(torsions),
        "src/compression/two_basis.c": basis_source(context, even, size),
        "src/compression/three_basis.c": basis_source(context, odd, size),
    }


COMPONENT = Component(
    "compression",
    headers=("compression",),
    needs=("sidh", "basis", "pairing"),
    missing=unsupported,
    formulas=(
        duals.dual2_point, duals.dual3_kernel, duals.dual4_kernel, duals.dual4_point,
        lines.tangent_value, lines.table_doubling, lines.table_tripling, points.second_y,
    ),
    generate=_generate,
)  # fmt: skip
