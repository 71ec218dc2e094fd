"""Where the models fail: a scorecard for the groups of any column."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeySequence, QShortcut

from regworkbench import words
from regworkbench.analysis.column_format import ColumnFormat
from regworkbench.analysis.grouping import DatePart, Grouping
from regworkbench.analysis.metrics import GROUP_METRICS, Metric, metric_named
from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Integers
from regworkbench.errors import UserError
from regworkbench.figures.groups import GroupBars, charted_groups
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import sort_cost
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.widgets.buttons import Link
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.item_model import Field
from regworkbench.gui.widgets.item_table import ItemTable
from regworkbench.gui.widgets.layouts import STRETCH, column, row
from regworkbench.gui.widgets.text import label, set_text
from regworkbench.insights.checks.evidence import Evidence
from regworkbench.insights.groups.choices import grouping_to_show, groupings_offered, parts_offered
from regworkbench.insights.groups.scorecard import ALL, Measure, Scorecard, scorecard
from regworkbench.progress import Progress, part_of
from regworkbench.tables import Ambiguous

_COST_OF_A_GROUP = 5000
"""Reading one group's rows, however few, takes as long as visiting this many numbers."""
_HOW_FAR_AHEAD = "How far ahead"

Figures = dict[Measure, Floats]
"""Each column's value for every group, and last for all rows."""
_MOST_NAMED_BARS = 24
"""The plot keeps a line for each of so many names. Of more months or bands, only some are named."""


class ByGroup(Tab):
    title = "Groups"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._card: Scorecard | None = None
        self._grouped: Results | None = None
        self._figures: Figures = {}  # those that take long follow the others
        self._measures: list[Measure] = []
        self._offered: dict[str, Grouping] = {}
        self._parts: dict[str, DatePart | None] = {}
        self._judge: Metric | None = None
        self._metric_wanted: str | None = None
        self._sort: tuple[Measure | None, bool] | None = None
        self.column = Picker("Column to group by", self._pick_column, letters=14)
        self.part = Picker("Part of the date to group by", self._pick_part, letters=9)
        self.part.hide()
        self.charted = Picker("Metric to chart", self._show, letters=9)
        self._note = label()
        self._widen = Link("Show all groups again", self._remove_filter)
        self._copy_link = Link("Copy table", self._copy)
        self.plot = PlotPane(context, "Metric by group")
        self.plot.picking.group_clicked.connect(self._narrow)
        self.table = ItemTable("Metrics for each group", keeps_first_column=True)
        self.table.is_bold = lambda line: line == ALL
        self.table.make_sortable()
        self.table.sort_requested.connect(self._set_sort)
        self.table.chosen.connect(self._narrow)
        self.table.copy = self._copy
        # While rows are selected, the keys copy those, unless the table has the focus.
        keys = QShortcut(QKeySequence.StandardKey.Copy, self, self._copy)
        for changed in (self.session.selection_changed, self.session.rows_replaced):
            changed.connect(lambda: keys.setEnabled(not len(self.session.selection)))
        pickers = row(
            label("Group by", wrap=False),
            self.column,
            self.part,
            10,
            label("Chart", wrap=False),
            self.charted,
            STRETCH,
            self._widen,
            10,
            self._copy_link,
        )
        self.arrange(column(pickers, self._note), self.split("groups", {self.plot: 55, self.table: 45}))

    def reset(self) -> None:
        self.jobs.drop(self)
        self._card = self._grouped = self._sort = self._judge = None
        self._figures = {}
        self._copy_link.hide()
        self.plot.reset()
        self.plot.set_recipe(None)
        self.table.forget_sort()
        self.table.show_items([], range(0))

    def show_evidence(self, evidence: Evidence) -> None:
        grouping = Grouping(evidence.column, evidence.part) if evidence.column else None
        self._metric_wanted = metric_named(evidence.metric).label if evidence.metric else None
        self._group_by(grouping)
        if self._card and self._card.groups.grouping == grouping:
            self._ready((self._card, self._figures, [*self._parts.values()]))

    def hideEvent(self, event: QHideEvent) -> None:
        """Scoring a great many groups would slow the clicks on other pages."""
        if self in self.jobs.running:
            self.jobs.drop(self)
            self.jobs.changed.emit()
            self._grouped, self._is_stale = None, True

    def refresh(self, results: Results) -> None:
        by, self._offered = grouping_to_show(results), groupings_offered(results)
        self.column.offer(self._offered)
        self.column.show_value(str(by) if str(by) in self._offered else by.column)
        self._widen.setVisible(any(each.column == by.column for each in results.source.analysis.filters))
        if results is self._grouped:
            return
        self._card, self._grouped = None, results
        self.plot.set_recipe(None)
        self.table.setEnabled(False)
        work, cost = partial(_first_look, results, by), _cost(results)
        self.jobs.run(self, work, self._ready, failed=self._fail, label="Grouping", cost=cost)

    def _pick_column(self) -> None:
        self._group_by(self._offered.get(self.column.currentText()))

    def _pick_part(self) -> None:
        self._group_by(Grouping(self.column.currentText(), self._parts[self.part.currentText()]))

    def _group_by(self, grouping: Grouping | None) -> None:
        self.session.edit("choice of Group column", lambda analysis: analysis.grouped_by(grouping))

    def _ready(self, found: tuple[Scorecard, Figures, list[DatePart | None]]) -> None:
        card, self._figures, parts = found
        self._card = card
        self._parts = {_part_name(part): part for part in parts}
        self.part.offer(self._parts)
        self.part.show_value(_part_name(card.groups.grouping.part))
        self.part.setVisible(len(parts) > 1)
        labels, charted = [metric.label for metric in card.metrics], self.charted.value
        self.charted.offer(labels)
        self.charted.show_value(charted if charted in labels and card.judge is self._judge else labels[0])
        if self._metric_wanted in labels:
            self.charted.show_value(self._metric_wanted)
        self._judge, self._metric_wanted = card.judge, None
        hint = f"{card.share_note} Click one to see it."
        set_text(self._note, card.warning or card.groups.fold_summary() or hint)
        self.table.setEnabled(True)
        self._copy_link.show()
        self._show()

    def _fail(self, error: UserError) -> None:
        self.reset()
        self.part.hide()
        set_text(self._note, str(error))
        if isinstance(error, Ambiguous):
            self.jobs.refused.emit(error)

    def _show(self) -> None:
        if not (card := self._card):
            return
        charted = card.metrics[self.charted.currentIndex()]
        self._measures = card.measures(charted)
        self.plot.set_recipe(partial(GroupBars, card=card, metric=charted))
        bars = len(charted_groups(card))
        lines = max(bars if bars <= _MOST_NAMED_BARS else 0, 4) + 3
        self.plot.view.setMinimumHeight(lines * self.fontMetrics().height())
        self._list()
        if missing := [each for each in self._measures if each not in self._figures]:
            cost = _cost(card.results) + _COST_OF_A_GROUP * len(card.groups.rows) * len(card.results.scores)
            work = partial(_figures, card, missing)
            self.jobs.run(self, work, self._complete, label="Scoring the groups", cost=cost)

    def _complete(self, figures: Figures) -> None:
        self._figures |= figures
        self._list()

    def _list(self) -> None:
        if card := self._card:
            names = Field(card.groups.title, lambda lines: [*map(card.name, lines.tolist())], _letters(card))
            fields = [_field(each, self._figures.get(each)) for each in self._measures]
            self.table.show_items([names, *fields], np.append(ALL, self._order(card)))

    def _order(self, card: Scorecard) -> Integers:
        """As the user has sorted the table, as long as that column is in it."""
        columns = [None, *self._measures]
        if self._sort is None or self._sort[0] not in columns:
            self.table.forget_sort()
            return card.listed()
        (by, falling), groups = self._sort, card.groups
        self.table.show_sort(columns.index(by), falling)
        if by is None:
            order = (
                np.arange(len(groups.rows)) if groups.ordered else np.argsort(np.array(groups.labels, object))
            )
            return order[::-1] if falling else order
        if by not in self._figures:
            return card.listed()
        values = self._figures[by][:ALL]
        return np.argsort(-values if falling else values, kind="stable")

    def _set_sort(self, by: int, falling: bool) -> None:
        self._sort = self._measures[by - 1] if by else None, falling
        self._list()

    def _narrow(self, group: int) -> None:
        """Filter to the group, or select its rows where no filter can express it."""
        if not self._card or group == ALL:
            return
        groups = self._card.groups
        self.context.show_overview()
        if condition := groups.condition(group):
            self.session.edit("filter", lambda analysis: analysis.with_filter(condition))
        else:
            self.session.select(groups.rows_of(group))

    def _remove_filter(self) -> None:
        self.session.remove_filter(self._offered[self.column.currentText()].column)

    def _copy(self) -> None:
        from regworkbench.report.scorecard_copy import scorecard_to_paste

        def put(forms: tuple[str, str]) -> None:
            content = QMimeData()
            content.setText(forms[0])
            content.setHtml(forms[1])
            QGuiApplication.clipboard().setMimeData(content)
            self.context.say(f"Copied {words.counted(len(lines) - 1, 'group')}")

        if self._card:
            lines = np.asarray(self.table.items)
            self.jobs.run(
                "copy", partial(scorecard_to_paste, self._card, self._measures, lines), put, label="Copying"
            )


def _part_name(part: DatePart | None) -> str:
    return part.capitalize() if part else _HOW_FAR_AHEAD


def _letters(card: Scorecard) -> int:
    return min(max(10, *(len(name) + 1 for name in card.groups.labels[:200])), 24)


def _field(measure: Measure, values: Floats | None) -> Field:
    header, above = (measure.subject, measure.label) if measure.subject else (measure.label, "")
    if values is None:
        return Field(header, lambda lines: ["…"] * len(lines), 5, True, above=above)
    sizes = np.nan_to_num(np.abs(values))
    telling = [*values[[sizes.argmax(), sizes.argmin(), values.argmax()]], *values[:8]]
    text = _column_text(measure, values)
    letters = max(len(text(float(value))) for value in telling)
    return Field(header, lambda lines: [*map(text, values[lines].tolist())], letters, True, above=above)


def _column_text(measure: Measure, values: Floats) -> Callable[[float], str]:
    if measure.metric:
        return measure.metric.column(values)
    style, unit = (ColumnFormat(1), "%") if measure.kind == "share" else (ColumnFormat.of(values), "")
    return lambda value: style.text(value) + unit if np.isfinite(value) else measure.text(value)


def _cost(results: Results) -> int:
    return sort_cost(results.table.row_count) * (len(GROUP_METRICS) + len(results.scores) - 1)


def _first_look(
    results: Results, by: Grouping, progress: Progress
) -> tuple[Scorecard, Figures, list[DatePart | None]]:
    """The scorecard, with those figures of the shown model that its sums give, and the parts to offer."""
    card = scorecard(results, by, part_of(progress, 0, 0.7))
    quick = [
        each
        for each in card.measures()
        if each.model in (None, results.analysis.shown) and (not each.metric or each.metric.instant)
    ]
    return card, _figures(card, quick, part_of(progress, 0.7, 1)), parts_offered(card.groups)


def _figures(card: Scorecard, measures: list[Measure], progress: Progress) -> Figures:
    lines = np.append(np.arange(len(card.groups.rows)), ALL)
    return dict(zip(measures, card.figures(measures, lines, progress).T, strict=True))
