"""Two rows of a leaderboard against each other. A difference is right minus left."""

from typing import NamedTuple

from apl_board import stats
from apl_board.board.leaderboards.model import Cell, Leaderboard, Row
from apl_board.stats.overall import overall_difference


class Gap(NamedTuple):
    value: float
    difference: stats.Difference | None
    """Its interval and test. None when a side has no interval."""


def cell_gap(left: Cell, right: Cell) -> Gap | None:
    """For two cells of one column. None unless both are comparable."""
    if left.value is None or right.value is None:
        return None
    value = _subtract(right.value, left.value)
    tested = left.sample and right.sample and stats.difference(left.sample, right.sample)
    return Gap(value, tested._replace(value=value) if tested else None)


def overall_gap(leaderboard: Leaderboard, left: Row, right: Row) -> Gap | None:
    """None unless both rows have an overall."""
    if not (leaderboard.overall and left.overall and right.overall):
        return None
    value = _subtract(right.overall.value, left.overall.value)
    if not (left.overall.estimate and right.overall.estimate):
        return Gap(value, None)
    one, other = ([cell.sample for cell in row.cells if cell.sample] for row in (left, right))
    return Gap(value, overall_difference(leaderboard.overall.terms, one, other, value))


def _subtract(right: float, left: float) -> float:
    return round(right - left, 14) + 0.0
