"""SIKE's known-answer files, from the model or from a freshly built C library."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from isoproof.ctests.conformance.process import Adapter
from isoproof.ctests.kat import AdapterKem, Kem, heading, records
from isoproof.ctests.toolchain import Toolchain
from isoproof.gen.c.targets import choose_target, write_library
from isoproof.params.parameter_set import ParameterSet
from isoproof.protocols.compressed_sike import CompressedSike
from isoproof.protocols.sike import Sike
from isoproof.support.writing import scratch_folder

_PATIENCE = 600  # seconds for one operation, perhaps under an emulator


def known_answers(
    params: ParameterSet,
    count: int,
    compressed: bool = False,
    toolchain: Toolchain | None = None,
    target: str | None = None,
    progress: Callable[[int, str], None] = lambda done, what: None,
) -> str:
    """Return the heading and `count` records, from the model if there is no toolchain."""
    model = CompressedSike(params) if compressed else Sike(params)
    scheme = "sike_compressed" if compressed else "sike"
    parts = [heading(model.name)]
    progress(0, "compiling" if toolchain else model.name)
    with _compiled(params, scheme, toolchain, target) if toolchain else nullcontext(model) as kem:
        for record in records(kem, model.message_bytes, model.secret_bytes, count):
            progress(len(parts), model.name)
            parts.append(record)
    return "".join(parts)


@contextmanager
def _compiled(
    params: ParameterSet, scheme: str, toolchain: Toolchain, target: str | None
) -> Iterator[Kem]:
    toolchain.check()
    with scratch_folder() as folder:
        write_library(folder, params, choose_target(toolchain, target), only=(scheme,))
        toolchain.make(folder)
        with Adapter(toolchain.command(folder / "adapter"), _PATIENCE) as adapter:
            yield AdapterKem(adapter, scheme)
