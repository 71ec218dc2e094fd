"""The side panel: the headline, the five metrics, those that are pinned, and more on request."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSpinBox

from regworkbench.analysis.choices import MOST_PREDICTORS, Tolerance
from regworkbench.analysis.metrics import (
    ADJUSTED_R2,
    MAIN_METRICS,
    MORE_METRICS,
    Metric,
    judging_metric,
    pinned_metrics,
)
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording import effects
from regworkbench.analysis.wording.excel_r2 import why_excel_differs
from regworkbench.analysis.wording.headline import headline
from regworkbench.errors import UserError
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import sort_cost
from regworkbench.gui.core.panel import Panel
from regworkbench.gui.dialogs.choose_metrics import ChooseMetrics
from regworkbench.gui.panels.findings import Findings
from regworkbench.gui.panels.metric_lines import AWAITED, MetricLines
from regworkbench.gui.widgets.buttons import Link
from regworkbench.gui.widgets.fold import Fold
from regworkbench.gui.widgets.layouts import STRETCH, column, holder, row
from regworkbench.gui.widgets.text import label, set_text

if TYPE_CHECKING:
    from regworkbench.insights.digest import Digest

_FIRST_STEP = "Click a point to exclude it as an outlier, and again to bring it back."


class MoreMetrics(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lines = MetricLines(context, scale=1, spacing=4)
        self.intervals, self.shares = label(quiet=True), label()
        self.tolerance = QLineEdit(placeholderText="such as 3 or 5%")
        self.tolerance.setAccessibleName("Tolerance")
        self.tolerance.editingFinished.connect(self._set_tolerance)
        tolerance = row(label("Tolerance", wrap=False), self.tolerance)
        self.setLayout(column(self._lines, tolerance, self.shares, self.intervals, spacing=4))
        self.session.digest_changed.connect(self.request_refresh)

    def refresh(self, results: Results) -> None:
        pinned = pinned_metrics(results.analysis.lens)
        _show(self._lines, [metric for metric in MORE_METRICS if metric not in pinned], results)
        if not self.tolerance.isModified():
            self.tolerance.setText(str(results.analysis.tolerance or ""))
        found = self.session.ready_digest
        for text in (self.intervals, self.shares):
            text.setEnabled(found is not None)
        if found:
            set_text(self.shares, "\n".join(filter(None, (found.tolerance, found.coverage))))
            self.intervals.setText(_interval_text(found))

    def _set_tolerance(self) -> None:
        if not self.tolerance.isModified():
            return
        self.tolerance.setModified(False)
        try:
            tolerance = Tolerance.parse(text) if (text := self.tolerance.text().strip()) else None
        except UserError as error:
            self.context.explain(error)
        else:
            self.session.edit("tolerance", lambda analysis: replace(analysis, tolerance=tolerance))


def _show(lines: MetricLines, metrics: Sequence[Metric], results: Results) -> None:
    lines.hold(metrics)
    lines.refresh(results)
    lines.setVisible(bool(metrics))


def _interval_text(found: "Digest") -> str:
    from regworkbench.insights.compare.intervals import Interval, interval_text, missing_intervals

    ranges = [
        f"{metric.label} {interval_text(metric, interval)}"
        for metric in MAIN_METRICS
        if isinstance(interval := found.intervals.get(metric.key), Interval)
    ]
    given = ["95% intervals:", *ranges, found.interval_note] if ranges else []
    return "\n".join([*given, *missing_intervals(found.intervals)])


class MetricsPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.summary, self.effect = label(scale=1.2, bold=True), label()
        self._model = label(quiet=True)
        self.summary.setObjectName("summary")
        self._awaits_headline = False
        # Only the judging metric goes above the main five, so that no choice can push them out of view.
        self._judging = MetricLines(context, scale=1.3, spacing=8)
        self._main = MetricLines(context, scale=1.3, spacing=8, metrics=MAIN_METRICS)
        self._pinned = MetricLines(context, scale=1, spacing=4)
        choose = Link("Choose metrics…", lambda: ChooseMetrics(self.window(), context).open())
        self.predictors = QSpinBox(maximum=MOST_PREDICTORS)
        self.predictors.setKeyboardTracking(False)
        self.predictors.setAccessibleName("Number of predictors, for adjusted R²")
        self.predictors.setToolTip("How many inputs your model uses")
        self.predictors.valueChanged.connect(self._set_predictors)
        self._noun = label(quiet=True, wrap=False)
        field = row(STRETCH, label("for", quiet=True, wrap=False), self.predictors, self._noun)
        # Below the count, so that the arrows stay under the mouse when it goes.
        self._caveat, confirm = label(scale=0.92, quiet=True), Link("Confirm", self._confirm_predictors)
        confirm.setToolTip("My model has one predictor")
        confirm.setAccessibleName("Confirm that the model has one predictor")
        self._caveat.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._caveat.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._assumption = holder(row(self._caveat, confirm))
        count = column(field, self._assumption, spacing=2)
        self._excel = label(scale=0.92, quiet=True)
        metrics = (self._judging, self._main, count, self._excel, self._pinned, choose)
        self._values = holder(column(self._model, self.summary, 4, *metrics, self.effect, 4, spacing=8))
        self.more, self.findings = MoreMetrics(context), Findings(context)
        self.more_fold = Fold("More metrics", self.more)
        self.setLayout(column(self._values, self.findings, self.more_fold, STRETCH, margin=12))
        self.session.kept_waiting.connect(self._look_pending)

    def reset(self) -> None:
        self.jobs.drop("headline")
        self.summary.setText(AWAITED)

    def refresh(self, results: Results) -> None:
        set_text(self._model, results.analysis.model.column if len(results.scores) > 1 else "")
        judging, pinned = judging_metric(results.analysis.lens), pinned_metrics(results.analysis.lens)
        self._awaits_headline = True
        cost = 0 if judging.instant else sort_cost(results.table.row_count)
        self.jobs.run("headline", lambda _: headline(results), self._show_headline, cost=cost, can_wait=True)
        self._look_pending()
        self._main.refresh(results)
        _show(self._judging, [metric for metric in pinned if metric is judging], results)
        _show(self._pinned, [metric for metric in pinned if metric is not judging], results)
        predictors = results.score.predictors
        if not self.session.is_pending:
            self.predictors.setValue(predictors)
        self._noun.setText("predictor" if predictors == 1 else "predictors")
        self._caveat.setText(ADJUSTED_R2.note(results.score))
        self._assumption.setVisible(results.score.given_predictors is None)
        set_text(self._excel, why_excel_differs(results.score))
        sentences = effects.effect_of_edits(results)
        self.effect.setText(" ".join(sentences) if results.edits else _FIRST_STEP)

    def _show_headline(self, text: str) -> None:
        self.summary.setText(text)
        self._awaits_headline = False
        self._look_pending()

    def _look_pending(self) -> None:
        self.summary.setEnabled(not (self._awaits_headline or self.session.is_pending))

    def _confirm_predictors(self) -> None:
        if results := self.session.results:
            self.session.set_predictors(results.analysis.model.column, self.predictors.value())

    def _set_predictors(self, count: int) -> None:
        results = self.session.results
        if results and count != results.score.predictors:
            self.session.set_predictors(results.analysis.model.column, count)
