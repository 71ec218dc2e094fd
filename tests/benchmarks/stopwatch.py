"""The real window, with a clock that stops at the finished paint."""

import statistics
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QAbstractEventDispatcher, QEvent, QEventLoop, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from regworkbench.gui.app import application
from regworkbench.gui.core.session import READING_REST
from regworkbench.gui.driver import Driver
from regworkbench.gui.window import Window

_BETWEEN_CLICKS = 0.03
"""In seconds. What the last click set going in the background may well be running still."""


class _Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


class Stopwatch(Driver):
    def __init__(self):
        application()
        super().__init__(Window(), patience=3600)
        self.window.resize(1280, 800)
        self.window.show()
        QTest.qWaitForWindowActive(self.window)
        self.window.begin(None)
        self.settle()
        self.session, self.workspace = self.window.bench.session, self.window.bench.workspace
        self.pane = self.workspace.overview.residuals
        self._paints = _Paints()
        self.pane.view.viewport().installEventFilter(self._paints)

    def load(self, path):
        """The time to the plots, and the longest stall on the way."""
        self.window.bench.document.adopt(None)
        overview = self.workspace.overview
        panes = overview.residuals, overview.distribution, overview.fit
        return self.job(lambda: self.window.open_file(path), lambda: all(each.view.figure for each in panes))

    def response(self, gesture):
        """From the event to the end of the paint that it causes."""
        painted, start = self._paints.count, time.perf_counter()
        gesture()
        self.wait_until(lambda: self._paints.count > painted and not self.pane.view.is_pending)
        return time.perf_counter() - start

    def job(self, gesture, is_answered=None):
        """The time to the answer, by default to the last plot, and the longest stall until all is quiet."""
        jobs, beats, answered = self.window.jobs.running, [time.perf_counter()], []
        gesture()

        def beat():
            beats.append(time.perf_counter())
            if is_answered() if is_answered else all(map(_is_preparation, jobs)):
                answered.append(beats[-1] - beats[0])
            return answered and not jobs and self.session.digest

        self.wait_until(beat)
        for box in self.window.findChildren(QMessageBox):
            if not box.text().startswith("Saved"):
                raise RuntimeError(box.text())
            box.reject()
        return answered[0], float(np.diff(beats).max())

    def some_points(self, count, seed=0):
        return [
            self.point(row, self.pane)
            for row in np.random.default_rng(seed).integers(0, self.results.counts.total, count)
        ]

    def press(self, point):
        QTest.mouseClick(self.pane.view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def recount(self, gesture):
        """From the event until the row counts change, and what follows, painting too, is processed."""
        label = self.window.findChild(QLabel, "row_counts")
        before, start = label.text(), time.perf_counter()
        gesture()
        while label.text() == before:
            if not self.session.is_pending:
                raise RuntimeError("the click missed")
            time.sleep(0.0002)
            QApplication.processEvents()
        while QAbstractEventDispatcher.instance().processEvents(QEventLoop.ProcessEventsFlag.AllEvents):
            pass
        return time.perf_counter() - start

    def clicks(self, count=30, gestures=None):
        """The median times of a click, an undo and a redo. By default, the clicks are on points of `pane`."""
        taken, commands = [], self.window.commands
        for gesture in gestures or [partial(self.press, point) for point in self.some_points(count)]:
            for step in (gesture, commands["undo"].trigger, commands["redo"].trigger):
                taken.append(self.recount(step))
                self.idle(_BETWEEN_CLICKS)
        return [statistics.median(taken[step::3]) for step in range(3)]

    def idle(self, seconds):
        end = time.perf_counter() + seconds
        self.wait_until(lambda: time.perf_counter() > end)

    def wait_for_recovery_copy(self):
        """So that a peer has the processor to itself."""
        self.window.bench.document.keep_copy()
        self.window.bench.document.keeper.wait()

    def close(self):
        self.window.jobs.close()
        self.window.bench.close()
        QApplication.processEvents()


def _is_preparation(channel):
    """The other columns, the findings and the hover index come after the answer."""
    return channel in ("digest", READING_REST) or (isinstance(channel, tuple) and channel[-1] == "index")
