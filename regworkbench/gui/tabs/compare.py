"""Which model is best: the verdict, a leaderboard with baselines, and the range of each model's errors."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject

from regworkbench import words
from regworkbench.analysis.choices import MOST_PREDICTORS
from regworkbench.analysis.metrics import Metric
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording.effects import predictor_caveat
from regworkbench.errors import UserError
from regworkbench.figures.chart import Chart
from regworkbench.figures.distribution import ErrorRanges, Histogram
from regworkbench.gui.core.context import Context
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.tabs.value_added import ValueAddedTable, height_for
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.item_model import Field
from regworkbench.gui.widgets.item_table import ItemTable
from regworkbench.gui.widgets.layouts import column, holder, row, scrolling
from regworkbench.gui.widgets.text import label, set_text
from regworkbench.insights.compare.leaderboard import (
    Comparison,
    Entry,
    head_to_head,
    leaderboard_metrics,
    model_entries,
)

_LINES_ALWAYS_IN_VIEW = 5
_TALLEST = 2**24 - 1
_NAME, _PREDICTORS = "Model", "Predictors"


class Compare(Tab):
    title = "Compare"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.verdict, self._notes, self.answer = label(scale=1.1, bold=True), label(quiet=True), label()
        self._entries: tuple[Entry, ...] = ()
        self._comparison: Comparison | None = None
        self._metrics: tuple[Metric, ...] = ()
        """The columns, with the judging metric first."""
        self._sort: tuple[str, bool] | None = None
        """The header that the user has sorted by, and whether falling."""
        self.value_added = ValueAddedTable()
        self.table = ItemTable("Leaderboard")
        self.table.setMinimumHeight(height_for(self.table, _LINES_ALWAYS_IN_VIEW))
        self.table.make_sortable()
        self.table.sort_requested.connect(self._set_sort)
        self.table.chosen.connect(self._choose)
        self.table.is_marked = self._is_shown
        self.first, self.second = Picker("First model", self._ask, 20), Picker("Second model", self._ask, 20)
        question = row(
            label("Is", wrap=False), self.first, label("really better than", wrap=False), self.second
        )
        question.addWidget(label("?", wrap=False))
        question.addStretch()
        for picker in (self.first, self.second):
            picker.setMinimumWidth(60)
        self._head_to_head = holder(column(question, self.answer, margin=8))
        heading = holder(column(self.verdict, self._notes, margin=8))
        top = column(heading, self.table, self._head_to_head, self.value_added, spacing=0)
        top.setStretchFactor(self.table, 1)
        top.addStretch()
        self.plot = PlotPane(context, "Errors of the models", _errors_chart)
        self._around_table = heading, self._head_to_head, self.value_added
        self._scrolled = scrolling(content := holder(top))
        content.installEventFilter(self)
        self.setLayout(column(self.split("compare", {self._scrolled: 67, self.plot: 33})))
        self.session.digest_changed.connect(self.request_refresh)

    def reset(self) -> None:
        self.session.jobs.drop(self)
        self._entries, self._comparison = (), None
        self.table.show_items([], range(0))
        self.value_added.show_gains(None, is_pending=False)

    def refresh(self, results: Results) -> None:
        found, names = self.session.digest, results.analysis.predicted
        # The last verdict and baselines stay, greyed: a list that moved would misdirect a click.
        if digest := self.session.ready_digest:
            self._comparison = digest.comparison
        entries = model_entries(results)
        used = words.counted(results.counts.used, results.row_word)
        notes = [
            f"Scored on the {used} that every model predicts." if len(names) > 1 else f"Scored on {used}."
        ]
        if comparison := self._comparison:
            known = {entry.name: entry.slow_values for entry in comparison.entries if entry.model is not None}
            entries = [replace(entry, slow_values=known.get(entry.name, {})) for entry in entries]
            entries += [entry for entry in comparison.entries if entry.model is None]
            notes += [
                f"{each.name} is scored on {words.counted(each.score.rows, results.row_word)}."
                for each in entries
                if each.note and each.score.rows < comparison.rows
            ]
            notes = [
                *comparison.notes,
                *notes,
                *["≈ marks those too close to the best to call."] * bool(comparison.close),
            ]
        notes += filter(None, [predictor_caveat(results)])
        verdict = (
            str(found) if isinstance(found, UserError) else comparison.verdict if comparison else "Comparing…"
        )
        self.verdict.setText(verdict)
        self._notes.setText(" ".join(notes))
        for text in (self.verdict, self._notes):
            text.setEnabled(found is not None)
        self._entries = tuple(entries)
        self.table.setMaximumHeight(height_for(self.table, max(len(entries), _LINES_ALWAYS_IN_VIEW)))
        if (metrics := leaderboard_metrics(results.analysis.lens)) != self._metrics:
            self._metrics, self._sort = metrics, None
            self.table.forget_sort()
        self._list()
        self.value_added.show_gains(comparison.value_added if comparison else None, is_pending=found is None)
        self._head_to_head.setVisible(len(names) > 2)
        ranked = [entry.name for entry in sorted(entries[: len(names)], key=partial(_rank, metrics[0]))]
        for place, picker in enumerate((self.first, self.second) if len(names) > 2 else ()):
            chosen = picker.value
            picker.offer(names)
            picker.show_value(chosen if chosen in names else ranked[place])
        self._ask()

    def _is_shown(self, item: int) -> bool:
        results = self.session.results
        return bool(results and self._entries[item].model == results.analysis.shown)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._leave_the_rest_to_the_plot()
        return False

    def _leave_the_rest_to_the_plot(self) -> None:
        parts = (each for each in self._around_table if not each.isHidden())
        heights = (
            each.heightForWidth(self.width()) if each.hasHeightForWidth() else each.sizeHint().height()
            for each in parts
        )
        self._scrolled.setMaximumHeight(min(sum(heights) + self.table.maximumHeight(), _TALLEST))

    def _list(self) -> None:
        entries, close = self._entries, self._comparison.close if self._comparison else ()

        def field(header: str, text: Callable[[Entry], str], letters: int, **more: Any) -> Field:
            return Field(
                header, lambda items: [text(entries[item]) for item in items.tolist()], letters, **more
            )

        writers = {metric: metric.column(_known_values(metric, entries)) for metric in self._metrics}

        def figure(metric: Metric, entry: Entry) -> str:
            is_stale = self.session.digest is None and (entry.model is None or not metric.instant)
            if not entry.is_ready(metric):
                return "…" if is_stale else ""
            if (value := entry.value(metric)) is None:
                return ""
            return "…" if is_stale else writers[metric](value)

        # Widths are measured when the columns change, which is before a pending figure has its text.
        fields = [
            field(_NAME, lambda entry: entry.label(close), 14, is_whole=True),
            *(
                field(each.label, partial(figure, each), 6 if each.instant else 11, is_figure=True)
                for each in self._metrics
            ),
            field(_PREDICTORS, _count_text, 8, is_figure=True, edit=self._set_predictors),
        ]
        keys: dict[str, Callable[[Entry], Any]] = {
            _NAME: lambda entry: entry.name.casefold(),
            **{metric.label: partial(_rank, metric) for metric in self._metrics},
            _PREDICTORS: lambda entry: entry.score.predictors,
        }
        by, falling = self._sort or (self._metrics[0].label, False)
        order = sorted(range(len(entries)), key=lambda item: keys[by](entries[item]), reverse=falling)
        self.table.show_items(
            fields, np.array(order), is_faded=lambda item: self._entries[item].model is None
        )

    def _set_sort(self, by: int, falling: bool) -> None:
        self._sort = self.table.fields[by].header, falling
        self._list()

    def _choose(self, item: int) -> None:
        if (entry := self._entries[item]).model is not None:
            self.session.edit("choice of predictions", lambda analysis: analysis.with_predicted(entry.name))
        else:
            self.context.say(entry.note)

    def _set_predictors(self, item: int, text: str) -> None:
        entry = self._entries[item]
        if not (text.strip().isdecimal() and int(text) <= MOST_PREDICTORS):
            self.session.jobs.refused.emit(
                UserError("The number of predictors is a whole number, such as 3.")
            )
        elif entry.model is not None:
            self.session.set_predictors(entry.name, int(text))

    def _ask(self) -> None:
        results = self.session.results
        self.answer.setEnabled(False)
        self.session.jobs.drop(self)
        if results and self.session.digest and len(results.scores) > 2:
            a, b = [
                results.analysis.predicted.index(picker.value or "") for picker in (self.first, self.second)
            ]
            self.session.jobs.run(self, partial(head_to_head, results, a, b), self._answer, label="Comparing")

    def _answer(self, text: str) -> None:
        set_text(self.answer, text)
        self.answer.setEnabled(True)


def _errors_chart(results: Results) -> Chart:
    return ErrorRanges(results) if len(results.scores) > 1 else Histogram(results)


def _known_values(metric: Metric, entries: tuple[Entry, ...]) -> list[float]:
    values = (entry.value(metric) for entry in entries if entry.is_ready(metric))
    return [value for value in values if isinstance(value, float)]


def _count_text(entry: Entry) -> str:
    if entry.model is None:
        return ""
    return "1 (assumed)" if entry.score.given_predictors is None else str(entry.score.predictors)


def _rank(metric: Metric, entry: Entry) -> float:
    return entry.shortfall(metric)
