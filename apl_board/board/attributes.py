"""Giving subjects their attributes: those of their claims, then the word of `subjects.csv`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from apl_board.board.claims import moment
from apl_board.board.model import Subject
from apl_board.board.subject_index import SubjectIndex
from apl_board.protocol import Hash
from apl_board.records import Finding
from apl_board.records.attributes import (
    PARAMETERS,
    AttributeValue,
    SubjectEntry,
    attribute_key,
    in_billions,
)
from apl_board.wording import counted, listed, quoted, short_id, shortened

NAME_LIMIT = 120
_TEXT_LIMIT = 200
_HINTS = 30
"""Finding the nearest name reads every name, so only this many findings give one."""


def claimed_attributes(subject: Subject) -> dict[str, AttributeValue]:
    """Where current claims disagree, the newest wins."""
    attributes: dict[str, AttributeValue] = {}
    if subject.provider:
        attributes["provider"] = subject.provider
    stating = [r for r in subject.results if r.extras.attributes and not r.withdrawn]
    stated: dict[str, AttributeValue] = {}
    for result in sorted(stating, key=lambda r: (moment(r.observed_at), r.hash)):
        stated.update(result.extras.attributes or {})
    for name, value in stated.items():
        key = attribute_key(shortened(name))
        if key and value != "":
            attributes[key] = _tidied(key, value)
    return attributes


def _tidied(key: str, value: AttributeValue) -> AttributeValue:
    if isinstance(value, str):
        return shortened(value, _TEXT_LIMIT)
    return in_billions(value) if key == PARAMETERS and not isinstance(value, bool) else value


def apply_entries(
    entries: Sequence[SubjectEntry], subjects: Mapping[Hash, Subject], findings: list[Finding]
) -> None:
    """Rename, describe and join the subjects that the rows of `subjects.csv` name."""
    finder = _Finder(SubjectIndex(subjects.values()), findings)
    by_subject: dict[Subject, list[SubjectEntry]] = defaultdict(list)
    for entry in entries:
        if subject := finder.only(entry, "subject", entry.subject):
            by_subject[subject].append(entry)

    merged = {subject: _agreed(own, findings) for subject, own in by_subject.items()}
    for subject, entry in merged.items():
        subject.attributes |= {key: _tidied(key, value) for key, value in entry.attributes.items()}
        if entry.name:
            _rename(subject, shortened(entry.name, NAME_LIMIT))

    # `same_as` may use a name that this file gives.
    finder.renamed = SubjectIndex(subject for subject, entry in merged.items() if entry.name)
    links = {
        subject: target
        for subject, entry in merged.items()
        if entry.same_as and (target := finder.only(entry, "same_as", entry.same_as))
    }
    _join(links, merged, findings)
    findings += _shared_names(subjects, merged)


@dataclass
class _Finder:
    index: SubjectIndex
    findings: list[Finding]
    renamed: SubjectIndex = field(default_factory=lambda: SubjectIndex(()))
    hints: int = _HINTS

    def only(self, entry: SubjectEntry, column: str, text: str) -> Subject | None:
        found = self.index.find(text) or self.renamed.find(text)
        if len(found) == 1:
            return found[0]
        unused = "The row is not used" if column == "subject" else "The rows are not joined"
        if found:
            choices = listed(f"{short_id(s.digest)} for {quoted(s.name)}" for s in found)
            code = "subject-ambiguous"
            cause = f"fits {counted(len(found), 'subject')}. {unused}. Write {choices}."
        else:
            self.hints -= 1
            closest = self.index.nearest_name(text) if self.hints >= 0 else None
            hint = f" The nearest name is {quoted(closest, NAME_LIMIT)}." if closest else ""
            code = "subject-unknown"
            cause = f"is no subject's name, nor the start of a digest. {unused}.{hint}"
        self.findings.append(entry.place.warning(code, f"{column} {quoted(text)} {cause}"))
        return None


def _agreed(entries: list[SubjectEntry], findings: list[Finding]) -> SubjectEntry:
    """One subject's rows as one. What they disagree on is dropped."""
    if len(entries) == 1:
        return entries[0]
    values: dict[str, set[AttributeValue]] = defaultdict(set)
    for entry in entries:
        for key, value in {
            "name": entry.name,
            "same_as": entry.same_as,
            **entry.attributes,
        }.items():
            if value is not None:
                values[key].add(value)
    if disputed := [key for key, given in values.items() if len(given) > 1]:
        lines = listed(str(entry.place.line) for entry in entries)
        message = (
            f"Lines {lines} are all of {quoted(entries[0].subject)}, and disagree on "
            f"{listed(map(shortened, disputed))}. Only what they agree on is used. Keep one row."
        )
        findings.append(entries[-1].place.warning("subject-repeated", message))
    agreed = {key: given.pop() for key, given in values.items() if len(given) == 1}
    name, same_as = (str(agreed.pop(key, "")) or None for key in ("name", "same_as"))
    return entries[0]._replace(name=name, same_as=same_as, attributes=agreed)


def _rename(subject: Subject, name: str) -> None:
    subject.aliases = sorted({subject.name, *subject.aliases} - {name})
    subject.name = name


def _join(
    links: Mapping[Subject, Subject],
    entries: Mapping[Subject, SubjectEntry],
    findings: list[Finding],
) -> None:
    """Point each subject at the end of its chain. A chain that runs into a circle joins nothing."""
    ends: dict[Subject, Subject | None] = {}
    for start in links:
        trail: dict[Subject, None] = {}
        subject = start
        while subject in links and subject not in ends and subject not in trail:
            trail[subject] = None
            subject = links[subject]
        if subject in trail:
            circle = list(trail)[list(trail).index(subject) :]
            names = " → ".join(quoted(each.name) for each in (*circle[:6], subject))
            message = (
                f"same_as runs in a circle ({names}), so these rows are not joined. Leave it "
                f"empty for the one whose name the row should bear, such as {quoted(subject.name)}."
            )
            findings.append(entries[subject].place.error("same-as-circle", message))
        ends |= dict.fromkeys(trail, None if subject in trail else ends.get(subject, subject))
    for subject, end in ends.items():
        subject.same_as = end.digest if end else None


def _shared_names(
    subjects: Mapping[Hash, Subject], entries: Mapping[Subject, SubjectEntry]
) -> Iterator[Finding]:
    """Marks the subjects that now go by one name, and reports those that are not one row."""
    bearers = defaultdict(list)
    for subject in subjects.values():
        bearers[subject.name].append(subject)
    for name, namesakes in bearers.items():
        naming = [entries[each] for each in namesakes if each in entries and entries[each].name]
        if len(namesakes) < 2 or not naming:
            continue
        for subject in namesakes:
            subject.namesakes = max(subject.namesakes, len(namesakes) - 1)
        if len({each.same_as or each.digest for each in namesakes}) > 1:
            message = (
                f"The name {quoted(name)} is now that of {len(namesakes)} subjects, which keep "
                "separate rows. Give each its own name, or join them with same_as."
            )
            yield naming[-1].place.warning("name-reused", message)
