"""The shape of the C library: no circle between its parts, and one definition of each type."""

import re
import subprocess
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter

import pytest
from c_programs import compile_program, run_program

# Between them they have every component.
pytestmark = pytest.mark.parametrize("prime", ["p434", "4*3*5*7-1"])


def uses(folder):
    """Return the pairs (a, b) of sources where a includes b, or needs a symbol that b defines."""
    sources, pairs, defined, needed = folder / "src", set(), {}, []
    for path in sources.rglob("*.[chS]"):
        for name in re.findall(r'#include "(?!iso/)(.*)"', path.read_text()):
            pairs.add((path.resolve(), (path.parent / name).resolve(strict=True)))
        if path.suffix != ".h":
            compiled = folder / "obj" / f"{path.relative_to(folder)}.o"
            for line in subprocess.check_output(["nm", "-gP", compiled], text=True).splitlines():
                symbol, kind = line.split()[:2]
                if kind == "U":
                    needed.append((path.resolve(), symbol))
                else:
                    defined[symbol] = path.resolve()
    return pairs | {(path, defined[symbol]) for path, symbol in needed if symbol in defined}


def in_order(pairs, part):
    """Return the parts, each after those that it uses."""
    graph = defaultdict(set)
    for user, used in pairs:
        graph[part(user)] |= {part(used)} - {part(user)}
    return list(TopologicalSorter(graph).static_order())


def file(path):
    return path


def subject(path):
    return "field" if path.parent.name == "src" else path.parent.name  # its kernels are at the top


@pytest.mark.parametrize("part", [file, subject])
def test_no_file_or_folder_uses_itself_through_others(library, prime, part):
    pairs = uses(library(prime))
    by_name = {path.name: path for pair in pairs for path in pair}
    curve, field = by_name["curve.c"], by_name["fp2.c"]
    order = in_order(pairs, part)
    assert order.index(part(field)) < order.index(part(curve))
    with pytest.raises(CycleError):
        in_order(pairs | {(field, curve)}, part)


def test_no_two_objects_of_the_archive_share_a_name(library, prime):
    members = subprocess.check_output(["ar", "t", library(prime) / "libisoproof.a"], text=True)
    assert sorted(members.split()) == sorted(
        {p.name for p in library(prime).glob("obj/src/**/*.o")}
    )


def test_a_type_has_one_size_through_every_header(library, prime, tmp_path):
    folder, typedef = library(prime), re.compile(r"^} (iso_\w+);", re.MULTILINE)
    headers = sorted(folder.glob("include/**/*.h"))
    written = Counter(name for h in folder.rglob("*.h") for name in typedef.findall(h.read_text()))
    assert set(written.values()) == {1}

    sizes, prints = defaultdict(set), []
    for i, header in enumerate(headers):
        seen = subprocess.check_output(["cc", "-E", "-I", folder / "include", header], text=True)
        lines = [f'printf("{n} %zu\\n", sizeof({n}));' for n in typedef.findall(seen)]
        body = (
            f'#include "{header}"\n#include <stdio.h>\nvoid print{i}(void) {{{"".join(lines)}}}\n'
        )
        (tmp_path / f"{i}.c").write_text(body)
        prints.append(f"void print{i}(void); print{i}();")
    (tmp_path / "main.c").write_text(f"int main(void) {{{' '.join(prints)}}}")
    parts = [tmp_path / f"{i}.c" for i in range(len(headers))]
    program = compile_program(folder, tmp_path / "main.c", tmp_path, "-O0", *parts)
    for name, size in map(str.split, run_program(program).splitlines()):
        sizes[name].add(int(size))
    assert {name: found for name, found in sizes.items() if len(found) > 1} == {}
    assert sizes["iso_xz"] == {4 * size for size in sizes["iso_fp"]}
