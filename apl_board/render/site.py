"""The whole site as independent parts.

A part makes all its files of one kind before the next, so that the code stays in the cache.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from apl_board.board import Board
from apl_board.board.benchmarks import Benchmark
from apl_board.board.bridge_model import Licence
from apl_board.board.model import Subject
from apl_board.protocol import Hash
from apl_board.render.appearance import render_appearance
from apl_board.render.benchmark_page import render_benchmark, shown_joints
from apl_board.render.bridge_page import render_bridge
from apl_board.render.bridge_rule_page import render_rules
from apl_board.render.discovery import render_discovery
from apl_board.render.downloads import problems_json, results_files
from apl_board.render.frame_page import render_frames
from apl_board.render.guide import render_guide
from apl_board.render.home_page import render_home
from apl_board.render.joint_rankings import joint_files
from apl_board.render.leaderboards import leaderboard_parts
from apl_board.render.leaderboards.standings import Standings
from apl_board.render.pages import Pages
from apl_board.render.parts import File, Part
from apl_board.render.problems_page import render_problems
from apl_board.render.scripts import benchmark_data_files, script_parts
from apl_board.render.scripts.layout import Layouts
from apl_board.render.scripts.results import subject_file
from apl_board.render.subject_page import render_subject, render_subjects

_RESULTS_PER_PART = 500
_SUBJECTS_PER_PART = 100


def site_parts(board: Board) -> list[Part]:
    """In an order that depends on the records alone, with the largest parts near the front."""
    pages, layouts = Pages(board), Layouts(board)
    subjects = list(board.subjects.values())
    parts: list[Part] = [
        partial(render_appearance, pages),
        partial(render_home, pages),
        *leaderboard_parts(pages),
        partial(render_rules, pages),
        partial(render_guide, pages),
        partial(render_problems, pages),
        partial(results_files, board),
        partial(problems_json, board),
        partial(render_subjects, pages),
        *script_parts(pages),
    ]
    if board.settings.base_url:
        parts.append(partial(render_discovery, pages))
    benchmark_files = partial(_benchmark_files, pages, layouts)
    parts += [partial(benchmark_files, batch) for batch in _batches(board.benchmarks.values())]
    subject_files = partial(_subject_files, pages, layouts, Standings(pages))
    parts += [
        partial(subject_files, subjects[start : start + _SUBJECTS_PER_PART])
        for start in range(0, len(subjects), _SUBJECTS_PER_PART)
    ]
    return parts


def _benchmark_files(
    pages: Pages, layouts: Layouts, benchmarks: Sequence[Benchmark]
) -> Iterator[File]:
    """Their pages and data, their frames, and the bridges that start from those."""
    for benchmark in benchmarks:
        yield render_benchmark(pages, benchmark)
    for benchmark in benchmarks:
        yield from benchmark_data_files(pages, layouts[benchmark.id])
    for benchmark in benchmarks:
        shown = shown_joints(benchmark)
        for joint in benchmark.joint_rankings:
            if joint.offered:
                yield from joint_files(pages, joint, shown=joint in shown)
    yield from render_frames(pages, [frame for each in benchmarks for frame in each.frames])
    for benchmark in benchmarks:
        yield from _bridge_files(pages, benchmark)


def _bridge_files(pages: Pages, benchmark: Benchmark) -> Iterator[File]:
    licences: dict[Hash, list[Licence]] = defaultdict(list)
    for licence in benchmark.licences:
        licences[licence.bridge].append(licence)
    for frame in benchmark.frames:
        for key in dict.fromkeys(frame.bridges):
            if pages.board.bridges[key].source == frame.hash:
                yield from render_bridge(pages, pages.board.bridges[key], licences[key])


def _subject_files(
    pages: Pages, layouts: Layouts, standings: Standings, subjects: Sequence[Subject]
) -> Iterator[File]:
    for subject in subjects:
        yield render_subject(pages, subject, standings)
    for subject in subjects:
        yield subject_file(pages, layouts, subject)


def _batches(benchmarks: Iterable[Benchmark]) -> Iterator[list[Benchmark]]:
    """Large ones alone, and small ones together."""
    batch, size = [], 0
    for benchmark in benchmarks:
        batch.append(benchmark)
        size += benchmark.result_count + len(benchmark.frames)
        if size >= _RESULTS_PER_PART:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
