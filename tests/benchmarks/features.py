"""Every slow feature through the window: how long it takes, and the longest that the window stands still."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from regworkbench.analysis.filters import Values
from regworkbench.gui.dialogs.suggest import SuggestDialog
from regworkbench.gui.tabs.groups import ByGroup
from regworkbench.gui.tabs.over_time import ByTime
from regworkbench.gui.tabs.patterns import Patterns
from regworkbench.gui.tabs.rows import AllRows
from regworkbench.report.export import EXCEL, METRICS_CSV, PDF, ROWS_CSV
from tests.benchmarks.data import FOLDER, MILLION, csv_file
from tests.benchmarks.measuring import duration, header, line, seconds, times
from tests.benchmarks.stopwatch import Stopwatch


def metrics(frame, model="predicted"):
    error = frame["actual"] - frame[model]
    return (error**2).mean(), error.abs().mean(), frame["actual"].var()


def by_group(frame):
    error = frame["actual"] - frame["predicted"]
    parts = pd.DataFrame({"e": error, "a": error.abs(), "s": error**2, "actual": frame["actual"]})
    return parts.groupby(frame["store"]).agg(
        {"e": "mean", "a": "mean", "s": "mean", "actual": ["var", "sum"]}
    )


def with_residuals(frame):
    return frame.assign(residual=frame["actual"] - frame["predicted"], status="used")


def rows_by_polars(frame):
    """The same columns as our CSV of every row."""
    residual = pl.col("actual") - pl.col("predicted")
    rows = frame.with_row_index("row", 2).with_columns(residual=residual, status=pl.lit("used"), reason=None)
    rows.write_csv(FOLDER / "polars.csv", include_bom=True)


def lasso(watch):
    """Around about a tenth of the rows."""
    view, results = watch.pane.view, watch.results
    (left, right), height = np.quantile(results.predicted[::100], [0.45, 0.55]), view.view.top / 2
    corners = [view.position_of(x, y).toPoint() for x in (left, right) for y in (height, -height / 2)]
    watch.window.commands["lasso"].trigger()
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=corners[0])
    for corner in (corners[1], corners[3], corners[2], corners[0] + QPoint(1, 0)):
        QTest.mouseMove(view.viewport(), corner)
    return partial(QTest.mouseRelease, view.viewport(), Qt.MouseButton.LeftButton, pos=corners[0])


def measure(watch, name, gesture, peer=None, is_answered=None):
    took, stall = watch.job(gesture, is_answered)
    watch.wait_for_recovery_copy()
    theirs = seconds(peer) if peer else 0
    line(
        name, duration(took), duration(stall), f"{duration(theirs)} ({times(theirs / took)})" if peer else ""
    )


def run():
    watch, path = Stopwatch(), csv_file(10 * MILLION)
    session, commands, bench, show = (
        watch.session,
        watch.window.commands,
        watch.window.bench,
        watch.workspace.show_page,
    )
    header("10 million rows, unless stated", "Time", "Longest stall", "Plain pandas")
    line("Open", *map(duration, watch.load(path)), "")
    frame, step = pd.read_csv(path), partial(measure, watch)

    def edit(**changes):
        return partial(session.edit, "edit", lambda analysis: replace(analysis, **changes))

    def has_metrics():
        """pandas draws nothing, so where it is the peer, our clock stops at the new metrics too."""
        return not session.is_pending

    def export(kind):
        return partial(bench.sharing.export_to, kind, FOLDER / f"out{kind.suffix}")

    step("Lasso a million rows", lasso(watch))
    selected = session.selection
    step("Exclude them", commands["exclude"].trigger, lambda: metrics(frame.drop(selected)), has_metrics)
    step("CSV of the metrics and those exclusions", export(METRICS_CSV))
    step("Undo", commands["undo"].trigger, partial(metrics, frame), has_metrics)
    north = (Values("region", ("North",)),)
    step("Filter", edit(filters=north), lambda: metrics(frame[frame["region"] == "North"]), has_metrics)
    step("Remove the filter", edit(filters=()), partial(metrics, frame), has_metrics)
    step("Findings and intervals", edit(unit="kg"), is_answered=lambda: session.digest)
    step("Suggest outliers", commands["suggest"].trigger)
    watch.window.findChild(SuggestDialog).reject()
    session.edit("group", lambda analysis: replace(analysis, group_column="store"))
    watch.wait_for_findings()
    step("10,000 groups", partial(show, ByGroup), partial(by_group, frame))
    step("Over time", partial(show, ByTime))
    step("Patterns, with the Q-Q plot", partial(show, Patterns))
    step("Rows", partial(show, AllRows))
    sort = partial(
        watch.workspace.page(AllRows).table.horizontalHeader().setSortIndicator,
        2,
        Qt.SortOrder.DescendingOrder,
    )
    step("Sort by error", sort, lambda: (frame["actual"] - frame["predicted"]).sort_values(ascending=False))
    watch.workspace.show_overview()
    watch.settle()
    bench.document.project = FOLDER / "out.regwb"
    bench.document.project.unlink(missing_ok=True)
    step("Save", commands["save"].trigger, partial(frame.to_parquet, FOLDER / "out.parquet"))
    step("PDF", export(PDF))
    for name in ("out.csv", "polars.csv"):  # or the clocks would include freeing them
        (FOLDER / name).unlink(missing_ok=True)
    step("CSV of every row, beside polars", export(ROWS_CSV), partial(rows_by_polars, pl.read_csv(path)))

    watch.load(path := csv_file(10_000))
    step("PDF, 10,000 rows", export(PDF))
    watch.load(path := csv_file(200_000))
    frame = pd.read_csv(path)
    step("Excel, 200,000 rows", export(EXCEL), lambda: with_residuals(frame).to_excel(FOLDER / "out.xlsx"))

    watch.load(path := csv_file(MILLION, "25 models"))
    frame, models = pd.read_csv(path), watch.results.analysis.predicted
    step("Change of model, 1 million rows", edit(shown=5), partial(metrics, frame, models[5]), has_metrics)

    def paired_losses():
        losses = frame[[*models]].sub(frame["actual"], axis=0).pow(2)
        return [metrics(frame, name) for name in models], losses.sub(losses[models[0]], axis=0).groupby(
            frame["date"]
        ).mean().std()

    step("Compare 25 models, 1 million rows", edit(unit="kg"), paired_losses, lambda: session.digest)
    watch.close()
