"""Numbers and dates as people type them. What can be read in two ways is refused."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from apl_board.errors import BoardError
from apl_board.sheets.grid import UNCALCULATED

_MISSING = frozenset({"?", "n/a", "n.a.", "na", "#n/a", "nan", ".nan", "null", "\\n", "tbd"})
MAX_NUMBER_LENGTH = 64
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?", re.IGNORECASE)
_EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ’_])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DOLLARS = re.compile(r"^(?:US)?\$ ?|^USD ?| ?(?:\$|USD)$", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})(?: 0?0:00(?::00)?)?")
_DATE_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%b-%Y", "%d-%b-%y"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
_YES = frozenset({"true", "yes", "y", "1", "1.0"})
_NO = frozenset({"false", "no", "n", "0", "0.0"})


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING or not text.strip("-–—:")


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    row: str
    """The file and line."""
    column: str

    @property
    def is_missing(self) -> bool:
        return is_missing(self.text)

    @property
    def is_percent(self) -> bool:
        return self.text.endswith("%")

    def yes_or_no(self) -> bool | None:
        if self.is_missing:
            return None
        if self.text.casefold() not in _YES | _NO:
            raise self.error("is neither yes nor no. Write true or false.")
        return self.text.casefold() in _YES

    @property
    def place(self) -> str:
        return f"{self.row}, column {self.column!r}" if self.column else self.row

    def error(self, cause_and_fix: str) -> BoardError:
        place = self.place
        if self.text == UNCALCULATED:
            return BoardError(
                f"{place}: a formula has no stored result. Open the workbook in a spreadsheet "
                "program and save it again."
            )
        shown = self.text if len(self.text) <= 60 else f"{self.text[:60]}…"
        return BoardError(f"{place}: {shown!r} {cause_and_fix}")


def _digits(text: str) -> str:
    return _DOLLARS.sub("", text.replace("−", "-").removesuffix("%").strip())


def decimal_of(text: str) -> Decimal | None:
    """The number in text that has a decimal point, if any, and no unit or thousands separator."""
    text = text.replace("−", "-")
    is_number = len(text) <= MAX_NUMBER_LENGTH and _NUMBER.fullmatch(text)
    return Decimal(text) if is_number and math.isfinite(float(text)) else None


@lru_cache(maxsize=2**14)
def plain_number(text: str) -> Decimal | None:
    """The number in `text`, taking a single point or comma as the decimal mark."""
    if len(text) > MAX_NUMBER_LENGTH:
        return None
    text = _digits(text)
    if (grouped := _GROUPED.fullmatch(text)) and not _EITHER_MARK.fullmatch(text):
        text = text.replace(grouped[1], "")
    return decimal_of(text.replace(",", "."))


def _is_unambiguous(text: str) -> bool:
    return plain_number(text) is not None and not _EITHER_MARK.fullmatch(text)


class Numbers:
    """Reads `1,234` by the decimal mark that the table's other numbers use."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._decimal_marks: set[str] = set()
        for cell in cells:
            text = _digits(cell.text)
            last = re.search(r"([.,])\d+$", text)
            # The point in a text such as `apache-2.0` says nothing of how numbers are written.
            if last and text.count(last[1]) == 1 and _is_unambiguous(text):
                self._decimal_marks.add(last[1])

    def share(self, cell: Cell) -> Decimal:
        """A number that cannot be in the thousands."""
        number = plain_number(cell.text)
        if number is None:
            raise cell.error(
                "is not a number. Write one such as 0.781 or 78.1%, or leave it empty."
            )
        return number

    def amount(self, cell: Cell, *, is_whole: bool = False) -> Decimal:
        number = self.share(cell)
        either = _EITHER_MARK.fullmatch(_digits(cell.text))
        if not either:
            return number
        mark, thousands = either[1], number.scaleb(3)
        marks = self._decimal_marks
        if marks and mark not in marks:
            return thousands
        if is_whole and (number != int(number) or (mark == "," and not marks)):
            return thousands
        if not is_whole and (marks or {"."}) == {mark}:
            return number
        raise cell.error(
            f"could be {thousands:f} or {number.normalize():f}. Write it without a thousands "
            "separator, or with other than three decimals."
        )

    def large(self, cell: Cell) -> Decimal:
        """An amount that is often in the thousands, as `1,234` is unless commas are decimal."""
        return self.amount(cell, is_whole="," in cell.text and self._decimal_marks != {","})

    def count(self, cell: Cell) -> int:
        number = plain_number(cell.text) and self.amount(cell, is_whole=True)
        if not number or cell.is_percent or number != int(number) or not 0 < number < 2**53:
            raise cell.error("is not a count of items. Write a whole number, such as 14042.")
        return int(number)


class Dates:
    """Reads `01/02/2025` by the order that the column's other dates show."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        found = [parts for cell in cells if (parts := _DAY_AND_MONTH.fullmatch(cell.text))]
        self._day_first = any(int(parts[1]) > 12 or parts[2] == "." for parts in found)
        self._month_first = any(int(parts[3]) > 12 for parts in found)

    def iso(self, cell: Cell) -> str:
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell.text)
            return moment.isoformat().removesuffix("T00:00:00")
        for pattern in _DATE_FORMATS:
            with suppress(ValueError):
                return datetime.strptime(cell.text, pattern).date().isoformat()
        if parts := _DAY_AND_MONTH.fullmatch(cell.text):
            first, second = int(parts[1]), int(parts[3])
            if self._day_first == self._month_first and first != second:
                raise cell.error("does not show which is the month. Write it as YYYY-MM-DD.")
            day, month = (first, second) if self._day_first else (second, first)
            with suppress(ValueError):
                return date(int(parts[4]), month, day).isoformat()
        raise cell.error("is not a date. Write it as YYYY-MM-DD.")
