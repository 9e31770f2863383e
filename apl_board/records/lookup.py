"""Finding the record that a user means by a path or a hash prefix."""

import re
from collections.abc import Iterable
from pathlib import Path

from apl_board.errors import BoardError
from apl_board.protocol import Hash
from apl_board.records.findings import Finding
from apl_board.records.folder import add_record
from apl_board.records.kinds import read_record_file
from apl_board.records.model import ClaimRecord, FrameRecord, Records
from apl_board.wording import counted, listed, quoted, short_id

_HASH_PREFIX = re.compile("(?:sha256:)?([0-9a-f]{4,64})")


def hashes_starting(prefix: str, hashes: Iterable[Hash]) -> list[Hash]:
    found = _HASH_PREFIX.fullmatch(prefix.lower())
    return sorted(digest for digest in hashes if digest.startswith(found[1], 7)) if found else []


def find_claim(records: Records, name: str) -> Hash:
    """A claim from a file outside the folder joins `records`, so that it can be verified."""
    return _find(records, name, ClaimRecord, "claim", records.claims)


def find_frame(records: Records, name: str) -> Hash:
    """A frame from a file outside the folder joins `records`."""
    return _find(records, name, FrameRecord, "frame", records.frames)


def _find(
    records: Records,
    name: str,
    kind: type[ClaimRecord | FrameRecord],
    noun: str,
    known: Iterable[Hash],
) -> Hash:
    path = next((path for path in (Path(name), records.folder / name) if path.is_file()), None)
    if path is None:
        matches = hashes_starting(name, known)
        if not matches:
            raise BoardError(
                f"{quoted(name)} is neither a file nor the start of a {noun}'s hash in "
                f"{records.folder}. Give a path, or four or more digits of the hash."
            )
    else:
        findings: list[Finding] = []
        found = [
            r
            for r in read_record_file(path, name, findings, records.settings.log_keys)
            if isinstance(r, kind)
        ]
        errors = [str(finding) for finding in findings if finding.severity == "error"]
        if not found:
            raise BoardError("\n".join(errors) or f"{name} holds no {noun}.")
        matches = sorted({record.hash for record in found})
        if not path.resolve().is_relative_to(records.folder.resolve()) or matches[0] not in known:
            records.findings += findings
            add_record(records, found[0])
    if len(matches) > 1:
        starts = listed(short_id(digest) for digest in matches)
        raise BoardError(
            f"{quoted(name)} could mean {counted(len(matches), noun)}: {starts}. "
            "Name one by its hash."
        )
    return matches[0]
