"""Patterns in the errors: against any column, and against a bell curve."""

from functools import partial

from regworkbench.analysis.results import Results
from regworkbench.figures.scatter import ErrorsAgainst, NormalQuantiles
from regworkbench.gui.core.context import Context
from regworkbench.gui.panels.columns import columns_of_kind
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.layouts import row
from regworkbench.gui.widgets.text import label
from regworkbench.insights.checks.evidence import Evidence
from regworkbench.tables import guess_columns
from regworkbench.tables.roles.codes import is_code


class Patterns(Tab):
    title = "Patterns"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.column = Picker("Column to plot the errors against", self._plot, letters=18)
        self._is_set_up = False
        self.against = PlotPane(context, "Errors against a column")
        self.quantiles = PlotPane(context, "Errors against a bell curve", NormalQuantiles)
        controls = row(label("Errors against", wrap=False), self.column, 10)
        controls.addWidget(
            label("A slope, curve or funnel means that the model misses something.", quiet=True), 1
        )
        self.arrange(controls, self.split("patterns", {self.against: 1, self.quantiles: 1}))

    def reset(self) -> None:
        self._is_set_up = False
        self.against.set_recipe(None)

    def show_evidence(self, evidence: Evidence) -> None:
        self.column.show_value(evidence.column)
        self._plot()

    def refresh(self, results: Results) -> None:
        if not self._is_set_up:
            self._is_set_up = True
            table, analysis = results.table, results.analysis
            others = (
                name
                for name in guess_columns(table).candidates
                if name not in analysis.scored_columns and not is_code(table, name)
            )
            self.column.offer(columns_of_kind(table, None))
            self.column.show_value(next(others, analysis.model.column))
            self._plot()

    def _plot(self) -> None:
        self.against.set_recipe(partial(ErrorsAgainst, column=self.column.value))
