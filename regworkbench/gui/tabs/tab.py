"""What the pages in the middle of the window have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSplitter, QWidget

from regworkbench.analysis.results import Results
from regworkbench.gui.core.panel import Panel
from regworkbench.gui.widgets.layouts import column
from regworkbench.insights.checks.evidence import Evidence


class Tab(Panel):
    title: str

    def refresh(self, results: Results) -> None:
        """For a page whose parts follow the results by themselves, there is nothing more to do."""

    def show_evidence(self, evidence: Evidence) -> None:
        """Set the page's own pickers so that it shows what a finding is about."""

    def arrange(self, controls: QLayout, body: QWidget) -> None:
        controls.setContentsMargins(8, 8, 8, 8)
        layout = column(controls, spacing=0)
        layout.addWidget(body, 1)
        self.setLayout(layout)

    def split(self, name: str, shares: dict[QWidget, int], upright: bool = True) -> QSplitter:
        splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
        splitter.setObjectName(name)
        splitter.setChildrenCollapsible(False)
        for part in shares:
            splitter.addWidget(part)
        splitter.setSizes([share * 100 for share in shares.values()])
        splitter.restoreState(self.context.settings.state(f"layout/{name}"))
        return splitter
