"""Rank ranges for every table and joint ranking: the costliest arithmetic of a build."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from apl_board import stats
from apl_board.board.bridge_model import JointRanking, JointRow
from apl_board.board.evidence import sample_of
from apl_board.board.model import RankRange, Result, Table
from apl_board.board.tables import by_score, positions
from apl_board.workers import Progress, begun, no_progress


class Contest(NamedTuple):
    rows: list[Result]
    samples: list[stats.Sample | None]


Outcome = tuple[list[RankRange | None], stats.Resolution | None]

_BATCHES = 50
_ROWS_WORTH_WORKERS = 20_000


def rank_all(tables: Sequence[Table], joints: Sequence[JointRanking]) -> None:
    """Fill in the tables' ranks and resolution, and the rows of each joint ranking."""
    with ranking_meanwhile(tables, joints, 1, no_progress):
        pass


@contextmanager
def ranking_meanwhile(
    tables: Sequence[Table], joints: Sequence[JointRanking], jobs: int, progress: Progress
) -> Iterator[None]:
    """`rank_all`, begun by workers while the block runs. The ranks are there when it ends."""
    joined = [sorted((r for table in j.tables for r in table.rows), key=by_score) for j in joints]
    contests = [Contest(table.rows, [row.sample for row in table.rows]) for table in tables]
    for joint, rows in zip(joints, joined, strict=True):
        contests.append(Contest(rows, [sample_of(r, clustered=joint.clustered) for r in rows]))

    outcomes: dict[int, Outcome] = {}
    jobs = jobs if sum(len(each.rows) for each in contests) >= _ROWS_WORTH_WORKERS else 1
    with begun(partial(_judge, contests, len(tables)), range(_BATCHES), jobs) as batches:
        yield
        for batch in batches:
            outcomes |= batch
            progress("Ranking", len(outcomes), len(contests))

    for number, table in enumerate(tables):
        ranks, table.resolution = outcomes[number]
        for row, rank in zip(table.rows, ranks, strict=True):
            row.rank = rank
    for number, (joint, rows) in enumerate(zip(joints, joined, strict=True), start=len(tables)):
        estimates = (sample.estimate if sample else None for sample in contests[number].samples)
        joint.rows = list(map(JointRow, rows, estimates, outcomes[number][0], positions(rows)))


def _judge(contests: Sequence[Contest], table_count: int, batch: int) -> dict[int, Outcome]:
    """Every fiftieth contest, so that each batch has large and small ones."""
    outcomes = {}
    for number in range(batch, len(contests), _BATCHES):
        # Rows without an interval have no rank, and do not count in the others'.
        rows, samples = contests[number]
        ranked = [sample for sample in samples if sample]
        subjects = [row.digest for row, sample in zip(rows, samples, strict=True) if sample]
        lower = bool(rows) and rows[0].better == "lower"
        ranges = iter(stats.rank_ranges(ranked, subjects, lower_is_better=lower))
        ranks = [next(ranges) if sample else None for sample in samples]
        outcomes[number] = ranks, stats.smallest_gap(ranked) if number < table_count else None
    return outcomes
