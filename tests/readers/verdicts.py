"""The verdict on a source that a test writes out."""

import re

from isoproof.prover.formulas import judge
from isoproof.support.errors import InputError


def outcome(folder, name, text, spec="xdbl", **options):
    """Return the first line of the verdict without the file's name, or the refusal."""
    (folder / name).write_text(text)
    try:
        judged = judge(folder / name, spec, hints=False, **options)
    except InputError as error:
        return "refused: " + str(error).replace(str(folder / name), "")
    return ", ".join([str(judged.verdict), *judged.finding.caveats])


def assert_outcome(found, expected):
    """Expect a verdict, or else a refusal at a line whose message has some words."""
    if expected in ("proved", "refuted"):
        assert found == expected, found
    else:
        assert re.match(r"refused: , line \d+, column \d+: ", found), found
        assert expected in found, found
