"""The papers' timing experiments, repeated on this library, with their plots."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from isoproof.fields.extension import EXTENSIONS
from isoproof.gen.bench.baselines import (
    ALGORITHM_5,
    COMPRESSED_KEM,
    DOLISKANI,
    ZANON_STAGES,
    Comparison,
)
from isoproof.gen.bench.measure import Subject, Timings
from isoproof.params.generate import make_parameters
from isoproof.params.parameter_set import ParameterSet
from isoproof.support.errors import InputError

MODEL = "model"  # the one experiment that times no C, and has no plot
_CREATOR = "isoproof bench"
_ODD = {"experiment/odd_isogeny/": "Vélu", "experiment/sqrt_velu/": "√élu where it is cheaper"}
_ODD_LINES = dict(zip(_ODD.values(), ("solid", "dashed"), strict=True))
_EXCHANGE = {
    f"sidh/{party}/{row}": f"{party.title()}'s {label}"
    for party in ("alice", "bob")
    for row, label in (("public_key", "public key"), ("shared", "shared secret"))
}


@dataclass(frozen=True)
class Experiment:
    """Which libraries and rows to time, and how to draw them on a matplotlib figure."""

    primes: tuple[str, ...]  # unless the user names others
    subjects: Callable[[ParameterSet], list[Subject]]
    rows: tuple[str, ...]
    draw: Callable[[Any, Sequence[Timings]], None]

    def plot(self, results: Sequence[Timings]) -> str:
        """Return the plot as SVG."""
        import matplotlib
        from matplotlib.figure import Figure

        with matplotlib.rc_context(
            {"svg.fonttype": "none", "svg.hashsalt": _CREATOR, "font.size": 9}
        ):
            figure = Figure(figsize=(8, 3.8), layout="constrained")
            self.draw(figure, results)
            text = io.StringIO()
            figure.savefig(text, format="svg", metadata={"Date": None, "Creator": _CREATOR})
        return text.getvalue()


def is_plot(text: str) -> bool:
    """Return whether an SVG file is one of these plots."""
    return f"<dc:title>{_CREATOR}</dc:title>" in text


def _each_field(params: ParameterSet) -> list[Subject]:
    return [
        Subject(make_parameters(params.name, extension.name), components=("sidh",))
        for extension in EXTENSIONS
        if extension.applies(params.p)
    ]


def _draw_fields(figure: Any, results: Sequence[Timings]) -> None:
    axes = figure.subplots()
    sets = [timings.subject.params for timings in results]
    labels = [f"{params.name}  {params.field.extension.name}" for params in sets]
    ends = [0.0] * len(results)
    for name, label in _EXCHANGE.items():
        times = [timings.rows[name].time / 1e6 for timings in results]
        bars = axes.barh(labels, times, left=ends, label=label)
        ends = [end + time for end, time in zip(ends, times, strict=True)]
    axes.bar_label(bars, [f"{end / ends[0]:.2f}" for end in ends], padding=3)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.08 * max(ends))
    axes.set_xlabel(f"millions of {results[0].unit} for one exchange, and its ratio to the first")
    figure.legend(loc="outside upper center", ncols=len(_EXCHANGE), frameon=False)


def _draw_odd_isogenies(figure: Any, results: Sequence[Timings]) -> None:
    small, large = figure.subplots(1, 2)
    colours: dict[str, str] = {}
    for timings in results:
        curves: dict[tuple[str, int], dict[int, float]] = {}
        for name, row in timings.rows.items():
            method, degree, points = name.rsplit("/", 2)
            curves.setdefault((_ODD[f"{method}/"], int(points)), {})[int(degree)] = row.time / 1e3
        for (method, count), times in curves.items():
            label = f"{timings.subject.params.name}, {count} {'points' if count > 1 else 'point'}"
            colour = colours.setdefault(label, f"C{len(colours)}")
            style = {"color": colour, "linestyle": _ODD_LINES[method], "marker": "."}
            first = {degree: time for degree, time in times.items() if degree <= 31}
            small.plot(list(first), list(first.values()), **style)
            large.loglog(list(times), list(times.values()), **style)
            small.set_xticks(list(first))
    for label, colour in colours.items():
        small.plot([], [], color=colour, label=label)
    for method, line in _ODD_LINES.items():
        large.plot([], [], color="black", linestyle=line, label=method)
    for axes in (small, large):
        axes.set_xlabel("degree")
        axes.legend(frameon=False)
    small.set_ylim(bottom=0)
    small.set_ylabel(f"thousands of {results[0].unit}")


def _beside_baseline(item: Comparison, *other_rows: str) -> Experiment:
    return Experiment((item.prime,), item.subjects, (item.prefix, *other_rows), item.draw)


EXPERIMENTS = {
    # Nanjo et al.: SIDH over each field that the prime allows.
    "fields": Experiment(
        ("p434", "p441+"), _each_field, ("field/fp2_mul", "field/fp2_sqr", *_EXCHANGE), _draw_fields
    ),
    # Costello and Hisil: a kernel's multiples and the images of some points. And √élu.
    "odd-isogenies": Experiment(
        ("p751",),
        lambda params: [Subject(params, components=("curve",))],
        tuple(_ODD),
        _draw_odd_isogenies,
    ),
    "algorithm-5": _beside_baseline(ALGORITHM_5),
    "compression": _beside_baseline(ZANON_STAGES),
    "compressed-kem": _beside_baseline(COMPRESSED_KEM, "sike/"),
    "doliskani": _beside_baseline(DOLISKANI),
}


def experiment_named(name: str) -> Experiment:
    """Return an experiment; refuse an unknown name."""
    if name not in EXPERIMENTS:
        raise InputError(f"unknown experiment {name!r}; try {', '.join(EXPERIMENTS)} or {MODEL}")
    return EXPERIMENTS[name]
