"""Metrics one below the other, each with its value now and before exclusions."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from regworkbench.analysis.metrics import ADJUSTED_R2, Metric
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Undefined
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import sort_cost
from regworkbench.gui.dialogs.explanation import Explanation
from regworkbench.gui.widgets.buttons import Link
from regworkbench.gui.widgets.layouts import column, row
from regworkbench.gui.widgets.text import label, set_text, styled
from regworkbench.progress import Progress

AWAITED = "…"


class LineTexts(NamedTuple):
    value: str
    note: str


class MetricLine(QWidget):
    def __init__(self, context: Context, metric: Metric, scale: float) -> None:
        super().__init__()
        self.name = Link(metric.label, lambda: Explanation(self.window(), context, metric).open())
        self.name.setFont(styled(self.font(), bold=scale > 1))
        self.name.setToolTip(f"{metric.name}. Click for what it means.")
        self.name.setAccessibleName(f"Explain {metric.label}")
        self.name.setMinimumWidth(self.name.sizeHint().width())
        self.value, self.note = label(scale=scale, bold=scale > 1), label(scale=0.92, quiet=True)
        self.value.setObjectName(f"metric_{metric.key}")
        self.value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for text in (self.value, self.note):
            text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        top = row(self.name)
        top.addWidget(self.value, 1)
        self.setLayout(column(top, self.note, spacing=0))
        self.show_texts(LineTexts(AWAITED, ""))

    def show_texts(self, texts: LineTexts) -> None:
        self.value.setText(texts.value)
        set_text(self.note, texts.note)


class MetricLines(QWidget):
    """The instant metrics show at once. The others follow from one job, and are greyed until then."""

    def __init__(self, context: Context, scale: float, spacing: int, metrics: Sequence[Metric] = ()) -> None:
        super().__init__()
        self._context, self._scale = context, scale
        self._lines: dict[Metric, MetricLine] = {}
        self._is_waiting = False
        self._column = column(spacing=spacing)
        self.setLayout(self._column)
        self.hold(metrics)
        context.session.kept_waiting.connect(self._look_pending)
        context.session.opened.connect(self._forget)

    def hold(self, metrics: Sequence[Metric]) -> None:
        """Have a line for each of these, and no other."""
        if [*metrics] != [*self._lines]:
            self._context.jobs.drop(self)
            for line in self._lines.values():
                line.hide()
                line.value.setObjectName("")  # its metric may show elsewhere before it is deleted
                line.deleteLater()
            self._lines = {metric: MetricLine(self._context, metric, self._scale) for metric in metrics}
            for line in self._lines.values():
                self._column.addWidget(line)

    def refresh(self, results: Results) -> None:
        slow = [metric for metric in self._lines if not metric.instant]
        for metric, line in self._lines.items():
            if metric.instant:
                line.show_texts(_texts(metric, results))
        self._is_waiting = bool(slow)
        if slow:
            work = partial(_texts_of_each, slow, results)
            cost = sort_cost(results.table.row_count)
            self._context.jobs.run(self, work, self._show, cost=cost, can_wait=True)
        self._look_pending()

    def _show(self, found: dict[Metric, LineTexts]) -> None:
        for metric, texts in found.items():
            self._lines[metric].show_texts(texts)
        self._is_waiting = False
        self._look_pending()

    def _look_pending(self) -> None:
        for metric, line in self._lines.items():
            is_awaited = self._is_waiting and not metric.instant
            line.value.setEnabled(not (is_awaited or self._context.session.is_pending))

    def _forget(self) -> None:
        self._context.jobs.drop(self)
        for metric, line in self._lines.items():
            if not metric.instant:
                line.show_texts(LineTexts(AWAITED, ""))


def _texts_of_each(
    metrics: Sequence[Metric], results: Results, progress: Progress
) -> dict[Metric, LineTexts]:
    found = {}
    for done, metric in enumerate(metrics):
        progress(done / len(metrics))
        found[metric] = _texts(metric, results)
    return found


def _texts(metric: Metric, results: Results) -> LineTexts:
    """The metric now and, while anything is excluded or corrected, before that."""
    value, *earlier = map(metric.of, results.now_and_before)
    notes = [value.reason] if isinstance(value, Undefined) else []
    if metric is not ADJUSTED_R2 and not notes:
        notes.append(metric.note(results.score))
    for before in earlier:
        text = "not defined" if isinstance(before, Undefined) else metric.text(before, "")
        notes.append(f"{_name_of_before(results)}: {text}")
    return LineTexts(metric.text(value, results.analysis.unit), "\n".join(filter(None, notes)))


def _name_of_before(results: Results) -> str:
    if results.analysis.filters or not results.counts.excluded:
        return f"before {results.edits}"
    return "all rows, before corrections" if results.corrections else "all rows"
