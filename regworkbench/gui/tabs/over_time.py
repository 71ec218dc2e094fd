"""Whether the predictions are improving: actual and predicted over time, and a metric for each period."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from regworkbench import words
from regworkbench.analysis.defaults import with_date
from regworkbench.analysis.grouping import DATE_PARTS
from regworkbench.analysis.lens import JUDGING_KEYS, parse_target
from regworkbench.analysis.metrics import Metric, judging_metric, pinned_metrics
from regworkbench.analysis.results import Results
from regworkbench.errors import UserError
from regworkbench.figures.scatter import ErrorsAgainst
from regworkbench.figures.time_page import AVERAGES, EACH_ROW, TOTALS, TimeChoices, TimePage, time_page
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import sort_cost
from regworkbench.gui.panels.columns import columns_of_kind
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.layouts import STRETCH, column, holder, row
from regworkbench.gui.widgets.search_picker import SearchPicker
from regworkbench.gui.widgets.text import label, set_text
from regworkbench.insights.time.axis import time_column
from regworkbench.insights.time.periods import tracked_metric

ROW_ERRORS = "Each row’s error"


class ByTime(Tab):
    title = "Over time"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._page: TimePage | None = None
        self._asked: tuple[Results, TimeChoices] | None = None
        self._errors_along: tuple[str | None] | None = None
        self._picked: dict[Picker, str | None] = {}
        self.column = Picker("Time axis", self._choose_column, letters=9)
        self.item = SearchPicker("Item to follow", "All items", self.request_refresh, letters=11)
        self.shown = Picker("Values to show", lambda: self._pick(self.shown), letters=7)
        self.shown.offer([TOTALS, AVERAGES, EACH_ROW])
        self.part = Picker("Length of a period", lambda: self._pick(self.part), letters=6)
        self.charted = Picker("Metric to chart", lambda: self._pick(self.charted), letters=12)
        self.target = QLineEdit(placeholderText="none")
        self.target.setAccessibleName("Target")
        self.target.setFixedWidth(self.fontMetrics().averageCharWidth() * 9)
        self.target.editingFinished.connect(self._set_target)
        self._target_unit, self.sentence = label(wrap=False), label()
        # Room for two lines, so that a click which lengthens the sentence seldom moves the plots.
        self.sentence.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.values = PlotPane(context, "Actual and predicted over time")
        self.tracked = PlotPane(context, "Metric by period")
        self.bias = PlotPane(context, "Bias by period")
        self.errors = PlotPane(context, "Error over time")
        self._panes = self.values, self.tracked, self.bias, self.errors
        for pane in self._panes:
            pane.view.setMinimumHeight(80)
            pane.view.in_line_with = [each.view for each in self._panes]
            pane.view.box.sigXRangeChanged.connect(partial(self._follow, pane))
        self._fields: dict[QWidget, QWidget] = {
            self.column: _labelled("Along", self.column),
            self.item: _labelled("Item", self.item),
            self.shown: _labelled("Show", self.shown),
            self.part: _labelled("By", self.part),
            self.charted: _labelled("Chart", self.charted),
            self.target: _labelled("Target", self.target, self._target_unit),
        }
        fields = [*self._fields.values()]
        self._lower_controls = holder(row(*fields[3:], STRETCH, spacing=14))
        controls = column(row(*fields[:3], STRETCH, spacing=14), self._lower_controls, self.sentence)
        shares = dict[QWidget, int](zip(self._panes, (36, 32, 32, 45), strict=True))
        self.arrange(controls, self.split("periods", shares))

    def reset(self) -> None:
        self.jobs.drop(self)
        self._page = self._asked = self._errors_along = None
        self._picked = {}
        self.item.offer([], None)
        set_text(self.sentence, "")
        for pane in self._panes:
            pane.set_recipe(None)

    def refresh(self, results: Results) -> None:
        dates, along = columns_of_kind(results.table, "date"), time_column(results)
        self.column.offer(dates, along if along and not results.analysis.date_column else "Row order")
        self.column.show_value(results.analysis.date_column)
        self._fields[self.column].setVisible(bool(dates) and not results.added_up_from)
        metrics = _metrics(results)
        wanted = TimeChoices(
            next((each for each in metrics if each.label == self._picked.get(self.charted)), metrics[0]),
            next((part for part in DATE_PARTS if part == self._picked.get(self.part)), None),
            self.item.value,
            self._picked.get(self.shown),
        )
        if self._asked and self._asked[0] is results and self._asked[1] == wanted and self._page:
            self._lay_out(results, self._page)
            return
        follows_a_click = bool(
            self._asked and self._asked[0].basis is results.basis and self._asked[1] == wanted
        )
        self._asked = results, wanted
        for pane in (self.tracked, self.bias):
            pane.set_recipe(None)
        if not (self._page and self._page.choices.values == EACH_ROW and self._page.axis.column == along):
            self.values.set_recipe(None)
        self.sentence.setEnabled(False)
        # Scoring a period costs as much as many rows do, however few it has.
        cost = 20 * sort_cost(results.table.row_count) * len(results.scores) if along else 0
        work, done = partial(time_page, results, wanted), partial(self._ready, results)
        self.jobs.run(
            self,
            work,
            done,
            failed=self._fail,
            abandoned=self._forget_request,
            label="Scoring the periods",
            cost=cost,
            can_wait=follows_a_click,
        )

    def _ready(self, results: Results, page: TimePage | None) -> None:
        earlier, self._page = self._page, page
        if (page and page.items) is not (earlier and earlier.items):
            self.item.offer([*page.items.numbers] if page and page.items else [], self.item.value)
        set_text(self.sentence, page.sentence if page else "")
        self.sentence.setEnabled(True)
        self._lay_out(results, page)
        if not page:
            return
        is_same = bool(earlier and earlier.axis is page.axis and earlier.choices == page.choices)
        if is_same and earlier and page.choices.values == EACH_ROW:  # it follows exclusions by itself
            self._page = page = replace(page, values=earlier.values)
        self.values.set_recipe(page.values, keep_view=is_same)
        for pane, recipe in zip((self.tracked, self.bias), page.by_period, strict=False):
            pane.set_recipe(recipe, keep_view=is_same and page.target == (earlier and earlier.target))

    def _lay_out(self, results: Results, page: TimePage | None) -> None:
        """Show the plots and the controls that have something to do."""
        has_periods, is_item = bool(page and page.by_period), bool(page and page.choices.item)
        by_period = has_periods and (is_item or self._picked.get(self.charted) != ROW_ERRORS)
        along = page.axis.column if page and page.spans_time else None
        if (along,) != self._errors_along:
            self._errors_along = (along,)
            self.errors.set_recipe(partial(ErrorsAgainst, column=along))
        are_shown = along is not None, by_period, by_period, not (by_period or is_item)
        for pane, is_shown in zip(self._panes, are_shown, strict=True):
            pane.setVisible(is_shown)
        self._fields[self.item].setVisible(bool(page and page.items))
        self._fields[self.shown].setVisible(along is not None)
        self._lower_controls.setVisible(has_periods or bool(page and page.axis.parts[1:]))
        if not page:
            return
        metric = page.choices.metric
        self.shown.show_value(page.choices.values)
        self.part.offer(page.axis.parts)
        self.part.show_value(page.choices.part)
        self._fields[self.part].setVisible(len(page.axis.parts) > 1)
        self.charted.offer([*(each.label for each in _metrics(results)), *([] if is_item else [ROW_ERRORS])])
        self.charted.show_value(metric.label if by_period else None if is_item else ROW_ERRORS)
        self._fields[self.charted].setVisible(has_periods)
        self._fields[self.target].setVisible(by_period and metric is tracked_metric(results))
        self._target_unit.setText(metric.unit(results.analysis.unit))
        if not self.target.isModified():
            self.target.setText("" if page.target is None else words.typed(page.target))

    def _forget_request(self) -> None:
        self._asked = None

    def _fail(self, error: UserError) -> None:
        self.reset()
        self.sentence.setEnabled(True)
        set_text(self.sentence, str(error))

    def _pick(self, picker: Picker) -> None:
        self._picked[picker] = picker.value
        self.request_refresh()

    def _choose_column(self) -> None:
        if table := self.session.table:
            change = partial(with_date, table, date=self.column.value)
            self.session.edit("choice of Date column", change, heavy=True)

    def _set_target(self) -> None:
        if not (self.target.isModified() and (results := self.session.results)):
            return
        self.target.setModified(False)
        text, metric, lens = self.target.text().strip(), tracked_metric(results), results.analysis.lens
        target = parse_target(text)
        if text and target is None:
            self.context.say(f"A target is a size such as 20, and {words.quoted(text)} is not one.")
        elif text.endswith("%") and metric.unit_rule != "percent":
            self.context.say(f"{metric.label} is not in percent. For such a target, judge by WAPE or MAPE.")
        else:
            # A target is for the judging metric, so the metric that it was typed beside becomes that.
            key = next(key for key in JUDGING_KEYS if key == metric.key)
            judge_by = lens.judge_by if target is None or metric is judging_metric(lens) else key
            self.session.edit("target", lambda analysis: analysis.with_lens(target=target, judge_by=judge_by))
        self.request_refresh()

    def _follow(self, leader: PlotPane, _box: object, span: tuple[float, float]) -> None:
        """Keep the plots on one stretch of time. That of the errors has its own order for named periods."""
        linked = self._panes if self._page and not self._page.axis.names else self._panes[:-1]
        for pane in linked if leader in linked else ():
            if pane.chart and tuple(span) != pane.view.view[:2]:
                pane.view.box.setXRange(*span, padding=0)


def _metrics(results: Results) -> list[Metric]:
    return [*dict.fromkeys([tracked_metric(results), *pinned_metrics(results.analysis.lens)])]


def _labelled(text: str, *widgets: QWidget) -> QWidget:
    return holder(row(label(text, wrap=False), *widgets))
