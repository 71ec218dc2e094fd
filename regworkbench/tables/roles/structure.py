"""What a row is: which columns hold its item, its date, how far ahead it was forecast, and its split."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import islice
from typing import Self

import numpy as np

from regworkbench.arrays import Integers
from regworkbench.tables import arrow
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.roles.codes import is_code
from regworkbench.tables.roles.identifiers import horizon_columns, is_index, names_an_id
from regworkbench.tables.roles.scored import guess_columns
from regworkbench.tables.roles.splits import split_column
from regworkbench.tables.roles.subjects import (
    names_a_case,
    names_a_subject,
    names_an_occasion,
    numbers_subjects_or_occasions,
)
from regworkbench.tables.table import Table
from regworkbench.tables.values import vocabulary as says

_COLUMNS_TRIED, _MOST_ITEM_COLUMNS = 30, 4
_ROWS_AT_EACH_END, _ROWS_DRAWN = 8_000, 16_000
_REPEATS_OVERLOOKED = 0.02
_FEWEST_SUBJECTS = 8
_MOST_SUBJECTS = 0.8
"""As a share of the rows."""


@dataclass(frozen=True)
class Structure:
    items: tuple[str, ...] = ()
    """Together they name the thing that is predicted, such as a store and a SKU, or an ID.

    A subject or case that has several rows comes first.
    """
    date: str | None = None
    period: str | None = None
    """For a table without dates to plot: a column such as Week, or the one month that it covers."""
    horizon: str | None = None
    """A number of periods ahead, or the date on which the forecast was made."""
    split: str | None = None
    """Says which rows are for training and which for testing."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The columns that together name a row."""
        return tuple(dict.fromkeys(filter(None, (*self.items, self.date, self.period, self.horizon))))

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.keys, *filter(None, [self.split]))

    def renamed(self, name_of: Callable[[str], str | None]) -> Self:
        """With each column's new name, and without those for which `name_of` gives None."""
        single = {
            each.name: (name := getattr(self, each.name)) and name_of(name) for each in fields(self)[1:]
        }
        return replace(self, items=tuple(filter(None, map(name_of, self.items))), **single)


def guess_structure(table: Table, scored: tuple[str, ...], date: str | None = None) -> Structure:
    """From the columns other than `scored`, and for this `date` column if one is given.

    A large table is judged by its two ends and a draw of the rest.
    """
    roles, split = guess_columns(table), split_column(table)
    free = [name for name in table.names if name not in (*scored, split, roles.model_column)]
    labels = [name for name in free if _may_name_rows(table, name)][:_COLUMNS_TRIED]
    if not date and roles.date_column in free and _is_readable(table, roles.date_column):
        date = roles.date_column
    horizons = [name for name in horizon_columns(table) if name in free and name != date]
    period = (
        None if date else _period(table, [name for name in labels if name not in horizons], roles.date_column)
    )
    time = [name for name in (date, period) if name]
    counts = _Counts(table, [*time, *horizons, *labels])

    others = [name for name in labels if name not in (*time, *horizons) and not _is_about_time(table, name)]
    for horizon in [None, *horizons]:
        if (items := _items(counts, others, [*time, *filter(None, [horizon])])) is not None:
            break
    else:
        items, horizon = (), None
        # Nothing goes from one such period to the next, so it is a property, as in "Year built".
        if period and period != roles.date_column and not _is_only_time(period):
            period, time = None, []
    named = [name for name in horizons if says.HORIZON.says_only(name) or _says_origin(table, name)]
    identifier = (
        (roles.id_column,) if roles.id_column in free and roles.id_column not in (*time, horizon) else ()
    )
    if not (items and time):
        items = _with_subject(counts, others, items or identifier, time)
    return Structure(items, date, period, horizon or next(iter(named), None), split)


def _with_subject(
    counts: "_Counts", labels: list[str], items: tuple[str, ...], time: list[str]
) -> tuple[str, ...]:
    """`items`, led by a subject or case that has several rows, and then by what tells those rows apart."""
    # Beside an ID for each row, another ID such as a customer's is no more than a property.
    is_named = names_a_subject if len(items) == 1 else names_a_case
    recurring = (
        name for name in labels if _FEWEST_SUBJECTS <= counts.of([name]) <= _MOST_SUBJECTS * counts.rows
    )
    subjects = [name for name in recurring if is_named(name) and (name in items or len(items) < 2)]
    if not subjects:
        return items
    subject = max(subjects, key=lambda name: (names_a_subject(name), counts.of([name])))
    if items or counts.name_each_row([subject, *time]):
        return tuple(dict.fromkeys([subject, *items]))
    occasions = (
        name for name in labels if names_an_occasion(name) and counts.name_each_row([subject, name, *time])
    )
    return (subject, *islice(occasions, 1))


def _is_only_time(name: str) -> bool:
    return any(each.says_only(name) for each in (says.CALENDAR, says.DATE))


def _says_origin(table: Table, name: str) -> bool:
    return table.kind(name) == "date" and says.ORIGIN.found_in(name)


def starts_with_years(table: Table, name: str) -> bool:
    """Whether a column of dates plainly has no day and month that could change places."""
    return all(text[:4].isdecimal() for text in table.sample_texts(name) if text)


def _is_readable(table: Table, date_column: str | None) -> bool:
    """The question of day or month first can wait until the user asks for these dates."""
    with suppress(Ambiguous):
        if date_column and not starts_with_years(table, date_column):  # reading them would hold up the plots
            table.dates(date_column)
        return True
    return False


def _may_name_rows(table: Table, name: str) -> bool:
    return (
        table.kind(name) != "number"
        or is_index(table, name)
        or is_code(table, name)
        or numbers_subjects_or_occasions(table, name)
    )


def _is_about_time(table: Table, name: str) -> bool:
    return table.kind(name) == "date" or any(
        each.says_only(name) for each in (says.MONTH, says.YEAR, says.DAY)
    )


def _period(table: Table, labels: list[str], unclear_date: str | None) -> str | None:
    named = (name for name in labels if says.CALENDAR.found_in(name) or says.DATE.says_only(name))
    return unclear_date or next((name for name in named if not says.FOLD.found_in(name)), None)


class _Counts:
    """How many different combinations some columns have, in the rows by which the table is judged."""

    def __init__(self, table: Table, names: list[str]) -> None:
        rows = np.arange(table.row_count) if table.row_count <= 2 * _ROWS_AT_EACH_END + _ROWS_DRAWN else None
        if rows is None:
            drawn, ends = (
                np.random.default_rng(0).integers(table.row_count, size=_ROWS_DRAWN),
                np.arange(_ROWS_AT_EACH_END),
            )
            rows = np.unique(np.concatenate([ends, drawn, table.row_count - 1 - ends]))
        is_data = ~np.isin(rows, table.rows_without_key)
        for name in names:
            if faults := table.columns[name].faults:  # Such as the rows that a later file has replaced.
                is_data &= faults.codes[rows] == 0
        rows = rows[is_data]
        self.rows = len(rows)
        self._codes = cache(lambda name: arrow.tidy_categories(table.columns[name].take(rows).text())[0])

    def of(self, names: list[str]) -> int:
        codes: Integers = np.zeros(self.rows, np.int64)
        for name in names:
            codes = arrow.encoded(arrow.from_numpy(codes.astype(np.int64) * self.rows + self._codes(name)))[0]
        return int(codes.max(initial=-1)) + 1

    def name_each_row(self, names: list[str]) -> bool:
        return bool(names) and self.of(names) >= (1 - _REPEATS_OVERLOOKED) * self.rows


def _items(counts: _Counts, labels: list[str], time: list[str]) -> tuple[str, ...] | None:
    """The fewest recurring labels that, with the `time` columns, name each row. None if there are none."""
    if counts.name_each_row(time):
        return ()
    recurring = [name for name in labels if 1 < counts.of([name]) <= 0.6 * counts.rows]
    recurring.sort(key=lambda name: not (names_an_id(name) or says.LABEL.found_in(name)))
    items: list[str] = []
    while len(items) < min(_MOST_ITEM_COLUMNS, len(recurring)) and not counts.name_each_row([*time, *items]):
        items.append(
            max(
                (name for name in recurring if name not in items),
                key=lambda name: counts.of([*time, *items, name]),
            )
        )
    for name in items[::-1]:
        if counts.name_each_row([*time, *(others := [other for other in items if other != name])]):
            items = others
    if not counts.name_each_row([*time, *items]):
        return None
    # With enough labels any rows differ. They name the rows only if chance would have given many repeats.
    parts = [*([time] if time else []), items] if time else [[name] for name in items]
    by_chance = counts.rows**2 / (2 * np.prod([float(counts.of(part)) for part in parts]))
    repeats = counts.rows - counts.of([*time, *items])
    return tuple(sorted(items, key=labels.index)) if by_chance >= max(2, 5 * repeats) else None
