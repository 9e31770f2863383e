"""The frames that a user means: by name, or by benchmark and field."""

import json
from collections.abc import Sequence
from fnmatch import fnmatchcase

from apl_board.board import Board, Frame
from apl_board.errors import BoardError
from apl_board.lab.names import nearest_hint
from apl_board.maintain.naming import named_frame
from apl_board.protocol import Json
from apl_board.wording import listed, nearest, quoted


def named_frames(board: Board, names: Sequence[str]) -> list[Frame]:
    frames = {}
    for name in names:
        key = named_frame(board, name).hash
        if key not in board.frames:
            raise BoardError(
                f"{name} is not among the records. Copy it into {board.records.folder}."
            )
        frames[key] = board.frames[key]
    return list(frames.values())


def matching_frames(board: Board, benchmark: str | None, conditions: Sequence[str]) -> list[Frame]:
    """Conditions are FIELD=PATTERN. Each field must match, by any of the patterns given for it."""
    if benchmark is not None and benchmark not in board.benchmarks:
        hint = nearest_hint(benchmark, board.benchmarks)
        raise BoardError(f"No benchmark has the id {quoted(benchmark)}.{hint}")
    chosen = board.benchmarks.values() if benchmark is None else [board.benchmarks[benchmark]]
    frames = [frame for each in chosen for frame in each.frames]
    paths = {path for frame in frames for path in frame.fields}
    patterns: dict[str, list[str]] = {}
    for condition in conditions:
        field, equals, pattern = condition.partition("=")
        if not equals:
            raise BoardError(f"--where {quoted(condition)}: write it as FIELD=PATTERN.")
        patterns.setdefault(_path(field.strip(), paths), []).append(pattern.strip())
    for path, wanted in patterns.items():
        values = {frame: _text(frame.fields[path]) for frame in frames if path in frame.fields}
        frames = [
            frame
            for frame, value in values.items()
            if any(value == pattern or fnmatchcase(value, pattern) for pattern in wanted)
        ]
        if not frames:
            present = listed(map(quoted, sorted(set(values.values())))) or "none"
            raise BoardError(f"No frame is left after --where {path}. Its values are: {present}.")
    return frames


def _path(field: str, paths: set[str]) -> str:
    if field in paths:
        return field
    endings = sorted(path for path in paths if path.endswith((f".{field}", f".{field}_id")))
    if len(endings) == 1:
        return endings[0]
    if endings:
        raise BoardError(f"--where {quoted(field)} could mean {listed(endings)}. Give one in full.")
    hint = f" The nearest is {nearest(field, paths)}." if paths else ""
    raise BoardError(f"--where: no frame has the field {quoted(field)}.{hint}")


def _text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
