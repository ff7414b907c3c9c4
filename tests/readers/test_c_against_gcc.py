"""The reading of a random C program must give what the compiled program gives.

`PYTHONPATH=tests python tests/readers/test_c_against_gcc.py 10000` prints a tally for that many.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from readers.random_c import DEFINITIONS, PRIME, PROTOTYPES, TYPES, case

from isoproof.readers.c import integers, read_c
from isoproof.readers.c.expressions import Expressions
from isoproof.readers.c.memory import Memory
from isoproof.readers.c.paths import ONE
from isoproof.readers.c.paths import Path as Run
from isoproof.readers.c.statements import Statements
from isoproof.readers.listing import evaluate
from isoproof.readers.options import Options
from isoproof.support.errors import InputError

NAMES = ("P.x", "P.z", "Q.x", "Q.z", "out", "out[1]")
_STREAM = random.Random(1)
# The first are general, and the others make tests for zero and for equality come out true.
INPUTS = [[_STREAM.randrange(1, PRIME) for _ in NAMES] for _ in range(2)]
INPUTS += [[_STREAM.choice([0, 7, 7, 90]) for _ in NAMES] for _ in range(6)]
DRIVER = """
int dprintf(int, const char *, ...);
static void run(int seed, void f(pt *, const pt *, fp *, int), int n, int aliased) {
    dprintf(2, "program %d\\n", seed);
    for (unsigned k = 0; k < sizeof inputs / sizeof *inputs; k++) {
        const long *v = inputs[k];
        pt P = {{v[0]}, {v[1]}}, own = {{v[2]}, {v[3]}}, *Q = aliased ? &P : &own;
        fp out[2] = {{v[4]}, {v[5]}};
        f(Q, &P, out, n);
        dprintf(2, "gives %ld %ld %ld %ld\\n", Q->x.v, Q->z.v, out[0].v, out[1].v);
    }
}
"""


def compiled(cases, folder):
    """Return each program's results for each input, or None if the sanitizer objects to it."""
    cases = [c for c in cases if not c.fault]
    rows = ", ".join(f"{{{', '.join(map(str, row))}}}" for row in INPUTS)
    calls = "".join(f"run({c.seed}, f_{c.seed}, {c.n}, {c.aliased:d});\n" for c in cases)
    parts = [TYPES, DEFINITIONS, f"static const long inputs[][6] = {{{rows}}};", DRIVER]
    parts += [*(c.text for c in cases), f"int main(void) {{\n{calls}}}\n"]
    (folder / "all.c").write_text("".join(parts))
    checks = "-fsanitize=shift,signed-integer-overflow,bounds"
    subprocess.run(["gcc", "-w", checks, "all.c", "-o", "all"], cwd=folder, check=True)
    log = subprocess.run([folder / "all"], capture_output=True, text=True, check=True).stderr
    results = {}
    for part in log.split("program ")[1:]:
        rows = [list(map(int, row.split())) for row in re.findall("gives (.*)", part)]
        results[int(part.split()[0])] = None if "runtime error" in part else rows
    return results


def run_listing(listing, inputs, aliased):
    """Return the results of one path, or None if these inputs do not take it."""
    known = dict(zip(NAMES, inputs, strict=True))
    if aliased:
        known |= {"Q.x": known["P.x"], "Q.z": known["P.z"]}

    def read(item):
        return Fraction(known[item.value.removesuffix("[0]")])

    for keyword, left, right, _ in listing.statements:
        values = [int(evaluate(side, read)) % PRIME for side in right]
        if keyword == "compute":
            names = (side[0].value.removesuffix("[0]") for side in left)
            known |= zip(names, values, strict=True)
        elif (keyword == "zero") != (values[0] == 0):
            return None
    return [known[name] for name in NAMES[2:]]


def outcome(program, expected):
    """Return how the reading of a program compares with its run."""
    text = TYPES + (DEFINITIONS if program.with_bodies else PROTOTYPES) + program.text
    aliases = [("Q", "P")] if program.aliased else []
    options = Options([f"f_{program.seed}"], integers={"n": program.n}, aliases=aliases)
    try:
        (reading,) = read_c([text], options)
    except InputError as error:
        reason = re.fullmatch(r"the text, line \d+, column \d+: (.*)", str(error))[1]
        if program.fault and program.fault not in reason:
            return f"WRONG: refused for another reason: {reason}"
        return "not well defined, and refused" if expected is None else f"refused: {reason}"
    if expected is None:
        return "WRONG: not well defined, but read"
    for inputs, results in zip(INPUTS, expected, strict=True):
        taken = [run_listing(listing, inputs, program.aliased) for listing in reading]
        if [found for found in taken if found is not None] != [results]:
            return "WRONG: other results"
    return "the same results"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    cases = list(map(case, range(200)))
    results = compiled(cases, tmp_path_factory.mktemp("c"))
    return [(program, results.get(program.seed)) for program in cases]


def test_the_reading_is_what_gcc_runs(programs):
    found = {program.seed: outcome(program, expected) for program, expected in programs}
    assert not {seed: what for seed, what in found.items() if what.startswith("WRONG")}
    well_defined = sum(expected is not None for _, expected in programs)
    assert 150 < well_defined < 190
    assert list(found.values()).count("the same results") >= 0.9 * well_defined


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (integers, "unary", lambda sign, number, *_: number),
        (Expressions, "zero", lambda self, leaf: ONE if self.layout.is_element(leaf) else 0),
        (Memory, "check", lambda *_: None),
        (Memory, "refuse_conflicts", lambda *_: None),
        (Statements, "_switch", lambda self, node, target: None),
        (Statements, "_loop", lambda self, node, target: self._run(node.parts[2]) and None),
        (Run, "equal", lambda *_: False),
    ],
)
def test_a_fault_in_the_reader_is_noticed(programs, monkeypatch, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    ordered = sorted(programs, key=lambda p: (p[0].fault is None) == (owner is Memory))
    assert any(outcome(*program).startswith("WRONG") for program in ordered)


if __name__ == "__main__":
    tally, count = Counter(), int(sys.argv[1])
    for start in range(0, count, 250):
        batch = list(map(case, range(start, min(start + 250, count))))
        with tempfile.TemporaryDirectory() as scratch:
            ran = compiled(batch, Path(scratch))
        for one in batch:
            what = outcome(one, ran.get(one.seed))
            tally[re.sub(r"-?\d+", "N", what)] += 1
            if what.startswith("WRONG"):
                print(f"seed {one.seed}: {what}")
        print(tally.total(), dict(tally), flush=True)
