"""What new claims say in words: of a subject that the board has, or in the place of a name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from apl_board.board import Board, Result, Subject
from apl_board.maintain.describing import result_text
from apl_board.maintain.review.arrivals import Arrivals, new_results
from apl_board.maintain.review.attribution import ASK_THE_SUBJECT
from apl_board.maintain.review.lookalikes import NewNames
from apl_board.records import Finding
from apl_board.wording import listed, quoted, shortened

_WORD = re.compile(r"\w(?:[\w./+-]*[\w+])?")
_WORDS_IN_A_SENTENCE = 4
_WORDS_IN_A_CREDIT = 7


def text_findings(
    old: Board, new: Board, rankings: Sequence[Arrivals], names: Iterable[NewNames]
) -> Iterator[Finding]:
    for ranking in rankings:
        yield from _comments(ranking, old)
    yield from _mentions(old, new)
    yield from _sentences_as_names(names)


def _is_sentence(text: str, words: int = _WORDS_IN_A_SENTENCE) -> bool:
    """Whether it has that many lower-case words in a row. Names have capitals, digits or signs."""
    run = 0
    for word in text.split():
        bare = word.strip("()[].!?:;\"'")
        run = run + 1 if bare.isalpha() and bare.islower() else 0
        if run >= words:
            return True
    return False


def _remarks(row: Result) -> set[str]:
    """What the site prints of a claim that passes judgement on it."""
    extras = row.extras
    remarks = {extras.note or "", "invented" * extras.invented}
    for key, value in (extras.details or {}).items():
        # A setting's value changes from run to run, so it counts only where it is a sentence.
        remarks.add(f"{key}: {value}" if _is_sentence(str(value)) else key)
    return remarks - {""}


def _comments(ranking: Arrivals, old: Board) -> Iterator[Finding]:
    """Remarks on a known subject that neither it nor most of its new neighbours have."""
    on_known = [row for row in ranking.added if row.digest in old.subjects and not row.supersedes]
    if not any(map(_remarks, on_known)):
        return
    peers = ranking.neighbours or list(old.results.values())
    uses = Counter(remark for row in peers for remark in _remarks(row))
    said = {remark for remark, count in uses.items() if 2 * count >= len(peers)}
    for row in on_known:
        own = map(_remarks, old.subjects[row.digest].results)
        if remarks := _remarks(row).difference(said, *own):
            said |= remarks
            message = (
                f"The new claim {result_text(row)} says of a subject that the board has: "
                f"{listed(quoted(text, 300) for text in sorted(remarks))}. {ASK_THE_SUBJECT}"
            )
            yield row.place.warning("subject-commented", message, row.hash)


def _free_texts(row: Result) -> set[str]:
    extras = row.extras
    values = (*(extras.attributes or {}).values(), *(extras.details or {}).values())
    sentences = (value for value in values if isinstance(value, str) and _is_sentence(value))
    return {text for text in (extras.note, extras.credit, *sentences) if text}


def _mentions(old: Board, new: Board) -> Iterator[Finding]:
    """A claim's own note or credit that names another subject."""
    texts = {text: row for row in new_results(old, new) for text in sorted(_free_texts(row))}
    if not texts:
        return
    published = {text for row in old.results.values() for text in _free_texts(row)}
    finder = _NameFinder(old.subjects.values())
    for text, row in texts.items():
        named = [] if text in published else finder.subjects_in(text.replace(row.subject_id, " "))
        if others := [quoted(each.name) for each in named if each.digest != row.digest]:
            message = (
                f"The new claim {result_text(row)} speaks of {listed(others)}: "
                f"{quoted(text, 300)}. The site shows that. Read it."
            )
            yield row.place.warning("subject-commented", message, row.hash)


class _NameFinder:
    """Finds subjects' names in a text, as whole words, with or without their owner and `[…]`."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._by_words = {
            _words(name): subject
            for subject in subjects
            for whole in [subject.name.partition(" [")[0]]
            for name in (whole, whole.rpartition("/")[2])
            if len(name) > 1 and not name.isdecimal()
        }
        self._lengths = sorted({len(words) for words in self._by_words} - {0})

    def subjects_in(self, text: str) -> list[Subject]:
        words = _words(text)
        spans = (words[at : at + length] for at in range(len(words)) for length in self._lengths)
        return list(dict.fromkeys(self._by_words[s] for s in spans if s in self._by_words))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def _sentences_as_names(names: Iterable[NewNames]) -> Iterator[Finding]:
    """Names and credits show without a click, in heads and below whole tables."""
    for what, _, fresh in names:
        words = _WORDS_IN_A_CREDIT if what == "credit" else _WORDS_IN_A_SENTENCE
        for name, place in fresh.items():
            if _is_sentence(name, words):
                message = (
                    f"The new {shortened(what)} {quoted(name, 300)} reads as a sentence, and the "
                    "site prints it where a name belongs. Read it."
                )
                yield place.warning("sentence-as-name", message)
