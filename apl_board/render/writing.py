"""Running the parts of a site and writing what they yield."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from apl_board.board import Board
from apl_board.render.parts import Part
from apl_board.render.site import site_parts
from apl_board.workers import Progress, map_in_order

_RESULTS_WORTH_WORKERS = 3000


class Written(NamedTuple):
    paths: list[str]
    size: int


@dataclass
class _PartWriter:
    board: Board
    folder: Path
    _made: set[str] = field(default_factory=set)

    @cached_property
    def parts(self) -> list[Part]:
        return site_parts(self.board)

    def __reduce__(self) -> tuple[type, tuple[Board, Path]]:
        """A worker that is not forked lists the parts for itself."""
        return _PartWriter, (self.board, self.folder)

    def __call__(self, number: int) -> Written:
        paths, size = [], 0
        # All are made before any is written, since each write clears the processor's caches.
        for path, content in list(self.parts[number]()):
            if (parent := path.rpartition("/")[0]) not in self._made:
                (self.folder / parent).mkdir(parents=True, exist_ok=True)
                self._made.add(parent)
            # Making a Path would take a third as long as writing a small file.
            with open(f"{self.folder}/{path}", "wb") as file:  # noqa: PTH123
                size += file.write(content.encode() if isinstance(content, str) else content)
            paths.append(path)
        return Written(paths, size)


def write_site(board: Board, folder: Path, jobs: int, progress: Progress) -> Written:
    writer = _PartWriter(board, folder)
    numbers = range(len(writer.parts))
    jobs = jobs if len(board.results) >= _RESULTS_WORTH_WORKERS else 1
    paths, size = [], 0
    for done, written in enumerate(map_in_order(writer, numbers, jobs), start=1):
        paths += written.paths
        size += written.size
        progress("Writing", done, len(numbers))
    return Written(paths, size)
