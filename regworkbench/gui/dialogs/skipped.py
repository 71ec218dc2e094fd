"""The rows that could not be scored, each as typed and with the reason."""

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from regworkbench import words
from regworkbench.analysis.results import Results
from regworkbench.analysis.skipped import Skipped, find_skipped
from regworkbench.arrays import Rows
from regworkbench.gui.dialogs.dialog import Dialog
from regworkbench.gui.panels.item_table import Field, ItemTable
from regworkbench.gui.panels.row_table import row_field
from regworkbench.gui.session import Session
from regworkbench.gui.widgets import button, label


class SkippedDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, results: Results) -> None:
        super().__init__(parent, "Skipped rows")
        self._session, self._table = session, results.table
        self.rows = ItemTable("Skipped rows", "Listing them…")
        if len(results.table.total_rows) and not results.analysis.totals_are_data:
            self.buttons.addButton(
                button("Put the total back", self._put_back), QDialogButtonBox.ButtonRole.ActionRole
            )
        text = f"{words.counted(results.counts.skipped, 'row')} could not be scored. Your file is unchanged."
        self.arrange(label(text), self.rows, letters=110, lines=26)
        self.finished.connect(lambda: session.jobs.drop("skipped"))
        session.jobs.run("skipped", lambda _: find_skipped(results), self._show)

    def _show(self, skipped: Skipped) -> None:
        def reasons(rows: Rows) -> list[str]:
            return [skipped.reasons[code] for code in skipped.codes[skipped.rows.searchsorted(rows)].tolist()]

        typed = Field("As typed", lambda rows: [*map(self._table.row_text, rows.tolist())])
        self.rows.show_items([row_field(self._table), Field("Reason", reasons, 40), typed], skipped.rows)

    def _put_back(self) -> None:
        self.accept()
        self._session.score_totals(True)
