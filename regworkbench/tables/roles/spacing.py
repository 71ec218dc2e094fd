"""How far apart dates are, and the period and season that follow from that."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from regworkbench.arrays import Dates, Integers
from regworkbench.tables import arrow
from regworkbench.tables.table import Table

Period = Literal["day", "week", "month", "quarter", "year"]

HOUR, DAY = 3_600, 86_400
DAYS_IN: dict[Period, float] = {"day": 1, "week": 7, "month": 30.44, "quarter": 91.31, "year": 365.25}
_LENGTHS: dict[Period, range] = {
    "year": range(364, 367),
    "quarter": range(89, 93),
    "month": range(28, 32),
    "week": range(7, 8),
    "day": range(1, 2),
}
_SEASONS: dict[Period, tuple[int, str]] = {
    "day": (7, "day a week earlier"),
    "week": (52, "week a year earlier"),
    "month": (12, "month a year earlier"),
    "quarter": (4, "quarter a year earlier"),
}
_LEAST_SHARE_REGULAR = 0.8


@dataclass(frozen=True)
class Spacing:
    gap: int
    """The usual seconds from one date to the next."""
    part: Period | Literal["hour"]
    """The longest part of the calendar that fits in such a gap; "hour" for any gap under a day."""
    unit: Period | int | None = None
    """What the dates can be counted in: a period or a number of seconds. None if they follow no calendar."""
    period: int = 1
    """In units: 2 for fortnights, whose unit is the week."""

    @classmethod
    def of(cls, dates: Dates) -> Self:
        """Of different dates in order."""
        return cls.of_gaps(np.diff(dates).astype(np.int64))

    @classmethod
    def of_gaps(cls, gaps: Integers) -> Self:
        """From the seconds between consecutive dates."""
        if not len(gaps):
            return cls(DAY, "day")
        # Missing dates make longer gaps, so a short one is typical.
        gap = int(np.quantile(gaps, 0.25, method="lower"))
        if gap < 0.8 * DAY:
            return cls(gap, "hour", gap if gap > 0 and DAY % gap == 0 and _are_multiples(gaps, gap) else None)
        days, all_days = round(gap / DAY), np.rint(gaps / DAY).astype(np.int64)
        part = next(part for part, lengths in _LENGTHS.items() if lengths.start <= days)
        is_one_february = days == 28 and len(gaps) == 1
        if 7 <= days <= 35 and _are_multiples(all_days, 7) and not is_one_february:
            # Four weeks and now and then five, as from one last Friday to the next, are months.
            is_monthly = days == 28 and (all_days == 35).any()
            return cls(gap, "month" if is_monthly else "week", "week", days // 7)
        return cls(gap, part, part if days in _LENGTHS[part] else None)

    @property
    def name(self) -> str | None:
        """What the time from one date to the next is called, such as "month"; None if it has no name."""
        if self.part == "hour":
            return "hour" if self.unit == HOUR else None
        return self.part if self.unit and (self.period == 1 or self.part == "month") else None

    @property
    def days(self) -> float:
        """The length of a usual gap, with every month as long as the average one."""
        return DAYS_IN[self.unit] * self.period if isinstance(self.unit, str) else self.gap / DAY

    @property
    def season(self) -> tuple[int, str]:
        """Its length in units, or 0; and words such as "month a year earlier", to follow "the same"."""
        if isinstance(self.unit, int):
            return DAY // self.unit, "time a day earlier"
        if self.period > 1:
            return _SEASONS["week"][0], "period a year earlier"
        return _SEASONS.get(self.unit, (0, "")) if self.unit else (0, "")


def different_dates(dates: Dates) -> Dates:
    """Each date once, in order, without NaT."""
    seconds = arrow.encoded(arrow.from_numpy(dates.view(np.int64)))[1]
    found: Dates = np.sort(arrow.to_numpy(seconds, np.int64)).view("datetime64[s]")
    return found[~np.isnat(found)]


def distinct_dates(table: Table, column: str) -> Dates:
    """`different_dates` of the whole column, found once."""
    return table.cached(("distinct dates", column), lambda: different_dates(table.dates(column)))


def _are_multiples(gaps: Integers, size: int) -> bool:
    return bool(np.mean(gaps % size == 0) >= _LEAST_SHARE_REGULAR)
