"""The quick way to canonical JSON gives the bytes of the RFC 8785 library, and its refusals."""

import datetime
import math
import random
import struct
import uuid

import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from apl_board.protocol import ABSENT, canonical_bytes

NUMBERS = st.integers(1 - 2**53, 2**53 - 1) | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.floats(0, 100) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=6,
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(VALUES)
@example({"\U0001f600": 1, "\ufb33": 2})
@example([-0.0])
@example(56.0)
@example(("a", 1))
@example("".join(map(chr, range(0x100))) + "\u2028\ufeff\uffff")
def test_any_value(value):
    for whole in (value, {"key": value}):
        assert canonical_bytes(whole) == rfc8785.dumps(whole)


def test_numbers_of_every_size():
    draw = random.Random(8785)
    numbers = [
        *(
            sign * digits * 10.0**power
            for sign in (1, -1)
            for digits in (1, 1.5, 9.999)
            for power in range(-30, 30)
        ),
        *(draw.random() * 10.0 ** draw.randint(-8, 22) for _ in range(10_000)),
        *(right / 14_042 for right in range(14_043)),
        *struct.unpack("2000d", draw.randbytes(16_000)),
    ]
    for number in filter(math.isfinite, numbers):
        assert canonical_bytes(number) == rfc8785.dumps(number)


@pytest.mark.parametrize(
    "value",
    [
        2**53,
        -(2**53),
        10**30,
        math.nan,
        math.inf,
        {1: 2},
        ABSENT,
        datetime.date.min,
        uuid.UUID(int=1),
    ],
    ids=repr,
)
def test_what_is_no_portable_json_has_no_canonical_form(value):
    with pytest.raises(ValueError):
        canonical_bytes({"key": [value]})
