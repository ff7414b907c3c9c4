"""`isoproof bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isoproof.cli.common import (
    Cc,
    Cflags,
    Field,
    Json,
    Target,
    Timeout,
    print_json,
    progress,
    require_fit_for_c,
)
from isoproof.cli.signals import time_limit
from isoproof.support.errors import InputError

if TYPE_CHECKING:
    from isoproof.gen.bench.measure import Subject


def command(
    primes: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PRIME…]",
            help="Presets, expressions or parameter files. Default: p434, or those of the peer or "
            "the experiment.",
        ),
    ] = None,
    field: Field = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PREFIX",
            help="Time the operations that start so: field/, sike/dec. Repeatable.",
        ),
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="LIBRARY",
            help="Alternate with a peer that you have built: a libsidh.a of PQCrypto-SIDH v3.5.1 "
            "or a libhighctidh_*.so, a folder of either, or the folder of a build of "
            "SQIsign 2.0. Repeatable.",
        ),
    ] = None,
    experiment: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="fields (Nanjo et al.), odd-isogenies or algorithm-5 (Costello and Hisil), "
            "compression (Zanon et al.), compressed-kem (Naehrig and Renes), doliskani (Cai, Lin "
            "and Zhao), or model (the Sage model beside Sage's own isogenies).",
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the experiment, as SVG.")
    ] = None,
    seconds: Annotated[
        float,
        typer.Option(metavar="S", min=0.001, max=3600, help="The time spent on each operation."),
    ] = 0.2,
    target: Target = None,
    cc: Cc = "cc",
    cflags: Cflags = "-O2",
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Time the C library's operations, in cycles on x86-64 and in nanoseconds elsewhere."""
    from isoproof.ctests.toolchain import Toolchain
    from isoproof.gen.bench import tables
    from isoproof.gen.bench.experiments import EXPERIMENTS, MODEL, experiment_named, is_plot
    from isoproof.gen.bench.measure import Subject, measure
    from isoproof.gen.bench.model import time_model
    from isoproof.params.files import load
    from isoproof.support.writing import require_writable, write_file

    chosen = None if experiment in (None, MODEL) else experiment_named(str(experiment))
    if experiment and (against or only):
        raise InputError("an experiment chooses its operations, so it takes no --against or --only")
    if field and (against or experiment == "fields"):
        raise InputError("--field cannot go with a peer or an experiment that fixes the fields")
    if plot and not chosen:
        raise InputError(f"--plot draws an experiment: {', '.join(EXPERIMENTS)}")
    if plot:
        require_writable(plot, is_plot)
    if experiment != MODEL:
        for prime in primes or ():
            require_fit_for_c(prime)
    toolchain = Toolchain(cc, cflags)
    with time_limit(timeout):
        if against:
            subjects = _beside_peers(against, primes or [])
        elif chosen:
            subjects = [s for p in primes or chosen.primes for s in chosen.subjects(load(p, field))]
        else:
            subjects = [Subject(load(prime, field)) for prime in primes or ["p434"]]
        with progress("bench", 2 * len(subjects)) as report:
            if experiment == MODEL:
                results = [time_model(subject.params, seconds) for subject in subjects]
            else:
                rows = chosen.rows if chosen else only or ()
                results = measure(subjects, toolchain, target, rows, seconds, report)
    if as_json:
        print_json(tables.as_json(results, toolchain))
    else:
        print(tables.as_tables(results, toolchain), end="")
    if chosen and plot:
        write_file(plot, chosen.plot(results), ours=is_plot)


def _beside_peers(libraries: list[Path], primes: list[str]) -> list["Subject"]:
    from isoproof.gen.bench.measure import Subject
    from isoproof.gen.bench.peers import find_peers
    from isoproof.params.files import load
    from isoproof.params.presets import read_prime

    peers = find_peers(libraries)
    subjects = []
    for prime in primes or dict.fromkeys(peer.prime for peer in peers):
        p = load(prime).p
        matching = [peer for peer in peers if read_prime(peer.prime).p == p]
        if not matching:
            offered = ", ".join(dict.fromkeys(peer.prime for peer in peers))
            raise InputError(f"the peer has no library for {prime}, only for {offered}")
        subjects += [Subject(load(peer.prime), peer) for peer in matching]
    return subjects
