"""A claim fails if what it speaks of is broken, even where something else could answer for it."""

import pytest

from isoproof.algebra.ring import Pair
from isoproof.claims import _fast_loops, runner
from isoproof.claims.papers import nanjo_costs
from isoproof.costs.tables import pairings as tables
from isoproof.pairings import cubical, miller, steps, zanon
from isoproof.pairings.steps import Step
from isoproof.prover.finding import Verdict


def check(name):
    return next(claim for claim in runner.select([name]) if claim.name == name).check


def gives_up(_):
    return lambda *arguments: None


def never_reaches_infinity(lines):
    return lambda *arguments: lines(*arguments)._replace(reaches_infinity=None)


def drops_f(value):
    return lambda f, *rest: value(f**0, *rest)


EVERY_METHOD = [_fast_loops.on_toy_curves, _fast_loops.at_real_size]
ZANON = [check("zanon-pairings/algorithms"), *EVERY_METHOD]


@pytest.mark.parametrize(
    ("module", "name", "sabotage", "checks"),
    [
        (zanon, "doubling_loop", gives_up, [*ZANON, check("zanon-pairings/entangled/loop")]),
        (zanon, "tripling_loop", gives_up, ZANON),
        (zanon, "zanon_tpl_value", drops_f, ZANON),
        (cubical, "miller_values", gives_up, EVERY_METHOD),
        (miller, "miller_lines", never_reaches_infinity, EVERY_METHOD),
        (steps.EVALUATIONS[1], Step.TPL, drops_f, EVERY_METHOD),
    ],
)
def test_a_broken_fast_loop_is_refuted(monkeypatch, module, name, sabotage, checks):
    table = module if isinstance(module, dict) else vars(module)
    monkeypatch.setitem(table, name, sabotage(table[name]))
    assert {run().verdict for run in checks} == {Verdict.REFUTED}


@pytest.mark.parametrize("change", [lambda f: f**0, lambda f: f * f, None])
@pytest.mark.parametrize("name", ["dbl/jacobian", "tpl/modified", "dblsub/jacobian"])
def test_a_step_of_embedding_degree_2_must_keep_f(monkeypatch, name, change):
    value = steps.twisted_value

    def changed(step, f, lines, q, element):
        if change is None:
            return element(Pair(q.x * 0, q.x * 0)), None
        return value(step, change(f), lines, q, element)

    monkeypatch.setattr(steps, "twisted_value", changed)
    assert check(f"pairings/{name}/k2")().verdict is Verdict.REFUTED


def test_table_3_is_refuted_by_the_papers_figures_and_not_by_our_formulas(monkeypatch):
    monkeypatch.setitem(tables.TABLE_3, Step.DBL, ("1M + 1S + 6m + 8s", "1M + 1S + 7m + 6s"))
    assert check("cai-lin-zhao/counts-3/as-transcribed")().verdict is Verdict.ARITHMETIC


@pytest.mark.parametrize("column", ["mul", "sqr", "add", "long_add", "shift", "mod"])
@pytest.mark.parametrize("change", [1, -1])
def test_the_counts_of_an_exchange_have_no_tolerance(monkeypatch, column, change):
    (calls, total), *others = nanjo_costs.TABLES_5_AND_6["p434", "OEF_x2+1"]
    changed = calls._replace(**{column: getattr(calls, column) + change})
    monkeypatch.setitem(
        nanjo_costs.TABLES_5_AND_6, ("p434", "OEF_x2+1"), [(changed, total), *others]
    )
    assert check("nanjo/tables-5-6/counts")().verdict is Verdict.REFUTED


def test_arithmetic_on_a_papers_figures_is_counted_apart():
    names = ["costello-hisil/ratios", "nanjo/gains", "nanjo/tables-5-6/complexity"]
    names += ["zanon/section-*/speed-up", "zanon/section-4/ratio", "zanon/section-4.1/overflow"]
    claims = runner.select([*names, "zanon/table-3/ratios", "curves/forms"])
    checked = [runner.CheckedClaim(claim, claim.check()) for claim in claims]
    assert runner.summary(checked) == (
        "14 claims hold: 1 proved, 8 by arithmetic on a paper's figures, 5 refuted as expected"
    )
