"""Compact forms for the data that scripts load."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Generic, TypeVar, cast

from apl_board.protocol import Hash

Row = TypeVar("Row", bound=Mapping[str, object])


class Columns(Generic[Row], dict[str, list[object]]):
    """Rows as one list for each field, so that a name is spelt once. `rowsOf` undoes it.

    A field that a row lacks, or that is None, is absent from the row that the browser gets.
    """

    def __init__(self, rows: Iterable[Row]) -> None:
        listed = cast(list[dict[str, object]], list(rows))
        names: dict[str, object] = {}
        for row in listed:
            names |= row
        for name in names:
            self[name] = list(map(dict.get, listed, repeat(name)))


def short_id(digest: Hash) -> str:
    """The digits by which pages know a claim or a table."""
    return digest[7:19]
