"""Whether the work is saved: the title, saving, the question before losing it, and the recovery copy."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal

from regworkbench.folders import recovery_folder
from regworkbench.gui.flows.flow import Flow
from regworkbench.gui.flows.loading import Loaded, Origin
from regworkbench.gui.messages import Answer, ask, choose_target, warn
from regworkbench.gui.widgets import finish_typing
from regworkbench.project import SUFFIX
from regworkbench.project.work import ReportDetails, Work
from regworkbench.tables import Table

if TYPE_CHECKING:
    from regworkbench.gui.bench import Bench
    from regworkbench.project.recovery import Keeper

_RECOVERY_DELAY_MS = 500
WRITING = ("save", "export")
"""The channels of jobs that closing the window must wait for."""


class Document(Flow):
    _copy_failed = Signal(str)

    def __init__(self, bench: "Bench") -> None:
        super().__init__(bench)
        self.origin: Origin | None = None
        self.unshaped: Table | None = None
        self.project: Path | None = None
        self.details = ReportDetails()
        self._saved: Work | None = None
        self._given_up: Work | None = None
        self._warned = False
        self._stamp: tuple[int, int] | None = None
        self._recovery_timer = QTimer(self, singleShot=True, interval=_RECOVERY_DELAY_MS)
        self._recovery_timer.timeout.connect(self.keep_copy)
        self._copy_failed.connect(self._warn_of_no_copy)
        self.session.changed.connect(self._note_change)

    @cached_property
    def keeper(self) -> "Keeper":
        from regworkbench.project.recovery import Keeper

        return Keeper(recovery_folder(), self._copy_failed.emit)

    @property
    def work(self) -> Work | None:
        table, results = self.session.table, self.session.results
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
        beside = self.project or self.origin
        is_own = isinstance(beside, Path) and beside.absolute() in self.window.settings.recent_files()
        folder = beside.parent if is_own and isinstance(beside, Path) else self.window.settings.last_folder()
        return folder.absolute() / (Path(self.name.removesuffix(".gz")).stem + ending)

    def adopt(self, loaded: Loaded | None, is_same_project: bool = False) -> None:
        self.origin, self.unshaped = (loaded.origin, loaded.unshaped) if loaded else (None, None)
        self.project, self.details = (loaded.project, loaded.details) if loaded else (None, ReportDetails())
        self._stamp = self._stamp if is_same_project else _stamp_of(self.project)
        self.session.open(*((loaded.table, loaded.results) if loaded else (None, None)))
        self._saved = None if loaded and loaded.is_unsaved else self.work
        self._note_change()

    def set_details(self, details: ReportDetails) -> None:
        self.details = details
        self._note_change()

    def when_safe(self, then: Callable[[], object]) -> None:
        """Go on to something that drops the open work, asking first if that would lose any."""
        finish_typing(self.window)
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
        """If not yet, `close` is called when the user has agreed."""

        def stop_writing() -> None:
            for channel in WRITING:
                self.jobs.drop(channel)
            close()

        def give_up() -> None:
            self._given_up = self.work
            close()

        finish_typing(self.window)
        if any(channel in self.jobs.running for channel in WRITING):
            ask(
                self.window,
                "A file is still being written.",
                Answer("Stop and quit", stop_writing),
                Answer("Wait"),
            )
            return False
        if self.is_unsaved and self.work != self._given_up:
            self.when_safe(give_up)
            return False
        return True

    def save(self, then: Callable[[], object] = bool) -> None:
        if not self.project:
            self.save_as(then)
        elif _stamp_of(self.project) in (self._stamp, None) or "save" in self.jobs.running:
            self._write(then, self.project)
        else:
            ask(
                self.window,
                f"{self.name} has been changed elsewhere since you opened it.",
                Answer("Save under another name…", partial(self.save_as, then)),
                Answer("Replace it", partial(self._write, then, self.project)),
                Answer("Cancel"),
            )

    def save_as(self, then: Callable[[], object] = bool) -> None:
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

    def _write(self, then: Callable[[], object], path: Path) -> None:
        from regworkbench.project.archive import save_project

        if self.session.is_pending:  # the last edit belongs in the file
            QTimer.singleShot(50, self, partial(self._write, then, path))
            return
        if not (work := self.work):
            return

        def saved(_: None) -> None:
            self.window.settings.remember_file(path)
            self.bench.status.say(f"Saved {path.name}")
            if self.session.table is work.table:
                self.project, self._saved, self._stamp = path, work, _stamp_of(path)
                self._note_change()
            if then is not bool:
                self.when_safe(then)

        def failed(error: Exception) -> None:
            warn(self.window, str(error), Answer("Save elsewhere…", partial(self.save_as, then)))

        self.jobs.run(
            "save", partial(save_project, work, path), saved, failed=failed, label=f"Saving {path.name}"
        )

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


def _stamp_of(path: Path | None) -> tuple[int, int] | None:
    """Changes whenever the file does."""
    with suppress(OSError):
        if path:
            return path.stat().st_mtime_ns, path.stat().st_size
    return None
