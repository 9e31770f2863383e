"""The items that one run won or lost against another on the same item set."""

import re
from collections import Counter
from typing import NamedTuple

from apl_board.board import Board, Comparison, Result
from apl_board.board.item_numbers import item_numbers
from apl_board.metrics import sign
from apl_board.protocol import Json


class Item(NamedTuple):
    item: str
    number: int | None
    """lm-eval's `doc_id`. Other tools' items go by their own ids."""
    cluster: str | None
    score: float


class Change(NamedTuple):
    item: str
    number: int | None
    cluster: str | None
    left: float
    right: float
    won: bool
    """Whether the right side did better, in the metric's direction."""

    @property
    def label(self) -> str:
        """As the tool's log has it, after its task if it is one of a group's."""
        task, slash, _ = self.item.rpartition("/")
        return self.item if self.number is None else f"{task}{slash}{self.number}"


def items_of(board: Board, result: Result) -> list[Item]:
    """Empty for a result without per-item scores."""
    sample = result.items and result.items.plain
    if not sample or sample.scores is None or sample.item_set is None:
        return []
    item_set = board.records.item_sets[sample.item_set]
    unknown = [None] * len(item_set.ids)
    numbers = item_numbers([result]) or unknown
    scores = map(float, sample.scores.tolist())
    return list(map(Item, item_set.ids, numbers, item_set.clusters or unknown, scores))


def changed_items(board: Board, comparison: Comparison) -> list[Change] | None:
    """None unless the pair is comparable, and both sides have scores for one item set."""
    left, right = comparison.left, comparison.right
    if not (comparison.comparable and left.items and right.items):
        return None
    if left.items.plain.item_set != right.items.plain.item_set:
        return None
    turn = sign(left.better)
    changes = [
        Change(
            old.item,
            old.number if new.number is None else new.number,
            old.cluster,
            old.score,
            new.score,
            (new.score - old.score) * turn > 0,
        )
        for old, new in zip(items_of(board, left), items_of(board, right), strict=True)
        if old.score != new.score
    ]
    # Shorter runs of digits go first, so that 5 comes before 21.
    return sorted(changes, key=lambda c: re.sub(r"\d+", lambda n: n[0].zfill(20), c.label))


def items_report(board: Board, comparison: Comparison) -> Json:
    """The `items` of `compare --json`. The clusters that lost most come first."""
    changes = changed_items(board, comparison)
    if changes is None:
        return None
    items = items_of(board, comparison.left)
    sizes = Counter(item.cluster for item in items if item.cluster is not None)
    tally = Counter((change.cluster, change.won) for change in changes)
    clusters: list[Json] = [
        {"cluster": name, "count": size, "won": tally[name, True], "lost": tally[name, False]}
        for name, size in sizes.items()
        if tally[name, True] or tally[name, False]
    ]
    return {
        "count": len(items),
        "won": [_entry(change) for change in changes if change.won],
        "lost": [_entry(change) for change in changes if not change.won],
        "clusters": sorted(clusters, key=lambda c: (c["won"] - c["lost"], c["cluster"])),
    }


def _entry(change: Change) -> Json:
    entry = change._asdict() | {"label": change.label}
    del entry["won"]
    return entry
