"""What the program did to the data by itself, said above the plots, with a way to take it back."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QWidget

from regworkbench import words
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.results import Results
from regworkbench.gui.panels.panel import Panel
from regworkbench.gui.widgets import Link, clear, column, holder, icon_button, label, row
from regworkbench.insights.sparse import SparseModel, sparse_models

if TYPE_CHECKING:
    from regworkbench.gui.bench import Bench


class Notice(NamedTuple):
    text: str
    offer: str = ""
    accept: Callable[[], object] = bool


class Notices(Panel):
    """None of them depends on the exclusions, so a click never moves the plots below."""

    def __init__(self, bench: "Bench") -> None:
        super().__init__(bench.session)
        self._bench = bench
        self._list = column(spacing=0)
        self._dismissed: set[str] = set()
        self._basis: object = None
        self.setLayout(self._list)

    def reset(self) -> None:
        self.session.jobs.drop(self)
        self._dismissed, self._basis = set(), None
        clear(self._list)

    def refresh(self, results: Results) -> None:
        if results.basis is not self._basis:
            self._basis = results.basis
            quick = results.table.row_count < 50_000 or len(results.scores) == 1
            self.session.jobs.run(
                self, lambda _: sparse_models(results), partial(self._show, results), quick=quick
            )

    def _show(self, results: Results, sparse: tuple[SparseModel, ...]) -> None:
        clear(self._list)
        for notice in self._notices(results, sparse):
            if notice.text not in self._dismissed:
                self._list.addWidget(self._line(notice))

    def _notices(self, results: Results, sparse: tuple[SparseModel, ...]) -> Iterator[Notice]:
        table, edit = results.table, self.session.edit
        if table.notes:
            can_undo = self._bench.document.unshaped is not None
            offer = ("Score as one list", self._bench.reshaping.unwiden) if can_undo else ()
            yield Notice(" ".join(table.notes), *offer)
        if len(table.total_rows):
            numbers = words.listed([*map(str, table.row_numbers(table.total_rows[:5]))])
            counted, one = results.analysis.totals_are_data, len(table.total_rows) == 1
            subject = f"Row {numbers} looks like a total" if one else f"Rows {numbers} look like totals"
            yield Notice(
                f"{subject}. {'Scored all the same' if counted else 'Set aside, and not scored'}.",
                "Set aside" if counted else "Put back",
                partial(self.session.score_totals, not counted),
            )
        for model in sparse[:1]:
            yield Notice(
                model.text, "Leave it out", partial(edit, "choice of models", partial(_without, model.column))
            )

    def _line(self, notice: Notice) -> QWidget:
        def dismiss() -> None:
            self._dismissed.add(notice.text)
            line.hide()

        layout = row(4, margin=3, spacing=10)
        layout.addWidget(label(notice.text), 1)
        if notice.offer:
            layout.addWidget(Link(notice.offer, notice.accept))
        layout.addWidget(icon_button("remove", "Dismiss", dismiss))
        line = holder(layout)
        return line


def _without(column: str, analysis: Analysis) -> Analysis:
    return analysis.with_models(tuple(name for name in analysis.predicted if name != column))
