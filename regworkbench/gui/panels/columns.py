"""The side panel in which the user says what each column is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from regworkbench import words
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.defaults import (
    first_analysis,
    target_analysis,
    target_named,
    with_date,
    with_new_bounds,
)
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.default_lens import default_lens
from regworkbench.gui.core.jobs import sort_cost
from regworkbench.gui.core.targets import choose_target
from regworkbench.gui.dialogs.models import ModelsDialog
from regworkbench.gui.panels.adding_up import AddingUp
from regworkbench.gui.panels.filters import Filters
from regworkbench.gui.widgets.buttons import Link, icon_button
from regworkbench.gui.widgets.fold import Fold
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.layouts import STRETCH, column, holder, row
from regworkbench.gui.widgets.text import label, literal, styled, tooltip
from regworkbench.tables import Structure, Table, guess_columns
from regworkbench.tables.roles.structure_line import structure_line

_OPTIONAL = {
    "id_column": (
        "ID",
        None,
        "Names each row in lists and reports, and carries exclusions over to new data.",
    ),
    "group_column": ("Group", None, "Gives metrics for each group, here and in reports."),
    "date_column": ("Date", "date", "Shows the errors over time."),
    "weight_column": ("Weight", "number", "Makes some rows count for more than others."),
    "lower_column": (
        "Lower bound",
        "number",
        "With an upper bound, shows how often the actual lies between them.",
    ),
    "upper_column": (
        "Upper bound",
        "number",
        "With a lower bound, shows how often the actual lies between them.",
    ),
}


def columns_of_kind(table: Table, *kinds: str | None) -> list[str]:
    return [name for name in table.names if None in kinds or table.kind(name) in kinds]


class ColumnsPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session = session = context.session
        self._settings = context.settings
        self._file = Link("", context.commands["reading"].trigger)
        self._file.setFont(styled(self.font(), bold=True))
        self.structure = label(quiet=True)
        self.structure.setObjectName("structure")
        self._structure_line = holder(
            row(
                self.structure,
                icon_button("more", "Change what a row is", context.commands["structure"].trigger),
                spacing=2,
            )
        )
        self._structure_line.hide()
        self._described: tuple[Table, Structure] | None = None
        self.guesses = Link("", context.commands["guesses"].trigger)
        self.target = Picker("Target", self._choose_target)
        self.target.setPlaceholderText("Choose a target")
        self._about_targets = label(quiet=True)
        self._targets = holder(column(label("Target"), self.target, self._about_targets, 6, spacing=4))
        self._targets.hide()
        self.actual = Picker("Actual column", partial(self._choose, "actual"))
        self.predicted = Picker("Predicted column", partial(self._choose, "predicted"))
        for picker in (self.actual, self.predicted):
            picker.setPlaceholderText("Choose a column")
        self.swap = icon_button(
            "swap", "Swap actual and predicted", lambda: session.edit("swap", Analysis.swapped)
        )
        self.models = Link("", self._choose_models)
        self.unit = QLineEdit(placeholderText="such as kg or €", maxLength=40)
        self.unit.setAccessibleName("Unit")
        self.unit.editingFinished.connect(self._set_unit)
        self.optional: dict[str, Picker] = {}
        form = QFormLayout(rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapLongRows)
        form.setContentsMargins(0, 0, 0, 0)
        for role, (name, _, hint) in _OPTIONAL.items():
            self.optional[role] = Picker(f"{name} column", partial(self._set_optional, role), letters=5)
            form.addRow(caption := label(name, wrap=False), self.optional[role])
            caption.setToolTip(hint)
        self.more = Fold(
            "More columns",
            holder(column(form, Link("What a row is…", context.commands["structure"].trigger))),
        )
        self.adding_up, self.filters = AddingUp(context), Filters(context)
        self._once_chosen = holder(
            column(
                self.models,
                4,
                row(label("Unit", wrap=False), self.unit),
                6,
                self.adding_up,
                self.more,
                self.filters,
            )
        )
        captions = label("Actual"), row(label("Predicted", wrap=False), STRETCH, self.swap)
        parts = (
            self._file,
            self._structure_line,
            self.guesses,
            6,
            self._targets,
            captions[0],
            self.actual,
            captions[1],
            self.predicted,
            self._once_chosen,
            STRETCH,
        )
        self.setLayout(column(*parts, spacing=4, margin=12))
        session.opened.connect(self._offer_columns)
        session.changed.connect(self._refresh)
        session.guesses_changed.connect(self._count_guesses)
        self._offer_columns()
        self._count_guesses()

    def _count_guesses(self) -> None:
        count = len(self._session.guesses)
        self.guesses.setText("1 guess to check" if count == 1 else f"{words.count(count)} guesses to check")
        self.guesses.setVisible(bool(count))

    def _offer_columns(self) -> None:
        if not (table := self._session.table):
            return
        self._file.setText(literal(" · ".join(filter(None, (table.source.name, table.options.sheet)))))
        self._file.setToolTip(
            tooltip(f"{table.source.path or table.source.name}\nClick to see how it was read.")
        )
        self.unit.setModified(False)
        names = {kind: columns_of_kind(table, kind) for kind in ("number", "date", None)}
        for picker in (self.actual, self.predicted):
            picker.offer(names["number"])
        targets = guess_columns(table).targets
        self.target.offer(each.actual for each in targets)
        self.target.show_value(None)
        self._about_targets.setText(
            f"One of {words.count(len(targets))}. Excluding a row excludes it for all."
        )
        self._targets.setVisible(bool(targets))
        self.actual.show_value(guess_columns(table).actual)
        self.predicted.show_value(None)
        for role, (_, kind, _) in _OPTIONAL.items():
            self.optional[role].offer(names[kind], "None")

    def _refresh(self) -> None:
        results = self._session.source
        self._once_chosen.setVisible(bool(results))
        self.swap.setEnabled(bool(results))
        self._describe((results.table, results.analysis.structure) if results else None)
        if not results:
            return
        analysis = results.analysis
        self.target.show_value(
            analysis.actual if target_named(results.source.table, analysis.actual) else None
        )
        self.actual.show_value(analysis.actual)
        self.predicted.show_value(analysis.model.column)
        several = len(analysis.models) > 1
        self.models.setText(
            f"Comparing {words.count(len(analysis.models))} models…" if several else "Add a model…"
        )
        self.models.setVisible(self.actual.count() > 2)
        if not self.unit.isModified() and self.unit.text() != analysis.unit:
            self.unit.setText(analysis.unit)
        for role, picker in self.optional.items():
            items = " + ".join(analysis.structure.items) or None
            picker.show_value(items if role == "id_column" else getattr(analysis, role))

    def _describe(self, subject: tuple[Table, Structure] | None) -> None:
        def show(line: str) -> None:
            self.structure.setText(line)
            self._structure_line.setVisible(bool(line))

        if subject != self._described:
            if not (subject and self._described and subject[0] is self._described[0]):
                show("")  # the line is about another table
            self._described = subject
            cost = 5 * sort_cost(subject[0].row_count) if subject and subject[1] != Structure() else 0
            self._session.jobs.run(
                "structure",
                lambda _: structure_line(*subject) if subject else "",
                show,
                cost=cost,
                can_wait=True,
            )

    def _choose(self, which: str) -> None:
        session, table, actual, predicted = (
            self._session,
            self._session.table,
            self.actual.value,
            self.predicted.value,
        )
        if not (table and actual and predicted):
            return
        if not session.results:
            if actual != predicted:
                self._start(lambda table: first_analysis(table, actual, [predicted]))
        elif which == "predicted":
            session.edit(
                "choice of predictions",
                lambda analysis: with_new_bounds(table, analysis, analysis.with_predicted(predicted)),
            )
        elif target := target_named(table, actual):
            choose_target(session, target)
        else:
            session.edit("choice of actual values", partial(_with_actual, table, actual))

    def _choose_target(self) -> None:
        session, table = self._session, self._session.table
        if not (table and (target := target_named(table, self.target.value))):
            return
        if session.results:
            choose_target(session, target)
        else:
            self._start(partial(target_analysis, target=target))

    def _start(self, choose: Callable[[Table], Analysis]) -> None:
        lens = default_lens(self._settings)
        self._session.start(lambda table: choose(table).with_lens(pinned=lens.pinned, judge_by=lens.judge_by))

    def _choose_models(self) -> None:
        if results := self._session.source:
            offered = [
                name for name in columns_of_kind(results.table, "number") if name != results.analysis.actual
            ]

            def compare(columns: tuple[str, ...]) -> None:
                self._session.edit(
                    "choice of models",
                    lambda analysis: with_new_bounds(results.table, analysis, analysis.with_models(columns)),
                )

            ModelsDialog(self.window(), offered, results.analysis.predicted, compare).open()

    def _set_unit(self) -> None:
        if self.unit.isModified():
            self.unit.setModified(False)
            unit = self.unit.text().strip()
            self._session.edit("unit", lambda analysis: replace(analysis, unit=unit))

    def _set_optional(self, role: str) -> None:
        table, name = self._session.table, self.optional[role].value
        if not table or name not in (None, *table.names):
            return  # It stands for the several columns of an item.
        step = f"choice of {_OPTIONAL[role][0]} column"
        if role == "date_column":
            self._session.edit(step, partial(with_date, table, date=name), heavy=True)
        else:
            self._session.edit(step, lambda analysis: analysis.with_columns({role: name}))


def _with_actual(table: Table, column: str, analysis: Analysis) -> Analysis:
    """A unit that came from the old column goes with it; one that the user typed stays."""
    is_from_file = analysis.unit == table.unit(analysis.actual) and column not in analysis.predicted
    return replace(analysis.with_actual(column), unit=table.unit(column) if is_from_file else analysis.unit)
