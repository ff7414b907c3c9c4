from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoproof.curves.strategy import Strategy, optimal_strategy


@given(st.integers(1, 60), st.integers(1, 50), st.fractions(Fraction(1, 4), 50, max_denominator=9))
def test_no_strategy_is_cheaper(length, multiplication, evaluation):
    @cache
    def least(h):
        costs = (
            least(h - k) + least(k) + k * multiplication + (h - k) * evaluation for k in range(1, h)
        )
        return min(costs, default=0)

    multiplications, evaluations = optimal_strategy(length, multiplication, evaluation).counts()
    assert multiplications * multiplication + evaluations * evaluation == least(length)


def test_ties_are_broken_as_in_sike():
    split = optimal_strategy(159, 7, 6).split
    assert [split[h] for h in (159, 88, 71, 50, 38, 29, 21, 13)] == [71, 38, 33, 21, 17, 13, 9, 5]


@given(st.integers(0, 40), st.randoms(use_true_random=False))
def test_any_tree_reaches_each_leaf_at_height_one(length, chance):
    leaves = []

    def step(height, held):
        leaves.append(height)
        return [h - 1 for h in held]

    split = {h: chance.randrange(1, h) for h in range(2, length + 1)}
    Strategy(length, split).walk(length, lambda height, times: height - times, step)
    assert leaves == [1] * length


@pytest.mark.parametrize(
    ("split", "counts"), [(lambda h: 1, (9, 45)), (lambda h: h - 1, (45, 9))], ids=["hold", "redo"]
)
def test_the_two_naive_strategies_are_quadratic(split, counts):
    assert Strategy(10, {h: split(h) for h in range(2, 11)}).counts() == counts
