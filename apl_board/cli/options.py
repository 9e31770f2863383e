"""Arguments and options that several commands share."""

import os
from pathlib import Path

import click

RECORDS_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

records_argument = click.argument("folder", metavar="RECORDS", type=RECORDS_FOLDER)
records_option = click.option(
    "--records", "folder", type=RECORDS_FOLDER, required=True, help="The records folder."
)
bridges_option = click.option(
    "--bridges",
    type=click.Choice(["supplied", "cited"]),
    help="Count every bridge in the folder, or only those that one of the two claims cites. "
    "[default: as in board.toml, else supplied]",
)
report_format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="github gives annotations and a job summary, for GitHub Actions.",
)


def default_jobs() -> int:
    """Past four, more processes cost more memory than they save time."""
    return min(os.cpu_count() or 1, 4)
