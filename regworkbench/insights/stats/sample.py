"""A fixed draw of rows in which to search for patterns. What is then shown comes from all rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from regworkbench.analysis.results import Results
from regworkbench.arrays import Dates, Floats, Integers, Mask, Rows
from regworkbench.insights.stats.robust import size_scores
from regworkbench.insights.stats.yardstick import Yardstick, yardstick_of
from regworkbench.tables import Ambiguous, Table
from regworkbench.tables.column import Column
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.roles.codes import is_code

_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 2_000, 50_000, 4_000_000
_ROWS_READ_WHOLE = 200_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Used rows with some weight, in table order: all of them unless the table is large."""

    results: Results
    rows: Rows
    source: Table
    """Where to read other columns: the table itself, or an extract of a large one."""
    places: Rows
    """Of `rows` in `source`."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def actual(self) -> Floats:
        return self.results.basis.actual[self.rows]

    @cached_property
    def predicted(self) -> Floats:
        return self.results.predicted[self.rows]

    @cached_property
    def errors(self) -> Floats:
        """Actual − predicted, and zero where only the last bits differ."""
        errors = self.results.errors(self.rows)
        errors[np.abs(errors) <= 1e-13 * np.abs(self.actual)] = 0
        return errors

    @cached_property
    def weights(self) -> Floats:
        """The rows' weights, scaled to a mean of 1."""
        weights = self.results.basis.weights
        if weights is None:
            return np.ones(len(self))
        scaled: Floats = weights[self.rows] / weights[self.rows].max()
        return scaled / float(scaled.mean())

    @cached_property
    def sizes(self) -> Floats:
        """The exponential rank score of each even error's size."""
        return size_scores(self.even_errors)

    @cached_property
    def yardstick(self) -> Yardstick:
        return yardstick_of(self.results, self.rows, self.errors)

    @cached_property
    def even_errors(self) -> Floats:
        """The errors on the scale where large and small values miss alike."""
        return self.errors / self.yardstick.at(self.rows)

    @cached_property
    def steps(self) -> Integers:
        """The rank of each row's date; without dates, its place in the file."""
        date = self.results.analysis.date_column or self.results.analysis.structure.date
        if not date:
            return np.arange(len(self))
        return np.unique(self.results.table.instants(date)[self.rows].view(np.int64), return_inverse=True)[1]

    @cached_property
    def clusterings(self) -> list[Integers]:
        """The rows numbered by each item column, and by all of them together."""
        columns = [self.codes(column) for column in self.results.analysis.structure.items]
        if len(columns) < 2:
            return columns
        return [*columns, np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()]

    def numbers(self, column: str) -> Floats | None:
        """The column's numbers in the sampled rows; None unless it plainly holds numbers."""
        try:
            return (
                self.source.numbers(column)[self.places]
                if self.results.table.kind(column) == "number"
                else None
            )
        except Ambiguous:
            return None

    def dates(self, column: str) -> Dates | None:
        """The column's dates in the sampled rows; None unless it plainly holds dates."""
        try:
            return (
                self.source.dates(column)[self.places] if self.results.table.kind(column) == "date" else None
            )
        except Ambiguous:
            return None

    def holds_labels(self, column: str) -> bool:
        return self.results.table.kind(column) == "text" or is_code(self.source, column)

    def codes(self, column: str) -> Integers:
        return self.source.categories(column)[0][self.places]

    def label(self, column: str, code: int) -> str:
        return self.source.categories(column)[1][code]


def sample_of(results: Results) -> Sample:
    """The drawn rows that are in use and have some weight."""
    rows, source, places = _drawn(results)
    weights, exclusions = results.basis.weights, results.tally.exclusions
    kept = ~exclusions.holds(rows) if exclusions else np.ones(len(rows), bool)
    if weights is not None:
        kept &= weights[rows] > 0
    return Sample(results, rows[kept], source, places[kept])


def pool_of(results: Results) -> Results:
    """What to draw from: the rows before any exclusion, so that a click changes a draw by one row at most.

    Once most rows are excluded, too few of such a draw would be left.
    """
    return results if results.counts.excluded > results.counts.used else results.unexcluded


def drawn_rows(results: Results) -> Rows:
    return _drawn(results)[0]


def _drawn(results: Results) -> tuple[Rows, Table, Rows]:
    pool, table = pool_of(results), results.table

    def draw() -> tuple[Rows, Table, Rows]:
        rows = _draw(pool.used(), min(max(_MOST_CELLS // len(table.names), _FEWEST_ROWS), _MOST_ROWS))
        return rows, *_source_for(table, rows)

    return results.basis.cache.get("drawn", draw, depends_on=pool.tally.exclusions)


def _draw(pool: Mask, size: int) -> Rows:
    rows = np.flatnonzero(pool)
    if len(rows) <= size:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), size, replace=False))]


class _Extracted(Mapping[str, Column]):
    """Takes the rows from each column when it is first needed, so that a search can be cancelled."""

    def __init__(self, columns: Mapping[str, Column], rows: Rows) -> None:
        self._columns = columns
        self._take = cache(lambda name: columns[name].take(rows))

    def __getitem__(self, name: str) -> Column:
        return self._take(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def _source_for(table: Table, rows: Rows) -> tuple[Table, Rows]:
    """The table to read other columns from, and the places of `rows` in it.

    The rows of a large table become a table of their own, so that a search parses no column in full.
    """
    if table.row_count <= _ROWS_READ_WHOLE:
        return table, rows
    extract = replace(
        table,
        columns=_Extracted(table.columns, rows),
        numbering=Numbering.counting_from(1, len(rows)),
        marked={},
        malformed={},
    )
    return extract, np.arange(len(rows))
