"""New results that speak for a subject that the board has: anyone can send one."""

from collections.abc import Iterator, Sequence
from statistics import median

from apl_board.board import Board, Result
from apl_board.board.evidence import measured_difference
from apl_board.maintain.describing import result_text
from apl_board.maintain.review.arrivals import Arrivals, new_results, row_digest
from apl_board.maintain.review.retractions import revival, withdrawn_by_benchmark
from apl_board.records import Finding
from apl_board.wording import quoted

ASK_THE_SUBJECT = (
    "Check that whoever speaks for that subject agrees: apl-board cannot tell who sent this."
)
_LARGE_DROP = 0.1
_FEWEST_FOR_A_PLACE = 5


def attribution_findings(old: Board, new: Board, rankings: Sequence[Arrivals]) -> Iterator[Finding]:
    yield from (_arrives_withdrawn(row) for row in new_results(old, new) if row.withdrawn)
    withdrawn = withdrawn_by_benchmark(old, new)
    for ranking in rankings:
        runs = {row_digest(row, new): row for row in ranking.neighbours}
        worst_first = sorted(ranking.neighbours, key=lambda row: row.merit)
        # A correction of a published claim has a warning of its own.
        for row in (row for row in ranking.added if row.supersedes not in old.results):
            finding = (
                revival(row, withdrawn[row.benchmark], worst_first, new)
                or _rerun(row, runs.get(row_digest(row, new)))
                or _out_of_character(row, worst_first, old)
            )
            if finding:
                yield finding


def _arrives_withdrawn(row: Result) -> Finding:
    reason = row.extras.retracted
    state = f"retracted, for the reason {quoted(reason, 300)}" if reason else "superseded"
    message = (
        f"The new claim {result_text(row)} arrives already {state}. The site shows it. "
        f"{ASK_THE_SUBJECT}"
    )
    return row.place.warning("claim-arrives-withdrawn", message, row.hash)


def _rerun(row: Result, earlier: Result | None) -> Finding | None:
    if earlier is None:
        return None
    message = (
        f"The new claim {result_text(row)} is a further run of a subject that this ranking has, "
        f"in {result_text(earlier)}. A leaderboard shows their mean. {ASK_THE_SUBJECT}"
    )
    return row.place.warning("subject-rerun", message, row.hash)


def _out_of_character(row: Result, worst_first: Sequence[Result], old: Board) -> Finding | None:
    """A result for a known subject that is far below what the board has of it."""
    subject = old.subjects.get(row.digest)
    earlier = [each for each in subject.results if not each.withdrawn] if subject else []
    same_task = [each for each in earlier if _task(each) == _task(row)]
    before = next((each for each in same_task if _far_below(row, each, _LARGE_DROP)), None)
    if earlier and not same_task and worst_first:
        places = {each: _share_ahead(each, old) for each in earlier}
        best = min(places, key=places.__getitem__)
        last, first = worst_first[0], worst_first[-1]
        # A subject that is weak elsewhere may well come last, but not by twice the whole spread.
        unexpected = places[best] <= 1 / 2 or (
            len(worst_first) > 2 and last.merit - row.merit > 2 * (first.merit - last.merit)
        )
        below_all = unexpected and _far_below(row, last, _LARGE_DROP)
        # In a large ranking someone has scored nothing, so nobody is below all.
        if below_all or (median(places.values()) < 1 / 3 and _in_last_tenth(row, worst_first)):
            before = best
    if before is None:
        return None
    message = (
        f"The new claim {result_text(row)} is far worse than the board would expect of a subject "
        f"with {result_text(before)}. {ASK_THE_SUBJECT}"
    )
    return row.place.warning("result-out-of-character", message, row.hash)


def _task(row: Result) -> tuple[object, ...]:
    return row.benchmark, row.measure.metric, row.measure.points, row.better


def _far_below(row: Result, other: Result, share: float) -> bool:
    """The two need not be comparable: this only decides whether to warn, and is never shown."""
    scale = 1 if row.measure.bounded else abs(other.score)
    _, difference = measured_difference(row, other, clustered=False)
    return other.merit - row.merit > share * scale and (difference is None or difference.resolved)


def _share_ahead(row: Result, board: Board) -> float:
    """The share of its table that is better. Half for a row that stands alone."""
    return ((row.position or 1) - 0.5) / len(board.tables[row.table].rows)


def _in_last_tenth(row: Result, worst_first: Sequence[Result]) -> bool:
    count = len(worst_first)
    is_low = count >= _FEWEST_FOR_A_PLACE and row.merit <= worst_first[count // 10].merit
    return is_low and _far_below(row, worst_first[count // 2], 0)
