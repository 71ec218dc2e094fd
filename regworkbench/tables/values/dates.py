"""Reading a column as dates, without ever guessing between day and month."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regworkbench import words
from regworkbench.arrays import Dates, Integers, Mask, Rows, gathered
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array
from regworkbench.tables.column import local_times
from regworkbench.tables.guess import Guess
from regworkbench.tables.options import Ambiguous, Reading
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.values.column_set import ColumnSet
from regworkbench.tables.values.date_spellings import (
    NUMBER_SPELLINGS,
    SPAN,
    SPAN_START,
    SPELLINGS,
    month_named,
)

_NO_DATE = np.datetime64("NaT", "s")
_EXCEL_DAY_ZERO = np.datetime64("1899-12-30", "s")
_SECONDS_A_DAY = 86400
_LAST_SHORT_YEAR = 68
"""Two-digit years run from 1969 to 2068."""


@dataclass(frozen=True)
class _Readings:
    """Of a column's different texts."""

    day_first: Dates
    month_first: Dates
    dotted: bool
    """Dates are spelled 31.01.2024, which is day first by custom."""
    offsets: Integers
    """The seconds by which each cell's zone is ahead of UTC."""

    def shown_order(self) -> bool | None:
        """Whether the day comes first, if some dates work in one order only and none in just the other."""
        days, months = ~np.isnat(self.day_first), ~np.isnat(self.month_first)
        only_days, only_months = bool((days & ~months).any()), bool((months & ~days).any())
        return only_days if only_days != only_months else None

    def differing(self) -> Mask:
        return np.asarray(self.day_first.view(np.int64) != self.month_first.view(np.int64))


class Moments(NamedTuple):
    written: Dates
    """The day and time that each cell shows."""
    instants: Dates
    """The same in UTC. The very same array as `written` where no cell names a zone."""
    guess: Guess | None = None
    """Where the column itself did not show whether the day or the month comes first."""


def read_dates(columns: ColumnSet, name: str) -> Moments:
    column, spread = columns.columns[name].without_repeats()
    if column.is_text or pa.types.is_timestamp(column.values.type) or pa.types.is_date(column.values.type):
        with suppress(pa.ArrowInvalid):
            dates = spread(_standard(column.values))
            has_zone = getattr(column.values.type, "tz", None)
            return Moments(spread(_standard(local_times(column.values))) if has_zone else dates, dates)
    places, readings = _read_both_ways(column.text())
    places = spread(places)
    day_first, guess = column.dialect.day_first, None
    if day_first is None and readings.differing().any():
        day_first, guess = _choose(columns, name, readings, places)
    written = readings.day_first if day_first else readings.month_first
    has_zones = readings.offsets.any() and not _are_span_ends(written, readings.offsets)
    dates = gathered(written, places, 0)
    instants = (
        gathered(written - readings.offsets.astype("timedelta64[s]"), places, 0) if has_zones else dates
    )
    return Moments(dates, instants, guess)


def _are_span_ends(written: Dates, offsets: Integers) -> bool:
    """Whether the -01:00 in 2019-01-01 00:00-01:00 ends a span, and is no zone.

    It does if no zone lies that far west, or if it moves with the time so that all spans are equally long.
    """
    is_date = ~np.isnat(written)
    ends = -offsets[is_date]
    if not len(ends) or ends.min() == ends.max():
        return False
    lengths = (ends - written[is_date].view(np.int64)) % _SECONDS_A_DAY
    return bool(ends.min() >= 0 and (ends.max() > _SECONDS_A_DAY / 2 or lengths.min() == lengths.max()))


def _standard(values: Array) -> Dates:
    """Stored dates, and ISO 8601 text."""
    dates = np.empty(len(values), "datetime64[s]")

    def fill(part: tuple[slice, Array]) -> None:
        rows, piece = part
        seconds = pc.cast(piece, options=pc.CastOptions(pa.timestamp("s"), allow_time_truncate=True))
        dates.view(np.int64)[rows] = arrow.to_numpy(seconds, np.int64, np.iinfo(np.int64).min)

    # Arrow goes on after a failure, and each one is slow.
    fill((slice(16), values.slice(0, 16)))
    list(in_parallel(fill, arrow.pieces(values)))
    return dates


def _choose(
    columns: ColumnSet, name: str, readings: _Readings, places: Integers
) -> tuple[bool, Guess | None]:
    """Whether the day comes first, with a guess unless the column itself shows it."""
    if (own := readings.shown_order()) is not None:
        return own, None
    differing = readings.differing()
    mixed = differing & np.isnat(readings.day_first)
    row = int((mixed if mixed.any() else differing)[places].argmax())
    by_day, by_month = _spelled(readings.day_first[places[row]]), _spelled(readings.month_first[places[row]])
    text = columns.texts(name, [row])[0].strip()
    if not mixed.any():
        shown_by = _orders_shown(columns, columns.sample(name).dialect.file)
        if len(shown_by) == 1:
            [(day_first, other)] = shown_by.items()
            date = by_day if day_first else by_month
            said = (
                f"In the column {words.quoted(name)}, {text} is read as {date}, "
                f"in the order that {words.quoted(other)} shows."
            )
            return day_first, _guess(said, day_first)
        if readings.dotted:
            said = (
                f"In the column {words.quoted(name)}, {text} is read as {by_day}, "
                "as is usual for dates with points."
            )
            return True, _guess(said, True)
    cause = (
        "other rows put the day first, unlike"
        if mixed.any()
        else "nothing shows whether the day or the month comes first in"
    )
    raise Ambiguous(
        f"In the column {words.quoted(name)}, {cause} {text} (row {columns.row_numbers([row])[0]}).",
        "day_first",
        (
            Reading(True, f"{text} is {by_day}"),
            Reading(False, f"{text} is {by_month}"),
        ),
    )


def _orders_shown(columns: ColumnSet, file: int) -> dict[bool, str]:
    """For each order of day and month that a file's date columns show, one column that shows it."""
    return columns.cached(
        ("orders shown", file),
        lambda: {
            order: name
            for name in columns.typed_columns(file, "date")
            if (order := _read_both_ways(columns.cells(name))[1].shown_order()) is not None
        },
    )


def _guess(text: str, day_first: bool) -> Guess:
    reversal = "Read the month first" if day_first else "Read the day first"
    return Guess(text, reversal, "day_first", not day_first, is_minor=True)


def _spelled(date: np.datetime64) -> str:
    if np.isnat(date):
        return "not a date"
    moment = date.item()
    return f"{moment:%d %B %Y}".lstrip("0")


def _read_both_ways(cells: Array) -> tuple[Integers, _Readings]:
    """Each cell's place among the readings, and those. Dates mostly recur, so there are far fewer."""
    places, distinct, count = np.empty(len(cells), np.int32), [cells.slice(0, 0)], 0
    for rows, (codes, texts) in in_parallel(
        lambda part: (part[0], arrow.encoded(part[1])), arrow.pieces(cells)
    ):
        places[rows] = codes + count
        distinct.append(pa.chunked_array([texts]))
        count += len(texts)
    parts = list(in_parallel(_read_piece, (piece for _, piece in arrow.pieces(arrow.stacked(distinct)))))
    empty = np.empty(0, "datetime64[s]")
    return places, _Readings(
        np.concatenate([empty, *(part.day_first for part in parts)]),
        np.concatenate([empty, *(part.month_first for part in parts)]),
        all(part.dotted for part in parts),
        np.concatenate([np.empty(0, np.int32), *(part.offsets for part in parts)]),
    )


def _read_piece(piece: Array) -> _Readings:
    codes, distinct = arrow.encoded(piece)
    day_first, month_first = np.full((2, len(distinct)), _NO_DATE)
    dotted, offsets = True, np.zeros(len(distinct), np.int32)
    for rows, fields in _spelled_out(_span_starts(pc.utf8_trim_whitespace(distinct))):
        if "sign" in fields:
            zone = 3600 * _number(fields, "zone_hour") + 60 * _number(fields, "zone_minute")
            offsets[rows] = np.where(arrow.matches(fields["sign"], "-"), -zone, zone)
        if "left" in fields:
            left, right = _number(fields, "left"), _number(fields, "right")
            day_first[rows], month_first[rows] = _date(fields, right, left), _date(fields, left, right)
            dotted &= bool(arrow.matches(fields["between"], r"\.").all())
        else:
            day_first[rows] = month_first[rows] = _unambiguous(fields)
    return _Readings(day_first[codes], month_first[codes], dotted, offsets[codes])


def _span_starts(texts: Array) -> Array:
    """The texts, with each span cut down to its start."""
    return pc.replace_substring_regex(texts, SPAN, SPAN_START) if arrow.matches(texts, SPAN).any() else texts


def _spelled_out(texts: Array) -> Iterator[tuple[Rows, dict[str, Array]]]:
    """For each spelling in use, the rows that use it and their parts."""
    rows = np.arange(len(texts))
    for spelling in SPELLINGS + NUMBER_SPELLINGS:
        found = arrow.matches(texts, spelling) if len(rows) else np.zeros(0, bool)
        if found.any():
            parts = pc.extract_regex(texts.filter(arrow.from_numpy(found)), spelling)
            yield rows[found], {field.name: parts.field(field.name) for field in parts.type}
            rows, texts = rows[~found], texts.filter(arrow.from_numpy(~found))


def _number(fields: dict[str, Array], name: str, default: int = 0) -> Integers:
    if name not in fields:
        return np.full(len(fields["year"]), default)
    offsets, data = arrow.to_bytes(fields[name])
    return arrow.to_numpy(arrow.from_bytes(offsets, data, np.diff(offsets) > 0), np.int64, default)


def _unambiguous(fields: dict[str, Array]) -> Dates:
    if "serial" in fields:
        seconds = np.rint(arrow.to_numpy(fields["serial"], np.float64) * _SECONDS_A_DAY)
        return np.asarray(_EXCEL_DAY_ZERO + seconds.astype("timedelta64[s]"))
    month = _number(fields, "month", 1) + 3 * (_number(fields, "quarter", 1) - 1)
    if "name" in fields:
        codes, names = arrow.encoded(fields["name"])
        month = np.array([month_named(name) for name in names.to_pylist()])[codes]
    if "week" in fields:
        # Week 1 holds 4 January.
        fourth = _date(fields, month, 4 * month).astype("datetime64[D]")
        monday = np.busday_offset(fourth, _number(fields, "week") - 1, roll="backward", weekmask="Mon")
        return np.asarray(monday, "datetime64[s]")
    return _date(fields, month, _number(fields, "day", 1))


def _date(fields: dict[str, Array], month: Integers, day: Integers) -> Dates:
    year = _number(fields, "year")
    year = np.where(year < 100, year + np.where(year <= _LAST_SHORT_YEAR, 2000, 1900), year)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    seconds, is_time = _time(fields)
    exists = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months) & is_time
    return np.where(exists, days + seconds.astype("timedelta64[s]"), _NO_DATE)


def _time(fields: dict[str, Array]) -> tuple[Integers, Mask]:
    """Seconds since midnight as written, and whether a clock can show that time."""
    hour, minute, second = (_number(fields, name) for name in ("hour", "minute", "second"))
    is_time = (hour <= 24) & (minute < 60) & (second <= 60)
    if "half" in fields:
        afternoon = arrow.matches(fields["half"], "[pP]")
        hour = np.where(arrow.is_blank(fields["half"]), hour, hour % 12 + 12 * afternoon)
    return 3600 * hour + 60 * minute + second, is_time
