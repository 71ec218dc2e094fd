"""Work off the UI thread. On each channel the newest request wins."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QThreadPool, Signal

from regworkbench.errors import OUT_OF_MEMORY, UserError
from regworkbench.progress import Cancelled, Progress

Result = TypeVar("Result")

_STACK_BYTES = 16 << 20
"""macOS gives a thread too little for Python to import with."""
QUICK_ROWS = 300_000
"""Work that visits no more rows than this is over within a frame, and is done on the spot."""


@dataclass(eq=False)
class Job:
    channel: Hashable
    label: str
    """Jobs with a label show their progress, and the user can cancel them."""
    done: Callable[[Any], object]
    failed: Callable[[UserError], object]
    abandoned: Callable[[], object]
    share: float = 0
    stopped: bool = False
    started: float = field(default_factory=time.monotonic)

    def report(self, share: float) -> None:
        if self.stopped:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    refused = Signal(object)
    """A `UserError` from a job that has no handler of its own."""
    changed = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: dict[Hashable, Job] = {}
        self._workers: dict[Hashable, QThreadPool] = {}
        self._closed = False
        self._held: list[Callable[[], None]] | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        channel: Hashable,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        failed: Callable[[UserError], object] | None = None,
        abandoned: Callable[[], object] = bool,
        label: str = "",
        quick: bool = False,
    ) -> None:
        """`done` or `failed` follows on the UI thread; `abandoned` does after a cancel or a fault."""
        if self._closed:
            return
        self.drop(channel)
        job = self.running[channel] = Job(channel, label, done, failed or self.refused.emit, abandoned)
        if quick:
            self._deliver(job, _outcome(job, work))
            return
        if channel not in self._workers:
            self._workers[channel] = QThreadPool(self, maxThreadCount=1, stackSize=_STACK_BYTES)
        start = partial(self._workers[channel].start, lambda: self._finished.emit(job, _outcome(job, work)))
        if self._held is None:
            start()
        else:
            self._held.append(start)
        self.changed.emit()

    @contextmanager
    def after_next_paint(self) -> Iterator[None]:
        """Jobs asked for in here start once the window is redrawn, which they would slow down."""
        held: list[Callable[[], None]] = []
        outer, self._held = self._held, held
        try:
            yield
            for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest) if held else ():
                QCoreApplication.sendPostedEvents(None, kind)
        finally:
            self._held = outer
            for start in held:
                start()

    def drop(self, channel: Hashable) -> None:
        """Stop a job whose result is no longer of use."""
        if job := self.running.pop(channel, None):
            job.stopped = True

    def cancel(self, job: Job) -> None:
        """Stop a job at the user's wish."""
        if self.running.get(job.channel) is job:
            self.drop(job.channel)
            job.abandoned()
            self.changed.emit()

    def close(self) -> None:
        self._closed = True
        for channel in [*self.running]:
            self.drop(channel)
        for worker in self._workers.values():
            worker.waitForDone()

    def _deliver(self, job: Job, outcome: Callable[[], object]) -> None:
        # Checked here, on the UI thread: a newer request may have come after the worker last looked.
        if self.running.get(job.channel) is job:
            del self.running[job.channel]
            outcome()


def _outcome(job: Job, work: Callable[[Progress], object]) -> Callable[[], object]:
    """Do the work, and return what the UI thread should then call."""
    try:
        job.report(0)
        return partial(job.done, work(job.report))
    except UserError as error:
        return partial(job.failed, error)
    except MemoryError:
        return partial(job.failed, UserError(OUT_OF_MEMORY))
    except Exception as error:
        return partial(_raise, job, error)


def _raise(job: Job, error: Exception) -> None:
    job.abandoned()
    raise error
