"""Print tables as text, CSV, LaTeX or JSON. Whatever a cell holds stays text in each."""

import csv
import dataclasses
import io
import json
import unicodedata
from collections.abc import Callable, Sequence

from isoproof.costs.table import Cell, Table
from isoproof.costs.units import UNITS


def as_text(tables: Sequence[Table]) -> str:
    """Return aligned columns, for a terminal."""
    blocks = []
    for table in tables:
        grid = [[_plain(cell) for cell in row] for row in (table.columns, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        pads = [str.rjust if numeric else str.ljust for numeric in _numeric_columns(table)]
        body = [
            "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
            for row in grid
        ]
        remarks = map(_plain, _remarks(table))
        lines = [_plain(table.title), "", *map(str.rstrip, body), "", *remarks]
        blocks.append("\n".join(lines).rstrip() + "\n")
    return "\n".join(blocks)


def as_csv(tables: Sequence[Table]) -> str:
    """Return one grid. Several tables share it, and a first column names the table of each row."""
    columns = (["table"] if len(tables) > 1 else []) + [name for t in tables for name in t.columns]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(columns)), extrasaction="ignore", lineterminator="\n"
    )
    writer.writerow({name: _inert(name) for name in columns})
    for table in tables:
        for row in table.rows:
            cells = {"table": table.name, **dict(zip(table.columns, row, strict=True))}
            writer.writerow({name: _inert(cell) for name, cell in cells.items()})
    return text.getvalue()


def as_latex(tables: Sequence[Table]) -> str:
    """Return `table` environments in ASCII, which need no package."""
    blocks = []
    for table in tables:
        alignment = "".join("r" if numeric else "l" for numeric in _numeric_columns(table))
        head = [_unit(name) if name in UNITS else _escaped(name) for name in table.columns]
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_escaped(table.title)}}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\hline",
            " & ".join(head) + r" \\",
            r"\hline",
            *(" & ".join(map(_latex_cell, row)) + r" \\" for row in table.rows),
            r"\hline",
            r"\end{tabular}",
            *(rf"\par{{\footnotesize {_escaped(note)}}}" for note in _remarks(table)),
            r"\end{table}",
        ]
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def as_json(tables: Sequence[Table]) -> str:
    """Return {"tables": […]}, each with the fields of `Table`."""
    return json.dumps({"tables": [dataclasses.asdict(t) for t in tables]}, indent=2) + "\n"


FORMATS: dict[str, Callable[[Sequence[Table]], str]] = {
    "table": as_text,
    "csv": as_csv,
    "latex": as_latex,
    "json": as_json,
}


def _remarks(table: Table) -> list[str]:
    return ([f"Source: {table.source}."] if table.source else []) + list(table.notes)


def _numeric_columns(table: Table) -> list[bool]:
    return [
        not any(isinstance(row[i], str) for row in table.rows) for i in range(len(table.columns))
    ]


def _plain(cell: Cell) -> str:
    """Return a cell on one line, with control characters spelled out."""
    text = "" if cell is None else str(cell)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _inert(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if not isinstance(cell, str):
        return cell
    text = _plain(cell)
    start = unicodedata.normalize("NFKC", text).lstrip()[:1]
    return "'" + text if start in ("=", "+", "-", "@") else text


_SIGNS = (
    "ℓell ·cdot ×times ±pm ∓mp ≡equiv ≠neq ≈approx ≤leq ≥geq →to √surd ✓surd "
    "αalpha βbeta γgamma δdelta λlambda πpi σsigma τtau φphi ψpsi ωomega"
)
_LATEX = {
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[*-"},  # else read as an argument of \\, or as part of a dash
    **{c: f"${c}$" for c in "<>|"},
    **{c: f"$^{i}$" for i, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: f"$_{i}$" for i, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "−": "$-$",
    "–": "--",
    "′": "$'$",
    "…": r"\dots{}",
    "§": r"\S{}",
    **{sign[0]: f"$\\{sign[1:]}$" for sign in _SIGNS.split()},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c", "`'^~\"v", strict=True))


def _escaped(text: str) -> str:
    def character(c: str) -> str:
        if c in _LATEX or c.isascii():
            return _LATEX.get(c, c)
        parts = unicodedata.normalize("NFD", c)
        if parts[0].isascii() and parts[1:] in _ACCENTS:
            return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
        return f"U+{ord(c):04X}"

    return "".join(map(character, _plain(unicodedata.normalize("NFC", text))))


def _latex_cell(cell: Cell) -> str:
    if cell is None:
        return ""
    return _escaped(cell) if isinstance(cell, str) else f"${cell}$"


def _unit(name: str) -> str:
    return rf"$\mathbf{{{name[0]}}}{name[1:]}$"
