"""Builds the session, the controllers and the workspace, and connects them. Only `window` imports it."""

import gc
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QMainWindow, QMessageBox, QStackedWidget

from regworkbench.analysis.residuals.error_scale import is_in_percent, suits_percent
from regworkbench.figures.scales import suits_log_axes
from regworkbench.gui.callbacks import do_nothing
from regworkbench.gui.commands import COMMANDS, TOOLS, Need
from regworkbench.gui.controllers.arranging import Arranging
from regworkbench.gui.controllers.document import Document
from regworkbench.gui.controllers.excluding import Excluding
from regworkbench.gui.controllers.opening import Opening
from regworkbench.gui.controllers.renewing import Renewing
from regworkbench.gui.controllers.scaling import Scaling
from regworkbench.gui.controllers.sharing import Sharing
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import STARTING, Jobs
from regworkbench.gui.core.session import Session
from regworkbench.gui.core.settings import Settings
from regworkbench.gui.dialogs.adding_up import ask_what_to_add_up_by
from regworkbench.gui.dialogs.choose_metrics import ChooseMetrics
from regworkbench.gui.panels.status_line import StatusLine
from regworkbench.gui.plot.colour_menu import ColourMenu, columns_to_colour_by
from regworkbench.gui.widgets.text import literal

if TYPE_CHECKING:
    from regworkbench.gui.workspace import Workspace

_NEEDED_LATER = (
    "regworkbench.project.recovery",
    "regworkbench.gui.tabs.kinds",
    "regworkbench.gui.dialogs.export",
)
"""Too slow to import on the UI thread, and not worth holding up the first plots for."""


class Bench(QObject):
    def __init__(
        self,
        window: QMainWindow,
        pages: QStackedWidget,
        jobs: Jobs,
        settings: Settings,
        commands: Mapping[str, QAction],
    ) -> None:
        """`pages` starts with the welcome page, and gets the workspace when that is built."""
        super().__init__(window)
        self._window, self._pages = window, pages
        self.session = session = Session(jobs, self)
        self.context = context = Context(
            session,
            jobs,
            settings,
            commands,
            say=lambda text: self.status.say(text),
            explain=lambda error: self.arranging.explain(error),
            reverse_guess=lambda guess: self.arranging.reverse(guess),
            edit_filter=lambda column: self.excluding.edit_filter(column),
            show_overview=lambda: self.workspace.show_overview(),
            show_evidence=lambda evidence: self.workspace.show_evidence(evidence),
            project_file=lambda: self.document.project,
        )
        self.status: StatusLine = StatusLine(context)
        window.statusBar().addWidget(self.status, 1)
        self.document: Document = Document(window, context)
        self.opening = Opening(window, context, self.document)
        self.arranging: Arranging = Arranging(window, context, self.document, self.opening)
        self.renewing = Renewing(window, context, self.document, self.opening)
        self.excluding: Excluding = Excluding(window, context)
        self.sharing = Sharing(window, context, self.document)
        self.scaling = Scaling(window, context)
        commands["colour"].setMenu(ColourMenu(window, context))
        self.handlers = self._bind_commands()
        self.document.outdated.connect(self.opening.open)
        self.opening.more_tables_dropped.connect(self.arranging.add_files)
        self.opening.started.connect(self._build_workspace_soon)
        session.opened.connect(self._show_page)
        for signal in (
            session.changed,
            session.pending_changed,
            session.selection_changed,
            session.guesses_changed,
        ):
            signal.connect(self._enable_commands)
        session.refused.connect(self.arranging.explain)
        jobs.refused.connect(self.arranging.explain)

    @cached_property
    def workspace(self) -> "Workspace":
        from regworkbench.gui.workspace import Workspace

        workspace = Workspace(self.context)
        self._pages.addWidget(workspace)
        gc.freeze()  # a full collection would otherwise walk every imported module, in the middle of a click
        return workspace

    def prepare(self) -> None:
        """Build the workspace now, and once a table is shown, what would stall the window on first use."""

        def prepare_the_rest() -> None:
            self.context.jobs.run(
                "import",
                lambda _: [*map(import_module, _NEEDED_LATER)],
                lambda _: workspace.build_ahead(),
                can_wait=True,
            )

        workspace = self.workspace
        self.context.jobs.run(STARTING, do_nothing, lambda _: workspace.overview)  # in a step of its own
        self.session.opened.connect(prepare_the_rest, Qt.ConnectionType.SingleShotConnection)

    def close(self) -> None:
        if "workspace" in vars(self):
            self.workspace.remember_layout()
        self.document.close()

    def _bind_commands(self) -> dict[str, Callable[[], object]]:
        """The handler of each command in `commands`, but for submenus and the window's own."""
        return {
            "open": self.opening.choose,
            "save": self.document.save,
            "save_as": self.document.save_as,
            "export": self.sharing.export,
            "print": self.sharing.print,
            "close": self.opening.close,
            "undo": self.session.undo,
            "redo": self.session.redo,
            "copy_rows": self.sharing.copy_rows,
            "copy": self.sharing.copy_metrics,
            "paste": self.opening.paste,
            "exclude": self.excluding.exclude,
            "reason": self.excluding.ask_reason,
            "restore": self.excluding.restore,
            "restore_all": self.excluding.restore_all,
            "suggest": self.excluding.suggest,
            "correct": self.excluding.correct,
            "uncorrect": self.excluding.take_back_corrections,
            "deselect": self.excluding.deselect,
            "reading": self.arranging.review,
            "guesses": self.arranging.list_guesses,
            "skipped": self.excluding.list_skipped,
            "missing": self.excluding.edit_missing,
            "filter": self.excluding.edit_filter,
            "add_up": partial(ask_what_to_add_up_by, self._window, self.context),
            "join": self.arranging.join,
            "append": self.arranging.append,
            "arrange": self.arranging.arrange,
            "structure": self.arranging.edit_structure,
            "new_data": self.renewing.use_new_data,
            "reload": self.renewing.reload,
            **{tool: partial(self.session.use_tool, tool) for tool in TOOLS},
            "fit": lambda: self.workspace.fit(),
            "trend": self.context.show_overview,
            "agreement": self.context.show_overview,
            "log_axes": self.scaling.toggle_log_axes,
            "choose_metrics": lambda: ChooseMetrics(self._window, self.context).open(),
            "in_units": partial(self.scaling.use_percent, False),
            "in_percent": partial(self.scaling.use_percent, True),
            "next_page": lambda: self.workspace.turn_page(1),
            "previous_page": lambda: self.workspace.turn_page(-1),
        }

    def _build_workspace_soon(self) -> None:
        if STARTING not in self.context.jobs.running:
            QTimer.singleShot(0, self, lambda: self.workspace)  # while the file is read

    def _show_page(self) -> None:
        # A dialog that was opened while loading is about the previous table.
        for dialog in self._window.findChildren(QDialog):
            if dialog.isVisible() and dialog.isModal() and not isinstance(dialog, QMessageBox):
                dialog.reject()
        self._pages.setCurrentIndex(self._pages.indexOf(self.workspace) if self.session.table else 0)

    def _enable_commands(self) -> None:
        session, actions = self.session, self.context.commands
        results, history = session.source, session.history
        undo, redo = (history.undo_label, history.redo_label) if history else (None, None)
        scored = session.results
        has: dict[Need, object] = {
            "nothing": True,
            "table": session.table,
            "results": results,
            "exclusions": results and results.analysis.exclusions,
            "corrections": results and results.analysis.corrections,
            "selection": len(session.selection),
            "skipped": results and results.counts.skipped,
            "guesses": session.guesses,
            "percentages": scored and (suits_percent(scored) or is_in_percent(scored)),
            "positive values": scored and (scored.analysis.lens.log_axes or suits_log_axes(scored)),
            "groups": scored and (scored.analysis.grouping or columns_to_colour_by(scored)),
            "undo": undo or session.is_pending,
            "redo": redo or session.is_pending,
        }
        for name, command in COMMANDS.items():
            actions[name].setEnabled(bool(has[command.needs]))
        for name, step in (("undo", undo), ("redo", redo)):
            actions[name].setText(f"{COMMANDS[name].text} {literal(step or '')}".strip())
