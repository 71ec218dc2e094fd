"""A click, an undo and a redo, to the five metrics and the whole Overview repainted."""

from tests.benchmarks import peers
from tests.benchmarks.data import MILLION, csv_file
from tests.benchmarks.measuring import duration, header, line, times, typical
from tests.benchmarks.stopwatch import Stopwatch


def run():
    watch = Stopwatch()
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
    watch.close()
