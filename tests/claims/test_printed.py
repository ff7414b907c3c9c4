"""Programs as the papers and the Explicit-Formulas Database print them, read as they stand."""

import re

import pytest

from isoproof.claims import runner
from isoproof.prover.formulas import judge
from isoproof.support.errors import InputError

CODOMAIN = "A'_{24}=A3-2*C3, C'_{24}=4*C3"
MULTIPLE = "X=X1, Z=Z1, A_{24}=A-2*C, K_1=A24+C24, X_{out}=X3, Z_{out}=Z3"
IMAGE = "X_4=XK, Z_4=ZK, X=X1, Z=Z1, X'=X3, Z'=Z3, K_1=4*ZK^2, K_2=XK-ZK, K_3=XK+ZK"


@pytest.fixture(scope="module")
def appendix(shared):
    text = (shared / "papers/costello-hisil-odd-isogenies.txt").read_text()
    return re.findall(r"\$\$.*?\$\$", text[text.index("The 3_iso_curve operation") :], re.DOTALL)


@pytest.mark.parametrize(
    ("display", "spec", "bind", "cost", "claim"),
    [
        (0, "isogeny:3", f"X_3=XK, Z_3=ZK, {CODOMAIN}", None, "3-iso-curve/formula"),
        (1, "isogeny:3", f"X_3=XK, Z_3=ZK, {CODOMAIN}", "2M + 3S + 14a", "3-iso-curve/program"),
        (2, "isogeny:4", f"X_4=XK, Z_4=ZK, {CODOMAIN}", None, "4-iso-curve/formula"),
        (3, "isogeny:4", f"X_4=XK, Z_4=ZK, {CODOMAIN}", "4S + 3a + 1h", "4-iso-curve/program"),
        (4, "isogeny:4", IMAGE, None, "4-iso-point/formula"),
        (5, "isogeny:4", IMAGE, "6M + 2S + 6a", "4-iso-point/program"),
        (7, "xtpl", f"{MULTIPLE}, C_1=C24", "9M + 2S + 16a", "xtpl/first-program/as-transcribed"),
        (7, "xtpl", f"{MULTIPLE}, C_1=K1", "9M + 2S + 16a", "xtpl/first-program"),
        (8, "xtpl", MULTIPLE, "7M + 5S + 10a", "xtpl/second-program"),
        (9, "xmul:5", MULTIPLE, "11M + 6S + 12a + 2h", "times-5/as-transcribed"),
        (10, "xmul:7", MULTIPLE, "14M + 9S + 18a", "times-7"),
    ],
)
def test_costello_and_hisil_get_the_catalogues_verdict(appendix, display, spec, bind, cost, claim):
    judgement = judge(appendix[display], spec, bind=bind)
    catalogued = {entry.name: entry.expect for entry in runner.select(["costello-hisil"])}
    assert judgement.verdict == catalogued[f"costello-hisil/{claim}"]
    assert cost in (None, str(judgement.cost))


def test_the_undefined_name_in_the_first_tripling_is_found(appendix):
    with pytest.raises(InputError, match="undefined name C1"):
        judge(appendix[7], "xtpl", bind=MULTIPLE)


@pytest.mark.parametrize(
    ("number", "spec", "outputs", "verdict"),
    [
        (2, "miller-tpl", "X_3=X3", "proved"),
        (3, "miller-qdl:modified", "X_4=X3, Y_4=Y3, Z_4=Z3, T_{R_4}=T3", "refuted"),
        (6, "miller-dbl:modified", "X_2=X3, Y_2=Y3, Z_2=Z3, T_{R_2}=T3", "proved"),
        (7, "miller-dbladd:modified", "T_{R_3}=T3", "proved"),
        (8, "miller-dblsub:modified", "T_{R_3}=T3", "proved"),
    ],
)
def test_cai_lin_and_zhao(shared, number, spec, outputs, verdict):
    text = (shared / "papers/cai-lin-zhao-pairings.txt").read_text()
    algorithm = rf"^Algorithm {number} [A-Z]+:.*?\n1: .*?(?=\n\n|\n--|\Z)"
    printed = re.search(algorithm, text, re.DOTALL | re.MULTILINE)[0]
    bind = f"X_R=X1, Y_R=Y1, Z_R=Z1, T_R=T1, {outputs}"
    assert judge(printed, spec, bind=bind).verdict == verdict


@pytest.mark.parametrize(
    ("name", "spec", "cost"),
    [
        ("dbl-1987-m-3", "xdbl", "3M + 2S + 4a"),
        ("dbl-1987-m-3.op3", "xdbl", "3M + 2S + 4a"),
        ("mdadd-1987-m", "xadd", "3M + 2S + 6a"),
        ("mladd-1987-m", "ladder", "6M + 4S + 8a"),
    ],
)
def test_the_database(shared, name, spec, cost):
    judgement = judge(shared / "data/efd" / name, spec)
    assert judgement and str(judgement.cost) == cost
