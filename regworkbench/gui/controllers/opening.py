"""Open a file, pasted cells, a project or recovered work. What is open stays until the new one is ready."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from regworkbench.analysis.defaults import with_best_shown
from regworkbench.analysis.lens import Lens
from regworkbench.analysis.results import Results, evaluate
from regworkbench.errors import UserError
from regworkbench.folders import recovery_folder
from regworkbench.gui.callbacks import do_nothing
from regworkbench.gui.controllers.controller import Controller
from regworkbench.gui.controllers.document import Document
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.default_lens import default_lens
from regworkbench.gui.examples import EXAMPLES
from regworkbench.gui.widgets.messages import Answer, ask, choose_file, warn
from regworkbench.progress import Progress, part_of
from regworkbench.project import SUFFIX
from regworkbench.project.loading import Loaded, Origin, from_work, load
from regworkbench.tables import SUFFIXES, Ambiguous, ReadOptions

if TYPE_CHECKING:
    from regworkbench.project.recovery import Abandoned

Result = TypeVar("Result")

_EXCEL_CELLS = 'application/x-qt-windows-mime;value="XML Spreadsheet"'


def _copied_cells(content: QMimeData) -> str:
    """Excel's XML, which has the stored values, or else the plain text, which has them as displayed."""
    xml = bytes(content.data(_EXCEL_CELLS).data()).partition(b"\0")[0]
    return xml.decode(errors="replace") or content.text()


def _load_with_lens(origin: Origin, lens: Lens, options: ReadOptions, progress: Progress) -> Loaded:
    # A lens may show MASE, which depends on the items and dates.
    loaded = load(origin, options, progress, scored_first=lens == Lens())
    if not (results := loaded.results) or lens == Lens():
        return loaded
    analysis = results.analysis.with_lens(pinned=lens.pinned, judge_by=lens.judge_by)
    return replace(loaded, results=with_best_shown(evaluate(loaded.table, analysis, results)))


class Opening(Controller):
    started = Signal()
    more_tables_dropped = Signal(object)
    """The paths of the other dropped tables, once the first is open."""

    def __init__(self, window: QWidget, context: Context, document: Document) -> None:
        super().__init__(window, context)
        self._document = document

    def choose(self) -> None:
        choose_file(self.window, "Open", self.settings.last_folder(), (*SUFFIXES, SUFFIX), self.open)

    def open(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:
            self._open_table(path, self.show)
            return

        def work(progress: Progress) -> Loaded:
            from regworkbench.project.archive import open_project

            return from_work(open_project(path, part_of(progress, 0, 0.7)), path, part_of(progress, 0.7, 1))

        self._run(work, self.show, path.name)

    def open_dropped(self, paths: list[Path]) -> None:
        if len(paths) == 1:
            self.open(paths[0])
        elif SUFFIX in (path.suffix.lower() for path in paths):
            warn(self.window, "Drop one project, or any number of tables.")
        else:
            first, *others = sorted(paths)
            shown = partial(self.show, then=partial(self.more_tables_dropped.emit, others))
            self._open_table(first, shown)

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content and (paths := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]):
            self.open_dropped(paths)
        elif content and (text := _copied_cells(content)):
            self._open_table(text, self.show)
        else:
            warn(
                self.window,
                "There is nothing to paste. Copy the cells in your spreadsheet first, with their headers.",
            )

    def close(self) -> None:
        self._document.when_safe(partial(self._document.adopt, None))

    def read(
        self,
        origin: Origin,
        loader: Callable[[ReadOptions, Progress], Result],
        options: ReadOptions,
        done: Callable[[Result], object],
    ) -> None:
        """Run `loader`, and again with other options if the file is unclear or the user corrects them."""

        def review(question: Ambiguous | None = None) -> None:
            from regworkbench.gui.dialogs.reading import ReadingDialog

            again = partial(self.read, origin, loader, done=done)
            ReadingDialog(self.window, self.jobs, origin, options, again, question).open()

        def failed(error: UserError) -> None:
            if isinstance(error, Ambiguous):
                review(error)
            else:
                has_content = isinstance(origin, str) or (origin.is_file() and origin.stat().st_size)
                warn(
                    self.window,
                    str(error),
                    *([Answer("Show how it was read…", review)] if has_content else []),
                )

        self._run(
            partial(loader, options),
            done,
            origin.name if isinstance(origin, Path) else "pasted cells",
            failed,
        )

    def show(self, loaded: Loaded, then: Callable[[], object] = do_nothing) -> None:
        """Put `loaded` in place of the open work, and call `then`.

        The user is asked to save only now, so that a file which fails to open costs no question, and edits
        made while it was read are not lost.
        """

        def adopt() -> None:
            path = loaded.project or loaded.files.origin(loaded.table.source)
            if isinstance(path, Path) and path not in [example.path for example in EXAMPLES]:
                self.settings.remember_file(path)
            self._document.adopt(loaded)
            then()

        self._document.when_safe(adopt)

    def show_as_new_data(self, old: Results | None, loaded: Loaded, change: str = "") -> None:
        """Show `loaded` as work of its own, so that saving it leaves the project of the old data alone.

        What carries over is shown first. `change` is a sentence on how the data differs.
        """
        carried = loaded.carried and replace(
            loaded.carried, notes=(*filter(None, [change]), *loaded.carried.notes)
        )
        loaded = replace(loaded, details=self._document.details, is_unsaved=True, carried=carried)
        if old and carried and (len(carried.old_rows) or carried.notes):
            from regworkbench.gui.dialogs.carry_over import CarryOverDialog

            CarryOverDialog(self.window, old, loaded, self.show).open()
        else:
            self.show(loaded)

    def offer_recovery(self) -> None:
        """Offer work left by a crash, one at a time. Once one is recovered, the rest wait for next time."""
        from regworkbench.project.recovery import abandoned_work

        if found := next(abandoned_work(recovery_folder()), None):
            ask(
                self.window,
                f"regworkbench did not close properly. Recover your unsaved work on {found.name}?",
                Answer("Recover", partial(self._recover, found)),
                Answer("Discard it", partial(self._discard, found)),
                Answer("Ask me next time", found.folder.release),
                detail=f"It was last changed on {found.saved_at:%Y-%m-%d at %H:%M}.",
            )

    def _open_table(self, origin: Origin, done: Callable[[Loaded], object]) -> None:
        self.read(origin, partial(_load_with_lens, origin, default_lens(self.settings)), ReadOptions(), done)

    def _discard(self, found: "Abandoned") -> None:
        found.folder.remove()
        self.offer_recovery()

    def _recover(self, found: "Abandoned") -> None:
        def work(progress: Progress) -> Loaded:
            loaded = from_work(
                found.load(part_of(progress, 0, 0.7)), found.own_project, part_of(progress, 0.7, 1)
            )
            return replace(loaded, is_unsaved=True)

        def take_over() -> None:
            self._document.keeper.inherit(found.folder)
            self._document.keep_copy()

        self._run(work, partial(self.show, then=take_over), found.name)

    def _run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        name: str,
        failed: Callable[[UserError], object] | None = None,
    ) -> None:
        self.jobs.run("open", work, done, failed=failed, label=f"Opening {name}")
        self.started.emit()
