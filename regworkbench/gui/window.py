"""The shell: menus, the welcome page and the status bar."""

import gc
from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from regworkbench import __version__
from regworkbench.folders import recovery_folder
from regworkbench.gui.commands import EXAMPLES, RECENT, THEME
from regworkbench.gui.core.jobs import STARTING, Jobs
from regworkbench.gui.core.settings import Settings
from regworkbench.gui.menus import build_menus, build_toolbar, fill_examples, fill_recent, fill_themes
from regworkbench.gui.progress_bar import JobProgress
from regworkbench.gui.theme import apply_theme
from regworkbench.gui.welcome import Welcome
from regworkbench.gui.widgets.messages import Answer, ask, warn
from regworkbench.progress import Progress

if TYPE_CHECKING:
    from regworkbench.gui.bench import Bench

_DEEPEST_WIDGET = 16


def _load(module: str, _progress: Progress) -> None:
    """Import it, unseen by the garbage collector, which would hold up the window and find nothing."""
    gc.disable()
    try:
        import_module(module)
    finally:
        gc.freeze()
        gc.enable()


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.jobs = Jobs(self)
        self._follow_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        submenus = {
            RECENT: partial(fill_recent, self.settings, self.open_file, self._forget_recent),
            EXAMPLES: partial(fill_examples, self.open_file),
            THEME: partial(fill_themes, self.settings, self.use_theme),
        }
        self.commands = build_menus(self, self._run_command, submenus)
        self.addToolBar(build_toolbar(self.commands))
        self.welcome = Welcome(self.settings, self.commands, self.open_file)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(self.pages)
        self.progress = JobProgress(self.jobs)
        self.statusBar().addPermanentWidget(self.progress)
        self.setWindowTitle("regworkbench")
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.settings.state("geometry")):
            self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - QSize(0, 30)))

    @cached_property
    def bench(self) -> "Bench":
        """Everything behind the shell, loaded when first needed, since it imports the slow libraries."""
        from regworkbench.gui.bench import Bench

        bench = Bench(self, self.pages, self.jobs, self.settings, self.commands)
        bench.session.opened.connect(self.welcome.list_recent)
        return bench

    def begin(self, file: Path | None) -> None:
        """Open `file`, if any, and offer to recover lost work. Call it once the window is on screen."""

        def load(module: str, then: Callable[[object], object]) -> None:
            self.jobs.run(STARTING, partial(_load, module), then, failed=lambda error: warn(self, str(error)))

        def go_on(_: object) -> None:
            load("regworkbench.gui.workspace", lambda _: self.bench.prepare())
            if file and "open" not in self.jobs.running:  # what was dropped or pasted since takes its place
                self.open_file(file)  # it is read while the plots' library loads
            if any(recovery_folder().glob("*.lock")):
                self.bench.opening.offer_recovery()

        load("regworkbench.gui.bench", go_on)

    def open_file(self, path: Path) -> None:
        self.bench.opening.open(path)

    def _run_command(self, name: str) -> None:
        own = {"quit": self.close, "guide": self._show_guide, "about": self._show_about}
        (own.get(name) or self.bench.handlers[name])()

    def _forget_recent(self) -> None:
        self.settings.remove("recent")
        self.welcome.list_recent()

    def use_theme(self, theme: str) -> None:
        self.settings.setValue("theme", theme)
        self._follow_theme()

    def _follow_theme(self) -> None:
        apply_theme(self.settings.text("theme", "system"))

    def _show_guide(self) -> None:
        from regworkbench.gui.dialogs.guide import Guide, read_pictures

        if guide := self.findChild(Guide):
            guide.present()
            return
        ratio = self.devicePixelRatioF()
        self.jobs.run(
            "guide", lambda _: read_pictures(ratio), lambda pictures: Guide(self, pictures).present()
        )

    def _show_about(self) -> None:
        ask(
            self,
            f"regworkbench {__version__}",
            Answer("OK"),
            detail="See how good your predictions are. The program never uses the network.\n\n"
            "It is built on Qt and PySide6, under the GNU LGPL version 3, and other open-source libraries. "
            "Their licences are installed with it.",
            icon=QMessageBox.Icon.Information,
        )

    def event(self, event: QEvent) -> bool:
        # A change of size climbs one widget for each round of events, and Qt would paint between the rounds.
        for _ in range(_DEEPEST_WIDGET if event.type() == QEvent.Type.UpdateRequest else 0):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Afterwards, or the program that the file came from would hang until any question is answered.
        QTimer.singleShot(0, self, lambda: self.bench.opening.open_dropped(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        has_bench = "bench" in vars(self)
        if has_bench and not self.bench.document.may_close(lambda: QTimer.singleShot(0, self, self.close)):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.jobs.close()
        if has_bench:
            self.bench.close()
        self.settings.sync()
