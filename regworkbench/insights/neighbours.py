"""The actual value of the period before or after each row, within that row's own series."""

from dataclasses import dataclass

import numpy as np

from regworkbench.analysis.results import Results
from regworkbench.arrays import Dates, Floats, Integers, Rows
from regworkbench.insights.memory import remembered
from regworkbench.insights.passes import Selection, Source, positions, run_starts
from regworkbench.insights.sample import Sample, drawn_rows
from regworkbench.progress import Progress

_COLUMNS_TRIED = 40
_REPEATS_OVERLOOKED = 0.05


@dataclass(frozen=True, eq=False)
class History:
    """The actual values in date order, one series after another with a NaN between them."""

    values: Floats
    places: Integers
    """For every row of the table, its place in `values`. Rows with none point into a run of NaNs."""
    series_columns: tuple[str, ...]
    averaged: bool
    """Whether some value is the average of different rows that share a date."""

    def shifted(self, step: int) -> Source:
        return lambda rows: self.values[self.places[rows] + step]


def by_row(results: Results, step: int) -> Source:
    """The actual value of the row before (−1) or after (+1), where that row is used."""
    used, actual = results.used(), results.basis.actual

    def neighbour(rows: Selection) -> Floats:
        others = positions(rows) + step
        inside = np.clip(others, 0, len(used) - 1)
        return np.where((others == inside) & used[inside], actual[inside], np.nan)

    return neighbour


def history_of(results: Results, date_column: str, progress: Progress) -> History:
    analysis = results.analysis
    key = (date_column, analysis.id_column, analysis.group_column)
    order = remembered(results.basis, "order", key, lambda: _order(results, date_column, progress))
    rows, steps, series = order.rows, order.steps, order.series
    if results.counts.excluded:
        kept = results.used()[rows]
        rows, steps, series = rows[kept], steps[kept], series[kept]
    progress(0.5)
    starts, values = run_starts(steps), results.basis.actual[rows]
    index = np.cumsum(starts, dtype=np.int32) - 1
    averaged = bool(((values[1:] != values[:-1]) & ~starts[1:]).any())
    values = np.bincount(index, values) / np.bincount(index) if averaged else values[starts]
    progress(0.75)
    index += np.cumsum(run_starts(series), dtype=np.int32) + 2
    spaced = np.full(int(index.max(initial=1)) + 2, np.nan)
    spaced[index[starts]] = values
    places = np.ones(results.table.row_count, np.int32)
    places[rows] = index
    return History(spaced, places, order.columns, averaged)


@dataclass(frozen=True, eq=False)
class _Order:
    """The eligible rows that have a date, by series and then date. `steps` numbers those pairs."""

    rows: Rows
    steps: Integers
    series: Integers
    columns: tuple[str, ...]


def _order(results: Results, date_column: str, progress: Progress) -> _Order:
    table, dates = results.table, results.table.dates(date_column)
    columns = _series_columns(Sample(results, drawn_rows(results)), dates, progress)
    rows: Rows = np.flatnonzero(results.basis.eligible & ~np.isnat(dates)).astype(np.int32)
    series = _combined([table.categories(column)[0][rows] for column in columns], len(rows))
    progress(0.2)
    keys = _keys(series, dates[rows])
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys)
        progress(0.4)
        rows, series, keys = rows[order], series[order], keys[order]
    return _Order(rows, np.cumsum(run_starts(keys), dtype=np.int32), series, columns)


def _series_columns(sample: Sample, dates: Dates, progress: Progress) -> tuple[str, ...]:
    """The column, or two, that tells apart the rows which share a date: a shop, say."""
    dated = ~np.isnat(dates[sample.rows])
    moments, analysis = dates[sample.rows][dated], sample.results.analysis

    def identifies(codes: list[Integers]) -> bool:
        repeats = len(moments) - np.count_nonzero(
            run_starts(np.sort(_keys(_combined(codes, len(moments)), moments)))
        )
        return bool(repeats <= _REPEATS_OVERLOOKED * len(moments))

    if identifies([]):
        return ()
    chosen = [column for column in (analysis.id_column, analysis.group_column) if column]
    recurring: dict[str, Integers] = {}
    for column in dict.fromkeys([*chosen, *sample.results.table.names[:_COLUMNS_TRIED]]):
        progress(0.1)
        if column != analysis.date_column and column not in analysis.scored_columns:
            codes = sample.codes(column)[dated]
            if 1 < np.count_nonzero(np.bincount(codes)) <= len(codes) * (0.9 if column in chosen else 0.5):
                recurring[column] = codes
    # A measurement can tell rows apart by luck, so names come first, and then the fewest series.
    texts = [
        column for column in recurring if column in chosen or sample.results.table.kind(column) == "text"
    ]
    ranked = sorted(recurring, key=lambda column: (column not in chosen, recurring[column].max()))
    names = [column for column in ranked if column in texts]
    candidates: list[tuple[str, ...]] = [(column,) for column in names]
    candidates += [(first, second) for place, second in enumerate(names[:6]) for first in names[:place]]
    candidates += [(column,) for column in ranked if column not in texts]
    return next((each for each in candidates if identifies([recurring[column] for column in each])), ())


def _combined(codes: list[Integers], count: int) -> Integers:
    if len(codes) < 2:
        return codes[0] if codes else np.zeros(count, np.int8)
    first, second = codes
    pairs = first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second
    return pairs if pairs.max(initial=0) < 2**24 else np.unique(pairs, return_inverse=True)[1]


def _keys(series: Integers, dates: Dates) -> Integers:
    """Rising with the series and then the date."""
    seconds = dates.view(np.int64) - dates.view(np.int64).min(initial=0)
    keys: Integers = series.astype(np.int64) * (int(seconds.max(initial=0)) + 1) + seconds
    return keys
