"""A bridge for each pair of a set of frames: all of them, or none."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from apl_board.board import Board, Bridge, Evidence, Frame
from apl_board.errors import BoardError
from apl_board.maintain.describing import differences_text, frame_text
from apl_board.protocol import (
    BRIDGE_RELATIONS,
    Json,
    bridge_kind_between,
    bridging_key,
    frame_differences,
    hash_of,
    unbridgeable_fields,
)
from apl_board.records import BridgeRecord, Place
from apl_board.records.bridge_rules import FREE_PATHS, bridge_value
from apl_board.records.model import RuleRecord
from apl_board.records.writing import refuse_linked_folders, safe_name, write_record
from apl_board.wording import one_line, short_hash

MOST_FRAMES = 45
"""They make 990 pairs, each of which is a file and a page."""


class Pair(NamedTuple):
    source: Frame
    target: Frame
    kind: str
    evidence: Evidence
    present: Bridge | None
    """A bridge that the board already has for it, in either direction."""


def pairs_of(board: Board, frames: Sequence[Frame], kind: str | None = None) -> list[Pair]:
    """Raises BoardError, naming the field, if APL allows no bridge for one of the pairs."""
    if len(frames) > MOST_FRAMES:
        raise BoardError(
            f"{len(frames):,} frames need {len(frames) * (len(frames) - 1) // 2:,} bridges, and "
            f"one command bridges at most {MOST_FRAMES} frames. One rule can stand for them "
            "all: give --rule and a pattern. Or choose fewer with --where."
        )
    kinds = {ends: _kind(*ends, kind) for ends in combinations(frames, 2)}
    pairs = []
    for (source, target), its_kind in kinds.items():
        bridges = board.referee.bridges_naming(source.hash, target.hash)
        relation = BRIDGE_RELATIONS[its_kind]
        present = next((b for b in bridges if not b.refusal and b.relation == relation), None)
        evidence = board.evidence_between(source.hash, target.hash)
        pairs.append(Pair(source, target, its_kind, evidence, present))
    return pairs


def _kind(source: Frame, target: Frame, wanted: str | None) -> str:
    kind = wanted or bridge_kind_between(source.value, target.value)
    if kind and bridging_key(source.value, kind) == bridging_key(target.value, kind):
        return kind
    ends = f"{frame_text(source)} and {frame_text(target)}"
    blocking = unbridgeable_fields(source.value, target.value)
    paths = blocking or FREE_PATHS
    fields = differences_text(
        each for each in frame_differences(source.value, target.value) if each.path in paths
    )
    if not blocking:
        message = f"A {kind} bridge cannot join {ends}: they differ in {fields}. Leave out --kind."
    else:
        message = (
            f"APL allows no bridge between {ends}: they differ in {fields}. A bridge spans the "
            "runner or the grader, never both, and no other condition. Leave one of these frames "
            "out, or re-run its subjects under the other's conditions."
        )
    raise BoardError(one_line(f"{message} Nothing was written."))


def bridge_record(pair: Pair, assumptions: Sequence[str], losses: Sequence[str]) -> BridgeRecord:
    ends = pair.source.hash, pair.target.hash
    value = bridge_value(pair.kind, *ends, pair.source.value["aspect"], assumptions, losses)
    return filed_bridge(value, pair.source.benchmark)


def filed_bridge(value: Json, benchmark: str) -> BridgeRecord:
    digest = hash_of(value)
    ends = value["source_frame"]["hash"], value["target_frame"]["hash"]
    name = "-".join(map(short_hash, (*ends, digest)))
    return BridgeRecord(digest, Place(f"{safe_name(benchmark)}/bridges/{name}.json"), value)


def write_bridges(folder: Path, records: Sequence[BridgeRecord | RuleRecord]) -> None:
    """Half a set would break up a joint ranking, so a failure takes back what was written."""
    for record in records:
        refuse_linked_folders(folder, record.place.file)
    begun = []
    try:
        for record in records:
            path = folder / record.place.file
            if not os.path.lexists(path):
                begun.append(path)
            write_record(path, record.value)
    except BaseException:
        for path in begun:
            with suppress(OSError):
                path.unlink()
        raise
