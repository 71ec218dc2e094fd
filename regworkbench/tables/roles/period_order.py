"""The order of a table's rows in time, as its own columns show it."""

from contextlib import suppress

import numpy as np

from regworkbench.arrays import Dates, Integers, Mask, Rows
from regworkbench.tables import arrow
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.ranks import ranks
from regworkbench.tables.roles.identifiers import date_column
from regworkbench.tables.table import Table
from regworkbench.tables.values.date_spellings import month_named
from regworkbench.tables.values.vocabulary import CALENDAR, DATE


def period_order(table: Table) -> Integers | None:
    """For each row the rank of its period from 0, or −1 where it has none. None for an undated table.

    Periods that are not dates, such as week numbers, are ranked by where they first appear.
    """
    return table.cached("period order", lambda: _period_order(table))


def period_columns(table: Table) -> list[str]:
    """The columns that `period_order` looks at."""
    if column := date_column(table, [*table.names]):
        return [column]
    return [
        name
        for name in table.names
        if CALENDAR.found_in(name) or DATE.found_in(name) or _holds_months(table, name)
    ]


def last_period(table: Table, among: Mask) -> Rows:
    """Of these rows, those of the latest period, or else the last one. Quicker than ranking them all."""
    moments = _moments(table)
    periods = period_order(table) if moments is None else moments.view(np.int64)
    if periods is None:
        return np.array([len(among) - 1 - among[::-1].argmax()])
    rows = np.flatnonzero(periods == periods.max(where=among, initial=np.iinfo(periods.dtype).min))
    return rows[among[rows]]


def _moments(table: Table) -> Dates | None:
    with suppress(Ambiguous):
        if column := date_column(table, [*table.names]):
            return table.instants(column)
    return None


def _period_order(table: Table) -> Integers | None:
    if (moments := _moments(table)) is not None:
        return np.where(np.isnat(moments), -1, ranks(moments.view(np.int64)))
    periods = None
    for name in period_columns(table):
        codes, labels = table.categories(name)
        joint = codes if periods is None else periods.astype(np.int64) * len(labels) + codes
        periods = arrow.encoded(arrow.from_numpy(joint))[0]
    return periods


def _holds_months(table: Table, name: str) -> bool:
    first = table.sample_texts(name)[:4]
    return all(len(text) > 2 and month_named(text.strip()) for text in first)
