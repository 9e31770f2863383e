"""`bridge --rule` and `bridge --expand`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from apl_board.board import Board, assemble_board
from apl_board.board.bridge_rules import families_of, idle_exceptions, why_unused
from apl_board.cli.console import echo_lines
from apl_board.errors import BoardError
from apl_board.maintain.bridging.pairs import write_bridges
from apl_board.maintain.bridging.rule_words import contradiction_message, family_lines
from apl_board.maintain.bridging.rules import (
    STAND_IN_ASSUMPTION,
    RuleTerms,
    draft_rule,
    expanded_bridges,
    named_rules,
    overlapping_rules,
    rule_record,
)
from apl_board.maintain.bridging.words import outcome_lines
from apl_board.records.bridge_rules import FREE_KEYS, matches
from apl_board.wording import counted, listed, one_line, quoted


class Writing(NamedTuple):
    """The flags that bridges and rules share."""

    assumptions: list[str]
    losses: list[str]
    allow_contradicted: bool
    dry_run: bool

    def require_assumption(self) -> None:
        if not self.assumptions and not self.dry_run:
            raise click.UsageError(
                "Nothing was written. Say with --assume TEXT what must be true for these frames "
                "to score alike. The site shows it beside every comparison that rests on it."
            )

    @property
    def verb(self) -> str:
        return "Dry run: would write" if self.dry_run else "Wrote"


def terms_from_flags(
    members: Sequence[str],
    where: Sequence[str],
    kind: str | None,
    benchmarks: Sequence[str],
    exceptions: Sequence[str],
    observers: Sequence[str],
) -> RuleTerms:
    """`--where runner_id=PATTERN` gives a member, as it would choose frames without `--rule`."""
    kinds = {key.removesuffix("_id"): each for each, key in FREE_KEYS.items()}
    for condition in where:
        field, equals, pattern = map(str.strip, condition.partition("="))
        implied = kinds.get(field.removeprefix("procedure.").removesuffix("_id"))
        if not equals or implied is None or kind not in (None, implied):
            raise click.UsageError(
                f"--where {quoted(condition)}: a rule has patterns for the runner or for the "
                "grader, and for nothing else. It keeps frames apart that differ in another way."
            )
        kind, members = implied, [*members, pattern]
    if kind not in (None, *FREE_KEYS):
        raise click.UsageError(f"A rule's --kind is {' or '.join(FREE_KEYS)}.")
    if not members or not benchmarks:
        raise click.UsageError(
            "A rule needs a pattern and a benchmark, as in --rule 'agent@1.*' --benchmark quiz. "
            "`apl-board bridge` with only --records proposes some."
        )
    lists = (tuple(dict.fromkeys(each)) for each in (benchmarks, members, exceptions, observers))
    terms = RuleTerms(kind or "runner-equivalence", *lists)
    if fault := terms.fault():
        raise click.UsageError(fault)
    return terms


def write_rule(board: Board, terms: RuleTerms, writing: Writing) -> None:
    draft = draft_rule(terms)
    families = families_of(draft, board.frames)
    if not families:
        reason = why_unused(draft, board.frames)
        raise BoardError(
            one_line(f"This rule would license nothing. {reason} Nothing was written.")
        )
    echo_lines(family_lines(board, families))
    echo_lines(filter(None, [idle_exceptions(draft, board.frames)]))
    frames = [frame for family in families for frame in family.frames]
    record = rule_record(terms, families, writing.assumptions, writing.losses)
    if record.hash in board.rules:
        present = f"This rule is already in {board.rules[record.hash].place}."
        echo_lines([present, *outcome_lines(board, frames)])
        return
    if overlapping := overlapping_rules(board, families):
        raise BoardError(
            f"The rule in {listed(one_line(str(rule.place)) for rule in overlapping)} already "
            "covers some of these pairs, so nothing was written. Edit that file, or remove it."
        )
    if any(family.contradicted for family in families) and not writing.allow_contradicted:
        raise BoardError(one_line(contradiction_message(board, terms, families)))
    writing.require_assumption()
    folder = board.records.folder
    if not writing.dry_run:
        write_bridges(folder, [record])
    if not writing.assumptions:
        record = rule_record(terms, families, [STAND_IN_ASSUMPTION], writing.losses)
    path = folder / record.place.file
    echo_lines([f"{writing.verb} 1 rule to {path.parent if writing.dry_run else path}"])
    board.records.rules[record.hash] = record
    echo_lines(outcome_lines(assemble_board(board.records), frames))


def expand_rules(
    board: Board,
    names: Sequence[str],
    benchmarks: tuple[str, ...],
    output: Path | None,
    writing: Writing,
) -> None:
    families = [
        family
        for rule in named_rules(board, names)
        for family in board.families[rule.hash]
        if not benchmarks or matches(family.benchmark, benchmarks)
    ]
    if not families:
        raise BoardError("No pair of frames is covered there, so nothing was written.")
    contradicted = [family for family in families if family.contradicted]
    if contradicted and not writing.allow_contradicted:
        echo_lines(family_lines(board, contradicted))
        raise BoardError(
            "The data contradict a rule, so nothing was written. `apl-board check` names the "
            "members to leave out. With --allow-contradicted its bridges are written."
        )
    records = list(expanded_bridges(families))
    folder = output or board.records.folder
    wanted = records if output else [each for each in records if each.hash not in board.bridges]
    if not writing.dry_run:
        write_bridges(folder, wanted)
    if len(wanted) < len(records):
        click.echo(f"Already among the records: {counted(len(records) - len(wanted), 'bridge')}.")
    echo_lines([f"{writing.verb} {counted(len(wanted), 'bridge')} to {folder}"])
    if wanted and not output:
        click.echo(
            "A bridge file wins over a rule and outlives it. To keep them out of the records, "
            "give -o DIR."
        )
