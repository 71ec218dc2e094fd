"""For each row, the points of its item's history that a simple forecast would have repeated."""

from dataclasses import dataclass

import numpy as np

from regworkbench.analysis.exclusions import BLOCK_ROWS, NO_ROWS, blocks
from regworkbench.analysis.grouping import part_numbers
from regworkbench.analysis.scoring.timeline import NO_POINT, ItemHistories, Timeline
from regworkbench.arrays import Dates, Floats, Integers
from regworkbench.progress import Progress
from regworkbench.tables import Ambiguous
from regworkbench.tables.roles.spacing import Spacing

_MOST_GAPS_MEASURED = 100_000
_LONGEST_HORIZON = 2**31


@dataclass(frozen=True, eq=False)
class EarlierPoints:
    """Both arrays have a point, or `NO_POINT`, for every row of the table."""

    previous: Integers
    """The last that was known when the forecast was made."""
    seasonal: Integers | None
    """The last known one that is a whole number of seasons earlier. None without a season."""
    season_earlier: str
    follows_horizon: bool


def earlier_points(timeline: Timeline, progress: Progress) -> EarlierPoints:
    return timeline.basis.cache.get(
        "earlier points", lambda: _earlier_points(timeline, progress), depends_on=timeline.structure
    )


def _earlier_points(timeline: Timeline, progress: Progress) -> EarlierPoints:
    history, calendar = timeline.history, _Calendar(timeline)
    (season, name), search = calendar.spacing.season, _Search(history, calendar.numbers)
    horizon = timeline.structure.horizon if timeline.structure.horizon in timeline.table.names else None
    # Without a horizon a point's rows are all alike, and points in their own order are the faster to look up.
    points = history.points if horizon else np.arange(len(history.values), dtype=np.int32)
    previous, seasonal = np.empty(len(points), np.int32), np.empty(len(points) if season else 0, np.int32)
    for start in range(0, len(points), BLOCK_ROWS):
        progress(start / len(points))
        block = slice(start, start + BLOCK_ROWS)
        own, numbers = points[block], calendar.numbers[history.steps[points[block]]]
        lead = calendar.leads(horizon, block, numbers) if horizon else np.ones(len(own), np.int64)
        previous[block] = search.last(own, numbers - lead) if horizon else search.before(own)
        if season:
            seasonal[block] = search.at(own, numbers + season * (-lead // season))

    def by_row(found: Integers) -> Integers:
        return np.where(history.points == NO_POINT, NO_POINT, found if horizon else found[history.points])

    return EarlierPoints(by_row(previous), by_row(seasonal) if season else None, name, bool(horizon))


def running_means(history: ItemHistories, values: Floats) -> Floats:
    """For each point, the mean of its item's `values` up to and including it, passing over NaN.

    Like `values`, it has one more NaN at the end, for `NO_POINT`.
    """
    is_known = ~np.isnan(values[:-1])
    starts = np.flatnonzero(np.r_[True, ~history.continues])

    def running_sums(terms: Floats) -> Floats:
        # Each item's first term takes off the item before, so a large item costs a small one no digits.
        firsts = terms[starts]
        terms[starts[1:]] -= np.add.reduceat(terms, starts)[:-1]
        reached = 0.0
        for block in blocks(len(terms)):  # one long sum in place would hold up the window
            terms[block.start] += reached
            terms[block] = terms[block].cumsum()
            reached = terms[block.stop - 1]
        offsets = terms[starts] - firsts
        for block in blocks(len(terms)):
            terms[block] -= offsets.take(history.items[block])
        return terms

    means = np.full(len(values), np.nan)
    counts = running_sums(is_known.astype(float))
    np.divide(running_sums(np.where(is_known, values[:-1], 0)), counts, out=means[:-1], where=counts > 0)
    return means


class _Calendar:
    """Numbers a history's steps: by the calendar where their spacing is regular, and else by their rank."""

    def __init__(self, timeline: Timeline) -> None:
        self._table, history, column = timeline.table, timeline.history, timeline.structure.date
        rows = np.empty(int(history.steps.max()) + 1, np.int32)
        rows[history.steps] = history.rows
        self.spacing = Spacing.of_gaps(NO_ROWS)
        self.numbers: Integers = np.arange(len(rows))
        self._dates: Dates | None = None
        if column:
            later = np.flatnonzero(history.continues)[:_MOST_GAPS_MEASURED] + 1
            seconds = self._table.instants(column).view(np.int64)
            self.spacing = Spacing.of_gaps(seconds[history.rows[later]] - seconds[history.rows[later - 1]])
            self._dates = self._read(column)[rows]
            if self.spacing.unit:  # Mixed time zones can put a later instant on an earlier day.
                self.numbers = np.maximum.accumulate(self._units(self._dates))

    def _units(self, dates: Dates) -> Integers:
        """For each date, a number that rises by 1 with each unit of the spacing."""
        unit = self.spacing.unit
        assert unit
        return dates.view(np.int64) // unit if isinstance(unit, int) else part_numbers(dates, unit)

    def _read(self, column: str) -> Dates:
        is_by_day = isinstance(self.spacing.unit, str)
        return self._table.dates(column) if is_by_day else self._table.instants(column)

    def leads(self, horizon: str, rows: slice, numbers: Integers) -> Integers:
        """How many units before each row's own its last known value lies; beyond reach if that is unknown."""
        try:
            if self._table.kind(horizon) == "date":
                return self._leads_since(self._read(horizon)[rows], numbers)
            periods = np.nan_to_num(self._table.numbers(horizon)[rows], nan=_LONGEST_HORIZON)
        except Ambiguous:
            return np.full(len(numbers), _LONGEST_HORIZON)
        whole = np.ceil(np.abs(periods)).clip(1, _LONGEST_HORIZON).astype(np.int64)
        return whole * self.spacing.period

    def _leads_since(self, origins: Dates, numbers: Integers) -> Integers:
        """An origin on one of the history's dates knows that date's value. Any other is within a period."""
        if self._dates is None:
            return np.full(len(numbers), _LONGEST_HORIZON)
        ranks = self._dates.searchsorted(origins)
        is_within = self._dates.take(ranks, mode="clip") != origins
        known = (self._units(origins) if self.spacing.unit else ranks) - is_within
        return np.where(np.isnat(origins), _LONGEST_HORIZON, (numbers - known).clip(min=1))


class _Search:
    """Finds, for each of some points, another point of the same item, or `NO_POINT`."""

    def __init__(self, history: ItemHistories, numbers: Integers) -> None:
        self._history, self._numbers = history, numbers
        self._keys = np.empty(len(history.items), np.int64)
        for block in blocks(len(self._keys)):
            self._keys[block] = self._key(history.items[block], numbers.take(history.steps[block]))

    def _key(self, items: Integers, numbers: Integers) -> Integers:
        first, last = self._numbers[0], self._numbers[-1]
        keys: Integers = items.astype(np.int64) * (last - first + 1) + (numbers - first).clip(min=-1)
        return keys

    def _of_same_item(self, points: Integers, found: Integers) -> Integers:
        return np.where(self._history.items[found] == self._history.items[points], found, NO_POINT)

    def before(self, points: Integers) -> Integers:
        return self._of_same_item(points, points - 1)

    def last(self, points: Integers, numbers: Integers) -> Integers:
        """The last whose number is at most this."""
        keys = self._key(self._history.items[points], numbers)
        return self._of_same_item(points, self._keys.searchsorted(keys, "right") - 1)

    def at(self, points: Integers, numbers: Integers) -> Integers:
        found = self.last(points, numbers)
        return np.where(self._numbers[self._history.steps[found]] == numbers, found, NO_POINT)
