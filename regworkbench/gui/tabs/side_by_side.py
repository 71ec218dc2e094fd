"""The pages that set scores side by side: one for the targets, and one for the training and test rows."""

from collections.abc import Callable, Sequence
from functools import partial

from regworkbench.analysis.defaults import target_named
from regworkbench.analysis.results import Results
from regworkbench.arrays import Integers
from regworkbench.errors import UserError
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.targets import choose_target
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.widgets.item_model import Field
from regworkbench.gui.widgets.item_table import ItemTable
from regworkbench.gui.widgets.layouts import column
from regworkbench.gui.widgets.text import label
from regworkbench.insights.side_by_side import Summary, set_conditions, set_summaries, target_summaries
from regworkbench.progress import Progress
from regworkbench.report.elements import text_of
from regworkbench.report.side_by_side import SETS_REMARK, TARGETS_REMARK, problems_of, summary_listing

_MOST_PROBLEMS = 3
_MOST_LETTERS = 24


class _SideBySide(Tab):
    subject: str
    remark: str
    summarise: Callable[[Results, Progress], list[Summary]]

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lines: list[list[str]] = []
        self._remark = label(self.remark, quiet=True)
        self.table = ItemTable(self.title)
        self.table.chosen.connect(self._choose)
        self.table.is_marked = self._is_marked
        self.arrange(column(self._remark), self.table)

    def is_shown(self, results: Results, name: str) -> bool:
        """Whether the rest of the window is about the target or set of this name."""
        raise NotImplementedError

    def turn_to(self, results: Results, name: str, model: str) -> None:
        """Make the rest of the window about this model, on the target or set of this name."""
        raise NotImplementedError

    def reset(self) -> None:
        self.jobs.drop(self)
        self._lines = []
        self.table.show_items([], range(0))

    def refresh(self, results: Results) -> None:
        self._remark.setEnabled(False)
        self.table.is_faded = lambda _: True
        self.table.viewport().update()
        work = partial(type(self).summarise, results)
        self.jobs.run(self, work, self._show, failed=self._refuse, label="Scoring")

    def _show(self, summaries: Sequence[Summary]) -> None:
        listing = summary_listing(self.subject, summaries)
        lines = self._lines = [[*map(text_of, row)] for row in listing.rows]

        def field(place: int, header: str) -> Field:
            def texts(items: Integers) -> list[str]:
                return [lines[item][place] for item in items.tolist()]

            letters = min(max((len(line[place]) for line in lines), default=1), _MOST_LETTERS)
            return Field(header, texts, letters, is_figure=place in listing.figures)

        self._remark.setText(" ".join([self.remark, *problems_of(summaries)[:_MOST_PROBLEMS]]))
        self._remark.setEnabled(True)
        self.table.empty_text = "There is nothing to set side by side."
        self.table.show_items([field(*each) for each in enumerate(listing.header)], range(len(lines)))

    def _refuse(self, error: UserError) -> None:
        self.reset()
        self._remark.setText(str(error))

    def _is_marked(self, item: int) -> bool:
        results, (name, model, *_) = self.session.results, self._lines[item]
        return bool(results and model == results.analysis.model.column and self.is_shown(results, name))

    def _choose(self, item: int) -> None:
        results, (name, model, *_) = self.session.results, self._lines[item]
        if results and model:
            self.turn_to(results, name, model)


class Targets(_SideBySide):
    title, subject = "Targets", "Target"
    remark = f"{TARGETS_REMARK} Click a target to look at it on the other pages."
    summarise = staticmethod(target_summaries)

    def is_shown(self, results: Results, name: str) -> bool:
        return name == results.analysis.actual

    def turn_to(self, results: Results, name: str, model: str) -> None:
        if target := target_named(results.source.table, name):
            choose_target(self.session, target, model)


class Sets(_SideBySide):
    title, subject = "Training and test", "Set"
    remark = f"{SETS_REMARK} Click a set to look at it on the other pages."
    summarise = staticmethod(set_summaries)

    def is_shown(self, results: Results, name: str) -> bool:
        return set_conditions(results).get(name) in results.source.analysis.filters

    def turn_to(self, results: Results, name: str, model: str) -> None:
        if (condition := set_conditions(results).get(name)) and model in results.analysis.predicted:
            self.session.edit(
                "choice of set", lambda analysis: analysis.with_filter(condition).with_predicted(model)
            )
