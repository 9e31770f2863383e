"""Ways to change what the site says of a published claim without touching the claim."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from apl_board.board import Board, Bridge, Result, Subject
from apl_board.maintain.describing import (
    assumptions_text,
    differences_text,
    frame_text,
    result_text,
)
from apl_board.protocol import ABSENT, FieldDifference, Hash, Json, frame_differences
from apl_board.records import Finding, Place, Settings
from apl_board.records.attributes import SUBJECTS_FILE
from apl_board.records.settings import SETTINGS_FILE
from apl_board.wording import counted, one_line, quoted, short_hash

_RANKING_SETTINGS = {
    "bridges": " This decides which pairs are compared.",
    "frames": " An assumed count decides intervals and ranks.",
    "leaderboards": " This decides what the home page ranks.",
    "log_keys": " This decides which receipts count as signed.",
    "templates": " Templates decide what every page shows.",
    "benchmarks": " This can change intervals and ranks, and where a benchmark is listed.",
}


def bridge_findings(old: Board, new: Board) -> Iterator[Finding]:
    for key, bridge in new.bridges.items():
        if key not in old.bridges:
            status = bridge.evidence.status if bridge.evidence else "refused by APL"
            message = (
                f"A new {_bridge_text(bridge, new)} is {status}. "
                f"{assumptions_text(bridge.assumptions, bridge.losses)}. "
                "Merge it only if you stand behind that."
            )
            yield bridge.place.warning("bridge-added", message)
        elif old.bridges[key].contradicted and not bridge.contradicted:
            message = (
                f"The data no longer contradict the {_bridge_text(bridge, new)}. Withdrawing a "
                "result can do that, and so can adding many that agree. Check its evidence."
            )
            yield bridge.place.warning("contradiction-lifted", message)
    for key, bridge in old.bridges.items():
        if key not in new.bridges and bridge.refusal is None:
            message = (
                f"The {_bridge_text(bridge, old)} was removed or edited. "
                "The comparisons that rested on it alone are gone."
            )
            yield bridge.place.warning("bridge-removed", message)


def _bridge_text(bridge: Bridge, board: Board) -> str:
    source, target = (frame_text(board.frames[end]) for end in (bridge.source, bridge.target))
    return f"{bridge.kind} bridge from {source} to {target}"


def joint_ranking_findings(old: Board, new: Board) -> Iterator[Finding]:
    offered = {
        table.id: number
        for benchmark in new.benchmarks.values()
        for number, joint in enumerate(benchmark.joint_rankings)
        for table in joint.tables
        if joint.offered
    }
    for benchmark in old.benchmarks.values():
        for joint in benchmark.joint_rankings:
            homes = {offered.get(table.id) for table in joint.tables}
            if joint.offered and (None in homes or len(homes) > 1):
                message = (
                    f"The joint ranking of {counted(len(joint.rows), 'result')} on "
                    f"{quoted(benchmark.id)} is no longer offered whole. It needs a bridge that is "
                    "not contradicted between every pair of the connected frames."
                )
                yield joint.grounds[0].place.warning("joint-ranking-lost", message)


def interval_findings(old: Board, new: Board) -> Iterator[Finding]:
    """A row without clusters, for one, takes them from its whole table."""
    changed: dict[Hash, list[Result]] = defaultdict(list)
    for key, before in old.results.items():
        after = new.results.get(key)
        same_claim = after and after.extras == before.extras and not after.withdrawn
        if after and same_claim and after.estimate != before.estimate:
            changed[after.table].append(after)
    for table, rows in changed.items():
        clustered = new.tables[table].clustered
        cause = (
            f"the table {'now uses' if clustered else 'no longer uses'} its clusters, "
            "which count only when every ranked row has them"
            if clustered != old.tables[table].clustered
            else "their item set or assumed count is not what it was"
        )
        message = (
            f"The intervals of {counted(len(rows), 'published claim')} change, such as "
            f"{result_text(rows[0])}: {cause}."
        )
        yield rows[0].place.warning("intervals-changed", message, *(row.hash for row in rows))
    yield from _joint_clusters(old, new)


def _joint_clusters(old: Board, new: Board) -> Iterator[Finding]:
    was, now = (
        [joint for each in board.benchmarks.values() for joint in each.joint_rankings if joint.rows]
        for board in (old, new)
    )
    clustered = {table.id for joint in was if joint.clustered for table in joint.tables}
    for joint in now:
        if not joint.clustered and any(table.id in clustered for table in joint.tables):
            message = (
                f"The joint ranking on {quoted(joint.tables[0].benchmark)} no longer uses its "
                "clusters, which count only when every ranked row has them. Its bars narrow."
            )
            yield joint.grounds[0].place.warning("intervals-changed", message)


def name_findings(old: Board, new: Board) -> Iterator[Finding]:
    for digest, before in old.subjects.items():
        after = new.subjects.get(digest)
        if after and (changes := frame_differences(_shown(before), _shown(after))):
            namer = next((r for r in after.results if r.hash not in old.results), after.results[0])
            message = (
                f"The subject {short_hash(digest)} ({before.name}) changes its "
                f"{differences_text(changes, 'to')}, for all its results."
            )
            yield namer.place.warning("subject-renamed", message, namer.hash)
    for key, benchmark in old.benchmarks.items():
        current = new.benchmarks.get(key)
        if current and current.parent != benchmark.parent:
            where = f"as a subtask of {quoted(current.parent)}" if current.parent else "by itself"
            message = f"{quoted(key)} is now listed {where}."
            yield current.frames[0].place.warning("benchmark-nested", message)


def _shown(subject: Subject) -> Json:
    names = {key: getattr(subject, key) for key in ("name", "provider", "aliases", "digest_basis")}
    return names | {f"attribute {key}": value for key, value in subject.attributes.items()}


def settings_findings(old: Board, new: Board) -> Iterator[Finding]:
    place = Place(SETTINGS_FILE)
    before, after = old.records.settings, new.records.settings
    was, now = map(_plain_settings, (before, after))
    for key in was:
        differences: list[FieldDifference] = [
            difference
            for difference in frame_differences({key: was[key]}, {key: now[key]})
            if {} not in (difference.left, difference.right)
            and (difference.left, difference.right) not in ((ABSENT, None), (None, ABSENT))
        ]
        if key in ("benchmarks", "leaderboards") and not differences:
            orders = ({f"order of {key}": list(each[key])} for each in (was, now))
            differences = frame_differences(*orders)
        if differences:
            effect = _RANKING_SETTINGS.get(key, "")
            message = f"The settings change: {differences_text(differences, 'to')}.{effect}"
            yield place.warning("settings-changed", message)
    for entry in after.acknowledgements:
        if entry not in before.acknowledgements:
            covered = sum(map(entry.covers, new.findings))
            message = (
                f"{quoted(entry.code)} is now acknowledged in {quoted(entry.file)}, for the reason "
                f"{quoted(entry.reason, 300)}. That accepts {counted(covered, 'warning')} today, "
                "and any like them later."
            )
            yield place.warning("acknowledgement-added", message)
    for entry in before.acknowledgements:
        if entry not in after.acknowledgements:
            message = f"An acknowledgement of {quoted(entry.code)} was removed or edited."
            yield place.warning("settings-changed", message)


def _plain_settings(settings: Settings) -> dict[str, Json]:
    plain = asdict(settings) | {
        "acknowledgements": None,
        "log_keys": {key.name: key_id for key_id, key in settings.log_keys.items()},
    }
    # A leaderboard's table is as written, and TOML has dates and infinities.
    parsed: dict[str, Json] = json.loads(json.dumps(plain, default=str), parse_constant=str)
    return parsed


def subjects_file_findings(old: Board, new: Board) -> Iterator[Finding]:
    was, now = map(_subject_rows, (old, new))
    if changes := frame_differences({"row": was}, {"row": now}):
        named = [change for change in changes if {} not in (change.left, change.right)]
        message = f"{SUBJECTS_FILE} changes: {differences_text(named or changes, 'to')}."
        file = new.records.subjects_file or old.records.subjects_file
        yield Place(file.file if file else SUBJECTS_FILE).warning("settings-changed", message)


def _subject_rows(board: Board) -> dict[str, Json]:
    """By content, so that saving the file from a spreadsheet is no change."""
    file = board.records.subjects_file
    rows: dict[str, Json] = defaultdict(dict)
    for entry in file.entries if file else ():
        cells = {"name": entry.name, "same_as": entry.same_as, **entry.attributes}
        for key, value in cells.items():
            if value is not None:
                rows[entry.subject].setdefault(key, []).append(value)
    return dict(rows)


def appearance_findings(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> Iterator[Finding]:
    for file in old.keys() | new.keys():
        if old.get(file) != new.get(file):
            message = "This template or logo changed. Read it: it can make a page show anything."
            yield Place(one_line(file)).warning("appearance-changed", message)


def note_findings(old: Board, new: Board) -> Iterator[Finding]:
    """By what a note describes, so that moving or re-wrapping one is no change."""
    was, now = _notes(old), _notes(new)
    files = {text: file for board in (old, new) for file, text in board.records.notes.items()}
    for owner, after in now.items():
        before = was.get(owner, "")
        if before.split() != after.split():
            verb = "edited" if before and after else "removed" if before else "added"
            place = Place(files.get(after or before, "."))
            yield place.warning("note-changed", f"The note on {owner} was {verb}. Read it.")


def _notes(board: Board) -> dict[str, str]:
    return {
        "the board": board.about or "",
        **{f"the benchmark {quoted(k, 1000)}": b.note or "" for k, b in board.benchmarks.items()},
        **{f"the frame {k}": frame.note or "" for k, frame in board.frames.items()},
    }
