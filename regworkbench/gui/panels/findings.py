"""The most important findings, each with a way to its evidence, and the rest on request."""

from functools import partial

from PySide6.QtWidgets import QWidget

from regworkbench.analysis.residuals.error_scale import is_in_percent
from regworkbench.gui.core.context import Context
from regworkbench.gui.widgets.buttons import Link
from regworkbench.gui.widgets.fold import Fold
from regworkbench.gui.widgets.layouts import STRETCH, clear, column, holder, row
from regworkbench.gui.widgets.text import label
from regworkbench.insights.checks.evidence import Finding

_SHOWN_AT_FIRST = 3


class Findings(Fold):
    def __init__(self, context: Context) -> None:
        self._first, self._others = column(spacing=10), column(spacing=10)
        self._more = Fold("", holder(self._others))
        self.content = holder(column(self._first, self._more, spacing=6))
        super().__init__("Findings", self.content)
        self.heading.setChecked(True)
        self._clear()
        self._session, self._show_evidence = context.session, context.show_evidence
        self._in_percent = context.commands["in_percent"]
        self._session.changed.connect(self._refresh)
        self._session.digest_changed.connect(self._refresh)
        self._session.rows_replaced.connect(self._clear)

    def _clear(self) -> None:
        clear(self._first)
        clear(self._others)
        self._more.hide()

    def _refresh(self) -> None:
        found = self._session.digest
        self.content.setEnabled(found is not None)
        if found is None:
            self.heading.setText("Findings (…)")
            return
        from regworkbench.insights.checks.findings import listed  # loaded by now, with the digest

        self._clear()
        digest = self._session.ready_digest
        findings = listed(digest.findings) if digest else []
        self.heading.setText(f"Findings ({len(findings)})" if digest else "Findings")
        for place, finding in enumerate(findings):
            (self._first if place < _SHOWN_AT_FIRST else self._others).addWidget(self._entry(finding))
        if others := findings[_SHOWN_AT_FIRST:]:
            self._more.heading.setText(f"{len(others)} more")
            self._more.show()
        if not findings:
            text = "The checks found nothing to point out." if digest else str(found)
            self._first.addWidget(label(text, quiet=True))

    def _entry(self, finding: Finding) -> QWidget:
        link = Link("Show me", partial(self._show_evidence, finding.evidence))
        link.setAccessibleDescription(finding.text)
        links, results = [link], self._session.results
        if finding.evidence.suits_percent and results and not is_in_percent(results):
            links.append(Link("Show errors in percent", self._in_percent.trigger))
        text = label(finding.text, quiet=not finding.warning)
        return holder(column(text, row(*links, STRETCH, spacing=14), spacing=0))
