"""Canonical JSON (RFC 8785), the hashes built on it, and paths into a JSON value."""

import hashlib
import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, TypeAlias

import rfc8785

Json: TypeAlias = Any
Hash: TypeAlias = str

_HASH = re.compile(r"sha256:[0-9a-f]{64}")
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
        return rfc8785.dumps(value)
    except RecursionError:
        raise ValueError("the value is nested too deeply") from None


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
