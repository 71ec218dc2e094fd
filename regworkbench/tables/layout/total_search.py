"""Weighing a table's labels against its numbers, to tell totals from data."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from regworkbench.arrays import Floats, Mask, Rows, among, distinct
from regworkbench.tables import arrow
from regworkbench.tables.layout import total_arithmetic as arithmetic
from regworkbench.tables.layout.total_labels import Label, says_net, says_only, says_statistic, says_total
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.table import Table
from regworkbench.tables.values.cells import Cell, cell_type
from regworkbench.tables.values.numbers import scan
from regworkbench.tables.values.vocabulary import (
    CALENDAR,
    COUNT,
    DATE,
    IDENTIFIER,
    MAYBE_PREDICTED,
    MAYBE_TOTAL,
    NAMES_A_CODE,
    PLANNED,
    SUBTOTAL,
    TOTAL,
    names_a_role,
    words_of,
)

Ending = Mapping[int, Mapping[str, str]]
"""The labelled rows that end a table, in order, each with its cells by column."""

_ROWS_AFTER_TOTAL, _MOST_MEASURES = 5, 20


def _names_a_code(name: str) -> bool:
    """Whether this heads a column such as "order id", which no total adds up."""
    return any(
        IDENTIFIER.means(word) and NAMES_A_CODE.means(word) and not COUNT.means(word)
        for word in words_of(name)[-1:]
    )


def number_columns(table: Table) -> Iterator[Floats]:
    """The values of each column that a total may add up; under both decimal marks, where in doubt."""
    for name in table.names:
        if table.kind(name) != "number" or _names_a_code(name):
            continue
        try:
            yield table.numbers(name)
        except Ambiguous:
            yield from (scan(table.cells(name)).settle(mark) for mark in ".,")


class TotalSearch:
    """One search of a table. Each step marks rows as totals, and later steps no longer count them."""

    def __init__(self, table: Table, labels: list[Label]) -> None:
        self._table, self._labels = table, labels
        self._columns = list(number_columns(table))
        self._labelled = _rows_of(labels)
        self._is_total: Mask = np.zeros(table.row_count, bool)

    def run(self, endings: list[Ending]) -> Rows:
        """The rows that are totals. Of the possible `endings`, the first with any evidence is taken."""
        top = self._mark_top_total()
        self._mark_totals_by_measure()
        if endings:
            self._mark_group_means()
        self._mark_subtotals(self._table.row_count, step=1, least_columns=1 if endings else 2)
        if endings or self._is_total.any():
            self._mark_by_label(arithmetic.sums_of_some_above(self._columns, self._labelled))
        closing = next(filter(None, map(self._mark_ending, endings)), [])
        end = min(closing, default=self._table.row_count)
        self._mark_subtotals(end, step=-1, least_columns=2)
        for grand_total in closing[:1] + top:
            rows = self._data_rows(end)
            self._is_total[rows[arithmetic.unlabelled_subtotals(self._at(rows), self._row(grand_total))]] = (
                True
            )
        if endings or self._is_total.any():
            self._mark_net_rows()
            self._mark_rows_after_only_total()
        return np.flatnonzero(self._is_total)

    def _data_rows(self, end: int | None = None, start: int = 0) -> Rows:
        rows = np.flatnonzero(~self._is_total[start:end])
        return rows + start if start else rows

    def _at(self, rows: Rows) -> list[Floats]:
        return [values[rows] for values in self._columns]

    def _row(self, row: int) -> Floats:
        return np.array([values[row] for values in self._columns])

    def _has_any(self, labels: list[Label]) -> Mask:
        found = np.zeros(self._table.row_count, bool)
        for label in labels:
            found[label.rows] = True
        return found

    def _shares_among(self, labels: list[Label], rows: Rows) -> dict[Label, float]:
        """The share of each label's rows that are among `rows`, or are already marked."""
        is_among = self._is_total.copy()
        is_among[rows] = True
        return {label: np.count_nonzero(is_among[label.rows]) / len(label.rows) for label in labels}

    def _mark_by_label(self, adding_up: Rows, labels: list[Label] | None = None) -> None:
        """Marks the labels most of whose rows add up. One "Average" of many may do so by chance."""
        if len(adding_up):
            for label, share in self._shares_among(labels or self._labels, adding_up).items():
                if share > 0.5:
                    self._is_total[label.rows] = True

    def _mark_top_total(self) -> list[int]:
        """Marks a labelled first row that adds up all the others, and returns it."""
        if 0 not in self._labelled[:1]:
            return []
        times = arithmetic.times_counted([values[1:] for values in self._columns], self._row(0))
        if np.count_nonzero(times) < max(2, np.isfinite(self._row(0)).sum() / 2):
            return []
        self._is_total[0] = True
        return [0]

    def _mark_totals_by_measure(self) -> None:
        """Where Actual and Forecast rows take turns, marks the totals that add up rows of their own kind."""
        table = self._table
        for name in table.names if self._labels else ():
            if table.kind(name) != "text" or not any(
                names_a_role(text) or PLANNED.found_in(text) or MAYBE_PREDICTED.found_in(text)
                for text in table.sample_texts(name)
            ):
                continue
            labels = [label for label in self._labels if label.column != name]
            written_in = {
                column: self._last_filled_rows(column) for column in {each.column for each in labels}
            }
            # A label that is written once belongs to the rows below it too.
            labels = [replace(label, rows=_runs(written_in[label.column], label.rows)) for label in labels]
            codes, candidates = table.categories(name)[0], _rows_of(labels)
            found = [arithmetic.NO_ROWS]
            for code in distinct(codes[candidates])[:_MOST_MEASURES]:
                own = np.flatnonzero(codes == code)
                for rows in (own, own[::-1]):  # A total may stand above its parts.
                    places = np.flatnonzero(np.isin(rows, candidates))
                    found.append(rows[arithmetic.subtotals(self._at(rows), places, 2)])
            self._mark_by_label(np.concatenate(found), labels)

    def _last_filled_rows(self, name: str) -> Rows:
        """For each row, the nearest one at or above it in which this column is filled, or -1."""
        is_filled = ~arrow.is_blank(self._table.cells(name))
        return np.maximum.accumulate(np.where(is_filled, np.arange(len(is_filled)), -1))

    def _mark_group_means(self) -> None:
        is_data = np.ones(self._table.row_count, bool)
        is_data[self._labelled] = False
        candidates = _rows_of(label for label in self._labels if MAYBE_TOTAL.found_in(label.text))
        self._mark_by_label(arithmetic.group_means(self._columns, candidates, is_data))

    def _mark_subtotals(self, end: int, step: int, least_columns: int) -> None:
        """Marks labelled sums before row `end`: of the rows above them, or below them if `step` is -1."""
        rows = self._data_rows(end)[::step]
        labels = [label for label in self._labels if not self._is_total[label.rows[0]]]
        is_whole = len(rows) == self._table.row_count
        columns = [values[::step] for values in self._columns] if is_whole else self._at(rows)
        while len(candidates := np.flatnonzero(self._has_any(labels)[rows])):
            found = rows[arithmetic.subtotals(columns, candidates, least_columns)]
            shares = self._shares_among(labels, found)
            by_chance = [label for label in labels if 0 < shares[label] <= 0.5]
            if not by_chance:
                self._mark_by_label(found)
                return
            # A row that added up by chance has cut a group in two, so search again without its label.
            labels.remove(min(by_chance, key=shares.__getitem__))

    def _mark_ending(self, ending: Ending) -> list[int]:
        """Marks the totals and statistics that close the table, and returns them."""
        totals: list[int] = []
        for row, cells in ending.items():
            follows_total = bool(totals) and any(says_only(MAYBE_TOTAL, text) for text in cells.values())
            if self._is_total[row] or follows_total or self._is_closing_total(row, cells):
                self._is_total[row] = True
                totals.append(row)
        statistics = [row for row, cells in ending.items() if self._names_a_statistic(row, cells)]
        if totals and statistics and self._adds_up(totals[0]):
            # The total counts them, so Max is a person and Media a department.
            statistics = [row for row in statistics if row > totals[0]]
        elif statistics and not totals and not self._stand_apart(statistics):
            statistics = []
        self._is_total[statistics] = True
        return sorted(totals + statistics)

    def _is_closing_total(self, row: int, cells: Mapping[str, str]) -> bool:
        """Whether a row has a total's label, and something besides to show that it is one."""
        labels = [
            label
            for label in self._labels
            if cells[label.column].strip() == label.text and says_total(label.text)
        ]
        if not labels:
            return False
        is_plain = any(says_only(TOTAL, label.text) for label in labels)
        has_own_name = any(cell_type(text) is Cell.WORDS and not says_total(text) for text in cells.values())
        # A customer called Total Wine may be of any size. "Total of all towns" may count unlisted ones.
        most_share = np.inf if any(MAYBE_TOTAL.found_in(label.text) for label in labels) else 1.5
        above, shown = self._at(self._data_rows(row)), self._row(row)
        return (
            self._adds_up(row)
            or arithmetic.is_mean(above, shown)
            or (is_plain and arithmetic.stands_out(above, shown, least_share=0))
            or (not has_own_name and arithmetic.stands_out(above, shown, 0.75, most_share))
            or any(self._table.kind(label.column) != "text" for label in labels)
            or self._lacks_details(row, cells, is_plain)
            or self._follows_empty_row(row)
        )

    def _adds_up(self, row: int) -> bool:
        """Whether the row is the sum of the data above it, or of the part that a spreadsheet shows."""
        rows, shown = self._data_rows(row), self._row(row)
        hidden = self._table.rows_marked("hidden")
        for counted in [rows, rows[~among(rows, hidden)]] if len(hidden) else [rows]:
            times = arithmetic.times_counted(self._at(counted), shown)
            if len(counted) > 1 and ((times == 1).any() or np.bincount(times, minlength=2)[1:].max() > 1):
                return True
        return False

    def _lacks_details(self, row: int, cells: Mapping[str, str], any_text_counts: bool) -> bool:
        """Whether the row has no date or ID, or any other text, where every data row above has one."""
        table, rows = self._table, self._data_rows(row)
        for name in (name for name, text in cells.items() if not text.strip()):
            is_key = table.kind(name) == "date" or any(
                key.found_in(name) for key in (IDENTIFIER, CALENDAR, DATE)
            )
            is_detail = is_key or (any_text_counts and table.kind(name) == "text")
            if is_detail and not arrow.is_blank(table.cells(name))[rows].any():
                return True
        return False

    def _follows_empty_row(self, row: int) -> bool:
        """Whether an empty row sets this one apart, in a table that is not double-spaced."""
        steps = np.diff(self._table.row_numbers(range(max(0, row - 2), row + 1)))
        return bool(steps[-1] > steps[0])

    def _names_a_statistic(self, row: int, cells: Mapping[str, str]) -> bool:
        """Whether the row's only words name a statistic, and no other row has them, as it would a flag."""
        words = [(name, text) for name, text in cells.items() if cell_type(text) is Cell.WORDS]
        if len(words) != 1 or not says_statistic(words[0][1]):
            return False
        codes, _ = self._table.categories(words[0][0])
        return bool(np.count_nonzero(codes == codes[row]) == 1)

    def _stand_apart(self, statistics: list[int]) -> bool:
        """Whether the rows, unlike a person called Max, are several, or set apart, or a true mean."""
        first = statistics[0]
        return (
            1 < len(statistics) < first
            or self._follows_empty_row(first)
            or arithmetic.is_mean(self._at(self._data_rows(first)), self._row(first))
        )

    def _mark_net_rows(self) -> None:
        """Marks the rows that hold income less expenses: labelled ones, and any after the last total."""
        labels = {
            row: label.text for label in self._labels if says_net(label.text) for row in label.rows.tolist()
        }
        after_totals = np.flatnonzero(self._is_total)[1:][-1:] + 1
        start, nothing = 0, np.zeros(len(self._columns))
        carried, refuted = nothing, set()
        for row in sorted({*labels, *after_totals[after_totals < self._table.row_count].tolist()}):
            if labels.get(row) in refuted:
                continue
            section, shown = self._at(self._data_rows(row, start)), self._row(row)
            if any(arithmetic.is_difference(section, shown, each) for each in (carried, nothing)):
                self._is_total[row] = True
                start, carried = row + 1, np.nan_to_num(shown)
            elif row in labels and not self._is_total[row]:
                refuted.add(labels[row])  # It names a product, then.

    def _mark_rows_after_only_total(self) -> None:
        """Marks the few rows, such as "Share of plan", that follow the only row labelled just Total."""
        for label in self._labels:
            row = int(label.rows[0])
            rows = range(row + 1, self._table.row_count)
            if (
                len(label.rows) == 1
                and self._is_total[row]
                and len(rows) <= min(_ROWS_AFTER_TOTAL, row / 3)
                and says_only(TOTAL, label.text)
                and not SUBTOTAL.found_in(label.text)
                and all(cell_type(text) is Cell.WORDS for text in self._table.texts(label.column, rows))
            ):
                self._is_total[row:] = True


def _runs(rising: Rows, values: Rows) -> Rows:
    """The positions at which `rising` holds one of `values`."""
    starts, ends = rising.searchsorted(values), rising.searchsorted(values, "right")
    lengths = ends - starts
    return np.asarray(np.repeat(ends - lengths.cumsum(), lengths) + np.arange(lengths.sum()))


def _rows_of(labels: Iterable[Label]) -> Rows:
    return distinct(arithmetic.NO_ROWS, *(label.rows for label in labels))
