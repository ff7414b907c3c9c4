"""Compressed SIKE."""

from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.components.curve import chain, fixed_basis
from isoproof.gen.c.text import constant, macros
from isoproof.protocols.compressed_sike import CompressedSike


def _generate(context: Context) -> dict[str, str]:
    sike = CompressedSike(context.params, context.window)
    sizes = {
        "ISO_SIKE_COMPRESSED_NAME": f'"{sike.name}"',
        "ISO_SIKE_COMPRESSED_PUBLIC_KEY_BYTES": sike.public_key_bytes,
        "ISO_SIKE_COMPRESSED_SECRET_KEY_BYTES": sike.secret_key_bytes,
        "ISO_SIKE_COMPRESSED_CIPHERTEXT_BYTES": sike.ciphertext_bytes,
    }
    config = {"SECRET_BYTES": sike.secret_bytes, "EPHEMERAL_BITS": sike.ephemeral_bits}
    start, e2, bits = sike.start, sike.two.exponent, sike.ephemeral_bits + 2
    first, static = fixed_basis(context, "static", start, sike.static_basis, e2)
    second, exact = fixed_basis(context, "ephemeral", start, sike.ephemeral_basis, bits, exact=True)
    split, steps = chain(context, "ephemeral", 3, sike.three.exponent, sike.strategy)
    source = [
        '#include "sike_compressed_internal.h"\n',
        first + second + split,
        constant("iso_fp2 iso_sike_compressed_start", context.fp2(start)),
        constant("iso_fp2 iso_sike_ephemeral_outside", context.fp2(sike.outside)),
        constant("iso_fixed_basis iso_sike_static_basis", static),
        constant("iso_fixed_basis iso_sike_ephemeral_basis", exact),
        constant("iso_chain iso_sike_ephemeral_chain", steps),
    ]
    remark = "SIDH AND SIKE ARE BROKEN and must protect nothing; see iso/sike.h."
    stem = "src/sike_compressed/sike_compressed"
    return {
        "include/iso/sike_compressed_sizes.h": macros(remark, sizes),
        f"{stem}_config.h": macros("The static secret, and the ephemeral one / 3.", config),
        f"{stem}_tables.c": "\n".join(source),
    }


COMPONENT = Component(
    "sike_compressed",
    headers=("sike_compressed",),
    needs=("sike", "compression"),
    generate=_generate,
)
