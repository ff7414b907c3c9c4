"""The SIDH key exchange."""

from isoproof.gen.c.component import Component, Context
from isoproof.gen.c.components.curve import chain, fixed_basis
from isoproof.gen.c.text import size_header, static_array
from isoproof.protocols.sidh import Party, Sidh


def _party(context: Context, party: Party) -> str:
    basis, name = party.basis, party.basis.name
    split, steps = chain(context, name, basis.prime, basis.exponent)
    tables, fixed = fixed_basis(context, name, party.start, basis.triple, party.secret_bits)
    members = [steps, str(party.secret_bits), fixed, f"{name}_triple", f"{party.other.name}_triple"]
    body = ",\n    ".join(members)
    return f"{split}\n{tables}\nconst iso_sidh_party iso_sidh_{name} = {{\n    {body}}};\n"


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
        f"const iso_fp2 iso_sidh_start = {context.fp2(context.params.A)};\n",
        *(
            static_array("iso_fp2", f"{p.basis.name}_triple", map(context.fp2, p.basis.triple))
            for p in parties
        ),
        *(_party(context, party) for party in parties),
    ]
    remark = "SIDH IS BROKEN and must protect nothing; see iso/sidh.h."
    return {
        "include/iso/sidh_sizes.h": size_header("ISO_SIDH_SIZES_H", remark, sizes),
        "src/sidh_tables.c": "\n".join(source),
    }


COMPONENT = Component(
    "sidh",
    files=("include/iso/sidh.h", "src/sidh_internal.h", "src/sidh.c"),
    needs=("curve",),
    missing=lambda params: params.left_out.get("sidh"),
    generate=_generate,
)
