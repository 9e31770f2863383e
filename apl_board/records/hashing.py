"""Hashing parsed JSON several times faster than the RFC 8785 library, to the same result.

Python's own encoder writes canonical JSON except for some numbers and the order of keys beyond
U+FFFF. Any text that might hold either goes to the library.
"""

import hashlib
import json
import re

from apl_board.protocol import Hash, canonical_bytes

sorted_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":")
).encode

# A number with an exponent, a trailing .0, or digits enough to reach 2^53.
_UNUSUAL_NUMBER = re.compile(r"[:,\[][-0-9](?:[0-9.]*+e[-+]|[0-9]*+\.0[,\]}]|[0-9]{15})")


def hash_of_sorted(text: str) -> Hash:
    """`hash_of` a parsed value, from its `sorted_json`. Raises ValueError if it has none."""
    return "sha256:" + hashlib.sha256(canonical_of_sorted(text)).hexdigest()


def canonical_of_sorted(text: str) -> bytes:
    if (
        text[0] != "{"
        or _UNUSUAL_NUMBER.search(text)
        or not (text.isascii() or max(text) < "\ud800")
    ):
        return canonical_bytes(json.loads(text))
    return text.encode()
