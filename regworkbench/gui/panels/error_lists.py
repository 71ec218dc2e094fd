"""The lists under the plots: the largest errors, the excluded rows and the corrected values."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget

from regworkbench import words
from regworkbench.analysis.corrections import Correction
from regworkbench.analysis.residuals.error_scale import is_in_percent, without_percentage
from regworkbench.analysis.residuals.largest import LargestErrors, largest_errors, rows_to_rank
from regworkbench.analysis.results import Results, RowStatus
from regworkbench.analysis.wording.audit import Change, changes, rows_of, value_text
from regworkbench.analysis.wording.naming import SOURCE_HEADER, has_source_cells
from regworkbench.arrays import Integers
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import scan_cost
from regworkbench.gui.core.panel import Panel
from regworkbench.gui.dialogs.correctable import CorrectableTable
from regworkbench.gui.panels.row_table import RowTable
from regworkbench.gui.widgets.buttons import Link
from regworkbench.gui.widgets.fields import name_fields, source_fields, through, value_fields
from regworkbench.gui.widgets.item_model import Field
from regworkbench.gui.widgets.layouts import column, holder, row
from regworkbench.gui.widgets.text import label, set_text

_EXCLUSION_LINKS = {"reason": "Give a reason…", "restore": "Restore", "restore_all": "Restore all"}
_CORRECTION_LINKS = {"uncorrect": "Take back all"}


class LargestErrorsList(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = RowTable(context, "Largest errors")
        self._found: LargestErrors | None = None
        self._unranked = label(quiet=True)
        self._unranked.setContentsMargins(6, 2, 6, 2)
        self._unranked.hide()
        self.setLayout(column(self.table, self._unranked, spacing=0))

    def reset(self) -> None:
        self.jobs.drop(self)
        self._found = None
        self.table.show_items([], range(0))

    def refresh(self, results: Results) -> None:
        known = self._found
        cost = scan_cost(rows_to_rank(results, known))
        self.jobs.run(self, lambda _: largest_errors(results, known), self._show, cost=cost)

    def _show(self, found: LargestErrors) -> None:
        self._found, results = found, found.results
        fields = [*value_fields(results, results), *source_fields(results)]
        self.table.show_items(fields, found.rows)
        set_text(self._unranked, without_percentage(results) if is_in_percent(results) else "")


class ExcludedList(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = RowTable(context, "Excluded rows", "Nothing is excluded. Click a point to exclude it.")
        self.setLayout(column(self.table))

    def reset(self) -> None:
        self.table.show_items([], range(0))

    def refresh(self, results: Results) -> None:
        exclusions = results.analysis.exclusions
        reasons = Field(
            "Reason", lambda rows: [*map(exclusions.reason, rows.tolist())], edit=self._give_reason
        )
        fields = [*value_fields(results, results.unexcluded), reasons, *source_fields(results)]
        # An exclusion stands even while its row is skipped or filtered out.
        self.table.show_items(
            fields,
            exclusions.rows,
            is_faded=lambda row: results.statuses(np.array([row]))[0] != RowStatus.EXCLUDED,
        )

    def _give_reason(self, row: int, reason: str) -> None:
        self.session.give_reason(np.array([row]), reason.strip())


class CorrectedList(Panel):
    """Its items are places among the corrections, since a row can have several."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table = CorrectableTable(self.session, "Corrected values")
        self.table.chosen.connect(self._select)
        self._corrections: tuple[Correction, ...] = ()
        self.table.cell_of = lambda item, _: (self._corrections[item].row, self._corrections[item].column)
        self.setLayout(column(self.table))

    def reset(self) -> None:
        self.table.show_items([], range(0))

    def refresh(self, results: Results) -> None:
        results = results.source
        corrections = self._corrections = results.analysis.corrections

        def field(header: str, text: Callable[[Change], str], letters: int, is_figure: bool = False) -> Field:
            def texts(items: Integers) -> list[str]:
                return [*map(text, changes(results, [corrections[item] for item in items.tolist()]))]

            return Field(header, texts, letters, is_figure)

        def address(change: Change) -> str:
            return results.table.addresses(change.column, [change.row])[0]

        fields = [
            *through(rows_of(corrections), name_fields(results)),
            field("Column", lambda each: each.column, 10),
            field("Was", lambda each: value_text(each.was), 8, is_figure=True),
            field("Now", lambda each: value_text(each.now), 8, is_figure=True),
            *(
                [replace(field(SOURCE_HEADER, address, 11), is_whole=True)]
                if has_source_cells(results)
                else []
            ),
            field("Reason", Change.reason_text, 14),
        ]
        self.table.show_items(
            fields,
            range(len(corrections)),
            is_faded=lambda item: bool(changes(results, [corrections[item]])[0].remark),
        )

    def _select(self, item: int) -> None:
        if self.session.results and not self.session.results.roll_up:
            self.session.select(rows_of([self._corrections[item]]))


class ErrorLists(QTabWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(documentMode=True)
        self._session, commands = context.session, context.commands
        self.largest, self.excluded = LargestErrorsList(context), ExcludedList(context)
        self.corrected = CorrectedList(context)
        self.addTab(self.largest, "Largest errors")
        self.addTab(self.excluded, "Excluded")
        self.setTabVisible(self.addTab(self.corrected, "Corrected"), False)
        self.tabBar().setAccessibleName("Lists of rows")
        texts = _EXCLUSION_LINKS | _CORRECTION_LINKS
        self._links = {name: Link(text, commands[name].trigger) for name, text in texts.items()}
        for name, link in self._links.items():
            link.setEnabled(commands[name].isEnabled())
            commands[name].enabledChanged.connect(link.setEnabled)
        self.setCornerWidget(holder(row(*self._links.values(), 6, spacing=14, margin=2)))
        self.currentChanged.connect(self._offer_links)
        self._session.changed.connect(self._count)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_links()
        super().resizeEvent(event)

    def _offer_links(self) -> None:
        """Show the current list's links, if they fit beside the tabs. The Edit menu has them too."""
        offered = _CORRECTION_LINKS if self.currentWidget() is self.corrected else _EXCLUSION_LINKS
        room = self.width() - self.tabBar().sizeHint().width() - 4 * self.fontMetrics().height()
        for name, link in self._links.items():
            if name in offered:
                room -= link.sizeHint().width() + 14
            link.setVisible(name in offered and room > 0)

    def _count(self) -> None:
        results, tab = self._session.results, self.indexOf(self.corrected)
        excluded = len(results.analysis.exclusions) if results else 0
        corrected = len(results.source.analysis.corrections) if results else 0
        self.setTabText(self.indexOf(self.excluded), f"Excluded ({words.count(excluded)})")
        if (text := f"Corrected ({words.count(corrected)})") != self.tabText(tab):
            if not corrected and self.currentIndex() == tab:
                self.setCurrentWidget(self.largest)
            self.setTabText(tab, text)
            self.setTabVisible(tab, bool(corrected))
            self._offer_links()
