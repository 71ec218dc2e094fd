"""Narrow the question to some values of a column, or to a range of numbers or dates."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import numpy as np
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QLineEdit, QStackedWidget, QWidget

from regworkbench import words
from regworkbench.analysis.filters import Condition, DateRange, NumberRange, Values
from regworkbench.analysis.results import Results
from regworkbench.errors import UserError
from regworkbench.gui.dialogs.check_list import CheckList
from regworkbench.gui.dialogs.dialog import Dialog, form
from regworkbench.gui.session import Session
from regworkbench.gui.widgets import Picker, holder, label
from regworkbench.progress import Progress
from regworkbench.tables import Table

_FEW_NUMBERS = 20
"""A number column with no more different values, such as a year or a fold, is offered as a list."""
_MOST_VALUES = 200_000
Offer = tuple[Condition, Sequence[str]]


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, results: Results, column: str | None) -> None:
        super().__init__(parent, "Filter", "Apply filter", self._apply)
        self._session, self._results = session, results
        self._offered: Condition | None = None
        analysis = results.analysis
        self.column = Picker("Column", self._load)
        self.column.offer(results.table.names)
        self.column.show_value(column or analysis.group_column or analysis.date_column or analysis.actual)
        self.values = CheckList("values")
        self.low, self.high = QLineEdit(placeholderText="no limit"), QLineEdit(placeholderText="no limit")
        self.first, self.last = QDateEdit(), QDateEdit()
        for picker in (self.first, self.last):
            picker.setCalendarPopup(True)
            picker.setDisplayFormat("yyyy-MM-dd")
            picker.setMinimumDate(QDate(100, 1, 1))
        self._message = label(quiet=True)
        self._editors = QStackedWidget()
        self._editor_of = {
            Values: self.values,
            NumberRange: holder(form({"At least": self.low, "At most": self.high})),
            DateRange: holder(form({"From": self.first, "To": self.last})),
        }
        for editor in (self._message, *self._editor_of.values()):
            self._editors.addWidget(editor)
        for signal in (self.values.changed, self.low.textChanged, self.high.textChanged):
            signal.connect(self._check)
        self.finished.connect(lambda: session.jobs.drop("filter"))
        text = (
            "Look at some rows only. Reports state the filter, and count its rows apart from excluded ones."
        )
        self.arrange(label(text), form({"Column": self.column}), self._editors, lines=26)
        self._load()

    def _load(self) -> None:
        self._say("Reading the column…")
        table = self._results.table
        work = partial(_offer, table, self.column.currentText())
        self._session.jobs.run("filter", work, self._show, failed=self._say, quick=table.row_count < 20_000)

    def _say(self, message: str | UserError) -> None:
        self._offered = None
        self._message.setText(str(message))
        self._editors.setCurrentWidget(self._message)
        self._check()

    def _show(self, offer: Offer) -> None:
        whole, labels = offer
        existing = (each for each in self._results.analysis.filters if each.column == whole.column)
        self._offered = shown = next(existing, whole)
        if isinstance(shown, Values):
            self.values.offer(labels or shown.values, shown.values)
        elif isinstance(shown, NumberRange):
            for field, end in ((self.low, shown.low), (self.high, shown.high)):
                field.setText("" if end is None else words.typed(end))
        else:
            for picker, day in ((self.first, shown.first or date.min), (self.last, shown.last or date.max)):
                picker.setDate(QDate(day.year, day.month, day.day))
        self._editors.setCurrentWidget(self._editor_of[type(shown)])
        self._check()

    def _condition(self) -> Condition | None:
        match self._offered:
            case Values(column) if self.values.ticked:
                return Values(column, tuple(self.values.ticked))
            case NumberRange(column):
                try:
                    ends = [
                        words.parse_number(each.text()) if each.text().strip() else None
                        for each in (self.low, self.high)
                    ]
                except ValueError:
                    return None
                return NumberRange(column, *ends)
            case DateRange(column):
                days = (picker.date() for picker in (self.first, self.last))
                return DateRange(column, *(date(day.year(), day.month(), day.day()) for day in days))
        return None

    def _check(self) -> None:
        self.confirm.setEnabled(self._condition() is not None)

    def _apply(self) -> None:
        if condition := self._condition():
            self._session.edit("filter", lambda analysis: analysis.with_filter(condition))


def _offer(table: Table, column: str, _: Progress) -> Offer:
    """The kind of condition that suits a column, at its widest, and the values to choose from."""
    if table.kind(column) == "date":
        days = table.dates(column)
        days = days[~np.isnat(days)]
        return DateRange(
            column, *(end.astype("datetime64[D]").item() for end in (days.min(), days.max()))
        ), ()
    if table.kind(column) == "number":
        values = table.numbers(column)
        if len(np.unique(values[:: max(1, len(values) // 5000)])) > min(_FEW_NUMBERS, len(values) / 3):
            return NumberRange(column, float(np.nanmin(values)), float(np.nanmax(values))), ()
    labels = table.categories(column)[1]
    if len(labels) > _MOST_VALUES:
        raise UserError(f"“{column}” has {words.count(len(labels))} different values, too many to list.")
    return Values(column, ()), sorted(labels, key=str.casefold)
