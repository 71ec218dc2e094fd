"""Which model is best: the verdict, a leaderboard with baselines, and overlaid error distributions."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from regworkbench import words
from regworkbench.analysis.choices import MOST_PREDICTORS
from regworkbench.analysis.metrics import ADJUSTED_R2, BIAS, MAE, R2, RMSE, Metric
from regworkbench.analysis.results import Results
from regworkbench.analysis.score import Undefined
from regworkbench.errors import UserError
from regworkbench.figures.distribution import OverlaidErrors
from regworkbench.gui.panels.item_table import Field, ItemTable
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.widgets import Link, Picker, column, holder, label, row, set_text
from regworkbench.insights.comparison import Entry, head_to_head
from regworkbench.insights.digest import Digest

if TYPE_CHECKING:
    from regworkbench.gui.bench import Bench

_METRICS = (RMSE, MAE, R2, BIAS, ADJUSTED_R2)


class Compare(Tab):
    title = "Compare"

    def __init__(self, bench: "Bench") -> None:
        super().__init__(bench)
        self.verdict, self._notes, self.answer = label(scale=1.1, bold=True), label(quiet=True), label()
        self._entries: tuple[Entry, ...] = ()
        self._sort = 1, False
        self.table = ItemTable("Leaderboard")
        self.table.make_sortable()
        self.table.sort_requested.connect(self._set_sort)
        self.table.chosen.connect(self._choose)
        self.table.is_faded = lambda item: self._entries[item].model is None
        self.first, self.second = Picker("First model", self._ask, 20), Picker("Second model", self._ask, 20)
        question = row(
            label("Is", wrap=False), self.first, label("really better than", wrap=False), self.second
        )
        question.addWidget(label("?", wrap=False))
        question.addStretch()
        self._duel = holder(column(question, self.answer, margin=8))
        overview = Link("Go to the Overview", lambda: bench.workspace.show_overview())
        heading = column(self.verdict, row(self._notes, overview, spacing=12), margin=8)
        self._notes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        top = column(heading, self.table, self._duel, spacing=0)
        self.plot = PlotPane(self.session, "Error distributions", OverlaidErrors)
        self.setLayout(column(self.split("compare", {holder(top): 70, self.plot: 30})))
        self.session.digest_changed.connect(self.request_refresh)

    @staticmethod
    def has_content(results: Results) -> bool:
        return len(results.analysis.models) > 1

    def reset(self) -> None:
        self.session.jobs.drop(self)
        self._entries = ()
        self.table.show_items([], range(0))

    def refresh(self, results: Results) -> None:
        found, names = self.session.digest, results.analysis.predicted
        # The models' own figures are ready at once; the baselines follow with the verdict.
        entries = [Entry(name, index, results.scores[index]) for index, name in enumerate(names)]
        notes = [f"Scored on the {words.counted(results.counts.used, 'row')} that every model predicts."]
        if isinstance(found, Digest):
            entries += [entry for entry in found.comparison.entries if entry.model is None]
            notes = [*found.comparison.notes, *notes]
            notes += [
                f"{each.name}: {each.note}" for each in entries if each.score.rows < results.counts.used
            ]
        self.verdict.setText(
            found.comparison.verdict if isinstance(found, Digest) else str(found or "Comparing…")
        )
        self._notes.setText(" ".join(notes))
        self._entries = tuple(entries)
        self.table.is_marked = lambda item: self._entries[item].model == results.analysis.shown
        self._list()
        self._duel.setVisible(len(names) > 2)
        ranked = [entry.name for entry in sorted(entries[: len(names)], key=partial(_rank, RMSE))]
        for place, picker in enumerate((self.first, self.second) if len(names) > 2 else ()):
            chosen = picker.value
            picker.offer(names)
            picker.show_value(chosen if chosen in names else ranked[-place])
        self._ask()

    def _list(self) -> None:
        entries = self._entries

        def field(header: str, text: Callable[[Entry], str], letters: int, **more: Any) -> Field:
            return Field(
                header, lambda items: [text(entries[item]) for item in items.tolist()], letters, **more
            )

        def figure(metric: Metric, entry: Entry) -> str:
            return (
                ""
                if metric is ADJUSTED_R2 and entry.model is None
                else metric.text(metric.of(entry.score), "")
            )

        fields = [
            field("Model", lambda entry: entry.name, 30),
            *(field(each.label, partial(figure, each), 6, is_figure=True) for each in _METRICS),
            field(
                "Predictors",
                lambda entry: "" if entry.model is None else str(entry.score.predictors),
                8,
                is_figure=True,
                edit=self._set_predictors,
            ),
        ]
        keys: list[Callable[[Entry], Any]] = [
            lambda entry: entry.name.casefold(),
            *(partial(_rank, metric) for metric in _METRICS),
            lambda entry: entry.score.predictors,
        ]
        by, falling = self._sort
        order = sorted(range(len(entries)), key=lambda item: keys[by](entries[item]), reverse=falling)
        self.table.show_items(fields, np.array(order))

    def _set_sort(self, by: int, falling: bool) -> None:
        self._sort = by, falling
        self._list()

    def _choose(self, item: int) -> None:
        if (entry := self._entries[item]).model is not None:
            self.session.edit("choice of predictions", lambda analysis: analysis.with_predicted(entry.name))
        else:
            self.bench.status.say(entry.note)

    def _set_predictors(self, item: int, text: str) -> None:
        entry = self._entries[item]
        if not (text.strip().isdecimal() and int(text) <= MOST_PREDICTORS):
            self.session.jobs.refused.emit(
                UserError("The number of predictors is a whole number, such as 3.")
            )
        elif entry.model is not None:
            self.session.edit(
                "predictor count", lambda analysis: analysis.with_predictors(entry.name, int(text))
            )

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


def _rank(metric: Metric, entry: Entry) -> float:
    """Lower is better."""
    value = metric.of(entry.score)
    return math.inf if isinstance(value, Undefined) else -value if metric.better == "higher" else abs(value)
