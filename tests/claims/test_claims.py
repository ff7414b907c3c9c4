"""The claim runner, the identity prover, and the claims about the core formulas."""

import time

import pytest

from isoproof.claims import runner
from isoproof.claims.claim import Claim, all_claims
from isoproof.prover.finding import Finding, Verdict
from isoproof.prover.identities import all_of, identity
from isoproof.support.errors import InputError


def test_names_are_unique_and_corrections_exist():
    names = [claim.name for claim in all_claims()]
    assert len(names) == len(set(names))
    assert {claim.correction for claim in all_claims()} - {None} <= set(names)


def test_the_exceptional_inputs_of_the_core_formulas():
    claims = runner.select(["curves/x_tpl", "curves/x_add", "curves/isogeny/[45]"])
    exceptional = {claim.name: claim.check().exceptional for claim in claims}
    assert exceptional["curves/x_tpl"] == exceptional["curves/isogeny/5"] == ()
    assert exceptional["curves/x_add"] == ("it gives (0 : 0) when the difference is O or (0, 0)",)
    assert len(exceptional["curves/isogeny/4"]) == 2


def test_selection():
    def names(*patterns, **options):
        return [claim.name for claim in runner.select(patterns, **options)]

    assert names("curves/x_dbl") == ["curves/x_dbl"]
    assert names("curves/") == names("curves") == names("curves/*", "*/x_dbl")
    slow = next(claim.name for claim in all_claims() if claim.on_request)
    subject = slow.partition("/")[0]
    assert slow not in names() + names(subject)
    assert slow in names(slow) and slow in names(subject, on_request=True)
    with pytest.raises(InputError, match="did you mean curves/x_dbl"):
        names("curves/xdbl")


def test_a_run_tells_failures_errors_and_delays_apart():
    checks = {
        "holds": lambda: Finding(Verdict.PROVED, ""),
        "hangs": lambda: time.sleep(60),
        "weaker": lambda: Finding(Verdict.SAMPLED, ""),
        "breaks": lambda: 1 // 0,
    }
    claims = [Claim(name, "", "", Verdict.PROVED, check) for name, check in checks.items()]
    outcomes = list(runner.run(claims, jobs=2, seconds=2))
    assert [(o.claim.name, o.status) for o in outcomes] == list(
        zip(checks, (0, 3, 1, 4), strict=True)
    )
    assert [runner.status(outcomes[:n]) for n in (1, 2, 3)] == [0, 3, 1]
    assert [runner.status(outcomes), runner.status(outcomes[1::2])] == [1, 4]
    summary = "1 of 4 claims hold: 1 proved, 1 FAILED, 1 BROKE, 1 undecided"
    assert runner.summary(outcomes) == summary


def test_an_identity_lists_what_it_divides_by():
    finding = identity(lambda x, y: ((x**2 - y**2) / (6 * x - 6 * y), (x + y) / 6))
    assert (finding.verdict, finding.characteristics) == ("proved", (2, 3))
    assert finding.conditions == ("x - y",)


def test_an_identity_modulo_relations():
    golden = {"g": lambda g: g**2 - g - 1}
    assert identity(lambda g: (g**4, 3 * g + 2), golden).verdict == "proved"
    found = identity(lambda g: (g**4, 3 * g + 1), golden).counterexample
    p, g = int(found["p"]), int(found["g"])
    assert (g * g - g - 1) % p == 0 and int(found["got"]) == g**4 % p != int(found["expected"])


@pytest.mark.parametrize(
    ("sides", "options", "verdict"),
    [
        (lambda x: ((x - x, x - x), (x, 1)), {"projective": True}, "refuted"),
        (lambda x: (x, x + 7 * 11 * 13), {}, "refuted"),
        (lambda x, y: (y, x), {"relations": {"y": lambda x, y: y**2 - x**2}}, "refuted"),
        (lambda x: (x, 1), {"nonzero": lambda x: x - x}, "undecided"),
    ],
)
def test_what_is_no_identity(sides, options, verdict):
    assert identity(sides, **options).verdict == verdict


def test_a_conjunction_has_the_weakest_evidence():
    proved, sampled, refuted = (Finding(Verdict(v), v) for v in ("proved", "sampled", "refuted"))
    assert all_of([proved, sampled, proved]).verdict == "sampled"
    assert all_of([proved, refuted, sampled]) == refuted
