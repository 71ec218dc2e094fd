"""The real window, with a clock that stops at the finished paint."""

import statistics
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from regworkbench.gui.app import application
from regworkbench.gui.driver import Driver
from regworkbench.gui.window import Window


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
            self.point(row)
            for row in np.random.default_rng(seed).integers(0, self.results.counts.total, count)
        ]

    def press(self, point):
        QTest.mouseClick(self.pane.view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def clicks(self, count=30):
        """The median times of a click, an undo and a redo."""
        taken = []
        for point in self.some_points(count):
            before = self.results
            steps = (
                lambda at=point: self.press(at),
                self.window.commands["undo"].trigger,
                self.window.commands["redo"].trigger,
            )
            taken.append([self.response(step) for step in steps])
            if abs(self.results.counts.used - before.counts.used) != 1:
                raise RuntimeError("the click missed")
        return [statistics.median(each) for each in zip(*taken, strict=True)]

    def wait_for_recovery_copy(self):
        """So that a peer has the processor to itself."""
        self.window.bench.document.keep_copy()
        self.window.bench.document.keeper.wait()

    def close(self):
        self.window.jobs.close()
        self.window.bench.close()
        QApplication.processEvents()


def _is_preparation(channel):
    """The findings and the hover index come after the answer, and nothing waits for them."""
    return channel == "digest" or (isinstance(channel, tuple) and channel[-1] == "index")
