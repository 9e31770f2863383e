"""`bridge`: state why frames may be compared, having seen the evidence."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from apl_board.cli.console import echo_lines, show_progress
from apl_board.cli.options import default_jobs, records_option
from apl_board.cli.writing import take_turn
from apl_board.errors import BoardError
from apl_board.protocol import BRIDGE_RELATIONS
from apl_board.records.keys import TEXT
from apl_board.wording import counted, one_line

if TYPE_CHECKING:
    from apl_board.board import Board, Frame
    from apl_board.cli.bridge_rules import Writing
    from apl_board.maintain.bridging.pairs import Pair


def _statements(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> list[str]:
    statements = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    for text in statements:
        if one_line(text) != text or not TEXT.accepts(text) or not any(map(str.isalnum, text)):
            raise click.BadParameter("give a sentence that a reader of the board can judge.")
    return statements


@click.command("bridge")
@click.argument("names", metavar="[FRAME | PATTERN | RULE]...", nargs=-1)
@records_option
@click.option(
    "--rule",
    "as_rule",
    is_flag=True,
    help="Write one rule for all runners (or graders) that match a PATTERN, later ones too.",
)
@click.option(
    "--expand",
    is_flag=True,
    help="Write the pairwise bridges that each RULE stands for, for other APL tools.",
)
@click.option(
    "--assume",
    "assumptions",
    metavar="TEXT",
    multiple=True,
    callback=_statements,
    help="What must be true for the frames to score alike. Repeatable.",
)
@click.option(
    "--loss",
    "losses",
    metavar="TEXT",
    multiple=True,
    callback=_statements,
    help="What a comparison across the bridge cannot show. Repeatable.",
)
@click.option(
    "--benchmark",
    "benchmarks",
    metavar="ID",
    multiple=True,
    help="Take this benchmark's frames. For a rule it is a pattern, and repeatable.",
)
@click.option(
    "--where",
    metavar="FIELD=PATTERN",
    multiple=True,
    help="Take the frames whose field matches, as in 'runner_id=agent@1.*'. Repeatable.",
)
@click.option(
    "--except",
    "exceptions",
    metavar="PATTERN",
    multiple=True,
    help="With --rule, leave out the runners or graders that match. Repeatable.",
)
@click.option(
    "--observer",
    "observers",
    metavar="PATTERN",
    multiple=True,
    help="With --rule, also join the frames of different observers that match. Repeatable.",
)
@click.option(
    "--kind",
    type=click.Choice(list(BRIDGE_RELATIONS)),
    help="[default: the kind that licenses a score difference; for a rule, runner-equivalence]",
)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="With --expand, write here and not among the records.",
)
@click.option("--allow-contradicted", is_flag=True, help="Go on though the data contradict it.")
@click.option("--dry-run", is_flag=True, help="Show the evidence, and write nothing.")
def bridge_command(
    names: Sequence[str],
    folder: Path,
    as_rule: bool,
    expand: bool,
    assumptions: list[str],
    losses: list[str],
    benchmarks: tuple[str, ...],
    where: Sequence[str],
    exceptions: Sequence[str],
    observers: Sequence[str],
    kind: str | None,
    output: Path | None,
    allow_contradicted: bool,
    dry_run: bool,
) -> None:
    """State that frames score alike: by one rule, or by a bridge for each pair.

    With only --records, proposes rules. A FRAME or RULE is a path or the start of a hash.

    \b
    Examples:
      apl-board bridge --records records/
      apl-board bridge --rule 'agent@1.*' --benchmark quiz --records records/ \\
        --assume "No 1.x release changed the prompt or the tools."
      apl-board bridge 8cd45bff 70669e49 --records records/ --assume "Only logging changed."
      apl-board bridge --expand --records records/ -o bridges/
    """
    from apl_board.cli.bridge_rules import Writing, expand_rules, terms_from_flags, write_rule

    writing = Writing(assumptions, losses, allow_contradicted, dry_run)
    if expand and (as_rule or assumptions or losses or where or kind):
        raise click.UsageError(
            "--expand takes its terms from the rule's file. Leave out --rule, --assume, --loss, "
            "--where and --kind."
        )
    if output and not expand:
        raise click.UsageError("-o goes with --expand. Bridges and rules go into the records.")
    if (exceptions or observers) and not as_rule:
        raise click.UsageError("--except and --observer go with --rule.")
    if expand:
        board = _load(folder, writes=not (dry_run or output))
        expand_rules(board, names, benchmarks, output, writing)
    elif as_rule:
        terms = terms_from_flags(names, where, kind, benchmarks, exceptions, observers)
        write_rule(_load(folder, writes=bool(assumptions) and not dry_run), terms, writing)
    else:
        _bridge_frames(folder, names, benchmarks[-1] if benchmarks else None, where, kind, writing)


def _load(folder: Path, *, writes: bool) -> "Board":
    from apl_board.board import load_board

    take_turn(folder, dry_run=not writes)
    with show_progress() as progress:
        board = load_board(folder, jobs=default_jobs(), progress=progress)
    board.records.require_settings()
    return board


def _bridge_frames(
    folder: Path,
    names: Sequence[str],
    benchmark: str | None,
    where: Sequence[str],
    kind: str | None,
    writing: "Writing",
) -> None:
    from apl_board.maintain.bridging.candidates import bridge_candidates
    from apl_board.maintain.bridging.pairs import pairs_of
    from apl_board.maintain.bridging.rule_words import candidate_lines
    from apl_board.maintain.bridging.selection import matching_frames, named_frames
    from apl_board.maintain.bridging.words import evidence_lines

    selecting = benchmark is not None or bool(where)
    means_to_write = any(writing) or bool(kind)
    if names and selecting:
        raise click.UsageError("Name the frames, or select them with --benchmark and --where.")
    if means_to_write and not (names or selecting):
        raise click.UsageError("Name two or more frames, or select them with --benchmark.")
    board = _load(folder, writes=bool(writing.assumptions) and not writing.dry_run)
    try:
        frames = named_frames(board, names) if names else matching_frames(board, benchmark, where)
    except BoardError as error:
        raise click.UsageError(one_line(str(error))) from error
    if not (names or where or means_to_write):
        echo_lines(candidate_lines(board, bridge_candidates(board, frames)))
        return
    if len(frames) < 2:
        raise click.UsageError("That is one frame, whose claims need no bridge. Give two or more.")

    pairs = pairs_of(board, frames, kind)
    echo_lines(evidence_lines(frames, pairs))
    echo_lines(_present_lines(pairs, writing))
    wanted = [pair for pair in pairs if not pair.present]
    contradicted = sum(pair.evidence.status == "contradicted" for pair in wanted)
    if contradicted and not writing.allow_contradicted:
        raise BoardError(
            f"The data contradict {counted(contradicted, 'bridge')}, so nothing was written. Find "
            "what else differs. With --allow-contradicted it is written and marked on the site."
        )
    if wanted:
        writing.require_assumption()
    _write(board, frames, wanted, writing)


def _present_lines(pairs: list["Pair"], writing: "Writing") -> Iterator[str]:
    present = [pair.present for pair in pairs if pair.present]
    if present:
        yield f"Already bridged: {counted(len(present), 'pair')}."
    wording = writing.assumptions, writing.losses
    for bridge in present if writing.assumptions else ():
        if (bridge.assumptions, bridge.losses) != wording:
            yield f"  {bridge.place} has other wording, and is kept. To replace it, remove it."


def _write(board: "Board", frames: list["Frame"], pairs: list["Pair"], writing: "Writing") -> None:
    from apl_board.board import assemble_board
    from apl_board.maintain.bridging.pairs import bridge_record, write_bridges
    from apl_board.maintain.bridging.words import outcome_lines

    folder = board.records.folder
    records = [bridge_record(pair, writing.assumptions, writing.losses) for pair in pairs]
    if records:
        if not writing.dry_run:
            write_bridges(folder, records)
        first = folder / records[0].place.file
        place = first if len(records) == 1 and not writing.dry_run else first.parent
        echo_lines([f"{writing.verb} {counted(len(records), 'bridge')} to {place}"])
        board.records.bridges.update({record.hash: record for record in records})
        board = assemble_board(board.records)
    echo_lines(outcome_lines(board, frames))
