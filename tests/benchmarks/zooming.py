"""Hover, pan and zoom at 10 million rows."""

import statistics
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regworkbench.figures.view import View
from tests.benchmarks import peers
from tests.benchmarks.data import MILLION, csv_file
from tests.benchmarks.measuring import duration, header, line, times, typical
from tests.benchmarks.stopwatch import Stopwatch


def hover_time(watch):
    points = {(point.x() // 20, point.y() // 20): point for point in watch.some_points(60)}
    moves = (
        partial(
            QTest.mouseMove,
            watch.window.windowHandle(),
            watch.pane.view.viewport().mapTo(watch.window, point),
        )
        for point in points.values()
    )
    return statistics.median(map(watch.response, moves))


def scroll(watch, steps):
    viewport = watch.pane.view.viewport()
    middle = QPointF(viewport.rect().center())
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QWheelEvent(
        middle,
        viewport.mapToGlobal(middle),
        QPoint(),
        QPoint(0, steps),
        *buttons,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(viewport, event)


def pan_time(watch):
    viewport = watch.pane.view.viewport()
    middle = viewport.rect().center()
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=middle)
    taken = []
    for step in range(2, 22):
        QTest.qSleep(16)
        taken.append(watch.response(partial(QTest.mouseMove, viewport, middle + QPoint(5 * step, 0))))
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=middle + QPoint(110, 0))
    return statistics.median(taken)


def run():
    watch = Stopwatch()
    watch.load(csv_file(10 * MILLION))
    x, y, whole = watch.results.predicted, watch.results.errors(slice(None)), watch.pane.view.view
    header("Gesture", "Response")
    line("Hover", duration(hover_time(watch)))
    line("Pan", duration(pan_time(watch)))
    line("Zoom", duration(statistics.median(watch.response(partial(scroll, watch, 30)) for _ in range(20))))

    share = 0.1**0.5 / 2
    tenth = View(*np.quantile(x, [0.5 - share, 0.5 + share]), *np.quantile(y, [0.5 - share, 0.5 + share]))
    draw = peers.datashader_plot(x, y)
    header("View", "Sharp image", "datashader")
    for name, view in (("All rows", whole), ("A tenth of the rows", tenth)):
        watch.pane.view.frame(view, watch.pane.chart.y_axis)
        watch.settle()
        ours = statistics.median(watch.job(partial(scroll, watch, steps))[0] for steps in (4, -4) * 8)
        theirs = typical(partial(draw, view))
        line(name, duration(ours), f"{duration(theirs)} ({times(theirs / ours)})")
    watch.close()
