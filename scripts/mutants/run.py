"""Plant faults in the C library and its kernels, and count those that the vectors catch.

It fails if a pitfall goes unnoticed, if a survivor has no entry in survivors.toml, or if the share
of caught mutants falls below `GOAL`. `--quick` keeps to one small prime, where it tries every swap
in a printed formula, and a sample of the other mutants.
"""

import argparse
import re
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import assembly
import pitfalls
import sources
from subject import CAUGHT, HERE, IDLE, KINDS, NO_SPARE_BIT, TOY, Mutant, Subject

from isoproof.algebra import cas
from isoproof.gen.c.kernels.target import host_target
from isoproof.support.children import cores, run_each

# Shares of the mutants that are not equivalent, in a full run and in a quick one.
GOAL, QUICK_GOAL = 0.98, 0.9
ARM = ("aarch64", "aarch64-linux-gnu-gcc", "qemu-aarch64")
# One C source serves all primes, so a mutant of it is caught if the vectors of any of these catch
# it. Generated C is mutated as the first of them that has the file prints it.
C_SUBJECTS = [
    (NO_SPARE_BIT, "portable"),
    (TOY, host_target().name),
    ("2^5*7^2-1", host_target().name),
    ("419", host_target().name),
    ("78539", host_target().name),
    ("2^66*3^41*5+1", "portable"),
    ("p434", host_target().name),
]
# An emulator and a large prime are slow, so their campaigns keep to the lower layers.
FIELD = {"only": ("field",), "layers": ("fp", "fp2", "encoding")}
SIDH = {"only": ("sidh",), "layers": (*FIELD["layers"], "xonly", "isogeny", "chain", "sidh")}
RULES = tomllib.loads((HERE / "survivors.toml").read_text())["survivor"]


class Result(NamedTuple):
    mutant: Mutant
    verdict: str

    @property
    def rule(self):
        """The first entry of survivors.toml whose patterns all match, if there is one."""
        fields = {**self.mutant._asdict(), "verdict": self.verdict}
        for rule in RULES:
            if all(re.search(rule[key], value) for key, value in fields.items() if key in rule):
                return rule
        return None


def mutate_assembly(scratch, step, prime, machine, scope):
    subject = Subject(Path(tempfile.mkdtemp(dir=scratch)), prime, *machine, **scope)
    assembly.instrument(subject)
    subject.build()
    results = []
    for number in sorted(subject.linked)[::step]:
        mutant = subject.mutants[number]
        if mutant.kind == assembly.NO_CARRY:
            assert not subject.operations_that_meet(number), f"a carry was ruled out: {mutant}"
        else:
            results.append(Result(mutant, assembly.verdict(subject, number)))
    return results


def mutate_c(scratch, step, subjects):
    results, seen = {}, set()
    for prime, target in subjects:
        subject = Subject(Path(tempfile.mkdtemp(dir=scratch)), prime, target)
        sources.instrument(subject)
        subject.build()
        for i, number in enumerate(sorted(subject.linked)):
            mutant = subject.mutants[number]
            earlier = results.get(mutant)
            if i % step and not mutant.is_formula_swap:
                continue
            if re.search("formulas|kernels", mutant.file) and mutant.file in seen and not earlier:
                continue
            if not earlier or earlier.verdict != CAUGHT:
                verdict = subject.verdict(number)
                if not earlier or subject.operations_that_meet(number):
                    results[mutant] = Result(mutant, verdict)
        seen |= {mutant.file for mutant in subject.mutants}
    return list(results.values())


def campaigns(scratch, quick):
    """Return the task of each campaign that this machine can run, by its title."""
    step = 5 if quick else 1
    tasks = {"C": partial(mutate_c, scratch, step, C_SUBJECTS[: 1 if quick else None])}
    has_adx, has_arm = host_target().name == "x86-64-adx", all(map(shutil.which, ARM[1:]))
    for title, possible, *subject in [
        ("x86-64, 192 bits", has_adx, NO_SPARE_BIT, ["x86-64-adx"], {}),
        ("x86-64, p434", has_adx, "p434", ["x86-64-adx"], SIDH),
        ("AArch64, 192 bits", has_arm, NO_SPARE_BIT, ARM, FIELD),
    ][: 1 if quick else None]:
        if possible:
            tasks[title] = partial(mutate_assembly, scratch, step, *subject)
        else:
            print(f"skipped: {title} (it needs ADX, or a cross compiler and qemu)")
    return tasks


def row(title, kind, results):
    """Print one line of the table, and return the share that was caught."""
    caught = sum(result.verdict == CAUGHT for result in results)
    survivors = [result.rule for result in results if result.verdict != CAUGHT]
    equivalent = sum(bool(rule and rule["equivalent"]) for rule in survivors)
    share = caught / max(1, len(results) - equivalent)
    counts = (len(results), caught, equivalent, len(survivors) - equivalent, f"{share:.1%}")
    print(f"{title:<20}{kind:<21}" + "".join(f"{count:>11}" for count in counts), flush=True)
    return share


def report(found, verbose, quick):
    """Print the table and the survivors; return the share caught, and how many are unexamined."""
    columns = ("mutants", "caught", "equivalent", "missed", "share")
    print(f"\n{'':<41}" + "".join(f"{column:>11}" for column in columns))
    for title, results in found.items():
        for kind in KINDS:
            if chosen := [result for result in results if result.mutant.kind == kind]:
                row(title, kind, chosen)
    share = row("all", "", [result for results in found.values() for result in results])
    reasons, unexamined = Counter(), 0
    for title, results in found.items():
        for result in (result for result in results if result.verdict != CAUGHT):
            if rule := result.rule:
                reasons["equivalent" if rule["equivalent"] else "missed", rule["reason"]] += 1
            # One prime cannot reach the code of the others, so a quick run has survivors of its
            # own. A swap in a formula that did run is not among those.
            is_decided = not quick or (result.mutant.is_formula_swap and result.verdict != IDLE)
            unexamined += is_decided and not rule
            if verbose or (is_decided and not rule):
                label = "survivor" if rule else "UNEXAMINED"
                print(f"{label}: {title}: {': '.join(result.mutant)}: {result.verdict}")
    print()
    for (label, reason), count in sorted(reasons.items()):
        print(f"{count:>5} {label}: {' '.join(reason.split())}")
    return share, unexamined


def check_pitfalls(scratch):
    """Print each pitfall's finding, and return how many went wrong."""
    wrong = 0
    for pitfall, finding in pitfalls.run(scratch):
        is_right = bool(finding) == pitfall.is_fault
        wrong += not is_right
        print(
            f"{'ok' if is_right else 'WRONG':<6}{pitfall.name}: {finding or 'passes'}", flush=True
        )
    return wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a sample, at one prime")
    parser.add_argument("--verbose", action="store_true", help="list every survivor")
    parser.add_argument("--jobs", type=int, default=cores(), help="campaigns at a time")
    options = parser.parse_args()
    cas.load()
    with tempfile.TemporaryDirectory(prefix="isoproof-mutants-") as scratch:
        wrong = check_pitfalls(Path(scratch))
        tasks = campaigns(scratch, options.quick)
        found = dict.fromkeys(tasks)
        for index, results in run_each(list(tasks.values()), options.jobs):
            title = list(tasks)[index]
            if isinstance(results, Exception):
                sys.exit(f"{title}: {results}")
            found[title] = results
            print(f"{title}: {len(results)} mutants tried", file=sys.stderr)
    share, unexamined = report(found, options.verbose, options.quick)
    if not options.quick:
        outcome = "met" if share >= GOAL else "not met"
        print(f"\n{share:.1%} caught: the goal of {GOAL:.0%} is {outcome}")
    is_strong = share >= (QUICK_GOAL if options.quick else GOAL)
    sys.exit(0 if is_strong and not unexamined and not wrong else "FAIL")


if __name__ == "__main__":
    main()
