"""The pages under docs/papers name what exists, and all of it."""

import fnmatch
import re
from pathlib import Path

import pytest

from isoproof.claims.claim import all_claims
from isoproof.costs.table import all_tables

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted((ROOT / "docs" / "papers").glob("*.md"))


@pytest.fixture(scope="module")
def names():
    return [item.name for item in (*all_claims(), *all_tables())]


def cited(page):
    return re.findall(r"`([a-z][a-z0-9-]*/[^`\s]+)`", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_name_is_a_claim_a_cost_table_or_a_path(page, names):
    unknown = [n for n in cited(page) if not fnmatch.filter(names, n) and not (ROOT / n).exists()]
    assert cited(page) and not unknown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_claim_and_table_of_the_paper_is_named(page, names):
    named = {name for pattern in cited(page) for name in fnmatch.filter(names, pattern)}
    assert not set(fnmatch.filter(names, f"{page.stem}/*")) - named


@pytest.mark.parametrize(
    ("paper", "numbers"),
    [
        (
            "costello-hisil",
            {"Equation": 13, "Algorithm": 5, "Theorem": 1, "Table": 5, "Remark": 6, "Figure": 3},
        ),
        ("nanjo", {"Equation": 18, "Lemma": 1, "Table": 6, "Figure": 2}),
    ],
)
def test_each_numbered_statement_has_a_row(paper, numbers):
    text = (ROOT / "docs" / "papers" / f"{paper}.md").read_text(encoding="utf-8")
    rows = [line.split("|") for line in text.splitlines() if line.startswith("|")]
    places = " ".join(cells[1] for cells in rows if "`" in cells[3])
    for kind, count in numbers.items():
        assert set(re.findall(rf"{kind} (\d+)", places)) == {str(n + 1) for n in range(count)}, kind
