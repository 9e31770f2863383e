"""Grouping results into tables, and choosing the evidence for each row."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from apl_board.board.evidence import all_have_clusters, sample_of, why_approximate, why_no_interval
from apl_board.board.model import Result, Table
from apl_board.protocol import Hash


def by_score(result: Result) -> tuple[float, str, Hash]:
    return -result.merit, result.subject_id, result.hash


def group_tables(results: Iterable[Result]) -> dict[Hash, Table]:
    """Largest first."""
    tables: dict[Hash, Table] = {}
    for result in results:
        table = tables.get(result.table)
        if table is None:
            table = Table(
                result.table, result.benchmark, result.frame, result.measure, result.better
            )
            tables[table.id] = table
        (table.withdrawn if result.withdrawn else table.rows).append(result)
    for table in tables.values():
        table.rows.sort(key=by_score)
        table.withdrawn.sort(key=by_score)
        for row, position in zip(table.rows, positions(table.rows), strict=True):
            row.position = position
    return dict(sorted(tables.items(), key=lambda entry: (-len(entry[1].rows), entry[0])))


def give_intervals(table: Table) -> None:
    table.clustered = all_have_clusters(table.rows)
    for row in table.rows + table.withdrawn:
        if sample := sample_of(row, clustered=table.clustered):
            row.sample, row.estimate = sample, sample.estimate
            row.approximate = why_approximate(sample.estimate, row.measure)
        else:
            row.no_interval = why_no_interval(row)


def positions(rows: Sequence[Result]) -> list[int]:
    """For rows in order of score: one more than the number of other subjects with a better row."""
    ahead: set[Hash] = set()
    places = []
    for _, group in groupby(rows, key=attrgetter("score")):
        tied = [row.digest for row in group]
        places += [1 + len(ahead) - (digest in ahead) for digest in tied]
        ahead.update(tied)
    return places
