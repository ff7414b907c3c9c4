"""Small files, each aimed at a weak spot of a reader or of the verdict, and the truth of each."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text())
# A wrong file is refuted, unless it has no one meaning. It is then refused, for its real fault.
REFUSED = {
    "assume-a0.txt": "fixes the curve's a without naming it",
    "global-shadow.c": "line 12, column 5: t0 is read before it has a value",
    "overrun.c": "line 6, column 5: this is outside the bounds of t",
    "by-value.c": "never assigns Q.x where its caller can see it",
    "static-cache.c": "keeps state between calls",
    "unsigned-loop.c": "line 8",
    "dead-local.c": "kept[0]",
}


@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_each_file_gets_its_truth(isoproof, case):
    def prove(*more, status):
        return isoproof("prove", case["file"], *case["options"], *more, cwd=FOLDER, status=status)

    if case["file"] in REFUSED:
        assert case["truth"] == "wrong" and REFUSED[case["file"]] in prove(status=2).stderr
    elif case["truth"] == "wrong":
        assert prove(status=1).stdout.startswith("refuted")
    elif case["truth"] == "right":
        assert prove(status=0).stdout.startswith("proved")
    else:
        assert prove(status=0).stdout.partition("\n")[0].endswith(", the image only")
        assert json.loads(prove("--json", status=0).stdout)["claims"][0]["unchecked"]
        prove("--strict", status=2)
