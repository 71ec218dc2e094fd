"""The same jobs, done the usual way with other libraries."""

import sys

_SCRIPTS = {
    "pandas": """
import pandas as pd
from sklearn import metrics
path = sys.argv[1]
table = pd.read_excel(path, engine="calamine") if path.endswith("xlsx") else pd.read_csv(path)
for model in [name for name in table if name.startswith(("predicted", "forecast"))]:
    rows = table[["actual", model]].dropna() if "export" in path else table
    pair = rows["actual"], rows[model]
    mse, r2, n = metrics.mean_squared_error(*pair), metrics.r2_score(*pair), len(rows)
    print(mse, metrics.mean_absolute_error(*pair), mse**0.5, r2, 1 - (1 - r2) * (n - 1) / (n - 2))
""",
    "polars": """
import polars as pl
error = pl.col("actual") - pl.col("predicted")
print(pl.scan_csv(sys.argv[1]).select(
    mse=(error**2).mean(), mae=error.abs().mean(), r2=1 - (error**2).mean() / pl.col("actual").var(0)
).collect().row(0))
""",
    "bare window": """
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        QTimer.singleShot(0, lambda: print("ready", flush=True))
from PySide6.QtCore import QTimer
app, window = QApplication([]), Window()
window.resize(1280, 800)
window.show()
app.exec()
""",
}


def script(name, *arguments):
    return [sys.executable, "-c", "import sys" + _SCRIPTS[name], *arguments]


def polars_metrics(actual, predicted):
    import polars as pl

    frame = pl.DataFrame({"a": actual, "p": predicted, "keep": actual != actual[0]})
    error = pl.col("a") - pl.col("p")
    query = (
        frame.lazy()
        .filter("keep")
        .select(mse=(error**2).mean(), mae=error.abs().mean(), var=pl.col("a").var(0))
    )
    return query.collect


def datashader_plot(x, y):
    """A function that draws a view of the points as a 1000 by 400 image."""
    import datashader
    import pandas as pd

    frame = pd.DataFrame({"x": x, "y": y})

    def draw(view):
        canvas = datashader.Canvas(1000, 400, x_range=view[:2], y_range=view[2:])
        return datashader.tf.shade(canvas.points(frame, "x", "y"), how="log")

    return draw


def scatter_plot_click(actual, predicted):
    """scikit-learn for the metrics, and pyqtgraph's own scatter item for one plot."""
    import pyqtgraph as pg
    from PySide6.QtWidgets import QApplication
    from sklearn import metrics

    plot, item = pg.PlotWidget(), pg.ScatterPlotItem(size=5, pen=None)
    plot.addItem(item)
    plot.resize(740, 210)
    plot.show()

    def click():
        pair = actual[1:], predicted[1:]
        metrics.mean_squared_error(*pair), metrics.mean_absolute_error(*pair), metrics.r2_score(*pair)
        item.setData(pair[1], pair[0] - pair[1])
        QApplication.processEvents()

    return plot, click
