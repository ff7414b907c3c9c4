"""A swap in a printed formula that no vector catches fails the run, unless it is shown harmless."""

import importlib

import pytest

HEAD = "void iso_f(iso_xz *out, const iso_xz *p)"
BODY = """{
    iso_fp2_sub(&t[0], &p->x, &p->z);
    iso_f_sum0(&t[1], &p->z, &p->x);
    iso_fp2_sqr(&t[2], &t[1]);
    iso_fp2_mul(&out->x, &t[0], &t[2]);
    iso_fp2_sub(&out->z, &t[2], &p->z);
}"""
FIRST = BODY.replace("&t[0], &p->x, &p->z", "&t[0], &p->z, &p->x")
SQUARED = BODY.replace("&t[1], &p->z, &p->x", "&t[1], &p->x, &p->z")
BOTH = FIRST.replace("&out->z, &t[2], &p->z", "&out->z, &p->z, &t[2]")


@pytest.fixture
def module(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "scripts" / "mutants")
    return importlib.import_module


@pytest.mark.parametrize(
    ("head", "kernel", "swapped", "agrees"),
    [
        (HEAD, "a - b", SQUARED, True),
        (HEAD, "a - 2 b", SQUARED, False),
        (HEAD, "a - b", FIRST, False),
        (HEAD, "a - b", BOTH, True),
        (HEAD.replace("iso_xz *out", "iso_affine *out"), "a - b", BOTH, False),
    ],
    ids=["squared", "no difference", "one sign", "both signs", "both signs of an affine point"],
)
def test_algebra_tells_a_harmless_swap_from_a_fault(module, head, kernel, swapped, agrees):
    printed = module("printed")
    kernels = printed.linear_kernels(f"/* r = {kernel} */\nvoid iso_f_sum0(iso_fp2 *r);")
    assert printed.agree(head, BODY, swapped, kernels) == agrees


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize(
    ("file", "function"),
    [("curve_formulas.c", "iso_x_dbl"), ("pairing_formulas.c", "iso_dbl_value")],
)
def test_a_surviving_swap_is_unexamined(module, file, function, quick):
    run, subject = module("run"), module("subject")
    mutant = subject.Mutant(subject.OPERAND, file, function, "&t[0] <> &t[1]")
    for verdict, expected in ((subject.MASKED, 1), (subject.SAME, 0), (subject.CAUGHT, 0)):
        _, unexamined = run.report({"C": [run.Result(mutant, verdict)]}, False, quick)
        assert unexamined == expected
