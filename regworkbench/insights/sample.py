"""A fixed draw of rows in which to search for patterns. What is then shown comes from all rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from regworkbench.analysis.results import Results
from regworkbench.arrays import Dates, Floats, Integers, Mask, Rows
from regworkbench.insights.memory import remembered
from regworkbench.insights.robust import size_scores
from regworkbench.tables import Ambiguous, Table
from regworkbench.tables.column import Column
from regworkbench.tables.numbering import Numbering

_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 2_000, 50_000, 4_000_000
_ROWS_READ_WHOLE = 200_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Used rows with some weight, in table order: all of them unless the table is large."""

    results: Results
    rows: Rows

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
        """Zero where only the last bits differ."""
        errors = self.results.errors(self.rows)
        errors[np.abs(errors) <= 1e-13 * np.abs(self.actual)] = 0
        return errors

    @cached_property
    def weights(self) -> Floats:
        """With a mean of 1."""
        weights = self.results.basis.weights
        if weights is None:
            return np.ones(len(self))
        scaled: Floats = weights[self.rows] / weights[self.rows].max()
        return scaled / float(scaled.mean())

    @cached_property
    def sizes(self) -> Floats:
        return size_scores(self.errors)

    @cached_property
    def columns(self) -> tuple[Table, Rows]:
        """A table to read other columns from, and the places of these rows in it."""
        results = self.results
        if results.table.row_count <= _ROWS_READ_WHOLE:
            return results.table, self.rows
        drawn = drawn_rows(results)
        extract = remembered(results.basis, "extract", (), lambda: _extract(results.table, drawn))
        return extract, np.searchsorted(drawn, self.rows)

    def numbers(self, column: str) -> Floats | None:
        """None unless the column is plainly one of numbers."""
        table, places = self.columns
        try:
            return table.numbers(column)[places] if self.results.table.kind(column) == "number" else None
        except Ambiguous:
            return None

    def dates(self, column: str) -> Dates | None:
        table, places = self.columns
        try:
            return table.dates(column)[places] if self.results.table.kind(column) == "date" else None
        except Ambiguous:
            return None

    def codes(self, column: str) -> Integers:
        table, places = self.columns
        return table.categories(column)[0][places]

    def label(self, column: str, code: int) -> str:
        return self.columns[0].categories(column)[1][code]


def sample_of(results: Results) -> Sample:
    rows, weights = drawn_rows(results), results.basis.weights
    if exclusions := results.tally.exclusions:
        rows = rows[~exclusions.holds(rows)]
    return Sample(results, rows if weights is None else rows[weights[rows] > 0])


def drawn_rows(results: Results) -> Rows:
    """Drawn before any exclusion, so that a click changes the draw by one row at most."""
    size = min(max(_MOST_CELLS // len(results.table.names), _FEWEST_ROWS), _MOST_ROWS)
    return remembered(results.basis, "drawn", (), lambda: _draw(results.basis.eligible, size))


def _draw(eligible: Mask, size: int) -> Rows:
    rows = np.flatnonzero(eligible)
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


def _extract(table: Table, rows: Rows) -> Table:
    """Those rows as a table of their own, so that a search parses no column in full."""
    return replace(
        table,
        columns=_Extracted(table.columns, rows),
        numbering=Numbering.counting_from(1, len(rows)),
        total_rows=rows[:0],
        malformed={},
        samples=None,
    )
