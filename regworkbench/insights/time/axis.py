"""Where each row stands in time: on its date, or in a period such as Week 3."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regworkbench.analysis.exclusions import blocks
from regworkbench.analysis.grouping import DatePart, part_numbers
from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Integers, Mask
from regworkbench.tables import Table
from regworkbench.tables.values.cells import MISSING

DAY = 86_400
_SHORTEST_IN_DAYS: dict[DatePart, int] = {"day": 1, "week": 7, "month": 28, "quarter": 89, "year": 364}
_MOST_PERIODS = 5_000
_MOST_PERIODS_BY_DEFAULT = 62
_MOST_STEPS_BACK = 0.1
"""Names such as Apr and May are taken in the file's order, if its rows seldom go against that order."""
_DIGITS = re.compile(r"\d{1,15}")


@dataclass(frozen=True, eq=False)
class TimeAxis:
    column: str
    moments: Integers
    """For every row, seconds since 1970, or else the place of its period in `names`."""
    present: Mask
    """The rows that pass the filter, can be scored and have a moment."""
    step: int
    """The usual distance from one day with rows to the next, in the unit of `moments`."""
    names: Sequence[str] = ()
    """The periods in order, for a column that does not hold dates."""
    parts: tuple[DatePart, ...] = ()
    """The lengths of period that suit the dates, from the shortest."""
    default_part: DatePart | None = None

    def positions(self) -> Floats:
        return self.moments.astype(float)


def time_column(results: Results) -> str | None:
    """The date column, or else a column of periods. Dates that could be read two ways are neither."""
    structure, table = results.analysis.structure, results.table
    if not (period := structure.period) or structure.date:
        return structure.date
    is_unclear = table.kind(period) == "date" and len({*table.texts(period, table.sampled_rows)}) > 1
    return None if is_unclear else period


def time_axis(results: Results) -> TimeAxis | None:
    """None where no row has a date or a period, or the periods are too many or in no known order."""
    if not (column := time_column(results)):
        return None
    make = _of_dates if results.analysis.date_column else _of_periods
    return results.basis.cache.get("time axis", lambda: make(results, column), depends_on=(column, make))


def _of_dates(results: Results, column: str) -> TimeAxis | None:
    dates = results.table.dates(column)
    seconds, present = dates.view(np.int64), results.basis.eligible & ~np.isnat(dates)
    if not present.any():
        return None
    first = int(seconds.min(where=present, initial=np.iinfo(np.int64).max)) // DAY
    has_rows = np.zeros(int(seconds.max()) // DAY - first + 1, bool)
    for block in blocks(len(seconds)):
        has_rows[seconds[block][present[block]] // DAY - first] = True
    days = np.flatnonzero(has_rows) + first
    distinct = (days * DAY).astype("datetime64[s]")
    if len(days) > 1:
        step = int(np.quantile(np.diff(days), 0.5, method="lower"))
    else:  # a month on its own is dated on its first day
        step = _SHORTEST_IN_DAYS["month"] if distinct[0] == distinct[0].astype("datetime64[M]") else 1
    counts = {part: len(np.unique(part_numbers(distinct, part))) for part in _SHORTEST_IN_DAYS}
    parts = [*_SHORTEST_IN_DAYS]
    shortest = max(place for place, part in enumerate(parts) if _SHORTEST_IN_DAYS[part] <= step)
    parts = [part for part in parts[shortest:] if counts[part] <= _MOST_PERIODS] or ["year"]
    # Weeks are not put into months unasked, since a month has now four and now five of them.
    readable = (
        part for part in parts if part not in ("day", "week") or counts[part] <= _MOST_PERIODS_BY_DEFAULT
    )
    default = parts[0] if shortest else next(readable)
    offered = tuple(part for part in parts if counts[part] > 1 or part == default)
    return TimeAxis(column, seconds, present, step * DAY, parts=offered, default_part=default)


def _of_periods(results: Results, column: str) -> TimeAxis | None:
    codes, labels = results.table.categories(column)
    if len(labels) > _MOST_PERIODS:
        return None
    given = [label for label in labels if label and not re.fullmatch(MISSING, label, re.IGNORECASE)]
    names = _by_number(given)
    if names is None:
        steps = np.diff(codes)
        if np.count_nonzero((steps < 0) & (codes[1:] > 0)) > _MOST_STEPS_BACK * np.count_nonzero(steps):
            return None
        names = given
    place_of = {name: place for place, name in enumerate(names)}
    moments = np.array([place_of.get(label, -1) for label in labels])[codes]
    present = results.basis.eligible & (moments >= 0)
    return TimeAxis(column, moments, present, 1, tuple(names)) if present.any() else None


def _by_number(labels: list[str]) -> list[str] | None:
    """In order, with a place for each number that is skipped. None unless only their numbers differ."""
    wordings = {tuple(_DIGITS.split(label)) for label in labels}
    if len(wordings) != 1 or len(wording := wordings.pop()) == 1:
        return None

    def numbers(label: str) -> list[int]:
        """The year comes first, as in Q3 2025."""
        return [int(each) for each in sorted(_DIGITS.findall(label), key=lambda digits: len(digits) != 4)]

    labels = sorted(labels, key=numbers)
    known = {numbers(label)[0]: label for label in labels}
    run = range(min(known), max(known) + 1)
    if len(wording) > 2 or len(known) < len(labels) or len(run) > 2 * len(labels):
        return labels
    return [known.get(number, str(number).join(wording)) for number in run]


def distances_ahead(table: Table, horizon: str) -> Floats:
    """For each row, a number that is lower the later its forecast was made; infinite where it is blank."""
    if table.kind(horizon) == "date":
        made = table.dates(horizon)
        return np.where(np.isnat(made), np.inf, -made.view(np.int64).astype(float))
    if table.kind(horizon) == "number":
        return np.nan_to_num(np.abs(table.numbers(horizon)), nan=np.inf)
    codes, labels = table.categories(horizon)
    given = [*filter(None, labels)]
    place_of = {name: place for place, name in enumerate(_by_number(given) or given)}
    distances: Floats = np.array([place_of.get(label, np.inf) for label in labels], float)[codes]
    return distances
