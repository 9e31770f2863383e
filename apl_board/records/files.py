"""Listing and reading the files of a folder that strangers add to."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from apl_board.records.findings import Finding, Place
from apl_board.wording import one_line

RECORD_FILE_LIMIT = 256 * 1024 * 1024
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Unreadable(Exception):
    """A file that cannot be used at all. The message gives the cause and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def list_files(folder: Path, findings: list[Finding]) -> Iterator[str]:
    """Every file's relative path. Names that start with a dot are passed over."""
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            entries = [entry for entry in os.scandir(folder / prefix) if entry.name[0] != "."]
        except OSError as error:
            message = f"The folder cannot be read: {error.strerror}. Check its permissions."
            findings.append(Place(one_line(prefix) or ".").error("file-unreadable", message))
            continue
        for entry in entries:
            file = prefix + entry.name
            if entry.is_symlink():
                message = "This is a link, and links are not followed. Put the file itself here."
                findings.append(Place(one_line(file)).error("link-not-followed", message))
            elif entry.is_dir():
                pending.append(file + "/")
            else:
                yield file


def read_bytes(path: Path | str, limit: int) -> bytes:
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for ever.
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            _refuse_unfit(status, limit)
            return b"".join(iter(partial(os.read, descriptor, status.st_size + 1), b""))
        finally:
            os.close(descriptor)
    except OSError as error:
        raise Unreadable(
            "file-unreadable",
            f"The file cannot be read: {error.strerror}. Check its path and permissions.",
        ) from error


def _refuse_unfit(status: os.stat_result, limit: int) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("file-unreadable", "This is not a regular file. Remove it.")
    if status.st_size > limit:
        raise Unreadable(
            "file-too-large",
            f"The file has {status.st_size:,} bytes and the limit is {_size(limit)}. "
            "Split or shorten it.",
        )


def read_text(path: Path, limit: int) -> str:
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(error) from error
    if "\0" in text:
        message = "The file holds zero bytes, as UTF-16 does. Save it as UTF-8."
        raise Unreadable("file-encoding", message)
    return text


def not_utf8(error: UnicodeDecodeError) -> Unreadable:
    line = error.object.count(b"\n", 0, error.start) + 1
    return Unreadable(
        "file-encoding",
        f"The file is not UTF-8 text (see line {line}); it may be UTF-16 or Windows-1252. "
        "Save it as UTF-8.",
    )


def _size(limit: int) -> str:
    return f"{limit >> 20} MiB" if limit >= 1 << 20 else f"{limit >> 10} KiB"
