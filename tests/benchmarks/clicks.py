"""A click, an undo and a redo, until the row counts change and the events that follow are processed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.lens import Lens
from regworkbench.figures.time_page import EACH_ROW
from regworkbench.gui.tabs.over_time import ROW_ERRORS, ByTime
from regworkbench.gui.tabs.patterns import Patterns
from regworkbench.gui.tabs.rows import AllRows
from tests.benchmarks import peers
from tests.benchmarks.data import MILLION, csv_file
from tests.benchmarks.measuring import duration, header, line, times, typical
from tests.benchmarks.stopwatch import Stopwatch


def by_size(watch):
    header("Rows", "Click", "Undo", "Redo", "polars + datashader", "scikit-learn + setData")
    for rows in (1000, 2500, 2600, 10_000, 100_000, MILLION, 10 * MILLION):
        watch.load(csv_file(rows))
        ours = watch.clicks()
        watch.wait_for_findings()
        watch.wait_for_recovery_copy()
        actual, predicted = watch.results.basis.actual, watch.results.predicted
        draw, view = peers.datashader_plot(predicted, actual - predicted), watch.pane.view.view
        theirs = [typical(peers.polars_metrics(actual, predicted)) + typical(lambda: draw(view))]  # noqa: B023
        if rows <= MILLION:
            plot, click = peers.scatter_plot_click(actual, predicted)
            theirs.append(typical(click, 3))
            plot.close()
        cells = [f"{duration(each)} ({times(each / max(ours))})" for each in theirs]
        line(f"{rows:,}", *map(duration, ours), *cells, *[""] * (2 - len(cells)))


def space_bar(table, count=10):
    def press(line):
        table.setCurrentIndex(table.model().index(line, 0))
        QTest.keyClick(table, Qt.Key.Key_Space)

    return [partial(press, line) for line in range(count)]


def by_view(watch):
    def measure(name, pane=None, gestures=None):
        watch.pane = pane or watch.pane
        watch.wait_for_findings()
        watch.wait_for_recovery_copy()
        line(name, *map(duration, watch.clicks(10, gestures)))
        watch.window.commands["restore_all"].trigger()
        watch.settle()

    def pick(picker, text):
        picker.show_value(text)
        picker.activated.emit(picker.currentIndex())
        watch.settle()

    header("10 million rows", "Click", "Undo", "Redo")
    watch.load(csv_file(10 * MILLION))
    overview, show = watch.workspace.overview, watch.workspace.show_page
    plain = watch.results.analysis.grouped_by(Grouping("region"))
    views = {
        "In percent": replace(plain, lens=Lens(in_percent=True)),
        "On log axes": replace(plain, lens=Lens(log_axes=True)),
        "Coloured by region": replace(plain, lens=Lens(coloured=True)),
        "With sMAPE, MASE and COD pinned": replace(plain, lens=Lens(pinned=("smape", "mase", "cod"))),
        "Added up by region and month": replace(
            plain, add_up_by=(Grouping("region"), Grouping("date", "month"))
        ),
        "Added up by store and month": replace(
            plain, add_up_by=(Grouping("store"), Grouping("date", "month"))
        ),
        "Plain": plain,
    }
    for name, analysis in views.items():
        watch.session.edit(name, lambda _, analysis=analysis: analysis)
        measure(name)
    measure("Space, in Largest errors", gestures=space_bar(overview.lists.largest.table))
    measure("Space, in Rows", gestures=space_bar(show(AllRows).table))
    patterns = show(Patterns)
    measure("Patterns, against a column", patterns.against)
    measure("Patterns, in the Q-Q plot", patterns.quantiles)
    over_time = show(ByTime)
    watch.settle()
    pick(over_time.shown, EACH_ROW)
    measure("Over time, each row", over_time.values)
    pick(over_time.charted, ROW_ERRORS)
    measure("Over time, each row’s error", over_time.errors)
    watch.load(csv_file(10 * MILLION, "25 models"))
    measure("25 models, while the recovery copy is written", overview.residuals)
    watch.click(0)
    measure("25 models")


def run():
    watch = Stopwatch()
    by_size(watch)
    by_view(watch)
    watch.close()
