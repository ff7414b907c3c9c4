"""An output may be the same object as an input, in each public function on field elements."""

import re
import subprocess

import pytest
from assurance.machines import HOST_TARGETS, SMALL, SMALL_PARTS, Machine, slow

# What a parameter that is no field element gets.
PLAIN = {"iso_mask": "ISO_TRUE", "size_t": "3", "int32_t": "-5", "const uint8_t *": "scalar"}
# Their contracts forbid overlap, or they work in place.
EXEMPT = re.compile(r".*(batch_inv|cswap|xz_to_x)")

PROGRAM = """
#include <stdio.h>
#include <string.h>
#include "iso.h"

static const uint8_t scalar[] = {0xa5, 0x3c, 0x77};
static int32_t counter = 2;

static void fill(void *object, size_t size)
{
    for (iso_fp *a = object; size; size -= sizeof *a, a++) {
        iso_fp_set_small(a, counter++);
        iso_fp_inv(a, a);
    }
}

static void compare(const void *x, const void *y, size_t size, const char *what)
{
    iso_mask equal = ISO_TRUE;
    for (size_t i = 0; i < size / sizeof(iso_fp); i++)
        equal &= iso_fp_equal((const iso_fp *)x + i, (const iso_fp *)y + i);
    printf("%s %s\\n", equal ? "same" : "differs", what);
}

/* The control: it reads its input after writing its output. */
static void iso_planted(iso_fp *r, const iso_fp *a)
{
    iso_fp_sqr(r, a);
    iso_fp_add(r, r, a);
}

int main(void)
{
CASES
    return 0;
}
"""


def element_types(text):
    """Return the structures that hold nothing but field elements."""
    types = {"iso_fp"}
    for body, name in re.findall(r"typedef struct \{([^}]*)\} (\w+);", text) * 3:
        if "*" not in body and all(member.split()[0] in types for member in body.split(";")[:-1]):
            types.add(name)
    return types


def cases(text):
    """Yield a block for each output of each function, with each input of the same type."""
    types = element_types(text)
    for name, listed in re.findall(r"^\w+ (iso_\w+)\(([^)]*)\);", text, re.MULTILINE):
        parameters = [
            re.fullmatch(r"(const )?(\w+) (\*?)\w+(\[\w*\])?", " ".join(p.split()))
            for p in listed.split(",")
        ]
        if EXEMPT.fullmatch(name) or not all(parameters):
            continue
        plain = [PLAIN.get(f"{p[1] or ''}{p[2]} {p[3]}".strip()) for p in parameters]
        objects = {i: p for i, p in enumerate(parameters) if p[2] in types}
        if not all(value or i in objects for i, value in enumerate(plain)):
            continue
        outputs = [i for i, p in objects.items() if not p[1]]
        for out, given in ((i, j) for i in outputs for j, p in objects.items() if p[1]):
            if objects[out][2] != objects[given][2]:
                continue
            lines = [
                f"{p[2]} a{i}[3], b{i}[3]; fill(a{i}, sizeof a{i});" for i, p in objects.items()
            ]
            lines += [f"memcpy(b{i}, a{i}, sizeof a{i});" for i in objects]
            places = [given if i == out else i for i in range(len(plain))]
            lines.append(f"{name}({', '.join(v or f'a{i}' for i, v in enumerate(plain))});")
            lines.append(
                f"{name}({', '.join(v or f'b{i}' for i, v in zip(places, plain, strict=True))});"
            )
            lines += [f'compare(a{i}, b{places[i]}, sizeof *a{i}, "{name}");' for i in outputs]
            yield "{\n" + "\n".join(lines) + "\n}"


@pytest.mark.parametrize(
    ("target", "prime"),
    [(HOST_TARGETS[0], SMALL)]
    + [
        pytest.param(t, p, marks=slow) for t in HOST_TARGETS[:2] for p in ("p434", "p441+", "78539")
    ],
)
def test_outputs_may_alias_inputs(library, tmp_path, target, prime):
    machine = Machine(target, "gcc")
    folder = machine.build(library, prime, SMALL_PARTS if prime == SMALL else ())
    texts = [path.read_text() for path in sorted(folder.glob("include/iso/*.h"))]
    allowed = [
        text for text in texts if not re.search("Aliasing: (a result|the buffers) must not", text)
    ]
    text = re.sub(r"/\*.*?\*/", "", "\n".join(allowed), flags=re.DOTALL)
    text += "\nvoid iso_planted(iso_fp *r, const iso_fp *a);"
    (tmp_path / "alias.c").write_text(PROGRAM.replace("CASES", "\n".join(cases(text))))
    command = machine.link(folder, tmp_path / "alias.c", tmp_path / "alias", "-O0")
    lines = set(subprocess.check_output(command, text=True).splitlines())
    assert {line for line in lines if line.startswith("differs")} == {"differs iso_planted"}
    assert {"same iso_fp2_mul", "same iso_x_dbl_add", "same iso_three_point_ladder"} <= lines
