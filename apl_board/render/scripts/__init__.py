"""What scripts add to the site: the script, Plotly, and the data that is loaded on demand."""

from collections.abc import Iterator
from functools import partial

from apl_board.render.addresses import COMPARE
from apl_board.render.pages import Pages
from apl_board.render.parts import File, Part
from apl_board.render.scripts.benchmarks import benchmark_file
from apl_board.render.scripts.bundle import plotly_files, script_files
from apl_board.render.scripts.details import details_files
from apl_board.render.scripts.items import item_files, item_name_files
from apl_board.render.scripts.layout import Layout
from apl_board.render.scripts.results import results_file
from apl_board.render.scripts.search import directory_file, hash_files, pages_file


def script_parts(pages: Pages) -> list[Part]:
    """Those that belong to no one benchmark or subject."""
    return [
        partial(_site_wide_files, pages),
        plotly_files,
        partial(hash_files, pages),
        partial(item_name_files, pages.board),
    ]


def benchmark_data_files(pages: Pages, layout: Layout) -> Iterator[File]:
    yield benchmark_file(pages, layout)
    yield results_file(pages, layout)
    yield from details_files(pages, layout)
    yield from item_files(layout)


def _site_wide_files(pages: Pages) -> Iterator[File]:
    yield pages.render_page("compare.html", COMPARE, "compare")
    yield from script_files(pages)
    yield directory_file(pages)
    yield pages_file(pages)
