"""What must hold for any table, checked on seeded invented ones."""

from dataclasses import astuple
from itertools import pairwise

import numpy as np
import pytest

from apl_board.stats import difference, rank_ranges, smallest_gap, variance_per_item
from tests.stats.samples import random_table, with_items_shuffled

pytestmark = pytest.mark.parametrize("seed", range(40))


def test_swapping_sides_negates_a_difference_exactly(seed):
    for left, right in pairwise(random_table(seed)):
        forward = difference(left, right)
        assert difference(right, left) == forward._replace(
            value=-forward.value,
            low=-forward.high,
            high=-forward.low,
            left_wins=forward.right_wins,
            right_wins=forward.left_wins,
        )
        assert variance_per_item(left, right) == variance_per_item(right, left)


def test_intervals_hold_their_value_and_agree_with_the_p_value(seed):
    for left, right in pairwise(random_table(seed)):
        result = difference(left, right)
        assert result.resolved == (result.p < 0.05) == (not result.low <= 0 <= result.high)
        for interval in (result, left.estimate):
            assert interval.low <= interval.value <= interval.high
            assert interval.low < interval.high


def test_the_order_of_items_changes_no_bit(seed):
    def everything(table):
        differences = [difference(*pair) for pair in pairwise(table)]
        return [row.estimate for row in table], differences, rank_ranges(table), smallest_gap(table)

    table = random_table(seed)
    assert everything(with_items_shuffled(table, seed)) == everything(table)


def test_the_order_of_rows_changes_nothing(seed):
    table = random_table(seed, rows=40)
    order = np.random.default_rng(seed).permutation(40)
    shuffled = [table[row] for row in order]
    ranges = rank_ranges(table)
    assert rank_ranges(shuffled) == [ranges[row] for row in order]
    assert smallest_gap(shuffled) == smallest_gap(table)


def test_results_are_plain_python_values(seed):
    table = random_table(seed)
    values = [*rank_ranges(table)[0], *astuple(smallest_gap(table))]
    for left, right in pairwise(table):
        values += [*astuple(left.estimate), *difference(left, right)]
        values.append(variance_per_item(left, right))
    assert {type(value) for value in values} <= {float, int, bool, str, type(None)}
