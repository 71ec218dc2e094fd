"""The window while a table is open: columns on the left, pages in the middle, metrics on the right."""

from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget

from regworkbench.analysis.exclusions import NO_ROWS
from regworkbench.gui.core.context import Context
from regworkbench.gui.panels.columns import ColumnsPanel
from regworkbench.gui.panels.metrics import MetricsPanel
from regworkbench.gui.panels.notices import Notices
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.gui.tabs.offered import HAS_CONTENT
from regworkbench.gui.tabs.overview import Overview
from regworkbench.gui.tabs.tab import Tab
from regworkbench.gui.tabs.unchosen import Unchosen
from regworkbench.gui.widgets.layouts import column, holder, scrolling
from regworkbench.insights.checks.evidence import Evidence

AnyTab = TypeVar("AnyTab", bound=Tab)
_TITLES = [*HAS_CONTENT]
_IDLE_CHECK_MS = 100


class Workspace(QSplitter):
    def __init__(self, context: Context) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.setObjectName("workspace")
        self._context, self._session = context, context.session
        self._pages: dict[type[Tab], Tab] = {}
        self.columns = ColumnsPanel(context)
        self.notices = Notices(context)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Pages")
        self._frames = {title: column() for title in _TITLES}
        for title, frame in self._frames.items():
            self.tabs.addTab(holder(frame), title)
        self.tabs.currentChanged.connect(self._build_page)
        self._middle = QStackedWidget()
        self._middle.addWidget(Unchosen(context))
        self._middle.addWidget(holder(column(self.notices, self.tabs, spacing=0)))
        self.metrics = MetricsPanel(context)
        letter = self.fontMetrics().horizontalAdvance("0")
        self._sides = scrolling(self.columns), scrolling(self.metrics)
        for part, letters in zip((self._sides[0], self._middle, self._sides[1]), (22, 50, 32), strict=True):
            part.setMinimumWidth(min(letter * letters, 10 * letters))
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes([min(letter * 28, 230), 700, min(letter * 38, 340)])
        self.restoreState(context.settings.state("layout/workspace"))
        self._session.opened.connect(self._start_afresh)
        self._session.changed.connect(self._offer_pages)
        if self._session.table:  # it was opened just now
            self._start_afresh()

    @property
    def overview(self) -> Overview:
        return self.page(Overview)

    def page(self, kind: type[AnyTab]) -> AnyTab:
        """The page of this kind, built when first wanted, so that unopened pages cost nothing."""
        if kind not in self._pages:
            self._pages[kind] = kind(self._context)
            self._frames[kind.title].addWidget(self._pages[kind])
            self._pages[kind].show()
        page = self._pages[kind]
        assert isinstance(page, kind)
        return page

    def build_ahead(self) -> None:
        """Build the page with the most plots, which takes too long to build and fill in one step."""
        if self._context.jobs.running:  # beside them it would take several times as long
            QTimer.singleShot(_IDLE_CHECK_MS, self, self.build_ahead)
        else:
            self._build_page(_TITLES.index("Over time"))

    def show_page(self, kind: type[AnyTab]) -> AnyTab:
        self.tabs.setTabVisible(_TITLES.index(kind.title), True)
        self.tabs.setCurrentIndex(_TITLES.index(kind.title))
        return self.page(kind)

    def show_overview(self) -> None:
        self.show_page(Overview)

    def turn_page(self, step: int) -> None:
        offered = [index for index in range(self.tabs.count()) if self.tabs.isTabVisible(index)]
        self.tabs.setCurrentIndex(offered[(offered.index(self.tabs.currentIndex()) + step) % len(offered)])

    def show_evidence(self, evidence: Evidence) -> None:
        from regworkbench.gui.tabs.kinds import PAGE_OF_VIEW

        self.show_page(PAGE_OF_VIEW.get(evidence.view, Overview)).show_evidence(evidence)
        self.fit()
        rows = NO_ROWS if evidence.rows is None else evidence.rows
        self._session.find_and_select(lambda: np.sort(rows), size=len(rows))
        if evidence.view == "columns":
            self.columns.predicted.setFocus()
            self.columns.predicted.showPopup()

    def fit(self) -> None:
        for pane in self.findChildren(PlotPane):
            if pane.isVisible():
                pane.fit()

    def remember_layout(self) -> None:
        for splitter in (self, *self.findChildren(QSplitter)):
            self._context.settings.setValue(f"layout/{splitter.objectName()}", splitter.saveState())

    def _start_afresh(self) -> None:
        self.show_overview()
        (self.overview.residuals.view if self._session.results else self.columns.actual).setFocus()

    def _build_page(self, index: int) -> None:
        from regworkbench.gui.tabs.kinds import PAGE_OF_TITLE

        self.page(PAGE_OF_TITLE[_TITLES[index]])

    def _offer_pages(self) -> None:
        results = self._session.results
        self._middle.setCurrentIndex(bool(results))
        self._sides[1].setVisible(bool(results))
        for index, has_content in enumerate(HAS_CONTENT.values() if results else ()):
            wanted = index == self.tabs.currentIndex() or bool(results and has_content(results))
            if wanted != self.tabs.isTabVisible(index):
                self.tabs.setTabVisible(index, wanted)
