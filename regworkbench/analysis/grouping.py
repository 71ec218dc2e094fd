"""A column to group or add up by, and the parts of the calendar that a date column offers."""

from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np

from regworkbench.arrays import Dates, Integers
from regworkbench.errors import UserError
from regworkbench.tables import Table
from regworkbench.tables.names import find_column

DatePart = Literal["hour", "weekday", "day", "week", "month", "quarter", "year"]
DATE_PARTS: tuple[DatePart, ...] = get_args(DatePart)
REPEATING_PARTS: tuple[DatePart, ...] = ("hour", "weekday")
"""The others are periods, each of which comes once."""

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_HOUR, _DAY = 3_600, 86_400
_FIRST_WEEKDAY = 3
"""Day 0, which is 1 January 1970, was a Thursday."""


@dataclass(frozen=True)
class Grouping:
    column: str
    part: DatePart | None = None

    @classmethod
    def parse(cls, table: Table, text: str) -> Self:
        """From `COL` or `COL:part`. A header that itself matches comes first."""
        name, _, ending = text.rpartition(":")
        part = next((each for each in DATE_PARTS if each == ending.strip().lower()), None)
        if find_column(table.names, text) or not (name and part):
            return cls(table.column(text))
        if table.kind(column := table.column(name)) != "date":
            raise UserError(f"“{column}” does not hold dates, so it has no {part}.")
        return cls(column, part)

    def __str__(self) -> str:
        return f"{self.column} ({self.part})" if self.part else self.column


def part_numbers(dates: Dates, part: DatePart) -> Integers:
    """For each date, a number that rises by 1 from one hour, weekday or period to the next; any for NaT."""
    seconds: Integers = np.where(np.isnat(dates), 0, dates.view(np.int64))
    if part == "hour":
        return seconds // _HOUR % 24
    days = seconds // _DAY
    if part in ("weekday", "week"):
        return (days + _FIRST_WEEKDAY) % 7 if part == "weekday" else (days + _FIRST_WEEKDAY) // 7
    if part == "day" or not len(days):
        return days
    # The calendar is slow, so it is asked once for each day where that is less often than once for each row.
    first, last = int(days.min()), int(days.max())
    is_dense = last - first < len(days)
    asked = np.arange(first, last + 1) if is_dense else days
    periods = asked.astype("datetime64[D]").astype("datetime64[M]").view(np.int64) // _MONTHS_IN[part]
    return periods[days - first] if is_dense else periods


def period_starts(numbers: Integers, part: DatePart) -> Dates:
    """The first moment of each period that `part_numbers` has numbered."""
    if part in _MONTHS_IN:
        return (numbers * _MONTHS_IN[part]).astype("datetime64[M]").astype("datetime64[s]")
    days = numbers * 7 - _FIRST_WEEKDAY if part == "week" else numbers
    return days.astype("datetime64[D]").astype("datetime64[s]")


def part_label(number: int, part: DatePart) -> str:
    """Such as 18, Monday, 2025-03-04, 2025-W10, 2025-03, 2025-Q1 or 2025. Weeks are those of ISO 8601."""
    if part in REPEATING_PARTS:
        return _WEEKDAYS[number] if part == "weekday" else str(number)
    if part == "week":
        thursday = np.datetime64(number * 7, "D")
        year = thursday.astype("datetime64[Y]")
        return f"{year}-W{(thursday - year).astype(int) // 7 + 1:02}"
    if part == "quarter":
        return f"{1970 + number // 4}-Q{number % 4 + 1}"
    return str(np.datetime64(number, "D" if part == "day" else "M" if part == "month" else "Y"))
