"""Commands on rows: exclude, restore, give reasons, correct, suggest outliers and filter.

Dialogs load when wanted.
"""

from dataclasses import replace

import numpy as np

from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.exclusions import NO_ROWS
from regworkbench.errors import UserError
from regworkbench.gui.controllers.controller import Controller
from regworkbench.gui.dialogs.correctable import ask_correction
from regworkbench.gui.dialogs.reason import ReasonDialog


class Excluding(Controller):
    def exclude(self) -> None:
        if results := self.session.results:
            rows = self.session.selection
            self.deselect()
            self.session.exclude(rows[results.basis.eligible[rows]])

    def restore(self) -> None:
        rows = self.session.selection
        self.deselect()
        self.session.restore(rows)

    def restore_all(self) -> None:
        self.session.edit("restore all", Analysis.restoring_all)

    def deselect(self) -> None:
        self.session.select(NO_ROWS)

    def ask_reason(self) -> None:
        """Ask for one reason: for the selected exclusions, or else those without one, or else all."""
        if not (results := self.session.results):
            return
        exclusions, selection = results.analysis.exclusions, self.session.selection
        choices = selection[exclusions.holds(selection)], exclusions.rows[np.equal(exclusions.reasons, "")]
        if len(rows := next((each for each in choices if len(each)), exclusions.rows)):
            ReasonDialog(self.window, results, rows, lambda text: self.session.give_reason(rows, text)).open()
        else:
            self.context.explain(
                UserError("No whole total is excluded. Stop adding up to see the excluded rows.")
            )

    def correct(self) -> None:
        if self.session.results and self.session.results.roll_up:
            self.context.explain(
                UserError("A total cannot be corrected. Stop adding up, and correct its row.")
            )
        elif len(selection := self.session.selection) == 1:
            ask_correction(self.window, self.session, int(selection[0]))
        else:
            text = "Select one row first, by clicking it in a list. You can also right-click its point."
            self.context.explain(UserError(text))

    def take_back_corrections(self) -> None:
        self.session.edit("removal of all corrections", lambda analysis: replace(analysis, corrections=()))

    def edit_missing(self) -> None:
        from regworkbench.gui.dialogs.missing import MissingDialog

        if results := self.session.source:
            MissingDialog(self.window, self.session, results.analysis).open()

    def suggest(self) -> None:
        from regworkbench.gui.dialogs.suggest import SuggestDialog

        SuggestDialog(self.window, self.context).open()

    def list_skipped(self) -> None:
        from regworkbench.gui.dialogs.skipped import SkippedDialog

        if results := self.session.source:
            SkippedDialog(self.window, self.context, results).open()

    def edit_filter(self, column: str | None = None) -> None:
        from regworkbench.gui.dialogs.filter import FilterDialog

        if results := self.session.source:
            FilterDialog(self.window, self.context, results, column).open()
