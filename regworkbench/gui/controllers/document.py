"""Whether the work is saved: the title, saving, the question before losing it, and the recovery copy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from regworkbench.errors import UserError
from regworkbench.folders import recovery_folder
from regworkbench.gui.callbacks import do_nothing
from regworkbench.gui.controllers.controller import Controller
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.session import READING_REST
from regworkbench.gui.widgets.inputs import finish_typing
from regworkbench.gui.widgets.messages import Answer, ask, choose_target, warn
from regworkbench.project import SUFFIX
from regworkbench.project.loading import Completion, Files, Loaded, stamp_of
from regworkbench.project.work import ReportDetails, Work
from regworkbench.saving import is_same_file
from regworkbench.tables import Table

if TYPE_CHECKING:
    from regworkbench.project.recovery import Keeper

_RECOVERY_DELAY_MS = 500
_FREEING_DELAY_MS = 20


@dataclass
class _Save:
    path: Path
    opening: int
    """Which of the things opened in this window it saves."""
    work: Work | None = None
    """None until the last edit has been worked out, since that belongs in the file."""


class Document(Controller):
    outdated = Signal(object)
    """The path of a project that was saved over while it was being read, and must be opened again."""
    _copy_failed = Signal(str)

    def __init__(self, window: QWidget, context: Context) -> None:
        super().__init__(window, context)
        self.files = Files()
        self.project: Path | None = None
        self.details = ReportDetails()
        self._saved: Work | None = None
        self._given_up: Work | None = None
        self._warned = False
        self._stamp: tuple[int, int] | None = None
        self._opening = 0
        self._saves: list[_Save] = []
        """Written one at a time, in the order asked for."""
        self._after_saves: Callable[[], object] | None = None
        self._saved_while_opening: Path | None = None
        self._recovery_timer = QTimer(self, singleShot=True, interval=_RECOVERY_DELAY_MS)
        self._recovery_timer.timeout.connect(self.keep_copy)
        self._copy_failed.connect(self._warn_of_no_copy)
        self.session.changed.connect(self._note_change)
        self.session.changed.connect(self._go_on_saving)

    @cached_property
    def keeper(self) -> "Keeper":
        from regworkbench.project.recovery import Keeper

        return Keeper(recovery_folder(), self._copy_failed.emit)

    @property
    def work(self) -> Work | None:
        table, results = self.session.table, self.session.source
        return Work(table, results.analysis if results else None, self.details) if table else None

    @property
    def is_unsaved(self) -> bool:
        return self.work != self._saved or self.session.is_pending

    @property
    def name(self) -> str:
        return (
            self.project.name
            if self.project
            else self.session.table.source.name
            if self.session.table
            else ""
        )

    def suggested_path(self, ending: str) -> Path:
        beside = self.project or (self.session.table and self.files.origin(self.session.table.source))
        is_own = isinstance(beside, Path) and beside.absolute() in self.settings.recent_files()
        folder = beside.parent if is_own and isinstance(beside, Path) else self.settings.last_folder()
        return folder.absolute() / (Path(self.name.removesuffix(".gz")).stem + ending)

    def adopt(self, loaded: Loaded | None) -> None:
        self._give_saves_their_work()
        # Freeing a large table takes a frame or two, so that waits until the new one is painted.
        QTimer.singleShot(_FREEING_DELAY_MS, self, partial(do_nothing, self.session.history))
        self._opening += 1
        self.jobs.drop(READING_REST)
        self.files = loaded.files if loaded else Files()
        self.project, self.details = (loaded.project, loaded.details) if loaded else (None, ReportDetails())
        self._stamp = stamp_of(self.project)
        self.session.open(*((loaded.table, loaded.results) if loaded else (None, None)))
        self._saved = None if loaded and loaded.is_unsaved else self.work
        self._note_change()
        if loaded and loaded.rest:
            complete = partial(self._complete, loaded.table)
            self.jobs.run(READING_REST, loaded.rest, complete, failed=self._give_up_reading, can_wait=True)
        saved, self._saved_while_opening = self._saved_while_opening, None
        if saved and self.project and is_same_file(saved, self.project):
            self._stamp = None  # what was read is older than the file
            self.outdated.emit(self.project)

    def _complete(self, table: Table, completion: Completion) -> None:
        if self._saved and self._saved.analysis and not self.project:  # it stands for the file as it opens
            self._saved = replace(self._saved, analysis=completion(self._saved.analysis))
        self.session.amend(table, completion)

    def _give_up_reading(self, error: UserError) -> None:
        """Half a table could be neither checked nor saved."""
        self.adopt(None)
        warn(self.window, str(error))

    def set_details(self, details: ReportDetails) -> None:
        self.details = details
        self._note_change()

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on to something that drops the open work: after any saves, and asking if work would be lost."""
        finish_typing(self.window)
        if self._saves:
            self._after_saves = then
            return
        if not self.is_unsaved:
            then()
            return
        ask(
            self.window,
            f"Save your work on {self.name}?",
            Answer("Save", partial(self.save, then)),
            Answer("Don’t save", then),
            Answer("Cancel"),
            detail="Otherwise your choices, exclusions and reasons are lost.",
        )

    def may_close(self, close: Callable[[], object]) -> bool:
        """Whether the window may close now. If not, `close` is called once the user has agreed."""

        def stop_writing() -> None:
            self.jobs.drop("export")
            close()

        def give_up() -> None:
            self._given_up = self.work
            close()

        finish_typing(self.window)
        if "export" in self.jobs.running:
            ask(
                self.window,
                "A file is still being written.",
                Answer("Stop and quit", stop_writing),
                Answer("Wait"),
            )
            return False
        if self._saves or (self.is_unsaved and self.work != self._given_up):
            self.when_safe(give_up)
            return False
        return True

    def save(self, then: Callable[[], object] | None = None) -> None:
        """Save to where the work was last sent, even if that save has yet to finish."""
        if self._saves and self._saves[-1].opening == self._opening:
            self._write(then, self._saves[-1].path)
        elif not self.project:
            self.save_as(then)
        elif stamp_of(self.project) in (self._stamp, None):
            self._write(then, self.project)
        else:
            ask(
                self.window,
                f"{self.name} has been changed elsewhere since you opened it.",
                Answer("Save under another name…", partial(self.save_as, then)),
                Answer("Replace it", partial(self._write, then, self.project)),
                Answer("Cancel"),
            )

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        suggestion = self.suggested_path(SUFFIX)
        choose_target(
            self.window, "Save project", suggestion, "regworkbench project", partial(self._write, then)
        )

    def keep_copy(self) -> None:
        if self.is_unsaved or "keeper" in vars(self):
            self.keeper.keep(self.work if self.is_unsaved else None, self.project)

    def close(self) -> None:
        self._recovery_timer.stop()
        if "keeper" in vars(self):
            vars(self).pop("keeper").close()

    def _write(self, then: Callable[[], object] | None, path: Path) -> None:
        if self.work:
            self._saves.append(_Save(path, self._opening))
            self._after_saves = then or self._after_saves
            self._go_on_saving()

    def _give_saves_their_work(self) -> None:
        for save in self._saves:
            save.work = save.work or self.work

    def _go_on_saving(self) -> None:
        if not self.session.is_pending:
            self._give_saves_their_work()
        if not self._saves or "save" in self.jobs.running or not (save := self._saves[0]).work:
            return
        from regworkbench.project.archive import save_project

        self.jobs.run(
            "save",
            partial(save_project, save.work, save.path),
            lambda _: self._finish_save(),
            failed=self._fail_save,
            abandoned=self._abandon_save,
            label=f"Saving {save.path.name}",
        )

    def _finish_save(self) -> None:
        save = self._saves.pop(0)
        self.settings.remember_file(save.path)
        self.context.say(f"Saved {save.path.name}")
        if save.opening == self._opening:
            self.project, self._saved, self._stamp = save.path, save.work, stamp_of(save.path)
            self._note_change()
        if self._after_saves or "open" in self.jobs.running:
            self._saved_while_opening = save.path
        self._go_on_saving()
        if then := self._after_saves:
            self._after_saves = None
            self.when_safe(then)

    def _fail_save(self, error: Exception) -> None:
        elsewhere = Answer("Save elsewhere…", partial(self.save_as, self._after_saves))
        self._abandon_save()
        warn(self.window, str(error), elsewhere)

    def _abandon_save(self) -> None:
        """Also forgets later saves to the same file, and whatever was to follow them."""
        self._saves = [save for save in self._saves if save.path != self._saves[0].path]
        self._after_saves = None
        self._go_on_saving()

    def _note_change(self) -> None:
        # Qt puts its mark of unsaved changes at the last [*], and shows a doubled one as typed.
        name = self.name.replace("[*]", "[*][*]")
        self.window.setWindowTitle(f"{name}[*] – regworkbench" if name else "regworkbench[*]")
        self.window.setWindowModified(self.is_unsaved)
        if not self._recovery_timer.isActive():
            self._recovery_timer.start()

    def _warn_of_no_copy(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            warn(self.window, f"No recovery copy of your work can be kept, so save it yourself. {cause}")
