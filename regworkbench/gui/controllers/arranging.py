"""Change the table under the analysis, as one undo step: add files, rearrange it, or take back a guess."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from regworkbench.analysis.choices import OVERRIDES, Analysis
from regworkbench.analysis.defaults import with_structure
from regworkbench.analysis.filters import parse_condition
from regworkbench.analysis.results import Results
from regworkbench.errors import UserError
from regworkbench.gui.callbacks import do_nothing
from regworkbench.gui.controllers.controller import Controller
from regworkbench.gui.controllers.document import Document
from regworkbench.gui.controllers.opening import Opening
from regworkbench.gui.core.context import Context
from regworkbench.gui.widgets.messages import Answer, ask, choose_files, warn
from regworkbench.progress import Progress, part_of
from regworkbench.project import loading
from regworkbench.project.loading import Loaded
from regworkbench.tables import SUFFIXES, Ambiguous, Guess, Input, ReadOptions, Step, Table, guess_columns
from regworkbench.tables.steps.append import Append
from regworkbench.tables.steps.pivot import Pivot
from regworkbench.tables.steps.plan import plan_addition, plan_append, plan_join
from regworkbench.tables.steps.suggest import arranged

if TYPE_CHECKING:
    from regworkbench.gui.dialogs.step_forms import Plan

Planner = Callable[[Table, Table], Step]


class Arranging(Controller):
    def __init__(self, window: QWidget, context: Context, document: Document, opening: Opening) -> None:
        super().__init__(window, context)
        self._document, self._opening = document, opening

    def arrange(self, first: "Plan | None" = None) -> None:
        from regworkbench.gui.dialogs.arrange import ArrangeDialog

        def use(arrangement: Table) -> None:
            if arrangement is not table:
                self._change("arrangement of the data", lambda _: arrangement)

        if table := self.session.table:
            ArrangeDialog(self.window, self.context, self._document.files, table, use, first).open()

    def edit_structure(self) -> None:
        if results := self.session.source:
            table = results.table
            from regworkbench.gui.dialogs.structure import StructureDialog

            StructureDialog(
                self.window,
                results,
                lambda chosen: self.session.edit(
                    "change to what a row is",
                    lambda analysis: with_structure(table, analysis, chosen),
                    heavy=True,
                ),
            ).open()

    def join(self) -> None:
        self._choose_files("Choose the files of predictions", plan_join)

    def append(self) -> None:
        self._choose_files("Choose the files to add below", plan_append)

    def _choose_files(self, title: str, plan: Planner) -> None:
        choose_files(
            self.window, title, self.settings.last_folder(), SUFFIXES, partial(self.add_files, plan=plan)
        )

    def add_files(self, paths: Sequence[Path], plan: Planner = plan_addition) -> None:
        """Add each file in turn, at once if it is clear how, and otherwise through the Arrange dialog."""
        if not (paths and (table := self.session.table)):
            return
        files, path = self._document.files, paths[0]

        def work(options: ReadOptions, progress: Progress) -> Table | Step:
            other = arranged(
                files.open(path, options, part_of(progress, 0, 0.6)), files.read, with_sheets=False
            )
            step = plan(table, other)
            try:
                return step.apply(table, files.read, part_of(progress, 0.6, 1))
            except UserError:
                return step

        def done(outcome: Table | Step) -> None:
            if isinstance(outcome, Table):
                self._change(
                    f"addition of {path.name}", lambda _: outcome, partial(self.add_files, paths[1:], plan)
                )
                return
            self.arrange(lambda _table, _read: outcome)
            if rest := paths[1:]:
                self.context.say(f"Not added yet: {', '.join(each.name for each in rest)}")

        self._opening.read(path, work, ReadOptions(), done)

    def review(self) -> None:
        """Show how the first file was read, and read it again as the user says."""
        if (table := self.session.table) and (origin := self._origin(table)):
            from regworkbench.gui.dialogs.reading import ReadingDialog

            ReadingDialog(
                self.window, self.jobs, origin, table.asked, partial(self._read_again, table)
            ).open()

    def _origin(self, table: Table) -> loading.Origin | None:
        if (origin := self._document.files.origin(table.source)) is None:
            warn(self.window, loading.not_found(table.source))
        return origin

    def _read_again(self, table: Table, options: ReadOptions) -> None:
        files, old = self._document.files, self.session.source

        def work(options: ReadOptions, progress: Progress) -> Loaded:
            fresh = loading.read_again(table, {}, options, files, part_of(progress, 0, 0.8))
            return loading.after_change(old, fresh, part_of(progress, 0.8, 1))

        def done(loaded: Loaded) -> None:
            new = loaded.table
            if change := loading.change_of_data(table, new):
                self._opening.show_as_new_data(old, replace(loaded, files=files), change)
            elif (new.asked, new.names) != (table.asked, table.names):
                self._adopt("change to how the file is read", old, loaded)

        if origin := self._origin(table):
            self._opening.read(origin, work, options, done)

    def list_guesses(self) -> None:
        from regworkbench.gui.dialogs.guesses import GuessesDialog

        GuessesDialog(self.window, self.session.guesses, self.reverse).open()

    def reverse(self, guess: Guess) -> None:
        """Take back one of the program's guesses."""
        if not (table := self.session.table):
            return
        label, files = "reversal of a guess", self._document.files
        if change := _change_of_analysis(table, guess):
            self.session.edit(label, change)
        elif (steps := _steps_after(table, self.session.source, guess)) is not None:
            self._change(label, partial(loading.with_steps, table, steps, files))
        elif guess.setting in ("decimal", "day_first"):
            self._change(label, lambda _: table.with_option(guess.setting, guess.value))
        else:
            self._read_again(table, _with_option(table.asked, guess))

    def explain(self, error: UserError, retry: Callable[[], object] = do_nothing) -> None:
        """Say why something could not be done or, for a column that reads two ways, ask which is meant."""
        table = self.session.table
        if not (isinstance(error, Ambiguous) and table):
            warn(self.window, str(error))
            return

        def settled(value: object, _: Progress) -> Table:
            guess_columns(other := table.with_option(error.option, value))
            return other

        def use(other: Table) -> None:
            self.session.use_table(other)
            retry()

        def answer(value: object) -> None:
            if self.session.table is table:
                self.jobs.run("open", partial(settled, value), use, label="Reading")

        answers = [Answer(reading.label, partial(answer, reading.value)) for reading in error.readings]
        ask(self.window, str(error), *answers, Answer("Cancel"))

    def _change(
        self, label: str, make: Callable[[Progress], Table], then: Callable[[], object] = do_nothing
    ) -> None:
        """Put the table that `make` gives in place of the open one, with as much of the set-up as fits it."""
        old = self.session.source

        def work(progress: Progress) -> Loaded:
            return loading.after_change(old, make(part_of(progress, 0, 0.7)), part_of(progress, 0.7, 1))

        def refuse(error: UserError) -> None:
            is_unclear = isinstance(error, Ambiguous)
            warn(
                self.window,
                f"{error} Say which under “How this file was read”." if is_unclear else str(error),
            )

        self.jobs.run(
            "open", work, partial(self._adopt, label, old, then=then), failed=refuse, label="Arranging"
        )

    def _adopt(
        self, label: str, old: Results | None, loaded: Loaded, then: Callable[[], object] = do_nothing
    ) -> None:
        """Asks first if an exclusion, a correction or a filter would not come along."""

        def go_on(chosen: Loaded = loaded) -> None:
            self.session.change_table(label, chosen.table, chosen.results)
            then()

        if old is not self.session.source or self.session.is_pending:  # it was edited meanwhile
            self._change(label, lambda _: loaded.table, then)
        elif old and loaded.carried and not loaded.carried.is_whole:
            from regworkbench.gui.dialogs.carry_over import CarryOverDialog

            CarryOverDialog(self.window, old, loaded, go_on).open()
        elif old and not loaded.carried and (old.analysis.exclusions or old.analysis.corrections):
            text = (
                "The table then has other rows or columns, "
                "and starts without your exclusions and corrections."
            )
            ask(
                self.window,
                text,
                Answer("Continue", go_on),
                Answer("Cancel"),
                detail="Undo brings them back.",
            )
        else:
            go_on()


def _change_of_analysis(table: Table, guess: Guess) -> Callable[[Analysis], Analysis] | None:
    """The edit that reverses a guess about rows, values or models. None for a guess about the table."""
    text = str(guess.value)
    changes: dict[str, Callable[[Analysis], Analysis]] = {
        "add_model": lambda analysis: analysis.with_models((*analysis.predicted, text)),
        "drop_model": lambda analysis: analysis.without_model(text),
        "filter": lambda analysis: analysis.with_filter(parse_condition(table, text, analysis.actual)),
        "missing": lambda analysis: replace(analysis, missing_codes=()),
    }
    for override in OVERRIDES:
        changes[override] = partial(Analysis.overriding, override=override, is_on=bool(guess.value))
    return changes.get(guess.setting)


def _steps_after(table: Table, results: Results | None, guess: Guess) -> list[Step] | None:
    """The table's steps once a guess about them, or about one of their files, is reversed. Otherwise None."""
    if guess.setting == "as_is":
        return []
    if guess.setting == "model_column" and results:
        return [
            *table.steps,
            Pivot(str(guess.value), results.analysis.model.column, (), results.analysis.actual),
        ]
    if guess.setting == "repeats":
        changed: dict[str, Any] = {"repeats": guess.value}
        return [
            replace(step, **changed) if isinstance(step, Append) and step.other.name == guess.file else step
            for step in table.steps
        ]

    def reread(other: Input) -> Input:
        return (
            replace(other, options=_with_option(other.options, guess)) if other.name == guess.file else other
        )

    return [step.with_inputs(reread) for step in table.steps] if guess.file else None


def _with_option(options: ReadOptions, guess: Guess) -> ReadOptions:
    changed: dict[str, Any] = {guess.setting: guess.value}
    return replace(options, **changed)
