"""Choose what the rows are added up by before they are scored."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from regworkbench import words
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.results import Results
from regworkbench.analysis.totals.roll_up import columns_to_add_up_by
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import sort_cost
from regworkbench.gui.dialogs.dialog import Dialog, form
from regworkbench.gui.widgets.check_list import CheckList
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.text import label
from regworkbench.insights.groups.spacing import spacing, suitable_parts

_PART_TEXTS = {"hour": "Hour of the day", "weekday": "Day of the week"}


class AddingUpDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        results: Results,
        periods: dict[str, Grouping],
        then: Callable[[tuple[Grouping, ...]], object],
    ) -> None:
        super().__init__(parent, "Add up by", "Score the totals", lambda: then(self._keys()))
        table, analysis = results.table, results.analysis
        self._periods, keys = periods, analysis.add_up_by
        chosen = next((text for text, key in self._periods.items() if key in keys), None)
        self.period = Picker("Period", self._check, letters=20)
        self.period.offer(self._periods, "All periods together")
        self.period.show_value(chosen if keys else next(iter(self._periods), None))
        # Keys from the command line, such as a second part of the date, are listed so that they can stay.
        others = [key for key in keys if key != self._periods.get(chosen or "")]
        offered = [*map(Grouping, columns_to_add_up_by(table, analysis)), *others]
        self._columns = {str(key): key for key in offered}
        self.columns = CheckList("columns")
        self.columns.offer([*self._columns], [*map(str, others)])
        self.columns.changed.connect(self._check)
        apart = [
            words.quoted(name) for name in (analysis.structure.horizon, analysis.structure.split) if name
        ]
        self.arrange(
            label("The rows in use are added up, and the totals are scored. Tick what each total is for."),
            *([self.columns] if self._columns else []),
            *([form({"Period": self.period})] if periods else []),
            *(
                [label(f"Totals are always kept apart by {words.listed(apart)}.", quiet=True)]
                if apart
                else []
            ),
            lines=19 if self._columns else 0,
        )
        self._check()

    def _keys(self) -> tuple[Grouping, ...]:
        period = self._periods.get(self.period.value or "")
        return (*(self._columns[name] for name in self.columns.ticked), *filter(None, [period]))

    def _check(self) -> None:
        self.confirm.setText("Score the totals" if self._keys() else "Score each row")


def _periods(results: Results) -> dict[str, Grouping]:
    """The periods to offer, by their text."""
    table, structure = results.table, results.analysis.structure
    if not (time := structure.date or structure.period):
        return {}
    parts = suitable_parts(table, time) if table.kind(time) == "date" else ()
    return {f"Each {words.quoted(time)}": Grouping(time)} | {
        _PART_TEXTS.get(part, part.capitalize()): Grouping(time, part)
        for part in parts
        if part == "hour" or part != spacing(table, time)
    }


def ask_what_to_add_up_by(parent: QWidget, context: Context) -> None:
    if not (results := context.session.source):
        return

    def ask(periods: dict[str, Grouping]) -> None:
        if (now := context.session.source) and now.table is results.table:
            AddingUpDialog(parent.window(), now, periods, context.session.add_up_by).open()

    cost = sort_cost(results.table.row_count)
    context.jobs.run("periods", lambda _: _periods(results), ask, label="Reading the dates", cost=cost)
