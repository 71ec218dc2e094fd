"""Each item's actual values in order of time, over the whole table, whatever the filter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regworkbench.analysis.basis import Basis
from regworkbench.analysis.exclusions import blocks
from regworkbench.arrays import Floats, Integers, Mask, Rows
from regworkbench.tables import Structure, Table
from regworkbench.tables.ranks import ranks
from regworkbench.tables.roles.period_order import period_order
from regworkbench.tables.roles.recurrence import names_each_row

NO_POINT = -1
_LEAST_SHARE_RECURRING = 0.2
_REPEATS_OVERLOOKED = 0.05


@dataclass(frozen=True, eq=False)
class ItemHistories:
    """One point for each item and time that has an actual value, sorted by item and then by time."""

    points: Integers
    """For every row of the table, its point or `NO_POINT`. The other arrays have an entry for each point."""
    items: Integers
    """Numbered from 0."""
    steps: Integers
    """The rank of the point's time among all times."""
    rows: Rows
    """One of the point's rows."""
    values: Floats
    """The average, where the point's rows differ."""
    item_columns: tuple[str, ...]
    averaged_share: float
    """The share of the rows whose point is an average of different values."""

    @property
    def item_count(self) -> int:
        return int(self.items[-1]) + 1 if len(self.items) else 0

    @property
    def mixes_items(self) -> bool:
        """Whether the structure fails to tell apart the rows that share a time."""
        return self.averaged_share > _REPEATS_OVERLOOKED

    @cached_property
    def continues(self) -> Mask:
        """For each point but the first, whether it is of the same item as the one before."""
        return np.asarray(self.items[1:] == self.items[:-1])

    @cached_property
    @np.errstate(all="ignore")
    def mean_changes(self) -> Floats:
        """For each item, the mean absolute change between consecutive values; 0 with only one value."""
        sums, continues = np.zeros(self.item_count), self.continues
        for block in blocks(len(continues)):
            changes = np.abs(self.values[1:][block] - self.values[block])
            np.add.at(sums, self.items[block].astype(np.intp), np.where(continues[block], changes, 0))
        counts = np.diff(np.flatnonzero(~continues), prepend=-1, append=len(continues))[: len(sums)] - 1
        return np.asarray(sums / counts.clip(min=1))


@dataclass(frozen=True)
class Timeline:
    """Costs nothing until it is asked. What it works out is kept in the basis's cache."""

    table: Table
    structure: Structure
    basis: Basis

    @property
    def time_column(self) -> str | None:
        """None where the order of the rows stands in for time."""
        return self.structure.date or self.structure.period

    @property
    def history(self) -> ItemHistories:
        return self.basis.cache.get("history", self._history, depends_on=self.structure)

    def _history(self) -> ItemHistories:
        times, is_known = self._times()
        is_known &= ~np.isnan(self.basis.actual)
        for suspects in self.basis.set_aside:
            if suspects.column is None:
                is_known[suspects.rows] = False
        known = slice(None) if is_known.all() else np.flatnonzero(is_known)
        (items, item_columns), steps = self._items(is_known, known), ranks(times[known])
        own = ranks(items, steps) if item_columns else steps
        points, places, actual = own, _places(own), self.basis.actual[known]
        rows = own if isinstance(places, slice) else places
        if not isinstance(known, slice):
            points, rows = np.full(len(is_known), NO_POINT, np.int32), known[places].astype(np.int32)
            points[known] = own
        values, averaged_share = _point_values(actual, own, actual[places])
        return ItemHistories(points, items[places], steps[places], rows, values, item_columns, averaged_share)

    def _times(self) -> tuple[Integers, Mask]:
        """For every row, a number that sorts by time, and whether it has a time."""
        table, date, period = self.table, self.structure.date, self.structure.period
        if date:
            return table.instants(date).view(np.int64), ~np.isnat(table.instants(date))
        if not period:
            return np.arange(table.row_count), np.ones(table.row_count, bool)
        (codes, labels), is_filled = table.categories(period), ~table.is_blank(period)
        joint = period_order(table)
        if joint is not None and joint.max() >= len(labels):  # such as a year beside the week
            return joint, is_filled & (joint >= 0)
        if table.kind(period) != "number":
            return codes, is_filled
        numbers = table.numbers(period)
        return np.unique(numbers, return_inverse=True)[1], ~np.isnan(numbers)

    def _items(self, is_known: Mask, rows: Rows | slice) -> tuple[Integers, tuple[str, ...]]:
        """The item of each of the known `rows`, and the columns that name it."""
        columns = self.structure.items
        if may_recur(self.table, columns, is_known) and recur(items := item_codes(self.table, columns, rows)):
            return items, columns
        return np.zeros(np.count_nonzero(is_known), np.int32), ()


def item_codes(table: Table, columns: tuple[str, ...], rows: Rows | slice) -> Integers:
    """For each of `rows`, the item that these columns name, numbered from 0."""
    return ranks(*(table.categories(column)[0][rows] for column in columns))


def may_recur(table: Table, columns: tuple[str, ...], among: Mask) -> bool:
    """False where no column names the items, or a quick look shows that each of these rows is its own."""
    return bool(columns) and not any(names_each_row(table, column, among) for column in columns)


def recur(items: Integers) -> bool:
    """Whether many of these codes are repeats. An order number names one row and no series."""
    return len(items) - (int(items.max(initial=0)) + 1) >= _LEAST_SHARE_RECURRING * len(items)


def _places(points: Integers) -> Rows | slice:
    """Where each point is in `points`; a slice, which costs no copies, if each comes once and in order."""
    if (points[1:] > points[:-1]).all():
        return slice(None)
    places = np.empty(int(points.max()) + 1, np.int32)
    for block in blocks(len(points)):
        places[points[block].astype(np.intp)] = np.arange(block.start, block.stop)
    return places


def _point_values(actual: Floats, points: Integers, values: Floats) -> tuple[Floats, float]:
    """Each point's value, exact where its rows agree, and the share of rows at points where they do not."""
    if len(values) == len(points):
        return values, 0
    sizes, means, is_averaged = np.zeros(len(values), int), np.zeros(len(values)), np.zeros(len(values), bool)
    for block in blocks(len(points)):
        np.add.at(sizes, points[block].astype(np.intp), 1)
    for block in blocks(len(points)):
        own = points[block].astype(np.intp)
        is_averaged[own[actual[block] != values[own]]] = True
        np.add.at(means, own, actual[block] / sizes[own])
    return np.where(is_averaged, means, values), float(sizes[is_averaged].sum() / len(points))
