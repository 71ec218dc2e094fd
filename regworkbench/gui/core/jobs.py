"""Work off the UI thread. On each channel the newest request wins."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from regworkbench.errors import OUT_OF_MEMORY, UserError, is_out_of_memory
from regworkbench.gui.callbacks import do_nothing
from regworkbench.progress import Cancelled, Progress

Result = TypeVar("Result")

STARTING = "starting"
"""The channel on which the window loads its parts. Other outcomes wait for it, as nothing could show them."""
_STACK_BYTES = 16 << 20
"""macOS gives a thread too little for Python to import with."""
_PAUSE_MS = 150
_QUICK_COST = 600_000
"""How many values can be visited within a frame."""


def is_quick(cost: float) -> bool:
    """Whether work that visits `cost` values is done on the spot, rather than in the background."""
    return cost <= _QUICK_COST


def scan_cost(rows: int) -> int:
    """The cost of reading two values of each row, such as actual and predicted, or x and y."""
    return 2 * rows


def sort_cost(rows: int) -> int:
    """The cost of sorting, grouping or parsing rows, which takes about as long as ten scans."""
    return 10 * scan_cost(rows)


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


class _Worker(QThread):
    """A thread for one job. Unlike a QThreadPool, it can tell when the system refuses to start it."""

    def __init__(self, jobs: "Jobs", job: Job, work: Callable[[Progress], object]) -> None:
        super().__init__(jobs)
        self._jobs, self.job, self._work = jobs, job, work
        self.outcome: Callable[[], object] = partial(job.failed, UserError(OUT_OF_MEMORY))
        """What the UI thread calls at the end. If the thread never starts, it reports a lack of memory."""
        self.setStackSize(_STACK_BYTES)
        self.finished.connect(self._end)

    def begin(self) -> None:
        self.start()
        if not (self.isRunning() or self.isFinished()):
            QTimer.singleShot(0, self, self._end)

    def run(self) -> None:
        self.outcome = _outcome(self.job, self._work)

    def _end(self) -> None:
        self.deleteLater()
        self._jobs._finish(self)


class Jobs(QObject):
    refused = Signal(object)
    """A `UserError` from a job that has no handler of its own."""
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: dict[Hashable, Job] = {}
        self._workers: dict[Hashable, _Worker] = {}
        self._waiting: dict[Hashable, tuple[Job, Callable[[Progress], object]]] = {}
        """Jobs whose channel's worker has yet to stop."""
        self._closed = False
        self._held: list[Callable[[], None]] | None = None

    def run(
        self,
        channel: Hashable,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        failed: Callable[[UserError], object] | None = None,
        abandoned: Callable[[], object] = do_nothing,
        label: str = "",
        cost: float = math.inf,
        can_wait: bool = False,
    ) -> None:
        """Do `work` in place of any job on `channel`: at once if its `cost` is small, or else on a thread.

        `work` may use only what it was handed, never the session or a widget. `done` or `failed` follows on
        the UI thread; `abandoned` does after a cancel or a fault. One that `can_wait` lets plots, and a run
        of clicks, go first.
        """
        if self._closed:
            return
        self.drop(channel)
        job = self.running[channel] = Job(channel, label, done, failed or self.refused.emit, abandoned)
        if is_quick(cost):
            self._deliver(job, _outcome(job, work))
            return
        start = partial(self._start, job, work)
        if can_wait:
            QTimer.singleShot(_PAUSE_MS, self, start)
        elif self._held is None:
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
        finally:
            self._held = outer
            for start in held:
                QTimer.singleShot(0, self, start)  # timers follow the layout and paint that are due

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
            worker.wait()

    def _start(self, job: Job, work: Callable[[Progress], object]) -> None:
        if job.stopped:
            return
        if job.channel in self._workers:
            self._waiting[job.channel] = job, work
        else:
            worker = self._workers[job.channel] = _Worker(self, job, work)
            worker.begin()

    def _finish(self, worker: _Worker) -> None:
        channel = worker.job.channel
        del self._workers[channel]
        if channel in self._waiting:
            self._start(*self._waiting.pop(channel))
        self._deliver_once_started(worker.job, worker.outcome)

    def _deliver_once_started(self, job: Job, outcome: Callable[[], object]) -> None:
        if job.channel != STARTING and STARTING in self.running:
            QTimer.singleShot(2, self, partial(self._deliver_once_started, job, outcome))
        else:
            self._deliver(job, outcome)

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
    except BaseException as error:  # a panic in a Rust library is no Exception
        if is_out_of_memory(error):
            return partial(job.failed, UserError(OUT_OF_MEMORY))
        return partial(_raise, job, error)


def _raise(job: Job, error: BaseException) -> None:
    job.abandoned()
    raise error
