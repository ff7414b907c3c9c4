"""Vector files of format 1, which every release must run whole. Never regenerate them."""

import json
from pathlib import Path

from isoproof.ctests.conformance.run import run_vectors

FOLDER = Path(__file__).parent / "data" / "format-1"


def test_format_1_runs_whole(library):
    report = run_vectors(FOLDER, [str(library("2^4*3^3-1") / "adapter")])
    total = sum(json.loads(path.read_text())["numberOfTests"] for path in FOLDER.glob("*.json"))
    assert report.ok and report.passed == total > 0
