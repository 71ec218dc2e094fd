"""The whole table, with each row's error and status."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from regworkbench import words
from regworkbench.analysis.corrections import corrected
from regworkbench.analysis.residuals.error_scale import is_in_percent, scaled_errors
from regworkbench.analysis.results import Results, RowStatus
from regworkbench.arrays import Rows
from regworkbench.gui.core.context import Context
from regworkbench.gui.panels.row_table import RowTable
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.widgets.buttons import Link
from regworkbench.gui.widgets.fields import error_field, row_field, source_fields, typed_field
from regworkbench.gui.widgets.item_model import Field
from regworkbench.gui.widgets.layouts import STRETCH, column, row
from regworkbench.gui.widgets.text import label
from regworkbench.tables import order_of

_ROW, _STATUS, _ERROR, _FIRST_SOURCE_COLUMN = range(4)
_MOST_KEYS_FIRST = 2
_STATUS_NAMES = {
    RowStatus.USED: "",
    RowStatus.EXCLUDED: "excluded",
    RowStatus.SKIPPED: "skipped",
    RowStatus.FILTERED: "filtered",
}


class AllRows(Tab):
    title = "Rows"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._order: Rows | None = None
        self._sort = _ROW, False
        self._listed_for: tuple[object, ...] | None = None
        self._names: list[str] = []
        self.table = RowTable(context, "All rows")
        self.table.make_sortable()
        self.table.sort_requested.connect(self._sort_by)
        self._note = label(quiet=True, wrap=False)
        self._next = Link("Go to the next selected row", self._go_to_selected)
        self._next.setEnabled(False)
        self.show_filtered = QCheckBox()
        self.show_filtered.toggled.connect(self.request_refresh)
        self.show_filtered.hide()
        controls = column(row(self._note, STRETCH, self._next), self.show_filtered)
        self.arrange(controls, self.table)
        self.session.selection_changed.connect(self._offer_next)

    def reset(self) -> None:
        self.jobs.drop(self)
        self._order, self._sort, self._listed_for = None, (_ROW, False), None
        self.show_filtered.setChecked(False)
        self.table.forget_sort()
        self.table.show_items([], range(0))

    def refresh(self, results: Results) -> None:
        table = results.table
        filtered = results.basis.usable_count - results.basis.eligible_count
        self.show_filtered.setText(f"Show the {words.counted(filtered, 'row')} outside the filter")
        self.show_filtered.setVisible(bool(filtered))
        self._follow_sorted_column(_columns(results))
        self._list(results, hides=bool(filtered) and not self.show_filtered.isChecked())

        def statuses(rows: Rows) -> list[str]:
            put_right = {each.row for each in results.corrections}
            return [
                _STATUS_NAMES[status] or ("corrected" if row in put_right else "")
                for row, status in zip(rows.tolist(), results.statuses(rows).tolist(), strict=True)
            ]

        fields = [
            row_field(table),
            Field("Status", statuses, 8),
            error_field(results),
            *(typed_field(results, name) for name in _columns(results)),
            *source_fields(results),
        ]
        self.table.show_items(
            fields,
            range(table.row_count) if self._order is None else self._order,
            is_faded=lambda row: bool(not results.basis.eligible[row] or row in results.analysis.exclusions),
        )
        cut = len(self.table.items) < (table.row_count if self._order is None else len(self._order))
        hint = "Click a header to sort. Space excludes or restores a row, and F2 corrects it."
        if results.roll_up:
            hint = "These are the totals. Click a header to sort. Space excludes or restores a total."
        self._note.setText(f"The first {words.count(len(self.table.items))} rows. {hint}" if cut else hint)
        self._offer_next()

    def _follow_sorted_column(self, names: list[str]) -> None:
        """Keep the sort on its column, which moves when another model is shown."""
        place, falling = self._sort[0] - _FIRST_SOURCE_COLUMN, self._sort[1]
        if names != self._names and 0 <= place < len(self._names) and self._names[place] in names:
            self._sort = names.index(self._names[place]) + _FIRST_SOURCE_COLUMN, falling
            self.table.show_sort(*self._sort)
        self._names = names

    def _list(self, results: Results, hides: bool) -> None:
        """Work out which rows to list and in what order, unless nothing that decides it has changed."""
        by, falling = self._sort
        follows_values = by == _ERROR or _name_at(results, by) in results.values
        wanted = (
            self._sort,
            results.basis if hides else None,
            (results.basis, results.analysis.shown, is_in_percent(results)) if follows_values else None,
        )
        if wanted == self._listed_for:
            return
        self._listed_for = wanted
        if self._sort == (_ROW, False) and not hides:
            self.jobs.drop(self)
            self._order = None
            return

        def work(_: object) -> Rows:
            order, basis = _sorted_rows(results, by, falling), results.basis
            return order[(basis.eligible | ~basis.usable)[order]] if hides else order

        def show(order: Rows) -> None:
            self._order = order
            self.table.scrollToTop()
            self.request_refresh()

        self.jobs.run(self, work, show, label="Sorting")

    def _sort_by(self, by: int, falling: bool) -> None:
        self._sort, self._listed_for = (by, falling), None
        self.request_refresh()

    def _offer_next(self) -> None:
        self._next.setEnabled(bool(len(self.session.selection)))

    def _go_to_selected(self) -> None:
        order, selection, line = self._order, self.session.selection, self.table.currentIndex().row()

        def find(_: object) -> int:
            lines = selection if order is None else np.flatnonzero(np.isin(order, selection, kind="table"))
            return int(lines[lines.searchsorted(line, "right") % len(lines)]) if len(lines) else line

        self.jobs.run(
            (self, "find"), find, lambda found: self.table.setCurrentIndex(self.table.model().index(found, 0))
        )


def _columns(results: Results) -> list[str]:
    """The table's columns: what names a row, then the actual and the shown prediction, then the rest."""
    analysis = results.analysis
    first = [*analysis.structure.keys[:_MOST_KEYS_FIRST], analysis.actual, analysis.model.column]
    return [*dict.fromkeys([*first, *results.table.names])]


def _name_at(results: Results, column: int) -> str | None:
    """The table's column that this column of the page shows, if any."""
    names, place = _columns(results), column - _FIRST_SOURCE_COLUMN
    return names[place] if 0 <= place < len(names) else None


def _sorted_rows(results: Results, column: int, falling: bool) -> Rows:
    """Every row, sorted by this column of the page, with blanks last in either direction."""
    table, name = results.table, _name_at(results, column)
    if name and any(each.column == name for each in results.corrections):
        return order_of(corrected({name: table.numbers(name)}, results.corrections)[name], falling)
    if name:
        return table.sort_order(name, falling)
    rows = np.arange(table.row_count)
    if column not in (_ERROR, _STATUS):
        return rows[::-1] if falling else rows
    values = scaled_errors(results, slice(None)) if column == _ERROR else results.statuses(rows).astype(float)
    return order_of(values, falling)
