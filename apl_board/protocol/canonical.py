"""Canonical JSON (RFC 8785), the hashes built on it, and paths into a JSON value."""

import hashlib
import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, TypeAlias

import orjson
import rfc8785

Json: TypeAlias = Any
Hash: TypeAlias = str

_HASH = re.compile(r"sha256:[0-9a-f]{64}")
_UNUSUAL_NUMBER = re.compile(
    rb"""[:,\[] [-0-9] (?:
        [0-9.]*+ [eE] [-+]? [0-9]++ [,\]}]  # an exponent
        | [0-9]*+ \.0 (?: [,\]}] | 0{5} )   # a trailing .0, or zeros enough for an exponent
        | [0-9]{15}                         # digits enough to reach 2^53
    )""",
    re.VERBOSE,
)
# RFC 8785 orders keys by UTF-16, which differs from UTF-8's order beyond U+FFFF.
_BEYOND_16_BITS = re.compile(rb"[\xf0-\xf4]")
_PLAIN_KEY = re.compile(r'[^."\[\]]+')


class Absent(Enum):
    """Stands for a key that is not there, which is not the same as a key holding null."""

    ABSENT = "absent"

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT = Absent.ABSENT


def canonical_bytes(value: Json) -> bytes:
    """The RFC 8785 form of a value. Raises ValueError if it has none."""
    try:
        return _plainly_sorted(value) or rfc8785.dumps(value)
    except RecursionError:
        raise ValueError("the value is nested too deeply") from None


def _plainly_sorted(value: Json) -> bytes | None:
    """Sorted JSON where that is surely canonical. It is ten times as quick to make."""
    try:
        # In a list, so that a lone number follows a bracket as any other would.
        text = orjson.dumps([value], option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:
        return None
    if _UNUSUAL_NUMBER.search(text) or (not text.isascii() and _BEYOND_16_BITS.search(text)):
        return None
    # orjson also writes what is no JSON, such as NaN or a date, which then reads back changed.
    return text[1:-1] if orjson.loads(text) == [value] else None


def hash_of(value: Json) -> Hash:
    return "sha256:" + hashlib.sha256(canonical_bytes(value)).hexdigest()


def is_hash(value: Json) -> bool:
    return isinstance(value, str) and _HASH.fullmatch(value) is not None


def canonically_equal(left: Json, right: Json) -> bool:
    """Unlike ==, this tells true from 1. Either side may be ABSENT."""
    if left is ABSENT or right is ABSENT or isinstance(left, str):
        return bool(left == right)
    if isinstance(left, list) and left == right and set(map(type, left)) <= {str}:
        return True
    return canonical_bytes(left) == canonical_bytes(right)


def child_path(parent: str, key: str) -> str:
    """A dotted path. Keys that could be misread as several steps are quoted."""
    step = key if _PLAIN_KEY.fullmatch(key) else json.dumps(key, ensure_ascii=False)
    return f"{parent}.{step}" if parent else step


def unportable_numbers(value: Json) -> list[str]:
    """Paths of the numbers that the reference verifier and RFC 8785 write differently."""
    return list(_unportable(value, ""))


def _unportable(value: Json, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _unportable(member, child_path(path, key))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _unportable(member, f"{path}[{index}]")
    elif isinstance(value, float):
        if value != 0 and not 1e-6 <= abs(value) < 1e21:
            yield path
    elif isinstance(value, int) and abs(value) >= 2**53:
        yield path
