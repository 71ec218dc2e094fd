"""Export, print and copy. The writers load only when one is wanted."""

import math
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from regworkbench import words
from regworkbench.gui.controllers.controller import Controller
from regworkbench.gui.controllers.document import Document
from regworkbench.gui.core.context import Context
from regworkbench.gui.widgets.messages import Answer, ask, choose_target, warn
from regworkbench.progress import Progress
from regworkbench.project.work import ReportDetails

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

    from regworkbench.report.document import Report
    from regworkbench.report.export import Format


class Sharing(Controller):
    def __init__(self, window: QWidget, context: Context, document: Document) -> None:
        super().__init__(window, context)
        self._document = document

    def export(self) -> None:
        from regworkbench.gui.dialogs.export import ExportDialog

        def choose_where(kind: "Format", details: ReportDetails) -> None:
            self._document.set_details(details)
            suggestion = self._document.suggested_path(f" {kind.file_name}{kind.suffix}")
            choose_target(self.window, "Export report", suggestion, kind.name, partial(self.export_to, kind))

        if self._is_free():
            ExportDialog(self.window, self._report(), self.jobs, choose_where).open()

    def export_to(self, kind: "Format", path: Path) -> None:
        from regworkbench.report.export import export

        if self.session.is_pending:  # the last edit belongs in the report
            QTimer.singleShot(50, self, partial(self.export_to, kind, path))
            return

        def offer(_: None) -> None:
            show = Answer("Open it", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
            ask(
                self.window,
                f"Saved {path.name} in {path.parent}",
                show,
                Answer("Close"),
                icon=QMessageBox.Icon.Information,
            )

        work = partial(export, self._report(), path, kind, project=self._document.project)
        self.jobs.run("export", work, offer, label=f"Writing {path.name}")

    def print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from regworkbench.report.locale import paper_size

        if not self._is_free():
            return
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(paper_size())
        printer.setDocName(self._document.suggested_path(" report").name)
        dialog = QPrintDialog(printer, self.window)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        is_accepted = dialog.exec()  # on a Mac with no printer, show() and open() do nothing
        dialog.deleteLater()
        if is_accepted and self.session.results:
            self.print_on(printer)

    def print_on(self, printer: "QPrinter") -> None:
        from regworkbench.report.pages import print_report
        from regworkbench.saving import check_target

        report, project, file = self._report(), self._document.project, printer.outputFileName()

        def work(progress: Progress) -> None:
            if file:
                check_target(Path(file), report.results.table.sources, project)
            print_report(report, printer, progress)

        printer.setFullPage(True)
        self.jobs.run(
            "export",
            work,
            lambda _: self.context.say("Sent to the printer"),
            label="Printing",
            # “Open in Preview” opens the file as soon as the event loop runs again.
            cost=0 if sys.platform == "darwin" and file else math.inf,
        )

    def copy_metrics(self) -> None:
        from regworkbench.report.clipboard import metrics_to_paste

        def put(forms: tuple[str, str]) -> None:
            content = QMimeData()
            content.setText(forms[0])
            content.setHtml(forms[1])
            QGuiApplication.clipboard().setMimeData(content)
            self.context.say("Copied the metrics")

        if results := self.session.results:
            self.jobs.run("copy", lambda _: metrics_to_paste(results), put, label="Copying")

    def copy_rows(self) -> None:
        from regworkbench.report.clipboard import rows_to_paste

        def put(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.context.say(f"Copied {words.counted(len(rows), 'row')}")

        results, rows = self.session.results, self.session.selection
        if results:
            self.jobs.run("copy", lambda _: rows_to_paste(results, rows), put, label="Copying")

    def _is_free(self) -> bool:
        if "export" in self.jobs.running:
            warn(
                self.window,
                "Another report is still being written. Wait for it, or cancel it in the status bar.",
            )
        return "export" not in self.jobs.running

    def _report(self) -> "Report":
        from regworkbench.report.document import Report

        results = self.session.results
        assert results
        return Report(results, self._document.details, self.session.ready_digest)
