"""The SIDH key exchange."""

from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.components.curve import chain, fixed_basis
from isoproof.gen.c.text import constant, macros, static_array, struct
from isoproof.protocols.sidh import Party, Sidh


def _party(context: Context, party: Party) -> str:
    basis, name = party.basis, party.basis.name
    split, steps = chain(context, name, basis.prime, basis.exponent)
    tables, fixed = fixed_basis(context, name, party.start, basis.triple, party.secret_bits)
    own, other, bits = f"{name}_triple", f"{party.other.name}_triple", party.secret_bits
    members = struct(chain=steps, secret_bits=bits, basis=fixed, own=own, other=other)
    return "\n".join([split, tables, constant(f"iso_sidh_party iso_sidh_{name}", members)])


def _generate(context: Context) -> dict[str, str]:
    sidh = Sidh(context.params)
    parties = (sidh.alice, sidh.bob)
    sizes = {
        f"ISO_SIDH_{party.basis.name.upper()}_SECRET_BYTES": (party.secret_bits + 7) // 8
        for party in parties
    }
    sizes["ISO_SIDH_SECRET_BYTES"] = max(sizes.values())
    source = [
        '#include "iso/sidh.h"\n',
        constant("iso_fp2 iso_sidh_start", context.fp2(context.params.A)),
        *(
            static_array("iso_fp2", f"{p.basis.name}_triple", map(context.fp2, p.basis.triple))
            for p in parties
        ),
        *(_party(context, party) for party in parties),
    ]
    remark = "SIDH IS BROKEN and must protect nothing; see iso/sidh.h."
    return {
        "include/iso/sidh_sizes.h": macros(remark, sizes),
        "src/sidh/sidh_tables.c": "\n".join(source),
    }


COMPONENT = Component(
    "sidh",
    headers=("sidh",),
    needs=("curve",),
    missing=lambda params: params.left_out.get("sidh"),
    generate=_generate,
)
